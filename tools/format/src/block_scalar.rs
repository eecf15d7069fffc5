//! A scalar that starts with `|` or `>`: takes its text and its value, and gives it again at another indentation.
//!
//! Invariant: all that lies right of its margin stays, white space included, since that is part of the value.

use crate::lines::{INDENT, Lines};
use crate::token::BLANKS;

#[derive(Debug, PartialEq)]
pub struct BlockScalar<'t> {
    header: String,
    comment: &'t str,
    /// Without the margin.
    lines: Vec<&'t str>,
}

impl<'t> BlockScalar<'t> {
    /// `text` starts at the header. It also returns the scalar's length, up to the end of its last line.
    pub fn read(text: &'t str, header_length: usize, value: &str) -> (Self, usize) {
        let (first_line, below) = text.split_once('\n').unwrap_or((text, ""));
        let (written, comment) = first_line.split_at(header_length.min(first_line.len()));
        let keeps_empty_lines = written.contains('+');

        let margin = margin(below, value);
        let is_empty = |line: &str| line.len() <= margin && indentation(line) == line.len();
        // Spaces at the very end of a file make no empty line.
        let whole = below.split_inclusive('\n').filter(|line| !is_empty(line));
        let whole = whole.map(|line| line.strip_suffix('\n').unwrap_or(line));
        let mut lines: Vec<&str> = whole.take_while(|line| is_empty(line) || indentation(line) >= margin).collect();
        while !keeps_empty_lines && lines.last().is_some_and(|line| is_empty(line)) {
            lines.pop();
        }
        let length = first_line.len() + lines.iter().map(|line| line.len() + 1).sum::<usize>();

        let lines = lines.into_iter().map(|line| line.get(margin..).unwrap_or("")).collect();
        (Self { header: header(written, value), comment: comment.trim_matches(BLANKS), lines }, length)
    }

    pub fn write(&self, out: &mut Lines, margin: usize) {
        out.write(&self.header);
        if !self.comment.is_empty() {
            out.write_comment_after(self.comment);
        }
        for line in &self.lines {
            out.continue_on_next_line(margin, line);
        }
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// How many spaces the parser took from each line. With no text, no line can reach the margin.
fn margin(below: &str, value: &str) -> usize {
    let of_first_text = |text: &str| text.split('\n').find(|line| indentation(line) < line.len()).map(indentation);
    match (of_first_text(below), of_first_text(value)) {
        (Some(written), Some(kept)) => written.saturating_sub(kept),
        _ => usize::MAX,
    }
}

fn header(written: &str, value: &str) -> String {
    let mut header: String = written.chars().filter(|c| "|>".contains(*c)).collect();
    if value.trim_start_matches('\n').starts_with(BLANKS) {
        header.push_str(&INDENT.to_string());
    }
    // At the end of a file with no last line end, the value has none. The one that the file gets must not join it.
    if !value.is_empty() && !value.ends_with('\n') {
        header.push('-');
    } else {
        header.extend(written.chars().filter(|c| "+-".contains(*c)));
    }
    header
}
