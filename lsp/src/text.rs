//! The text of a buffer, and the protocol's positions in it. Invariant: any position gives an offset inside the
//! text, on a character boundary, and the other way round.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::Arc;

use scarpia_compiler::SourceFile;
use scarpia_grammar::{VERSION_KEY, top_level_value};

use crate::lsp::{self, Position, PositionEncodingKind, TextDocumentContentChangeEvent};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// What a column counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn from_kind(kind: &PositionEncodingKind) -> Option<Self> {
        [Self::Utf8, Self::Utf16].into_iter().find(|encoding| encoding.kind() == *kind)
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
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
        top_level_value(self.as_str(), VERSION_KEY).is_some()
    }

    pub fn as_str(&self) -> &str {
        self.source.text()
    }

    /// Tells texts apart without keeping them.
    pub fn fingerprint(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self.as_str())
    }

    /// The range of a line without its ending, or else the end of the text.
    pub fn line_range(&self, number: usize) -> Range<usize> {
        let (start, line) = self.line(number).unwrap_or((self.as_str().len(), ""));
        start..start + line.len()
    }

    fn hidden_columns(&self, line: usize) -> usize {
        if line == 0 { self.marks * self.encoding.width(BYTE_ORDER_MARK) } else { 0 }
    }

    /// Where a line starts, and its text without its ending.
    fn line(&self, number: usize) -> Option<(usize, &str)> {
        let starts = self.source.line_starts();
        let start = *starts.get(number)?;
        let end = starts.get(number + 1).copied().unwrap_or(self.as_str().len());
        Some((start, self.as_str()[start..end].trim_end_matches(['\r', '\n'])))
    }

    pub fn offset(&self, position: Position) -> usize {
        let number = position.line as usize;
        let Some((start, line)) = self.line(number) else { return self.as_str().len() };
        let column = (position.character as usize).saturating_sub(self.hidden_columns(number));
        let mut width = 0;
        let is_past = |c: char| {
            width += self.encoding.width(c.encode_utf8(&mut [0; 4]));
            width > column
        };
        start + line.find(is_past).unwrap_or(line.len())
    }

    pub fn offsets(&self, range: lsp::Range) -> Range<usize> {
        let start = self.offset(range.start);
        let end = self.offset(range.end);
        start.min(end)..end.max(start)
    }

    pub fn position(&self, offset: usize) -> Position {
        let number = self.source.line_starts().partition_point(|start| *start <= offset) - 1;
        let (start, line) = self.line(number).unwrap_or_default();
        let before = &line[..line.floor_char_boundary(offset - start)];
        let column = self.hidden_columns(number) + self.encoding.width(before);
        Position { line: number as u32, character: column as u32 }
    }

    pub fn range(&self, range: &Range<usize>) -> lsp::Range {
        lsp::Range { start: self.position(range.start), end: self.position(range.end) }
    }

    pub fn change(&mut self, change: &TextDocumentContentChangeEvent) {
        let text = match change {
            TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => &whole.text,
            TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                &self.with(part.range, &part.text)
            }
        };
        *self = Self::new(self.source.name(), text, self.encoding);
    }

    /// The editor's text, byte-order marks included, with a range replaced.
    fn with(&self, range: lsp::Range, new: &str) -> String {
        let removes_marks = range.start == Position::default() && range.start != range.end;
        let marks = BYTE_ORDER_MARK.repeat(if removes_marks { 0 } else { self.marks });
        let Range { start, end } = self.offsets(range);
        [&marks, &self.as_str()[..start], new, &self.as_str()[end..]].concat()
    }
}
