//! Publishes what the checks of the open files found, each finding in the file that it is about, and offers their fixes.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use lsp_server::{Message, Notification};
use scarpia_compiler::{Diagnostic, Location, Span};
use serde_json::{Value, json};

use super::{Answer, Document, Query, lacks};
use crate::server::{guarded, log_error};
use crate::workspace::Workspace;

/// The findings of each open file's latest check, by the name of the file that they are about.
#[derive(Default)]
pub struct Board(BTreeMap<Location, BTreeMap<String, Findings>>);

struct Findings {
    uri: String,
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

fn convert(workspace: &Workspace, diagnostic: &Diagnostic) -> Value {
    let label = diagnostic.label.iter().cloned();
    let notes = diagnostic.notes.iter().map(|note| format!("note: {note}"));
    let help = diagnostic.help.iter().map(|help| format!("help: {help}"));
    let lines: Vec<String> = [diagnostic.message.clone()].into_iter().chain(label).chain(notes).chain(help).collect();
    let related = diagnostic.related.iter().filter_map(|related| {
        Some(json!({ "location": workspace.location_of(&related.span)?, "message": related.message }))
    });
    json!({
        "range": workspace.range_of(&diagnostic.span),
        "severity": if diagnostic.is_error() { 1 } else { 2 },
        "code": diagnostic.code.name(),
        "source": "scarpia",
        "message": lines.join("\n"),
        "relatedInformation": related.collect::<Vec<_>>(),
    })
}

/// The protocol's form of some edits. `None` if one is in a file that the user cannot edit.
pub(super) fn workspace_edit<'e>(
    workspace: &Workspace,
    edits: impl Iterator<Item = (&'e Span, &'e str)>,
) -> Option<Value> {
    let mut changes: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for (span, text) in edits {
        workspace.editable(&span.file)?;
        let edit = json!({ "range": workspace.range_of(span), "newText": text });
        changes.entry(workspace.uri_of(&span.file)?).or_default().push(edit);
    }
    Some(json!({ "changes": changes }))
}

impl Board {
    /// Checks the stale files, and gives the messages for all files whose diagnostics may have changed.
    pub fn update(&mut self, workspace: &mut Workspace) -> Vec<Message> {
        let (mut messages, mut affected) = (Vec::new(), BTreeSet::new());
        for file in std::mem::take(&mut workspace.stale) {
            let found = guarded(|| check(workspace, &file)).map_err(|text| messages.push(log_error(&text)));
            let (old, new) = (self.0.remove(&file).unwrap_or_default(), found.unwrap_or_default());
            affected.extend(old.iter().chain(&new).map(|(name, findings)| (name.clone(), findings.uri.clone())));
            self.0.extend((!new.is_empty()).then_some((file, new)));
        }
        for (name, uri) in affected {
            let diagnostics: Vec<Value> = self.about(&name).map(|found| convert(workspace, found)).collect();
            let mut params = json!({ "uri": uri });
            params["diagnostics"] = diagnostics.into();
            if let Some(buffer) = workspace.buffers.get(&Location::local(&name)).filter(|own| own.version.is_number()) {
                params["version"] = buffer.version.clone();
            }
            messages.push(Notification { method: "textDocument/publishDiagnostics".to_owned(), params }.into());
        }
        messages
    }

    /// Each finding once, however many open files import this one. Those of its own check come first.
    fn about(&self, name: &str) -> impl Iterator<Item = &Diagnostic> {
        let mut seen = HashSet::new();
        let checks = self.0.get(&Location::local(name)).into_iter().chain(self.0.values());
        let all = checks.filter_map(move |found| found.get(name)).flat_map(|findings| &findings.all);
        all.filter(move |found| seen.insert((found.code, found.span.range.clone(), &found.message)))
    }
}

impl Query<'_> {
    pub(super) fn fixes(&mut self, document: &Document) -> Answer {
        let asked = document.text.offsets(&self.params["range"]).ok_or_else(|| lacks("range"))?;
        let kinds = self.params["context"]["only"].as_array();
        let is_wanted = kinds.is_none_or(|kinds| kinds.iter().any(|kind| kind == "quickfix" || kind == ""));
        let name = document.file.to_string();
        let is_there = |found: &&Diagnostic| found.span.range.start <= asked.end && asked.start <= found.span.range.end;
        let action = |found: &Diagnostic| {
            let fix = found.fix.as_ref().filter(|_| is_wanted)?;
            let edit = workspace_edit(self.workspace, fix.edits.iter().map(|edit| (&edit.span, edit.text.as_str())))?;
            let (first, rest) = fix.title.split_at(fix.title.ceil_char_boundary(1));
            Some(json!({
                "title": first.to_uppercase() + rest,
                "kind": "quickfix",
                "diagnostics": [convert(self.workspace, found)],
                "isPreferred": true,
                "edit": edit,
            }))
        };
        Ok(self.board.about(&name).filter(is_there).filter_map(action).collect())
    }
}
