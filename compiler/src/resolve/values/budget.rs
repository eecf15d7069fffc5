//! Counts the work of evaluation, so that a small file that multiplies itself ends in an error and not in a hang.
//!
//! Invariant: each limit is reported once. Past one, values are invalid and report nothing more.

use super::Evaluator;
use crate::resolve::instances::Typed;
use rustc_hash::FxHashSet;
use scarpia_grammar::Limit;
use scarpia_grammar::yaml::Node;
use scarpia_ir::Text;

/// So many bytes of a value, or of a compiled pattern, take about as long as one step.
const VALUE_BYTES_PER_STEP: usize = 32;
const PATTERN_BYTES_PER_STEP: usize = 8;

#[derive(Default)]
pub struct Budget {
    steps: usize,
    pub instances: usize,
    patterns: FxHashSet<Text>,
    passed: Vec<Limit>,
}

impl<'a> Evaluator<'a> {
    /// Counts steps against the limit, and says whether there is room for them.
    #[inline]
    pub fn spend(&mut self, steps: usize, node: Node<'a>) -> bool {
        self.budget.steps = self.budget.steps.saturating_add(steps);
        let has_room = self.budget.steps <= self.options.limits.get(Limit::Work);
        if !has_room {
            self.past_limit(Limit::Work, node);
        }
        has_room
    }

    /// How many steps may still be spent.
    pub fn work_left(&self) -> usize {
        self.options.limits.get(Limit::Work).saturating_sub(self.budget.steps)
    }

    /// Counts a value that is built, or that the IR will repeat.
    #[inline]
    pub(super) fn spend_on_bytes(&mut self, size: u32, node: Node<'a>) -> bool {
        self.spend(size as usize / VALUE_BYTES_PER_STEP, node)
    }

    /// Counts a pattern the first time that it is used.
    pub(super) fn spend_on_pattern(&mut self, pattern: &str, bytes: usize, node: Node<'a>) -> bool {
        !self.budget.patterns.insert(pattern.into()) || self.spend(bytes / PATTERN_BYTES_PER_STEP, node)
    }

    /// Reports a limit after which nothing more is evaluated, and gives the value that stands in.
    #[cold]
    pub(super) fn give_up(&mut self, limit: Limit, node: Node<'a>) -> Typed<'a> {
        self.past_limit(limit, node);
        self.budget.passed.push(Limit::Work);
        self.budget.steps = usize::MAX;
        self.invalid()
    }

    #[cold]
    pub fn past_limit(&mut self, limit: Limit, node: Node<'a>) {
        if !self.budget.passed.contains(&limit) {
            self.budget.passed.push(limit);
            self.report.add(self.options.limits.exceeded(limit, node.span()));
        }
    }

    pub fn is_past_a_limit(&self) -> bool {
        !self.budget.passed.is_empty()
    }
}
