//! Spells out Simple Profile's `deploy` and `undeploy` for a service that inlines one and does not define it.
//!
//! It takes the order of the nodes, and gives a workflow with one step for each, which delegates to the orchestrator.

use scarpia_ir::{self as ir, Activity, Text, build};

use crate::resolve::{Graph, Order};

pub(super) fn generated_workflow(graph: &Graph<'_>, name: &Text, order: &Order) -> ir::Workflow {
    let ids: Vec<Text> = order.nodes.iter().map(|node| graph.id_of(*node)).collect();
    let mut steps = vec![ir::WorkflowStep::default(); ids.len()];
    for (position, node) in order.nodes.iter().enumerate() {
        // A selected node exists elsewhere, so its step only keeps the others in order.
        if !graph.is_selected(*node) {
            let activities = vec![Activity::Delegate(build!(ir::WorkflowCall { workflow: name.clone() }))];
            steps[position].tasks.push(build!(ir::WorkflowTask { entity: ids[position].clone(), activities }));
        }
        for dependency in order.dependencies[position].iter().map(|other| *other as usize) {
            if name == "deploy" {
                steps[dependency].on_success.push(ids[position].clone());
            } else {
                steps[position].on_success.push(ids[dependency].clone());
            }
        }
    }
    build!(ir::Workflow { steps: ids.into_iter().zip(steps).collect() })
}
