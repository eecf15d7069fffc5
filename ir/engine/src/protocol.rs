//! What goes into an engine and what comes out. Rust, the JSON lines and Python all use these types.
//!
//! Invariant: they only grow. The description of each is also that of the JSON Schema.

use std::fmt;
use std::sync::Arc;

use scarpia_ir::{Implementation, Ir, Map, Text, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What an engine is told. The first request is `start`, `deploy` or `restore`.
///
/// A time is in milliseconds from the start of 1970, in UTC.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Request {
    /// Takes the service as being there already. A snapshot goes on from its state.
    #[non_exhaustive]
    Start {
        /// The present time.
        time_ms: i64,
        /// The values of the open inputs.
        #[serde(default)]
        inputs: Map<Value>,
    },
    /// Creates the service from nothing.
    #[non_exhaustive]
    Deploy {
        /// The present time.
        time_ms: i64,
        /// The values of the open inputs.
        #[serde(default)]
        inputs: Map<Value>,
    },
    /// Goes on from a save.
    #[non_exhaustive]
    Restore {
        /// What `save` gave.
        saved: Saved,
    },
    /// Moves the clock on, and does what has fallen due.
    #[non_exhaustive]
    Time {
        /// The present time.
        time_ms: i64,
    },
    /// Sends an event.
    #[non_exhaustive]
    Send {
        /// An entity's id, or a template's name for all its instances that exist.
        to: Text,
        /// A declared event, an `Interface.notification`, or the event of a policy trigger.
        event: Text,
        /// Its fields.
        #[serde(default)]
        payload: Map<Value>,
    },
    /// Answers a call.
    #[non_exhaustive]
    Result {
        /// The call's `id`.
        id: u64,
        /// What the operation gave, unless it failed.
        #[serde(default)]
        outputs: Map<Value>,
        /// Whether it failed.
        #[serde(default)]
        failed: bool,
    },
    /// Takes in what a platform reports of an entity.
    #[non_exhaustive]
    Observe {
        /// Its id.
        entity: Text,
        /// The attributes that were seen.
        #[serde(default)]
        attributes: Map<Value>,
        /// The properties that were seen.
        #[serde(default)]
        properties: Map<Value>,
        /// Whether it does not exist.
        #[serde(default)]
        missing: bool,
    },
    /// Starts a workflow of the service.
    #[non_exhaustive]
    Run {
        /// Its name.
        workflow: Text,
        /// Its inputs.
        #[serde(default)]
        inputs: Map<Value>,
    },
    /// Moves to another revision.
    #[non_exhaustive]
    Update {
        /// The revision's IR. The default is the service that the engine was made with.
        #[serde(default)]
        #[schemars(with = "Option<Map<Value>>")]
        ir: Option<Box<Ir>>,
        /// New values of open inputs. The others keep theirs.
        #[serde(default)]
        inputs: Map<Value>,
    },
    /// Deletes everything.
    #[non_exhaustive]
    Destroy {},
    /// Asks for the present snapshot.
    #[non_exhaustive]
    Snapshot {},
    /// Asks for all that `restore` needs.
    #[non_exhaustive]
    Save {},
}

impl Request {
    /// A [`Request::Start`].
    pub fn start(time_ms: i64, inputs: Map<Value>) -> Self {
        Self::Start { time_ms, inputs }
    }

    /// A [`Request::Deploy`].
    pub fn deploy(time_ms: i64, inputs: Map<Value>) -> Self {
        Self::Deploy { time_ms, inputs }
    }

    /// A [`Request::Restore`].
    pub fn restore(saved: Saved) -> Self {
        Self::Restore { saved }
    }

    /// A [`Request::Time`].
    pub fn time(time_ms: i64) -> Self {
        Self::Time { time_ms }
    }

    /// A [`Request::Send`].
    pub fn send(to: impl Into<Text>, event: impl Into<Text>, payload: Map<Value>) -> Self {
        Self::Send { to: to.into(), event: event.into(), payload }
    }

    /// The [`Request::Result`] of a call that has succeeded.
    pub fn success(id: u64, outputs: Map<Value>) -> Self {
        Self::Result { id, outputs, failed: false }
    }

    /// The [`Request::Result`] of a call that has failed.
    pub fn failure(id: u64) -> Self {
        Self::Result { id, outputs: Map::new(), failed: true }
    }

    /// The [`Request::Observe`] of an entity that exists.
    pub fn observe(entity: impl Into<Text>, attributes: Map<Value>, properties: Map<Value>) -> Self {
        Self::Observe { entity: entity.into(), attributes, properties, missing: false }
    }

    /// The [`Request::Observe`] of an entity that does not exist.
    pub fn missing(entity: impl Into<Text>) -> Self {
        Self::Observe { entity: entity.into(), attributes: Map::new(), properties: Map::new(), missing: true }
    }

    /// A [`Request::Run`].
    pub fn run(workflow: impl Into<Text>, inputs: Map<Value>) -> Self {
        Self::Run { workflow: workflow.into(), inputs }
    }

    /// A [`Request::Update`].
    pub fn update(ir: Option<Ir>, inputs: Map<Value>) -> Self {
        Self::Update { ir: ir.map(Box::new), inputs }
    }

    /// A [`Request::Destroy`].
    pub fn destroy() -> Self {
        Self::Destroy {}
    }

    /// A [`Request::Snapshot`].
    pub fn snapshot() -> Self {
        Self::Snapshot {}
    }

    /// A [`Request::Save`].
    pub fn save() -> Self {
        Self::Save {}
    }
}

/// It shows no field, since any may hold a secret.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").finish_non_exhaustive()
    }
}

