//! Present values.

use scarpia_ir::{Environment, EvalError, Ref, build};
use scarpia_query::{Graph, Reader};
use serde_json::json;

use crate::support::{chain, graph, read, shop};

fn attribute(entity: &str, name: &str) -> Ref {
    build!(Ref { entity: Some(entity.into()), attribute: Some(name.into()) })
}

#[test]
fn a_long_chain_of_live_properties_is_followed() {
    assert_eq!(Reader::new(&chain(100_000)).read(&attribute("n99999[0]", "name")), Ok("first".into()));
}

#[test]
fn secrets_are_unknown() {
    let graph = shop();
    for name in ["password", "unmarked", "login"] {
        assert_eq!(Reader::new(&graph).read(&attribute("db[0]", name)), Err(EvalError::Unknown), "{name}");
    }
    assert_eq!(Reader::new(&graph).input("password"), Err(EvalError::Unknown));
}

fn one_node(properties: serde_json::Value) -> Graph {
    graph(json!({ "nodes": [{ "id": "a[0]", "template": "a", "index": 0, "type": "A", "properties": properties }] }))
}

#[test]
fn a_cycle_is_a_fault() {
    let slot = |other| json!({ "type": "string", "expr": read("a[0]", other) });
    let graph = one_node(json!({ "x": slot("y"), "y": slot("x") }));
    assert_eq!(
        Reader::new(&graph).read(&attribute("a[0]", "x")),
        Err(EvalError::Fault("the value depends on itself".into()))
    );
}

#[test]
fn a_value_that_keeps_doubling_is_a_fault() {
    for call in ["concat", "list"] {
        let mut properties = json!({ "p0": { "type": "any", "value": "x" } });
        for at in 1..=64 {
            let before = read("a[0]", &format!("p{}", at - 1));
            properties[format!("p{at}")] = json!({ "type": "any", "expr": { "call": call, "args": [before, before] } });
        }
        let value = Reader::new(&one_node(properties)).read(&attribute("a[0]", "p64"));
        assert!(value == Err(EvalError::Fault("the value is too large".into())), "{call}");
    }
}
