//! What entities do: operations, event handlers, workflows and rollout.

use std::sync::Arc;

use crate::{Artifact, Definition, Expr, Map, Ref, Schema, Slot, SourceLocation, Text, Value, wire};

/// What raises an event.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EventKind {
    /// The event `name` of the entity's type is sent to it, from outside or by `emit`.
    #[default]
    Declared,
    /// The notification `name` of the entity's `interface` arrives.
    Notification,
    /// Something outside sends `name`, which no type declares. Its payload has no type.
    External,
    /// The slot or artifact `subject` takes a different value. The payload is `old` and `new`.
    Changed,
    /// The entity enters the graph.
    Created,
    /// The entity leaves the graph.
    Deleted,
    /// A relationship of the requirement `name` appears. The payload is `target`, a node's id.
    Linked,
    /// A relationship of the requirement `name` goes. The payload is `target`, a node's id.
    Unlinked,
    /// Another `duration_ms` has passed since the entity was created. It needs the feature `timers`.
    Every,
    /// The time that `expr` gives has come, once for each value. It needs the feature `timers`.
    At,
    /// `expr` has been true for `duration_ms` without a break. It needs the feature `timers`.
    When,
}

/// Whether a handler may overlap with others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Concurrency {
    /// It may overlap with any handler, itself included.
    #[default]
    Concurrent,
    /// It locks its own entity and each that it writes, against other serial handlers.
    Serial,
}

/// One thing that a handler or a workflow step does.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case", try_from = "AnyActivity")]
#[schemars(!try_from)]
#[non_exhaustive]
pub enum Activity {
    /// Evaluates every value, then writes them.
    Set(Vec<Assignment>),
    /// Queues an event.
    Emit(Emit),
    /// Calls an operation.
    CallOperation(OperationCall),
    /// Sets the lifecycle state that the orchestrator keeps for the entity.
    SetState(Text),
    /// Runs a workflow that the orchestrator provides.
    Delegate(WorkflowCall),
    /// Runs one of `workflows`.
    Inline(WorkflowCall),
}

/// The keys of every form at once: serde's own reading of an enum would refuse an unknown field beside the key.
#[derive(serde::Deserialize)]
struct AnyActivity {
    set: Option<Vec<Assignment>>,
    emit: Option<Emit>,
    call_operation: Option<OperationCall>,
    set_state: Option<Text>,
    delegate: Option<WorkflowCall>,
    inline: Option<WorkflowCall>,
}

impl TryFrom<AnyActivity> for Activity {
    type Error = &'static str;

    fn try_from(any: AnyActivity) -> Result<Self, Self::Error> {
        crate::only([
            any.set.map(Self::Set),
            any.emit.map(Self::Emit),
            any.call_operation.map(Self::CallOperation),
            any.set_state.map(Self::SetState),
            any.delegate.map(Self::Delegate),
            any.inline.map(Self::Inline),
        ])
        .ok_or("an activity has exactly one of `set`, `emit`, `call_operation`, `set_state`, `delegate` and `inline`")
    }
}

