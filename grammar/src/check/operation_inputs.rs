//! Tells values from definitions among the inputs of a template's operations in Simple Profile.
//!
//! The standard has only values there, and real files also write definitions. So a map whose keys are keynames
//! could be either, and its content decides. A value is marked as being in the short notation.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::is_near_miss;
use crate::keynames::Entity;
use crate::yaml::{Node, flag};

/// The data types that a file can name with no import and no dot.
#[rustfmt::skip]
const BUILT_IN_TYPES: [&str; 20] = [
    "string", "integer", "float", "boolean", "bytes", "null", "timestamp", "version", "range", "list", "map", "any",
    "json", "xml", "Credential", "TimeInterval", "NetworkInfo", "PortInfo", "PortDef", "PortSpec",
];

/// Data rarely has these keys beside other keynames.
const DEFINING_KEYNAMES: [&str; 5] = ["default", "required", "constraints", "entry_schema", "key_schema"];

impl Checker<'_> {
    pub(super) fn mark_assigned_inputs(&mut self, inputs: u32) {
        let maps = self.node(inputs).named_items().map(|(_, value)| value).filter(|value| value.entries().len() > 0);
        let maps: Vec<u32> = maps.filter(|map| map.call().is_none()).map(|map| map.id).collect();
        for map in maps {
            if !self.may_be_definition(map) {
                self.document.nodes[map as usize].flags |= flag::SHORT;
            }
        }
    }

    fn may_be_definition(&mut self, id: u32) -> bool {
        let map = self.document.node(id);
        let has = |name: &str| map.get(name).is_some();
        if DEFINING_KEYNAMES.into_iter().any(has) || map.get("value").is_some_and(|value| value.call().is_some()) {
            return true;
        }
        let Some(stated) = map.get("type") else {
            return has("value") || (has("description") && map.entries().len() == 1);
        };
        let Some(name) = stated.as_str() else { return false };
        let root = self.document.root();
        let section = |name: &str| root.and_then(|root| root.get(name)).filter(|section| !section.is_null());
        let own_types: &FxHashSet<String> = self.own_data_types.get_or_insert_with(|| {
            section("data_types").into_iter().flat_map(Node::named_items).map(|(key, _)| key.text().into()).collect()
        });
        if name.contains(['.', ':'])
            || own_types.contains(name)
            || BUILT_IN_TYPES.iter().any(|built_in| is_near_miss(name, built_in))
        {
            return true;
        }
        // An import may define the type. If none does, that is an error, which is safer than a wrong value.
        let is_keyname = |key: Node<'_>| Entity::Parameter.table().iter().any(|row| row.name == key.text());
        section("imports").is_some() && map.entries().all(|(key, _)| is_keyname(key))
    }
}
