//! Says of every field of a definition whether it counts when a plan compares two revisions.
//!
//! Only this crate can take its structs apart with no `..`, so the fields are classed here, and a new one does not
//! build until it is. Those that count make up a view, which the planner takes apart with no `..` in turn.
//!
//! A struct that is not listed, such as [`Ref`] or [`Schedule`], is compared whole, so all its fields count.

use std::sync::Arc;

use crate::{Activity, Artifact, Assignment, Builtin, Call, Capability, Concurrency, Emit, Event, EventKind, Expr};
use crate::{FunctionCall, Handler, Implementation, Interface, Ir, Map, Node, OpenRequirement, Operand, Operation};
use crate::{OperationCall, Output, Ref, Relationship, Schedule, Slot, Text, Value};

/// Declares the view of each struct. `counts` are its fields. `elsewhere` are fields that the planner reads in another
/// way than by comparing them one by one, and `ignored` are those that never make a step.
macro_rules! classes {
    ($($name:ident => $view:ident {
        counts: { $($field:ident: $type:ty),* $(,)? }
        $(elsewhere: { $($elsewhere:ident),* $(,)? })?
        $(ignored: { $($ignored:ident),* $(,)? })?
    })*) => {$(
        #[doc = concat!("The fields of [`", stringify!($name), "`] in which a difference is a change.")]
        pub struct $view<'i> {
            $(#[doc = concat!("Its `", stringify!($field), "`.")] pub $field: &'i $type,)*
        }

        impl<'i> $view<'i> {
            /// The names of these fields in Rust.
            pub const NAMES: &'static [&'static str] = &[$(stringify!($field)),*];

            /// Borrows them.
            pub fn of(whole: &'i $name) -> Self {
                let $name { $($field,)* $($($elsewhere: _,)*)? $($($ignored: _,)*)? } = whole;
                Self { $($field,)* }
            }
        }
    )*};
}

classes! {
    Node => NodeFields {
        counts: {
            properties: Map<Slot>,
            capabilities: Map<Capability>,
            artifacts: Map<Artifact>,
            interfaces: Map<Interface>,
            handlers: Map<Handler>,
        }
        elsewhere: {
            // These say which node it is.
            id, template, index, parent,
            // These decide whether the instance can go on. A type is known by its profile and name, not by its id.
            type_id, directives, filter,
            // Only their types count, since their values are state.
            attributes,
            // These say whether it is wanted, and which old node it continues.
            exists, moved_from,
        }
        // The first four say how a change is made, and are none themselves. An invariant does nothing to the node.
        ignored: { depends_on, rollout, replace, protect, invariants, description, metadata, location }
    }

    Relationship => RelationshipFields {
        counts: { properties: Map<Slot>, interfaces: Map<Interface>, handlers: Map<Handler>, allocation: Map<Value> }
        elsewhere: {
            // These say which relationship it is.
            id, source, requirement, target,
            // These decide whether it, or its source, can go on.
            type_id, capability, hosting,
            attributes,
        }
        ignored: { index, description, metadata }
    }

    OpenRequirement => OpenRequirementFields {
        counts: {
            optional: bool,
            hosting: bool,
            capability: Option<Text>,
            filter: Option<Expr>,
            allocation: Map<Expr>,
            properties: Map<Slot>,
            interfaces: Map<Interface>,
            handlers: Map<Handler>,
        }
        elsewhere: { id, source, requirement, index, node_type, capability_type, type_id }
        // The first three follow from the filter and from the rest of the graph.
        ignored: { reason, reads, candidates, directives, attributes }
    }

    Capability => CapabilityFields {
        counts: { properties: Map<Slot> }
        elsewhere: { attributes }
        ignored: { type_id, directives }
    }

    Artifact => ArtifactFields {
        counts: { deploy_path: Option<Text>, properties: Map<Slot> }
        // These say which file it is.
        elsewhere: { file, digest, version }
        ignored: { type_id, repository, description, metadata }
    }

    Slot => SlotFields {
        counts: { value: Option<Value>, expr: Option<Expr> }
        // These say what a change of the value leads to, and whether an attribute's value still fits.
        elsewhere: { type_id, key_schema, entry_schema, mutability, sensitive }
        ignored: { description }
    }

    Interface => InterfaceFields {
        counts: { operations: Map<Operation>, notifications: Map<Operation> }
        elsewhere: { attributes }
        ignored: { type_id }
    }

    Operation => OperationFields {
        counts: { implementation: Option<Arc<Implementation>>, inputs: Map<Slot>, outputs: Map<Output> }
    }

    Implementation => ImplementationFields {
        counts: { primary: Option<Artifact>, dependencies: Vec<Artifact>, timeout: Option<u64>, host: Option<Text> }
    }

    Output => OutputFields {
        counts: { to: Option<Ref>, path: Vec<Value> }
        ignored: { type_id, key_schema, entry_schema }
    }

    Handler => HandlerFields {
        counts: {
            event: Event,
            condition: Option<Expr>,
            action: Vec<Activity>,
            on_failure: Vec<Activity>,
            concurrency: Concurrency,
            schedule: Option<Arc<Schedule>>,
            period: Option<f64>,
            evaluations: Option<u64>,
            method: Option<Text>,
            immediate: bool,
        }
        // The first two follow from the activities.
        ignored: { reads, writes, description, metadata, location }
    }

    Event => EventFields {
        counts: {
            kind: EventKind,
            name: Option<Text>,
            interface: Option<Text>,
            subject: Option<Ref>,
            expr: Option<Expr>,
            duration_ms: Option<u64>,
        }
        ignored: { payload }
    }

    Assignment => AssignmentFields {
        counts: { to: Ref, path: Vec<Value>, key: Option<Expr>, value: Expr }
    }

    Emit => EmitFields {
        counts: { event: Text, to: Vec<Text>, to_open: Vec<Ref>, payload: Map<Expr> }
    }

    OperationCall => OperationCallFields {
        counts: { entity: Text, interface: Text, operation: Text, inputs: Map<Expr> }
    }

    Call => CallFields {
        counts: { call: Builtin, operand: Option<Operand>, args: Vec<Expr> }
    }

    FunctionCall => FunctionCallFields {
        counts: { function: Text, args: Vec<Expr> }
    }
}

// The top level has no view, since a plan never compares it field by field.
const _: fn(&Ir) = |ir| {
    let Ir {
        // These are compared, entity by entity.
        nodes: _,
        relationships: _,
        open_requirements: _,
        // These count through the values that they give or constrain.
        inputs: _,
        types: _,
        state: _,
        // These have no steps. A policy's triggers count as handlers of the nodes that it targets.
        groups: _,
        policies: _,
        workflows: _,
        invariants: _,
        outputs: _,
        substitution: _,
        functions: _,
        repositories: _,
        // These describe the document.
        ir_version: _,
        requires: _,
        manifest: _,
        description: _,
        metadata: _,
    } = ir;
};
