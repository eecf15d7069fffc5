//! The definitions inside types: properties, parameters, capabilities, requirements, interfaces and artifacts.

use super::{DESCRIPTION, Entity as E, Key as K, Keyname, Legacy as L, METADATA, Referent, Shape::*, TypeKind as T};
use super::{key, type_name};
use crate::Dialect::{Simple1_2, Simple1_3};

macro_rules! rows {
    ($($name:ident = $row:expr;)*) => { $(pub const $name: Keyname = $row;)* };
}
pub(super) use rows;

rows! {
    PROPERTIES = key("properties", K::Properties, Map(&Entity(E::Property)), "The values that an author sets.");
    ATTRIBUTES = key("attributes", K::Attributes, Map(&Entity(E::Attribute)), "The values that run time reports.");
    CAPABILITIES = key("capabilities", K::Capabilities, Map(&Entity(E::CapabilityDefinition)), "What a node offers to others.");
    REQUIREMENTS = key("requirements", K::Requirements, NamedList(&Entity(E::RequirementDefinition)), "What a node needs of others.");
    INTERFACES = key("interfaces", K::Interfaces, Map(&Entity(E::InterfaceDefinition)), "Its operations and notifications.");
    ARTIFACTS = key("artifacts", K::Artifacts, Map(&Entity(E::Artifact)), "Its files.");
    INPUTS = key("inputs", K::Inputs, Map(&Entity(E::Parameter)), "The values that it takes.");
    OUTPUTS = key("outputs", K::Outputs, Map(&Entity(E::MappedOutput)), "The values that it gives, and the attributes that store them.").since(Simple1_3);
    OPERATIONS = key("operations", K::Operations, Map(&Entity(E::OperationDefinition)), "What can be called.").since(Simple1_3);
    NOTIFICATIONS = key("notifications", K::Notifications, Map(&Entity(E::OperationDefinition)), "What can arrive from outside.").since(Simple1_3);
    IMPLEMENTED_BY = key("implementation", K::Implementation, Entity(E::Implementation), "The files that implement it.");
    VALIDATION = key("validation", K::Validation, Value, "A condition that every value meets.").v2();
    CONSTRAINTS = key("constraints", K::Validation, Legacy(L::Constraints), "Conditions that every value meets.").v1();
    KEY_SCHEMA = key("key_schema", K::KeySchema, Entity(E::Schema), "Of a map: the type of its keys.").since(Simple1_3);
    ENTRY_SCHEMA = key("entry_schema", K::EntrySchema, Entity(E::Schema), "Of a list or map: the type of its entries.");
    VALID_SOURCE_NODES = key("valid_source_node_types", K::ValidSourceTypes, List(&type_name(T::Node)), "The node types that a relationship may come from.").v2();
    VALID_SOURCES = key("valid_source_types", K::ValidSourceTypes, List(&type_name(T::Node)), "The node types that a relationship may come from.").v1();
    VALID_RELATIONSHIPS = key("valid_relationship_types", K::ValidRelationshipTypes, List(&type_name(T::Relationship)), "The relationship types that may target it.").v2();
    NODE_FILTER = key("node_filter", K::Filter, Value, "A condition that the chosen node meets.").v2();
    LEGACY_NODE_FILTER = key("node_filter", K::Filter, Legacy(L::NodeFilter), "Constraints that the chosen node meets.").v1();
    TYPE = key("type", K::Type, type_name(T::Data), "The data type of its values.");
    REQUIRED = key("required", K::Required, Boolean, "Whether it must have a value. The default is `true`.");
    DEFAULT = key("default", K::Default, Value, "The value that it has unless it is given one.");
    VALUE = key("value", K::Value, Value, "A fixed value, which nothing can replace.");
    STATUS = key("status", K::Status, Text, "How far it can be relied on: `supported`, `unsupported`, `experimental` or `deprecated`.");
    MUTABILITY = key("mutability", K::Mutability, Choice(&["immutable", "configurable", "mutable"]), "When its value may change.").scarpia();
    EXTERNAL_SCHEMA = key("external-schema", K::Inert, Data, "A schema in another language, which Scarpia does not read.").between(Simple1_2, Simple1_3);
}

pub const SCHEMA: &[Keyname] =
    &[TYPE.shorthand(), DESCRIPTION.comment(), METADATA.comment(), VALIDATION, CONSTRAINTS, KEY_SCHEMA, ENTRY_SCHEMA];

#[rustfmt::skip]
pub const PROPERTY: &[Keyname] = &[
    TYPE, DESCRIPTION, REQUIRED, DEFAULT, VALUE.shorthand(), VALIDATION, CONSTRAINTS, ENTRY_SCHEMA, KEY_SCHEMA,
    MUTABILITY, STATUS, METADATA, EXTERNAL_SCHEMA,
    key("properties", K::Properties, Map(&Entity(E::Property)), "Refines fields of its data type. It is not in the standard.").v2(),
];

#[rustfmt::skip]
pub const ATTRIBUTE: &[Keyname] = &[
    TYPE, DESCRIPTION, key("default", K::Default, Value, "Its initial value.").shorthand(), VALIDATION, ENTRY_SCHEMA,
    KEY_SCHEMA, MUTABILITY, STATUS, METADATA,
    key("transitions", K::Transitions, Data, "For each value, the list of those that may follow it.").scarpia_1_1(),
    CONSTRAINTS.between(Simple1_3, Simple1_3),
];

