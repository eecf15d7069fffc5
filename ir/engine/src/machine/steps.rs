//! Carries out the steps of a plan, in an order that their `after` and the pauses of their barriers allow.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::internal::Topology;
use scarpia_ir::{Text, Value};

use super::propagate::Wave;
use super::update::Update;
use super::{Fault, Machine, Waiting};
use crate::datum::{Datum, Fields};
use crate::graph::{EntityId, Signal};
use crate::plan::{Op, Step};
use crate::trace::{Cause, What};

/// When each step can begin, in milliseconds from the start, if only barriers take time.
fn timetable(steps: &[Step]) -> Vec<u64> {
    let mut times = vec![0_u64; steps.len()];
    for (at, step) in steps.iter().enumerate() {
        let end = |first: &usize| times[*first].saturating_add(steps[*first].pause_ms);
        times[at] = step.after.iter().map(end).max().unwrap_or(0);
    }
    times
}

/// How far the steps have come.
struct Execution<'p> {
    steps: &'p [Step],
    /// By step: when it succeeded.
    ends: Vec<Option<u64>>,
    /// By barrier: how many instances have failed up to it.
    failures: Vec<u64>,
    /// The steps that were left out, since one before them failed.
    unapplied: Vec<&'p Step>,
}

impl Execution<'_> {
    /// Counts the instances that have failed up to a barrier, and says whether they are within its budget.
    fn pass_barrier(&mut self, at: usize) -> bool {
        let steps = self.steps;
        let barrier = &steps[at];
        let after = |step: usize| steps[step].after.iter().copied();
        let is_of_same_rollout = |it: &usize| steps[*it].op == Op::Barrier && steps[*it].entity == barrier.entity;
        let previous = after(at).flat_map(|member| after(member).chain([member])).find(is_of_same_rollout);
        if previous.is_some_and(|previous| self.ends[previous].is_none()) {
            return false;
        }
        let failed = after(at).filter(|it| self.ends[*it].is_none()).map(|it| &steps[it]);
        let (nodes, links): (Vec<&Step>, Vec<&Step>) = failed.partition(|step| step.is_of_node);
        let nodes: BTreeSet<&Text> = nodes.into_iter().map(|step| &step.entity).collect();
        // A relationship that could not follow its source is no second failure.
        let links = links.into_iter().filter(|link| link.after.iter().all(|first| self.ends[*first].is_some()));
        let in_this_batch = (nodes.len() + links.count()) as u64;
        self.failures[at] = previous.map_or(0, |previous| self.failures[previous]) + in_this_batch;
        self.failures[at] <= barrier.max_failures
    }
}

impl Machine {
    pub(super) fn run_steps(&mut self, update: &mut Update, steps: &[Step], cause: Cause) -> Result<(), Fault> {
        let times = timetable(steps);
        let mut order: Vec<usize> = (0..steps.len()).collect();
        order.sort_by_key(|&at| times[at]);
        // A rollout has one batch more than it has barriers.
        let mut batches = FxHashMap::<&Text, usize>::default();
        for barrier in steps.iter().filter(|step| step.op == Op::Barrier) {
            *batches.entry(&barrier.entity).or_insert(1) += 1;
        }
        let mut execution =
            Execution { steps, ends: vec![None; steps.len()], failures: vec![0; steps.len()], unapplied: Vec::new() };
        let mut announced = FxHashSet::default();
        for at in order {
            let step = &steps[at];
            if step.op == Op::Barrier {
                if execution.pass_barrier(at) {
                    execution.ends[at] = Some(self.clock_ms.saturating_add(step.pause_ms));
                }
                continue;
            }
            let start =
                step.after.iter().try_fold(self.clock_ms, |start, first| Some(start.max(execution.ends[*first]?)));
            let Some(start) = start else {
                if update.subjects[at].is_some() {
                    execution.unapplied.push(step);
                }
                continue;
            };
            if start > self.clock_ms {
                self.wait(start - self.clock_ms);
                self.settle()?;
            }
            if let Some(entity) = update.subjects[at] {
                let template = self.graph.entities[entity].node().map(|node| node.template.clone());
                if let Some((template, batch)) = template.zip(step.batch)
                    && announced.insert((template.clone(), batch))
                {
                    let batches = batches.get(&template).copied().unwrap_or(batch);
                    self.record(cause, || What::Batch { template, batch, batches });
                }
                if !self.apply(update, step, entity, cause)? {
                    continue;
                }
                update.due.remove(&entity);
            }
            execution.ends[at] = Some(self.clock_ms);
        }
        self.report_unapplied(&execution, cause);
        Ok(())
    }

