//! Takes a node whose template has a changing count, and says whether the count asks for it and whether it is there.

use crate::{Environment, EvalError, Node, State, Value, evaluate};

/// Whether its template's count asks for a node. Only one with `exists` can be left out.
pub fn is_wanted<E: Environment + ?Sized>(node: &Node, environment: &mut E) -> Result<bool, EvalError> {
    match &node.exists {
        Some(condition) => Ok(evaluate(condition, environment)? == Value::Bool(true)),
        None => Ok(true),
    }
}

/// Whether a node with `exists` is there. What a snapshot observed goes before what the count asks for.
pub fn is_present<E: Environment + ?Sized>(node: &Node, state: &State, environment: &mut E) -> Result<bool, EvalError> {
    match state.get(&node.id) {
        Some(entry) => Ok(!entry.missing),
        None => is_wanted(node, environment),
    }
}
