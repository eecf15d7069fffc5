//! The plan document: what `scarpia plan --format json` prints.

use std::collections::BTreeMap;
use std::io::{self, Write};

use scarpia_ir::{EventKind, Map, Ref, Text, Value};
use schemars::JsonSchema;
use serde::Serialize;

/// The feature of a plan that has `moved`.
pub(crate) const MOVES: &str = "moves";

/// The lowest format version that says everything about a plan.
pub(crate) fn version(requires: &[Text], notes: &[Text]) -> &'static str {
    match (requires, notes) {
        ([], []) => "1.0",
        ([], _) => "1.1",
        _ => "2.0",
    }
}

/// The steps from one graph to another.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Plan {
    /// `MAJOR.MINOR`. Readers refuse an unknown major version, and skip unknown fields.
    pub plan_version: Text,
    /// Since 2.0: the features that the plan uses. Readers refuse one that they do not know. It is `moves`, or a
    /// feature of the IR that a definition under `changes` needs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<Text>,
    /// How many nodes have each logical `op`. `same` is always there, and the others unless they are 0.
    pub summary: BTreeMap<Op, usize>,
    /// Since 1.1: what the plan had to assume, in words for people.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Text>,
    /// By old id, the new id of each node, relationship and open requirement that is renamed before the first step.
    /// Every step uses the new ids. It needs the feature `moves`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub moved: BTreeMap<Text, Text>,
    /// In an order in which they can run, wave by wave.
    pub steps: Vec<Step>,
}

impl Plan {
    /// Whether anything would change.
    pub fn has_changes(&self) -> bool {
        !self.moved.is_empty() || self.steps.iter().any(|step| step.op.is_change())
    }

    /// Writes the document with one step a line, so that line-based tools can work with it.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{{\n  \"plan_version\": \"{}\",", self.plan_version)?;
        if !self.requires.is_empty() {
            writeln!(out, "  \"requires\": {},", serde_json::to_string(&self.requires)?)?;
        }
        writeln!(out, "  \"summary\": {},", serde_json::to_string(&self.summary)?)?;
        if !self.notes.is_empty() {
            writeln!(out, "  \"notes\": {},", serde_json::to_string(&self.notes)?)?;
        }
        if !self.moved.is_empty() {
            writeln!(out, "  \"moved\": {},", serde_json::to_string(&self.moved)?)?;
        }
        out.write_all(b"  \"steps\": [")?;
        let mut line = Vec::new();
        for (at, step) in self.steps.iter().enumerate() {
            line.clear();
            line.extend(if at == 0 { &b"\n    "[..] } else { b",\n    " });
            serde_json::to_writer(&mut line, step)?;
            out.write_all(&line)?;
        }
        out.write_all(b"\n  ]\n}\n")
    }
}

/// What a step does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Op {
    /// Nothing.
    #[default]
    Same,
    /// Creates an entity that is new or missing, or finishes its creation.
    Create,
    /// Changes an entity in place.
    Update,
    /// Stands for a `create-replacement` and a `delete-replaced`, and calls nothing itself.
    Replace,
    /// Creates the instance that takes the place of another.
    CreateReplacement,
    /// Deletes an instance whose place another takes.
    DeleteReplaced,
    /// Deletes an entity that is gone.
    Delete,
    /// Looks up a node that exists elsewhere.
    Read,
    /// Looks up a node that takes the place of an owned instance.
    ReadReplacement,
    /// Waits between two batches of a rollout.
    Barrier,
}

impl Op {
    /// The name in the document.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Create => "create",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::CreateReplacement => "create-replacement",
            Self::DeleteReplaced => "delete-replaced",
            Self::Delete => "delete",
            Self::Read => "read",
            Self::ReadReplacement => "read-replacement",
            Self::Barrier => "barrier",
        }
    }

    /// Whether it changes an entity.
    pub fn is_change(self) -> bool {
        !matches!(self, Self::Same | Self::Read | Self::Barrier)
    }

    /// Whether it brings an instance into being.
    pub fn creates(self) -> bool {
        matches!(self, Self::Create | Self::CreateReplacement)
    }

    /// Whether it ends an instance.
    pub fn deletes(self) -> bool {
        matches!(self, Self::Delete | Self::DeleteReplaced)
    }
}

