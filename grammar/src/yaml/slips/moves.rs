//! The slips that put whole lines in the wrong place: takes the line of an error, and gives the ways to move them back.

use std::ops::Range;

use super::lines::{Holds, Lines, depth};
use super::{Change, Guesses, Slip, Suspicion};

/// How many of the keys around a line are suspected.
const LEVELS: usize = 8;
/// How many of a key's children or siblings may have moved with it, short of all.
const COMPANIONS: usize = 12;
/// How many shifts are scored for one error.
const MAX_SHIFTS: usize = 600;
/// The keys that are easy to leave out, since what belongs under them looks right without them.
const SECTIONS: [&str; 6] =
    ["properties", "capabilities", "node_templates", "service_template", "topology_template", "node_types"];

impl Lines<'_> {
    /// The lines that may hold the slip, the likeliest first.
    pub(super) fn suspects(&self, index: usize, suspicion: Suspicion, excerpt: &[usize]) -> Vec<usize> {
        let previous = self.above(index).next();
        let mut found = vec![index];
        found.extend(previous);
        found.extend(self.ancestors(index).take(LEVELS));
        found.extend(previous.into_iter().flat_map(|previous| self.ancestors(previous).take(LEVELS)));
        found.extend(self.below(index).next());
        // A key that slides in by itself leaves its children beside it, and the error may come many lines later.
        let is_empty = |&other: &usize| self.all[other].holds == Holds::Children && self.first_child(other).is_none();
        found.extend(self.above(index).take(excerpt.len()).filter(is_empty).take(2));
        // An error about a whole map is at its first key.
        let column = self.all[index].body_column();
        let rest = self.below(index).take_while(|&other| self.all[other].indent >= column);
        found.extend(rest.filter(|&other| self.all[other].indent == column).take(2));
        if suspicion == Suspicion::Syntax {
            found.extend(self.above(index).take(3));
            let is_unclosed = |&other: &usize| self.all[other].holds == Holds::Text && !self.all[other].is_prose;
            found.extend(self.above(index).filter(is_unclosed).take(4));
        }
        let mut suspects = Vec::new();
        for line in found {
            if self.all[line].is_content && excerpt.binary_search(&line).is_ok() && !suspects.contains(&line) {
                suspects.push(line);
            }
        }
        suspects
    }

    /// Tabs and no-break spaces. An editor or a web page puts them on many lines, so all are mended at once.
    pub(super) fn odd_margins(&self, suspects: &[usize]) -> Vec<Slip> {
        if !suspects.iter().any(|&suspect| self.has_odd_margin(suspect)) {
            return Vec::new();
        }
        let line = (0..self.all.len()).find(|&index| self.all[index].is_content && self.has_odd_margin(index));
        let with_width = |tab_width| Some(Slip { line: line?, change: Change::Spaces { tab_width } });
        [self.step.max(2), 4, 8, 2].into_iter().filter_map(with_width).collect()
    }

    /// The markers of a merge conflict that begins at most one line after this one.
    pub(super) fn conflict(&self, index: usize) -> Option<Slip> {
        let starts = |other: usize, marker: &str| self.text[self.all[other].start..].starts_with(marker);
        let line = (0..self.all.len().min(index + 2)).find(|&other| starts(other, "<<<<<<<"))?;
        let last = (line..self.all.len()).find(|&other| starts(other, ">>>>>>>"))?;
        let second = (line..last).find(|&other| starts(other, "|||||||") || starts(other, "======="))?;
        Some(Slip { line, change: Change::Conflict { second, end: last + 1 } })
    }

    /// The shifts that leave the text no less tidy than it is: the tidiest, and then the others.
    pub(super) fn shifts(&self, error: usize, suspects: &[usize], suspicion: Suspicion, excerpt: &[usize]) -> Guesses {
        let mut guesses = Vec::new();
        for &line in suspects {
            let ends = self.ends(line);
            for column in self.columns(line) {
                let by = column as isize - self.all[line].indent as isize;
                // A wrong value may be empty because what follows has slid out from under it.
                if by < 0 || suspicion != Suspicion::Value || line > error {
                    guesses.extend(ends.iter().map(|&end| (line..end, by)));
                }
            }
        }
        let present = self.untidiness(excerpt, &(0..0), 0, usize::MAX);
        let scored = guesses.into_iter().take(MAX_SHIFTS).map(|(moved, by)| {
            let score = self.untidiness(excerpt, &moved, by, present);
            (score, moved, by)
        });
        let mut scored: Vec<_> = scored.filter(|(score, ..)| *score <= present).collect();
        // The sort is stable, so among equals the likelier line comes first.
        scored.sort_by_key(|(score, moved, by)| (*score, by.unsigned_abs() > self.step, moved.len() > 1));
        let tidiest = scored.partition_point(|(score, ..)| *score == scored[0].0);
        let slip = |(_, moved, by): (usize, Range<usize>, isize)| Slip {
            line: moved.start,
            change: Change::Shift { end: moved.end, by },
        };
        let mut slips: Vec<Slip> = scored.into_iter().map(slip).collect();
        let others = slips.split_off(tidiest);
        Guesses { likely: slips, others }
    }

    /// The other columns at which a line could start: beside or under a line that it follows.
    fn columns(&self, index: usize) -> Vec<usize> {
        let line = &self.all[index];
        let step = if line.has_dash() { self.dash_step } else { self.step };
        let mut columns = vec![0];
        if let Some(previous) = self.above(index).next() {
            for outer in [previous].into_iter().chain(self.ancestors(previous).take(2 * LEVELS)) {
                let outer = &self.all[outer];
                columns.extend([outer.indent, outer.body_column()]);
                columns.extend((outer.holds != Holds::Nothing).then(|| outer.body_column() + step));
            }
        }
        columns.extend(self.below(index).next().map(|next| self.all[next].indent));
        columns.retain(|&column| column != line.indent);
        columns.sort_unstable_by_key(|&column| (column.abs_diff(line.indent), usize::MAX - column));
        columns.dedup();
        columns
    }

    /// Where the lines that moved with this one may end.
    fn ends(&self, index: usize) -> Vec<usize> {
        let own_depth = self.all[index].depth();
        let mut ends = vec![self.block_end(index), index + 1];
        // A key that moves out takes its later siblings for children.
        let child_depth = self.first_child(index).map_or(0, |child| self.all[child].depth());
        // After a list at the key's own margin, they become part of its last entry.
        let child_depth = child_depth.max(depth(self.all[index].indent + self.step, false));
        let children = self.inside(index).filter(|&other| self.all[other].depth() <= child_depth);
        let before = |other: usize| self.above(other).next().unwrap_or(index) + 1;
        ends.extend(children.take(COMPANIONS).map(before));
        // Several siblings move together when they are pasted.
        let rest = || self.below(index).take_while(move |&other| self.all[other].depth() >= own_depth);
        ends.extend(rest().filter(|&other| self.all[other].depth() == own_depth).take(COMPANIONS).map(before));
        ends.extend(rest().last().map(|last| last + 1));
        let mut distinct = Vec::new();
        for end in ends {
            if !distinct.contains(&end) {
                distinct.push(end);
            }
        }
        distinct
    }

    /// A key that lacks the section around it. That may be missing, or stand elsewhere in the same map.
    pub(super) fn regroupings(&self, line: usize) -> Vec<Slip> {
        let own = &self.all[line];
        if own.key.is_none() || own.has_dash() {
            return Vec::new();
        }
        let is_in_map = |&other: &usize| self.all[other].depth() >= own.depth();
        let is_sibling = |&other: &usize| self.all[other].depth() == own.depth();
        let later = || self.below(line).take_while(is_in_map).filter(is_sibling);
        let earlier = || self.above(line).take_while(is_in_map).filter(is_sibling);
        // The longest run first. One that takes in a key which is in its place is refused when it is tried.
        let mut ends: Vec<usize> =
            [line].into_iter().chain(later().take(COMPANIONS)).map(|last| self.block_end(last)).collect();
        ends.reverse();
        let mut slips = Vec::new();
        for key in SECTIONS {
            match earlier().chain(later()).find(|&other| self.key(other) == Some(key)) {
                Some(under) if self.all[under].holds == Holds::Children => {
                    let ends = ends.iter().filter(|&&end| under < line || end <= under);
                    slips.extend(ends.map(|&end| Slip { line, change: Change::Relocate { end, under } }));
                }
                Some(_) => {}
                None if self.may_hold(line, key) => {
                    slips.extend(ends.iter().map(|&end| Slip { line, change: Change::Wrap { end, key } }));
                }
                None => {}
            }
        }
        slips
    }

    /// Whether the map of a line is at a level where the section can be.
    fn may_hold(&self, line: usize, section: &str) -> bool {
        let level = self.ancestors(line).take(2).count();
        match section {
            "properties" | "capabilities" => level == 2,
            "node_templates" => level == 1,
            _ => level == 0,
        }
    }
}
