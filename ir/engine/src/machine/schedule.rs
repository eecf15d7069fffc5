//! Takes the steps of a plan, and says which may begin next. Those that do not depend on each other may overlap.
//!
//! Invariant: a step is decided only after all in its `after`. Where each ends before the next begins, they come in
//! the order of their timetable.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::Text;

use crate::plan::{Op, Step};

/// How far a step has come. A save has these names.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Waiting,
    Running,
    /// What follows it may begin at this time of the clock.
    Succeeded(u64),
    Failed,
    /// One before it did not succeed.
    LeftOut,
}

#[derive(Clone)]
pub(super) struct Schedule {
    pub steps: Arc<[Step]>,
    pub status: Vec<Status>,
    /// By barrier: how many instances have failed up to it.
    pub failures: Vec<u64>,
    /// The batches that have begun, each with its template.
    pub announced: BTreeSet<(Text, usize)>,
    /// Whether it has been seen that every step is decided.
    pub is_over: bool,
    /// By step: when it could begin, in milliseconds from the start, if only barriers took time.
    times: Vec<u64>,
    /// By step: those that name it under `after`.
    followers: Vec<Vec<usize>>,
    /// By step: how many in its `after` are undecided.
    awaited: Vec<usize>,
    /// The waiting steps that await none, by time and position.
    ready: BTreeSet<(u64, usize)>,
    barriers: FxHashMap<Text, usize>,
}

impl Schedule {
    /// `status` has an entry for each step.
    pub fn new(steps: Arc<[Step]>, status: Vec<Status>) -> Self {
        let count = steps.len();
        let mut schedule = Self {
            steps: steps.clone(),
            status,
            failures: vec![0; count],
            announced: BTreeSet::new(),
            is_over: false,
            times: vec![0; count],
            followers: vec![Vec::new(); count],
            awaited: vec![0; count],
            ready: BTreeSet::new(),
            barriers: FxHashMap::default(),
        };
        for (at, step) in steps.iter().enumerate() {
            for &first in &step.after {
                let end = schedule.times[first].saturating_add(steps[first].pause_ms);
                schedule.times[at] = schedule.times[at].max(end);
                if matches!(schedule.status[first], Status::Waiting | Status::Running) {
                    schedule.followers[first].push(at);
                    schedule.awaited[at] += 1;
                }
            }
            schedule.offer(at);
            if step.op() == Op::Barrier {
                *schedule.barriers.entry(step.entity.clone()).or_default() += 1;
            }
        }
        schedule
    }

    fn offer(&mut self, at: usize) {
        if self.awaited[at] == 0 && self.status[at] == Status::Waiting {
            self.ready.insert((self.times[at], at));
        }
    }

    pub fn first_ready(&self) -> Option<usize> {
        self.ready.first().map(|(_, at)| *at)
    }

    pub fn set(&mut self, at: usize, status: Status) {
        self.ready.remove(&(self.times[at], at));
        self.status[at] = status;
        if status != Status::Running {
            for follower in std::mem::take(&mut self.followers[at]) {
                self.awaited[follower] -= 1;
                self.offer(follower);
            }
        }
    }

    pub fn end(&self, at: usize) -> Option<u64> {
        if let Status::Succeeded(clock_ms) = self.status[at] { Some(clock_ms) } else { None }
    }

    /// When a step may begin, unless one before it did not succeed.
    pub fn start(&self, at: usize) -> Option<u64> {
        self.steps[at].after.iter().try_fold(0, |start, first| Some(self.end(*first)?.max(start)))
    }

    /// A rollout has one batch more than it has barriers.
    pub fn batches(&self, template: &Text) -> Option<usize> {
        self.barriers.get(template).map(|barriers| barriers + 1)
    }

    /// The positions of the steps that were left out, in the order of the timetable.
    pub fn left_out(&self) -> Vec<usize> {
        let mut all: Vec<usize> = (0..self.steps.len()).filter(|at| self.status[*at] == Status::LeftOut).collect();
        all.sort_by_key(|at| self.times[*at]);
        all
    }

    /// Counts the instances that have failed up to a barrier, and says whether they are within its budget.
    pub fn pass_barrier(&mut self, at: usize) -> bool {
        let steps = self.steps.clone();
        let barrier = &steps[at];
        let after = |step: usize| steps[step].after.iter().copied();
        let is_of_same_rollout = |it: &usize| steps[*it].op() == Op::Barrier && steps[*it].entity == barrier.entity;
        let previous = after(at).flat_map(|member| after(member).chain([member])).find(is_of_same_rollout);
        if previous.is_some_and(|previous| self.end(previous).is_none()) {
            return false;
        }
        let failed = after(at).filter(|it| self.end(*it).is_none()).map(|it| &steps[it]);
        let (nodes, links): (Vec<&Step>, Vec<&Step>) = failed.partition(|step| step.is_of_node);
        let nodes: BTreeSet<&Text> = nodes.into_iter().map(|step| &step.entity).collect();
        // A relationship that could not follow its source is no second failure.
        let links = links.into_iter().filter(|link| link.after.iter().all(|first| self.end(*first).is_some()));
        let in_this_batch = (nodes.len() + links.count()) as u64;
        self.failures[at] = previous.map_or(0, |previous| self.failures[previous]).saturating_add(in_this_batch);
        self.failures[at] <= barrier.max_failures
    }
}
