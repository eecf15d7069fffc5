//! Hover, as Markdown or plain text. Whatever comes from a user's file stays text.

use scarpia_compiler::internal::editor::Hover;

use super::{Answer, Query};
use crate::lsp;

/// A run of backticks that the text does not hold.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn code(text: &str) -> String {
    let fence = fence(text, 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", text.replace(['\r', '\n'], " "))
}

fn prose(text: &str) -> String {
    let mut escaped = String::new();
    for line in text.trim().split(['\r', '\n']).map(str::trim) {
        for (at, c) in line.char_indices() {
            if "\\`*_[]<>&|~".contains(c) || (at == 0 && c.is_ascii_punctuation()) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        escaped.push('\n');
    }
    escaped.trim_end().to_owned()
}

fn markdown(hover: &Hover) -> Vec<String> {
    let fence = fence(&hover.title, 3);
    let facts: Vec<String> = hover.facts.iter().map(|(label, fact)| format!("- {label}: {}", code(fact))).collect();
    let words = hover.description.as_deref().map(prose).or(hover.doc.map(str::to_owned));
    vec![format!("{fence}\n{}\n{fence}", hover.title), words.unwrap_or_default(), facts.join("\n")]
}

fn plain_text(hover: &Hover) -> Vec<String> {
    let facts: Vec<String> = hover.facts.iter().map(|(label, fact)| format!("{label}: {fact}")).collect();
    let words = hover.description.as_deref().or(hover.doc).unwrap_or_default();
    vec![hover.title.clone(), words.trim().to_owned(), facts.join("\n")]
}

impl Query<'_> {
    pub fn hover(&mut self, at: &lsp::TextDocumentPositionParams) -> Answer<lsp::Hover> {
        let Some(document) = self.tosca_document(&at.text_document) else { return Ok(None) };
        let offset = document.text.offset(at.position);
        let Some(hover) = self.inspect(&document.file, |inspection| inspection.hover(offset)) else {
            return Ok(None);
        };
        let (kind, mut paragraphs) = if self.workspace.editor.takes_markdown {
            (lsp::MarkupKind::Markdown, markdown(&hover))
        } else {
            (lsp::MarkupKind::PlainText, plain_text(&hover))
        };
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        let contents = lsp::MarkupContent { kind, value: paragraphs.join("\n\n") };
        Ok(Some(lsp::Hover { contents: contents.into(), range: Some(document.text.range(&hover.range)) }))
    }
}
