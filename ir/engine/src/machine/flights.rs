//! The calls that await their results, with the runs that made them and the runs that have to wait for those.
//!
//! A run that cannot begin is parked on one call, and looks again when that call has its result. Invariant: whatever
//! waits, waits on a call, so there is no deadlock. With no call in flight, nothing here has any effect.

use std::collections::BTreeMap;
use std::sync::Arc;

use scarpia_ir::internal::Topology;
use scarpia_ir::{Concurrency, EventKind, OperationCall, Text};

use super::task::Access;
use super::{Fault, Machine, Task};
use crate::datum::Fields;
use crate::graph::{EntityId, Purpose};
use crate::protocol::{Call, Effect};

/// From 1, in the order of the calls.
pub type CallId = u64;

/// A call, with its inputs evaluated.
#[derive(Clone)]
pub(crate) struct Invocation {
    /// The entity by whose ids `call` goes.
    pub from: EntityId,
    /// Of a delegated workflow, `operation` is the name.
    pub call: OperationCall,
    pub is_delegated: bool,
    pub inputs: Fields,
}

impl Invocation {
    /// `Interface.operation`, or the name of the workflow.
    pub fn name(&self) -> Text {
        let OperationCall { interface, operation, .. } = &self.call;
        if self.is_delegated { operation.clone() } else { format!("{interface}.{operation}").into() }
    }
}

/// The result of a call.
#[derive(Clone, Default)]
pub(crate) struct Reply {
    pub outputs: Fields,
    pub failed: bool,
}

pub(super) struct Answered {
    pub invocation: Invocation,
    pub reply: Reply,
}

#[derive(Clone)]
pub(super) enum Caller {
    Run(Box<Task>),
    /// The step at this position of the plan.
    Step(usize),
}

#[derive(Clone)]
pub(super) struct Parked {
    pub task: Task,
    /// Whether it waits for a lock. No later serial handler of its entity may then overtake it.
    pub is_in_line: bool,
}

#[derive(Clone)]
pub(super) struct Flight {
    pub invocation: Invocation,
    pub caller: Caller,
    pub parked: Vec<Parked>,
    /// Its keys in `Flights::claims`.
    claims: Vec<(Claim, Position)>,
}

/// The part that a run has in a change of counts.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    /// The number of the first run that the change has queued.
    pub wave: u64,
    pub part: StagePart,
}

/// Each waits for those before it. A save has these names.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StagePart {
    #[default]
    Creation,
    Notice,
    Deletion,
}

/// Where a run stands in the order in which runs begin if every call is answered at once.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    /// The wave of its stage, or else its own number.
    group: u64,
    part: StagePart,
    run: u64,
}

impl Position {
    const LAST: Self = Self { group: u64::MAX, part: StagePart::Deletion, run: u64::MAX };

    fn of(task: &Task) -> Self {
        let stage = task.stage.unwrap_or(Stage { wave: task.run, part: StagePart::Creation });
        Self { group: stage.wave, part: stage.part, run: task.run }
    }
}

/// What an unfinished run or step is a part of, and others may have to wait for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    /// It holds this entity's lock.
    Lock(EntityId),
    /// It is a serial handler of this entity that waits for a lock.
    Line(EntityId),
    /// It has yet to hear of a change of the graph, for this entity.
    News(EntityId),
    /// It creates or deletes this node.
    Lifecycle(EntityId),
    /// It belongs to this node, or it deletes one that depends on this node.
    Use(EntityId),
    Wave(u64),
    Rollout(u64),
    Step(usize),
}

#[derive(Clone, Default)]
pub(super) struct Flights {
    pub calls: BTreeMap<CallId, Flight>,
    /// How many calls there have been.
    pub count: CallId,
    /// By claim and claimant, the call that the claimant waits on.
    claims: BTreeMap<(Claim, Position), CallId>,
}

impl Flights {
    pub fn is_empty(&self) -> bool {
        self.calls.is_empty()
    }

    pub fn has(&self, claim: Claim) -> bool {
        self.last_before(claim, Position::LAST).is_some()
    }

    /// The last is likely to end last, so that a run that waits for many is seldom woken in vain.
    fn last_before(&self, claim: Claim, position: Position) -> Option<CallId> {
        self.claims.range((claim, Position::default())..(claim, position)).next_back().map(|(_, id)| *id)
    }

