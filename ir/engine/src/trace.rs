//! What happened, in order. Each record names the one that caused it, and is one line of `--format json`.

use scarpia_ir::Text;
use serde::Serialize;

use crate::datum::{Datum, Fields};

/// The `id` of a record.
pub type Cause = Option<usize>;

#[derive(Clone, Debug, Serialize)]
pub struct Record {
    /// From 1, rising.
    pub id: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<usize>,
    pub time_ms: u64,
    #[serde(flatten)]
    pub what: What,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum What {
    /// A step of the scenario begins. Step 0 is the start.
    Step {
        step: usize,
        text: String,
    },
    Event {
        entity: Text,
        event: Text,
        /// The slot of `changed`, or the requirement of `linked` and `unlinked`.
        #[serde(skip_serializing_if = "Option::is_none")]
        subject: Option<Text>,
        payload: Fields,
    },
    Timer {
        entity: Text,
        handler: Text,
        /// `every`, `at` or `when`.
        timer: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        duration_ms: Option<u64>,
    },
    /// A timer whose time has come waits for the next step, since its rollouts would never let this one end.
    Postpone {
        entity: Text,
        handler: Text,
    },
    /// An event has waited for an entity that the update did not create.
    Drop {
        entity: Text,
        event: Text,
    },
    /// The creation or deletion of an instance that a count has added or taken away begins.
    Scale {
        entity: Text,
        op: &'static str,
    },
    Handler(Run),
    /// A handler whose condition is not true.
    Skip(Run),
    /// Recorded only where another handler may write the slot meanwhile.
    Read {
        entity: Text,
        slot: Text,
        value: Datum,
    },
    Write(Change),
    /// A value follows its sources, or a new revision.
    Change(Change),
    /// An open requirement gets another target. `slot` is the requirement.
    Link(Change),
    Call {
        entity: Text,
        operation: Text,
        inputs: Fields,
        outputs: Fields,
        failed: bool,
    },
    OnFailure {
        entity: Text,
        handler: Text,
    },
    SetState {
        entity: Text,
        state: Text,
    },
    Delegate {
        entity: Text,
        workflow: Text,
    },
    Inline {
        entity: Text,
        workflow: Text,
    },
    Batch {
        template: Text,
        batch: usize,
        batches: usize,
    },
    /// A rollout has gone past its failure budget.
    HoldBack {
        template: Text,
        failures: u64,
        max_failures: u64,
        entities: Vec<Text>,
    },
    /// A step of a plan begins.
    Apply {
        entity: Text,
        op: &'static str,
    },
    /// A step of a plan has failed, or comes after one that has.
    NotApplied {
        entity: Text,
        op: &'static str,
        failed: bool,
    },
    Expect {
        expression: String,
        ok: bool,
        values: Vec<Seen>,
    },
    Fault {
        code: &'static str,
        message: String,
    },
}

#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub entity: Text,
    pub handler: Text,
    /// From 1, in the order of queueing. A schedule names runs by this number.
    pub run: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub entity: Text,
    pub slot: Text,
    pub old: Datum,
    pub new: Datum,
}

/// What a path of an expectation gave.
#[derive(Clone, Debug, Serialize)]
pub struct Seen {
    pub path: String,
    pub value: Datum,
}

/// The records of a run. A search through schedules keeps none.
#[derive(Clone, Default)]
pub struct Trace {
    pub records: Vec<Record>,
    pub is_on: bool,
}

impl Trace {
    pub(crate) fn add(&mut self, cause: Cause, time_ms: u64, what: impl FnOnce() -> What) -> Cause {
        let id = self.is_on.then_some(self.records.len() + 1)?;
        self.records.push(Record { id, cause, time_ms, what: what() });
        Some(id)
    }

    pub(crate) fn cause_of(&self, record: Cause) -> Cause {
        self.records.get(record? - 1)?.cause
    }

    /// Turns the record of a handler into that of one whose condition failed.
    pub(crate) fn skip(&mut self, handler: Cause) {
        if let Some(record) = handler.map(|id| &mut self.records[id - 1])
            && let What::Handler(run) = &record.what
        {
            record.what = What::Skip(run.clone());
        }
    }

    /// The handlers that keep causing each other on the way to a record, in the order in which they run.
    pub(crate) fn loop_before(&self, last: Cause) -> Vec<&Run> {
        let causes = std::iter::successors(last, |id| self.records[id - 1].cause).map(|id| &self.records[id - 1].what);
        let mut runs: Vec<&Run> =
            causes.filter_map(|what| if let What::Handler(run) = what { Some(run) } else { None }).collect();
        runs.reverse();
        let mut seen = rustc_hash::FxHashMap::default();
        let mut ends =
            runs.iter().enumerate().filter_map(|(at, run)| Some(seen.insert((&run.entity, &run.handler), at)?..at));
        ends.next().map_or_else(Vec::new, |round| runs[round].to_vec())
    }
}
