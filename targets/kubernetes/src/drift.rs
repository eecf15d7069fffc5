//! The part of a live object that is ours to compare: takes it, what we want, and an outline of what we applied.
//!
//! Invariant: the result equals what we want unless a field that we set, now or last time, has another value.
//! Defaults, other managers' fields and list entries, and respelled quantities make no difference.

use scarpia_ir::internal::Quantity;
use serde_json::{Map, Value as Json};

use crate::shape::{self, Shape, entries};

/// What an outline has for a value that the server drops or replaces with a default, and for any other.
const ZERO: i64 = 0;
const SET: i64 = 1;

/// Whether the server may take the value for none at all.
fn is_zero(value: &Json) -> bool {
    match value {
        Json::Null => true,
        Json::Bool(value) => !value,
        Json::Number(number) => number.as_f64() == Some(0.0),
        Json::String(text) => text.is_empty(),
        Json::Array(items) => items.is_empty(),
        Json::Object(map) => map.values().all(is_zero),
    }
}

/// The keys and positions of a value, with nothing of what they hold.
pub fn outline(value: &Json) -> Json {
    match value {
        Json::Object(map) => Json::Object(map.iter().map(|(key, part)| (key.clone(), outline(part))).collect()),
        Json::Array(items) => items.iter().map(outline).collect(),
        _ => if is_zero(value) { ZERO } else { SET }.into(),
    }
}

/// The same part of five things.
#[derive(Clone, Copy)]
pub struct Views<'v> {
    pub live: &'v Json,
    pub wanted: &'v Json,
    /// The outline of what was applied last.
    pub applied: &'v Json,
    /// The fields that the server says we manage. It lists nothing inside a value that is replaced as a whole.
    pub managed: &'v Json,
    /// The fields that all others manage, in the same form.
    pub theirs: &'v Json,
}

/// The entries that a manager has in a list that is merged: the key of each, and the fields that it manages there.
fn keyed(fields: &Json) -> Vec<(Json, &Json)> {
    let parse = |name: &str| serde_json::from_str(name.strip_prefix("k:").or(name.strip_prefix("v:"))?).ok();
    entries(fields).filter_map(|(name, inside)| Some((parse(name)?, inside))).collect()
}

fn find_keyed<'k, 'v>(keys: &'k [(Json, &'v Json)], item: &Json) -> Option<&'k (Json, &'v Json)> {
    keys.iter().find(|(key, _)| item == key || (key.is_object() && entries(key).all(|(name, it)| item[name] == *it)))
}

impl<'v> Views<'v> {
    pub fn field(self, key: &str) -> Self {
        let name = format!("f:{key}");
        let (managed, theirs) = (&self.managed[&name], &self.theirs[&name]);
        Self { live: &self.live[key], wanted: &self.wanted[key], applied: &self.applied[key], managed, theirs }
    }

    /// Whether it is a value that is replaced as a whole, and another manager has done that to ours.
    fn is_taken_whole(self) -> bool {
        let has_parts = entries(self.live).next().is_some() || !shape::items(self.live).is_empty();
        let is_theirs = self.theirs.as_object().is_some_and(Map::is_empty);
        has_parts && is_theirs && self.managed.is_null() && !self.applied.is_null()
    }

    /// The entries of a live list that are ours.
    fn own_items(self, items: &'v [Json]) -> Vec<Self> {
        let (ours, theirs) = (keyed(self.managed), keyed(self.theirs));
        // The server may have filled in a part of the key, such as the protocol of a port.
        let is_wanted = |key: &Json| {
            let fits = |item: &Json| entries(key).all(|(name, it)| item[name].is_null() || item[name] == *it);
            shape::items(self.wanted).iter().any(|item| item == key || (key.is_object() && fits(item)))
        };
        let is_own = |item: &&Json| match find_keyed(&theirs, item) {
            _ if !ours.is_empty() => find_keyed(&ours, item).is_some(),
            Some((key, _)) => is_wanted(key),
            None => true,
        };
        // Nobody else has changed a whole list that we still manage, so what follows our entries is the server's.
        let applied = self.applied.as_array().filter(|_| ours.is_empty() && !self.managed.is_null());
        let own = items.iter().filter(is_own).take(applied.map_or(items.len(), Vec::len));
        let views = |(at, live): (usize, &'v Json)| Self {
            live,
            wanted: &self.wanted[at],
            applied: &self.applied[at],
            managed: find_keyed(&ours, live).map_or(&Json::Null, |it| it.1),
            theirs: find_keyed(&theirs, live).map_or(&Json::Null, |it| it.1),
        };
        own.enumerate().map(views).collect()
    }
}

/// The server rounds an amount of a resource up to thousandths. `None` if it is no finer than that.
fn rounded_up(quantity: Quantity) -> Option<Quantity> {
    let text = quantity.to_string();
    let (digits, scale) = text.strip_suffix('u').zip(Some(1_000)).or(text.strip_suffix('n').zip(Some(1_000_000)))?;
    Quantity::parse(&format!("{}m", digits.parse::<u128>().ok()?.div_ceil(scale)))
}

