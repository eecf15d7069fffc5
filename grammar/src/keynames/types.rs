//! The top level of a file, and the eight kinds of type.

use super::behavior::{EVENTS, HANDLERS, INVARIANTS, PROTECT, ROLLED_OUT, TRIGGERS};
use super::definitions::{ARTIFACTS, CONSTRAINTS, ENTRY_SCHEMA, IMPLEMENTED_BY, INTERFACES, KEY_SCHEMA, VALIDATION};
use super::definitions::{ATTRIBUTES, CAPABILITIES, INPUTS, NOTIFICATIONS, OPERATIONS, PROPERTIES, REQUIREMENTS};
use super::definitions::{VALID_RELATIONSHIPS, VALID_SOURCE_NODES, VALID_SOURCES};
use super::{DESCRIPTION, Entity as E, Key as K, Keyname, METADATA, Referent, Shape::*, TypeKind as T, key, type_name};
use crate::Dialect::{Simple1_0, Simple1_1, Simple1_2, Simple1_3};

#[rustfmt::skip]
pub const FILE: &[Keyname] = &[
    key("tosca_definitions_version", K::Version, Data, "The dialect of this file. It comes first."),
    DESCRIPTION,
    METADATA,
    key("profile", K::Profile, Text, "The name by which other files import this one.").v2(),
    key("namespace", K::FileFact, Text, "The URI of this file's namespace.").between(Simple1_2, Simple1_3),
    key("tosca_default_namespace", K::FileFact, Text, "The URI of this file's namespace.").between(Simple1_0, Simple1_1),
    key("template_name", K::FileFact, Data, "The template's name.").between(Simple1_0, Simple1_1),
    key("template_author", K::FileFact, Data, "The template's author.").between(Simple1_0, Simple1_1),
    key("template_version", K::FileFact, Data, "The template's version.").between(Simple1_0, Simple1_1),
    key("dsl_definitions", K::DslDefinitions, Map(&Data), "A place for YAML anchors."),
    key("repositories", K::Repositories, Map(&Entity(E::Repository)), "Places that hold imports and artifacts."),
    key("imports", K::Imports, List(&Entity(E::Import)), "Files and profiles whose definitions this one uses."),
    key("data_types", K::Types(T::Data), Map(&Entity(E::DataType)), "Types of values."),
    key("artifact_types", K::Types(T::Artifact), Map(&Entity(E::ArtifactType)), "Types of files."),
    key("capability_types", K::Types(T::Capability), Map(&Entity(E::CapabilityType)), "Types of what nodes offer."),
    key("interface_types", K::Types(T::Interface), Map(&Entity(E::InterfaceType)), "Sets of operations."),
    key("relationship_types", K::Types(T::Relationship), Map(&Entity(E::RelationshipType)), "Types of links between nodes."),
    key("node_types", K::Types(T::Node), Map(&Entity(E::NodeType)), "Types of components."),
    key("group_types", K::Types(T::Group), Map(&Entity(E::GroupType)), "Types of sets of nodes."),
    key("policy_types", K::Types(T::Policy), Map(&Entity(E::PolicyType)), "Types of policies."),
    FUNCTIONS,
    key("service_template", K::Service, Entity(E::Service), "The service that this file describes.").v2(),
    key("topology_template", K::Service, Entity(E::Service), "The service that this file describes.").v1(),
];

pub const FUNCTIONS: Keyname =
    key("functions", K::Functions, Map(&Entity(E::Function)), "Functions that the orchestrator provides.").v2();

#[rustfmt::skip]
pub const IMPORT: &[Keyname] = &[
    key("url", K::Url, Name(Referent::File), "The path or URL of the file.").v2().shorthand(),
    key("file", K::Url, Name(Referent::File), "The path or URL of the file.").v1().shorthand(),
    key("profile", K::Profile, Name(Referent::Profile), "The name of a profile, in place of `url`.").v2(),
    key("repository", K::Repository, Name(Referent::Repository), "The repository that the path starts in."),
    key("namespace", K::Namespace, Text, "The prefix of the imported names.").v2(),
    key("namespace_prefix", K::Namespace, Text, "The prefix of the imported names.").v1(),
    key("namespace_uri", K::NamespaceUri, Text, "The URI of the imported namespace. Only `namespace_prefix` keeps its names apart.").v1(),
    DESCRIPTION.comment(),
    METADATA.comment(),
];

pub const REPOSITORY: &[Keyname] = &[
    key("url", K::Url, Text, "Its address.").required().shorthand(),
    key("credential", K::Inert, Data, "How to sign in. Scarpia neither uses it nor writes it out.").v1(),
    DESCRIPTION,
    METADATA,
];

pub const FUNCTION: &[Keyname] = &[
    key("signatures", K::Signatures, List(&Entity(E::Signature)), "The ways to call it.").required(),
    DESCRIPTION,
    METADATA,
];

