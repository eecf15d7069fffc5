//! Carries out the steps of a plan, each in phases. After a phase, a step waits for the runs that it has set off.
//!
//! Invariant: all that a step has yet to do is in its `StepRun`, so that it can be saved between any two phases.

use rustc_hash::FxHashSet;
use scarpia_ir::internal::Topology;
use scarpia_ir::{Text, Value};
use serde::{Deserialize, Serialize};

use super::flights::{Answered, CallId, Caller, Claim};
use super::propagate::Wave;
use super::schedule::Status;
use super::update::Update;
use super::{Fault, Machine, Waiting};
use crate::datum::{Datum, Fields};
use crate::graph::{EntityId, Signal};
use crate::plan::{Op, Step};
use crate::protocol::Effect;
use crate::trace::{Cause, What};

/// What has come of a try to go on with an update.
pub(super) enum Advance {
    Made,
    Calls(CallId),
    Blocked,
}

/// A save has these names.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StepKind {
    /// Its events come after its operations.
    Creation,
    /// The entity takes its new values first, and its handlers hear of them after the operations.
    Update,
    /// Its events come before its operations.
    Deletion,
}

/// What a step does next. A save has these names.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    Begin,
    /// The handlers that its beginning has set off have ended.
    Begun,
    /// The entity of the operation at this position gets its first values, if it is new.
    Prepare(usize),
    Call(usize),
    /// Its operations are over.
    Called {
        ok: bool,
    },
    End {
        ok: bool,
    },
}

/// A step that has begun.
#[derive(Clone)]
pub(super) struct StepRun {
    pub entity: EntityId,
    pub kind: StepKind,
    pub phase: Phase,
    pub cause: Cause,
    /// What an earlier run has done of it, as a snapshot lists it.
    pub done: Vec<Text>,
    /// Whether a handler that it has set off on its entity has failed.
    pub has_failed: bool,
    /// By handler, the changes that its entity had yet to hear of. They are owed again if the step fails.
    pub owed: Vec<(Text, Datum)>,
    /// Its entity's open requirements that led to a replaced instance, each with the value of its cell.
    pub stale: Vec<(EntityId, Datum)>,
}

impl StepRun {
    /// Leads to the end of the step, by way of what a failed operation would leave.
    fn fail(&mut self) {
        let has_called = matches!(self.phase, Phase::Called { .. });
        self.phase = if has_called { Phase::End { ok: false } } else { Phase::Called { ok: false } };
    }
}

impl Machine {
    /// Goes on with a step that has begun, or else decides on the next one.
    pub(super) fn proceed_with_steps(&mut self, update: &mut Update) -> Result<Advance, Fault> {
        while let Some(&at) = self.resumable.first() {
            if self.running.contains_key(&at) && !self.flights.has(Claim::Step(at)) {
                return self.take_phase(update, at);
            }
            self.resumable.remove(&at);
        }
        let Some(at) = update.schedule.first_ready() else {
            update.schedule.is_over = self.running.is_empty();
            return Ok(if update.schedule.is_over { Advance::Made } else { Advance::Blocked });
        };
        let step = &update.schedule.steps[at];
        let status = if step.op() == Op::Barrier {
            let end_ms = self.clock_ms.saturating_add(step.pause_ms);
            if update.schedule.pass_barrier(at) { Status::Succeeded(end_ms) } else { Status::Failed }
        } else if let Some(start_ms) = update.schedule.start(at) {
            let date_ms = self.date_of(start_ms);
            if date_ms > self.now_ms() {
                let has_moved = date_ms != self.horizon_ms;
                self.horizon_ms = date_ms;
                return Ok(if has_moved { Advance::Made } else { Advance::Blocked });
            }
            self.begin_plan_step(update, at)
        } else {
            Status::LeftOut
        };
        update.schedule.set(at, status);
        Ok(Advance::Made)
    }

    fn begin_plan_step(&mut self, update: &mut Update, at: usize) -> Status {
        let Some(entity) = update.subjects[at] else { return Status::Succeeded(self.clock_ms) };
        let steps = update.schedule.steps.clone();
        let step = &steps[at];
        let template = self.graph.entities[entity].node().map(|node| node.template.clone());
        if let Some((template, batch)) = template.zip(step.batch)
            && update.schedule.announced.insert((template.clone(), batch))
        {
            let batches = update.schedule.batches(&template).unwrap_or(batch);
            self.record(update.cause, || What::Batch { template, batch, batches });
        }
        let kind = match update.due.get(&entity) {
            _ if step.op().deletes() => StepKind::Deletion,
            Some(Op::Update) => StepKind::Update,
            _ => StepKind::Creation,
        };
        let run = StepRun {
            entity,
            kind,
            phase: Phase::Begin,
            cause: self.record(update.cause, || What::Apply { entity: step.entity.clone(), op: step.label() }),
            done: update.done_before(entity, step.op()),
            has_failed: false,
            owed: Vec::new(),
            stale: Vec::new(),
        };
        self.running.insert(at, run);
        self.resumable.insert(at);
        Status::Running
    }

