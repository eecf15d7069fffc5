//! The text of a buffer, and the protocol's positions in it. Invariant: any position gives an offset inside the
//! text, on a character boundary, and the other way round.

use std::ops::Range;
use std::sync::Arc;

use scarpia_compiler::SourceFile;
use serde_json::{Value, json};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// What a column counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16].into_iter().find(|encoding| encoding.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
        }
    }

    fn width(self, text: &str) -> usize {
        if self == Self::Utf8 || text.is_ascii() { text.len() } else { text.encode_utf16().count() }
    }
}

#[derive(Clone)]
pub struct Text {
    /// As the compiler sees it, with no byte-order mark.
    pub source: Arc<SourceFile>,
    encoding: Encoding,
    /// The marks that the editor counts at the start of the first line.
    marks: usize,
}

impl Text {
    pub fn new(name: &str, text: &str, encoding: Encoding) -> Self {
        let bare = text.trim_start_matches(BYTE_ORDER_MARK);
        Self { source: SourceFile::new(name, bare), encoding, marks: (text.len() - bare.len()) / BYTE_ORDER_MARK.len() }
    }

    pub fn of_source(source: Arc<SourceFile>, encoding: Encoding) -> Self {
        Self { source, encoding, marks: 0 }
    }

    pub fn is_tosca(&self) -> bool {
        scarpia_compiler::internal::is_tosca(self.as_str().as_bytes())
    }

    pub fn as_str(&self) -> &str {
        self.source.text()
    }

    fn hidden_columns(&self, line: usize) -> usize {
        if line == 0 { self.marks * self.encoding.width(BYTE_ORDER_MARK) } else { 0 }
    }

    /// Without its ending.
    fn line(&self, number: usize) -> Option<(usize, &str)> {
        let starts = self.source.line_starts();
        let (start, end) = (*starts.get(number)?, starts.get(number + 1).copied().unwrap_or(self.as_str().len()));
        Some((start, self.as_str()[start..end].trim_end_matches(['\r', '\n'])))
    }

    pub fn offset(&self, position: &Value) -> Option<usize> {
        let (number, column) = (position["line"].as_u64()? as usize, position["character"].as_u64()? as usize);
        let Some((start, line)) = self.line(number) else { return Some(self.as_str().len()) };
        let (column, mut width) = (column.saturating_sub(self.hidden_columns(number)), 0);
        let is_past = |c: char| {
            width += self.encoding.width(c.encode_utf8(&mut [0; 4]));
            width > column
        };
        Some(start + line.find(is_past).unwrap_or(line.len()))
    }

    pub fn offsets(&self, range: &Value) -> Option<Range<usize>> {
        let (start, end) = (self.offset(&range["start"])?, self.offset(&range["end"])?);
        Some(start.min(end)..end.max(start))
    }

    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let number = self.source.line_starts().partition_point(|start| *start <= offset) - 1;
        let (start, line) = self.line(number).unwrap_or_default();
        (number, self.hidden_columns(number) + self.encoding.width(&line[..line.floor_char_boundary(offset - start)]))
    }

    pub fn position(&self, offset: usize) -> Value {
        let (line, character) = self.line_and_column(offset);
        json!({ "line": line, "character": character })
    }

    pub fn range(&self, range: &Range<usize>) -> Value {
        json!({ "start": self.position(range.start), "end": self.position(range.end) })
    }

    /// Applies one of the protocol's changes. One with no range replaces everything.
    pub fn change(&mut self, change: &Value) {
        let Some(new) = change["text"].as_str() else { return };
        let text = match self.offsets(&change["range"]) {
            Some(range) => {
                let is_at_start = change["range"]["start"] == json!({ "line": 0, "character": 0 });
                let removes_marks = is_at_start && change["range"]["start"] != change["range"]["end"];
                let marks = BYTE_ORDER_MARK.repeat(if removes_marks { 0 } else { self.marks });
                [&marks, &self.as_str()[..range.start], new, &self.as_str()[range.end..]].concat()
            }
            None => new.to_owned(),
        };
        *self = Self::new(self.source.name(), &text, self.encoding);
    }
}
