//! One run of a handler. It goes on up to its next call, or turn by turn: one atomic access at a time.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use scarpia_ir::internal::Topology;
use scarpia_ir::{Concurrency, Handler, Text};

use super::flights::{Answered, CallId, Caller, Invocation, Stage};
use super::scaling::LastValues;
use super::store::fingerprint;
use super::timers::Firing;
use super::view::Turns;
use super::workflow::WorkflowRun;
use super::write::Write;
use super::{Fault, Machine, Stop, View};
use crate::datum::{Datum, Fields};
use crate::graph::{CellId, EntityId, HandlerId, Purpose};
use crate::protocol::Effect;
use crate::trace::{Cause, Run, What};

/// What a run does in its next turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    /// It begins, and takes its locks if it is serial.
    Start,
    Read(CellId),
    Write(CellId),
    /// It goes on with the result of its call.
    Resume,
}

/// Why a turn has ended.
enum Halt {
    Ended,
    Before(Access),
    Calls(Invocation),
}

/// Where a run is. The number is the position of the next activity.
#[derive(Clone, Hash)]
pub(super) enum Frame {
    Condition,
    Action(usize),
    OnFailure(usize),
    Workflow(Box<WorkflowRun>),
}

#[derive(Clone)]
pub struct Task {
    pub(crate) handler: HandlerId,
    pub(crate) next: Access,
    /// Its number in the trace and in schedules.
    pub run: u64,
    /// The record of its event, and once it has begun, its own.
    pub(super) cause: Cause,
    pub(super) rollout: Option<u64>,
    /// How many runs have led to it. It keeps a loop from passing for a state that was already seen.
    pub(super) depth: u64,
    /// Of an open relationship that is gone: the target that it had.
    pub(super) pinned: Option<Datum>,
    /// Of an entity that a count has taken away: the values that it had.
    pub(super) last: Option<Arc<LastValues>>,
    /// Whether no rollout delays it.
    pub(super) is_immediate: bool,
    /// Present if the passing of time has led to it.
    pub(super) firing: Option<Firing>,
    pub(super) frames: Vec<Frame>,
    /// The values that the present activity has evaluated and not yet written.
    pub(super) writes: VecDeque<Write>,
    /// The step of a plan that waits for it.
    pub(super) step: Option<usize>,
    pub(super) stage: Option<Stage>,
    /// Of a run that a request has started: its workflow.
    pub(super) workflow: Option<Text>,
    /// The call of the present activity, once it has its result.
    pub(super) answered: Option<Arc<Answered>>,
    pub(super) payload: Fields,
    /// The contested cells that the present activity has read.
    pub(super) seen: BTreeMap<CellId, Datum>,
    pub(super) locks: Vec<EntityId>,
}

impl Task {
    pub(super) fn new(handler: HandlerId, payload: Fields, run: u64, cause: Cause) -> Self {
        Self {
            handler,
            next: Access::Start,
            run,
            cause,
            rollout: None,
            depth: 0,
            pinned: None,
            last: None,
            is_immediate: false,
            firing: None,
            frames: vec![Frame::Condition],
            writes: VecDeque::new(),
            step: None,
            stage: None,
            workflow: None,
            answered: None,
            payload,
            seen: BTreeMap::new(),
            locks: Vec::new(),
        }
    }

    /// Moves on to the next activity.
    pub(super) fn pass_activity(&mut self) {
        match self.frames.last_mut() {
            Some(Frame::Action(at) | Frame::OnFailure(at)) => *at += 1,
            Some(Frame::Workflow(workflow)) => workflow.activity = workflow.activity.map(|at| at + 1),
            _ => {}
        }
    }

    pub(super) fn fingerprint(&self) -> u128 {
        let Self { handler, next, depth, pinned, last, firing, frames, writes, payload, seen, locks, .. } = self;
        fingerprint((handler, next, depth, pinned, last, firing, frames, writes, payload, seen, locks))
    }
}

impl Machine {
    /// What the expressions of a run see.
    pub(super) fn view_of<'w>(&'w self, task: &'w Task) -> View<'w> {
        let mut view = self.view(self.graph.handlers[task.handler].owner);
        view.event = Some(&task.payload);
        view.pinned = task.pinned.as_ref();
        view.last = task.last.as_deref();
        view.turns = self.contested.as_deref().map(|contested| Turns { contested, seen: &task.seen });
        if let Some(Frame::Workflow(workflow)) = task.frames.last() {
            view.inputs = Some(&workflow.inputs);
        }
        view
    }

    /// What a serial handler locks: its own entity, and each that it writes.
    pub(super) fn locks(&self, handler: HandlerId) -> Vec<EntityId> {
        let owner = self.graph.handlers[handler].owner;
        let definition = self.graph.handler(handler);
        if definition.concurrency != Concurrency::Serial {
            return Vec::new();
        }
        let written = definition.writes.iter().flat_map(|it| self.view(owner).entities(it).unwrap_or_default());
        written.chain([owner]).collect()
    }

