//! Completion, in the protocol's form, with the paths that only the disk knows.

use scarpia_compiler::internal::editor::{Completion, CompletionKind, FileChoice, SymbolKind};
use serde_json::{Value, json};

use super::{Answer, Document, Query};

const FILE: u8 = 17;
const FOLDER: u8 = 19;

/// The protocol's `CompletionItemKind`.
fn kind_number(kind: CompletionKind) -> u8 {
    match kind {
        CompletionKind::Symbol(SymbolKind::Operation | SymbolKind::Handler | SymbolKind::Workflow) => 2,
        CompletionKind::Symbol(SymbolKind::Function) => 3,
        CompletionKind::Symbol(SymbolKind::Attribute | SymbolKind::Capability | SymbolKind::Requirement) => 5,
        CompletionKind::Symbol(SymbolKind::Type(_)) => 7,
        CompletionKind::Symbol(SymbolKind::Interface) => 8,
        CompletionKind::Profile => 9,
        CompletionKind::Symbol(SymbolKind::Property) => 10,
        CompletionKind::Unit => 11,
        CompletionKind::Keyname | CompletionKind::Keyword => 14,
        CompletionKind::Snippet => 15,
        CompletionKind::Value => 20,
        CompletionKind::Symbol(SymbolKind::Event) => 23,
        CompletionKind::Symbol(_) => 6,
    }
}

/// The names in a folder, with `/` after those of folders.
fn entries(choice: &FileChoice, document: &Document) -> Vec<String> {
    let entries = choice.folder.as_local().and_then(|path| std::fs::read_dir(path).ok());
    let name = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        if entry.path().is_dir() {
            return Some(name + "/");
        }
        let can_import =
            [".yaml", ".yml", ".tosca", ".json", ".csar"].iter().any(|end| name.to_lowercase().ends_with(end));
        let is_other = choice.folder.join(&name).as_ref() != Some(&document.file);
        (is_other && (can_import || !choice.is_import)).then_some(name)
    };
    let mut names: Vec<String> = entries.into_iter().flatten().flatten().filter_map(name).collect();
    names.sort();
    names
}

impl Query<'_> {
    pub(super) fn completion(&mut self, document: &Document) -> Answer {
        let offset = self.offset(document)?;
        let found = self.workspace.analyse(&document.file, |analysis, _| analysis.complete(offset)).unwrap_or_default();
        let range = document.text.range(&found.range);
        let convert = |item: Completion| {
            let snippet = item.snippet.filter(|_| self.workspace.client.takes_snippets);
            let format = if snippet.is_some() { 2 } else { 1 };
            let mut converted = json!({
                "label": item.label,
                "kind": kind_number(item.kind),
                "insertTextFormat": format,
                "textEdit": { "range": range, "newText": snippet.or(item.text)? },
            });
            item.detail.into_iter().for_each(|detail| converted["detail"] = detail.into());
            item.description.into_iter().for_each(|text| converted["documentation"] = text.into());
            Some(converted)
        };
        let paths = found.files.iter().flat_map(|choice| entries(choice, document)).map(|name| {
            let kind = if name.ends_with('/') { FOLDER } else { FILE };
            json!({ "label": name, "kind": kind, "textEdit": { "range": range, "newText": name } })
        });
        let mut items: Vec<Value> = found.items.into_iter().filter_map(convert).chain(paths).collect();
        for (position, item) in items.iter_mut().enumerate() {
            item["sortText"] = format!("{position:06}").into();
        }
        // The first character can change what is on offer: a `$` starts a function, and a digit a quantity.
        let mut list = json!({ "isIncomplete": found.range.start == offset && !items.is_empty() });
        list["items"] = items.into();
        Ok(list)
    }
}
