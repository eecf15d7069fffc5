//! Puts a slip into words: takes a slip, and gives its place, its cause and its fix.
//!
//! It quotes only keys, and those in backticks, which is what `Withheld` takes out.

use std::ops::Range;
use std::sync::Arc;

use super::lines::{Lines, depth};
use super::punctuation::name_length;
use super::{Change, Mark, Slip};
use crate::{Diagnostic, SourceFile};

/// What to say of a slip.
pub struct Wording {
    /// The bytes to point at.
    pub at: Range<usize>,
    pub cause: String,
    /// Whether the line is written well, and only stands in the wrong place.
    pub is_move: bool,
    cure: String,
    edits: Vec<(Range<usize>, String)>,
}

impl Wording {
    /// Gives a diagnostic the cure as its help and its fix. That is a guess, and so is never safe.
    pub fn cure(self, mut diagnostic: Diagnostic, source: &Arc<SourceFile>) -> Diagnostic {
        diagnostic.help = None;
        diagnostic.fix(self.cure, self.edits.into_iter().map(|(range, text)| (source.span(range), text)))
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Lines<'_> {
    pub fn wording(&self, slip: &Slip) -> Wording {
        let line = &self.all[slip.line];
        let mut at = line.first..line.key.as_ref().map_or(line.value.end, |key| key.end);
        let subject = self.key(slip.line).map_or("this line".to_owned(), |key| format!("`{key}`"));
        let object = match slip.lines().len() - 1 {
            0 => "it".to_owned(),
            1 => "it and the next line".to_owned(),
            more => format!("it and the next {more} lines"),
        };
        let (cause, cure) = match &slip.change {
            Change::Shift { .. } | Change::Spaces { .. } if self.has_odd_margin(slip.line) => {
                at = line.margin();
                let has_tab = self.text[line.margin()].contains('\t');
                let sign = if has_tab { "a tab" } else { "a no-break space" };
                let cause = format!("this line is indented with {sign}, and YAML takes only plain spaces");
                (cause, "indent with plain spaces".to_owned())
            }
            Change::Shift { by, .. } => {
                let (fault, way) = if *by > 0 { ("little", "more") } else { ("far", "less") };
                let place = self.place(slip.line, line.indent.saturating_add_signed(*by));
                let spaces = counted(by.unsigned_abs(), "space");
                (
                    format!("{subject} is indented too {fault}"),
                    format!("to put it {place}, indent {object} {spaces} {way}"),
                )
            }
            Change::Spaces { .. } => unreachable!("this slip is on a line with an odd margin"),
            Change::Wrap { key, .. } => {
                (format!("{subject} belongs under `{key}`"), format!("add `{key}:`, and indent {object} under that"))
            }
            Change::Relocate { under, .. } => {
                let key = self.key(*under).unwrap_or_default();
                (format!("{subject} belongs under `{key}`"), format!("move {object} under `{key}`"))
            }
            Change::Conflict { .. } => (
                "this is the marker of a merge conflict that is not resolved".to_owned(),
                "keep the first side, and turn the rest into comments".to_owned(),
            ),
            Change::Replace { mark, at: marked, text, .. } => {
                at = marked.clone();
                let (cause, cure) = mark_words(*mark, &self.text[marked.clone()], text);
                (cause, cure.to_owned())
            }
        };
        let is_move = matches!(slip.change, Change::Shift { .. } | Change::Wrap { .. } | Change::Relocate { .. })
            && !self.has_odd_margin(slip.line);
        let edits = (0..self.all.len()).filter_map(|index| self.edit(slip, index)).collect();
        Wording { at, cause, is_move, cure, edits }
    }

    /// Where a line would be if it started in that column.
    fn place(&self, index: usize, column: usize) -> String {
        let own_depth = depth(column, self.all[index].has_dash());
        let Some(outer) = self.above(index).find(|&other| self.all[other].depth() < own_depth) else {
            return "at the top level".to_owned();
        };
        match self.key(outer) {
            Some(key) if own_depth > depth(self.all[outer].body_column(), false) => format!("under `{key}`"),
            Some(key) => format!("beside `{key}`"),
            None => format!("under line {}", outer + 1),
        }
    }
}

/// The cause and the cure. `marked` is the text that is pointed at, and `new` is what the fix writes.
fn mark_words(mark: Mark, marked: &str, new: &str) -> (String, &'static str) {
    let name = &marked[..name_length(marked)];
    let sign = |text: &str| match text.trim().chars().next() {
        Some('[' | ']') => "bracket",
        Some('{' | '}') => "brace",
        _ => "quote",
    };
    match mark {
        Mark::NoColon => (format!("`{name}` needs a colon after it"), "add the colon"),
        Mark::OtherSignForColon => ("a key ends in one plain colon, and this is not one".into(), "write a colon"),
        Mark::NoSpaceAfterColon => (format!("`{name}` needs a space after its colon"), "add the space"),
        Mark::OddSpaceAfterColon => {
            ("a no-break space follows this colon, and YAML takes only a plain space".into(), "write a plain space")
        }
        Mark::NoSpaceAfterDash => ("this dash needs a space after it".into(), "add the space"),
        Mark::NoDash => ("this entry of a list needs a dash before it".into(), "add the dash"),
        Mark::StrayDash => ("this dash starts a list, and none belongs here".into(), "remove the dash"),
        Mark::Unclosed => (format!("this {} is never closed", sign(marked)), "close it"),
        Mark::Unopened => {
            let cure = if new.is_empty() { "remove it" } else { "add the opening one" };
            (format!("this {} closes nothing", sign(marked)), cure)
        }
        Mark::WrongCloser => (format!("this {} cannot close a {}", sign(marked), sign(new)), "write the one that fits"),
        Mark::NoComma => (format!("a comma is missing before `{name}`"), "add the comma"),
        Mark::NoBraces => {
            let what = if name == "type" { "a map" } else { "a function call" };
            (format!("{what} on the line of its key needs braces"), "put it in braces")
        }
        Mark::NoQuotes if marked.starts_with(char::is_alphanumeric) => {
            ("text that holds `: ` or ends in a colon needs quotes".into(), "put it in quotes")
        }
        Mark::NoQuotes => ("YAML reads the signs in this text, so it needs quotes".into(), "put it in quotes"),
        Mark::WrongQuotes => (
            "a quote or a backslash inside these quotes is read as YAML".into(),
            "use single quotes, and write each single quote inside them twice",
        ),
        Mark::Slashes => ("a comment starts with a hash sign, and not with slashes".into(), "write a hash sign"),
    }
}