#[rustfmt::skip]
pub const INPUT: &[Keyname] = &[
    TYPE, DESCRIPTION, REQUIRED, DEFAULT, VALUE.shorthand(), VALIDATION, CONSTRAINTS, ENTRY_SCHEMA, KEY_SCHEMA, STATUS,
    key("sensitive", K::Sensitive, Boolean, "Whether it is a secret, which stays out of the IR and of every message.").scarpia(),
    key("mapping", K::Inert, Data, "The attribute that stores it, which only an output of an operation has.").v2(),
    METADATA, EXTERNAL_SCHEMA,
];

#[rustfmt::skip]
pub const PARAMETER: &[Keyname] = &[
    TYPE, DESCRIPTION, REQUIRED, DEFAULT, VALUE.shorthand(), VALIDATION, CONSTRAINTS, ENTRY_SCHEMA, KEY_SCHEMA, STATUS,
    METADATA, EXTERNAL_SCHEMA,
];

#[rustfmt::skip]
pub const MAPPED_OUTPUT: &[Keyname] = &[
    TYPE, DESCRIPTION, REQUIRED, DEFAULT, VALIDATION, CONSTRAINTS, ENTRY_SCHEMA, KEY_SCHEMA, STATUS, METADATA,
    key("mapping", K::Mapping, Data, "The attribute that stores it, such as `[ SELF, address ]`.").shorthand(),
];

#[rustfmt::skip]
pub const CAPABILITY: &[Keyname] = &[
    key("type", K::Type, type_name(T::Capability), "The capability type.").shorthand(),
    DESCRIPTION, METADATA, PROPERTIES, ATTRIBUTES, VALID_SOURCE_NODES, VALID_SOURCES, VALID_RELATIONSHIPS,
    key("occurrences", K::CountRange, Range, "How many relationships may target it.").v1(),
];

#[rustfmt::skip]
pub const REQUIREMENT: &[Keyname] = &[
    key("capability", K::Capability, Name(Referent::Capability), "What the target has to offer: a capability type, or a capability of `node`.").shorthand(),
    key("node", K::Node, type_name(T::Node), "The type of the target."),
    key("relationship", K::Relationship, Entity(E::RelationshipDefinition), "The type of the relationship."),
    key("count_range", K::CountRange, Range, "How many relationships may fulfil it. The default is `[ 0, UNBOUNDED ]`.").v2(),
    key("occurrences", K::CountRange, Range, "How many relationships may fulfil it. The default is `[ 1, 1 ]`.").v1(),
    NODE_FILTER, LEGACY_NODE_FILTER, DESCRIPTION, METADATA.comment(),
];

#[rustfmt::skip]
pub const RELATIONSHIP: &[Keyname] = &[
    key("type", K::Type, type_name(T::Relationship), "The relationship type.").shorthand(),
    DESCRIPTION.comment(), METADATA.comment(), PROPERTIES.v2(), ATTRIBUTES.v2(), INTERFACES,
];

#[rustfmt::skip]
pub const INTERFACE: &[Keyname] = &[
    key("type", K::Type, type_name(T::Interface), "The interface type.").shorthand(),
    DESCRIPTION.comment(), METADATA.comment(), INPUTS, OPERATIONS, NOTIFICATIONS,
];

pub const OPERATION: &[Keyname] = &[IMPLEMENTED_BY.shorthand(), INPUTS, OUTPUTS, DESCRIPTION, METADATA.comment()];

#[rustfmt::skip]
pub const IMPLEMENTATION: &[Keyname] = &[
    key("primary", K::Primary, Entity(E::Artifact), "The artifact or file that runs.").shorthand(),
    key("dependencies", K::Dependencies, List(&Entity(E::Artifact)), "The artifacts or files that it needs."),
    key("timeout", K::Timeout, Integer, "How long it may take, in seconds.").since(Simple1_2),
    key("operation_host", K::Host, Choice(&["SELF", "HOST", "SOURCE", "TARGET", "ORCHESTRATOR"]), "Where it runs.").between(Simple1_2, Simple1_3),
    DESCRIPTION.comment(), METADATA.comment(),
];

#[rustfmt::skip]
pub const ARTIFACT: &[Keyname] = &[
    key("type", K::Type, type_name(T::Artifact), "The artifact type."),
    key("file", K::File, Name(Referent::File), "The path or URL of the file.").v2().required().shorthand(),
    key("file", K::File, Name(Referent::File), "The path or URL of the file. A template may leave it to its type.").v1().shorthand(),
    key("repository", K::Repository, Name(Referent::Repository), "The repository that the path starts in."),
    key("artifact_version", K::ArtifactVersion, Text, "The version of the file.").since(Simple1_3),
    key("version", K::ArtifactVersion, Text, "The version of the file: another name for `artifact_version`.").since(Simple1_3),
    key("checksum", K::Checksum, Text, "The checksum of the file.").since(Simple1_3),
    key("checksum_algorithm", K::ChecksumAlgorithm, Text, "How the checksum is computed, such as `SHA-256`.").since(Simple1_3),
    key("deploy_path", K::DeployPath, Text, "Where the file goes on the node.").v1(),
    key("properties", K::Properties, Map(&Value), "Values for the properties of its type.").since(Simple1_2),
    DESCRIPTION, METADATA,
];
