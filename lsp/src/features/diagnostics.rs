//! Keeps what the checks of the open files found, each finding under the file that it is about, and offers their fixes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use scarpia_compiler::{Diagnostic, Location, Span};

use super::{Answer, Query, catch_panic};
use crate::lsp::{self, CodeActionKind, DiagnosticSeverity};
use crate::workspace::Workspace;

#[derive(Default)]
pub struct Board {
    /// The findings of each open file's latest check, by the name of the file that they are about.
    checks: BTreeMap<Location, BTreeMap<String, Findings>>,
    /// The files whose findings may differ from what the editor shows.
    unpublished: BTreeSet<Subject>,
    /// The panics of checks, until they are logged.
    bugs: Vec<String>,
}

/// A file that findings are about.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Subject {
    name: String,
    uri: String,
}

struct Findings {
    uri: lsp::Uri,
    all: Vec<Diagnostic>,
}

fn check(workspace: &mut Workspace, file: &Location) -> BTreeMap<String, Findings> {
    let mut found = BTreeMap::new();
    let Some(buffer) = workspace.buffers.get(file) else { return found };
    if !buffer.text.is_tosca() || workspace.is_copy(file) {
        return found;
    }
    found.insert(file.to_string(), Findings { uri: buffer.uri.clone(), all: Vec::new() });
    let all = workspace.analyse(file, |analysis, project| [project.errors.clone(), analysis.diagnostics()].concat());
    for diagnostic in all.into_iter().flatten() {
        let source = diagnostic.span.file.clone();
        if let Some(findings) = found.get_mut(source.name()) {
            findings.all.push(diagnostic);
        } else if let Some(uri) = workspace.uri_of(&source) {
            found.insert(source.name().to_owned(), Findings { uri, all: vec![diagnostic] });
        }
    }
    found
}

fn convert(workspace: &Workspace, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let label = diagnostic.label.iter().cloned();
    let notes = diagnostic.notes.iter().map(|note| format!("note: {note}"));
    let help = diagnostic.help.iter().map(|help| format!("help: {help}"));
    let lines: Vec<String> = [diagnostic.message.clone()].into_iter().chain(label).chain(notes).chain(help).collect();
    let related = diagnostic.related.iter().filter_map(|related| {
        let location = workspace.location_of(&related.span)?;
        Some(lsp::DiagnosticRelatedInformation { location, message: related.message.clone() })
    });
    lsp::Diagnostic {
        range: workspace.range_of(&diagnostic.span),
        severity: Some(if diagnostic.is_error() { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
        code: Some(lsp::Code::String(diagnostic.code.name().to_owned())),
        source: Some("scarpia".to_owned()),
        message: lsp::Message::String(lines.join("\n")),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

/// The protocol's form of some edits. `None` if one is in a file that the user cannot edit.
pub(super) fn workspace_edit<'e>(
    workspace: &Workspace,
    edits: impl Iterator<Item = (&'e Span, &'e str)>,
) -> Option<lsp::WorkspaceEdit> {
    let mut changes: HashMap<lsp::Uri, Vec<lsp::TextEdit>> = HashMap::new();
    for (span, text) in edits {
        workspace.editable(&span.file)?;
        let edit = lsp::TextEdit { range: workspace.range_of(span), new_text: text.to_owned() };
        changes.entry(workspace.uri_of(&span.file)?).or_default().push(edit);
    }
    Some(lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() })
}

impl Board {
    /// Checks one stale file after the other. Those that are left when it should stop stay stale.
    pub fn check_stale_files(&mut self, workspace: &mut Workspace, should_stop: &dyn Fn() -> bool) {
        while !should_stop()
            && let Some(file) = workspace.stale.pop_first()
        {
            let new = catch_panic(|| check(workspace, &file)).unwrap_or_else(|bug| {
                self.bugs.push(bug);
                BTreeMap::new()
            });
            let old = self.checks.remove(&file).unwrap_or_default();
            for (name, findings) in old.iter().chain(&new) {
                self.unpublished.insert(Subject { name: name.clone(), uri: findings.uri.0.clone() });
            }
            if !new.is_empty() {
                self.checks.insert(file, new);
            }
        }
    }

    pub fn take_bugs(&mut self) -> Vec<String> {
        std::mem::take(&mut self.bugs)
    }

    pub fn has_unpublished(&self) -> bool {
        !self.unpublished.is_empty()
    }

    /// The diagnostics of each file for which they may have changed since the last call.
    pub fn take_unpublished(&mut self, workspace: &Workspace) -> Vec<lsp::PublishDiagnosticsParams> {
        let subjects = std::mem::take(&mut self.unpublished);
        let publication = |Subject { name, uri }| lsp::PublishDiagnosticsParams {
            uri: lsp::Uri(uri),
            version: workspace.buffers.get(&Location::local(&name)).map(|buffer| buffer.version),
            diagnostics: self.about(&name).map(|found| convert(workspace, found)).collect(),
        };
        subjects.into_iter().map(publication).collect()
    }

    /// Each finding once, however many open files import this one. Those of its own check come first.
    fn about(&self, name: &str) -> impl Iterator<Item = &Diagnostic> {
        let mut seen = HashSet::new();
        let checks = self.checks.get(&Location::local(name)).into_iter().chain(self.checks.values());
        let all = checks.filter_map(move |found| found.get(name)).flat_map(|findings| &findings.all);
        all.filter(move |found| seen.insert((found.code, found.span.range.clone(), &found.message)))
    }
}

fn quick_fix(workspace: &Workspace, diagnostic: &Diagnostic) -> Option<lsp::CodeAction> {
    let fix = diagnostic.fix.as_ref()?;
    let edit = workspace_edit(workspace, fix.edits.iter().map(|edit| (&edit.span, edit.text.as_str())))?;
    let (first, rest) = fix.title.split_at(fix.title.ceil_char_boundary(1));
    Some(lsp::CodeAction {
        title: first.to_uppercase() + rest,
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: Some(vec![convert(workspace, diagnostic)]),
        is_preferred: Some(true),
        edit: Some(edit),
        ..Default::default()
    })
}

impl Query<'_> {
    pub fn fixes(&mut self, params: &lsp::CodeActionParams) -> Answer<Vec<lsp::CodeActionResponse>> {
        let Some(document) = self.tosca_document(&params.text_document) else { return Ok(None) };
        let covers_fixes = |kind: &CodeActionKind| matches!(kind, CodeActionKind::QuickFix | CodeActionKind::Empty);
        if params.context.only.as_ref().is_some_and(|kinds| !kinds.iter().any(covers_fixes)) {
            return Ok(Some(Vec::new()));
        }
        // The worker puts checks off while an edit waits, but a fix must fit the text as it is for this request.
        self.board.check_stale_files(self.workspace, self.is_cancelled);
        self.stop_if_cancelled()?;

        let asked = document.text.offsets(params.range);
        let name = document.file.to_string();
        let is_there = |found: &&Diagnostic| found.span.range.start <= asked.end && asked.start <= found.span.range.end;
        let actions = self.board.about(&name).filter(is_there).filter_map(|found| quick_fix(self.workspace, found));
        Ok(Some(actions.map(lsp::CodeActionResponse::CodeAction).collect()))
    }
}
