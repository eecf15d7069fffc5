//! What makes an IR a snapshot: the values that an orchestrator observed, and how far its last run came.

use std::collections::BTreeMap;

use crate::{Map, Node, Relationship, Text, Value, wire};

/// What was observed, by the id of a node, relationship or open requirement, or by `input:` and an input's name.
/// The entry `clock` has the time of the snapshot as its `value`, where the document has timers or reads the time.
///
/// An instance that is not one of the document's entities, such as one that awaits deletion, has a key that
/// starts with `old:`, and describes itself in `applied`.
pub type State = BTreeMap<Text, EntityState>;

wire! {
    /// What was observed of one entity, open requirement or open input.
    pub struct EntityState {
        ..
        /// Whether it does not exist.
        missing: bool,
        /// Its attributes.
        attributes: Map<Value>,
        /// Its properties. One that differs from the document has drifted.
        properties: Map<Value>,
        /// The state of its capabilities.
        capabilities: Map<PartState>,
        /// The state of its interfaces.
        interfaces: Map<PartState>,
        /// Of an open requirement: the id of the node that fulfils it, or the orchestrator's name for one outside.
        target: Option<Text>,
        /// Of an open requirement: the target's capability.
        capability: Option<Text>,
        /// Of an open input that is not sensitive: the value that it was given.
        #[serde(deserialize_with = "crate::present")]
        value: Option<Value>,
        /// Of a sensitive input: a label from the caller that changes when the secret does.
        version: Option<Text>,
        /// The definition that the instance really has, when a run stopped before it got that of the document.
        /// The values of this entry belong to that definition.
        applied: Option<Box<Applied>>,
        /// Of an `old:` instance: it, or an end of it, has a successor, so it can only be deleted. The number
        /// counts the runs that left such instances behind: those with one number belong together.
        retired: Option<u64>,
        /// With `applied`: for an id in that definition, the key of the instance that it means, which may be gone.
        /// An id that is not listed means the instance that retired with this one or next, or else the present one.
        bound: Map<Text>,
        /// Present while its creation is unfinished: what has succeeded, as `INTERFACE.OPERATION` or `handlers.NAME`.
        creating: Option<Vec<Text>>,
        /// Present while its deletion is unfinished: what has succeeded, in the same form.
        deleting: Option<Vec<Text>>,
        /// Paths, as a plan names them, that must be applied again whatever their value: an update of them failed,
        /// or what they read has changed.
        uncertain: Vec<Text>,
        /// Its handlers that a change of another entity has triggered and that have yet to succeed,
        /// each with the old value that the event carries.
        pending: Map<Value>,
        /// Its running timers, by the name of their handler.
        timers: Map<TimerState>,
        /// Where the orchestrator found the files of its operations.
        package: Option<Text>,
    }

    /// How far the timer of one handler has come.
    pub struct TimerState {
        ..
        /// Of `every`, and of a `when` whose condition is true: the timestamp at which it fires next.
        due: Option<Text>,
        /// Of `at`: the timestamp for which it fired last. Of `when`: true, if it has fired since its condition became true.
        fired: Option<Value>,
    }

    /// A node or a relationship as an earlier revision defined it. Its type ids and references are those of that
    /// revision, so the document may lack what they name.
    pub struct Applied {
        ..
        /// The definition, of a node.
        node: Option<Node>,
        /// The definition, of a relationship.
        relationship: Option<Relationship>,
        /// The declared name of its type.
        type_name: Option<Text>,
        /// The name of the profile that declares its type.
        type_profile: Option<Text>,
    }

    /// What was observed of a capability or an interface.
    pub struct PartState {
        ..
        /// Its attributes.
        attributes: Map<Value>,
        /// Its properties.
        properties: Map<Value>,
    }
}
