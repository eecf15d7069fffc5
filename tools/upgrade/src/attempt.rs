//! One way to upgrade a service: takes a plan, rewrites every file by it, and judges the result.
//!
//! Invariant: a result has no errors here only if the compiler has read it, and its IR is that of the original.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use scarpia_compiler::internal::survey::{ENTRY, FileId, TypeId};
use scarpia_compiler::internal::{OutsideFiles, Session};
use scarpia_compiler::{Code, Diagnostic, Location, Options, SourceFile, Span};
use scarpia_grammar::yaml::Document;

use crate::compare::{Renaming, compare, report};
use crate::compile::{Compiled, compile, options_for};
use crate::files::Overlay;
use crate::rewrite::{Plan, Rewriter};
use crate::text::Draft;
use crate::{Request, support};

/// What comes before an error of the result.
pub const REFUSAL: &str = "this cannot be upgraded: ";

/// A service template of the original, or its entry, with its IR.
pub struct Original {
    pub file: FileId,
    pub compiled: Compiled,
    /// With all its inputs open, if other values could give it other nodes or links.
    pub open: Option<Compiled>,
}

struct Rewritten {
    source: Arc<SourceFile>,
    draft: Draft,
    text: String,
}

pub struct Attempt<'p, 'a> {
    pub plan: Plan<'p, 'a>,
    request: &'p Request<'p>,
    session: Session,
    /// By the name of the file in diagnostics.
    rewritten: HashMap<String, Rewritten>,
    pub texts: BTreeMap<Location, String>,
    pub copies: BTreeSet<Location>,
    supplied: BTreeSet<String>,
    pub warnings: Vec<Diagnostic>,
    /// Why the result does not compile, or how it differs.
    pub errors: Vec<Diagnostic>,
}

impl<'p, 'a> Attempt<'p, 'a> {
    pub fn new(plan: Plan<'p, 'a>, request: &'p Request<'p>, originals: &[Original]) -> Self {
        let mut attempt = Self {
            plan,
            request,
            session: Session::default(),
            rewritten: HashMap::new(),
            texts: BTreeMap::new(),
            copies: request.members.iter().cloned().collect(),
            supplied: BTreeSet::new(),
            warnings: Vec::new(),
            errors: Vec::new(),
        };
        attempt.rewrite(originals);
        for original in originals {
            // The other templates share the types, and would repeat their errors.
            if attempt.compiles() {
                attempt.judge(original);
            }
        }
        attempt
    }

    pub fn compiles(&self) -> bool {
        self.errors.iter().all(|error| error.code != Code::NotUpgraded)
    }

    /// The errors of each code, the gravest first. Less is better.
    pub fn harm(&self) -> [usize; 3] {
        let count = |code| self.errors.iter().filter(|error| error.code == code).count();
        [Code::NotUpgraded, Code::ChangedGraph, Code::ChangedDefinition].map(count)
    }

    fn rewrite(&mut self, originals: &[Original]) {
        let Plan { places, facts, .. } = self.plan;
        let files = &facts.survey.program.files;
        let mut needed = BTreeSet::new();
        for (id, file) in files.iter().enumerate().filter(|(_, file)| places.is_moved(&file.location)) {
            self.copies.insert(file.location.clone());
            let Some(root) = file.root().filter(|root| root.is_simple_profile()) else { continue };
            let mut rewriter = Rewriter::new(self.plan, id);
            rewriter.whole_file(root);
            let folder = file.location.folder();
            for path in BTreeSet::from_iter(rewriter.artifacts) {
                self.copies.extend(places.artifact_files(&folder, path, self.request.sources));
            }
            needed.append(&mut rewriter.supported);
            self.warnings.append(&mut rewriter.warnings);
            let draft = rewriter.editor.finish();
            let text = draft.text();
            let source = file.parsed.document.source().clone();
            self.texts.insert(file.location.clone(), text.clone());
            self.rewritten.insert(source.name().to_owned(), Rewritten { source, draft, text });
        }
        // A file that is TOSCA 2.0 already is not walked, so the IR tells of its artifacts.
        let compiled = originals.iter().flat_map(|original| original.open.iter().chain([&original.compiled]));
        for path in compiled.flat_map(|compiled| &compiled.artifacts) {
            self.copies.extend(places.artifact_files(&places.root, path, self.request.sources));
        }
        if let Some(support) = support::write(self.plan, needed) {
            let line_end = files[ENTRY].parsed.document.source().line_end();
            self.texts.insert(places.support.clone(), support.text.replace('\n', line_end));
            self.supplied = support.types;
            self.warnings.extend(support.warnings);
        }
    }