    /// The positions in the queue of the runs that hold a lock that this one waits for.
    pub fn blockers(&self, at: usize) -> Vec<usize> {
        let task = &self.queue[at];
        let wanted = if task.next == Access::Start { self.locks(task.handler) } else { Vec::new() };
        let begun = self.queue.iter().take_while(|other| !wanted.is_empty() && other.next != Access::Start);
        begun
            .enumerate()
            .filter(|(_, other)| other.locks.iter().any(|it| wanted.contains(it)))
            .map(|(at, _)| at)
            .collect()
    }

    /// Gives the run at this position of the queue its turn, unless it has to wait for a call in flight. Unless cells
    /// are contested, a turn lasts up to the run's end, or up to a call, whose id this gives.
    pub fn take_turn(&mut self, at: usize) -> Result<Option<CallId>, Fault> {
        let Some(task) = self.queue.remove(at).map(Arc::unwrap_or_clone) else { return Ok(None) };
        let Some(mut task) = self.admit(task) else { return Ok(None) };
        if task.next == Access::Start {
            self.check_limits(&task).inspect_err(|_| self.drop_queued_runs(&task))?;
        }
        let graph = self.graph.clone();
        let handler = graph.handler(task.handler);
        self.acting = task.step;
        let halt = self.advance(&mut task, handler);
        self.acting = None;
        match halt {
            Ok(Halt::Ended) => {}
            Ok(Halt::Before(next)) => self.queue.push_front(Arc::new(Task { next, ..task })),
            Ok(Halt::Calls(invocation)) => {
                if let [Frame::Action(done)] = task.frames[..] {
                    self.note_progress(&task, done);
                }
                let caller = Caller::Run(Box::new(Task { next: Access::Resume, ..task }));
                return Ok(Some(self.launch(invocation, caller)));
            }
            Err(fault) => {
                self.note_failure(&task);
                let cause = fault.cause.or(task.cause);
                let location = handler.location.clone();
                let place = format!("in {}", self.place_of(task.handler));
                return Err(Fault { cause, location, ..fault.within(place) });
            }
        }
        Ok(None)
    }

    /// A handler or a routine, as messages name it.
    pub(super) fn place_of(&self, handler: HandlerId) -> String {
        let listener = &self.graph.handlers[handler];
        let id = &self.graph.entities[listener.owner].id;
        match listener.purpose() {
            None => format!("handler `{}` of {id}", listener.name),
            Some(Purpose::Create) => format!("the creation of {id}"),
            Some(Purpose::Delete) => format!("the deletion of {id}"),
            Some(Purpose::Workflow) => "the workflow".to_owned(),
        }
    }

    /// Breaks a loop. The runs that have not begun count as failed.
    fn drop_queued_runs(&mut self, first: &Task) {
        let (dropped, begun): (VecDeque<_>, _) = self.queue.drain(..).partition(|task| task.next == Access::Start);
        self.queue = begun;
        self.note_failure(first);
        dropped.iter().for_each(|task| self.note_failure(task));
    }

    /// Tells an orchestrator that a routine has ended.
    fn tell_end(&mut self, task: &Task, ok: bool) {
        let listener = &self.graph.handlers[task.handler];
        let Some(purpose) = listener.purpose() else { return };
        let entity = self.graph.entities[listener.owner].id.clone();
        self.tell(|| match purpose {
            Purpose::Create => Effect::End { entity, op: "create".into(), ok },
            Purpose::Delete => Effect::End { entity, op: "delete".into(), ok },
            Purpose::Workflow => Effect::Finished { ok, workflow: task.workflow.clone() },
        });
    }

    /// Counts a run that has failed against its rollout and its step.
    fn note_failure(&mut self, task: &Task) {
        let owner = self.graph.handlers[task.handler].owner;
        if let Some(rollout) = self.rollouts.iter_mut().find(|rollout| Some(rollout.id) == task.rollout) {
            rollout.failed.insert(owner);
        }
        if let Some(step) = task.step.and_then(|step| self.running.get_mut(&step)) {
            // The handlers of `linked` and `unlinked` run on the source, as a part of the relationship's step.
            step.has_failed |= owner == step.entity || Some(owner) == self.graph.source(step.entity);
        }
        self.tell_end(task, false);
    }

