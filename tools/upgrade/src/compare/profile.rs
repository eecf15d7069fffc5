//! Tells what the Simple Profile for TOSCA 2.0 itself has otherwise than the normative types that it stands for.
//!
//! A type may differ only in what it inherits from the profile. A node, or anything else in the graph, may differ
//! only by a member that one side declares and that holds nothing.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::Renaming;

/// One place in a normative type, and the same place in the profile's type for it.
#[derive(Clone, Copy)]
pub struct Inherited<'p> {
    pub old: Option<&'p Value>,
    pub new: Option<&'p Value>,
}

impl Inherited<'_> {
    pub fn get(self, field: &str) -> Self {
        Self { old: self.old.and_then(|old| old.get(field)), new: self.new.and_then(|new| new.get(field)) }
    }

    /// Whether only the side that has a member declares it, and the member holds nothing.
    pub fn explains_idle(self, old: Option<&Value>, new: Option<&Value>) -> bool {
        old.is_some() == self.old.is_some() && new.is_some() == self.new.is_some() && old.xor(new).is_some_and(is_idle)
    }
}

/// An operation with no implementation has the inputs of its interface, and does nothing with them.
fn is_idle(member: &Value) -> bool {
    let Some(fields) = member.as_object() else { return true };
    let holds_something = |(field, inner): (&String, &Value)| match field.as_str() {
        "value" | "expr" | "implementation" | "to" => true,
        "inputs" => false,
        _ => !is_idle(inner),
    };
    !fields.iter().any(holds_something)
}

/// The tables of types of both IRs, as they were before the profile's were taken out.
pub struct Profile {
    old: Value,
    new: Value,
    names: BTreeMap<&'static str, BTreeSet<String>>,
}

impl Profile {
    /// Takes the profile's types out of both IRs, and ends each list of ancestors at the first of them.
    pub fn take(old: &mut Value, new: &mut Value, renaming: &Renaming) -> Self {
        let profile = Self { old: old["types"].clone(), new: new["types"].clone(), names: renaming.of_profile.clone() };
        for ir in [old, new] {
            let Some(tables) = ir.get_mut("types").and_then(Value::as_object_mut) else { continue };
            for (kind, table) in tables.iter_mut() {
                let Some(table) = table.as_object_mut() else { continue };
                let is_of_profile = |id: &str| profile.has(kind, id);
                let is_gone = |id: &str| renaming.needless_roots.contains(id);
                table.retain(|id, _| !is_of_profile(id) && !is_gone(id));
                for definition in table.values_mut().filter_map(Value::as_object_mut) {
                    shorten_ancestors(definition, &is_of_profile, &is_gone);
                }
            }
            tables.retain(|_, table| table.as_object().is_none_or(|table| !table.is_empty()));
        }
        profile
    }

    fn has(&self, kind: &str, id: &str) -> bool {
        self.names.get(kind).is_some_and(|names| names.contains(id))
    }

    /// The profile's type that a type of this kind is, or derives from.
    pub fn inherited(&self, kind: &str, id: &str) -> Option<Inherited<'_>> {
        let ancestors = self.old[kind][id]["ancestors"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let id = std::iter::once(id).chain(ancestors).find(|id| self.has(kind, id))?;
        Some(Inherited { old: Some(self.old[kind].get(id)?), new: Some(self.new[kind].get(id)?) })
    }
}

fn shorten_ancestors(
    definition: &mut Map<String, Value>,
    is_last: &dyn Fn(&str) -> bool,
    is_gone: &dyn Fn(&str) -> bool,
) {
    let Some(Value::Array(ancestors)) = definition.get_mut("ancestors") else { return };
    ancestors.retain(|id| !id.as_str().is_some_and(is_gone));
    if let Some(last) = ancestors.iter().position(|id| id.as_str().is_some_and(is_last)) {
        ancestors.truncate(last + 1);
    }
    if ancestors.is_empty() {
        definition.remove("ancestors");
    }
}
