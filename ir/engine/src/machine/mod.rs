//! The reference semantics: an engine holds the values of a graph, the handlers that wait to run, and a virtual clock.
//!
//! Invariant: between two writes, every live value agrees with its sources. Handlers take no time: only the pauses of
//! rollouts and [`Machine::wait`] move the clock, and the caller says at which date it starts.

mod activity;
mod clock;
mod events;
mod invariants;
mod observed;
mod outcome;
mod propagate;
mod rollout;
mod scaling;
mod snapshot;
mod start;
mod steps;
mod store;
mod targets;
mod task;
mod timers;
mod update;
mod view;
mod workflow;
mod write;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::{Definition, Expr, Map, Text};

use self::events::EarlyEvent;
use self::rollout::Rollout;
pub(crate) use self::store::fingerprint;
use self::store::{Store, sum};
pub(crate) use self::task::Access;
pub use self::task::Task;
pub use self::timers::unix_ms;
use self::view::View;
pub use self::view::{Contested, fit};
use crate::datum::{Datum, Fields};
use crate::fault::{Fault, FaultKind};
use crate::graph::{CellGraph, CellId, EntityId, HandlerId, Revision, SERVICE, Signal};
use crate::trace::{Cause, Trace, What};

/// The default limit on handler runs in one step, unless the graph has more than a tenth as many handlers.
const MAX_RUNS: usize = 100_000;
/// The most bytes that handlers write and emit in one step. A loop that grows a value reaches this first.
const MAX_BYTES: usize = 256 << 20;
/// How many records of a step that does not settle stay in the trace.
const UNSETTLED_RECORDS: usize = 30;

/// Why an evaluation gave no value.
pub(crate) enum Stop {
    /// It needs a contested cell, which takes a turn to read.
    Needs(CellId),
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// For an evaluation outside a handler, where nothing is contested.
impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Fault(fault) => fault,
            Stop::Needs(_) => unreachable!("only a handler's view has contested cells"),
        }
    }
}

/// What an operation answers.
#[derive(Clone)]
pub struct Answer {
    /// The ids that it is for; `None` stands for all.
    pub entities: Option<FxHashSet<Text>>,
    /// `Interface.operation`.
    pub operation: Text,
    pub outputs: Fields,
    pub fails: bool,
}

/// How far an update has come with an entity whose step has not succeeded yet.
#[derive(Clone, Copy, PartialEq)]
enum Waiting {
    /// It awaits its creation. Until then, events go to the instance that it replaces.
    Uncreated,
    /// It has its first values and targets, and the operations that create it are running.
    Creating,
    /// It keeps its values, and hears of changes later.
    Frozen,
    /// Its values follow their sources, and it hears of changes later.
    Behind,
}

/// The state of one service. A copy is cheap, and goes its own way.
#[derive(Clone)]
pub struct Machine {
    pub graph: Arc<CellGraph>,
    /// The time since the start.
    clock_ms: u64,
    /// The date of the start. Like every date, it is in milliseconds from the start of 1970.
    start_date_ms: i64,
    /// The date up to which timers fire in the present step.
    horizon_ms: i64,
    /// The timers that are running, by the date at which they are due.
    agenda: BTreeSet<(i64, HandlerId)>,
    /// By timer, how many of the rollouts that it has started last beyond the horizon.
    late_rollouts: BTreeMap<HandlerId, usize>,
    /// The record of the present step.
    step: Cause,
    /// The cells of the invariants that may have another value than when they were checked.
    unchecked: BTreeSet<CellId>,
    /// By invariant that a rollout may still mend, the time since which it is false.
    false_since: BTreeMap<CellId, u64>,
    /// While a plan or a snapshot says what exists, no count adds or takes away an instance, and no invariant counts.
    is_updating: bool,
    pub trace: Trace,
    /// The runs that have begun, the latest first, and then the others, the oldest first.
    pub queue: VecDeque<Arc<Task>>,
    /// Of two that apply, the later counts.
    pub answers: Arc<Vec<Answer>>,
    /// By entity and operation, the calls of this step, if they are to be counted.
    pub calls: Option<BTreeMap<(Text, Text), u64>>,
    /// Present while handlers run turn by turn.
    pub contested: Option<Arc<Contested>>,
    pub max_runs: Option<usize>,
    store: Store,
    /// The runs that the present action has triggered. Together they may be a rollout.
    burst: Vec<Task>,
    rollouts: Vec<Rollout>,
    queued: u64,
    spent: Spent,
    waiting: FxHashMap<EntityId, Waiting>,
    /// By entity that an update has yet to create, the events that wait for it.
    early_events: BTreeMap<EntityId, Vec<EarlyEvent>>,
    /// The entities on which an operation has failed in the present step of a plan.
    failed: Option<BTreeSet<EntityId>>,
    /// What an earlier run has done of the present step of a plan, as a snapshot lists it.
    done: Vec<Text>,
    /// By entity and handler, the old value of a change that the handler has yet to hear of.
    pending: BTreeMap<(Text, Text), Datum>,
    /// By sensitive input, a label that changes with the secret.
    versions: BTreeMap<Text, Text>,
}

/// What the present step has used. All but `firings` count from the last time that timers fired.
#[derive(Clone, Default)]
struct Spent {
    runs: usize,
    bytes: usize,
    firings: usize,
    first_record: usize,
}

