//! Triggers, workflows, events, handlers and their activities.

use super::definitions::{IMPLEMENTED_BY, INPUTS, OUTPUTS, rows};
use super::service::INPUT_VALUES;
use super::{DESCRIPTION, Entity as E, Key as K, Keyname, Legacy as L, METADATA, Referent, Shape::*, key};
use crate::Dialect::{Scarpia1_0, Simple1_2};

rows! {
    TRIGGERS = key("triggers", K::Triggers, Map(&Entity(E::Trigger)), "What it does on which event.");
    EVENTS = key("events", K::Events, Map(&Entity(E::EventDefinition)), "The events that can be sent to an instance.").scarpia();
    HANDLERS = key("handlers", K::Handlers, Map(&Entity(E::Handler)), "What an instance does on which event.").scarpia();
    ROLLED_OUT = key("rollout", K::Rollout, Entity(E::Rollout), "How one change spreads over the instances.").scarpia();
    INVARIANTS = key("invariants", K::Invariants, Map(&Value), "Conditions that are not false whenever events have settled.").scarpia_1_1();
    PROTECT = key("protect", K::Protect, Boolean, "Whether a plan that deletes or replaces an instance is refused.").scarpia_1_1();
    CONDITION = key("condition", K::Condition, Value, "The action runs only if this is true.").v2();
    ACTION = key("action", K::Action, List(&Entity(E::Activity)), "The activities to run, in order.").required();
}

#[rustfmt::skip]
pub const TRIGGER: &[Keyname] = &[
    key("event", K::Event, Entity(E::TriggerEvent), "The event that starts it, such as `INTERFACE.NOTIFICATION`."),
    key("event_type", K::Event, Entity(E::TriggerEvent), "The event that starts it.").v1(),
    CONDITION,
    key("condition", K::Condition, Legacy(L::Conditions), "The action runs only if these hold.").v1(),
    key("constraint", K::Condition, Legacy(L::Conditions), "The action runs only if these hold.").v1(),
    ACTION,
    key("target_filter", K::TargetFilter, Entity(E::TargetFilter), "The node that the event comes from.").v1(),
    key("schedule", K::Schedule, Data, "When it is active: a map of `start_time` and `end_time`.").v1(),
    key("period", K::Period, Data, "The time over which its condition is evaluated. It may also stand in `condition`.").v1(),
    key("evaluations", K::Evaluations, Data, "How many evaluations must hold. It may also stand in `condition`.").v1(),
    key("method", K::Method, Data, "How evaluations are combined. It may also stand in `condition`.").v1(),
    DESCRIPTION, METADATA,
];

pub const TRIGGER_EVENT: &[Keyname] =
    &[key("type", K::Event, Name(Referent::Event), "The event's name.").required().shorthand()];

pub const TARGET_FILTER: &[Keyname] = &[
    key("node", K::Node, Target, "A node template or a node type.").shorthand(),
    key(
        "requirement",
        K::Requirement,
        Name(Referent::Requirement),
        "The condition reads the targets of this requirement.",
    ),
    key(
        "capability",
        K::Capability,
        Name(Referent::Capability),
        "The condition reads the capability of this name or type.",
    ),
];

#[rustfmt::skip]
pub const WORKFLOW: &[Keyname] = &[
    INPUTS,
    key("precondition", K::Condition, Value, "It starts only if this is true.").v2(),
    key("preconditions", K::Condition, OneOrList(&Entity(E::Precondition)), "It starts only if these hold.").v1(),
    key("steps", K::Steps, Map(&Entity(E::Step)), "Its steps, by name."),
    IMPLEMENTED_BY, OUTPUTS, DESCRIPTION, METADATA,
];

#[rustfmt::skip]
pub const PRECONDITION: &[Keyname] = &[
    key("target", K::Target, Name(Referent::Template), "The node template or group that it is about.").required(),
    key("target_relationship", K::Requirement, Name(Referent::Requirement), "It is about the relationships of this requirement of the target."),
    key("condition", K::Condition, Legacy(L::Conditions), "What holds for each of them."),
];