    fn claim(&mut self, id: CallId, claims: Vec<Claim>, position: Position) {
        let Some(flight) = self.calls.get_mut(&id) else { return };
        for claim in claims {
            flight.claims.push((claim, position));
            self.claims.insert((claim, position), id);
        }
    }

    fn remove(&mut self, id: CallId) -> Option<Flight> {
        let flight = self.calls.remove(&id)?;
        for key in &flight.claims {
            self.claims.remove(key);
        }
        Some(flight)
    }

    /// Every run that waits for a result, its own or another's.
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.calls.values().flat_map(Flight::tasks)
    }

    pub fn tasks_mut(&mut self) -> impl Iterator<Item = &mut Task> {
        self.calls.values_mut().flat_map(|flight| {
            let own = if let Caller::Run(task) = &mut flight.caller { Some(&mut **task) } else { None };
            own.into_iter().chain(flight.parked.iter_mut().map(|parked| &mut parked.task))
        })
    }
}

impl Flight {
    fn tasks(&self) -> impl Iterator<Item = &Task> {
        let own = if let Caller::Run(task) = &self.caller { Some(&**task) } else { None };
        own.into_iter().chain(self.parked.iter().map(|parked| &parked.task))
    }
}

impl Machine {
    /// Hands a call to the driver.
    pub(super) fn launch(&mut self, invocation: Invocation, caller: Caller) -> CallId {
        self.flights.count += 1;
        let id = self.flights.count;
        if self.effects.is_some() {
            let call = self.describe_call(id, &invocation);
            self.tell(|| Effect::Call(call));
        }
        self.add_flight(id, invocation, caller);
        id
    }

    pub(super) fn add_flight(&mut self, id: CallId, invocation: Invocation, caller: Caller) {
        let (claims, position) = match &caller {
            Caller::Run(task) => (self.claims_of(task), Position::of(task)),
            Caller::Step(at) => (vec![Claim::Step(*at)], Position::default()),
        };
        self.flights.calls.insert(id, Flight { invocation, caller, parked: Vec::new(), claims: Vec::new() });
        self.flights.claim(id, claims, position);
    }

    pub(super) fn park(&mut self, id: CallId, parked: Parked) {
        let owner = self.graph.handlers[parked.task.handler].owner;
        let mut claims = self.claims_of(&parked.task);
        claims.extend(parked.is_in_line.then_some(Claim::Line(owner)));
        claims.extend(self.is_news(&parked.task).then_some(Claim::News(owner)));
        self.flights.claim(id, claims, Position::of(&parked.task));
        if let Some(flight) = self.flights.calls.get_mut(&id) {
            flight.parked.push(parked);
        }
    }

    fn claims_of(&self, task: &Task) -> Vec<Claim> {
        let mut claims: Vec<Claim> = task.locks.iter().copied().map(Claim::Lock).collect();
        claims.extend(task.stage.map(|stage| Claim::Wave(stage.wave)));
        claims.extend(task.rollout.map(Claim::Rollout));
        claims.extend(task.step.map(Claim::Step));
        if let Some(node) = self.counted_node(task) {
            let purpose = self.graph.handlers[task.handler].purpose();
            claims.push(Claim::Use(node));
            claims.extend(purpose.map(|_| Claim::Lifecycle(node)));
            if purpose == Some(Purpose::Delete) {
                claims.extend(self.counted_dependencies(node).map(Claim::Use));
            }
        }
        claims
    }

    /// The node that a run or its relationship belongs to, if that comes and goes.
    fn counted_node(&self, task: &Task) -> Option<EntityId> {
        let owner = self.graph.handlers[task.handler].owner;
        Some(self.graph.source(owner).unwrap_or(owner)).filter(|node| self.graph.comes_and_goes(*node))
    }

    fn counted_dependencies(&self, node: EntityId) -> impl Iterator<Item = EntityId> {
        let ids = self.graph.entities[node].node().into_iter().flat_map(|node| &node.depends_on);
        ids.filter_map(move |id| self.graph.lookup(id, node)).filter(|it| self.graph.comes_and_goes(*it))
    }

    /// Whether it hears of a change of the graph. Of two such, the later must not begin first.
    fn is_news(&self, task: &Task) -> bool {
        use EventKind::{Changed, Created, Deleted, Linked, Unlinked};
        matches!(self.graph.handler(task.handler).event.kind, Changed | Created | Deleted | Linked | Unlinked)
    }

