//! What an editor draws over the text: semantic tokens, inlay hints and links.

use scarpia_compiler::internal::editor::{Link, SymbolKind, Token};
use scarpia_ir::Mutability;

use super::{Answer, Query};
use crate::{lsp, uri};

const TYPES: [&str; 9] =
    ["type", "property", "parameter", "variable", "interface", "method", "event", "function", "namespace"];
const MODIFIERS: [&str; 4] = ["declaration", "readonly", "mutable", "defaultLibrary"];

pub fn legend() -> lsp::SemanticTokensLegend {
    lsp::SemanticTokensLegend {
        token_types: TYPES.map(String::from).to_vec(),
        token_modifiers: MODIFIERS.map(String::from).to_vec(),
    }
}

/// The position in `TYPES`.
fn type_number(kind: SymbolKind) -> u32 {
    use SymbolKind::*;
    let name = match kind {
        Type(_) => "type",
        Property | Attribute => "property",
        Input | Output => "parameter",
        Node | Relationship | Group | Policy | Artifact | Variable => "variable",
        Interface | Capability | Requirement => "interface",
        Operation | Handler | Step => "method",
        Event => "event",
        Function | Workflow => "function",
        Repository => "namespace",
    };
    TYPES.iter().position(|own| *own == name).unwrap_or_default() as u32
}

/// A bit for each of `MODIFIERS`.
fn modifiers(token: &Token) -> u32 {
    let is = |mutability| token.mutability == Some(mutability);
    let bits = [token.is_definition, is(Mutability::Immutable), is(Mutability::Mutable), token.is_builtin];
    bits.into_iter().enumerate().map(|(bit, is_set)| u32::from(is_set) << bit).sum()
}

impl Query<'_> {
    /// The tokens in a range, or else all of them.
    pub fn tokens(
        &mut self,
        identifier: &lsp::TextDocumentIdentifier,
        range: Option<lsp::Range>,
    ) -> Answer<lsp::SemanticTokens> {
        let Some(document) = self.tosca_document(identifier) else { return Ok(None) };
        let asked = range.map_or(0..usize::MAX, |range| document.text.offsets(range));
        let mut data = Vec::new();
        let mut previous = lsp::Position::default();
        for token in self.inspect(&document.file, |inspection| inspection.tokens()) {
            let lsp::Range { start, end } = document.text.range(&token.range);
            let is_on_one_line = start.line == end.line && start.character < end.character;
            let is_asked = token.range.end > asked.start && token.range.start < asked.end;
            if !is_on_one_line || !is_asked {
                continue;
            }
            let previous_column = if start.line == previous.line { previous.character } else { 0 };
            data.push(lsp::SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - previous_column,
                length: end.character - start.character,
                token_type: type_number(token.kind),
                token_modifiers_bitset: modifiers(&token),
            });
            previous = start;
        }
        Ok(Some(lsp::SemanticTokens { result_id: None, data }))
    }

    pub fn hints(&mut self, params: &lsp::InlayHintParams) -> Answer<Vec<lsp::InlayHint>> {
        let Some(document) = self.tosca_document(&params.text_document) else { return Ok(None) };
        let asked = document.text.offsets(params.range);
        let mut hints = self.inspect(&document.file, |inspection| inspection.hints());
        hints.retain(|hint| (asked.start..=asked.end).contains(&hint.offset));
        let converted = hints.into_iter().map(|hint| lsp::InlayHint {
            position: document.text.position(hint.offset),
            label: hint.label.into(),
            tooltip: Some(hint.explanation.into()),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            data: None,
        });
        Ok(Some(converted.collect()))
    }

    pub(super) fn link_target(&self, link: &Link) -> Option<lsp::Uri> {
        match (&link.source, link.target.as_local()) {
            (Some(source), _) => self.workspace.uri_of(source),
            (None, Some(path)) => Some(uri::of_path(path)),
            (None, None) => {
                let url = link.target.to_string();
                // Other schemes can make an editor run commands.
                let is_web = url.starts_with("https://") || url.starts_with("http://");
                is_web.then_some(lsp::Uri(url))
            }
        }
    }

    pub fn links(&mut self, identifier: &lsp::TextDocumentIdentifier) -> Answer<Vec<lsp::DocumentLink>> {
        let Some(document) = self.tosca_document(identifier) else { return Ok(None) };
        let links = self.inspect(&document.file, |inspection| inspection.links());
        let convert = |link: &Link| {
            let target = self.link_target(link)?;
            Some(lsp::DocumentLink {
                range: document.text.range(&link.range),
                target: Some(target),
                ..Default::default()
            })
        };
        Ok(Some(links.iter().filter_map(convert).collect()))
    }
}