    /// Records what each failed barrier has held back, and then the other steps that were left out.
    fn report_unapplied(&mut self, execution: &Execution<'_>, cause: Cause) {
        let mut held = FxHashSet::default();
        for (at, barrier) in execution.steps.iter().enumerate() {
            let failures = execution.failures[at];
            if execution.ends[at].is_some() || failures == 0 {
                continue;
            }
            let is_held = |step: &&&Step| {
                let node = self.graph.current(&step.entity).and_then(|it| self.graph.entities[it].node());
                step.batch > barrier.batch && node.is_some_and(|node| node.template == barrier.entity)
            };
            let steps = execution.unapplied.iter().filter(is_held);
            let entities = steps.map(|step| step.entity.clone()).filter(|id| held.insert(id.clone())).collect();
            let template = barrier.entity.clone();
            self.record(cause, || What::HoldBack { template, failures, max_failures: barrier.max_failures, entities });
        }
        for step in execution.unapplied.iter().filter(|step| !held.contains(&step.entity)) {
            self.record(cause, || What::NotApplied { entity: step.entity.clone(), op: step.label, failed: false });
        }
    }

    /// Carries out one step, and says whether it succeeded: whether no operation failed in it.
    fn apply(&mut self, update: &mut Update, step: &Step, entity: EntityId, cause: Cause) -> Result<bool, Fault> {
        let id = step.entity.clone();
        let op = step.label;
        let cause = self.record(cause, || What::Apply { entity: id.clone(), op });
        self.failed = Some(BTreeSet::new());
        self.done = update.done_before(entity, step.op);
        let is_done = if step.op.deletes() {
            self.apply_deletion(update, step, entity, cause)?
        } else if update.due.get(&entity) == Some(&Op::Update) {
            self.apply_update(update, step, entity, cause)?
        } else {
            self.apply_creation(update, step, entity, cause)?
        };
        self.failed = None;
        self.done = Vec::new();
        if !is_done {
            self.record(cause, || What::NotApplied { entity: id, op, failed: true });
        }
        Ok(is_done)
    }

    /// Whether an operation has failed in a handler that the entity's step has set off on it.
    fn has_failed(&self, entity: EntityId) -> bool {
        // The handlers of `linked` and `unlinked` run on the source, as a part of the relationship's step.
        self.failed.iter().flatten().any(|it| *it == entity || Some(*it) == self.graph.source(entity))
    }

    /// Raises `linked` or `unlinked` for each fulfilled open requirement of a node.
    fn raise_open_links(&mut self, node: EntityId, signal: fn(Text) -> Signal, cause: Cause) {
        let graph = self.graph.clone();
        for link in graph.open_links(node) {
            if let Some(target) = self.target(link) {
                self.raise_link(link, signal, target, cause);
            }
        }
    }

    /// The events of a deletion come before its operations.
    fn apply_deletion(
        &mut self,
        update: &mut Update,
        step: &Step,
        entity: EntityId,
        cause: Cause,
    ) -> Result<bool, Fault> {
        self.waiting.remove(&entity);
        self.raise_open_links(entity, Signal::Unlinked, cause);
        self.raise(entity, &Signal::Deleted, &Fields::default(), cause);
        if let Some(target) = self.target(entity) {
            self.raise_link(entity, Signal::Unlinked, target, cause);
        }
        self.conclude(Wave::default(), cause)?;
        let is_done = !self.has_failed(entity) && self.call_all(update, step, entity, cause)?;
        let presence = if is_done { Value::Null } else { Value::Bool(true) };
        let mut wave = Wave::default();
        self.put(&mut wave, self.graph.presence(entity), Datum::plain(presence));
        self.conclude(wave, cause)?;
        Ok(is_done)
    }

    /// The events of a creation come after its operations.
    fn apply_creation(
        &mut self,
        update: &mut Update,
        step: &Step,
        entity: EntityId,
        cause: Cause,
    ) -> Result<bool, Fault> {
        self.prepare(update, entity, cause)?;
        if !self.call_all(update, step, entity, cause)? {
            return Ok(false);
        }
        self.waiting.remove(&entity);
        let mut wave = Wave::default();
        self.put(&mut wave, self.graph.presence(entity), Datum::plain(true));
        self.raise_created(entity, cause);
        self.raise_open_links(entity, Signal::Linked, cause);
        self.deliver_early_events(entity);
        self.conclude(wave, cause)?;
        Ok(!self.has_failed(entity))
    }

