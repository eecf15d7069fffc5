//! Reads a service and all that it imports for a tool that rewrites their text: takes an entry file, and lends out
//! the types, the graph of each service template, and what each value and path came to.

use scarpia_grammar::Diagnostic;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;

use super::Session;
use crate::compose::inner_options;
use crate::declare::{Model, TypeId};
use crate::load::{ENTRY, Program};
use crate::report::Report;
use crate::resolve::{CheckedTypes, Goal, Request, Resolved};
use crate::service::Service;
use crate::{Location, Options, Sources};

pub struct Survey<'a> {
    pub program: &'a Program,
    pub model: &'a Model<'a>,
    /// First the entry's, which also has the values in all types. Then one for each other service template.
    pub services: Vec<Resolved<'a>>,
    /// All that `strict` finds, in every file.
    pub findings: Vec<Diagnostic>,
}

impl<'a> Survey<'a> {
    /// The type that a name means where it stands.
    pub fn find_type(&self, kind: TypeKind, name: Node<'a>) -> Option<TypeId> {
        self.model.find_type(kind, name, &mut Report::default())
    }
}

impl Session {
    pub fn survey<R>(
        &self,
        entry: &Location,
        sources: &dyn Sources,
        options: &Options,
        look: impl for<'a> FnOnce(&Survey<'a>) -> R,
    ) -> R {
        let options = Options { strict: true, loads_all_builtins: true, observes_all_files: true, ..options.clone() };
        let program = Program::load(entry, sources, &options, &self.cache);
        let without_inputs = inner_options(&options, &program.root);
        let mut of_types = Report::default();
        let model = Model::declare(&program, &mut of_types);
        let mut report = of_types;
        let request = Request { is_observed: true, ..Request::new(&program, &model, sources, &options, Goal::Check) };
        let others = program.files.iter().skip(ENTRY + 1).filter_map(|file| file.root()?.field(Key::Service));
        let others = others.map(|service| Request {
            service: Some(service),
            types: CheckedTypes::None,
            options: &without_inputs,
            ..request
        });
        let mut services = Vec::new();
        for request in std::iter::once(request).chain(others) {
            let (service, longer) = Service::check(request, report);
            services.push(service.resolved);
            report = longer;
        }
        let findings = report.finish(&program, &options);
        look(&Survey { program: &program, model: &model, services, findings })
    }
}
