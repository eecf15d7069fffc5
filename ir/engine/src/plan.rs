//! Asks the planner what a machine must do: the steps to a new revision, and the lifecycles of instances with a count.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::internal::{input_key, next_run};
use scarpia_ir::{EntityState, Ir, Map, OperationCall, Text, Value, build};
use scarpia_plan::backend::{Refusal, RefusalKind};
use scarpia_plan::{Call, Kind, Op as Planned, Options};
use serde::{Deserialize, Serialize};

use crate::fault::{Fault, FaultKind};
use crate::graph::Revision;

/// Where an update leads.
#[derive(Clone)]
pub struct Goal {
    pub revision: Revision,
    /// The values of its open inputs.
    pub inputs: Map<Value>,
    pub lifecycles: Lifecycles,
}

/// How many nodes a plan creates, updates and so on.
pub type Summary = BTreeMap<Planned, usize>;

/// The way to a goal.
pub(crate) struct Plan {
    pub steps: Arc<[Step]>,
    /// By old id, the new id of each entity that `moved_from` renames. The steps have the new ones.
    pub moved: BTreeMap<Text, Text>,
    /// The number of the instances that the steps set aside.
    pub run: u64,
    pub summary: Summary,
}

/// The operations that create and delete an instance that comes and goes with a count. A save has these names.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lifecycle {
    pub create: Vec<OperationCall>,
    pub delete: Vec<OperationCall>,
}

/// By the id of a node or relationship.
pub type Lifecycles = FxHashMap<Text, Arc<Lifecycle>>;

/// What a step does to its entity. A save has these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Op {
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

/// A save has these names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Step {
    #[serde(rename = "op", deserialize_with = "read_op")]
    planned: Planned,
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

fn read_op<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Planned, D::Error> {
    use Planned::{
        Barrier, Create, CreateReplacement, Delete, DeleteReplaced, Read, ReadReplacement, Replace, Same, Update,
    };
    let name = Text::deserialize(deserializer)?;
    let all =
        [Same, Create, Update, Replace, CreateReplacement, DeleteReplaced, Delete, Read, ReadReplacement, Barrier];
    all.into_iter().find(|op| name == op.as_str()).ok_or_else(|| serde::de::Error::custom("a step has an unknown `op`"))
}

impl Step {
    /// What a plan calls its `op`.
    pub fn label(&self) -> &'static str {
        self.planned.as_str()
    }

    pub fn op(&self) -> Op {
        match self.planned {
            // A replacement is carried out by two steps of its own.
            Planned::Same | Planned::Replace => Op::Nothing,
            Planned::Create => Op::Create,
            Planned::Update => Op::Update,
            Planned::CreateReplacement | Planned::ReadReplacement => Op::CreateReplacement,
            Planned::Read => Op::Read,
            Planned::Delete => Op::Delete,
            Planned::DeleteReplaced => Op::DeleteReplaced,
            Planned::Barrier => Op::Barrier,
        }
    }
}

/// `input_versions` has the labels of the goal's secrets, and the snapshot those of the present ones.
pub(crate) fn plan(snapshot: &Ir, goal: &Goal, input_versions: BTreeMap<Text, Text>) -> Result<Plan, Fault> {
    let options = Options { input_versions, ..Options::default() };
    let plan =
        scarpia_plan::plan(Some(snapshot), Some(&with_open_inputs(goal)), &options).map_err(|it| refused(&it))?;
    Ok(Plan { steps: steps_of(&plan), moved: plan.moved, run: next_run(snapshot), summary: plan.summary })
}

fn refused(refusals: &[Refusal]) -> Fault {
    let is_protected = refusals.iter().all(|refusal| refusal.kind == RefusalKind::Protected);
    let messages: Vec<&str> = refusals.iter().map(|refusal| refusal.message.as_str()).collect();
    Fault::new(if is_protected { FaultKind::ProtectedNode } else { FaultKind::InvalidDefinition }, messages.join("; "))
}

/// The operations of the plans that would create and delete every instance that a count may leave out.
pub fn lifecycles(ir: &Ir) -> Result<Lifecycles, Fault> {
    let nodes = ir.nodes.iter().filter(|node| node.exists.is_some());
    let mut ids: FxHashSet<&Text> = nodes.map(|node| &node.id).collect();
    let mut lifecycles = Lifecycles::default();
    if ids.is_empty() {
        return Ok(lifecycles);
    }
    let links: Vec<&Text> = ir.relationships.iter().filter(|it| ids.contains(&it.source)).map(|it| &it.id).collect();
    ids.extend(links);

    let mut full = ir.clone();
    full.state = None;
    for node in &mut full.nodes {
        node.exists = None;
        node.protect = false;
        node.moved_from = None;
    }
    let mut least = full.clone();
    least.state = Some(ids.iter().map(|id| ((*id).clone(), build!(EntityState { missing: true }))).collect());
    for (old, new) in [(&least, Some(&full)), (&full, None)] {
        let plan = scarpia_plan::plan(Some(old), new, &Options::default()).map_err(|it| refused(&it))?;
        for step in plan.steps.into_iter().filter(|step| ids.contains(&step.entity)) {
            let lifecycle = Arc::make_mut(lifecycles.entry(step.entity).or_default());
            let calls = step.operations.into_iter().map(call_of);
            if step.op.creates() {
                lifecycle.create.extend(calls);
            } else if step.op.deletes() && new.is_none() {
                lifecycle.delete.extend(calls);
            }
        }
    }
    Ok(lifecycles)
}

/// The revision's document, with the values of its open inputs as its state. It holds no secret.
fn with_open_inputs(goal: &Goal) -> Ir {
    let mut ir = goal.revision.ir().clone();
    let is_open = |name: &Text| ir.inputs.get(name).is_some_and(|input| input.value.is_none() && !input.sensitive);
    let open = goal.inputs.iter().filter(|(name, _)| is_open(name));
    let state = open.map(|(name, value)| (input_key(name), build!(EntityState { value: Some(value.clone()) })));
    ir.state = Some(state.collect());
    ir
}

fn steps_of(plan: &scarpia_plan::Plan) -> Arc<[Step]> {
    let positions: FxHashMap<&Text, usize> = plan.steps.iter().map(|step| &step.id).zip(0..).collect();
    let step_of = |step: &scarpia_plan::Step| Step {
        planned: step.op,
        entity: step.entity.clone(),
        is_of_node: step.kind == Kind::Node,
        instance: step.instance.clone(),
        after: step.after.iter().map(|id| positions[id]).collect(),
        operations: step.operations.iter().cloned().map(call_of).collect(),
        batch: step.batch,
        pause_ms: step.pause_ms.unwrap_or(0),
        max_failures: step.max_failures.unwrap_or(0),
    };
    plan.steps.iter().map(step_of).collect()
}

fn call_of(Call { entity, interface, operation }: Call) -> OperationCall {
    build!(OperationCall { entity, interface, operation })
}
