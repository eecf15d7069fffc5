//! Declares functions, and lays a service's own refinements over them.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::{Kind, Node};

use super::{Definition, Model, Named, Namespace, Refiner, Schema};
use crate::load::{ENTRY, File, FileId};
use crate::report::{Report, at};

#[derive(Clone)]
pub struct Function<'a> {
    pub declared: Named<'a>,
    pub signatures: Vec<Signature<'a>>,
}

#[derive(Clone)]
pub struct Signature<'a> {
    pub body: Node<'a>,
    /// The required ones, then the optional ones.
    pub arguments: Vec<Arc<Schema<'a>>>,
    pub required: usize,
    pub is_variadic: bool,
    pub result: Option<Arc<Schema<'a>>>,
    pub implementation: Option<Node<'a>>,
}

impl<'a> Signature<'a> {
    pub fn takes(&self, count: usize) -> bool {
        count >= self.required && (self.is_variadic || count <= self.arguments.len())
    }

    pub fn argument(&self, position: usize) -> Option<&Arc<Schema<'a>>> {
        self.arguments.get(position).or(self.arguments.last())
    }
}

impl<'a> Model<'a> {
    pub(super) fn declare_functions(&mut self, id: FileId, file: &'a File, report: &mut Report<'a>) {
        for (key, body) in file.root().into_iter().flat_map(|root| root.section(Key::Functions)) {
            self.declare_function(id, Named { key, body }, report);
        }
    }

    /// A service's own `functions` refine those of the same name, or add new ones.
    pub(super) fn declare_service_functions(&mut self, entry: &'a File, report: &mut Report<'a>) {
        let service = entry.root().and_then(|root| root.field(Key::Service));
        for (key, body) in service.into_iter().flat_map(|service| service.section(Key::Functions)) {
            let Ok(outer) = self.scopes.find(ENTRY, Namespace::Function, key.text()) else {
                self.declare_function(ENTRY, Named { key, body }, report);
                continue;
            };
            report.refer(key, outer.key);
            let own = self.signatures(body, report);
            let signatures = &mut self.functions[outer.index as usize].signatures;
            for (position, signature) in own.into_iter().enumerate() {
                let Some(old) = signatures.get_mut(position) else {
                    signatures.push(signature);
                    continue;
                };
                let types = |signature: &Signature<'a>| {
                    signature.arguments.iter().map(|schema| schema.type_id).collect::<Vec<_>>()
                };
                if !signature.arguments.is_empty() && types(&signature) != types(old) {
                    let diagnostic = at(
                        Code::InvalidRefinement,
                        signature.body,
                        "a service can change only the implementation of a signature",
                    );
                    report.add(diagnostic.related(old.body.span(), "this signature has the same position"));
                }
                old.implementation = signature.implementation.or(old.implementation);
            }
        }
    }

    fn declare_function(&mut self, file: FileId, declared: Named<'a>, report: &mut Report<'a>) {
        let Named { key, body } = declared;
        if key.text().contains('$') {
            report.add(
                at(Code::InvalidDefinition, key, "a function's name cannot hold `$`")
                    .help("the `$` belongs to the calls"),
            );
        }
        if let Some(empty) =
            body.field(Key::Signatures).filter(|list| list.kind() == Kind::List && list.items().is_empty())
        {
            report.add(at(Code::InvalidDefinition, empty, "a function needs at least one signature"));
        }
        self.scopes.define(Namespace::Function, Definition { file, key, body, index: self.functions.len() as u32 });
        self.functions.push(Function { declared, signatures: self.signatures(body, report) });
    }

    fn signatures(&self, function: Node<'a>, report: &mut Report<'a>) -> Vec<Signature<'a>> {
        let mut refiner = Refiner { model: self, report };
        let signatures = function.list(Key::Signatures).map(|body| Signature {
            body,
            arguments: body
                .list(Key::Arguments)
                .chain(body.list(Key::OptionalArguments))
                .map(|schema| refiner.schema(None, schema))
                .collect(),
            required: body.list(Key::Arguments).count(),
            is_variadic: body.kind() == Kind::Invalid
                || body.field(Key::Variadic).and_then(Node::as_bool) == Some(true),
            result: body.field(Key::Result).map(|schema| refiner.schema(None, schema)),
            implementation: body.field(Key::Implementation),
        });
        signatures.collect()
    }
}
