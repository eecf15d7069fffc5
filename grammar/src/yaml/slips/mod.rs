//! Guesses which slip of the hand is behind an error: takes a text and a line, and gives small changes near that line,
//! the likeliest first. The caller tries them out, and reports one that makes the error go away.
//!
//! Invariant: a guess only ever rewords an error. It never makes a file pass, and a file with no error costs nothing.

mod layout;
mod lines;
mod moves;
mod punctuation;
mod syntax;
mod wording;

use std::ops::Range;

pub use lines::Lines;
pub(crate) use syntax::explain;
pub use wording::Wording;

use crate::{Limit, Limits, Span};

/// How many of the less tidy guesses are offered for a text that is valid YAML, where each costs a whole check.
const UNLIKELY: usize = 4;

/// One mistake that an author may have made, with the change that undoes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slip {
    /// The line that it is on, from 0.
    pub line: usize,
    change: Change,
}

/// Each `end` is the line after the last one that changes.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Change {
    /// The lines move by so many columns.
    Shift { end: usize, by: isize },
    /// The lines go under a new key.
    Wrap { end: usize, key: &'static str },
    /// The lines go under the key on another line of their map.
    Relocate { end: usize, under: usize },
    /// All indentation becomes plain spaces, so many for a tab.
    Spaces { tab_width: usize },
    /// Of a merge conflict, the first side stays. The markers and the lines from `second` on become comments.
    Conflict { second: usize, end: usize },
    /// Text takes the place of some bytes of one line. The error is shown `at` other bytes.
    Replace { mark: Mark, at: Range<usize>, range: Range<usize>, text: String },
}

/// What is wrong within a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    NoColon,
    OtherSignForColon,
    NoSpaceAfterColon,
    OddSpaceAfterColon,
    NoSpaceAfterDash,
    NoDash,
    StrayDash,
    Unclosed,
    Unopened,
    WrongCloser,
    NoComma,
    NoBraces,
    NoQuotes,
    WrongQuotes,
    Slashes,
}

/// Which slips to look for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Suspicion {
    /// The parser stops on the line. It notices a slip late, so the cause may be well above.
    Syntax,
    /// The key on the line, or one around it, is not in its place.
    Key,
    /// The value on the line is wrong. That is no reason to move it somewhere that takes anything.
    Value,
    /// Nothing suggests that a line is out of place, so only the signs on this one are suspected.
    Faint,
}

/// Slips to try, in order.
struct Guesses {
    likely: Vec<Slip>,
    /// These leave the indentation less tidy.
    others: Vec<Slip>,
}

/// A text with a slip undone.
pub struct Mended {
    pub text: String,
    /// For each of its lines, the line of the original that it comes from.
    pub origins: Vec<usize>,
    /// Where a key has been added, which is right only if it is a keyname there.
    pub added_key: Option<usize>,
}

impl Slip {
    /// The lines that it is about.
    pub fn lines(&self) -> Range<usize> {
        match self.change {
            Change::Shift { end, .. }
            | Change::Wrap { end, .. }
            | Change::Relocate { end, .. }
            | Change::Conflict { end, .. } => self.line..end,
            Change::Spaces { .. } | Change::Replace { .. } => self.line..self.line + 1,
        }
    }
}

/// The line that a span starts on, from 0. Unlike its column, this costs nothing on a long line.
pub fn line_of(span: &Span) -> usize {
    span.file.line_starts().partition_point(|&start| start <= span.range.start) - 1
}

/// The limits for trying out a guess. They are low, since there are many tries.
pub fn trial_limits(limits: &Limits) -> Limits {
    let mut lowered = *limits;
    for (limit, most) in [
        (Limit::AliasExpansion, 20_000),
        (Limit::Instances, 2_000),
        (Limit::Relationships, 5_000),
        (Limit::ValueSize, 100_000),
        (Limit::PatternCost, 1_000_000),
        (Limit::Work, 200_000),
    ] {
        lowered.set(limit, limits.get(limit).min(most));
    }
    lowered
}

