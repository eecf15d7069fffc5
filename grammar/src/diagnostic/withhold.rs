//! For a file that may hold a secret: takes diagnostics about it, and gives them with their places and none of its text.

use std::sync::Arc;

use super::{Code, Diagnostic};
use crate::SourceFile;
use crate::yaml::Node;

/// Keeps one file's text out of diagnostics.
pub struct Withheld {
    source: Arc<SourceFile>,
    /// White space with the same lines and offsets, of which no excerpt is shown.
    blank: Arc<SourceFile>,
}

impl Withheld {
    pub fn new(source: &Arc<SourceFile>) -> Self {
        let space = |c: char| match (c, c.len_utf8()) {
            ('\n', _) => "\n",
            ('\r', _) => "\r",
            (_, 1) => " ",
            (_, 2) => "\u{a0}",
            (_, 3) => "\u{2003}",
            _ => "\u{a0}\u{a0}",
        };
        let text: String = source.text().chars().map(space).collect();
        Self { source: source.clone(), blank: SourceFile::new(source.name(), text) }
    }

    /// For a diagnostic whose own words are safe.
    pub fn without_excerpt(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let edits = diagnostic.fix.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        let related = diagnostic.related.iter_mut().map(|related| &mut related.span);
        for span in edits.chain(related).chain([&mut diagnostic.span]) {
            if Arc::ptr_eq(&span.file, &self.source) {
                span.file = self.blank.clone();
            }
        }
        diagnostic
    }

    /// For a diagnostic whose words may quote the file, as a parser's do.
    pub fn without_text(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        // These quote only the name of a limit or of an encoding.
        if matches!(diagnostic.code, Code::LimitExceeded | Code::InvalidEncoding) {
            return self.without_excerpt(diagnostic);
        }
        diagnostic.fix = None;
        let related = diagnostic.related.iter_mut().map(|related| &mut related.message);
        let explanations = diagnostic.label.iter_mut().chain(&mut diagnostic.notes).chain(&mut diagnostic.help);
        explanations.chain(related).chain([&mut diagnostic.message]).for_each(unquote);
        if diagnostic.code == Code::YamlSyntax && diagnostic.span.text().starts_with('*') {
            diagnostic.help = Some("text that starts with `*` needs quotes".into());
        }
        self.without_excerpt(diagnostic)
    }

    /// Whether what was read as a name may hold a value, as `password:hunter2` does.
    pub fn may_hold_value(name: &str) -> bool {
        !name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
    }
}

/// Takes out all from the first backtick to the last, since what is quoted may have some of its own.
fn unquote(text: &mut String) {
    let Some(first) = text.find('`') else { return };
    let end = text.rfind('`').filter(|last| *last > first).map_or(text.len(), |last| last + 1);
    let is_syntax = matches!(&text[first..end], "`: `" | "`<<`" | "`{ }`");
    if !is_syntax {
        text.replace_range(first..end, "`***`");
    }
}

impl Node<'_> {
    /// Of a key: whether it stands alone, as the end of a value does that a comma has cut off inside `{ }`.
    pub fn lacks_colon(self) -> bool {
        !self.document().source().text()[self.range().end..].trim_start().starts_with(':')
    }
}
