//! Queues the runs that one action has triggered: at once, or over the batches of a rollout.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use scarpia_ir::Text;

use super::flights::Claim;
use super::store::{fingerprint, sum};
use super::{Machine, Task};
use crate::graph::{EntityId, HandlerId};
use crate::trace::What;

/// The runs that one action triggered on more instances of a template than one batch holds.
#[derive(Clone)]
pub(super) struct Rollout {
    pub id: u64,
    pub template: Text,
    pub rule: Arc<scarpia_ir::Rollout>,
    /// By instance, in the order of their indexes.
    pub runs: Arc<[Vec<Arc<Task>>]>,
    /// How many instances have been released.
    pub released: usize,
    pub due_ms: u64,
    /// Whether it is known to last beyond the end of its step.
    pub is_late: bool,
    pub failed: BTreeSet<EntityId>,
    /// The entities that a count has taken away since it began.
    pub gone: BTreeSet<EntityId>,
    /// Of all its runs, released or not.
    pub content: std::sync::OnceLock<u128>,
}

impl Rollout {
    fn batch(&self) -> usize {
        usize::try_from(self.rule.batch).unwrap_or(usize::MAX).max(1)
    }

    /// The time at which the timers fired that have led to it, if any have.
    pub fn fired_ms(&self) -> Option<u64> {
        self.runs[0][0].firing.map(|firing| firing.clock_ms)
    }

    /// The handlers of those timers.
    pub fn timers(&self) -> BTreeSet<HandlerId> {
        self.runs.iter().flatten().filter_map(|task| Some(task.firing?.timer)).collect()
    }

    pub fn fingerprint(&self) -> u128 {
        let content = self.content.get_or_init(|| sum(self.runs.iter().flatten().map(|task| task.fingerprint())));
        fingerprint((content, self.released, self.due_ms, self.is_late, &self.failed, &self.gone))
    }
}

impl Machine {
    /// Queues the runs that one action has triggered, with no rollout.
    pub(super) fn flush_at_once(&mut self) {
        self.queue.extend(self.burst.drain(..).map(Arc::new));
    }

    /// Queues the runs that one action has triggered. `parent` is the run that acted.
    pub(crate) fn flush(&mut self, parent: Option<&Task>) {
        let graph = self.graph.clone();
        let node = |task: &Task| {
            let node = graph.entities[graph.handlers[task.handler].owner].node();
            node.filter(|it| it.rollout.is_some() && !task.is_immediate)
        };
        let mut instances = BTreeMap::<_, BTreeMap<u64, Vec<Arc<Task>>>>::new();
        for node in self.burst.iter().filter_map(node) {
            instances.entry((&node.parent, &node.template)).or_default().entry(node.index).or_default();
        }
        let mut rules = BTreeMap::new();
        for mut task in std::mem::take(&mut self.burst) {
            task.depth = parent.map_or(0, |parent| parent.depth + 1);
            task.firing = task.firing.or(parent.and_then(|parent| parent.firing));
            if let Some((node, rule)) = node(&task).and_then(|node| Some((node, node.rollout.as_ref()?)))
                && let key = (&node.parent, &node.template)
                && let Some(all) = instances.get_mut(&key).filter(|all| all.len() as u64 > rule.batch)
            {
                task.rollout = Some(rules.entry(key).or_insert((task.run, rule)).0);
                all.entry(node.index).or_default().push(Arc::new(task));
                continue;
            }
            // What an instance does to itself is part of its share of a rollout.
            let is_same_instance =
                |parent: &&Task| graph.handlers[parent.handler].owner == graph.handlers[task.handler].owner;
            task.rollout = parent.filter(is_same_instance).and_then(|parent| parent.rollout);
            self.queue.push_back(Arc::new(task));
        }
        for (key, (id, rule)) in rules {
            let runs: Arc<[Vec<Arc<Task>>]> = instances.remove(&key).unwrap_or_default().into_values().collect();
            self.rollouts.push(Rollout {
                id,
                template: key.1.clone(),
                rule: rule.clone(),
                is_late: false,
                gone: BTreeSet::new(),
                runs,
                released: 0,
                due_ms: self.clock_ms,
                failed: BTreeSet::new(),
                content: std::sync::OnceLock::new(),
            });
            self.release(self.rollouts.len() - 1);
        }
    }

    fn release(&mut self, at: usize) {
        let rollout = &mut self.rollouts[at];
        let size = rollout.batch();
        let runs = rollout.runs[rollout.released..].iter().take(size).flatten();
        self.queue
            .extend(runs.filter(|task| !rollout.gone.contains(&self.graph.handlers[task.handler].owner)).cloned());
        let template = rollout.template.clone();
        let batch = rollout.released / size + 1;
        let batches = rollout.runs.len().div_ceil(size);
        rollout.released = rollout.runs.len().min(rollout.released.saturating_add(size));
        rollout.due_ms = self.clock_ms.saturating_add(rollout.rule.pause_ms);
        let cause = self.trace.cause_of(rollout.runs[0][0].cause);
        self.record(cause, || What::Batch { template, batch, batches });
    }

    /// The rollouts that wait only for the time of their next batch, and for no call.
    pub(super) fn pausing_rollouts(&self) -> impl Iterator<Item = &Rollout> {
        self.rollouts.iter().filter(|rollout| !self.flights.has(Claim::Rollout(rollout.id)))
    }

    /// The pause counts from the last result of a batch.
    pub(super) fn delay_next_batch(&mut self, id: Option<u64>) {
        if let Some(rollout) = id.and_then(|id| self.rollouts.iter_mut().find(|rollout| rollout.id == id)) {
            rollout.due_ms = self.clock_ms.saturating_add(rollout.rule.pause_ms);
        }
    }

    /// Drops the rollouts that have run every batch, or have gone past their budget.
    pub(super) fn end_rollouts(&mut self) {
        let is_over = |it: &mut Rollout| {
            let has_stopped = it.released == it.runs.len() || it.failed.len() as u64 > it.rule.max_failures;
            has_stopped && !self.flights.has(Claim::Rollout(it.id))
        };
        for rollout in
            self.rollouts.extract_if(.., is_over).filter(|it| it.released < it.runs.len()).collect::<Vec<_>>()
        {
            let held = rollout.runs[rollout.released..].iter().map(|runs| self.graph.handlers[runs[0].handler].owner);
            let entities = held.map(|entity| self.graph.entities[entity].id.clone()).collect();
            let failures = rollout.failed.len() as u64;
            let max_failures = rollout.rule.max_failures;
            let cause = self.trace.cause_of(rollout.runs[0][0].cause);
            self.record(cause, || What::HoldBack { template: rollout.template, failures, max_failures, entities });
        }
    }

    pub(super) fn release_batches(&mut self, due_ms: u64) {
        self.clock_ms = self.clock_ms.max(due_ms);
        for at in 0..self.rollouts.len() {
            if self.rollouts[at].due_ms == due_ms && !self.flights.has(Claim::Rollout(self.rollouts[at].id)) {
                self.release(at);
            }
        }
    }

    /// The handlers of all runs that are queued, or wait for their batch or for a result.
    pub(crate) fn due_handlers(&self) -> impl Iterator<Item = HandlerId> {
        let later = self.rollouts.iter().flat_map(|rollout| rollout.runs[rollout.released..].iter().flatten());
        self.queue.iter().chain(later).map(|task| &**task).chain(self.flights.tasks()).map(|task| task.handler)
    }
}
