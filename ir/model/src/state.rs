//! What makes an IR a snapshot: the values that an orchestrator observed.

use std::collections::BTreeMap;

use crate::{Map, Text, Value, wire};

/// What was observed, by the id of a node, relationship or open requirement, or by `input:` and an input's name.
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
