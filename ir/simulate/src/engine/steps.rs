//! Carries out the steps of a plan, in an order that their `after` and the pauses of their barriers allow.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::{OperationCall, Text, Value, build};
use scarpia_plan::{Kind, Op, Plan, Step};

use super::propagate::Wave;
use super::update::Update;
use super::{Fault, Waiting, World};
use crate::datum::{Datum, Fields};
use crate::graph::{EntityId, Signal};
use crate::trace::{Cause, What};

/// When each step can begin, in milliseconds from the start, if only barriers take time.
fn timetable(plan: &Plan, positions: &FxHashMap<&Text, usize>) -> Vec<u64> {
    let mut times = vec![0_u64; plan.steps.len()];
    for (at, step) in plan.steps.iter().enumerate() {
        let end = |first: usize| times[first].saturating_add(plan.steps[first].pause_ms.unwrap_or(0));
        times[at] = step.after.iter().map(|id| end(positions[id])).max().unwrap_or(0);
    }
    times
}

impl World {
    pub(super) fn run_plan(&mut self, update: &mut Update, plan: &Plan, cause: Cause) -> Result<(), Fault> {
        let positions: FxHashMap<&Text, usize> =
            plan.steps.iter().enumerate().map(|(at, step)| (&step.id, at)).collect();
        let times = timetable(plan, &positions);
        let mut order: Vec<usize> = (0..plan.steps.len()).collect();
        order.sort_by_key(|&at| times[at]);
        let mut batches = FxHashMap::<&Text, usize>::default();
        plan.steps
            .iter()
            .filter(|step| step.op == Op::Barrier)
            .for_each(|step| *batches.entry(&step.entity).or_insert(1) += 1);
        // By step, when it succeeded; and by barrier, the failures up to it.
        let (mut ends, mut failures) = (vec![None::<u64>; order.len()], vec![0_u64; order.len()]);
        let (mut announced, mut unapplied) = (FxHashSet::default(), Vec::new());
        for at in order {
            let step = &plan.steps[at];
            let mut after = step.after.iter().map(|id| positions[id]);
            if step.op == Op::Barrier {
                let own = Self::pass_barrier(plan, &positions, at, &ends, &mut failures);
                ends[at] = own.then(|| self.clock_ms.saturating_add(step.pause_ms.unwrap_or(0)));
                continue;
            }
            let Some(start) = after.try_fold(self.clock_ms, |start, first| Some(start.max(ends[first]?))) else {
                unapplied.extend(update.subjects[at].map(|_| at));
                continue;
            };
            self.clock_ms = start;
            if let Some(entity) = update.subjects[at] {
                let template = self.graph.entities[entity].node().map(|node| node.template.clone());
                if let Some((template, batch)) =
                    template.zip(step.batch).filter(|batch| announced.insert(batch.clone()))
                {
                    let batches = batches.get(&template).copied().unwrap_or(batch);
                    self.record(cause, || What::Batch { template, batch, batches });
                }
                if !self.apply(update, step, entity, cause)? {
                    continue;
                }
                update.due.remove(&entity);
            }
            ends[at] = Some(self.clock_ms);
        }
        self.report_unapplied(plan, &unapplied, &ends, &failures, cause);
        Ok(())
    }

    /// Counts the instances that have failed up to a barrier, and says whether they are within its budget.
    fn pass_barrier(
        plan: &Plan,
        positions: &FxHashMap<&Text, usize>,
        at: usize,
        ends: &[Option<u64>],
        failures: &mut [u64],
    ) -> bool {
        let after = |step: usize| plan.steps[step].after.iter().map(|id| positions[id]);
        let is_gate = |it: &usize| plan.steps[*it].op == Op::Barrier && plan.steps[*it].entity == plan.steps[at].entity;
        let gate = after(at).flat_map(|member| after(member).chain([member])).find(is_gate);
        if gate.is_some_and(|gate| ends[gate].is_none()) {
            return false;
        }
        let failed = after(at).filter(|it| ends[*it].is_none()).map(|it| &plan.steps[it]);
        let (nodes, links): (Vec<&Step>, Vec<&Step>) = failed.partition(|step| step.kind == Kind::Node);
        let nodes: BTreeSet<&Text> = nodes.into_iter().map(|step| &step.entity).collect();
        // A relationship that could not follow its source is no second failure.
        let links = links.into_iter().filter(|link| link.after.iter().all(|id| ends[positions[id]].is_some()));
        failures[at] = gate.map_or(0, |gate| failures[gate]) + (nodes.len() + links.count()) as u64;
        failures[at] <= plan.steps[at].max_failures.unwrap_or(0)
    }

