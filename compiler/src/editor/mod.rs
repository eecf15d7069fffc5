//! What an editor asks about a file: takes its text, however unfinished, and returns plain data with spans.
//!
//! Every answer comes from the pipeline that `check` runs. Nothing here knows the protocol.

mod complete;
mod damage;
mod facts;
mod hover;
mod import_fix;
mod names;
mod outline;
mod prefixes;
mod repair;
mod routes;
mod structure;
mod variables;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic, SourceFile};

use self::damage::Damage;
use self::outline::SymbolKind;
use crate::declare::Model;
use crate::load::{Cache, ENTRY, Patience, Program};
use crate::report::Report;
use crate::resolve::{CheckedTypes, Goal, Graph, Request, Resolved};
use crate::reuse::{Imports, References};
use crate::service::Service;
use crate::session::Session;
use crate::sources::{Algorithm, Contents};
use crate::{Location, Options, SourceError, Sources};

/// What the language server uses.
pub mod api {
    pub use super::complete::{CallHelp, Completion, CompletionKind, Completions, Cursor, FileChoice};
    pub use super::complete::{Signature, builtin_signatures};
    pub use super::facts::{Hint, Link, Token, TypeInfo, Wire};
    pub use super::hover::Hover;
    pub use super::names::Occurrence;
    pub use super::outline::{Symbol, SymbolKind, outline};
    pub use super::repair::{depth, readable};
    pub use super::{Analysis, Inspection, Memory, Parsed};
    pub use crate::report::MARK;
}

/// The parsed files and folder listings that all analyses share.
#[derive(Default)]
pub struct Parsed(Cache);

impl Parsed {
    pub fn patience(&self) -> &Patience {
        &self.0.patience
    }

    pub fn set_patience(&mut self, patience: Patience) {
        self.0.patience = patience;
    }

    /// For when files appear, go, or change their profile's name.
    pub fn forget_folders(&self) {
        self.0.forget_folders();
    }
}

/// What lasts between the analyses of one file.
#[derive(Default)]
pub struct Memory {
    imports: Option<Imports>,
    /// How often the imports had to be declared.
    pub declarations: usize,
    /// The file whose diagnostics were last asked for while it parsed, and the code and message of each.
    last_parsed: Option<(Location, FxHashSet<(Code, String)>)>,
}

/// One file, with all that is needed to analyse it. Its options should load all built-in types.
pub struct Analysis<'s> {
    pub entry: &'s Location,
    pub source: Arc<SourceFile>,
    pub sources: &'s dyn Sources,
    pub options: &'s Options,
    pub parsed: &'s Parsed,
    pub memory: &'s mut Memory,
}

/// A checked file, with what each name and value in it came to.
pub struct Inspection<'a> {
    program: &'a Program,
    model: &'a Model<'a>,
    resolved: Resolved<'a>,
    /// Each use of a name, with the key that defines it.
    references: Vec<(Node<'a>, Node<'a>)>,
    /// Each mention of a variable in the entry, with the name after its `for`.
    variables: Vec<(Node<'a>, Node<'a>)>,
    /// The names that could have stood at the cursor.
    offered: Vec<(Code, String)>,
}

/// What a run is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Diagnostics,
    /// It also keeps what each name and value came to.
    Inspection,
}

/// The sources, with another text for the entry file.
struct WithText<'s> {
    entry: &'s Location,
    text: &'s str,
    others: &'s dyn Sources,
}

impl Sources for WithText<'_> {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        if file == self.entry { Ok(self.text.into()) } else { self.others.read(file) }
    }

    fn list(&self, folder: &Location, deep: bool) -> Vec<Location> {
        self.others.list(folder, deep)
    }

    fn contents(&self, folder: &Location, deep: bool) -> Contents {
        self.others.contents(folder, deep)
    }

    fn digest(&self, file: &Location, algorithm: Algorithm) -> Result<Option<Vec<u8>>, SourceError> {
        self.others.digest(file, algorithm)
    }

    fn exists(&self, file: &Location) -> bool {
        file == self.entry || self.others.exists(file)
    }
}

