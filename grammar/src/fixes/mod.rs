//! Chooses among fixes: takes diagnostics, and returns the fixes that can be applied at once.
//!
//! Invariant: a fix is taken whole or not at all, and no two that are taken touch the same text.

mod vet;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

pub use self::vet::vet;
use crate::{Diagnostic, Edit, Fix};

/// Which fixes to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Include {
    /// Only those that keep the meaning.
    Safe,
    /// Guesses and placeholders too.
    Unsafe,
}

/// The edits that can be applied together, in any number of files. A later check offers again what is left out.
pub fn compatible(diagnostics: &[Diagnostic], include: Include) -> Vec<Edit> {
    let fixes = choose(diagnostics, include).into_iter().filter_map(|diagnostic| diagnostic.fix.as_ref());
    fixes.flat_map(|fix| fix.edits.iter().cloned()).collect()
}

/// The diagnostics whose fixes can be applied together. Of two that touch, a safe one wins, and then the earlier.
pub fn choose(diagnostics: &[Diagnostic], include: Include) -> Vec<&Diagnostic> {
    let mut offered: Vec<(&Diagnostic, &Fix)> =
        diagnostics.iter().filter_map(|diagnostic| Some((diagnostic, diagnostic.fix.as_ref()?))).collect();
    let disputed = disputed(offered.iter().flat_map(|(_, fix)| &fix.edits));
    offered.retain(|(_, fix)| !fix.edits.is_empty() && (fix.is_safe || include == Include::Unsafe));
    offered.sort_by_key(|(_, fix)| !fix.is_safe);

    let mut taken = Taken::default();
    let mut chosen = Vec::new();
    for (diagnostic, fix) in offered {
        if fix.edits.iter().all(|edit| !taken.touches(edit) && !disputed.contains(&place(edit))) {
            fix.edits.iter().for_each(|edit| taken.add(edit));
            chosen.push(diagnostic);
        }
    }
    chosen
}

type Place<'e> = (&'e str, Range<usize>);

fn place(edit: &Edit) -> Place<'_> {
    (edit.span.file.name(), edit.span.range.clone())
}

/// The text that two fixes would replace differently, as when two services read one file in two ways.
fn disputed<'e>(edits: impl Iterator<Item = &'e Edit>) -> HashSet<Place<'e>> {
    let mut texts = HashMap::new();
    let replacements = edits.filter(|edit| !edit.span.range.is_empty());
    replacements.filter(|edit| *texts.entry(place(edit)).or_insert(&edit.text) != &edit.text).map(place).collect()
}

/// The end of each edit that is taken, by its file and its start.
#[derive(Default)]
struct Taken<'e>(BTreeMap<(&'e str, usize), usize>);

impl<'e> Taken<'e> {
    /// Edits that only meet count too, since the order of two insertions at one place would be a guess.
    fn touches(&self, edit: &'e Edit) -> bool {
        let (file, range) = place(edit);
        self.0.range((file, 0)..=(file, range.end)).next_back().is_some_and(|(_, end)| *end >= range.start)
    }

    fn add(&mut self, edit: &'e Edit) {
        let (file, range) = place(edit);
        let end = self.0.entry((file, range.start)).or_default();
        *end = range.end.max(*end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Code, SourceFile};

    #[test]
    fn fixes_that_touch_or_disagree_are_not_taken_together() {
        let source = SourceFile::new("a.yaml", "0123456789abcdef");
        let fix = |range, text: &str| Diagnostic::new(Code::QuotedNumber, source.span(range), "").replace("", text);
        let diagnostics = [
            fix(0..3, "guess"),
            fix(2..4, "safe").safe(),
            fix(2..4, "safe").safe(),
            fix(6..7, "one").safe(),
            fix(6..7, "other"),
            fix(9..9, "first"),
            fix(9..9, "second"),
        ];
        let texts = |include| Vec::from_iter(compatible(&diagnostics, include).into_iter().map(|edit| edit.text));
        assert_eq!(texts(Include::Safe), ["safe"]);
        assert_eq!(texts(Include::Unsafe), ["safe", "first"]);
    }
}