/// What a request has led to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Response {
    /// What has happened and what is to be done, in order.
    pub effects: Vec<Effect>,
    /// When to send `time` next, if anything waits for the clock.
    pub wake_ms: Option<i64>,
    /// Whether a call, a rollout or an update is under way.
    pub busy: bool,
    /// For `snapshot`: the IR with the present state.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Map<Value>>")]
    pub snapshot: Option<Ir>,
    /// For `save`: what `restore` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<Saved>,
    /// For `restore`: the calls that still await their results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_flight: Option<Vec<Call>>,
}

/// One thing that has happened, or is to be done. Only a call needs an answer.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// Run this operation, and send its result once.
    Call(Call),
    /// An instance is to be created, updated or deleted. Its calls follow.
    #[non_exhaustive]
    Begin {
        /// Its id.
        entity: Text,
        /// As in a plan's step, such as `create` or `delete`.
        op: Text,
    },
    /// What `begin` announced has ended.
    #[non_exhaustive]
    End {
        /// The instance's id.
        entity: Text,
        /// As in `begin`.
        op: Text,
        /// Whether it has succeeded.
        ok: bool,
    },
    /// A step of a plan is left out, since one before it has failed.
    #[non_exhaustive]
    Skip {
        /// The instance's id.
        entity: Text,
        /// As in `begin`.
        op: Text,
    },
    /// A `deploy`, `update`, `destroy` or `run` has ended.
    #[non_exhaustive]
    Finished {
        /// Whether all of it has succeeded.
        ok: bool,
        /// Of a `run`: the workflow's name.
        #[serde(skip_serializing_if = "Option::is_none")]
        workflow: Option<Text>,
    },
    /// A handler runs, since its condition is absent or true.
    #[non_exhaustive]
    Handler {
        /// The id of the entity that has it.
        entity: Text,
        /// Its key in the IR.
        handler: Text,
    },
    /// An attribute is written, also with the same value.
    Write(Change),
    /// A value follows its sources, a report or a new revision.
    Change(Change),
    /// The open requirement `slot` gets another target.
    Link(Change),
    /// The lifecycle state that the orchestrator keeps for an entity is set.
    #[non_exhaustive]
    SetState {
        /// The entity's id.
        entity: Text,
        /// The state, such as `started`.
        state: Text,
    },
    /// A rollout stops at its failure budget.
    #[non_exhaustive]
    HoldBack {
        /// The name of the node template.
        template: Text,
        /// The instances that it does not reach.
        entities: Vec<Text>,
    },
    /// An event has waited for an entity that the update did not create.
    #[non_exhaustive]
    Drop {
        /// The entity's id.
        entity: Text,
        /// The event's name.
        event: Text,
    },
    /// A handler, a step of a plan or an invariant is at fault. The engine goes on.
    #[non_exhaustive]
    Fault {
        /// A diagnostic code, such as `validation-failed`.
        code: Text,
        /// What is wrong, in words for people.
        message: String,
    },
}

/// An operation for the orchestrator to run.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Call {
    /// What its result names it by. No other call of this engine has it, also after a restore.
    pub id: u64,
    /// The id of the entity that has the operation.
    pub entity: Text,
    /// `Interface.name`.
    pub operation: Text,
    /// The present values of its inputs, with secrets in the clear.
    pub inputs: Map<Value>,
    /// What runs. Without it, the orchestrator supplies the behaviour, or there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Map<Value>>")]
    pub implementation: Option<Arc<Implementation>>,
    /// The inputs that derive from a secret. Never show, log or store them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sensitive: Vec<Text>,
    /// Whether it is for an instance that awaits deletion. A replacement may have the same id by now.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub old: bool,
    /// Whether `operation` is the name of a workflow that the orchestrator provides.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub delegate: bool,
}

/// It leaves out the inputs, which may hold a secret.
impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, entity, operation, .. } = self;
        let mut call = f.debug_struct("Call");
        call.field("id", id).field("entity", entity).field("operation", operation).finish_non_exhaustive()
    }
}

/// A value before and after. Unset is `null`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// The id of the entity that has it.
    pub entity: Text,
    /// A name, `interfaces.I.name`, `capabilities.C.name` or `artifacts.name`.
    pub slot: Text,
    /// The value before.
    pub old: Value,
    /// The value now.
    pub new: Value,
    /// Whether one of the two derives from a secret. That one is the string `(sensitive)`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sensitive: bool,
}

/// The whole state of an engine, as two texts that are to be stored as they are.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Saved {
    /// Everything but the secrets.
    pub state: String,
    /// The secrets in the clear, if the engine holds any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secrets: Option<String>,
}

impl Saved {
    /// Puts the parts of a save together again.
    pub fn new(state: String, secrets: Option<String>) -> Self {
        Self { state, secrets }
    }
}

/// It leaves out the secrets.
impl fmt::Debug for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Saved").field("state", &self.state).finish_non_exhaustive()
    }
}

/// Why a request is refused. It has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Error {
    /// What kind of error it is.
    pub code: ErrorCode,
    /// What is wrong, in words for people.
    pub message: String,
}

/// The kinds of error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The text is not a request.
    Malformed,
    /// The engine has not started, or has started already.
    OutOfOrder,
    /// An update is under way, and the request has to wait for its end.
    Busy,
    /// There is no such entity at present, or no such event, field, input, output or workflow.
    UnknownName,
    /// There is no such call, or it has its result already.
    UnknownCall,
    /// A value does not fit its definition, or a required one is missing.
    InvalidValue,
    /// The time is before the engine's, or outside the years 1970 to 9999.
    InvalidTime,
    /// The document does not verify.
    InvalidIr,
    /// The save is damaged, lacks its secrets, or has a version that this engine does not read.
    InvalidSave,
    /// The plan is forbidden, a workflow's precondition is not true, or the first values end in a fault.
    Refused,
}

impl Error {
    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
