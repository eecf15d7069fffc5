//! The text of one file, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{Code, Diagnostic};

/// A file's name and text.
pub struct SourceFile {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    #[doc(hidden)]
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    /// Reads UTF-8, UTF-16 or UTF-32. Bytes that are none of these give an error, and text with replacement characters.
    #[doc(hidden)]
    pub fn decode(name: impl Into<String>, bytes: Vec<u8>) -> (Arc<Self>, Option<Diagnostic>) {
        let (mut text, is_valid) = match bytes.as_slice() {
            [0xFF, 0xFE, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => decode_utf32(&bytes, u32::from_le_bytes),
            [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=255, ..] => decode_utf32(&bytes, u32::from_be_bytes),
            [0xFF, 0xFE, ..] | [1..=255, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes),
            [0xFE, 0xFF, ..] | [0, 1..=255, ..] => decode_utf16(&bytes, u16::from_be_bytes),
            _ => match String::from_utf8(bytes) {
                Ok(text) => (text, true),
                Err(error) => (String::from_utf8_lossy(error.as_bytes()).into_owned(), false),
            },
        };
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

    /// A span that is sure to lie inside the text, on character boundaries.
    #[doc(hidden)]
    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(range.start);
        Span { file: self.clone(), range: start..self.text.ceil_char_boundary(range.end).max(start) }
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let (units, rest) = bytes.as_chunks();
    collect_chars(char::decode_utf16(units.iter().copied().map(unit)).map(Result::ok), rest.is_empty())
}

fn decode_utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> (String, bool) {
    let (units, rest) = bytes.as_chunks();
    collect_chars(units.iter().copied().map(unit).map(char::from_u32), rest.is_empty())
}

fn collect_chars(chars: impl Iterator<Item = Option<char>>, mut is_valid: bool) -> (String, bool) {
    let text = chars.inspect(|c| is_valid &= c.is_some()).map(|c| c.unwrap_or('\u{FFFD}')).collect();
    (text, is_valid)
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
