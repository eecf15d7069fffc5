//! Reads a text line by line, with no parser: each line's indentation, dash, key and value. It takes any text.

use std::ops::Range;

use super::punctuation::{Brackets, key_length};
use crate::{SourceFile, VERSION_KEY};

/// A longer file is not searched.
const MAX_LINES: usize = 500_000;
const MAX_BYTES: usize = 16 << 20;
/// How many lines on each side of an error are looked at.
const WINDOW: usize = 150;

/// The lines of one text.
pub struct Lines<'t> {
    pub(super) text: &'t str,
    pub(super) all: Vec<Line>,
    pub(super) line_end: &'static str,
    /// How far the text usually indents a map.
    pub(super) step: usize,
    /// How far it usually indents the dashes of a list.
    pub(super) dash_step: usize,
}

/// All positions are bytes of the whole text.
pub(super) struct Line {
    pub start: usize,
    /// After the indentation.
    pub first: usize,
    /// After the dashes.
    pub body: usize,
    /// Before the line's ending.
    pub end: usize,
    /// In characters.
    pub indent: usize,
    pub key: Option<Range<usize>>,
    /// With no comment.
    pub value: Range<usize>,
    pub holds: Holds,
    /// Whether it is neither blank, nor a comment, nor `---`.
    pub is_content: bool,
    /// Whether it is part of the text after a `|` or a `>`.
    pub is_prose: bool,
}

/// What the deeper lines after a line can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// Its map or list.
    Children,
    /// Anything, since its text or its brackets go on.
    Text,
    /// Nothing, since its value is whole.
    Nothing,
}

impl Line {
    fn read(text: &str, start: usize, end: usize) -> Self {
        let skip_spaces = |from: usize| end - text[from..end].trim_start().len();
        let first = skip_spaces(start);
        let mut body = first;
        while text[body..end].starts_with("- ") || &text[body..end] == "-" {
            body = skip_spaces(body + 1);
        }
        let key = key_length(&text[body..end]).map(|length| body..body + length);
        let mut value_start = key.as_ref().map_or(body, |key| skip_spaces(key.end + 1));
        // An anchor or a tag is no value.
        while text[value_start..end].starts_with(['&', '!']) {
            value_start = text[value_start..end].find(' ').map_or(end, |length| skip_spaces(value_start + length));
        }
        let brackets = Brackets::of(&text[value_start..end]);
        let value = value_start..value_start + brackets.length;
        let holds = match &text[value.clone()] {
            "" => Holds::Children,
            written if is_block_header(written) || brackets.is_open() => Holds::Text,
            _ => Holds::Nothing,
        };
        let is_content = first < end && !text[first..end].starts_with('#') && !text[start..end].starts_with("---");
        let indent = text[start..first].chars().count();
        Self { start, first, body, end, indent, key, value, holds, is_content, is_prose: false }
    }

    pub fn is_blank(&self) -> bool {
        self.first == self.end
    }

    pub fn has_dash(&self) -> bool {
        self.body > self.first
    }

    pub fn margin(&self) -> Range<usize> {
        self.start..self.first
    }

    /// The column of what follows the dashes.
    pub fn body_column(&self) -> usize {
        self.indent + (self.body - self.first)
    }

    pub fn depth(&self) -> usize {
        depth(self.indent, self.has_dash())
    }
}

/// Orders lines by how deep they are. A list may stand at the margin of its key, and is still inside it.
pub(super) fn depth(column: usize, has_dash: bool) -> usize {
    2 * column + usize::from(has_dash)
}

pub(super) fn is_block_header(value: &str) -> bool {
    value.strip_prefix(['|', '>']).is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || "+-".contains(c)))
}

