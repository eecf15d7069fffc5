//! Asks the planner what the engine must do: the steps to a new revision, and the lifecycles of instances with a count.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_engine::internal::{Cause, Lifecycles, Machine, Op, Step};
use scarpia_grammar::Code;
use scarpia_ir::internal::{input_key, next_run};
use scarpia_ir::{EntityState, Ir, OperationCall, Text, build};
use scarpia_plan::backend::{Refusal, RefusalKind};
use scarpia_plan::{Call, Kind, Options, Plan};

use crate::failure::Failure;
use crate::scenario::Service;

/// How many nodes a plan creates, updates and so on.
pub(crate) type Summary = BTreeMap<scarpia_plan::Op, usize>;

pub(crate) fn update(engine: &mut Machine, next: &Service, cause: Cause) -> Result<Summary, Failure> {
    // The snapshot has the labels of the secrets as they were, so that the planner sees which have changed.
    let snapshot = engine.snapshot();
    let input_versions = engine.label_secrets(&next.revision, &next.inputs).clone();
    let options = Options { input_versions, ..Options::default() };
    let plan = scarpia_plan::plan(Some(&snapshot), Some(&with_open_inputs(next)), &options)
        .map_err(|refusals| Failure { cause, ..refused(&refusals) })?;
    let way = scarpia_engine::internal::Plan {
        revision: &next.revision,
        inputs: &next.inputs,
        lifecycles: &next.lifecycles,
        steps: &steps_of(&plan),
        moved: &plan.moved,
        run: next_run(&snapshot),
    };
    engine.update(&way, cause)?;
    Ok(plan.summary)
}

fn refused(refusals: &[Refusal]) -> Failure {
    let is_protected = refusals.iter().all(|refusal| refusal.kind == RefusalKind::Protected);
    let messages: Vec<&str> = refusals.iter().map(|refusal| refusal.message.as_str()).collect();
    Failure::new(if is_protected { Code::ProtectedNode } else { Code::InvalidDefinition }, messages.join("; "))
}

/// The operations of the plans that would create and delete every instance that a count may leave out.
pub(crate) fn lifecycles(ir: &Ir) -> Result<Lifecycles, Failure> {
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
