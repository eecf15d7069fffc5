//! The text that is being written, line by line.

use crate::token::{BLANKS, Kind, Token};

/// The spaces of one level.
pub const INDENT: usize = 2;

#[derive(Default)]
pub struct Lines {
    text: String,
    /// The characters on the last line.
    column: usize,
}

impl Lines {
    pub fn column(&self) -> usize {
        self.column
    }

    pub fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += text.chars().count();
    }

    pub fn write_comment_after(&mut self, comment: &str) {
        self.write("  ");
        self.write(comment);
    }

    pub fn start_line(&mut self, indentation: usize) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.column = 0;
        self.write(&" ".repeat(indentation));
    }

    /// Starts the line of a token, after one empty line if its author left any before it.
    pub fn start_line_for(&mut self, previous: Option<&Token<'_>>, token: &Token<'_>, indentation: usize) {
        if previous.is_some_and(|previous| token.line > previous.last_line + 1) {
            self.start_line(0);
        }
        self.start_line(indentation);
    }

    /// Adds a line of a scalar. An empty one gets no indentation.
    pub fn continue_on_next_line(&mut self, indentation: usize, line: &str) {
        self.start_line(if line.is_empty() { 0 } else { indentation });
        self.write(line);
    }

    /// `indentation` is for the further lines of a scalar.
    pub fn write_token(&mut self, token: &Token<'_>, indentation: usize) {
        if let Kind::Block(block) = &token.kind {
            return block.write(self, indentation);
        }
        let mut lines = token.text.split('\n').map(without_blanks);
        self.write(lines.next().unwrap_or_default());
        for line in lines {
            self.continue_on_next_line(indentation, line);
        }
    }

    pub fn finish(mut self) -> String {
        self.start_line(0);
        self.text
    }
}

/// YAML drops the blanks around a line end inside a scalar, unless a backslash comes before them.
fn without_blanks(line: &str) -> &str {
    let trimmed = line.trim_matches(BLANKS);
    if trimmed.ends_with('\\') { line.trim_start_matches(BLANKS) } else { trimmed }
}

/// What stands between two tokens on one line.
pub fn gap(previous: &Token<'_>, token: &Token<'_>) -> &'static str {
    // A colon would join the name of an alias, an anchor or a tag.
    match (&previous.kind, &token.kind) {
        (Kind::Scalar | Kind::Close, Kind::Colon | Kind::Comma) | (Kind::Alias, Kind::Comma) => "",
        (Kind::Open { .. }, Kind::Close) => "",
        _ => " ",
    }
}