impl<'t> Lines<'t> {
    /// `None` for a file that is too long to search.
    pub fn of(source: &'t SourceFile) -> Option<Self> {
        let text = source.text();
        if text.len() > MAX_BYTES || source.line_starts().len() > MAX_LINES {
            return None;
        }
        let starts = source.line_starts();
        let mut all = Vec::with_capacity(starts.len());
        let mut prose_margin = None;
        for (index, &start) in starts.iter().enumerate() {
            let next = starts.get(index + 1).copied().unwrap_or(text.len());
            let mut line = Line::read(text, start, start + text[start..next].trim_end_matches(['\r', '\n']).len());
            let spaces = text[line.margin()].bytes().take_while(|byte| *byte == b' ').count();
            line.is_prose = prose_margin.is_some_and(|margin| spaces > margin || line.is_blank());
            if !line.is_prose {
                let margin = if line.key.is_some() { line.body_column() } else { line.indent };
                prose_margin = (line.is_content && is_block_header(&text[line.value.clone()])).then_some(margin);
            }
            all.push(line);
        }
        let step = usual_step(&all, |line| !line.has_dash()).filter(|step| *step > 0).unwrap_or(2);
        let dash_step = usual_step(&all, Line::has_dash).unwrap_or(0);
        Some(Self { text, all, line_end: source.line_end(), step, dash_step })
    }

    /// The bytes of a line, with its ending.
    pub(super) fn whole(&self, index: usize) -> Range<usize> {
        self.all[index].start..self.all.get(index + 1).map_or(self.text.len(), |next| next.start)
    }

    pub(super) fn key(&self, index: usize) -> Option<&'t str> {
        self.all[index].key.clone().map(|key| &self.text[key])
    }

    /// Whether the key of a line starts at that byte.
    pub fn has_key_at(&self, index: usize, offset: usize) -> bool {
        self.all[index].key.as_ref().is_some_and(|key| key.start == offset)
    }

    /// The lines with content before this one, the nearest first.
    pub(super) fn above(&self, index: usize) -> impl Iterator<Item = usize> {
        (0..index).rev().filter(|&other| self.all[other].is_content)
    }

    pub(super) fn below(&self, index: usize) -> impl Iterator<Item = usize> {
        (index + 1..self.all.len()).filter(|&other| self.all[other].is_content)
    }

    /// The lines that this one is indented under, the nearest first.
    pub(super) fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        let mut limit = self.all[index].depth();
        self.above(index).filter(move |&other| {
            let is_outer = self.all[other].depth() < limit;
            limit = limit.min(self.all[other].depth());
            is_outer
        })
    }

    /// The lines that are indented under this one.
    pub(super) fn inside(&self, index: usize) -> impl Iterator<Item = usize> {
        self.below(index).take_while(move |&other| self.all[other].depth() > self.all[index].depth())
    }

    pub(super) fn first_child(&self, index: usize) -> Option<usize> {
        self.inside(index).next()
    }

    /// The line after the last that is indented under this one.
    pub(super) fn block_end(&self, index: usize) -> usize {
        self.inside(index).last().unwrap_or(index) + 1
    }

    pub(super) fn has_odd_margin(&self, index: usize) -> bool {
        let line = &self.all[index];
        !line.is_blank() && !line.is_prose && self.text[line.margin()].bytes().any(|byte| byte != b' ')
    }

    /// A part of the text that reads as the whole does near this line: a window, with the version and the keys that
    /// lead to it. So the cost of a guess does not grow with the file.
    pub(super) fn excerpt(&self, index: usize) -> Vec<usize> {
        let is_start = |&other: &usize| self.all[other].key.is_some() && !self.all[other].is_prose;
        let start = self.above(index.saturating_sub(WINDOW)).find(is_start).unwrap_or(0);
        let mut kept: Vec<usize> = self.ancestors(start).collect();
        kept.extend((0..start).find(|&other| self.key(other) == Some(VERSION_KEY)));
        kept.sort_unstable();
        kept.dedup();
        kept.extend(start.max(index.saturating_sub(2 * WINDOW))..self.all.len().min(index + WINDOW));
        kept
    }
}

/// The commonest distance from a key to its first child, among the children of one kind.
fn usual_step(all: &[Line], is_of_kind: impl Fn(&Line) -> bool) -> Option<usize> {
    let content = || all.iter().filter(|line| line.is_content && !line.is_prose);
    let mut counts = [0_usize; 9];
    for (line, next) in content().zip(content().skip(1)) {
        if line.holds == Holds::Children
            && is_of_kind(next)
            && next.depth() > depth(line.body_column(), false)
            && let Some(count) = counts.get_mut(next.indent - line.body_column())
        {
            *count += 1;
        }
    }
    // In a short text the slip itself may tie with the rule.
    (0..counts.len()).filter(|&step| counts[step] > 0).max_by_key(|&step| (counts[step], step % 2 == 0, step == 2))
}