    fn report_unapplied(
        &mut self,
        plan: &Plan,
        unapplied: &[usize],
        ends: &[Option<u64>],
        failures: &[u64],
        cause: Cause,
    ) {
        let mut held = FxHashSet::default();
        for (at, barrier) in plan.steps.iter().enumerate().filter(|(at, _)| ends[*at].is_none() && failures[*at] > 0) {
            let is_held = |step: &&Step| {
                step.batch > barrier.batch
                    && self
                        .graph
                        .current(&step.entity)
                        .and_then(|it| self.graph.entities[it].node())
                        .is_some_and(|it| it.template == barrier.entity)
            };
            let steps = unapplied.iter().map(|at| &plan.steps[*at]).filter(is_held);
            let entities = steps.map(|step| step.entity.clone()).filter(|id| held.insert(id.clone())).collect();
            let (template, max_failures) = (barrier.entity.clone(), barrier.max_failures.unwrap_or(0));
            self.record(cause, || What::HoldBack { template, failures: failures[at], max_failures, entities });
        }
        for step in unapplied.iter().map(|at| &plan.steps[*at]).filter(|step| !held.contains(&step.entity)) {
            self.record(cause, || What::NotApplied {
                entity: step.entity.clone(),
                op: step.op.as_str(),
                failed: false,
            });
        }
    }

    /// Carries out one step, and says whether it succeeded: whether no operation failed in it.
    fn apply(&mut self, update: &mut Update, step: &Step, entity: EntityId, cause: Cause) -> Result<bool, Fault> {
        let graph = self.graph.clone();
        let (id, op) = (step.entity.clone(), step.op.as_str());
        let cause = self.record(cause, || What::Apply { entity: id.clone(), op });
        (self.failed, self.done) = (Some(BTreeSet::new()), update.done_before(entity, step.op));
        // The handlers of `linked` and `unlinked` run on the source, as a part of the relationship's step.
        let has_failed =
            |world: &Self| world.failed.iter().flatten().any(|it| *it == entity || Some(*it) == graph.source(entity));
        let is_done = if step.op.deletes() {
            self.waiting.remove(&entity);
            for link in graph.open_links(entity) {
                if let Some(target) = self.target(link) {
                    self.raise_link(link, Signal::Unlinked, target, cause);
                }
            }
            self.raise(entity, &Signal::Deleted, &Fields::default(), cause);
            if let Some(target) = self.target(entity) {
                self.raise_link(entity, Signal::Unlinked, target, cause);
            }
            self.conclude(Wave::default(), cause)?;
            let is_done = !has_failed(self) && self.call_all(update, step, entity, cause)?;
            self.set_presence(entity, !is_done, cause)?;
            is_done
        } else if update.due.get(&entity) == Some(&Op::Update) {
            self.apply_update(update, step, entity, cause, has_failed)?
        } else {
            self.prepare(update, entity, cause)?;
            let is_done = self.call_all(update, step, entity, cause)?;
            if is_done {
                self.waiting.remove(&entity);
                let mut wave = Wave::default();
                self.put(&mut wave, graph.presence(entity), Datum::plain(true));
                self.raise_created(entity, cause);
                for link in graph.open_links(entity) {
                    if let Some(target) = self.target(link) {
                        self.raise_link(link, Signal::Linked, target, cause);
                    }
                }
                self.conclude(wave, cause)?;
            }
            is_done && !has_failed(self)
        };
        (self.failed, self.done) = (None, Vec::new());
        if !is_done {
            self.record(cause, || What::NotApplied { entity: id, op, failed: true });
        }
        Ok(is_done)
    }

    fn apply_update(
        &mut self,
        update: &mut Update,
        step: &Step,
        entity: EntityId,
        cause: Cause,
        has_failed: impl Fn(&Self) -> bool,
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
        }
        for handler in graph.handlers_of(entity) {
            if let Some((old, cell)) =
                self.pending.remove(&key(handler)).zip(graph.handlers[handler].subject).filter(|_| is_called)
            {
                self.raise_change(cell, &[handler], &old, cause);
            }
        }
        self.conclude(Wave::default(), cause)?;
        let is_done = is_called && !has_failed(self);
        if !is_done {
            self.pending.extend(owed);
        }
        Ok(is_done)
    }

    fn set_presence(&mut self, entity: EntityId, exists: bool, cause: Cause) -> Result<(), Fault> {
        let mut wave = Wave::default();
        self.put(&mut wave, self.graph.presence(entity), Datum::plain(if exists { true.into() } else { Value::Null }));
        self.conclude(wave, cause)
    }

    /// Gives a new instance its first values. What was linked to the instance that it replaces lets go.
    fn prepare(&mut self, update: &mut Update, entity: EntityId, cause: Cause) -> Result<(), Fault> {
        if self.waiting.get(&entity) != Some(&Waiting::Unborn) || !update.prepared.insert(entity) {
            return Ok(());
        }
        self.waiting.insert(entity, Waiting::Newborn);
        let (graph, mut wave) = (self.graph.clone(), Wave::default());
        let is_frozen =
            |link: EntityId| graph.source(link).is_some_and(|it| self.waiting.get(&it) == Some(&Waiting::Frozen));
        let is_stale =
            |link: &&EntityId| is_frozen(**link) && self.target(**link).as_ref() == Some(&graph.entities[entity].id);
        update.stale_links.extend(graph.incoming[entity].iter().filter(is_stale));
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
        for it in &step.operations {
            let Some(callee) = self.graph.find(&it.entity, entity) else { continue };
            self.prepare(update, callee, cause)?;
            let call = build!(OperationCall {
                entity: it.entity.clone(),
                interface: it.interface.clone(),
                operation: it.operation.clone()
            });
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
