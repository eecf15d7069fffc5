//! Tells values from definitions among the inputs of a template's operations in Simple Profile.
//!
//! The standard has only values there, and real files also write definitions. So a map whose keys are keynames
//! could be either, and its content decides. A plain value is marked as being in the short notation.
//! Where it depends on whether a type exists, the compiler asks [`Node::doubtful_type`].

use super::Checker;
use crate::is_near_miss;
use crate::keynames::Entity;
use crate::yaml::{Node, flag};

/// A slip in one of these names is still meant for a type.
const COMMON_TYPES: [&str; 9] =
    ["string", "integer", "float", "boolean", "timestamp", "version", "range", "list", "map"];

/// Data rarely has these keys beside other keynames.
const DEFINING_KEYNAMES: [&str; 5] = ["default", "required", "constraints", "entry_schema", "key_schema"];

impl Checker<'_> {
    pub(super) fn mark_assigned_inputs(&mut self, inputs: u32) {
        let inputs = self.node(inputs).named_items().map(|(_, input)| input);
        let values: Vec<u32> = inputs.filter(|input| is_plainly_data(*input)).map(|input| input.id).collect();
        for value in values {
            self.document.nodes[value as usize].flags |= flag::SHORT;
        }
    }
}

impl<'a> Node<'a> {
    /// Of an input in a template: the `type` that alone makes it look like a definition.
    /// If no data type has this name, the whole map is a value.
    pub fn doubtful_type(self) -> Option<Node<'a>> {
        let stated = self.get("type").filter(|_| self.is_simple_profile() && !has_defining_key(self))?;
        let name = stated.as_str()?;
        let is_meant_for_type =
            name.contains(['.', ':']) || COMMON_TYPES.iter().any(|common| is_near_miss(name, common));
        (!is_meant_for_type).then_some(stated)
    }
}

fn has_defining_key(map: Node<'_>) -> bool {
    DEFINING_KEYNAMES.into_iter().any(|name| map.get(name).is_some())
        || map.get("value").is_some_and(|value| value.call().is_some())
}

fn is_plainly_data(input: Node<'_>) -> bool {
    if input.entries().len() == 0 || input.call().is_some() || has_defining_key(input) {
        return false;
    }
    let is_keyname = |key: Node<'_>| Entity::Parameter.table().iter().any(|row| is_near_miss(key.text(), row.name));
    let has_other_keys = !input.entries().all(|(key, _)| is_keyname(key));
    match input.get("type") {
        // The shape check goes on to count its keynames.
        _ if input.get("value").is_some() => false,
        Some(stated) if stated.as_str().is_some() => has_other_keys && input.doubtful_type().is_some(),
        Some(stated) => !stated.is_null(),
        None => input.entries().any(|(key, _)| matches!(key.text(), "status" | "metadata")),
    }
}