    fn take_phase(&mut self, update: &mut Update, at: usize) -> Result<Advance, Fault> {
        let mut run = self.running[&at].clone();
        if let Phase::End { ok } = run.phase {
            self.end_plan_step(update, at, run, ok);
            return Ok(Advance::Made);
        }
        self.acting = Some(at);
        let progress = self.carry_out(update, at, &mut run);
        self.acting = None;
        if progress.is_err() {
            // The events of a change that is undone have not happened.
            self.burst.clear();
            run.fail();
        }
        self.running.insert(at, run);
        progress
    }

    fn carry_out(&mut self, update: &mut Update, at: usize, run: &mut StepRun) -> Result<Advance, Fault> {
        let steps = update.schedule.steps.clone();
        let step = &steps[at];
        match (run.phase, run.kind) {
            (Phase::Begin, StepKind::Creation) => self.prepare(update, run.entity, run.cause)?,
            (Phase::Begin, StepKind::Update) => self.take_new_values(update, run)?,
            (Phase::Begin, StepKind::Deletion) => self.announce_end(run)?,
            (Phase::Begun, StepKind::Update) => self.relink(run),
            (Phase::Prepare(number), _) if let Some((callee, _)) = self.call_of(step, run.entity, number) => {
                self.prepare(update, callee, run.cause)?;
            }
            (Phase::Call(number), _) if let Some((callee, call)) = self.call_of(step, run.entity, number) => {
                let invocation = self.invoke(&mut self.view(callee), &call)?;
                run.phase = Phase::Prepare(number + 1);
                return Ok(Advance::Calls(self.launch(invocation, Caller::Step(at))));
            }
            (Phase::Called { ok: true }, StepKind::Creation) => self.announce_creation(run)?,
            (Phase::Called { ok }, StepKind::Update) => self.announce_changes(step, run, ok),
            (Phase::Called { ok }, StepKind::Deletion) => {
                let presence = if ok { Value::Null } else { Value::Bool(true) };
                let mut wave = Wave::default();
                self.put(&mut wave, self.graph.presence(run.entity), Datum::plain(presence));
                self.conclude(wave, run.cause)?;
            }
            _ => {}
        }
        run.phase = match run.phase {
            Phase::Begin => Phase::Begun,
            Phase::Begun if run.kind == StepKind::Deletion && run.has_failed => Phase::Called { ok: false },
            Phase::Begun => Phase::Prepare(0),
            Phase::Prepare(number) | Phase::Call(number) if number >= step.operations.len() => {
                Phase::Called { ok: true }
            }
            Phase::Prepare(number) => Phase::Call(number),
            Phase::Call(number) => Phase::Prepare(number + 1),
            Phase::Called { ok } | Phase::End { ok } => Phase::End { ok },
        };
        Ok(Advance::Made)
    }

    /// One of the lifecycle operations of a step, and the entity that has it.
    fn call_of(&self, step: &Step, entity: EntityId, number: usize) -> Option<(EntityId, scarpia_ir::OperationCall)> {
        let mut call = step.operations.get(number)?.clone();
        // An instance that is deleted keeps the id that it had before its template was renamed.
        if step.op().deletes() && call.entity == step.entity {
            call.entity = self.graph.entities[entity].id.clone();
        }
        Some((self.graph.lookup(&call.entity, entity)?, call))
    }

    /// Takes the result of a lifecycle operation. After one that has failed, the step calls no other.
    pub(super) fn answer_step(&mut self, at: usize, answered: &Answered) -> Result<(), Fault> {
        let cause = self.running.get(&at).and_then(|run| run.cause);
        self.acting = Some(at);
        let stored = self.store_outputs(answered, cause);
        self.acting = None;
        if let Some(run) = self.running.get_mut(&at).filter(|_| answered.reply.failed || stored.is_err()) {
            run.fail();
        }
        self.resumable.insert(at);
        stored
    }

    fn store_outputs(&mut self, answered: &Answered, cause: Cause) -> Result<(), Fault> {
        let called = self.outcome(&mut self.view(answered.invocation.from), answered)?;
        self.record(cause, || called.record);
        for write in called.writes.into_iter().filter(|_| !called.failed) {
            self.write(write, cause)?;
            self.flush(None);
        }
        Ok(())
    }

