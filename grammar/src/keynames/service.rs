//! The service template, and the templates and assignments in it.

use super::behavior::{HANDLERS, INVARIANTS, PROTECT, ROLLED_OUT, TRIGGERS};
use super::definitions::{ARTIFACTS, IMPLEMENTED_BY, INPUTS, LEGACY_NODE_FILTER, NODE_FILTER, OUTPUTS, rows};
use super::types::FUNCTIONS;
use super::{DESCRIPTION, Entity as E, Key as K, Keyname, Legacy as L, METADATA, Referent, Shape::*, TypeKind as T};
use super::{key, type_name};
use crate::Dialect::{Simple1_0, Simple1_1, Simple1_2, Simple1_3};

rows! {
    PROPERTIES = key("properties", K::Properties, Map(&Value), "Values for the properties of its type.");
    ATTRIBUTES = key("attributes", K::Attributes, Map(&Value), "Initial values for the attributes of its type.");
    INTERFACES = key("interfaces", K::Interfaces, Map(&Entity(E::InterfaceAssignment)), "Implementations and inputs for the interfaces of its type.");
    INPUT_VALUES = key("inputs", K::Inputs, Map(&Value), "Values for its inputs.");
    SCOPE = key("directives", K::Directives, List(&Text), "Where the other end may be: `internal`, `external`.").v2();
}

#[rustfmt::skip]
pub const SERVICE: &[Keyname] = &[
    DESCRIPTION, METADATA,
    key("inputs", K::Inputs, Map(&Entity(E::Input)), "The values that a deployment supplies."),
    key("node_templates", K::NodeTemplates, Map(&Entity(E::NodeTemplate)), "The components of the service."),
    key("relationship_templates", K::RelationshipTemplates, Map(&Entity(E::RelationshipTemplate)), "Relationships that requirements can name."),
    key("groups", K::Groups, Map(&Entity(E::Group)), "Named sets of nodes."),
    key("policies", K::Policies, NamedList(&Entity(E::Policy)), "Rules that govern the service."),
    key("outputs", K::Outputs, Map(&Entity(E::Parameter)), "The values that a deployment reports."),
    key("substitution_mappings", K::Substitution, Entity(E::Substitution), "How this service stands in for one node of another."),
    key("workflows", K::Workflows, Map(&Entity(E::Workflow)), "Imperative workflows.").since(Simple1_1),
    FUNCTIONS, INVARIANTS,
];

#[rustfmt::skip]
pub const NODE_TEMPLATE: &[Keyname] = &[
    key("type", K::Type, type_name(T::Node), "The node type."),
    PROPERTIES,
    key("requirements", K::Requirements, NamedList(&Entity(E::RequirementAssignment)), "The targets of its requirements."),
    key("capabilities", K::Capabilities, Map(&Entity(E::CapabilityAssignment)), "Values for the capabilities of its type."),
    ATTRIBUTES, INTERFACES, ARTIFACTS, DESCRIPTION, METADATA,
    key("directives", K::Directives, List(&Text), "How the node comes to be: `create`, `select` or `substitute`."),
    key("count", K::Count, Value, "How many instances there are. The default is 1.").v2(),
    key("instance_count", K::Count, Value, "How many instances there are. The default is 1.").between(Simple1_3, Simple1_3),
    key("occurrences", K::CountRange, Range, "How many instances there may be.").between(Simple1_3, Simple1_3),
    NODE_FILTER, LEGACY_NODE_FILTER,
    key("copy", K::Copy, Name(Referent::Template), "A node template to start from."),
    HANDLERS, ROLLED_OUT, PROTECT,
    key("count_range", K::CountRange, Range, "How many instances there may be. With it, `count` may follow mutable data.").scarpia_1_1(),
    key("moved_from", K::MovedFrom, Text, "The name that the template had before, so that a rename deletes nothing.").scarpia_1_1(),
];

#[rustfmt::skip]
pub const RELATIONSHIP_TEMPLATE: &[Keyname] = &[
    key("type", K::Type, type_name(T::Relationship), "The relationship type."),
    PROPERTIES, ATTRIBUTES, INTERFACES, DESCRIPTION, METADATA,
    key("copy", K::Copy, Name(Referent::RelationshipTemplate), "A relationship template to start from."),
    HANDLERS,
];