/// What a step is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A node.
    #[default]
    Node,
    /// A relationship.
    Relationship,
    /// The instances of a node template.
    Rollout,
}

/// One step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Step {
    /// Unique in the plan. Treat it as opaque.
    pub id: Text,
    /// What it does.
    pub op: Op,
    /// What `entity` is.
    pub kind: Kind,
    /// The id of a node or relationship: in the old graph for a deletion, and else in the new one.
    /// Of a barrier: the name of the node template.
    pub entity: Text,
    /// Of a relationship: its source, its requirement and its target, by which it is matched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Text>,
    /// See `source`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requirement: Option<Text>,
    /// See `source`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Text>,
    /// The steps that must succeed first. It is the whole truth about order.
    pub after: Vec<Text>,
    /// From 0. Steps of one wave can run together.
    pub wave: usize,
    /// Why, in words for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Text>,
    /// What differs. A creation lists the values that it starts with.
    pub changes: Vec<Change>,
    /// The lifecycle operations to call, in order.
    pub operations: Vec<Call>,
    /// The events that it raises and that a handler listens for: before the operations of a deletion, and else after.
    pub events: Vec<Event>,
    /// The batch of a rollout that it belongs to, from 1. Of a barrier: the batch before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<usize>,
    /// Of a barrier: how long to wait, in milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pause_ms: Option<u64>,
    /// Of a barrier: how many instances may have failed, in all the batches so far, for the rollout to go on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_failures: Option<u64>,
    /// Of a step about an old instance that a stopped run left behind: its key in the snapshot's `state`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance: Option<Text>,
}

/// One difference.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Change {
    /// From the entity, such as `properties.disk.size`, `properties.labels["a.b"]` or `artifacts.model`.
    pub path: Text,
    /// What is there.
    pub old: Tagged,
    /// What will be there.
    pub new: Tagged,
    /// Whether this difference alone needs a new instance.
    pub forces_replacement: bool,
    /// Of a definition: the old and the new one as the lines that the text form shows.
    #[serde(skip)]
    pub(crate) wording: Option<Box<[Vec<String>; 2]>>,
}

/// A value as a plan can show it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(tag = "kind", content = "value", rename_all = "lowercase")]
pub enum Tagged {
    /// It is known.
    Value(Value),
    /// Only run time knows it.
    Unknown,
    /// It derives from a secret.
    Sensitive,
    /// There is none.
    Unset,
}

impl Tagged {
    /// The value if it is known; unset is `null`.
    pub fn known(&self) -> Option<Value> {
        match self {
            Self::Value(value) => Some(value.clone()),
            Self::Unset => Some(Value::Null),
            Self::Unknown | Self::Sensitive => None,
        }
    }
}

impl From<Option<Value>> for Tagged {
    fn from(known: Option<Value>) -> Self {
        match known {
            Some(Value::Null) => Self::Unset,
            Some(value) => Self::Value(value),
            None => Self::Unknown,
        }
    }
}

/// A call of a lifecycle operation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Call {
    /// The step's own entity, or a relationship whose operation is woven into a node's lifecycle.
    pub entity: Text,
    /// The interface's name.
    pub interface: Text,
    /// The operation's name.
    pub operation: Text,
}

/// An event that a step raises.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Event {
    /// `changed`, `created`, `deleted`, `linked` or `unlinked`.
    pub kind: EventKind,
    /// The entity that it is about. Of `linked` and `unlinked`: the relationship's source.
    pub entity: Text,
    /// Of `linked` and `unlinked`: the requirement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Text>,
    /// Of `changed`: the slot or artifact, as the handlers name it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<Ref>,
    /// Of `changed`: the same, as a path from the entity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<Text>,
    /// `old` and `new`, or `target`. A `changed` event is not raised if run time finds that the two are equal.
    pub payload: Map<Tagged>,
    /// The handlers that listen for it.
    pub handlers: Vec<Listener>,
}

/// A handler of an entity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Listener {
    /// The entity's id.
    pub entity: Text,
    /// The handler's name.
    pub handler: Text,
}
