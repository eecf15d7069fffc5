//! Takes an engine and a new revision, asks the planner for the steps between them, and has the engine take those.

use rustc_hash::FxHashMap;
use scarpia_engine::{Cause, Engine, Fault, FaultKind, Op, Step};
use scarpia_ir::internal::{input_key, next_run};
use scarpia_ir::{EntityState, Ir, OperationCall, Text, build};
use scarpia_plan::backend::{Refusal, RefusalKind};
use scarpia_plan::{Call, Kind, Options, Plan};

use crate::scenario::Service;

pub(crate) fn update(engine: &mut Engine, next: &Service, cause: Cause) -> Result<(), Fault> {
    // The snapshot has the labels of the secrets as they were, so that the planner sees which have changed.
    let snapshot = engine.snapshot();
    let input_versions = engine.label_secrets(&next.revision, &next.inputs).clone();
    let options = Options { input_versions, ..Options::default() };
    let plan = scarpia_plan::plan(Some(&snapshot), Some(&with_open_inputs(next)), &options);
    let plan = plan.map_err(|mut refusals| fault_of(refusals.swap_remove(0), cause))?;
    engine.update(&next.revision, &next.inputs, &steps_of(&plan), next_run(&snapshot), cause)
}

fn fault_of(refusal: Refusal, cause: Cause) -> Fault {
    let kind = match refusal.kind {
        RefusalKind::Protected => FaultKind::ProtectedNode,
        RefusalKind::AmbiguousMove => FaultKind::InvalidDefinition,
    };
    Fault { kind, message: refusal.message, cause, location: refusal.location }
}

/// The revision's document, with the values of its open inputs as its state. It holds no secret.
fn with_open_inputs(service: &Service) -> Ir {
    let mut ir = service.revision.ir().clone();
    let is_open = |name: &Text| ir.inputs.get(name).is_some_and(|input| input.value.is_none() && !input.sensitive);
    let open = service.inputs.iter().filter(|(name, _)| is_open(name));
    let state = open.map(|(name, value)| (input_key(name), build!(EntityState { value: Some(value.clone()) })));
    ir.state = Some(state.collect());
    ir
}

fn steps_of(plan: &Plan) -> Vec<Step> {
    let positions: FxHashMap<&Text, usize> = plan.steps.iter().map(|step| &step.id).zip(0..).collect();
    let step_of = |step: &scarpia_plan::Step| Step {
        op: op_of(step.op),
        label: step.op.as_str(),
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

fn op_of(op: scarpia_plan::Op) -> Op {
    use scarpia_plan::Op as Planned;
    match op {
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

fn call_of(Call { entity, interface, operation }: Call) -> OperationCall {
    build!(OperationCall { entity, interface, operation })
}
