//! The stored form of a machine. Every name here is released with the format.
//!
//! An entity is its position in the saved graph, and a revision its position among the IRs. Cells and handlers go by
//! name, since their numbers may differ from one release to the next.

use std::collections::{BTreeMap, BTreeSet};

use scarpia_ir::{Map, OperationCall, Text, Value};
use serde::{Deserialize, Serialize};

use crate::graph::{CellKey, EntityId, LinkTarget, Progress, Purpose};
use crate::machine::Waiting;
use crate::machine::flights::StagePart;
use crate::machine::schedule::Status;
use crate::machine::steps::{Phase, StepKind};
use crate::plan::{Lifecycle, Op, Step};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedDatum {
    Value(Value),
    /// Its position among the secrets.
    Secret(usize),
}

pub(super) type SavedFields = Map<SavedDatum>;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedCell {
    pub entity: EntityId,
    pub key: CellKey,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedHandler {
    pub entity: EntityId,
    pub name: Text,
    /// Of a routine, which has no name.
    pub purpose: Option<Purpose>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedMachine {
    pub start_date_ms: i64,
    pub clock_ms: u64,
    pub horizon_ms: i64,
    /// How many runs and calls there have been.
    pub runs: u64,
    pub calls: u64,
    pub graph: SavedGraph,
    pub waiting: BTreeMap<EntityId, Waiting>,
    /// By receiver, the names and payloads.
    pub early_events: BTreeMap<EntityId, Vec<(Text, SavedFields)>>,
    /// By the id of an entity and the name of a handler.
    pub pending: Vec<((Text, Text), SavedDatum)>,
    pub versions: BTreeMap<Text, Text>,
    pub unchecked: Vec<SavedCell>,
    pub false_since: Vec<(SavedCell, u64)>,
    pub late_rollouts: Vec<(SavedHandler, u32)>,
    pub rollouts: Vec<SavedRollout>,
    pub flights: BTreeMap<u64, SavedFlight>,
    pub update: Option<SavedUpdateState>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedGraph {
    pub revision: usize,
    /// The service itself is the first.
    pub entities: Vec<SavedEntity>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedEntity {
    pub id: Text,
    pub revision: usize,
    /// The key of its definition in that revision, unless that is its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Text>,
    pub standing: SavedStanding,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_target: Option<LinkTarget>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifecycle: Option<Lifecycle>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub former_id: Option<Text>,
    /// The cells whose values its definition does not state.
    pub values: Vec<(CellKey, SavedDatum)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedStanding {
    Current,
    Outdated,
    Outside,
    Old { key: Text, retired: Option<u64> },
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedRun {
    pub run: u64,
    pub handler: SavedHandler,
    pub payload: SavedFields,
    pub rollout: Option<u64>,
    pub pinned: Option<SavedDatum>,
    pub last: Option<Vec<(SavedCell, SavedDatum)>>,
    pub immediate: bool,
    /// The timer that has led to it, and the clock then.
    pub firing: Option<(SavedHandler, u64)>,
    pub step: Option<usize>,
    /// The wave of a change of counts, and its part in that.
    pub stage: Option<(u64, StagePart)>,
    pub workflow: Option<Text>,
    pub frames: Vec<SavedFrame>,
    pub locks: Vec<EntityId>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedFrame {
    Condition,
    Action(usize),
    OnFailure(usize),
    Workflow(SavedWorkflow),
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedWorkflow {
    pub name: Text,
    pub inputs: SavedFields,
    pub step: Option<Text>,
    pub task: usize,
    pub activity: Option<usize>,
    pub begun: BTreeSet<Text>,
    pub failed: BTreeSet<Text>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedRollout {
    pub id: u64,
    /// By instance.
    pub runs: Vec<Vec<SavedRun>>,
    pub released: usize,
    pub due_ms: u64,
    pub late: bool,
    pub failed: Vec<EntityId>,
    pub gone: Vec<EntityId>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedFlight {
    pub from: EntityId,
    pub call: OperationCall,
    pub delegated: bool,
    pub inputs: SavedFields,
    pub caller: SavedCaller,
    pub parked: Vec<SavedParked>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedCaller {
    Run(Box<SavedRun>),
    Step(usize),
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedParked {
    pub run: SavedRun,
    pub in_line: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SavedUpdateState {
    Requested { revision: usize, inputs: SavedFields, lifecycles: BTreeMap<Text, Lifecycle> },
    Running(Box<SavedUpdate>),
    Ending { unmade: BTreeSet<Text>, ok: bool, follows_counts: bool },
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedUpdate {
    pub before: SavedGraph,
    /// By entity, its position in `before`.
    pub predecessor: Vec<Option<EntityId>>,
    pub same_types: bool,
    pub steps: Vec<SavedStep>,
    pub announced: BTreeSet<(Text, usize)>,
    pub due: BTreeMap<EntityId, Op>,
    pub prepared: BTreeSet<EntityId>,
    pub stale_links: BTreeSet<EntityId>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedStep {
    pub step: Step,
    pub subject: Option<EntityId>,
    pub status: Status,
    pub failures: u64,
    /// Present while it is running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<SavedStepRun>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedStepRun {
    pub kind: StepKind,
    pub phase: Phase,
    pub done: Vec<Text>,
    pub failed: bool,
    pub owed: Vec<(Text, SavedDatum)>,
    pub stale: Vec<(EntityId, SavedDatum)>,
}
