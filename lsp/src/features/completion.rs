//! Completion, in the protocol's form, with the paths that only the disk knows.

use scarpia_compiler::internal::editor::{Completion, CompletionKind, FileChoice, SymbolKind};

use super::{Answer, Document, Query};
use crate::lsp::{self, CompletionItem, CompletionItemKind, InsertTextFormat};

fn item_kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Symbol(SymbolKind::Operation | SymbolKind::Handler | SymbolKind::Workflow) => {
            CompletionItemKind::Method
        }
        CompletionKind::Symbol(SymbolKind::Function) => CompletionItemKind::Function,
        CompletionKind::Symbol(SymbolKind::Attribute | SymbolKind::Capability | SymbolKind::Requirement) => {
            CompletionItemKind::Field
        }
        CompletionKind::Symbol(SymbolKind::Type(_)) => CompletionItemKind::Class,
        CompletionKind::Symbol(SymbolKind::Interface) => CompletionItemKind::Interface,
        CompletionKind::Profile => CompletionItemKind::Module,
        CompletionKind::Symbol(SymbolKind::Property) => CompletionItemKind::Property,
        CompletionKind::Unit => CompletionItemKind::Unit,
        CompletionKind::Keyname | CompletionKind::Keyword => CompletionItemKind::Keyword,
        CompletionKind::Snippet => CompletionItemKind::Snippet,
        CompletionKind::Value => CompletionItemKind::EnumMember,
        CompletionKind::Symbol(SymbolKind::Event) => CompletionItemKind::Event,
        CompletionKind::Symbol(_) => CompletionItemKind::Variable,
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

fn replace(range: lsp::Range, new_text: String) -> lsp::CompletionItemTextEdit {
    lsp::TextEdit { range, new_text }.into()
}

fn path_item(name: String, range: lsp::Range) -> CompletionItem {
    let kind = if name.ends_with('/') { CompletionItemKind::Folder } else { CompletionItemKind::File };
    CompletionItem {
        label: name.clone(),
        kind: Some(kind),
        text_edit: Some(replace(range, name)),
        ..Default::default()
    }
}

impl Query<'_> {
    /// `None` for a snippet that the editor cannot take.
    fn completion_item(&self, completion: Completion, range: lsp::Range) -> Option<CompletionItem> {
        let (format, text) = match completion.snippet {
            Some(snippet) if self.workspace.editor.takes_snippets => (InsertTextFormat::Snippet, snippet),
            _ => (InsertTextFormat::PlainText, completion.text?),
        };
        Some(CompletionItem {
            label: completion.label,
            kind: Some(item_kind(completion.kind)),
            detail: completion.detail,
            documentation: completion.description.map(lsp::Documentation::String),
            insert_text_format: Some(format),
            text_edit: Some(replace(range, text)),
            ..Default::default()
        })
    }

    pub fn completion(&mut self, at: &lsp::TextDocumentPositionParams) -> Answer<lsp::CompletionResponse> {
        // Completion helps to write the line that makes a file TOSCA.
        let Some(document) = self.any_document(&at.text_document) else { return Ok(None) };
        let offset = document.text.offset(at.position);
        let found = match self.complete_companion(&document, offset) {
            Some(found) => found,
            None => self.workspace.analyse(&document.file, |analysis, _| analysis.complete(offset)).unwrap_or_default(),
        };
        let range = document.text.range(&found.range);
        let names = found.items.into_iter().filter_map(|completion| self.completion_item(completion, range));
        let paths = found.files.iter().flat_map(|choice| entries(choice, &document));
        let mut items: Vec<CompletionItem> = names.chain(paths.map(|name| path_item(name, range))).collect();
        for (position, item) in items.iter_mut().enumerate() {
            item.sort_text = Some(format!("{position:06}"));
        }
        // The first character can change what is on offer: a `$` starts a function, and a digit a quantity.
        let is_incomplete = found.range.start == offset && !items.is_empty();
        Ok(Some(lsp::CompletionList { is_incomplete, items, ..Default::default() }.into()))
    }
}
