//! The index and the reference walker.

use scarpia_ir::internal::{Topology, follow_all, input_key, input_of_key, is_old_key, next_run, old_key};
use scarpia_ir::{Graph, Ir, Part, Place, Ref, State};
use serde_json::{Value as Json, from_value, json};

fn node(id: &str) -> Json {
    json!({"id": id, "template": id, "index": 0, "type": "T"})
}

fn relationship(source: &str, requirement: &str, index: u64, target: &str) -> Json {
    let id = format!("{source}.{requirement}{index}");
    json!({"id": id, "source": source, "requirement": requirement, "index": index, "target": target,
           "capability": "port", "hosting": requirement == "host"})
}

/// `app` may use `db` or `spare`. `db` runs on `os`, which runs on `vm`, and only `vm` has an `ip`.
fn graph() -> Graph {
    let mut vm = node("vm");
    vm["attributes"] = json!({"ip": {"type": "string"}});
    let candidates = json!([{"node": "db", "capability": "port"}, {"node": "spare"}]);
    let mut ir = Ir::default();
    ir.nodes = from_value(json!([vm, node("os"), node("db"), node("spare"), node("app")])).unwrap();
    ir.relationships = from_value(json!([
        relationship("os", "host", 0, "vm"),
        relationship("db", "peer", 1, "vm"),
        relationship("db", "peer", 0, "spare"),
        relationship("db", "host", 0, "os"),
    ]))
    .unwrap();
    ir.open_requirements = from_value(json!([
        {"id": "uses", "source": "app", "requirement": "uses", "index": 0, "reason": "mutable", "candidates": candidates}
    ]))
    .unwrap();
    Graph::new(ir)
}

fn fulfilled_by(target: &str) -> State {
    from_value(json!({"uses": {"target": target}})).unwrap()
}

fn through_uses(via: Json) -> Ref {
    from_value(json!({"requirement": "uses", "via": via, "attribute": "ip"})).unwrap()
}

fn ids(graph: &Graph, numbers: &[usize]) -> Vec<String> {
    numbers.iter().map(|&number| graph.entity(number).unwrap().id().to_string()).collect()
}

fn names(graph: &Graph, places: &[Place]) -> String {
    let name = |place: &Place| match *place {
        Place::Inside { entity, part: Part::Capability(name) } => format!("{}/{name}", ids(graph, &[entity])[0]),
        Place::Inside { entity, .. } => ids(graph, &[entity]).remove(0),
        Place::Outside { id, .. } => format!("outside:{id}"),
    };
    places.iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn links_are_listed_from_both_ends() {
    let graph = graph();
    let db = graph.number("db").unwrap();
    assert_eq!(ids(&graph, graph.outgoing(db)), ["db.host0", "db.peer0", "db.peer1"]);
    assert_eq!(ids(&graph, graph.links().outgoing(db)), ["db.peer1", "db.peer0", "db.host0"]);
    assert_eq!(ids(&graph, graph.incoming(graph.number("spare").unwrap())), ["db.peer0", "uses"]);
    assert_eq!(ids(&graph, &Vec::from_iter(graph.hosts(db, graph.state()))), ["os"]);
}

#[test]
fn a_number_that_no_entity_has_gives_nothing() {
    let graph = graph();
    assert!(graph.entity(99).is_none());
    assert!(graph.outgoing(99).is_empty() && graph.incoming(99).is_empty());
    assert_eq!(graph.source(99), None);
    assert_eq!(graph.target(99, graph.state()), None);
}

#[test]
fn every_step_is_followed() {
    let graph = graph();
    for (target, via, expected, is_list) in [
        ("db", json!([]), "uses", false),
        ("db", json!(["source"]), "app", false),
        ("db", json!(["target_capability"]), "db/port", false),
        ("db", json!(["target", "host"]), "vm", false),
        ("db", json!(["target", {"outgoing": "peer"}, "target"]), "spare vm", true),
        ("db", json!(["target", {"outgoing": "peer"}, {"index": 1}, "target"]), "vm", false),
        ("db", json!(["target", {"outgoing": "peer"}, {"index": 2}, "target"]), "", false),
        ("spare", json!(["target", "incoming", "source"]), "db app", true),
        ("spare", json!(["target", {"capability": "port"}, "incoming", "source"]), "db", true),
        ("spare", json!(["target_capability"]), "", false),
        // `os` is no candidate, and a snapshot may name it all the same.
        ("os", json!(["target", "incoming"]), "db.host0 uses", true),
        ("elsewhere", json!(["target"]), "outside:elsewhere", false),
        ("elsewhere", json!(["target", "host"]), "", false),
    ] {
        let reference = through_uses(via);
        let state = fulfilled_by(target);
        let reached = graph.follow(&reference, &state);
        assert_eq!(names(&graph, &reached.places), expected, "{reference:?}");
        assert_eq!(reached.is_list, is_list, "{reference:?}");
    }
}

#[test]
fn all_candidates_are_possible() {
    let graph = graph();
    let reference = through_uses(json!(["target"]));
    let mut possible = follow_all(&graph, None, &reference);
    possible.passed.dedup();
    assert_eq!(names(&graph, &possible.places), "db spare");
    assert_eq!(ids(&graph, &possible.passed), ["uses"]);
}

#[test]
fn hosting_in_a_circle_ends() {
    let mut ir = graph().into_document();
    ir.relationships[0].target = "db".into();
    let reference = through_uses(json!(["target", "host"]));
    assert_eq!(Graph::new(&ir).follow(&reference, &fulfilled_by("db")).places, []);
}

#[test]
fn appended_entities_get_the_next_numbers() {
    let mut graph = graph();
    let db = graph.number("db").unwrap();
    assert_eq!(graph.outgoing(db).len(), 3);
    graph.document_mut().nodes.push(from_value(node("disk")).unwrap());
    graph.document_mut().relationships.push(from_value(relationship("db", "data", 0, "disk")).unwrap());
    graph.index_appended();
    assert_eq!(graph.number("disk"), Some(10));
    assert_eq!(ids(&graph, graph.outgoing(db)), ["db.data0", "db.host0", "db.peer0", "db.peer1"]);
    assert_eq!(graph.incoming(10), [11]);
}

#[test]
fn snapshot_keys_are_read_as_they_are_made() {
    assert_eq!(input_of_key(&input_key("port")), Some("port"));
    assert_eq!(old_key(4, "db[0]"), "old:4:db[0]");
    assert!(is_old_key("old:4:db[0]") && !is_old_key("db[0]"));

    let mut ir = Ir::default();
    assert_eq!(next_run(&ir), 1);
    ir.state = Some(from_value(json!({"old:4:db[0]": {"retired": 2, "bound": {"vm[0]": "old:6:vm[0]"}}})).unwrap());
    assert_eq!(next_run(&ir), 7);
}
