//! What each built-in function gives, for hover and completion.

use scarpia_ir::Builtin;

/// As Markdown, by the name that follows the `$`.
pub(super) fn describe(name: &str) -> Option<&'static str> {
    Some(match name {
        "get_input" => "The value of an input of the service, or of a part of it.",
        "get_property" => "The value of a property of the entity that the path leads to.",
        "get_attribute" => "The run-time value of an attribute of the entity that the path leads to.",
        "get_artifact" => "The location of an artifact of the node that the path leads to.",
        "get_operation_output" => "An output of an operation, given the entity, interface, operation and output.",
        "get_nodes_of_type" => "The list of the nodes of a type.",
        "value" => "In a validation: the value that is checked, or a part of it.",
        "node_index" => "Which instance of its template this node is, from 0.",
        "relationship_index" => "Which relationship of its requirement this is, from 0.",
        "available_allocation" => "What is left of a capability's property after all allocations.",
        _ => Builtin::from_name_in_template(name)?.row().description,
    })
}