#[rustfmt::skip]
pub const STEP: &[Keyname] = &[
    key("target", K::Target, Name(Referent::Template), "The node template or group that it acts on. In 1.x, a step that only inlines needs none.").required(),
    key("target_relationship", K::Requirement, Name(Referent::Requirement), "Acts on the relationships of this requirement of the target."),
    key("operation_host", K::Host, Text, "Where its operations run.").v1(),
    key("filter", K::Condition, OneOrList(&Value), "It acts only where these are true.").v2(),
    key("filter", K::Condition, Legacy(L::Conditions), "It acts only where these hold.").v1(),
    key("activities", K::Action, List(&Entity(E::Activity)), "The activities to run, in order.").required(),
    key("on_success", K::OnSuccess, OneOrList(&Name(Referent::Step)), "The steps that follow when it succeeds."),
    key("on_failure", K::OnFailure, OneOrList(&Name(Referent::Step)), "The steps that follow when it fails."),
    DESCRIPTION, METADATA,
];

#[rustfmt::skip]
pub const ACTIVITY: &[Keyname] = &[
    key("call_operation", K::CallOperation, Entity(E::OperationCall), "Calls an operation."),
    key("set", K::Set, Map(&Value), "Writes attributes. Every value is evaluated before any is written.").scarpia(),
    key("emit", K::Emit, Entity(E::Emit), "Queues an event.").scarpia(),
    key("set_state", K::SetState, Text, "Sets the node's lifecycle state."),
    key("delegate", K::Delegate, Entity(E::WorkflowCall), "Runs a workflow that the orchestrator provides."),
    key("inline", K::Inline, Entity(E::WorkflowCall), "Runs a workflow of this service."),
];

pub const OPERATION_CALL: &[Keyname] = &[
    key("operation", K::Operation, Name(Referent::Operation), "`INTERFACE.OPERATION`.").required().shorthand(),
    INPUT_VALUES.since(Simple1_2),
];

pub const WORKFLOW_CALL: &[Keyname] = &[
    key("workflow", K::Workflow, Name(Referent::Workflow), "The workflow's name.").required().shorthand(),
    INPUT_VALUES.since(Simple1_2),
];

pub const EVENT_DEFINITION: &[Keyname] = &[
    key("payload", K::Payload, Map(&Entity(E::Property)), "The fields that it carries."),
    DESCRIPTION,
    METADATA.comment(),
];

#[rustfmt::skip]
pub const HANDLER: &[Keyname] = &[
    key("event", K::Event, Entity(E::HandlerEvent), "The event that starts it.").required().between(Scarpia1_0, Scarpia1_0),
    key("event", K::Event, OneOrList(&Entity(E::HandlerEvent)), "The event that starts it, or a list of several.").required().scarpia_1_1(),
    CONDITION, ACTION,
    key("on_failure", K::OnFailure, List(&Entity(E::Activity)), "The activities to run when an operation fails."),
    key("concurrency", K::Concurrency, Choice(&["concurrent", "serial"]), "Whether it may overlap with other handlers."),
    key("rollout", K::Rollout, Boolean, "Whether the `rollout` of its node delays it. The default is `true`.").scarpia_1_1(),
    DESCRIPTION, METADATA,
];

#[rustfmt::skip]
pub const HANDLER_EVENT: &[Keyname] = &[
    key("", K::Event, Name(Referent::Event), "A declared event, `INTERFACE.NOTIFICATION`, `created` or `deleted`.").shorthand(),
    key("changed", K::Changed, Path, "An attribute, property or artifact takes a different value."),
    key("linked", K::Linked, Name(Referent::Requirement), "A relationship of this requirement appears."),
    key("unlinked", K::Unlinked, Name(Referent::Requirement), "A relationship of this requirement goes."),
    key("every", K::Every, Value, "Another period of this duration has passed since the entity was created.").scarpia_1_1(),
    key("at", K::At, Value, "This timestamp has come, or has passed. It is raised once for each value.").scarpia_1_1(),
    key("when", K::When, Value, "This condition has become true, and has stayed so for the duration under `for`.").scarpia_1_1(),
    key("for", K::For, Value, "How long the condition under `when` must be true without a break. The default is 0.").scarpia_1_1(),
];

pub const EMIT: &[Keyname] = &[
    key("event", K::Event, Name(Referent::Event), "An event that the receiver declares.").required().shorthand(),
    key("to", K::To, Path, "The receivers. The default is `self`."),
    key("payload", K::Payload, Map(&Value), "Values for the event's fields."),
];

pub const ROLLOUT: &[Keyname] = &[
    key("batch", K::Batch, Value, "How many instances change together: a count, or a percentage such as `10%`."),
    key("pause", K::Pause, Value, "The time between two batches, in `ms`, `s`, `m` or `h`."),
    key("max_failures", K::MaxFailures, Value, "How many instances may fail before the rest is held back."),
];