#[rustfmt::skip]
pub const CAPABILITY: &[Keyname] = &[
    PROPERTIES, ATTRIBUTES, SCOPE, DESCRIPTION.comment(), METADATA.comment(),
    key("occurrences", K::CountRange, Data, "How many relationships may target it.").between(Simple1_3, Simple1_3),
];

#[rustfmt::skip]
pub const REQUIREMENT: &[Keyname] = &[
    key("node", K::Node, Target, "The target: a node template, `[ TEMPLATE, INDEX ]`, or a node type.").shorthand(),
    key("capability", K::Capability, Name(Referent::Capability), "The target's capability, or its type."),
    key("relationship", K::Relationship, Entity(E::RelationshipAssignment), "A relationship type or template, or values for the relationship."),
    NODE_FILTER, LEGACY_NODE_FILTER,
    key("count", K::Count, Value, "How many relationships to make. The default is 1.").v2(),
    key("occurrences", K::CountRange, Data, "How many relationships to make.").between(Simple1_3, Simple1_3),
    key("optional", K::Optional, Boolean, "Whether the service is valid without it.").v2(),
    key("allocation", K::Allocation, Map(&Value), "How much it takes of the properties of the target's capability.").v2(),
    SCOPE, DESCRIPTION.comment(), METADATA.comment(),
];

#[rustfmt::skip]
pub const RELATIONSHIP: &[Keyname] = &[
    key("type", K::Type, Name(Referent::Relationship), "A relationship type or template.").shorthand(),
    PROPERTIES, ATTRIBUTES, INTERFACES, DESCRIPTION, METADATA, HANDLERS,
];

#[rustfmt::skip]
pub const INTERFACE: &[Keyname] = &[
    key("type", K::Type, type_name(T::Interface), "The interface type.").v1(),
    INPUT_VALUES.v2(), INPUTS.v1(),
    key("operations", K::Operations, Map(&Entity(E::OperationAssignment)), "Implementations and inputs for its operations.").since(Simple1_3),
    key("notifications", K::Notifications, Map(&Entity(E::OperationAssignment)), "Implementations and outputs for its notifications.").since(Simple1_3),
    DESCRIPTION.comment(), METADATA.comment(),
];

pub const OPERATION: &[Keyname] =
    &[IMPLEMENTED_BY.shorthand(), INPUT_VALUES.v2(), INPUTS.v1(), OUTPUTS, DESCRIPTION.comment(), METADATA.comment()];

#[rustfmt::skip]
pub const GROUP: &[Keyname] = &[
    key("type", K::Type, type_name(T::Group), "The group type.").required(),
    key("members", K::Members, List(&Name(Referent::Template)), "The node templates in it."),
    PROPERTIES, ATTRIBUTES, DESCRIPTION, METADATA, INTERFACES.between(Simple1_0, Simple1_2),
];

#[rustfmt::skip]
pub const POLICY: &[Keyname] = &[
    key("type", K::Type, type_name(T::Policy), "The policy type.").required(),
    key("targets", K::Targets, List(&Name(Referent::Template)), "The node templates and groups that it applies to."),
    PROPERTIES, TRIGGERS, DESCRIPTION, METADATA,
];

#[rustfmt::skip]
pub const SUBSTITUTION: &[Keyname] = &[
    key("node_type", K::Type, type_name(T::Node), "The type of the nodes that this service can stand in for.").required(),
    key("substitution_filter", K::Filter, Value, "A condition that such a node meets.").v2(),
    key("substitution_filter", K::Filter, Legacy(L::NodeFilter), "Constraints that such a node meets.").between(Simple1_3, Simple1_3),
    key("properties", K::Properties, Data, "For each property of the node, the input that it sets.").since(Simple1_1),
    key("attributes", K::Attributes, Data, "For each attribute of the node, the output that it shows.").since(Simple1_2),
    key("capabilities", K::Capabilities, Data, "For each capability of the node, `[ TEMPLATE, CAPABILITY ]`."),
    key("requirements", K::Requirements, Data, "For each requirement of the node, `[ TEMPLATE, REQUIREMENT ]`."),
    key("interfaces", K::Interfaces, Map(&Data), "For each operation of the node, the workflow that implements it.").since(Simple1_2),
    DESCRIPTION.comment(), METADATA.comment(),
];