impl Machine {
    fn empty(graph: CellGraph) -> Self {
        Self {
            store: Store::new(vec![Datum::default(); graph.cells.len()]),
            graph: Arc::new(graph),
            clock_ms: 0,
            start_date_ms: clock::DEFAULT_DATE_MS,
            horizon_ms: i64::MIN,
            agenda: BTreeSet::new(),
            late_rollouts: BTreeMap::new(),
            step: None,
            false_since: BTreeMap::new(),
            unchecked: BTreeSet::new(),
            is_updating: false,
            trace: Trace::default(),
            queue: VecDeque::new(),
            answers: Arc::default(),
            calls: None,
            contested: None,
            max_runs: None,
            burst: Vec::new(),
            rollouts: Vec::new(),
            queued: 0,
            spent: Spent::default(),
            waiting: FxHashMap::default(),
            early_events: BTreeMap::new(),
            failed: None,
            done: Vec::new(),
            pending: BTreeMap::new(),
            versions: BTreeMap::new(),
        }
    }

    pub fn record(&mut self, cause: Cause, what: impl FnOnce() -> What) -> Cause {
        self.trace.add(cause, self.clock_ms, what)
    }

    fn view(&self, from: EntityId) -> View<'_> {
        View::new(&self.graph, &self.store, self.now_ms(), from)
    }

    pub fn revision(&self) -> &Revision {
        &self.graph.revision
    }

    /// The present value of an expression whose references all name their start.
    pub fn evaluate(&self, expr: &Expr) -> Result<Datum, Fault> {
        Ok(self.view(SERVICE).evaluate(expr)?)
    }

    /// Whether the entity with this id exists now.
    pub fn has(&self, id: &str) -> bool {
        self.graph.current(id).is_some_and(|entity| self.exists(entity))
    }

    /// Raises an event on those of the receivers that exist, and queues their handlers as one action.
    pub fn send(
        &mut self,
        receivers: &[Text],
        event: &Text,
        payload: &Fields,
        definitions: &Map<Definition>,
        cause: Cause,
    ) -> Result<(), Fault> {
        for id in receivers {
            let Some(receiver) = self.graph.current(id).filter(|entity| self.exists(*entity)) else { continue };
            let payload = self.complete(receiver, definitions, payload);
            let payload = payload.map_err(|fault| fault.within(format_args!("in the payload of `{event}`")))?;
            self.raise(receiver, &Signal::Named(event.clone()), &payload, cause);
        }
        self.flush(None);
        Ok(())
    }

    fn exists(&self, entity: EntityId) -> bool {
        !self.store.get(self.graph.presence(entity)).value.is_null()
    }

    /// Starts the counts that limit a step, and that of calls, afresh.
    pub fn begin_step(&mut self, record: Cause) {
        self.step = record;
        self.horizon_ms = self.now_ms();
        self.spent = Spent { first_record: self.trace.records.len(), ..Spent::default() };
        self.calls.iter_mut().for_each(BTreeMap::clear);
    }

    /// Runs handlers in the order of the queue until no event is pending.
    pub fn settle(&mut self) -> Result<(), Fault> {
        while self.has_work()? {
            self.take_turn(0)?;
        }
        Ok(())
    }

    fn check_limits(&mut self, next: &Task) -> Result<(), Fault> {
        let max_runs = self.max_runs.unwrap_or(MAX_RUNS.max(self.graph.handlers.len() * 10));
        let limit = match self.spent {
            Spent { runs, .. } if runs >= max_runs => format!("{max_runs} handler runs"),
            Spent { bytes, .. } if bytes > MAX_BYTES => format!("{} MiB of new values", MAX_BYTES >> 20),
            _ => return Ok(()),
        };
        let round = self.trace.loop_before(next.cause);
        let names: Vec<String> =
            round.iter().chain(round.first()).map(|it| format!("`{}` of {}", it.handler, it.entity)).collect();
        let reason = match names.len() {
            0 => "no handler has caused itself, so a higher `--max-runs` may be enough".to_owned(),
            1..=12 => format!("the loop is {}", names.join(" -> ")),
            count => format!("the loop is {} -> ({} more) -> {}", names[..10].join(" -> "), count - 11, names[0]),
        };
        self.trace.records.truncate(self.spent.first_record + UNSETTLED_RECORDS);
        Err(Fault::new(FaultKind::NotSettled, format!("events are still pending at the limit of {limit}: {reason}")))
    }

    /// Equal for two engines with the same future, whatever the order of their queues.
    pub fn fingerprint(&self) -> u128 {
        let tasks =
            |rollout| sum(self.queue.iter().filter(|task| task.rollout == rollout).map(|task| task.fingerprint()));
        let rollouts = sum(self.rollouts.iter().map(|it| fingerprint((it.fingerprint(), tasks(Some(it.id))))));
        let behind = sum(self.graph.behind.iter().map(fingerprint));
        fingerprint((
            self.store.fingerprint(),
            tasks(None),
            rollouts,
            behind,
            self.clock_ms,
            self.horizon_ms,
            &self.late_rollouts,
            &self.false_since,
            &self.calls,
            &self.pending,
        ))
    }

    /// About how many items a copy has to copy.
    pub fn weight(&self) -> usize {
        self.store.weight() + self.queue.len() + self.agenda.len() + self.calls.as_ref().map_or(0, BTreeMap::len)
    }
}
