//! The keynames of every dialect, as tables. They drive the shape check, completion, the template
//! schema and the reference manual. What a keyname means stays in the compiler.

mod behavior;
mod definitions;
mod service;
mod types;

use crate::{Dialect, Dialects};

/// What a keyname stands for, whatever a dialect calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Key {
    Action, Allocation, Arguments, ArtifactVersion, Artifacts, Attributes, Batch, CallOperation, CanonicalUnit,
    Capabilities, Capability, Changed, Checksum, ChecksumAlgorithm, Concurrency, Condition, Copy, Count, CountRange,
    DataType, Default, Delegate, Dependencies, DeployPath, DerivedFrom, Description, Directives, DslDefinitions, Emit,
    EntrySchema, Evaluations, Event, Events, File, FileExt, Filter, Functions, Groups, Handlers, Host, Implementation, Imports,
    Inline, Inputs, Interfaces, KeySchema, Linked, Mapping, MaxFailures, Members, Metadata, Method, MimeType, Mutability,
    Namespace, NamespaceUri, Node, NodeTemplates, Notifications, OnFailure, OnSuccess, Operation, Operations, Optional,
    OptionalArguments, Outputs, Pause, Payload, Period, Policies, Prefixes, Primary, Profile, Properties, Relationship,
    RelationshipTemplates, Replace, Repositories, Repository, Required, Requirement, Requirements, Result, Rollout,
    Schedule, Sensitive, Service, Set, SetState, Signatures, Status, Steps, Substitution, Target, TargetFilter, Targets, Timeout,
    To, Triggers, Type, Units, Unlinked, Url, ValidCapabilityTypes, ValidRelationshipTypes, ValidSourceTypes,
    ValidTargetTypes, Validation, Value, Variadic, Version, Workflow, Workflows,
    At, Every, For, Invariants, MovedFrom, Protect, Transitions, When,
    /// A section of type definitions.
    Types(TypeKind),
    /// An operation that stands right under its interface, with no `operations` key.
    BareOperation,
    /// A fact about the whole file, which joins its metadata.
    FileFact,
    /// Legal, and of no consequence for the graph. The shape check says so.
    Inert,
}

impl Key {
    /// Whether the nodes, their values and their behaviour are the same without it.
    pub fn only_informs(self) -> bool {
        matches!(
            self,
            Self::Description
                | Self::Metadata
                | Self::Version
                | Self::Status
                | Self::NamespaceUri
                | Self::DslDefinitions
                | Self::FileFact
                | Self::Inert
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TypeKind {
    Data,
    Artifact,
    Capability,
    Interface,
    Relationship,
    Node,
    Group,
    Policy,
}

impl TypeKind {
    pub const ALL: [TypeKind; 8] = [
        Self::Data,
        Self::Artifact,
        Self::Capability,
        Self::Interface,
        Self::Relationship,
        Self::Node,
        Self::Group,
        Self::Policy,
    ];

    /// The keyname of its section, such as `node_types`.
    pub fn section(self) -> &'static str {
        match self {
            Self::Data => "data_types",
            Self::Artifact => "artifact_types",
            Self::Capability => "capability_types",
            Self::Interface => "interface_types",
            Self::Relationship => "relationship_types",
            Self::Node => "node_types",
            Self::Group => "group_types",
            Self::Policy => "policy_types",
        }
    }

    /// Such as `node`.
    pub fn noun(self) -> &'static str {
        self.section().trim_end_matches("_types")
    }
}

/// What a name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    Type(TypeKind),
    NodeOrGroupType,
    /// A capability type, or a capability of the target node.
    Capability,
    /// A relationship type or template.
    Relationship,
    /// A node template or a group.
    Template,
    RelationshipTemplate,
    Requirement,
    Repository,
    Profile,
    /// A path or a URL.
    File,
    /// `INTERFACE.OPERATION`.
    Operation,
    Event,
    Workflow,
    Step,
}

