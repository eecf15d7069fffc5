//! Tests of the crate through its API. `service.json` is a sound snapshot that uses every part of the format.

mod canonical;
mod declared;
mod display;
mod evaluator;
mod findings;
mod graph;
mod patterns;
mod reading;
mod schema;
mod values;
mod writing;

use scarpia_ir::{Ir, Value};
use serde_json::Value as Json;

const SERVICE: &str = include_str!("service.json");

fn service() -> Ir {
    let mut ir = Ir::from_json(SERVICE.as_bytes()).unwrap();
    ir.seal();
    ir
}

fn text_of(ir: &Ir) -> String {
    let mut bytes = Vec::new();
    ir.write_json(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn value(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// The sealed service, with the JSON at a pointer replaced or added. Empty JSON removes it.
fn edited(pointer: &str, json: &str) -> Json {
    let mut document = serde_json::to_value(service()).unwrap();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let key = key.replace("~1", "/");
    match (document.pointer_mut(parent).unwrap_or_else(|| panic!("nothing at {parent}")), json) {
        (Json::Object(map), "") => drop(map.remove(&key).unwrap()),
        (Json::Object(map), _) => drop(map.insert(key, serde_json::from_str(json).unwrap())),
        (list, _) => list[key.parse::<usize>().unwrap()] = serde_json::from_str(json).unwrap(),
    }
    document
}