#[rustfmt::skip]
pub const SIGNATURE: &[Keyname] = &[
    key("arguments", K::Arguments, List(&Entity(E::Schema)), "The types of the arguments that every call has."),
    key("optional_arguments", K::OptionalArguments, List(&Entity(E::Schema)), "The types of those that may follow."),
    key("variadic", K::Variadic, Boolean, "Whether the last argument may repeat."),
    key("result", K::Result, Entity(E::Schema), "The type of the result."),
    IMPLEMENTED_BY,
    DESCRIPTION.comment(),
    METADATA.comment(),
];

const fn derived_from(kind: T) -> Keyname {
    key("derived_from", K::DerivedFrom, type_name(kind), "The parent type, whose definitions this one inherits.")
}

const VERSION: Keyname = key("version", K::Version, Data, "The version of this type, such as `\"1.2\"`.");

#[rustfmt::skip]
pub const DATA_TYPE: &[Keyname] = &[
    derived_from(T::Data), VERSION, DESCRIPTION, METADATA, PROPERTIES, VALIDATION, CONSTRAINTS, KEY_SCHEMA, ENTRY_SCHEMA,
    key("data_type", K::DataType, type_name(T::Data), "Of a scalar type: the type of its number. The default is `float`.").v2(),
    key("units", K::Units, Data, "Of a scalar type: each unit, with its size in the canonical unit.").v2(),
    key("canonical_unit", K::CanonicalUnit, Text, "Of a scalar type: the unit in which values are stored.").v2(),
    key("prefixes", K::Prefixes, Data, "Of a scalar type: each prefix of its unit, with its multiplier.").v2(),
];

#[rustfmt::skip]
pub const ARTIFACT_TYPE: &[Keyname] = &[
    derived_from(T::Artifact), VERSION, DESCRIPTION, METADATA, PROPERTIES,
    key("mime_type", K::MimeType, Text, "The media type of its files."),
    key("file_ext", K::FileExt, List(&Text), "The extensions of its files."),
];

#[rustfmt::skip]
pub const CAPABILITY_TYPE: &[Keyname] = &[
    derived_from(T::Capability), VERSION, DESCRIPTION, METADATA, PROPERTIES, ATTRIBUTES,
    VALID_SOURCE_NODES, VALID_SOURCES, VALID_RELATIONSHIPS,
];

#[rustfmt::skip]
pub const INTERFACE_TYPE: &[Keyname] = &[
    derived_from(T::Interface), VERSION, DESCRIPTION, METADATA, INPUTS, OPERATIONS, NOTIFICATIONS,
    ATTRIBUTES.scarpia(), HANDLERS,
];

#[rustfmt::skip]
pub const RELATIONSHIP_TYPE: &[Keyname] = &[
    derived_from(T::Relationship), VERSION, DESCRIPTION, METADATA, PROPERTIES, ATTRIBUTES, INTERFACES,
    key("valid_capability_types", K::ValidCapabilityTypes, List(&type_name(T::Capability)), "The capability types that it may target.").v2(),
    key("valid_target_types", K::ValidCapabilityTypes, List(&type_name(T::Capability)), "The capability types that it may target.").v1(),
    key("valid_target_node_types", K::ValidTargetTypes, List(&type_name(T::Node)), "The node types that it may target.").v2(),
    VALID_SOURCE_NODES,
    key("workflows", K::Inert, Data, "Declarative workflows, which Scarpia does not read.").between(Simple1_1, Simple1_3),
    EVENTS, HANDLERS,
];

#[rustfmt::skip]
pub const NODE_TYPE: &[Keyname] = &[
    derived_from(T::Node), VERSION, DESCRIPTION, METADATA, PROPERTIES, ATTRIBUTES, CAPABILITIES, REQUIREMENTS,
    INTERFACES, ARTIFACTS, EVENTS, HANDLERS, ROLLED_OUT, INVARIANTS, PROTECT,
    key("replace", K::Replace, Choice(&["create-first", "delete-first"]), "Whether a replacement is created before the old instance is deleted.").scarpia(),
];

#[rustfmt::skip]
pub const GROUP_TYPE: &[Keyname] = &[
    derived_from(T::Group), VERSION, DESCRIPTION, METADATA, PROPERTIES, ATTRIBUTES,
    key("members", K::Members, List(&Name(Referent::NodeOrGroupType)), "The node types that its members may have."),
    INTERFACES.between(Simple1_0, Simple1_2),
    CAPABILITIES.between(Simple1_1, Simple1_2),
    REQUIREMENTS.between(Simple1_1, Simple1_2),
];

#[rustfmt::skip]
pub const POLICY_TYPE: &[Keyname] = &[
    derived_from(T::Policy), VERSION, DESCRIPTION, METADATA, PROPERTIES,
    key("targets", K::Targets, List(&Name(Referent::NodeOrGroupType)), "The node and group types that it may apply to."),
    TRIGGERS,
];
