//! Checks the service templates of imported files, such as the flavours of an ETSI package.
//! Takes the resolved entry file, and returns its diagnostics together with theirs.
//!
//! A package ships each template that it holds, so a fault in one fails its check, packed or not.
//! To a compilation, or outside a package, an imported template lends only its types.
//! Its faults are summed up in one note, except under `strict`.
//!
//! The types are declared and checked once, for all templates. So a template sees what an imported type sees.

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic, Span};
use scarpia_ir::internal::display::counted;

use crate::Options;
use crate::compose::inner_options;
use crate::declare::Model;
use crate::load::{Cache, ENTRY, File, Program};
use crate::report::Report;
use crate::resolve::{CheckedTypes, Goal, Request};
use crate::service::Service;
use crate::slips::name_causes;

/// The service template of an imported file.
#[derive(Clone, Copy)]
pub struct Imported<'a> {
    pub file: &'a File,
    pub service: Node<'a>,
    /// The import that reached the file first.
    import: &'a Span,
}

impl Imported<'_> {
    fn holds(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.span.file.name() == self.file.parsed.document.source().name()
    }
}

pub fn imported_templates(program: &Program) -> Vec<Imported<'_>> {
    let templates = program.files.iter().filter(|file| !file.is_library).filter_map(|file| {
        let (_, import) = file.importer.as_ref()?;
        let service = file.root()?.field(Key::Service)?;
        Some(Imported { file, service, import })
    });
    templates.collect()
}

/// Finishes the report of `entry`, with the findings of `templates` in it.
pub fn diagnostics<'a>(
    entry: Request<'a>,
    report: Report<'a>,
    templates: &[Imported<'a>],
    cache: &Cache,
) -> Vec<Diagnostic> {
    name_causes(entry, cache, findings(entry, report, templates, cache))
}

fn findings<'a>(entry: Request<'a>, report: Report<'a>, templates: &[Imported<'a>], cache: &Cache) -> Vec<Diagnostic> {
    if templates.is_empty() {
        return report.finish(entry.program, entry.options);
    }
    let options = inner_options(entry.options, &entry.program.root);
    let Some(program) = without_service(entry, &options, cache) else {
        return report.finish(entry.program, entry.options);
    };
    let checker = Checker { entry, program: &program, options: &options, cache };
    let is_shipped = |template: &&Imported<'a>| entry.goal == Goal::Check && is_in_package(entry, template.file);
    let (shipped, others): (Vec<_>, Vec<_>) = templates.iter().partition(|it| options.strict || is_shipped(it));
    let mut diagnostics = checker.check_all(&shipped, report).finish(entry.program, entry.options);
    let notes = checker.sum_up(others, &diagnostics);
    diagnostics.extend(notes);
    diagnostics
}

fn is_in_package(entry: Request<'_>, file: &File) -> bool {
    let is_archived = entry.program.files[ENTRY].location.as_member().is_some();
    (is_archived || entry.options.package_root.is_some()) && file.location.is_within(&entry.program.root)
}

/// The entry's files, with no service template and no input values. `None` if they have just changed on disk.
fn without_service(entry: Request<'_>, options: &Options, cache: &Cache) -> Option<Program> {
    let mut program = Program::load(&entry.program.files[ENTRY].location, entry.sources, options, cache);
    program.empty_entry(&options.limits);
    (program.files.len() == entry.program.files.len()).then_some(program)
}

struct Checker<'c> {
    entry: Request<'c>,
    program: &'c Program,
    options: &'c Options,
    cache: &'c Cache,
}

impl<'c> Checker<'c> {
    /// Adds the findings of each template to the report.
    fn check_all(&self, templates: &[Imported<'c>], mut report: Report<'c>) -> Report<'c> {
        let without_service =
            Request::new(self.program, self.entry.model, self.entry.sources, self.options, Goal::Check);
        for template in templates {
            if template.service.field(Key::Functions).is_some() {
                self.check_alone(template, &mut report);
            } else {
                let request = Request { service: Some(template.service), types: CheckedTypes::None, ..without_service };
                (_, report) = Service::check(request, report);
            }
        }
        report
    }

    /// A service's own functions exist only in a model that is declared for it.
    fn check_alone(&self, template: &Imported<'c>, report: &mut Report<'c>) {
        let sources = self.entry.sources;
        let program = Program::load(&template.file.location, sources, self.options, self.cache);
        let mut own = Report::default();
        let model = Model::declare(&program, &mut own);
        let (_, own) = Service::check(Request::new(&program, &model, sources, self.options, Goal::Check), own);
        let found = own.finish(&program, self.options);
        let service = template.service.span().range;
        for diagnostic in found {
            if template.holds(&diagnostic) && service.contains(&diagnostic.span.range.start) {
                report.add(diagnostic);
            }
        }
    }

    /// One note for each template with errors that are not among those `shown`.
    fn sum_up(&self, mut templates: Vec<Imported<'c>>, shown: &[Diagnostic]) -> Vec<Diagnostic> {
        // Composition reports the faults of these in full, if it needs them.
        let picks = self.entry.options.substitutes.iter().map(|(_, file)| file);
        let offered: Vec<_> = picks.chain(&self.entry.options.catalogs).collect();
        templates.retain(|template| !offered.iter().any(|place| template.file.location.is_within(place)));
        if templates.is_empty() {
            return Vec::new();
        }
        let found = self.check_all(&templates, Report::default()).finish(self.entry.program, &Options::default());
        let place = |it: &Diagnostic| (it.span.file.name().to_owned(), it.span.range.start, it.code);
        let shown: FxHashSet<_> = shown.iter().map(place).collect();
        let mut by_file: FxHashMap<&str, Vec<&Diagnostic>> = FxHashMap::default();
        for error in found.iter().filter(|it| it.is_error() && !shown.contains(&place(it))) {
            by_file.entry(error.span.file.name()).or_default().push(error);
        }
        let notes = templates.iter().filter_map(|template| {
            let errors = by_file.get(template.file.parsed.document.source().name())?;
            let name = template.file.location.relative_to(&self.program.root);
            let message = format!("the service template in `{name}` has {}", counted(errors.len() as u64, "error"));
            let note = Diagnostic::new(Code::UnreachedFaults, template.import.clone(), message)
                .related(errors[0].span.clone(), errors[0].message.clone())
                .note("this service uses only the types of that file")
                .help("check that file by itself, or use `--strict`, to see them all");
            self.entry.options.judge(note)
        });
        notes.collect()
    }
}
