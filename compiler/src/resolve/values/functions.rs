//! The functions that a template can call without declaring them.
//!
//! Those that compute are rows of the table in `scarpia-ir`. Those that read the service are rows here, since the
//! compiler carries them out and no IR has them.

use scarpia_grammar::Dialect;
use scarpia_ir::Builtin;

macro_rules! graph_functions {
    ($($variant:ident $name:literal $arguments:literal $description:literal)*) => {
        /// A function that reads the service.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum GraphFunction {
            $(#[doc = $description] $variant,)*
        }

        impl GraphFunction {
            /// Every one.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The function of that name, in any dialect.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The name that authors write.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it takes, for the manual.
            pub fn arguments(self) -> &'static str {
                match self { $(Self::$variant => $arguments,)* }
            }

            /// What it gives, as Markdown.
            pub fn description(self) -> &'static str {
                match self { $(Self::$variant => $description,)* }
            }
        }
    };
}

graph_functions! {
    Input "get_input" "NAME, KEY…" "The value of an input of the service, or of a part of it."
    Property "get_property" "PATH…, NAME, KEY…" "The value of a property of the entity that the path leads to."
    Attribute "get_attribute" "PATH…, NAME, KEY…" "The run-time value of an attribute of the entity that the path leads to."
    Artifact "get_artifact" "PATH…, NAME" "The location of an artifact of the node that the path leads to."
    Value "value" "KEY…" "In a validation: the value that is checked, or a part of it."
    NodeIndex "node_index" "" "Which instance of its template this node is, from 0."
    RelationshipIndex "relationship_index" "" "Which relationship of its requirement this is, from 0."
    Allocation "available_allocation" "PATH…, NAME" "What is left of a capability's property after all allocations."
    OperationOutput "get_operation_output" "ENTITY, INTERFACE, OPERATION, OUTPUT" "An output of an operation, given the entity, interface, operation and output."
    NodesOfType "get_nodes_of_type" "TYPE" "The list of the nodes of a type."
}

impl GraphFunction {
    /// Whether TOSCA 2.0 has dropped it.
    pub fn is_only_in_simple_profile(self) -> bool {
        matches!(self, Self::OperationOutput | Self::NodesOfType)
    }

    /// Whether its first argument is an entity.
    pub fn takes_path(self) -> bool {
        matches!(self, Self::Property | Self::Attribute | Self::Artifact | Self::Allocation | Self::OperationOutput)
    }
}

/// The built-in that a file of that dialect calls by that name.
pub(super) fn builtin_in(dialect: Option<Dialect>, name: &str) -> Option<Builtin> {
    let builtin = Builtin::from_name_in_template(name)?;
    (builtin.row().feature.is_none() || dialect >= Some(Dialect::Scarpia1_1)).then_some(builtin)
}

/// Whether TOSCA 2.0 has a function of that name.
pub(super) fn is_builtin(name: &str) -> bool {
    GraphFunction::from_name(name).is_some_and(|own| !own.is_only_in_simple_profile())
        || builtin_in(None, name).is_some()
}

/// The functions that a file of TOSCA 2.0 or later can call without declaring them.
pub fn builtin_names<'n>(dialect: Option<Dialect>) -> impl Iterator<Item = &'n str> + Clone {
    let computing = Builtin::ALL.iter().map(|builtin| builtin.name());
    let reading = GraphFunction::ALL.iter().filter(|own| !own.is_only_in_simple_profile()).map(|own| own.name());
    computing.filter(move |name| builtin_in(dialect, name).is_some()).chain(reading).map(|name| name as &str)
}

/// What a function gives, as Markdown.
pub fn describe_function(name: &str) -> Option<&'static str> {
    match GraphFunction::from_name(name) {
        Some(function) => Some(function.description()),
        None => Some(Builtin::from_name_in_template(name)?.row().description),
    }
}
