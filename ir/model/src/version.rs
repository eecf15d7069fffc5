//! Decides `ir_version`: takes a document, and gives the lowest version that has all of its fields.
//!
//! A field that a minor version adds must be named here.

use crate::{Definition, Handler, IR_VERSION, Ir, Map, Type, Types, Workflow};

/// `streamed` has the handlers of the nodes and relationships that are written later, and so are not in `ir`.
/// `state` does not count: it is outside the digest, and the version is inside.
pub fn lowest_version<'d>(ir: &'d Ir, streamed: impl IntoIterator<Item = &'d Handler>) -> &'static str {
    let Types { node, relationship, capability, interface, data, artifact, group, policy } = &ir.types;
    let types = [node, relationship, capability, interface, data, artifact, group, policy];
    let handlers = (ir.nodes.iter().map(|node| &node.handlers))
        .chain(ir.relationships.iter().map(|relationship| &relationship.handlers))
        .chain(ir.open_requirements.iter().map(|requirement| &requirement.handlers))
        .chain(ir.policies.iter().map(|policy| &policy.handlers));
    let needs_1_1 = types.into_iter().flat_map(Map::values).any(type_needs_1_1)
        || definitions_need_1_1(&ir.inputs)
        || ir.functions.values().any(|function| !function.metadata.is_empty())
        || ir.workflows.values().any(workflow_needs_1_1)
        || handlers.flat_map(Map::values).chain(streamed).any(handler_needs_1_1);
    if needs_1_1 { "1.1" } else { IR_VERSION }
}

fn definitions_need_1_1(definitions: &Map<Definition>) -> bool {
    definitions.values().any(|definition| !definition.fields.is_empty() || definition.status.is_some())
}

fn type_needs_1_1(own: &Type) -> bool {
    let operations = own.operations.values().chain(own.notifications.values());
    let mut definitions = [&own.properties, &own.attributes]
        .into_iter()
        .chain(own.capabilities.values().flat_map(|capability| [&capability.properties, &capability.attributes]))
        .chain(own.events.values().map(|event| &event.payload))
        .chain(operations.flat_map(|operation| [&operation.inputs, &operation.outputs]));
    definitions.any(definitions_need_1_1) || own.capabilities.values().any(|capability| !capability.metadata.is_empty())
}

fn workflow_needs_1_1(workflow: &Workflow) -> bool {
    definitions_need_1_1(&workflow.inputs)
        || workflow
            .steps
            .values()
            .any(|step| step.host.is_some() || step.description.is_some() || !step.metadata.is_empty())
}

fn handler_needs_1_1(handler: &Handler) -> bool {
    handler.schedule.is_some()
        || handler.period.is_some()
        || handler.evaluations.is_some()
        || handler.method.is_some()
        || !handler.metadata.is_empty()
        || definitions_need_1_1(&handler.event.payload)
}
