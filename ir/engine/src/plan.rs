//! The steps of an update, as far as the engine needs to know them. It carries them out, and never makes them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::{Map, OperationCall, Text, Value};

use crate::graph::Revision;

/// The way to a new revision.
pub struct Plan<'p> {
    pub revision: &'p Revision,
    /// The values of its open inputs.
    pub inputs: &'p Map<Value>,
    pub lifecycles: &'p Lifecycles,
    pub steps: &'p [Step],
    /// By old id, the new id of each entity that `moved_from` renames. The steps have the new ones.
    pub moved: &'p BTreeMap<Text, Text>,
    /// The number of the instances that the steps set aside.
    pub run: u64,
}

/// The operations that create and delete an instance that comes and goes with a count.
#[derive(Clone, Default)]
pub struct Lifecycle {
    pub create: Vec<OperationCall>,
    pub delete: Vec<OperationCall>,
}

/// By the id of a node or relationship.
pub type Lifecycles = FxHashMap<Text, Arc<Lifecycle>>;

/// What a step does to its entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// It only orders other steps.
    Nothing,
    /// Creates an instance, or finishes its creation.
    Create,
    Update,
    /// Starts an instance that takes the place of another.
    CreateReplacement,
    /// Looks up a node that exists elsewhere.
    Read,
    Delete,
    /// Deletes an instance whose place another takes.
    DeleteReplaced,
    /// Waits between two batches of a rollout.
    Barrier,
}

impl Op {
    pub(crate) fn deletes(self) -> bool {
        matches!(self, Self::Delete | Self::DeleteReplaced)
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub op: Op,
    /// What the trace calls the step's `op`.
    pub label: &'static str,
    /// The id of a node or relationship. Of a barrier: the name of the node template.
    pub entity: Text,
    pub is_of_node: bool,
    /// Of a step about an instance that a stopped run left behind: its key in the snapshot.
    pub instance: Option<Text>,
    /// The positions of the steps that must succeed first. Each is before this one.
    pub after: Vec<usize>,
    /// The lifecycle operations to call, in order.
    pub operations: Vec<OperationCall>,
    /// The batch of a rollout that it belongs to, from 1. Of a barrier: the batch before it.
    pub batch: Option<usize>,
    /// Of a barrier: how long to wait.
    pub pause_ms: u64,
    /// Of a barrier: how many instances may have failed so far for the rollout to go on.
    pub max_failures: u64,
}
