//! One run of a handler. It goes from start to end at once, or turn by turn: one atomic access at a time.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use scarpia_ir::{Concurrency, Handler};

use super::scaling::LastValues;
use super::store::fingerprint;
use super::timers::Firing;
use super::view::Turns;
use super::workflow::WorkflowRun;
use super::write::Write;
use super::{Fault, Machine, Stop, View};
use crate::datum::{Datum, Fields};
use crate::graph::{CellId, EntityId, HandlerId, Purpose};
use crate::trace::{Cause, Run, What};

/// What a run does in its next turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    /// It begins, and takes its locks if it is serial.
    Start,
    Read(CellId),
    Write(CellId),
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
    payload: Fields,
    /// The contested cells that the present activity has read.
    seen: BTreeMap<CellId, Datum>,
    locks: Vec<EntityId>,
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
            payload,
            seen: BTreeMap::new(),
            locks: Vec::new(),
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
    fn locks(&self, handler: HandlerId) -> Vec<EntityId> {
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

    /// Gives the run at this position of the queue its turn. Unless cells are contested, that is the whole run.
    pub fn take_turn(&mut self, at: usize) -> Result<(), Fault> {
        let Some(mut task) = self.queue.remove(at).map(Arc::unwrap_or_clone) else { return Ok(()) };
        if task.next == Access::Start {
            self.check_limits(&task)?;
        }
        let graph = self.graph.clone();
        let listener = &graph.handlers[task.handler];
        let handler = graph.handler(task.handler);
        match self.advance(&mut task, handler) {
            Ok(None) => {}
            Ok(Some(next)) => self.queue.push_front(Arc::new(Task { next, ..task })),
            Err(fault) => {
                let id = &graph.entities[listener.owner].id;
                let place = match listener.purpose() {
                    None => format!("in handler `{}` of {id}", listener.name),
                    Some(Purpose::Create) => format!("in the creation of {id}"),
                    Some(Purpose::Delete) => format!("in the deletion of {id}"),
                    Some(Purpose::Workflow) => "in the workflow".to_owned(),
                };
                let cause = fault.cause.or(task.cause);
                let location = handler.location.clone();
                return Err(Fault { cause, location, ..fault.within(place) });
            }
        }
        Ok(())
    }

    /// Makes the run's next access, and goes on up to the one after it.
    fn advance(&mut self, task: &mut Task, handler: &Handler) -> Result<Option<Access>, Fault> {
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
        }
        loop {
            match task.writes.front() {
                Some(write) if self.contested.is_some() => return Ok(Some(Access::Write(write.cell))),
                Some(_) => self.write_next(task)?,
                None if task.frames.is_empty() => return Ok(None),
                None => match self.proceed(task, handler) {
                    Ok(()) => task.seen.clear(),
                    Err(Stop::Needs(cell)) => return Ok(Some(Access::Read(cell))),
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
        let (activity, then) = match task.frames[top] {
            Frame::Condition => {
                if self.view_of(task).is_true(handler.condition.as_ref())? {
                    task.frames[top] = Frame::Action(0);
                } else {
                    self.trace.skip(task.cause);
                    task.frames.clear();
                }
                return Ok(());
            }
            Frame::Action(at) => (handler.action.get(at), Frame::Action(at + 1)),
            Frame::OnFailure(at) => (handler.on_failure.get(at), Frame::OnFailure(at + 1)),
            Frame::Workflow(_) => return self.proceed_in_workflow(task),
        };
        match activity {
            Some(activity) => self.perform(task, activity, then),
            None => {
                if matches!(then, Frame::Action(_)) {
                    self.finish_creation(task);
                }
                task.frames.clear();
                Ok(())
            }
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
                if let Some(rollout) = self.rollouts.iter_mut().find(|rollout| Some(rollout.id) == task.rollout) {
                    rollout.failed.insert(listener.owner);
                }
                if let Some(failed) = &mut self.failed {
                    failed.insert(listener.owner);
                }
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
