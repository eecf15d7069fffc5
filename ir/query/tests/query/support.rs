//! The documents that the tests share.

use scarpia_ir::Ir;
use scarpia_query::Graph;
use serde_json::{Value, json};

pub const SECRET: &str = "hunter2";

pub fn graph(mut document: Value) -> Graph {
    document["ir_version"] = json!("1.0");
    document["manifest"] = json!({ "compiler": "test" });
    Graph::new(serde_json::from_value::<Ir>(document).unwrap().into())
}

pub fn read(entity: &str, attribute: &str) -> Value {
    json!({ "ref": { "entity": entity, "attribute": attribute } })
}

fn slot(type_id: &str, value: Value) -> Value {
    json!({ "type": type_id, "mutability": "configurable", "value": value })
}

fn live(expr: Value) -> Value {
    json!({ "type": "string", "mutability": "mutable", "expr": expr })
}

/// A snapshot of a machine, a database on it, and three workers.
pub fn shop() -> Graph {
    let worker = |index: usize, version: &str| {
        let open = json!({ "ref": { "requirement": format!("worker[{index}].cache[0]"), "via": ["target"], "attribute": "address" } });
        json!({
            "id": format!("worker[{index}]"), "template": "worker", "index": index, "type": "Worker", "depends_on": ["db[0]"],
            "properties": {
                "version": slot("version", json!(version)),
                "db_url": live(json!({ "call": "concat", "args": [{ "literal": "postgres://" }, read("db[0]", "address")] })),
                "cache_url": live(open),
                "zone": live(json!({ "input": "zone" })),
            },
            "interfaces": { "Health": { "attributes": { "status": slot("string", json!("unknown")) } } },
            "artifacts": { "model": { "file": "model.bin", "digest": "sha256:ab" } },
        })
    };
    let link = |source: String, requirement: &str, target: &str| json!({ "id": format!("{source}.{requirement}[0]"), "source": source, "requirement": requirement, "target": target });
    let mut relationships = vec![link("db[0]".into(), "host", "vm[0]")];
    relationships.extend((0..3).map(|index| link(format!("worker[{index}]"), "database", "db[0]")));
    let open = (0..3).map(|index| {
        json!({ "id": format!("worker[{index}].cache[0]"), "source": format!("worker[{index}]"), "requirement": "cache",
                "index": 0, "reason": "mutable", "candidates": [{ "node": "db[0]" }] })
    });
    graph(json!({
        "types": {
            "node": {
                "acme.Software": {}, "acme.Machine": {},
                "Database": { "ancestors": ["acme.Software"], "properties": { "engine": { "type": "string" } } },
                "Worker": { "ancestors": ["acme.Software"] },
                "Unused": { "properties": { "spare": { "type": "string" } } },
            },
            "data": {
                "size": { "base": "scalar", "number": "integer", "unit": "B", "units": { "B": 1, "GiB": 1073741824 } },
                "Login": { "properties": { "token": { "type": "string", "sensitive": true } } },
            },
        },
        "inputs": { "password": { "type": "string", "sensitive": true }, "zone": { "type": "string" } },
        "nodes": [
            { "id": "vm[0]", "template": "vm", "index": 0, "type": "acme.Machine",
              "properties": { "built": slot("timestamp", json!("2025-01-01T00:30:00+01:00")) },
              "capabilities": { "host": { "type": "Host",
                  "properties": { "memory": slot("size", json!({ "value": 8589934592_u64, "unit": "B" })) } } } },
            { "id": "db[0]", "template": "db", "index": 0, "type": "Database", "depends_on": ["vm[0]"],
              "properties": {
                  "engine": slot("string", json!("postgres")),
                  "labels": slot("map", json!({ "app.kubernetes.io/name": "db" })),
                  "password": { "type": "string", "sensitive": true, "expr": { "input": "password" } },
                  "unmarked": live(read("db[0]", "password")),
                  "login": slot("Login", json!({ "token": SECRET })),
              },
              "attributes": { "address": { "type": "string", "mutability": "mutable" }, "failovers": slot("integer", json!(0)) } },
            worker(0, "1.9"), worker(1, "1.10"), worker(2, "1.10.0"),
        ],
        "relationships": relationships,
        "open_requirements": open.collect::<Vec<_>>(),
        "groups": [{ "id": "group:edge", "name": "edge", "type": "Group", "members": ["worker[2]"] }],
        "outputs": { "url": live(read("worker[0]", "db_url")), "key": { "type": "string", "sensitive": true, "value": SECRET } },
        "state": {
            "db[0]": { "attributes": { "address": "10.0.0.7" }, "properties": { "password": SECRET } },
            "input:password": { "value": SECRET },
            "worker[1]": { "interfaces": { "Health": { "attributes": { "status": "up" } } } },
            "worker[1].cache[0]": { "target": "db[0]" },
        },
    }))
}

/// Nodes that each depend on the one before, and whose `name` follows that one's.
pub fn chain(length: usize) -> Graph {
    use scarpia_ir::{Expr, Node, Ref, Slot, Text, build};
    let id = |at: usize| Text::from(format!("n{at}[0]"));
    let nodes = (0..length).map(|at| {
        let before = at.checked_sub(1).map(id);
        let reference = before.clone().map(|id| build!(Ref { entity: Some(id), property: Some("name".into()) }));
        let expr = reference.map_or(Expr::Literal("first".into()), |reference| Expr::Ref(reference.into()));
        build!(Node {
            id: id(at),
            template: format!("n{at}").into(),
            type_id: "Link".into(),
            depends_on: before.into_iter().collect(),
            properties: [("name", build!(Slot { type_id: "string".into(), expr: Some(expr) }))].into_iter().collect(),
        })
    });
    Graph::new(build!(Ir { nodes: nodes.collect() }).into())
}
