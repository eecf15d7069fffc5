//! Lays out maps and lists by indentation: takes the tokens of a valid file, and returns its new text.
//!
//! In valid YAML, the column at which an entry starts says to which map or list it belongs. So no tree is needed.

use crate::flow::Flow;
use crate::lines::{INDENT, Lines, gap};
use crate::token::{Kind, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Collection {
    Map,
    List,
}

/// A map or a list, with the column of its entries in the old text and in the new.
#[derive(Clone, Copy)]
struct Level {
    collection: Collection,
    old: usize,
    new: usize,
}

/// What a token starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    FirstEntry,
    FurtherEntry,
    /// A value, or the rest of an entry.
    Nothing,
}

struct Layout<'l, 't> {
    tokens: &'l [Token<'t>],
    width: usize,
    flow: Flow<'l, 't>,
    out: Lines,
    levels: Vec<Level>,
    /// The levels that have ended since the last token, the deepest first. A comment may still belong to one.
    ended: Vec<Level>,
    /// The comments on lines of their own since the last token.
    comments: Vec<usize>,
    /// Whether the last token was a `-`, `?` or `:` that started an entry, so that another may start on its line.
    follows_indicator: bool,
}

pub fn lay_out(tokens: &[Token<'_>], width: usize) -> String {
    let mut layout = Layout {
        tokens,
        width,
        flow: Flow::new(tokens, width),
        out: Lines::default(),
        levels: Vec::new(),
        ended: Vec::new(),
        comments: Vec::new(),
        follows_indicator: false,
    };
    let mut at = 0;
    while at < tokens.len() {
        at = layout.write(at);
    }
    layout.end_document();
    layout.write_comments(0, 0);
    layout.out.finish()
}

impl<'l, 't> Layout<'l, 't> {
    fn previous(&self, at: usize) -> Option<&'l Token<'t>> {
        self.tokens[..at].last()
    }

    fn starts_line(&self, at: usize) -> bool {
        self.previous(at).is_none_or(|previous| previous.last_line < self.tokens[at].line)
    }

    /// The column for what lies inside the present entry.
    fn inside(&self) -> usize {
        self.levels.last().map_or(0, |level| level.new + INDENT)
    }

    /// Writes a token, or all that a bracket holds, and returns the index of the next.
    fn write(&mut self, at: usize) -> usize {
        let token = &self.tokens[at];
        if token.kind == Kind::Comment {
            if self.starts_line(at) {
                self.comments.push(at);
            } else {
                self.out.write_comment_after(token.text);
            }
            return at + 1;
        }
        if token.kind == Kind::Marker {
            self.end_document();
        }
        let start = self.entry_at(at).map_or(Start::Nothing, |collection| self.enter(collection, at));
        let margin = self.levels.last().map_or(0, |level| level.new);
        let indentation = if start == Start::Nothing { self.inside() } else { margin };
        self.write_comments(token.column, indentation);

        let previous = self.previous(at);
        let is_joined = !self.starts_line(at) || self.moves_up(at, start);
        match previous.filter(|_| is_joined) {
            Some(previous) => self.out.write(gap(previous, token)),
            None => self.out.start_line_for(previous, token, indentation),
        }
        let is_indicator = matches!(token.kind, Kind::Dash | Kind::Question | Kind::Colon);
        self.follows_indicator = is_indicator && start != Start::Nothing;
        if let Kind::Open { close } = token.kind {
            self.flow.write(&mut self.out, at..close + 1, if is_joined { margin } else { indentation });
            return close + 1;
        }
        let inside = self.inside().max(INDENT);
        self.out.write_token(token, inside);
        at + 1
    }

    /// The kind of collection of which this token starts an entry.
    fn entry_at(&self, at: usize) -> Option<Collection> {
        if !self.starts_line(at) && !self.follows_indicator {
            return None;
        }
        match self.tokens[at].kind {
            Kind::Dash => return Some(Collection::List),
            Kind::Question | Kind::Colon => return Some(Collection::Map),
            _ => {}
        }
        let properties = self.tokens[at..].iter().take_while(|token| token.kind == Kind::Property).count();
        let after_key = match self.tokens.get(at + properties)?.kind {
            Kind::Open { close } => close + 1,
            Kind::Scalar | Kind::Alias => at + properties + 1,
            _ => at + properties,
        };
        let colon = self.tokens.get(after_key)?;
        (colon.kind == Kind::Colon && colon.line == self.tokens[at].line).then_some(Collection::Map)
    }

    fn enter(&mut self, collection: Collection, at: usize) -> Start {
        let old = self.tokens[at].column;
        // A list may stand in the column of its key, and then the next key ends it.
        let ends = |level: &mut Level| {
            level.old > old
                || (level.old == old && level.collection == Collection::List && collection == Collection::Map)
        };
        while let Some(level) = self.levels.pop_if(ends) {
            self.ended.push(level);
        }
        let new = match self.levels.last() {
            Some(level) if level.old == old && level.collection == collection => return Start::FurtherEntry,
            Some(level)
                if level.collection == Collection::Map && collection == Collection::List && self.starts_line(at) =>
            {
                level.new
            }
            _ => self.inside(),
        };
        self.levels.push(Level { collection, old, new });
        Start::FirstEntry
    }

    fn end_document(&mut self) {
        self.ended.extend(self.levels.drain(..).rev());
    }

    /// Whether a token that starts a line belongs on the line of its dash or its key.
    fn moves_up(&self, at: usize, start: Start) -> bool {
        let token = &self.tokens[at];
        let Some(previous) = self.previous(at).filter(|_| token.kind != Kind::Marker) else { return false };
        match (&previous.kind, start) {
            (Kind::Dash, Start::FirstEntry | Start::Nothing) => true,
            (Kind::Colon | Kind::Property, Start::Nothing) => {
                let fits = token.is_one_line() && self.out.column() + 1 + token.text.chars().count() <= self.width;
                token.kind != Kind::Scalar || fits
            }
            _ => false,
        }
    }

    /// A comment takes the indentation of the token below it, unless its author put it deeper, at the end of a level.
    fn write_comments(&mut self, next_old: usize, next_new: usize) {
        for at in std::mem::take(&mut self.comments) {
            let comment = &self.tokens[at];
            let holder = self.ended.iter().find(|level| next_old < level.old && level.old <= comment.column);
            let indentation = holder.map_or(next_new, |level| level.new);
            self.out.start_line_for(self.previous(at), comment, indentation);
            self.out.write(comment.text);
        }
        self.ended.clear();
    }
}