    fn overlay(&self) -> Overlay<'_> {
        let Request { sources, options, .. } = *self.request;
        let input_files = &options.input_files;
        Overlay { places: self.plan.places, sources, texts: &self.texts, copies: &self.copies, input_files }
    }

    /// The result imports what the original found by these options.
    fn result_options(&self, file: FileId) -> Options {
        let mut options = options_for(file, self.request.options, &self.plan.places.root);
        options.libraries.retain(|folder| !self.plan.places.is_moved(folder));
        options.import_paths.retain(|folder| !self.plan.places.is_moved(folder));
        // What the caller denies was judged in the original. Only `strict` is a promise about the result.
        options.deny.clear();
        options.deny_warnings = false;
        options
    }

    fn judge(&mut self, original: &Original) {
        let found = self.differences(original.file, &original.compiled);
        let is_same_graph = found.iter().all(|found| found.code == Code::ChangedDefinition);
        self.errors.extend(found);
        if let Some(open) = original.open.as_ref().filter(|_| is_same_graph) {
            let found = self.differences(original.file, open).into_iter();
            let of_graph = found.filter(|found| found.code != Code::ChangedDefinition);
            self.errors.extend(of_graph.map(|found| found.note("this shows with other values of the inputs")));
        }
    }

    /// Compiles the result as the original was compiled.
    fn differences(&self, file: FileId, old: &Compiled) -> Vec<Diagnostic> {
        let survey = self.plan.facts.survey;
        let mut options = self.result_options(file);
        options.leaves_counts_open = old.has_open_count;
        options.defer.clone_from(&old.deferred);
        match compile(&self.session, &survey.program.files[file].location, &self.overlay(), &options) {
            Ok(result) => report(survey, file, &old.ir, &compare(old.ir.clone(), result.ir, &self.renaming(old))),
            Err(found) => self.as_refusals(&found),
        }
    }

    fn as_refusals(&self, found: &[Diagnostic]) -> Vec<Diagnostic> {
        let refusal = |error: &Diagnostic| {
            let message = format!("{REFUSAL}{}", error.message);
            let refusal = Diagnostic::new(Code::NotUpgraded, self.in_original(&error.span), message);
            refusal.note(format!("the result would have the error `{}` here", error.code)).error_if(true)
        };
        found.iter().filter(|found| found.is_error()).map(refusal).collect()
    }

    fn renaming(&self, original: &Compiled) -> Renaming {
        let Plan { facts, names, places, .. } = self.plan;
        let model = facts.model;
        let outside = OutsideFiles::new(self.request.sources, self.request.options);
        let moved = |path: &String| {
            let file = outside.locate(path).filter(|file| places.is_moved(file))?;
            Some((path.clone(), file.relative_to(&places.root)))
        };
        let data_types = names.renamed.iter().filter(|(id, _)| model[**id].declared.is_none());
        let roots = model.type_ids().filter(|id| names.is_needless_root(model, *id));
        Renaming {
            types: names.renamed.iter().map(|(id, new)| (model[*id].name.to_owned(), new.name.clone())).collect(),
            files: original.artifacts.iter().filter_map(moved).collect(),
            data_types: data_types.map(|(_, new)| new.name.clone()).collect(),
            supplied: self.supplied.clone(),
            of_profile: names.of_profile.clone(),
            needless_roots: roots.map(|id| model[id].name.to_owned()).collect(),
            has_bounded_ranges: names.renamed.contains_key(&TypeId::RANGE),
        }
    }

    /// The rest of the line that a place in the result comes from.
    fn in_original(&self, span: &Span) -> Span {
        // A text that differs has had its secrets masked, which the original would show.
        let Some(file) = self.rewritten.get(span.file.name()).filter(|file| file.text == span.file.text()) else {
            return span.clone();
        };
        let text = file.source.text();
        let start = text.floor_char_boundary(file.draft.origin_of(span.range.start));
        let line = text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let length = if line.starts_with(span.text()) { span.text().len() } else { line.len() };
        file.source.span(start..start + length)
    }

    /// The checks that only the chosen attempt needs.
    pub fn conclude(&mut self) {
        let survey = self.plan.facts.survey;
        let entry = self.request.entry;
        let mut options = self.result_options(ENTRY);
        // A package is checked with every template that it ships.
        if survey.services.len() > 1 {
            let found = self.session.check(entry, &self.overlay(), &options).diagnostics;
            self.errors.extend(self.as_refusals(&found));
        }
        self.errors.extend(self.lost_comments());

        options.strict = true;
        let line_of = |span: &Span| (span.file.name().to_owned(), span.start().0);
        let mut told: HashSet<_> = survey.findings.iter().chain(&self.warnings).map(|it| line_of(&it.span)).collect();
        let was_strict = !survey.findings.iter().any(Diagnostic::is_error);
        let found = self.session.check(entry, &self.overlay(), &options).diagnostics;
        for found in found.into_iter().filter(|found| found.is_error() || found.code == Code::UnknownFunction) {
            let span = self.in_original(&found.span);
            if (was_strict || self.rewritten.contains_key(span.file.name())) && told.insert(line_of(&span)) {
                let message = format!("this is not standard in the result: {}", found.message);
                let note = format!("`check --strict` reports `{}` there", found.code);
                self.warnings.push(Diagnostic::new(Code::NotUpgraded, span, message).note(note));
            }
        }
    }

    fn lost_comments(&self) -> Vec<Diagnostic> {
        let mut lost = Vec::new();
        for file in &self.plan.facts.survey.program.files {
            let old = &file.parsed.document;
            let Some(rewritten) = self.rewritten.get(old.source().name()).filter(|_| !old.comments().is_empty()) else {
                continue;
            };
            let (new, _) = Document::parse(SourceFile::new("", rewritten.text.as_str()), &self.request.options.limits);
            let kept: HashSet<&str> =
                new.comments().iter().map(|range| rewritten.text[range.clone()].trim_end()).collect();
            for range in old.comments() {
                let comment = old.source().text()[range.clone()].trim_end();
                // One in a line that has become a comment is now a part of that.
                if !kept.contains(comment) && !kept.iter().any(|longer| longer.contains(comment)) {
                    let error = Diagnostic::new(
                        Code::NotUpgraded,
                        old.source().span(range.clone()),
                        "the upgrade would lose this comment",
                    );
                    lost.push(error.help("move it to a line of its own, above the definition").error_if(true));
                }
            }
        }
        lost
    }
}
