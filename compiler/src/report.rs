//! Collects what every phase finds: diagnostics, and what each name resolved to.

mod reach;

use std::ops::Range;
use std::sync::Arc;

use reach::Reach;
use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic, Edit, SourceFile, Span, fixes};

use crate::Options;
use crate::load::{ENTRY, Program};

/// How many names "did you mean" may compare in one run, so that many errors in a large file stay linear.
const SUGGESTION_BUDGET: usize = 300_000;
/// How many warnings of one code are shown for a file that is only imported.
const WARNINGS_PER_IMPORT: usize = 3;

/// The name that completion writes at the cursor. The checker does not know it, and so lists the names that it does.
pub const MARK: &str = "ScarpiaCursor";

#[derive(Clone, Default)]
pub struct Report<'a> {
    diagnostics: Vec<Diagnostic>,
    seen: FxHashSet<(Code, usize, Range<usize>, String)>,
    /// The findings that were made while the service itself was resolved.
    of_service: FxHashSet<(Code, usize, Range<usize>)>,
    pub reach: Reach<'a>,
    compared: usize,
    /// Whether a name has passed only because of a built-in type that the files need not have mentioned.
    pub relies_on_loaded_builtins: bool,
    /// Text that no diagnostic may quote.
    secrets: Vec<Span>,
    /// The values with no type of their own that a reader has given one.
    reused: FxHashSet<Node<'a>>,
    /// When it is kept: each use of a name, with the key that defines it.
    pub references: Option<Vec<(Node<'a>, Node<'a>)>>,
    /// When it is kept: the names that could have stood for `MARK`.
    pub offered: Option<Vec<(Code, String)>>,
}

pub fn at(code: Code, node: Node<'_>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(code, node.span(), message)
}

