//! The reference semantics: a machine holds the values of a graph, the runs that are under way, and a clock.
//!
//! It never calls an operation or moves its clock. [`Machine::poll`] says which of these it needs, and a driver does it.
//! Invariant: between two writes, every live value agrees with its sources.

mod activity;
mod clock;
mod events;
mod flights;
mod invariants;
mod observed;
mod outcome;
mod propagate;
mod rollout;
mod saved;
mod scaling;
mod schedule;
mod snapshot;
mod start;
mod step_order;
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

use rustc_hash::FxHashMap;
use scarpia_ir::{Definition, Expr, Map, Text};

pub use self::clock::Need;
use self::events::EarlyEvent;
pub use self::flights::CallId;
pub(crate) use self::flights::Reply;
use self::flights::{Flights, Invocation};
use self::rollout::Rollout;
pub use self::saved::seal_save;
use self::steps::StepRun;
pub use self::store::fingerprint;
use self::store::{Store, sum};
pub(crate) use self::task::Access;
pub use self::task::Task;
pub(crate) use self::timers::LAST_MS;
pub use self::timers::unix_ms;
use self::update::UpdateState;
use self::view::View;
pub use self::view::{Contested, fit};
use crate::datum::{Datum, Fields};
use crate::effects::effect_of;
use crate::fault::{Fault, FaultKind};
use crate::graph::{CellGraph, CellId, EntityId, HandlerId, Revision, SERVICE};
use crate::protocol::Effect;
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
    /// It needs the result of this call.
    Calls(Box<Invocation>),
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
            Stop::Needs(_) | Stop::Calls(_) => unreachable!("only a run reads contested cells and waits for calls"),
        }
    }
}

/// How far an update has come with an entity whose step has not succeeded yet. A save has these names.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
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
    /// Present if an orchestrator drives it: what that has yet to hear of. There is then no trace, and real time passes.
    pub(crate) effects: Option<Vec<Effect>>,
    flights: Flights,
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
    update: Option<UpdateState>,
    /// By position in the plan, the steps that have begun and not ended.
    running: BTreeMap<usize, StepRun>,
    /// Those of them that may be able to go on.
    resumable: BTreeSet<usize>,
    /// The step that the present action is a part of. It waits for the runs that the action triggers.
    acting: Option<usize>,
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
        let store = Store::new(vec![Datum::default(); graph.cells.len()]);
        Self::with_values(Arc::new(graph), store)
    }

    fn with_values(graph: Arc<CellGraph>, store: Store) -> Self {
        Self {
            store,
            graph,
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
            effects: None,
            flights: Flights::default(),
            contested: None,
            max_runs: None,
            burst: Vec::new(),
            rollouts: Vec::new(),
            queued: 0,
            spent: Spent::default(),
            waiting: FxHashMap::default(),
            early_events: BTreeMap::new(),
            update: None,
            running: BTreeMap::new(),
            resumable: BTreeSet::new(),
            acting: None,
            pending: BTreeMap::new(),
            versions: BTreeMap::new(),
        }
    }

    pub fn record(&mut self, cause: Cause, what: impl FnOnce() -> What) -> Cause {
        let Some(effects) = &mut self.effects else { return self.trace.add(cause, self.clock_ms, what) };
        effects.extend(effect_of(what()));
        None
    }

    /// Tells an orchestrator of something that has no record.
    pub(crate) fn tell(&mut self, effect: impl FnOnce() -> Effect) {
        if let Some(effects) = &mut self.effects {
            effects.push(effect());
        }
    }

    /// Whether an orchestrator drives it.
    fn is_embedded(&self) -> bool {
        self.effects.is_some()
    }

    /// Whether a call, a rollout or an update is under way.
    pub(crate) fn is_busy(&self) -> bool {
        !self.flights.is_empty() || !self.rollouts.is_empty() || self.has_update()
    }

    pub(crate) fn has_update(&self) -> bool {
        self.update.is_some()
    }

    /// Whether an event can be sent to it: it exists, or the present update has yet to create it.
    pub(crate) fn can_receive(&self, entity: EntityId) -> bool {
        self.exists(entity) || self.awaits_creation(entity)
    }

    /// The value of an input, unless it is unset.
    pub(crate) fn input(&self, name: &str) -> Option<&Datum> {
        Some(self.store.get(self.graph.input(name)?)).filter(|input| !input.value.is_null())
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
            let Some(receiver) = self.graph.current(id).filter(|entity| self.can_receive(*entity)) else { continue };
            let payload = self.complete(receiver, definitions, payload);
            let payload = payload.map_err(|fault| fault.within(format_args!("in the payload of `{event}`")))?;
            self.raise_sent(receiver, event, &payload, cause);
        }
        self.flush(None);
        Ok(())
    }

    fn exists(&self, entity: EntityId) -> bool {
        !self.store.get(self.graph.presence(entity)).value.is_null()
    }

    /// Begins a step of a simulation, which ends at the present time unless it waits.
    pub fn begin_step(&mut self, record: Cause) {
        self.step = record;
        self.horizon_ms = self.now_ms();
        self.reset_limits();
    }

    pub(crate) fn reset_limits(&mut self) {
        self.spent = Spent { first_record: self.trace.records.len(), ..Spent::default() };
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
            0 if self.is_embedded() => format!("{} is the first to be dropped", self.place_of(next.handler)),
            0 => "no handler has caused itself, so a higher `--max-runs` may be enough".to_owned(),
            1..=12 => format!("the loop is {}", names.join(" -> ")),
            count => format!("the loop is {} -> ({} more) -> {}", names[..10].join(" -> "), count - 11, names[0]),
        };
        self.trace.records.truncate(self.spent.first_record + UNSETTLED_RECORDS);
        Err(Fault::new(FaultKind::NotSettled, format!("events are still pending at the limit of {limit}: {reason}")))
    }

    /// Equal for two machines with the same future, whatever the order of their queues.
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
            &self.pending,
        ))
    }

    /// About how many items a copy has to copy.
    pub fn weight(&self) -> usize {
        self.store.weight() + self.queue.len() + self.agenda.len()
    }
}
