//! Takes valid YAML with line feeds, and where the parser found its scalars, and returns all that is not white space.
//!
//! The parser has done the hard part. What lies between scalars is only indicators, anchors, tags and comments.

use scarpia_grammar::yaml::written::{Piece, Style, Written};

use crate::block_scalar::BlockScalar;

pub const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Debug, PartialEq)]
pub enum Kind<'t> {
    Comment,
    Dash,
    Question,
    Colon,
    Comma,
    /// A bracket or a brace, and the index of the token that closes it.
    Open {
        close: usize,
    },
    Close,
    /// An anchor or a tag.
    Property,
    Alias,
    Scalar,
    Block(Box<BlockScalar<'t>>),
    /// `---`, `...` or a directive.
    Marker,
}

#[derive(Debug)]
pub struct Token<'t> {
    pub kind: Kind<'t>,
    pub text: &'t str,
    pub column: usize,
    pub line: usize,
    pub last_line: usize,
}

impl Token<'_> {
    pub fn is_one_line(&self) -> bool {
        self.line == self.last_line
    }
}

pub fn split<'t>(text: &'t str, written: &[Written<'_>]) -> Vec<Token<'t>> {
    let is_visible = |it: &&Written<'_>| match it.piece {
        Piece::Scalar { style, .. } => style != Style::Omitted && !it.range.is_empty(),
        Piece::Alias { .. } => true,
        _ => false,
    };
    let mut splitter = Splitter { text, at: 0, line: 0, line_start: 0, tokens: Vec::new(), open: Vec::new() };
    for value in written.iter().filter(is_visible) {
        splitter.split_gap(value.range.start);
        match &value.piece {
            Piece::Scalar { style: Style::Block, value: content, .. } => {
                let (block, length) = BlockScalar::read(&text[splitter.at..], value.range.len(), content);
                splitter.take(Kind::Block(Box::new(block)), length);
            }
            Piece::Scalar { .. } => splitter.take(Kind::Scalar, value.range.end.saturating_sub(splitter.at)),
            _ => splitter.take(Kind::Alias, value.range.end.saturating_sub(splitter.at)),
        }
    }
    splitter.split_gap(text.len());
    splitter.tokens
}

struct Splitter<'t> {
    text: &'t str,
    at: usize,
    line: usize,
    line_start: usize,
    tokens: Vec<Token<'t>>,
    /// The brackets that are not closed yet, by the index of their tokens.
    open: Vec<usize>,
}

impl<'t> Splitter<'t> {
    fn split_gap(&mut self, end: usize) {
        while let Some(rest) = self.text.get(self.at..end)
            && let Some(first) = rest.chars().next()
        {
            let line_length = || rest.find('\n').unwrap_or(rest.len());
            let starts_line = self.at == self.line_start;
            match first {
                ' ' | '\t' | '\n' => self.advance(1),
                '#' => self.take(Kind::Comment, rest[..line_length()].trim_end_matches(BLANKS).len()),
                '%' if starts_line => self.take(Kind::Marker, rest[..line_length()].trim_end_matches(BLANKS).len()),
                _ if starts_line && (rest.starts_with("---") || rest.starts_with("...")) => self.take(Kind::Marker, 3),
                '-' => self.take(Kind::Dash, 1),
                '?' => self.take(Kind::Question, 1),
                ':' => self.take(Kind::Colon, 1),
                ',' => self.take(Kind::Comma, 1),
                '[' | '{' => {
                    self.open.push(self.tokens.len());
                    self.take(Kind::Open { close: self.tokens.len() }, 1);
                }
                ']' | '}' => self.close(),
                _ => self.take(Kind::Property, self.property_length(rest)),
            }
        }
    }

    fn property_length(&self, rest: &str) -> usize {
        let is_in_brackets = !self.open.is_empty() && !rest.starts_with("!<");
        let ends = |c: char| " \t\n".contains(c) || (is_in_brackets && ",[]{}".contains(c));
        rest.find(ends).unwrap_or(rest.len())
    }

    fn close(&mut self) {
        let last = self.tokens.iter().rposition(|token| token.kind != Kind::Comment);
        if let Some(comma) = last.filter(|&last| self.tokens[last].kind == Kind::Comma) {
            self.tokens.remove(comma);
        }
        let open = self.open.pop();
        if let Some(open) = open {
            self.tokens[open].kind = Kind::Open { close: self.tokens.len() };
        }
        self.take(Kind::Close, 1);
        if let Some(open) = open {
            self.join_placeholder(open);
        }
    }

    /// YAML takes `{{ name }}` for a map in a map, but it is written for a template engine, which needs it as it is.
    fn join_placeholder(&mut self, open: usize) {
        let Token { column, line, .. } = self.tokens[open];
        if line != self.line {
            return;
        }
        let text = &self.text[self.line_start + column..self.at];
        if text.starts_with("{{") && text.ends_with("}}") {
            self.tokens.truncate(open);
            self.tokens.push(Token { kind: Kind::Scalar, text, column, line, last_line: line });
        }
    }

    fn take(&mut self, kind: Kind<'t>, length: usize) {
        let text = &self.text[self.at..self.at + length];
        let column = self.at - self.line_start;
        let line = self.line;
        self.advance(length);
        self.tokens.push(Token { kind, text, column, line, last_line: self.line });
    }

    fn advance(&mut self, length: usize) {
        for (offset, _) in self.text[self.at..self.at + length].match_indices('\n') {
            self.line += 1;
            self.line_start = self.at + offset + 1;
        }
        self.at += length;
    }
}
