//! Types and the definitions in them, flattened: each holds all that it inherits.

use std::sync::Arc;

use crate::{Expr, Implementation, Map, Omit, SourceLocation, Text, Value, wire};

/// When a value may change.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mutability {
    /// Never: a new value means a new instance. An attribute is written once.
    Immutable,
    /// Only with a new revision of the template or its inputs, in place.
    Configurable,
    /// At any time, through events.
    Mutable,
}

impl Mutability {
    /// The word that templates and the document use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Immutable => "immutable",
            Self::Configurable => "configurable",
            Self::Mutable => "mutable",
        }
    }
}

wire! {
    /// The types in use, by kind and id. Built-in data types are not listed: `string`, `integer`,
    /// `float`, `boolean`, `bytes`, `nil`, `timestamp`, `version`, `range`, `list`, `map` and `any`.
    pub struct Types {
        ..
        /// Node types.
        node: Map<Type>,
        /// Relationship types.
        relationship: Map<Type>,
        /// Capability types.
        capability: Map<Type>,
        /// Interface types.
        interface: Map<Type>,
        /// Data types.
        data: Map<Type>,
        /// Artifact types.
        artifact: Map<Type>,
        /// Group types.
        group: Map<Type>,
        /// Policy types.
        policy: Map<Type>,
    }

    /// A type of any kind. The fields that do not apply to its kind are left out.
    pub struct Type {
        ..
        /// The declared name, which is also the id unless two types share it.
        /// With `profile`, it identifies the type across revisions.
        name: Option<Text>,
        /// The name of the profile that declares it, without the version.
        profile: Option<Text>,
        /// The ids of its ancestors, the parent first. Built-in data types are not among them.
        ancestors: Vec<Text>,
        /// The type's own version.
        version: Option<Text>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata.
        metadata: Map<Value>,
        /// Where it is declared, unless it is built in.
        location: Option<SourceLocation>,
        /// Its properties; for a data type, its fields.
        properties: Map<Definition>,
        /// Its attributes.
        attributes: Map<Definition>,
        /// Of a node type: its capabilities.
        capabilities: Map<CapabilityDefinition>,
        /// Of a node type: its requirements.
        requirements: Map<RequirementDefinition>,
        /// Of a node or relationship type: the type of each interface.
        interfaces: Map<Text>,
        /// Of a node or relationship type: the events that can be sent to an instance.
        events: Map<EventDefinition>,
        /// Of an interface type: its operations.
        operations: Map<OperationDefinition>,
        /// Of an interface type: its notifications.
        notifications: Map<OperationDefinition>,
        /// Of a data type: the built-in type that its values have, or `scalar`. Without it, a value is a map of fields.
        base: Option<Text>,
        /// Of a data type based on `map`: the type of its keys.
        key_schema: Option<Arc<Schema>>,
        /// Of a data type based on `list` or `map`: the type of its entries.
        entry_schema: Option<Arc<Schema>>,
        /// Of a data type: conditions that every value meets.
        validation: Vec<Expr>,
        /// Of a scalar type: `integer` or `float`, the type of its number.
        number: Option<Text>,
        /// Of a scalar type: the canonical unit, which every value in the document has.
        unit: Option<Text>,
        /// Of a scalar type: every unit, with its size in the canonical unit.
        units: Map<Value>,
        /// Of an artifact type: the media type of its files.
        mime_type: Option<Text>,
        /// Of an artifact type: the extensions of its files.
        file_extensions: Vec<Text>,
    }

    /// The type of a key, an entry, an argument or a result.
    pub struct Schema {
        /// A built-in data type, or an id in `types.data`.
        #[serde(rename = "type")]
        always type_id: Text,
        ..
        /// Of a map: the type of its keys. The default is that of the data type, or else `string`.
        key_schema: Option<Arc<Schema>>,
        /// Of a list or map: the type of its entries. The default is that of the data type, or else `any`.
        entry_schema: Option<Arc<Schema>>,
        /// Conditions that a value meets, besides those of the data type.
        validation: Vec<Expr>,
        /// Definitions that take the place of the data type's fields of the same name. Since 1.1.
        fields: Map<Definition>,
    }

    /// A property, attribute, field, parameter or input, as declared.
    pub struct Definition {
        /// A built-in data type, or an id in `types.data`.
        #[serde(rename = "type")]
        always type_id: Text,
        ..
        /// Of a map: the type of its keys.
        key_schema: Option<Arc<Schema>>,
        /// Of a list or map: the type of its entries.
        entry_schema: Option<Arc<Schema>>,
        /// Conditions that a value meets, besides those of the data type.
        validation: Vec<Expr>,
        /// Definitions that take the place of the data type's fields of the same name. Since 1.1.
        fields: Map<Definition>,
        /// Whether it must have a value.
        required: bool,
        /// When the value may change. A field of a data type that states none follows the slot that holds it.
        mutability: Option<Mutability>,
        /// Whether the value is a secret. A sensitive input has no `value` or `default`.
        sensitive: bool,
        /// What a value that arrives at run time falls back on. Values in the document have their defaults filled in.
        #[serde(deserialize_with = "crate::present")]
        default: Option<Value>,
        /// Of an input: the value that the service was compiled with.
        #[serde(deserialize_with = "crate::present")]
        value: Option<Value>,
        /// Of an attribute: the only changes that it may make. They need the feature `transitions`.
        transitions: Vec<Transition>,
        /// How far it can be relied on, such as `experimental` or `deprecated`. Since 1.1.
        status: Option<Text>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata.
        metadata: Map<Value>,
    }

    /// The values that may follow one value of an attribute. The same value again is always fine.
    pub struct Transition {
        /// The present value.
        always from: Value,
        /// Those that may follow.
        always to: Vec<Value>,
        ..
    }

    /// A capability of a node type, with that type's refinements.
    pub struct CapabilityDefinition {
        /// An id in `types.capability`.
        #[serde(rename = "type")]
        always type_id: Text,
        ..
        /// Its properties.
        properties: Map<Definition>,
        /// Its attributes.
        attributes: Map<Definition>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata. Since 1.1.
        metadata: Map<Value>,
    }

    /// A requirement of a node type.
    pub struct RequirementDefinition {
        /// The fewest relationships that a node has for it.
        always min: u64,
        ..
        /// The most. Without it, there is no bound.
        max: Option<u64>,
        /// The type of the target capability.
        capability_type: Option<Text>,
        /// The type of the target node.
        node_type: Option<Text>,
        /// The type of the relationship.
        relationship_type: Option<Text>,
        /// The author's description.
        description: Option<Text>,
    }

    /// An event that can be sent to an entity.
    pub struct EventDefinition {
        ..
        /// The fields that it carries.
        payload: Map<Definition>,
        /// The author's description.
        description: Option<Text>,
    }

    /// An operation or notification of an interface type.
    pub struct OperationDefinition {
        ..
        /// What it takes, the interface's own inputs included.
        inputs: Map<Definition>,
        /// What it gives.
        outputs: Map<Definition>,
        /// The author's description.
        description: Option<Text>,
    }

    /// A declared function. The orchestrator runs it.
    pub struct Function {
        ..
        /// The first that fits the arguments applies.
        signatures: Vec<Signature>,
        /// The author's description.
        description: Option<Text>,
        /// The author's metadata. Since 1.1.
        metadata: Map<Value>,
    }

    /// One way to call a declared function.
    pub struct Signature {
        ..
        /// The arguments that every call has.
        arguments: Vec<Schema>,
        /// The arguments that may follow.
        optional_arguments: Vec<Schema>,
        /// Whether the last argument may repeat.
        variadic: bool,
        /// The type of the result. Without it, any.
        result: Option<Schema>,
        /// What computes it.
        implementation: Option<Implementation>,
    }
}

impl Omit for Types {
    fn is_omitted(&self) -> bool {
        false
    }
}

impl Definition {
    /// The type with its key and entry types and its validation.
    pub fn schema(&self) -> Schema {
        Schema {
            type_id: self.type_id.clone(),
            key_schema: self.key_schema.clone(),
            entry_schema: self.entry_schema.clone(),
            validation: self.validation.clone(),
            fields: self.fields.clone(),
        }
    }
}
