//! The text of one file, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::allow::Allow;
use crate::encoding::{Decoded, Encoding};
use crate::{Code, Diagnostic};

/// A file's name and text.
pub struct SourceFile {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// Set when it is parsed as TOSCA. They are kept here so that a diagnostic alone tells whether it is allowed.
    pub(crate) allows: OnceLock<Vec<Allow>>,
}

impl SourceFile {
    #[doc(hidden)]
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), line_starts: OnceLock::new(), allows: OnceLock::new() })
    }

    /// Reads UTF-8, UTF-16 or UTF-32. Bytes that are none of these give an error, and text with replacement characters.
    #[doc(hidden)]
    pub fn decode(name: impl Into<String>, bytes: Vec<u8>) -> (Arc<Self>, Option<Diagnostic>) {
        let Decoded { mut text, is_valid } = Encoding::of(&bytes).decode(bytes);
        text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
        // Old DOS editors end a file with this character.
        text.truncate(text.trim_end_matches('\u{1A}').len());
        if text.contains('\0') {
            let file = Self::new(name, "");
            let error = Diagnostic::new(Code::InvalidEncoding, file.span(0..0), "this is a binary file, not text");
            return (file, Some(error));
        }
        let file = Self::new(name, text);
        let error = (!is_valid).then(|| {
            let at = file.text.find('\u{FFFD}').map_or(0..0, |at| at..at + '\u{FFFD}'.len_utf8());
            Diagnostic::new(Code::InvalidEncoding, file.span(at), "this file is not UTF-8 or UTF-16 text")
                .label("this byte may be an accented letter in an older encoding, such as Windows-1252")
                .help("save the file as UTF-8")
        });
        (file, error)
    }

    /// Where the file is: a path, a URL, `ARCHIVE!/PATH`, or `builtin:/NAME`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, without a byte-order mark.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What its comments allow, in order.
    #[doc(hidden)]
    pub fn allows(&self) -> &[Allow] {
        self.allows.get().map_or(&[], Vec::as_slice)
    }

    /// The byte offset at which each line starts. A line ends at LF, CR or CRLF.
    #[doc(hidden)]
    pub fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
        })
    }

    /// The line and the column of a byte offset, both from 1. Columns count characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts().partition_point(|&start| start <= offset);
        (line, self.text[self.line_starts()[line - 1]..offset].chars().count() + 1)
    }

    /// The line that holds a byte offset, with its line end.
    #[doc(hidden)]
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let starts = self.line_starts();
        let next = starts.partition_point(|start| *start <= offset);
        starts[next - 1]..starts.get(next).copied().unwrap_or(self.text.len())
    }

    /// What ends the first line, and so should end a line that is added.
    #[doc(hidden)]
    pub fn line_end(&self) -> &'static str {
        match self.text.find(['\r', '\n']).map(|at| &self.text.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// The text after these replacements, or `None` if two overlap. Insertions at one place keep their order.
    #[doc(hidden)]
    pub fn edited<'e>(&self, edits: impl IntoIterator<Item = (Range<usize>, &'e str)>) -> Option<String> {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (range, replacement) in edits {
            text.push_str(self.text.get(copied..range.start)?);
            text.push_str(replacement);
            copied = range.end;
        }
        text.push_str(self.text.get(copied..)?);
        Some(text)
    }

    /// A span that is sure to lie inside the text, on character boundaries.
    #[doc(hidden)]
    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(range.start);
        Span { file: self.clone(), range: start..self.text.ceil_char_boundary(range.end).max(start) }
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A stretch of one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Span {
    /// The file.
    pub file: Arc<SourceFile>,
    /// Byte offsets in the file's text.
    pub range: Range<usize>,
}

impl Span {
    /// The line and the column of its start, both from 1.
    pub fn start(&self) -> (usize, usize) {
        self.file.line_and_column(self.range.start)
    }

    /// The line and the column just past its end, both from 1.
    pub fn end(&self) -> (usize, usize) {
        self.file.line_and_column(self.range.end)
    }

    /// The text that it covers.
    pub fn text(&self) -> &str {
        &self.file.text[self.range.clone()]
    }
}