/// What a keyname holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Text,
    Name(Referent),
    Boolean,
    Integer,
    /// One of some words.
    Choice(&'static [&'static str]),
    /// A value or a function call. The compiler checks it against a type.
    Value,
    /// YAML that the compiler reads itself, or not at all.
    Data,
    Metadata,
    /// `[ LOW, HIGH ]`, where the second may be `UNBOUNDED`.
    Range,
    /// A node template, a node type, or `[ TEMPLATE, INDEX ]`.
    Target,
    /// A path of the expression language, with no `$( )`.
    Path,
    List(&'static Shape),
    /// A list, or one entry alone.
    OneOrList(&'static Shape),
    /// A map by name.
    Map(&'static Shape),
    /// A list of maps with one key each.
    NamedList(&'static Shape),
    Entity(Entity),
    /// One of the small languages of Simple Profile, which is lowered to function calls.
    Legacy(Legacy),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legacy {
    Constraints,
    NodeFilter,
    Conditions,
}

/// One row of a table.
#[derive(Clone, Copy, Debug)]
pub struct Keyname {
    /// Empty for a short notation that has no long one.
    pub name: &'static str,
    pub key: Key,
    pub shape: Shape,
    pub dialects: Dialects,
    /// Whether it must be written in every definition. One that can be inherited is not marked.
    pub is_required: bool,
    /// Whether the definition's short notation stands for it.
    pub is_shorthand: bool,
    /// Whether it is prose about something that has no object of its own in the IR, and so stays in the file.
    pub is_comment: bool,
    pub doc: &'static str,
}

const fn key(name: &'static str, key: Key, shape: Shape, doc: &'static str) -> Keyname {
    Keyname {
        name,
        key,
        shape,
        dialects: Dialects::ALL,
        is_required: false,
        is_shorthand: false,
        is_comment: false,
        doc,
    }
}

impl Keyname {
    const fn between(self, first: Dialect, last: Dialect) -> Self {
        Self { dialects: Dialects::between(first, last), ..self }
    }

    const fn since(self, first: Dialect) -> Self {
        self.between(first, Dialect::Scarpia1_1)
    }

    /// Only in Simple Profile 1.x.
    const fn v1(self) -> Self {
        self.between(Dialect::Simple1_0, Dialect::Simple1_3)
    }

    /// Only in TOSCA 2.0 and the dialect that builds on it.
    const fn v2(self) -> Self {
        self.since(Dialect::Tosca2_0)
    }

    const fn scarpia(self) -> Self {
        self.since(Dialect::Scarpia1_0)
    }

    const fn scarpia_1_1(self) -> Self {
        self.since(Dialect::Scarpia1_1)
    }

    const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    const fn shorthand(self) -> Self {
        Self { is_shorthand: true, ..self }
    }

    const fn comment(self) -> Self {
        Self { is_comment: true, ..self }
    }
}

const fn type_name(kind: TypeKind) -> Shape {
    Shape::Name(Referent::Type(kind))
}

const DESCRIPTION: Keyname = key("description", Key::Description, Shape::Text, "What this is, for people.");
const METADATA: Keyname = key("metadata", Key::Metadata, Shape::Metadata, "Notes for tools. They change no behaviour.");

macro_rules! entities {
    ($($variant:ident $noun:literal $table:path,)*) => {
        /// A kind of definition, with a table of its own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Entity {
            $($variant,)*
        }

        impl Entity {
            pub const ALL: &'static [Entity] = &[$(Self::$variant),*];

            /// What a message calls it, with its article.
            pub fn noun(self) -> &'static str {
                match self { $(Self::$variant => $noun,)* }
            }

            /// Its keynames in every dialect.
            #[inline]
            pub fn table(self) -> &'static [Keyname] {
                match self { $(Self::$variant => $table,)* }
            }
        }
    };
}

entities! {
    File "a TOSCA file" types::FILE,
    Import "an import" types::IMPORT,
    Repository "a repository" types::REPOSITORY,
    Function "a function" types::FUNCTION,
    Signature "a function signature" types::SIGNATURE,
    DataType "a data type" types::DATA_TYPE,
    ArtifactType "an artifact type" types::ARTIFACT_TYPE,
    CapabilityType "a capability type" types::CAPABILITY_TYPE,
    InterfaceType "an interface type" types::INTERFACE_TYPE,
    RelationshipType "a relationship type" types::RELATIONSHIP_TYPE,
    NodeType "a node type" types::NODE_TYPE,
    GroupType "a group type" types::GROUP_TYPE,
    PolicyType "a policy type" types::POLICY_TYPE,
    Schema "a schema" definitions::SCHEMA,
    Property "a property definition" definitions::PROPERTY,
    Attribute "an attribute definition" definitions::ATTRIBUTE,
    Input "an input" definitions::INPUT,
    Parameter "a parameter definition" definitions::PARAMETER,
    MappedOutput "an output of an operation" definitions::MAPPED_OUTPUT,
    CapabilityDefinition "a capability definition" definitions::CAPABILITY,
    RequirementDefinition "a requirement definition" definitions::REQUIREMENT,
    RelationshipDefinition "a relationship definition" definitions::RELATIONSHIP,
    InterfaceDefinition "an interface definition" definitions::INTERFACE,
    OperationDefinition "an operation definition" definitions::OPERATION,
    Implementation "an implementation" definitions::IMPLEMENTATION,
    Artifact "an artifact" definitions::ARTIFACT,
    Service "a service template" service::SERVICE,
    NodeTemplate "a node template" service::NODE_TEMPLATE,
    RelationshipTemplate "a relationship template" service::RELATIONSHIP_TEMPLATE,
    CapabilityAssignment "a capability assignment" service::CAPABILITY,
    RequirementAssignment "a requirement assignment" service::REQUIREMENT,
    RelationshipAssignment "a relationship assignment" service::RELATIONSHIP,
    InterfaceAssignment "an interface assignment" service::INTERFACE,
    OperationAssignment "an operation assignment" service::OPERATION,
    Group "a group" service::GROUP,
    Policy "a policy" service::POLICY,
    Substitution "a substitution mapping" service::SUBSTITUTION,
    Trigger "a trigger" behavior::TRIGGER,
    TriggerEvent "a trigger's event" behavior::TRIGGER_EVENT,
    TargetFilter "a target filter" behavior::TARGET_FILTER,
    Workflow "a workflow" behavior::WORKFLOW,
    Precondition "a workflow precondition" behavior::PRECONDITION,
    Step "a workflow step" behavior::STEP,
    Activity "an activity" behavior::ACTIVITY,
    OperationCall "a call of an operation" behavior::OPERATION_CALL,
    WorkflowCall "a call of a workflow" behavior::WORKFLOW_CALL,
    EventDefinition "an event definition" behavior::EVENT_DEFINITION,
    Handler "a handler" behavior::HANDLER,
    HandlerEvent "a handler's event" behavior::HANDLER_EVENT,
    Emit "an `emit` activity" behavior::EMIT,
    Rollout "a rollout" behavior::ROLLOUT,
}

impl Entity {
    /// Its keynames in one dialect.
    pub fn keynames(self, dialect: Dialect) -> impl Iterator<Item = &'static Keyname> + Clone {
        self.table().iter().filter(move |row| row.dialects.contains(dialect) && !row.name.is_empty())
    }

    /// The keyname that its short notation stands for.
    #[inline]
    pub fn shorthand(self, dialect: Dialect) -> Option<&'static Keyname> {
        self.table().iter().find(|row| row.is_shorthand && row.dialects.contains(dialect))
    }

    /// What a key that is no keyname stands for, in an interface.
    pub fn bare_operation(self) -> Option<Entity> {
        match self {
            Self::InterfaceType | Self::InterfaceDefinition => Some(Self::OperationDefinition),
            Self::InterfaceAssignment => Some(Self::OperationAssignment),
            _ => None,
        }
    }
}