impl Lines<'_> {
    /// The slips that could be behind an error on that line, the likeliest first.
    pub fn slips_near(&self, line: usize, suspicion: Suspicion) -> Vec<Slip> {
        let Guesses { likely, others } = self.guesses(line, suspicion);
        likely.into_iter().chain(others.into_iter().take(UNLIKELY)).collect()
    }

    fn guesses(&self, line: usize, suspicion: Suspicion) -> Guesses {
        let line = line.min(self.all.len() - 1);
        if suspicion == Suspicion::Faint {
            return Guesses { likely: self.marks(line), others: Vec::new() };
        }
        let excerpt = self.excerpt(line);
        let suspects = self.suspects(line, suspicion, &excerpt);
        let shifts = self.shifts(line, &suspects, suspicion, &excerpt);
        let mut likely = self.odd_margins(&suspects);
        likely.extend(suspects.iter().flat_map(|&suspect| self.marks(suspect)));
        likely.extend(shifts.likely);
        if suspicion == Suspicion::Key {
            likely.extend(self.regroupings(line));
        }
        likely.extend(suspects.iter().take(3).flat_map(|&suspect| self.dash_marks(suspect)));
        Guesses { likely, others: shifts.others }
    }

    /// The whole text with a slip undone.
    pub fn mended(&self, slip: &Slip) -> Mended {
        self.rewritten(Some(slip), 0..self.all.len())
    }

    /// Some lines of the text, with a slip undone.
    fn rewritten(&self, slip: Option<&Slip>, kept: impl Iterator<Item = usize>) -> Mended {
        let mut mended = Mended { text: String::new(), origins: Vec::new(), added_key: None };
        for index in kept {
            let whole = self.whole(index);
            let Some((range, text)) = slip.and_then(|slip| self.edit(slip, index)) else {
                mended.text.push_str(&self.text[whole]);
                mended.origins.push(index);
                continue;
            };
            if slip.is_some_and(|slip| slip.line == index && matches!(slip.change, Change::Wrap { .. })) {
                mended.added_key = Some(mended.text.len() + self.all[index].indent);
            }
            let is_removed = range == whole && text.is_empty();
            let count = usize::from(!is_removed) + text.matches(self.line_end).count();
            mended.text.extend([&self.text[whole.start..range.start], &text, &self.text[range.end..whole.end]]);
            mended.origins.extend(std::iter::repeat_n(index, count));
        }
        mended
    }

    /// What undoing a slip does to one line.
    fn edit(&self, slip: &Slip, index: usize) -> Option<(Range<usize>, String)> {
        let line = &self.all[index];
        let is_moved = slip.lines().contains(&index) && !line.is_blank();
        let margin = |by: isize| " ".repeat(line.indent.saturating_add_signed(by));
        match &slip.change {
            Change::Shift { by, .. } if is_moved => Some((line.margin(), margin(*by))),
            Change::Wrap { key, .. } if index == slip.line => {
                Some((line.margin(), format!("{}{key}:{}{}", margin(0), self.line_end, margin(self.step as isize))))
            }
            Change::Wrap { .. } if is_moved => Some((line.margin(), margin(self.step as isize))),
            Change::Relocate { under, .. } if index == *under => {
                let by = self.first_child(*under).map_or(self.step, |child| self.all[child].indent - line.indent);
                let moved = self.all[slip.lines()].iter().map(|moved| {
                    let width = if moved.is_blank() { 0 } else { moved.indent + by };
                    format!("{}{}{}", self.line_end, " ".repeat(width), &self.text[moved.first..moved.end])
                });
                Some((line.end..line.end, moved.collect()))
            }
            Change::Relocate { .. } if slip.lines().contains(&index) => Some((self.whole(index), String::new())),
            Change::Spaces { tab_width } if self.has_odd_margin(index) => {
                let widths = self.text[line.margin()].chars().map(|c| if c == '\t' { *tab_width } else { 1 });
                Some((line.margin(), " ".repeat(widths.sum())))
            }
            Change::Conflict { second, .. } if is_moved && (index == slip.line || index >= *second) => {
                Some((line.start..line.start, "# ".to_owned()))
            }
            Change::Replace { range, text, .. } if (line.start..=line.end).contains(&range.start) => {
                Some((range.clone(), text.clone()))
            }
            _ => None,
        }
    }
}