    /// A step has succeeded if no operation has failed in it.
    fn end_plan_step(&mut self, update: &mut Update, at: usize, run: StepRun, is_called: bool) {
        self.running.remove(&at);
        let entity = update.schedule.steps[at].entity.clone();
        let op = update.schedule.steps[at].label();
        if is_called && (run.kind == StepKind::Deletion || !run.has_failed) {
            update.due.remove(&run.entity);
            update.schedule.set(at, Status::Succeeded(self.clock_ms));
            return self.tell(|| Effect::End { entity, op: op.into(), ok: true });
        }
        let id = &self.graph.entities[run.entity].id;
        self.pending.extend(run.owed.into_iter().map(|(handler, old)| ((id.clone(), handler), old)));
        update.schedule.set(at, Status::Failed);
        self.record(run.cause, || What::NotApplied { entity, op, failed: true });
    }

    /// Records what each failed barrier has held back, and then the other steps that were left out.
    pub(super) fn report_unapplied(&mut self, update: &Update) {
        let Update { schedule, cause, .. } = update;
        let left_out = schedule.left_out().into_iter().filter(|at| update.subjects[*at].is_some());
        let unapplied: Vec<&Step> = left_out.map(|at| &schedule.steps[at]).collect();
        let mut held = FxHashSet::default();
        for (at, barrier) in schedule.steps.iter().enumerate() {
            let failures = schedule.failures[at];
            if schedule.end(at).is_some() || failures == 0 {
                continue;
            }
            let is_held = |step: &&&Step| {
                let node = self.graph.current(&step.entity).and_then(|it| self.graph.entities[it].node());
                step.batch > barrier.batch && node.is_some_and(|node| node.template == barrier.entity)
            };
            let steps = unapplied.iter().filter(is_held);
            let entities = steps.map(|step| step.entity.clone()).filter(|id| held.insert(id.clone())).collect();
            let template = barrier.entity.clone();
            self.record(*cause, || What::HoldBack { template, failures, max_failures: barrier.max_failures, entities });
        }
        for step in unapplied.iter().filter(|step| !held.contains(&step.entity)) {
            self.record(*cause, || What::NotApplied { entity: step.entity.clone(), op: step.label(), failed: false });
        }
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

    fn announce_end(&mut self, run: &StepRun) -> Result<(), Fault> {
        let StepRun { entity, cause, .. } = *run;
        self.waiting.remove(&entity);
        self.raise_open_links(entity, Signal::Unlinked, cause);
        self.raise(entity, &Signal::Deleted, &Fields::default(), cause);
        if let Some(target) = self.target(entity) {
            self.raise_link(entity, Signal::Unlinked, target, cause);
        }
        self.conclude(Wave::default(), cause)
    }

    fn announce_creation(&mut self, run: &StepRun) -> Result<(), Fault> {
        let StepRun { entity, cause, .. } = *run;
        self.waiting.remove(&entity);
        let mut wave = Wave::default();
        self.put(&mut wave, self.graph.presence(entity), Datum::plain(true));
        self.raise_created(entity, cause);
        self.raise_open_links(entity, Signal::Linked, cause);
        self.deliver_early_events(entity);
        self.conclude(wave, cause)
    }

    fn take_new_values(&mut self, update: &mut Update, run: &mut StepRun) -> Result<(), Fault> {
        let graph = self.graph.clone();
        let entity = run.entity;
        self.waiting.insert(entity, Waiting::Behind);
        let mut wave = Wave::default();
        graph.open_links(entity).chain([entity]).for_each(|it| self.renew(&mut wave, update, it));
        for handler in graph.handlers_of(entity) {
            let name = &graph.handlers[handler].name;
            let old = self.pending.get(&(graph.entities[entity].id.clone(), name.clone()));
            run.owed.extend(old.map(|old| (name.clone(), old.clone())));
        }
        let stale = graph.open_links(entity).filter(|link| update.stale_links.remove(link));
        run.stale = stale.map(|link| (link, self.store.get(graph.presence(link)).clone())).collect();
        self.conclude(wave, run.cause)
    }

    /// Tells of the targets that have the same id as before, and are other instances.
    fn relink(&mut self, run: &mut StepRun) {
        for (link, old) in std::mem::take(&mut run.stale) {
            if *self.store.get(self.graph.presence(link)) == old {
                self.announce_link(link, &old, run.cause);
            }
        }
        self.flush(None);
    }

    fn announce_changes(&mut self, step: &Step, run: &StepRun, is_called: bool) {
        let graph = self.graph.clone();
        let StepRun { entity, cause, .. } = *run;
        self.waiting.remove(&entity);
        if is_called && step.op() == Op::Create {
            self.raise_created(entity, cause);
            if self.creating(entity).is_some() {
                self.set_creating(entity, Value::Null);
                graph.open_links(entity).for_each(|link| self.raise_created(link, cause));
            }
        }
        for handler in graph.handlers_of(entity) {
            let listener = &graph.handlers[handler];
            let old = self.pending.remove(&(graph.entities[entity].id.clone(), listener.name.clone()));
            if let Some((old, cell)) = old.zip(listener.subject).filter(|_| is_called) {
                self.raise_change(cell, &[handler], &old, cause);
            }
        }
        self.flush(None);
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
}
