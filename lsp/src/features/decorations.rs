//! What an editor draws over the text: semantic tokens, inlay hints and links.

use std::ops::RangeInclusive;

use scarpia_compiler::internal::editor::{Link, SymbolKind, Token};
use scarpia_ir::Mutability;
use serde_json::{Value, json};

use super::{Answer, Document, Query};
use crate::uri;

const TYPES: [&str; 9] =
    ["type", "property", "parameter", "variable", "interface", "method", "event", "function", "namespace"];
const MODIFIERS: [&str; 4] = ["declaration", "readonly", "mutable", "defaultLibrary"];

pub fn legend() -> Value {
    json!({ "tokenTypes": TYPES, "tokenModifiers": MODIFIERS })
}

fn type_number(kind: SymbolKind) -> usize {
    use SymbolKind::*;
    let name = match kind {
        Type(_) => "type",
        Property | Attribute => "property",
        Input | Output => "parameter",
        Node | Relationship | Group | Policy | Artifact => "variable",
        Interface | Capability | Requirement => "interface",
        Operation | Handler | Step => "method",
        Event => "event",
        Function | Workflow => "function",
        Repository => "namespace",
    };
    TYPES.iter().position(|own| *own == name).unwrap_or_default()
}

/// A bit for each of `MODIFIERS`.
fn modifiers(token: &Token) -> usize {
    let is = |mutability| token.mutability == Some(mutability);
    let bits = [token.is_definition, is(Mutability::Immutable), is(Mutability::Mutable), token.is_builtin];
    bits.into_iter().enumerate().map(|(bit, is_set)| usize::from(is_set) << bit).sum()
}

impl Query<'_> {
    /// The range of the request, or else everything.
    fn asked_offsets(&self, document: &Document) -> RangeInclusive<usize> {
        document.text.offsets(&self.params["range"]).map_or(0..=usize::MAX, |range| range.start..=range.end)
    }

    pub(super) fn tokens(&mut self, document: &Document) -> Answer {
        let (asked, mut data, mut previous) = (self.asked_offsets(document), Vec::new(), (0, 0));
        for token in self.inspect(&document.file, |inspection| inspection.tokens()) {
            let [start, end] = [token.range.start, token.range.end].map(|offset| document.text.line_and_column(offset));
            if start.0 == end.0
                && start.1 < end.1
                && token.range.end > *asked.start()
                && token.range.start < *asked.end()
            {
                let column = if start.0 == previous.0 { start.1 - previous.1 } else { start.1 };
                data.extend([
                    start.0 - previous.0,
                    column,
                    end.1 - start.1,
                    type_number(token.kind),
                    modifiers(&token),
                ]);
                previous = start;
            }
        }
        Ok(json!({ "data": data }))
    }

    pub(super) fn hints(&mut self, document: &Document) -> Answer {
        let asked = self.asked_offsets(document);
        let hints = self.inspect(&document.file, |inspection| inspection.hints()).into_iter();
        let converted = hints.filter(|hint| asked.contains(&hint.offset)).map(|hint| {
            let position = document.text.position(hint.offset);
            json!({ "position": position, "label": hint.label, "tooltip": hint.explanation, "paddingLeft": true })
        });
        Ok(converted.collect())
    }

    pub(super) fn link_target(&self, link: &Link) -> Option<String> {
        match (&link.source, link.target.as_local()) {
            (Some(source), _) => self.workspace.uri_of(source),
            (None, Some(path)) => Some(uri::of_path(path)),
            // Other schemes can make an editor run commands.
            (None, None) => {
                Some(link.target.to_string()).filter(|url| url.starts_with("https://") || url.starts_with("http://"))
            }
        }
    }

    pub(super) fn links(&mut self, document: &Document) -> Answer {
        let links = self.inspect(&document.file, |inspection| inspection.links());
        let convert =
            |link: &Link| Some(json!({ "range": document.text.range(&link.range), "target": self.link_target(link)? }));
        Ok(links.iter().filter_map(convert).collect())
    }
}
