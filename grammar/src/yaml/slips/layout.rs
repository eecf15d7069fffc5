//! Scores how untidy the indentation of some lines is, as they are or with some of them moved. It needs no parser,
//! so it can rank many guesses before any is tried.

use std::ops::Range;

use super::lines::{Holds, Lines, depth};

/// YAML would refuse it.
const BROKEN: usize = 100;
/// A line with a key or a dash has become part of a text.
const SWALLOWED: usize = 3;
/// A step that the file does not usually take, or a key with nothing under it.
const UNUSUAL: usize = 1;

/// A key or a dash that later lines may stand under.
struct Parent {
    column: usize,
    is_dash: bool,
    holds: Holds,
    is_moved: bool,
    /// The depth of its latest child.
    child_depth: Option<usize>,
}

impl Parent {
    fn is_empty(&self) -> bool {
        self.holds == Holds::Children && self.child_depth.is_none()
    }
}

impl Lines<'_> {
    /// 0 if the lines of the excerpt, with those in `moved` shifted `by` columns, follow the file's own habits.
    /// It stops counting once the score is above `most`.
    pub(super) fn untidiness(&self, excerpt: &[usize], moved: &Range<usize>, by: isize, most: usize) -> usize {
        let mut score = 0;
        let mut parents: Vec<Parent> = Vec::new();
        for &index in excerpt {
            if score > most {
                return score;
            }
            let line = &self.all[index];
            if !line.is_content {
                continue;
            }
            let is_moved = moved.contains(&index);
            let column = if is_moved { line.indent.saturating_add_signed(by) } else { line.indent };
            let is_dash = line.has_dash();
            let own_depth = depth(column, is_dash);
            while let Some(closed) = parents.pop_if(|parent| depth(parent.column, parent.is_dash) >= own_depth) {
                score += UNUSUAL * usize::from(closed.is_empty());
            }
            let is_entry = is_dash || line.key.is_some();
            match parents.last_mut() {
                None if column > 0 || !is_entry => score += BROKEN,
                None => {}
                Some(parent) if parent.holds == Holds::Children => {
                    let usual = if is_dash { self.dash_step } else { self.step };
                    score += match parent.child_depth.replace(own_depth) {
                        Some(sibling) if sibling != own_depth || !is_entry => BROKEN,
                        _ if parent.is_dash || column - parent.column == usual => 0,
                        _ => UNUSUAL,
                    };
                }
                Some(parent) => {
                    score += match parent.holds {
                        _ if column == parent.column => BROKEN,
                        Holds::Text if parent.is_moved == is_moved || !is_entry => 0,
                        Holds::Nothing if line.key.is_some() => BROKEN,
                        _ => SWALLOWED,
                    };
                    continue;
                }
            }
            let body_column = column + (line.body - line.first);
            if is_dash {
                let holds = if line.key.is_some() { Holds::Children } else { line.holds };
                let child_depth = line.key.as_ref().map(|_| depth(body_column, false));
                parents.push(Parent { column, is_dash, holds, is_moved, child_depth });
            }
            if line.key.is_some() {
                let holds = line.holds;
                parents.push(Parent { column: body_column, is_dash: false, holds, is_moved, child_depth: None });
            }
        }
        score + UNUSUAL * parents.iter().filter(|parent| parent.is_empty()).count()
    }
}