    fn apply_update(
        &mut self,
        update: &mut Update,
        step: &Step,
        entity: EntityId,
        cause: Cause,
    ) -> Result<bool, Fault> {
        let graph = self.graph.clone();
        // Its handlers hear of the changes after the step's operations.
        self.waiting.insert(entity, Waiting::Behind);
        let mut wave = Wave::default();
        graph.open_links(entity).chain([entity]).for_each(|it| self.renew(&mut wave, update, it));
        let id = &graph.entities[entity].id;
        let key = |handler: usize| (id.clone(), graph.handlers[handler].name.clone());
        let owed: Vec<_> =
            graph.handlers_of(entity).filter_map(|it| Some((key(it), self.pending.get(&key(it))?.clone()))).collect();
        let stale = graph.open_links(entity).filter(|link| update.stale_links.remove(link));
        let stale: Vec<_> = stale.map(|link| (link, self.store.get(graph.presence(link)).clone())).collect();
        self.conclude(wave, cause)?;
        // The target has the same id as before, and is another instance.
        for (link, old) in stale {
            if *self.store.get(graph.presence(link)) == old {
                self.announce_link(link, &old, cause);
            }
        }
        self.conclude(Wave::default(), cause)?;
        let is_called = self.call_all(update, step, entity, cause)?;
        self.waiting.remove(&entity);
        if is_called && step.op == Op::Create {
            self.raise_created(entity, cause);
            if self.creating(entity).is_some() {
                self.set_creating(entity, Value::Null);
                graph.open_links(entity).for_each(|link| self.raise_created(link, cause));
            }
        }
        for handler in graph.handlers_of(entity) {
            if let Some((old, cell)) =
                self.pending.remove(&key(handler)).zip(graph.handlers[handler].subject).filter(|_| is_called)
            {
                self.raise_change(cell, &[handler], &old, cause);
            }
        }
        self.conclude(Wave::default(), cause)?;
        let is_done = is_called && !self.has_failed(entity);
        if !is_done {
            self.pending.extend(owed);
        }
        Ok(is_done)
    }

    /// Gives a new instance its first values. What was linked to the instance that it replaces lets go.
    fn prepare(&mut self, update: &mut Update, entity: EntityId, cause: Cause) -> Result<(), Fault> {
        if self.waiting.get(&entity) != Some(&Waiting::Uncreated) || !update.prepared.insert(entity) {
            return Ok(());
        }
        self.waiting.insert(entity, Waiting::Creating);
        self.set_creating(entity, Value::Null);
        let graph = self.graph.clone();
        let mut wave = Wave::default();
        let is_frozen =
            |link: EntityId| graph.source(link).is_some_and(|it| self.waiting.get(&it) == Some(&Waiting::Frozen));
        let is_stale =
            |link: &&EntityId| is_frozen(**link) && self.target(**link).as_ref() == Some(&graph.entities[entity].id);
        update.stale_links.extend(graph.incoming(entity).iter().filter(is_stale));
        for presence in graph.open_links(entity).chain([entity]).map(|it| graph.presence(it)) {
            self.put(&mut wave, presence, Datum::default());
            self.refresh(&mut wave, presence);
        }
        self.graph.cells_in(entity).for_each(|cell| self.reset(&mut wave, cell));
        for handler in self.graph.handlers_of(entity) {
            self.pending.remove(&(self.graph.entities[entity].id.clone(), self.graph.handlers[handler].name.clone()));
        }
        self.conclude(wave, cause)
    }

    /// Calls the lifecycle operations of a step, up to the first that fails.
    fn call_all(&mut self, update: &mut Update, step: &Step, entity: EntityId, cause: Cause) -> Result<bool, Fault> {
        for call in &step.operations {
            let mut call = call.clone();
            // An instance that is deleted keeps the id that it had before its template was renamed.
            if step.op.deletes() && call.entity == step.entity {
                call.entity = self.graph.entities[entity].id.clone();
            }
            let Some(callee) = self.graph.lookup(&call.entity, entity) else { continue };
            self.prepare(update, callee, cause)?;
            let called = self.answer(&mut self.view(callee), &call)?;
            self.note_call(called.record, cause);
            if called.failed {
                return Ok(false);
            }
            for write in called.writes {
                self.write(write, cause)?;
                self.flush(None);
            }
            self.settle()?;
        }
        Ok(true)
    }
}