/// `a`, `b` and `c`; a long list is cut short.
pub fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(8).map(|name| format!("`{name}`")).collect();
    let last = if names.next().is_some() { Some("others".to_owned()) } else { shown.pop() };
    match last {
        Some(last) if !shown.is_empty() => format!("{} and {last}", shown.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub fn address(file: &Arc<SourceFile>) -> usize {
    Arc::as_ptr(file).addr()
}

fn identity(diagnostic: &Diagnostic) -> (Code, usize, Range<usize>) {
    (diagnostic.code, address(&diagnostic.span.file), diagnostic.span.range.clone())
}

impl<'a> Report<'a> {
    /// One place gets one finding of a kind, however many types and instances lead to it.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let names_what_is_absent = matches!(
            diagnostic.code,
            Code::MissingProperty
                | Code::MissingInput
                | Code::MissingKeyname
                | Code::NoTarget
                | Code::UnsetProperty
                | Code::AmbiguousTarget
        );
        let detail = if names_what_is_absent { diagnostic.message.clone() } else { String::new() };
        if self.reach.is_recording {
            self.of_service.insert(identity(&diagnostic));
        }
        if self.seen.insert((diagnostic.code, address(&diagnostic.span.file), diagnostic.span.range.clone(), detail)) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// For a finding that one change mends wherever the file repeats it.
    pub fn add_once_per_file(&mut self, diagnostic: Diagnostic) {
        if self.seen.insert((diagnostic.code, address(&diagnostic.span.file), 0..0, diagnostic.message.clone())) {
            self.add(diagnostic);
        }
    }

    /// What has been added so far, before any option is applied.
    pub fn found(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Adds "did you mean", or else names the candidates if they are few.
    pub fn suggest<'c>(
        &mut self,
        diagnostic: Diagnostic,
        written: &str,
        names: impl IntoIterator<Item = &'c str>,
    ) -> Diagnostic {
        let names: Vec<&str> =
            names.into_iter().take(SUGGESTION_BUDGET.saturating_sub(self.compared).max(32)).collect();
        self.compared += names.len();
        if let Some(offered) = &mut self.offered
            && offered.is_empty()
            && written.contains(MARK)
        {
            offered.extend(names.iter().map(|name| (diagnostic.code, (*name).to_owned())));
        }
        let diagnostic = diagnostic.suggest(written, names.iter().copied());
        match names.len() {
            1 if diagnostic.help.is_none() => diagnostic.note(format!("there is only {}", listed(names))),
            2..=8 if diagnostic.help.is_none() => diagnostic.note(format!("there are {}", listed(names))),
            _ => diagnostic,
        }
    }

    #[inline]
    pub fn refer(&mut self, usage: Node<'a>, definition: Node<'a>) {
        if let Some(references) = &mut self.references {
            references.push((usage, definition));
        }
        if self.reach.is_recording {
            self.reach.used.insert(definition);
        }
    }

    pub fn reference_count(&self) -> usize {
        self.references.as_ref().map_or(0, Vec::len)
    }

    /// After the first `skipped` references, a use of the first key of a pair is also one of the second.
    pub fn refer_to_twins(&mut self, skipped: usize, twins: &[(Node<'a>, Node<'a>)]) {
        let Some(references) = &mut self.references else { return };
        for position in skipped..references.len() {
            let (usage, definition) = references[position];
            references.extend(twins.iter().filter(|(key, _)| *key == definition).map(|(_, twin)| (usage, *twin)));
        }
    }

    /// Notes a name that is not found, and gets no finding because a failed import might have supplied it.
    pub fn hide<T>(&mut self, name: Node<'a>) -> Option<T> {
        self.reach.hidden.push(name);
        None
    }

    pub fn keep_secret(&mut self, span: Span) {
        self.secrets.push(span);
    }

    /// A fix that suits this reader of the value would change it for the others, so none in it is safe.
    pub fn note_reuse(&mut self, value: Node<'a>) {
        self.reused.insert(value);
    }

    fn vet_fixes(&self, diagnostics: &mut [Diagnostic], program: &Program) {
        let mut by_file: FxHashMap<usize, Vec<&mut Diagnostic>> = FxHashMap::default();
        for diagnostic in diagnostics {
            let Some(fix) = &diagnostic.fix else { continue };
            let file = address(&diagnostic.span.file);
            // What a fix would write in the place of a secret is that secret.
            let is_secret = |edit: &Edit| {
                let range = &edit.span.range;
                let mut secrets = self.secrets.iter().filter(|secret| address(&secret.file) == file);
                secrets.any(|secret| secret.range.start < range.end && range.start < secret.range.end)
            };
            if fix.edits.iter().any(is_secret) {
                diagnostic.fix = None;
            } else if fix.edits.iter().all(|edit| address(&edit.span.file) == file) {
                by_file.entry(file).or_default().push(diagnostic);
            }
        }
        let inputs = program.inputs.iter().map(|given| &given.document);
        for document in program.files.iter().map(|file| &file.parsed.document).chain(inputs) {
            let Some(own) = by_file.get_mut(&address(document.source())) else { continue };
            let reused = self.reused.iter().copied().filter(|value| std::ptr::eq(value.document(), document));
            fixes::vet(document, &Vec::from_iter(reused), own);
        }
    }

    /// The diagnostics as users see them: judged by the options, in file order, and with no secret in their text.
    pub fn finish(mut self, program: &'a Program, options: &Options) -> Vec<Diagnostic> {
        let parsed =
            program.files.iter().filter(|file| !file.location.is_builtin()).flat_map(|file| &file.parsed.diagnostics);
        parsed.chain(&program.diagnostics).for_each(|diagnostic| self.add(diagnostic.clone()));
        let files: FxHashMap<usize, usize> =
            program.files.iter().enumerate().map(|(id, file)| (address(file.parsed.document.source()), id)).collect();
        let file_of = |diagnostic: &Diagnostic| files.get(&address(&diagnostic.span.file)).copied();
        let is_builtin =
            |diagnostic: &Diagnostic| file_of(diagnostic).is_some_and(|id| program.files[id].location.is_builtin());
        let mut actionable = std::mem::take(&mut self.diagnostics);
        actionable.retain(|diagnostic| diagnostic.is_error() || !is_builtin(diagnostic));
        if !options.strict {
            let is_of_service = |diagnostic: &Diagnostic| self.of_service.contains(&identity(diagnostic));
            actionable = self.reach.sum_up_unreached(actionable, program, options, is_of_service);
        }
        let mut all: Vec<Diagnostic> = actionable.into_iter().filter_map(|found| options.judge(found)).collect();
        self.vet_fixes(&mut all, program);
        all.sort_by_cached_key(|found| (file_of(found), found.span.range.start, found.code));
        let mut shown: Vec<Diagnostic> = Vec::with_capacity(all.len());
        let mut repeats: FxHashMap<(usize, Code), (usize, usize)> = FxHashMap::default();
        for mut diagnostic in all {
            match file_of(&diagnostic).filter(|file| *file != ENTRY) {
                Some(file) if diagnostic.is_error() => diagnostic.notes.extend(program.import_chain(file)),
                Some(file) if !options.lists_all_warnings => {
                    let (count, last) = repeats.entry((file, diagnostic.code)).or_default();
                    *count += 1;
                    if *count > WARNINGS_PER_IMPORT {
                        continue;
                    }
                    *last = shown.len();
                }
                _ => {}
            }
            shown.push(diagnostic);
        }
        for (count, last) in repeats.into_values().filter(|(count, _)| *count > WARNINGS_PER_IMPORT) {
            shown[last].notes.push(format!(
                "this file has {} more like it: check it by itself to see them",
                count - WARNINGS_PER_IMPORT
            ));
        }
        redact(&mut shown, &self.secrets);
        shown
    }
}

/// Renderers quote whole lines, so diagnostics get a copy of the file with asterisks over each secret.
pub fn redact(diagnostics: &mut [Diagnostic], secrets: &[Span]) {
    let mut texts: FxHashMap<usize, (&str, String)> = FxHashMap::default();
    for secret in secrets.iter().filter(|_| !diagnostics.is_empty()) {
        let (_, text) =
            texts.entry(address(&secret.file)).or_insert_with(|| (secret.file.name(), secret.file.text().to_owned()));
        let masked: String =
            secret.text().bytes().map(|byte| if b"\r\n".contains(&byte) { byte as char } else { '*' }).collect();
        text.replace_range(secret.range.clone(), &masked);
    }
    let copies: FxHashMap<usize, Arc<SourceFile>> =
        texts.into_iter().map(|(original, (name, text))| (original, SourceFile::new(name, text))).collect();
    for diagnostic in diagnostics.iter_mut().filter(|_| !copies.is_empty()) {
        let edits = diagnostic.fix.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        let related = diagnostic.related.iter_mut().map(|related| &mut related.span);
        for span in edits.chain(related).chain([&mut diagnostic.span]) {
            if let Some(copy) = copies.get(&address(&span.file)) {
                span.file = copy.clone();
            }
        }
    }
}