wire! {
    /// An interface of an entity.
    pub struct Interface {
        ..
        /// An id in `types.interface`, unless the template names no type.
        #[serde(rename = "type")]
        type_id: Option<Text>,
        /// Its own state.
        attributes: Map<Slot>,
        /// What can be called.
        operations: Map<Operation>,
        /// What can arrive.
        notifications: Map<Operation>,
    }

    /// An operation or notification.
    pub struct Operation {
        ..
        /// What runs. Without it, the orchestrator supplies the behaviour, or there is none.
        implementation: Option<Arc<Implementation>>,
        /// What it takes, the interface's own inputs included.
        inputs: Map<Slot>,
        /// What it gives.
        outputs: Map<Output>,
    }

    /// The files that implement an operation, a notification, a workflow or a function.
    pub struct Implementation {
        ..
        /// The file that runs.
        primary: Option<Artifact>,
        /// The files that it needs.
        dependencies: Vec<Artifact>,
        /// How long it may take, in seconds.
        timeout: Option<u64>,
        /// Where it runs: `SELF`, `HOST`, `SOURCE`, `TARGET` or `ORCHESTRATOR`.
        host: Option<Text>,
    }

    /// A value that an operation, a notification or a workflow gives.
    pub struct Output {
        /// A built-in data type, or an id in `types.data`.
        #[serde(rename = "type")]
        always type_id: Text,
        ..
        /// Of a map: the type of its keys.
        key_schema: Option<Arc<Schema>>,
        /// Of a list or map: the type of its entries.
        entry_schema: Option<Arc<Schema>>,
        /// The attribute that stores it. For a notification, a handler of the entity does this write.
        to: Option<Ref>,
        /// The keys and indexes that lead to the part of the attribute that is written.
        path: Vec<Value>,
    }

    /// What an entity does on an event.
    pub struct Handler {
        /// What starts it.
        always event: Event,
        /// Run in order.
        always action: Vec<Activity>,
        /// Whether it may overlap with others.
        always concurrency: Concurrency,
        ..
        /// The action runs only if this is true.
        condition: Option<Expr>,
        /// Events outside this time start nothing. Since 1.1.
        schedule: Option<Arc<Schedule>>,
        /// The time over which `condition` is evaluated, in seconds. Since 1.1.
        period: Option<f64>,
        /// How many evaluations over the period must hold. Since 1.1.
        evaluations: Option<u64>,
        /// The statistic that combines the evaluations, such as `average`. Since 1.1.
        method: Option<Text>,
        /// Whether it runs at once, whatever the `rollout` of its node. It needs the feature `immediate`.
        immediate: bool,
        /// Run when an operation of the action fails.
        on_failure: Vec<Activity>,
        /// Every slot and artifact that it names, in the inputs of the operations that it calls too.
        reads: Vec<Ref>,
        /// Every attribute that it may write, through the outputs of the operations that it calls too.
        writes: Vec<Ref>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata. Since 1.1.
        metadata: Map<Value>,
        /// Where it is declared.
        location: Option<SourceLocation>,
    }

    /// When a handler is active. An end that is left out is open.
    pub struct Schedule {
        ..
        /// A timestamp.
        start_time: Option<Text>,
        /// A timestamp.
        end_time: Option<Text>,
    }

    /// The event that starts a handler.
    pub struct Event {
        /// What raises it.
        always kind: EventKind,
        ..
        /// The event, notification or requirement.
        name: Option<Text>,
        /// Of a notification: its interface.
        interface: Option<Text>,
        /// Of a change: the slot or artifact.
        subject: Option<Ref>,
        /// Of `at`: the timestamp. Of `when`: the condition.
        expr: Option<Expr>,
        /// Of `every`: the period. Of `when`: how long the condition must hold, if that is more than 0.
        duration_ms: Option<u64>,
        /// The fields of the variable `event`.
        payload: Map<Definition>,
    }

    /// One write.
    pub struct Assignment {
        /// The attribute.
        always to: Ref,
        /// Its new value.
        always value: Expr,
        ..
        /// The keys and indexes that lead to the part of the attribute that is written.
        path: Vec<Value>,
        /// Only the entry of the map with this key is written, and an unset value removes it.
        /// It needs the feature `collections`.
        key: Option<Expr>,
    }

    /// A condition that is not false whenever events have settled.
    pub struct Invariant {
        /// The condition.
        always condition: Expr,
        ..
        /// Where it is declared.
        location: Option<SourceLocation>,
    }

    /// An event that a handler sends.
    pub struct Emit {
        /// An event that the type of every receiver declares.
        always event: Text,
        ..
        /// The ids of the receivers.
        to: Vec<Text>,
        /// More receivers, past open requirements: references that name no member.
        to_open: Vec<Ref>,
        /// The fields that it carries.
        payload: Map<Expr>,
    }

    /// A call of an operation.
    pub struct OperationCall {
        /// The entity that has the interface.
        always entity: Text,
        /// The interface's name.
        always interface: Text,
        /// The operation's name.
        always operation: Text,
        ..
        /// These replace the operation's own inputs of the same name.
        inputs: Map<Expr>,
    }

    /// A call of a workflow.
    pub struct WorkflowCall {
        /// The workflow's name.
        always workflow: Text,
        ..
        /// Its inputs.
        inputs: Map<Expr>,
    }

    /// How one change spreads over the instances of a template.
    pub struct Rollout {
        /// How many instances change together: at least 1. A percentage is already worked out.
        always batch: u64,
        /// The time between two batches, in milliseconds.
        always pause_ms: u64,
        /// How many instances may fail in all. After one more, later batches are held back.
        always max_failures: u64,
        ..
    }

    /// An imperative workflow.
    pub struct Workflow {
        ..
        /// The fields of the variable `inputs`.
        inputs: Map<Definition>,
        /// It starts only if this is true.
        precondition: Option<Expr>,
        /// Those that no other step names start first.
        steps: Map<WorkflowStep>,
        /// In place of steps: a file in another workflow language.
        implementation: Option<Arc<Implementation>>,
        /// What it gives.
        outputs: Map<Output>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata.
        metadata: Map<Value>,
    }

    /// A step of a workflow.
    pub struct WorkflowStep {
        ..
        /// What it does on each entity that it targets.
        tasks: Vec<WorkflowTask>,
        /// The steps that follow when it succeeds.
        on_success: Vec<Text>,
        /// The steps that follow when it fails.
        on_failure: Vec<Text>,
        /// Where the operations that it calls run, such as `SOURCE` or `TARGET`. Since 1.1.
        host: Option<Text>,
        /// The author's description. Since 1.1.
        description: Option<Text>,
        /// The author's metadata. Since 1.1.
        metadata: Map<Value>,
    }

    /// What a workflow step does on one entity.
    pub struct WorkflowTask {
        /// The entity's id.
        always entity: Text,
        ..
        /// The activities run only if this is true.
        condition: Option<Expr>,
        /// Run in order.
        activities: Vec<Activity>,
    }
}