    /// Gives a run back if it can begin, and else parks it.
    pub(super) fn admit(&mut self, task: Task) -> Option<Task> {
        if self.flights.is_empty() || task.next != Access::Start {
            return Some(task);
        }
        let in_order = self.earlier_work(&task);
        let Some(id) = in_order.or_else(|| self.lock_holder(&task)) else { return Some(task) };
        // Others wait to hear of a creation that is parked, so it counts as begun, and no count takes it back.
        self.note_progress(&task, 0);
        self.park(id, Parked { task, is_in_line: in_order.is_none() });
        None
    }

    /// The call that holds up something which has to come before this run.
    fn earlier_work(&self, task: &Task) -> Option<CallId> {
        let listener = &self.graph.handlers[task.handler];
        let position = Position::of(task);
        let mut awaited = Vec::new();
        if let Some(node) = self.counted_node(task) {
            awaited.push(Claim::Lifecycle(node));
            match listener.purpose() {
                Some(Purpose::Create) => awaited.extend(self.counted_dependencies(node).map(Claim::Lifecycle)),
                Some(Purpose::Delete) => awaited.push(Claim::Use(node)),
                _ => {}
            }
        }
        awaited.extend(self.is_news(task).then_some(Claim::News(listener.owner)));
        let earlier_part = || self.flights.last_before(Claim::Wave(task.stage?.wave), Position { run: 0, ..position });
        awaited.into_iter().find_map(|claim| self.flights.last_before(claim, position)).or_else(earlier_part)
    }

    fn lock_holder(&self, task: &Task) -> Option<CallId> {
        if self.graph.handler(task.handler).concurrency != Concurrency::Serial {
            return None;
        }
        let line = Claim::Line(self.graph.handlers[task.handler].owner);
        let holder = |entity| self.flights.last_before(Claim::Lock(entity), Position::LAST);
        let ahead = self.flights.last_before(line, Position::of(task));
        ahead.or_else(|| self.locks(task.handler).into_iter().find_map(holder))
    }

    /// The call with this id, while it awaits its result.
    pub(crate) fn invocation(&self, id: CallId) -> Option<&Invocation> {
        self.flights.calls.get(&id).map(|flight| &flight.invocation)
    }

    /// How many calls there have been.
    pub(crate) fn call_count(&self) -> CallId {
        self.flights.count
    }

    pub(crate) fn calls_in_flight(&self) -> Vec<Call> {
        self.flights.calls.iter().map(|(id, flight)| self.describe_call(*id, &flight.invocation)).collect()
    }

    fn describe_call(&self, id: CallId, invocation: &Invocation) -> Call {
        let Invocation { from, call, is_delegated, inputs } = invocation;
        let operation = self.graph.operation(*from, call).filter(|_| !is_delegated);
        Call {
            id,
            entity: call.entity.clone(),
            operation: invocation.name(),
            inputs: inputs.0.iter().map(|(name, input)| (name.clone(), input.value.clone())).collect(),
            implementation: operation.and_then(|operation| operation.implementation.clone()),
            sensitive: inputs.0.iter().filter(|(_, input)| input.secret).map(|(name, _)| name.clone()).collect(),
            old: self.graph.lookup(&call.entity, *from).is_some_and(|callee| self.graph.entities[callee].is_old()),
            delegate: *is_delegated,
        }
    }

    /// Takes the result of a call. The run that made it is then the first in the queue, ahead of those that waited.
    pub(crate) fn answer(&mut self, id: CallId, reply: Reply) -> Result<(), Fault> {
        let Some(flight) = self.flights.remove(id) else { return Ok(()) };
        for task in flight.tasks() {
            self.resumable.extend(task.step);
            self.delay_next_batch(task.rollout);
        }
        let Flight { invocation, caller, mut parked, .. } = flight;
        parked.sort_by_key(|parked| Position::of(&parked.task));
        for parked in parked.into_iter().rev() {
            self.queue.push_front(Arc::new(parked.task));
        }
        let answered = Answered { invocation, reply };
        match caller {
            Caller::Run(mut task) => {
                task.answered = Some(Arc::new(answered));
                self.queue.push_front(Arc::new(*task));
                Ok(())
            }
            Caller::Step(at) => self.answer_step(at, &answered),
        }
    }
}
