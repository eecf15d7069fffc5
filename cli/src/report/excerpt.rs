//! Quotes source lines for the human format: cut to a width, with credentials masked and control characters spelled out.

use std::ops::Range;

use scarpia_compiler::Span;
use scarpia_ir::internal::escape::Unprintable;
use scarpia_project::redact::{MASK, secrets};

/// A longer line is cut, in bytes.
const MAX_LINE: usize = 200;
/// How much of a long line stays before the first span, and how much from it on.
const BEFORE: usize = 40;
const AFTER: usize = 100;
/// Places further apart get an excerpt each, in the order in which they are to be read.
const NEAR_LINES: usize = 30;
/// How far around what is quoted to look for the start of a URL.
const URL_REACH: usize = 8 << 10;

/// Some lines of one file.
pub struct Excerpt {
    pub text: String,
    /// The number of each line in the file, from 1.
    pub lines: Vec<usize>,
    /// Where each span's first line is in `text`, in characters. No range is empty.
    pub ranges: Vec<Range<usize>>,
}

/// Whether two spans belong in one excerpt.
pub fn are_near(a: &Span, b: &Span) -> bool {
    let is_far_along_line = line_of(a) == line_of(b) && a.range.start.abs_diff(b.range.start) >= AFTER;
    let is_same_text = a.file.name() == b.file.name() && a.file.text().len() == b.file.text().len();
    is_same_text && line_of(a).abs_diff(line_of(b)) <= NEAR_LINES && !is_far_along_line
}

pub fn line_of(span: &Span) -> usize {
    span.file.line_starts().partition_point(|&start| start <= span.range.start)
}

/// The spans are near each other, and in the order of the file.
pub fn quote(spans: &[&Span]) -> Excerpt {
    let mut excerpt = Excerpt { text: String::new(), lines: Vec::new(), ranges: Vec::new() };
    for on_line in spans.chunk_by(|a, b| line_of(a) == line_of(b)) {
        excerpt.push_line(on_line, line_of(on_line[0]));
    }
    excerpt
}

impl Excerpt {
    fn push_line(&mut self, spans: &[&Span], number: usize) {
        let (text, starts) = (spans[0].file.text(), spans[0].file.line_starts());
        let start = starts[number - 1];
        let end = start + text[start..starts.get(number).copied().unwrap_or(text.len())].trim_end().len();
        let focus = spans[0].range.start.min(end);
        let around = |range: &Range<usize>, before: usize, after: usize| {
            text.floor_char_boundary(range.start.saturating_sub(before).max(start))
                ..text.ceil_char_boundary((range.end + after).min(end))
        };
        let window = if end - start <= MAX_LINE { start..end } else { around(&(focus..focus), BEFORE, AFTER) };
        let searched = around(&window, URL_REACH, URL_REACH);
        let secrets = secrets(&text[searched.clone()]);

        if window.start > start {
            self.text.push('…');
        }
        // For each character of the source, its offset and the number of characters quoted before it.
        let mut columns = Vec::new();
        let mut count = self.text.chars().count();
        for (at, c) in text[window.clone()].char_indices() {
            let (at, length) = (window.start + at, self.text.len());
            columns.push((at, count));
            match secrets.iter().find(|secret| secret.contains(&(at - searched.start))) {
                Some(secret) if at == window.start.max(searched.start + secret.start) => self.text.push_str(MASK),
                Some(_) => {}
                None if c == '\t' => self.text.push(c),
                None => Unprintable::Layout.push(&mut self.text, c),
            }
            count += self.text[length..].chars().count();
        }
        // The last character is there for a span at the end of the line to point at.
        self.text.push(if window.end < end { '…' } else { ' ' });
        self.text.push('\n');
        self.lines.push(number);

        let column = |offset| columns.get(columns.partition_point(|&(at, _)| at < offset)).map_or(count, |it| it.1);
        self.ranges.extend(spans.iter().map(|span| {
            let start = column(span.range.start);
            start..column(span.range.end).max(start + 1)
        }));
    }
}
