//! One change as lines of text: under the headings of its path, with only the parts of its values that differ.

use scarpia_ir::Value;
use scarpia_ir::internal::display::{self, Key, SENSITIVE, ValueStyle};

use super::{DIM, GREEN, Page, RED, YELLOW};
use crate::same::merged;
use crate::{Change, Tagged};

/// What the text shows of a change. Like instances agree in it, although each definition names its own entity.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Shown<'c> {
    Values(&'c Tagged, &'c Tagged),
    Definitions(&'c [Vec<String>; 2]),
}

impl<'c> Shown<'c> {
    pub fn of(change: &'c Change) -> Self {
        change.wording.as_deref().map_or(Self::Values(&change.old, &change.new), Self::Definitions)
    }
}

impl Page<'_> {
    /// Shows a change under the headings of its path. `open` holds the headings that stand above it already.
    pub(super) fn change<'c>(&mut self, change: &'c Change, note: &str, open: &mut Vec<&'c str>) {
        let segments = segments(&change.path);
        let (name, headings) = segments.split_last().unwrap_or((&"", &[]));
        let shared = open.iter().zip(headings).take_while(|(a, b)| a == b).count();
        open.truncate(shared);
        for heading in &headings[shared..] {
            self.line(6 + 2 * open.len(), YELLOW, &format!("~ {heading}:"));
            open.push(heading);
        }
        match Shown::of(change) {
            Shown::Values(old, new) => self.values(6 + 2 * open.len(), name, old, new, note),
            Shown::Definitions([old, new]) => self.definitions(6 + 2 * open.len(), name, old, new, note),
        }
    }

    /// Two definitions in one, with a sign before each line that only one of them has.
    fn definitions(&mut self, indent: usize, name: &str, old: &[String], new: &[String], note: &str) {
        let (sign, colour) = match (old, new) {
            ([], _) => ('+', GREEN),
            (_, []) => ('-', RED),
            _ => ('~', YELLOW),
        };
        if old == new {
            return self.line(indent, YELLOW, &format!("~ {name}: (in a detail that only the JSON shows){note}"));
        }
        self.line(indent, colour, &format!("{sign} {name}:{note}"));
        let mut rest = new;
        for line in old {
            let Some(at) = rest.iter().position(|other| other == line) else {
                self.line(indent + 2, RED, &format!("- {line}"));
                continue;
            };
            rest[..at].iter().for_each(|line| self.line(indent + 2, GREEN, &format!("+ {line}")));
            self.line(indent + 4, DIM, line);
            rest = &rest[at + 1..];
        }
        rest.iter().for_each(|line| self.line(indent + 2, GREEN, &format!("+ {line}")));
    }

    fn values(&mut self, indent: usize, name: &str, old: &Tagged, new: &Tagged, note: &str) {
        let colour = |usual| if note.contains("forces") { RED } else { usual };
        match (old, new) {
            (Tagged::Unset, _) => self.line(indent, colour(GREEN), &format!("+ {name}: {}{note}", shown(new))),
            (_, Tagged::Unset) => self.line(indent, RED, &format!("- {name}: {}{note}", shown(old))),
            (Tagged::Value(whole @ Value::Map(a)), Tagged::Value(Value::Map(b)))
                if whole.as_scalar().is_none() && a != b =>
            {
                self.line(indent, colour(YELLOW), &format!("~ {name}:{note}"));
                for (key, a, b) in merged(a, b).filter(|(_, a, b)| a != b) {
                    let [a, b] = [a, b].map(|value| Tagged::from(Some(value.cloned().unwrap_or_default())));
                    self.values(indent + 2, Key(key).to_string().trim_start_matches('.'), &a, &b, "");
                }
            }
            (Tagged::Value(Value::String(a)), Tagged::Value(Value::String(b)))
                if a.trim_end().contains('\n') || b.trim_end().contains('\n') =>
            {
                self.line(indent, colour(YELLOW), &format!("~ {name}:{note}"));
                self.lines(indent + 2, a, b);
            }
            _ if old == new => self.line(indent, colour(YELLOW), &format!("~ {name}: {}{note}", shown(new))),
            _ => self.line(indent, colour(YELLOW), &format!("~ {name}: {} -> {}{note}", shown(old), shown(new))),
        }
    }

    /// Two texts, without the lines at either end that they share.
    fn lines(&mut self, indent: usize, old: &str, new: &str) {
        let [old, new] = [old, new].map(|text| text.split('\n').collect::<Vec<_>>());
        let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        self.line(indent, DIM, &format!("@ line {}", head + 1));
        old[head..old.len() - tail].iter().for_each(|line| self.line(indent, RED, &format!("- {line}")));
        new[head..new.len() - tail].iter().for_each(|line| self.line(indent, GREEN, &format!("+ {line}")));
    }
}

/// A path as its member, such as `properties.disk`, and the keys that lead on from there.
fn segments(path: &str) -> Vec<&str> {
    let mut starts = vec![0];
    let mut is_quoted = false;
    let mut is_escaped = false;
    for (at, c) in path.char_indices() {
        match c {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '.' | '[' if !is_quoted => starts.push(at),
            _ => {}
        }
    }
    let member = match path.split(['.', '[']).next() {
        Some("properties" | "artifacts") => 2,
        Some("capabilities") => 4,
        _ => starts.len(),
    };
    starts.drain(1..member.min(starts.len()));
    let ends = starts[1..].iter().copied().chain([path.len()]);
    starts.iter().zip(ends).map(|(&start, end)| path[start..end].trim_start_matches('.')).collect()
}

fn shown(value: &Tagged) -> String {
    match value {
        Tagged::Value(value) => display::value(value, ValueStyle::Spaced),
        Tagged::Unknown => "(unknown until run time)".into(),
        Tagged::Sensitive => SENSITIVE.into(),
        Tagged::Unset => "(unset)".into(),
    }
}