    /// Makes the run's next access, and goes on up to the one after it.
    fn advance(&mut self, task: &mut Task, handler: &Handler) -> Result<Halt, Fault> {
        let graph = self.graph.clone();
        match task.next {
            Access::Start => {
                let listener = &graph.handlers[task.handler];
                let entity = graph.entities[listener.owner].id.clone();
                let what = match listener.purpose() {
                    None => Some(What::Handler(Run { entity, handler: listener.name.clone(), run: task.run })),
                    Some(Purpose::Create) => Some(What::Scale { entity, op: "create" }),
                    Some(Purpose::Delete) => Some(What::Scale { entity, op: "delete" }),
                    Some(Purpose::Workflow) => None,
                };
                if let Some(what) = what {
                    task.cause = self.record(task.cause, || what);
                }
                self.note_progress(task, 0);
                task.locks = self.locks(task.handler);
                self.spent.runs += 1;
            }
            Access::Read(cell) => {
                let value = self.store.get(cell).clone();
                task.seen.insert(cell, value.clone());
                let entity = graph.owner(cell).id.clone();
                self.record(task.cause, || What::Read { entity, slot: graph.cells[cell].key.path(), value });
            }
            Access::Write(_) => self.write_next(task)?,
            Access::Resume => {}
        }
        loop {
            match task.writes.front() {
                Some(write) if self.contested.is_some() => return Ok(Halt::Before(Access::Write(write.cell))),
                Some(_) => self.write_next(task)?,
                None if task.frames.is_empty() => return Ok(Halt::Ended),
                None => match self.proceed(task, handler) {
                    Ok(()) => task.seen.clear(),
                    Err(Stop::Needs(cell)) => return Ok(Halt::Before(Access::Read(cell))),
                    Err(Stop::Calls(invocation)) => return Ok(Halt::Calls(*invocation)),
                    Err(Stop::Fault(fault)) => return Err(fault),
                },
            }
        }
    }

    fn write_next(&mut self, task: &mut Task) -> Result<(), Fault> {
        let owner = self.graph.handlers[task.handler].owner;
        // The attributes of an entity that is gone belong to its successor.
        let is_lost = |write: &Write| {
            let holder = self.graph.cells[write.cell].owner;
            (task.pinned.is_some() && holder == owner)
                || task.last.as_ref().is_some_and(|last| last.contains_key(&write.cell))
                || self.is_absent(holder)
        };
        if let Some(write) = task.writes.pop_front().filter(|write| !is_lost(write)) {
            self.write(write, task.cause)?;
            self.flush(Some(task));
        }
        Ok(())
    }

    /// Evaluates a condition or carries out an activity. It changes nothing until it has read all that it needs.
    fn proceed(&mut self, task: &mut Task, handler: &Handler) -> Result<(), Stop> {
        let top = task.frames.len() - 1;
        let activity = match task.frames[top] {
            Frame::Condition => {
                if self.view_of(task).is_true(handler.condition.as_ref())? {
                    task.frames[top] = Frame::Action(0);
                    self.tell_handler(task.handler);
                } else {
                    self.trace.skip(task.cause);
                    task.frames.clear();
                }
                return Ok(());
            }
            Frame::Action(at) => handler.action.get(at),
            Frame::OnFailure(at) => handler.on_failure.get(at),
            Frame::Workflow(_) => return self.proceed_in_workflow(task),
        };
        match activity {
            Some(activity) => self.perform(task, activity),
            None => {
                if matches!(task.frames[top], Frame::Action(_)) {
                    self.tell_end(task, true);
                    self.finish_creation(task);
                }
                task.frames.clear();
                Ok(())
            }
        }
    }

    fn tell_handler(&mut self, handler: HandlerId) {
        let listener = &self.graph.handlers[handler];
        if let Some(effects) = self.effects.as_mut().filter(|_| listener.routine.is_none()) {
            let entity = self.graph.entities[listener.owner].id.clone();
            effects.push(Effect::Handler { entity, handler: listener.name.clone() });
        }
    }

    /// Whether a run passes over an entity, since a count leaves that out. Its own entity may be gone.
    pub(super) fn passes_over(&self, task: &Task, id: &str) -> bool {
        let entity = self.graph.lookup(id, self.graph.handlers[task.handler].owner);
        let is_own = |entity| task.last.as_ref().is_some_and(|last| last.contains_key(&self.graph.presence(entity)));
        entity.is_some_and(|entity| self.is_absent(entity) && !is_own(entity))
    }

    /// A failed operation ends the activities around it.
    pub(super) fn fail(&mut self, task: &mut Task) {
        let graph = self.graph.clone();
        let listener = &graph.handlers[task.handler];
        if let Some(Frame::Action(next)) = task.frames.last() {
            self.note_progress(task, next.saturating_sub(1));
        }
        match task.frames.last_mut() {
            Some(Frame::Workflow(workflow)) => workflow.fail_task(),
            Some(frame @ Frame::Action(_)) => {
                *frame = Frame::OnFailure(0);
                self.note_failure(task);
                if !graph.handler(task.handler).on_failure.is_empty() {
                    let entity = graph.entities[listener.owner].id.clone();
                    let handler = listener.name.clone();
                    self.record(task.cause, || What::OnFailure { entity, handler });
                }
            }
            _ => task.frames.clear(),
        }
    }
}