impl Analysis<'_> {
    /// What `check` reports. Beside a syntax error, also what it would surely report once that is mended.
    pub fn diagnostics(&mut self) -> Vec<Diagnostic> {
        let source = self.source.clone();
        let name = self.entry.to_string();
        let is_own = |found: &Diagnostic| found.span.file.name() == name;
        let identity = |found: &Diagnostic| (found.code, found.message.clone());
        let mut all = self.check_text(source.text());
        if !all.iter().any(|found| found.code == Code::YamlSyntax && is_own(found)) {
            self.memory.last_parsed = Some((self.entry.clone(), all.iter().map(identity).collect()));
            return all;
        }
        let Some(damage) = Damage::of(source.text()) else { return all };
        let mut others = self.check_text(&damage.text);
        let before = self.memory.last_parsed.as_ref().filter(|(file, _)| file == self.entry);
        others.retain(|found| {
            let was_there = before.is_some_and(|(_, findings)| findings.contains(&identity(found)));
            let is_new = !all.iter().any(|own| own.code == found.code && own.span.range == found.span.range);
            is_new && if is_own(found) { damage.spares(found, was_there) } else { was_there }
        });
        all.extend(others);
        all
    }

    fn check_text(&mut self, text: &str) -> Vec<Diagnostic> {
        let cache = &self.parsed.0;
        self.run(text, Purpose::Diagnostics, |service, report| Session::conclude(service, report, cache).diagnostics)
    }

    /// Checks the file without the lines that keep it from parsing. Offsets stay as they are.
    pub fn inspect<R>(&mut self, look: impl FnOnce(&mut Inspection<'_>) -> R) -> R {
        let source = self.source.clone();
        let repaired = repair::repair(source.text(), None);
        self.inspect_text(repaired.as_ref().map_or(source.text(), |draft| &draft.text), look)
    }

    fn inspect_text<R>(&mut self, text: &str, look: impl FnOnce(&mut Inspection<'_>) -> R) -> R {
        self.run(text, Purpose::Inspection, |service, report| {
            let Request { program, model, .. } = service.resolved.request;
            let variables = program.files[ENTRY].root().map(variables::mentions).unwrap_or_default();
            let mut references = report.references.unwrap_or_default();
            references.extend(&variables);
            let offered = report.offered.unwrap_or_default();
            look(&mut Inspection { program, model, resolved: service.resolved, references, variables, offered })
        })
    }

    fn run<R>(&mut self, text: &str, purpose: Purpose, finish: impl for<'a> FnOnce(Service<'a>, Report<'a>) -> R) -> R {
        let sources = WithText { entry: self.entry, text, others: self.sources };
        let load = || Program::load(self.entry, &sources, self.options, &self.parsed.0);
        let program = load();
        let is_separable = program.is_separable();
        if is_separable && !self.memory.imports.as_ref().is_some_and(|imports| imports.are_those_of(&program)) {
            self.memory.imports = Some(Imports::new(load(), self.options, References::Kept));
            self.memory.declarations += 1;
        }
        let imports = self.memory.imports.as_ref().filter(|imports| is_separable && imports.are_those_of(&program));
        let is_observed = purpose == Purpose::Inspection;
        let references = if is_observed { References::Kept } else { References::Dropped };
        let reused = imports.and_then(|imports| Some((imports.under(&program, references)?, imports.checked_types())));
        let (model, mut report, types) = match reused {
            Some(((model, report), types)) => (model, report, types),
            None => {
                let mut report = Report::default();
                report.references = is_observed.then(Vec::new);
                (Model::declare(&program, &mut report), report, CheckedTypes::All)
            }
        };
        report.offered = is_observed.then(Vec::new);
        let request = Request::new(&program, &model, &sources, self.options, Goal::Check);
        let (service, report) = Service::check(Request { types, is_observed, ..request }, report);
        finish(service, report)
    }
}

impl<'a> Inspection<'a> {
    fn graph(&self) -> &Graph<'a> {
        self.resolved.graph()
    }

    fn root(&self) -> Option<Node<'a>> {
        self.program.files[ENTRY].root()
    }

    fn is_in_entry(&self, node: Node<'_>) -> bool {
        std::ptr::eq(node.document(), &self.program.files[ENTRY].parsed.document)
    }
}