fn is_same_scalar(shape: Shape<'_>, live: &Json, wanted: &Json) -> bool {
    let quantity = |it: &Json| Quantity::parse(&it.as_str().map_or_else(|| it.to_string(), str::to_owned));
    if shape.is_named("Quantity") && quantity(live).is_some() {
        return quantity(live) == quantity(wanted) || quantity(live) == quantity(wanted).and_then(rounded_up);
    }
    (live.is_f64() || wanted.is_f64()) && live.as_f64() == wanted.as_f64()
}

/// A field of a map, as [`project`] gives it. `None` if it is not there.
pub fn project_field(shape: Shape<'_>, whole: Views<'_>, key: &str) -> Option<Json> {
    let part = whole.field(key);
    let wanted = whole.wanted.get(key);
    if wanted.is_none() && part.applied.is_null() {
        return None;
    }
    let is_lost = entries(whole.managed).next().is_some() && part.managed.is_null() && !part.applied.is_null();
    let is_scalar = !part.wanted.is_object() && !part.wanted.is_array();
    let was_zero = wanted.is_some_and(is_zero) && outline(part.wanted) == *part.applied;
    match part.live {
        // The server has dropped it, unless another manager has removed it.
        Json::Null if was_zero && !(is_lost && is_scalar) => wanted.cloned(),
        Json::Null => None,
        // The server has filled it in, or else we would no longer manage it.
        _ if was_zero && is_scalar && !part.managed.is_null() => wanted.cloned(),
        // Whatever someone adds inside a selector or a list of rules is a change to our field.
        _ if part.is_taken_whole() => Some(part.live.clone()),
        _ => Some(project(shape, part)),
    }
}

fn project(shape: Shape<'_>, views: Views<'_>) -> Json {
    match views.live {
        Json::Object(_) if views.wanted.is_object() || views.applied.is_object() => {
            let keys = entries(views.wanted).chain(entries(views.applied)).map(|(key, _)| key);
            let mut fields = Map::new();
            for key in keys {
                if !fields.contains_key(key) {
                    fields.extend(project_field(shape.part(key), views, key).map(|part| (key.clone(), part)));
                }
            }
            Json::Object(fields)
        }
        Json::Array(items) => views.own_items(items).into_iter().map(|part| project(shape.item(), part)).collect(),
        live if is_same_scalar(shape, live, views.wanted) => views.wanted.clone(),
        live => live.clone(),
    }
}

#[cfg(test)]
mod tests {
    use scarpia_ir::{Slot, Types, build};
    use serde_json::json;

    use super::*;

    fn seen(live: Json, wanted: &Json, before: &Json, managed: Json) -> Json {
        let slot = build!(Slot { type_id: "any".into() });
        project(
            Shape::of(&Types::default(), &slot),
            Views { live: &live, wanted, applied: &outline(before), managed: &managed, theirs: &Json::Null },
        )
    }

    #[test]
    fn defaults_and_the_entries_of_others_are_left_out() {
        let wanted = json!({ "env": [{ "name": "A", "value": "" }], "hostNetwork": false, "clusterIP": "" });
        let live = json!({ "env": [{ "name": "B" }, { "name": "A" }], "dnsPolicy": "None", "clusterIP": "10.0.0.1" });
        let env = json!({ r#"k:{"name":"A"}"#: { "f:name": {}, "f:value": {} } });
        let managed = json!({ "f:env": env, "f:hostNetwork": {}, "f:clusterIP": {} });
        assert_eq!(seen(live, &wanted, &wanted, managed), wanted);
    }

    #[test]
    fn an_entry_that_the_server_appends_is_left_out_and_one_that_someone_else_does_shows() {
        let wanted = json!({ "tolerations": ["a"], "priority": 1 });
        let live = json!({ "tolerations": ["a", "b"], "priority": 1 });
        assert_eq!(seen(live.clone(), &wanted, &wanted, json!({ "f:tolerations": {}, "f:priority": {} })), wanted);
        assert_eq!(seen(live.clone(), &wanted, &wanted, json!({ "f:priority": {} })), live);
    }

    #[test]
    fn a_field_that_is_no_longer_wanted_shows() {
        let before = json!({ "ports": [{ "port": 1, "protocol": "UDP" }, { "port": 2 }] });
        let live = json!({ "ports": [{ "port": 1, "protocol": "UDP" }, { "port": 2, "protocol": "TCP" }] });
        let wanted = json!({ "ports": [{ "port": 1 }, { "port": 2 }] });
        assert_eq!(seen(live, &wanted, &before, json!({ "f:ports": {} })), before);
    }

    #[test]
    fn a_zero_that_is_new_or_was_removed_shows() {
        let wanted = json!({ "mount": false, "replicas": 0 });
        let managed = json!({ "f:replicas": {} });
        let before = json!({ "replicas": 3 });
        assert_eq!(seen(before.clone(), &wanted, &before, managed.clone()), before);
        assert_eq!(seen(json!({ "replicas": 0 }), &wanted, &wanted, managed), json!({ "replicas": 0 }));
    }
}
