//! What is declared of the parts of a value.

use scarpia_ir::internal::Declared;
use scarpia_ir::{Map, Slot, Type};
use serde_json::{from_value, json};

fn data_types() -> Map<Type> {
    let record = json!({ "properties": {
        "plain": { "type": "string" },
        "fixed": { "type": "string", "mutability": "immutable" },
        "live": { "type": "string", "mutability": "mutable" },
        "children": { "type": "list", "entry_schema": { "type": "Record" } },
    } });
    from_value(json!({ "Record": record })).unwrap()
}

fn record(mutability: &str) -> Slot {
    from_value(json!({ "type": "Record", "mutability": mutability })).unwrap()
}

/// Of its three plain fields, and of the mutable field of a child.
fn mutabilities(whole: Declared) -> [&'static str; 4] {
    let child = whole.at_key("children").entry();
    let parts = [whole.at_key("plain"), whole.at_key("fixed"), whole.at_key("live"), child.at_key("live")];
    parts.map(|part| part.mutability.unwrap().as_str())
}

#[test]
fn a_field_has_the_mutability_that_it_states_or_that_of_its_holder() {
    let types = data_types();
    let found = mutabilities(Declared::of(&record("configurable"), &types));
    assert_eq!(found, ["configurable", "immutable", "mutable", "mutable"]);
}

#[test]
fn all_of_an_immutable_property_is_immutable_but_an_attribute_may_have_a_mutable_field() {
    let types = data_types();
    let slot = record("immutable");
    assert_eq!(mutabilities(Declared::of(&slot, &types)), ["immutable"; 4]);
    assert_eq!(mutabilities(Declared::of_attribute(&slot, &types)), ["immutable", "immutable", "mutable", "immutable"]);
}

#[test]
fn the_schema_of_an_entry_may_refine_its_fields() {
    let types = data_types();
    assert!(!Declared::of(&record("configurable"), &types).holds_secret());

    let fields = json!({ "plain": { "type": "string", "mutability": "immutable", "sensitive": true } });
    let slot: Slot =
        from_value(json!({ "type": "list", "entry_schema": { "type": "Record", "fields": fields } })).unwrap();
    let list = Declared::of(&slot, &types);
    assert!(list.holds_secret() && !list.is_sensitive);
    assert!(list.entry().at_key("plain").is_immutable());
}
