//! Lays out a list in brackets or a map in braces: takes its tokens, and writes them.
//!
//! It goes on one line if it fits, and otherwise has one entry a line. Its closing bracket follows the last entry,
//! since the YAML standard forbids one in the column of its key.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::lines::{INDENT, Lines, gap};
use crate::token::{Kind, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    OneLine,
    EntryPerLine,
    /// The author's line breaks stay, so that each comment stays with what it speaks of.
    AsWritten,
}

pub struct Flow<'f, 't> {
    tokens: &'f [Token<'t>],
    width: usize,
    /// The lines to which a comment such as `# scarpia: allow` applies. A value that left one would lose its effect.
    pinned: BTreeSet<usize>,
}

impl<'f, 't> Flow<'f, 't> {
    pub fn new(tokens: &'f [Token<'t>], width: usize) -> Self {
        let mut pinned = BTreeSet::new();
        let mut is_pending = false;
        for (at, token) in tokens.iter().enumerate() {
            if token.kind != Kind::Comment {
                pinned.extend(std::mem::take(&mut is_pending).then_some(token.line));
            } else if token.text.contains("scarpia:") {
                pinned.insert(token.line);
                is_pending |= at == 0 || tokens[at - 1].last_line < token.line;
            }
        }
        // To such a comment, all the lines of one string are one line.
        let long_strings = tokens.iter().filter(|token| !token.is_one_line());
        for string in long_strings.clone().chain(long_strings.rev()) {
            if pinned.contains(&string.line) || pinned.contains(&string.last_line) {
                pinned.extend([string.line, string.last_line]);
            }
        }
        Self { tokens, width, pinned }
    }

    /// Writes the tokens from one bracket to its match. Its entries are one level right of `margin`.
    pub fn write(&self, out: &mut Lines, tokens: Range<usize>, margin: usize) {
        let mut shapes: Vec<Shape> = Vec::new();
        for at in tokens {
            let token = &self.tokens[at];
            let indentation = margin + shapes.len() * INDENT;
            if let Some(&shape) = shapes.last() {
                self.separate(out, at, shape, indentation);
            }
            match token.kind {
                Kind::Open { .. } if shapes.last() == Some(&Shape::OneLine) => shapes.push(Shape::OneLine),
                Kind::Open { close } => shapes.push(self.shape(at, close, out.column())),
                Kind::Close => _ = shapes.pop(),
                _ => {}
            }
            out.write_token(token, indentation);
        }
    }

    fn separate(&self, out: &mut Lines, at: usize, shape: Shape, indentation: usize) {
        let previous = &self.tokens[at - 1];
        let token = &self.tokens[at];
        let starts_line = match shape {
            Shape::OneLine => false,
            Shape::EntryPerLine => matches!(previous.kind, Kind::Open { .. } | Kind::Comma),
            Shape::AsWritten if token.kind == Kind::Close => previous.kind == Kind::Comment,
            Shape::AsWritten => token.line > previous.last_line,
        };
        if starts_line {
            out.start_line(indentation);
        } else if token.kind == Kind::Comment {
            out.write_comment_after("");
        } else {
            out.write(gap(previous, token));
        }
    }

    fn shape(&self, open: usize, close: usize, column: usize) -> Shape {
        let tokens = &self.tokens[open..=close];
        let is_pinned = self.pinned.range(self.tokens[open].line..=self.tokens[close].line).next().is_some();
        if is_pinned || tokens.iter().any(|token| token.kind == Kind::Comment || !token.is_one_line()) {
            return Shape::AsWritten;
        }
        let is_key = self
            .tokens
            .get(close + 1)
            .is_some_and(|next| next.kind == Kind::Colon && next.line == self.tokens[close].line);
        let gaps: usize = tokens.windows(2).map(|pair| gap(&pair[0], &pair[1]).len()).sum();
        let length = gaps + tokens.iter().map(|token| token.text.chars().count()).sum::<usize>();
        let is_empty = close == open + 1;
        if is_key || is_empty || column + length <= self.width { Shape::OneLine } else { Shape::EntryPerLine }
    }
}
