//! The entities of the graph, and the slots that hold their values.

use std::sync::Arc;

use crate::{
    Expr, Handler, Interface, Invariant, Map, Mutability, Ref, Rollout, Schema, SourceLocation, Text, Value, wire,
};

/// In which order a node is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Replace {
    /// The new instance is created before the old one is deleted.
    CreateFirst,
    /// Two instances cannot coexist.
    DeleteFirst,
}

/// Why a requirement is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OpenReason {
    /// Its target is outside this service.
    #[default]
    External,
    /// The choice needs data that only run time has, and is made once.
    RunTime,
    /// The choice reads mutable data, and is made again whenever that changes.
    Mutable,
}

wire! {
    /// A property, attribute, operation input or output. It has a `value`, an `expr`, or neither: then it is unset.
    pub struct Slot {
        /// A built-in data type, or an id in `types.data`.
        #[serde(rename = "type")]
        always type_id: Text,
        ..
        /// Of a map: the type of its keys.
        key_schema: Option<Arc<Schema>>,
        /// Of a list or map: the type of its entries.
        entry_schema: Option<Arc<Schema>>,
        /// Stated for every property and attribute.
        mutability: Option<Mutability>,
        /// Whether the value derives from a secret. It must not be shown or stored.
        sensitive: bool,
        /// The value, with defaults filled in at every depth. Of an attribute: its initial value.
        #[serde(deserialize_with = "crate::present")]
        value: Option<Value>,
        /// What only run time can know. A property follows it; an attribute starts with it.
        expr: Option<Expr>,
        /// Of an output: the author's description.
        description: Option<Text>,
    }

    /// One instance of a node template.
    pub struct Node {
        /// Unique among all entities. Treat it as opaque.
        always id: Text,
        /// The node template's name.
        always template: Text,
        /// Which of the template's instances this is, from 0.
        always index: u64,
        /// An id in `types.node`.
        #[serde(rename = "type")]
        always type_id: Text,
        ..
        /// The substituted node that this one is a part of.
        parent: Option<Text>,
        /// The nodes that must exist first. They come earlier in `nodes`.
        depends_on: Vec<Text>,
        /// `select`: the node exists elsewhere. `substitute`: another service provides it. None, or `create`: it is created.
        directives: Vec<Text>,
        /// The node exists only while this is true, and so do its relationships. It needs the feature `exists`.
        exists: Option<Expr>,
        /// Of a selected node: must hold for the node that is chosen, which its own id stands for.
        filter: Option<Expr>,
        /// Its properties.
        properties: Map<Slot>,
        /// Its attributes. A name that is also a property's is a slot of its own.
        attributes: Map<Slot>,
        /// What other nodes can require of it.
        capabilities: Map<Capability>,
        /// Its operations, notifications and interface state.
        interfaces: Map<Interface>,
        /// Its files.
        artifacts: Map<Artifact>,
        /// What it does on which event.
        handlers: Map<Handler>,
        /// How one change spreads over the instances of its template.
        rollout: Option<Arc<Rollout>>,
        /// The default is `create-first`.
        replace: Option<Replace>,
        /// What must hold of it while it exists, by name. They need the feature `invariants`.
        invariants: Map<Invariant>,
        /// Whether a plan that deletes or replaces it is refused. Since 1.1.
        protect: bool,
        /// The name that its template had in an earlier revision. Since 1.1.
        moved_from: Option<Text>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata.
        metadata: Map<Value>,
        /// Where its template is declared.
        location: Option<SourceLocation>,
    }

    /// A capability of a node.
    pub struct Capability {
        /// An id in `types.capability`.
        #[serde(rename = "type")]
        always type_id: Text,
        ..
        /// Its properties.
        properties: Map<Slot>,
        /// Its attributes.
        attributes: Map<Slot>,
        /// Where relationships to it may come from: `internal`, `external`.
        directives: Vec<Text>,
    }

    /// A file that belongs to a node or implements an operation.
    pub struct Artifact {
        /// A URL, a path in `repository`, or a path from the root of the package.
        always file: Text,
        ..
        /// An id in `types.artifact`.
        #[serde(rename = "type")]
        type_id: Option<Text>,
        /// An id in `repositories`.
        repository: Option<Text>,
        /// `sha256:…` of the file at compile time, or `ALGORITHM:CHECKSUM` as the author states it. Without it, unknown.
        digest: Option<Text>,
        /// The author's version of the file.
        version: Option<Text>,
        /// Where the file goes on the node.
        deploy_path: Option<Text>,
        /// Its properties.
        properties: Map<Slot>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata.
        metadata: Map<Value>,
    }

    /// A fulfilled requirement.
    pub struct Relationship {
        /// Unique among all entities. Treat it as opaque.
        always id: Text,
        /// The node that has the requirement.
        always source: Text,
        /// The requirement's name.
        always requirement: Text,
        /// The node that fulfils it.
        always target: Text,
        ..
        /// Which of the requirement's relationships this is, from 0.
        index: Option<u64>,
        /// An id in `types.relationship`, unless the template names no type.
        #[serde(rename = "type")]
        type_id: Option<Text>,
        /// The target's capability, unless the requirement asks for none.
        capability: Option<Text>,
        /// Whether the source runs on the target, and so is replaced with it.
        hosting: bool,
        /// How much it takes of each property of the target's capability.
        allocation: Map<Value>,
        /// Its properties.
        properties: Map<Slot>,
        /// Its attributes.
        attributes: Map<Slot>,
        /// Its operations, notifications and interface state.
        interfaces: Map<Interface>,
        /// What it does on which event.
        handlers: Map<Handler>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata.
        metadata: Map<Value>,
    }

    /// One relationship whose target only run time can choose. Once it is fulfilled, the relationship has this id.
    /// The open requirements of one source and name take different targets.
    pub struct OpenRequirement {
        /// Unique among all entities. Treat it as opaque.
        always id: Text,
        /// The node that has the requirement.
        always source: Text,
        /// The requirement's name.
        always requirement: Text,
        /// Which of the requirement's relationships this is, from 0.
        always index: u64,
        /// Why it is open.
        always reason: OpenReason,
        ..
        /// Whether the service is valid without it.
        optional: bool,
        /// Where to look for a target, in order: `internal`, `external`.
        directives: Vec<Text>,
        /// The target has this type, or one derived from it.
        node_type: Option<Text>,
        /// The target's capability has this type, or one derived from it.
        capability_type: Option<Text>,
        /// The target's capability has this name.
        capability: Option<Text>,
        /// Must be true of the target, which references through this requirement read.
        filter: Option<Expr>,
        /// What `filter` reads.
        reads: Vec<Ref>,
        /// The nodes of this service that fit but for `filter`, in the order in which to try them.
        candidates: Vec<Candidate>,
        /// How much it takes of each property of the target's capability.
        allocation: Map<Expr>,
        /// An id in `types.relationship`, unless the template names no type.
        #[serde(rename = "type")]
        type_id: Option<Text>,
        /// Whether the source runs on the target.
        hosting: bool,
        /// The relationship's properties.
        properties: Map<Slot>,
        /// The relationship's attributes.
        attributes: Map<Slot>,
        /// The relationship's interfaces.
        interfaces: Map<Interface>,
        /// The relationship's handlers, which run while it is fulfilled.
        handlers: Map<Handler>,
    }

    /// A node that may fulfil an open requirement.
    pub struct Candidate {
        /// The node's id.
        always node: Text,
        ..
        /// Its capability that fits.
        capability: Option<Text>,
    }

    /// A named set of nodes.
    pub struct Group {
        /// Unique among all entities. Treat it as opaque.
        always id: Text,
        /// The group's name.
        always name: Text,
        /// An id in `types.group`.
        #[serde(rename = "type")]
        always type_id: Text,
        ..
        /// The ids of its nodes.
        members: Vec<Text>,
        /// Its properties.
        properties: Map<Slot>,
        /// Its attributes.
        attributes: Map<Slot>,
        /// Its interfaces.
        interfaces: Map<Interface>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata.
        metadata: Map<Value>,
    }

    /// A policy. Its triggers are handlers of the nodes that it targets.
    pub struct Policy {
        /// Unique among all entities. Treat it as opaque.
        always id: Text,
        /// The policy's name.
        always name: Text,
        /// An id in `types.policy`.
        #[serde(rename = "type")]
        always type_id: Text,
        ..
        /// The ids of the nodes that it applies to, the members of `groups` included.
        targets: Vec<Text>,
        /// The ids of the groups that it applies to.
        groups: Vec<Text>,
        /// Its properties.
        properties: Map<Slot>,
        /// Its triggers, when it targets no node.
        handlers: Map<Handler>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata.
        metadata: Map<Value>,
    }
}

impl Slot {
    /// The type with its key and entry types.
    pub fn schema(&self) -> Schema {
        Schema {
            type_id: self.type_id.clone(),
            key_schema: self.key_schema.clone(),
            entry_schema: self.entry_schema.clone(),
            validation: Vec::new(),
            fields: Map::new(),
        }
    }
}
