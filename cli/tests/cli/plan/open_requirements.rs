//! A node that must have one of some candidates follows them, in the IR, in plans, in queries and in pictures.

use scarpia_ir::Ir;
use serde_json::{Value, json};

use super::{all, follows, observe, plan, revise, step};
use crate::harness::Sandbox;

const SERVICE: &str = "tosca_definitions_version: scarpia_1_0
imports:
- profile: scarpia.core:1.0
node_types:
  Db:
    properties:
      major: { type: integer, mutability: immutable }
    attributes:
      primary: { type: boolean, default: true }
      address: { type: string }
    capabilities: { sql: Feature }
    requirements:
    - watcher: { capability: Feature, relationship: DependsOn }
  App:
    properties:
      url: { type: string, mutability: mutable, required: false }
    capabilities: { watch: Feature }
    requirements:
    - db: { capability: Feature, node: Db, relationship: DependsOn }
service_template:
  inputs:
    majors: { type: list, entry_schema: integer, default: [16, 16] }
  node_templates:
    pg:
      type: Db
      count: 2
      properties:
        major: { $get_input: [ majors, $node_index ] }
    app:
      type: App
      properties: { url: $(self.requirements.db.target.address) }
      requirements:
      - db: { node: pg, node_filter: $(target.primary) }
";

fn depends_on(service: &str, id: &str) -> Value {
    let ir = Sandbox::new().write("main.yaml", service).run("compile main.yaml").json();
    ir["nodes"].as_array().unwrap().iter().find(|node| node["id"] == id).unwrap()["depends_on"].clone()
}

/// Writes a service as the first release compiled it: by name, and with no candidate in `depends_on`.
fn as_released(sandbox: &Sandbox, source: &str, file: &str) {
    let mut ir = Ir::from_json(sandbox.run(&format!("compile {source}")).exits(0).stdout.as_bytes()).unwrap();
    ir.nodes.iter_mut().for_each(|node| node.depends_on.clear());
    ir.nodes.sort_by(|a, b| a.id.cmp(&b.id));
    ir.seal();
    let mut bytes = Vec::new();
    ir.write_json(&mut bytes).unwrap();
    sandbox.write(file, bytes);
}

#[test]
fn candidates_come_first_unless_they_are_optional_or_make_a_cycle() {
    assert_eq!(depends_on(SERVICE, "app[0]"), json!(["pg[0]", "pg[1]"]));
    assert_eq!(depends_on(&SERVICE.replace("node: pg,", "node: pg, optional: true,"), "app[0]"), Value::Null);
    let circular = SERVICE.replace("      count: 2\n", "      count: 2\n      requirements: [ watcher: app ]\n");
    assert_eq!(depends_on(&circular, "app[0]"), Value::Null);
    assert_eq!(depends_on(&circular, "pg[1]"), json!(["app[0]"]));
}

#[test]
fn an_ir_of_either_release_is_created_replaced_and_deleted_in_order() {
    let sandbox = revise(SERVICE, &[("[16, 16]", "[17, 17]")]);
    sandbox.run("compile new.yaml -o new.json").exits(0);
    as_released(&sandbox, "old.yaml", "old-released.json");
    as_released(&sandbox, "new.yaml", "new-released.json");
    for (old, new) in [("old.json", "new.json"), ("old-released.json", "new-released.json")] {
        let run = |arguments: String| sandbox.run(&format!("plan {arguments} --format json")).json();
        let creation = run(old.into());
        let replacement = run(format!("{new} --from {old}"));
        let deletion = run(format!("{old} --destroy"));
        let update = step(&replacement, "update", "app[0]");
        assert_eq!(update["reason"], "properties.url follows pg.address");
        for pg in ["pg[0]", "pg[1]"] {
            assert!(follows(&creation, step(&creation, "create", "app[0]"), step(&creation, "create", pg)));
            assert!(follows(&replacement, update, step(&replacement, "create-replacement", pg)));
            assert!(follows(&replacement, step(&replacement, "delete-replaced", pg), update));
            assert!(follows(&deletion, step(&deletion, "delete", pg), step(&deletion, "delete", "app[0]")));
        }
        for (filter, found) in [("--dependents-of pg", "app[0]"), ("--dependencies-of app", "pg[0] pg[1]")] {
            let nodes = sandbox.run(&format!("query {old} {filter} --format json")).json();
            assert_eq!(all(&nodes, "id").join(" "), found);
        }
    }
}

#[test]
fn only_the_recorded_target_reaches_its_source() {
    let sandbox = revise(SERVICE, &[("[16, 16]", "[16, 17]")]);
    let paths = |plan: &Value| all(&step(plan, "update", "app[0]")["changes"], "path").join(" ");
    assert_eq!(paths(&plan(&sandbox, "")), "properties.url requirements.db[0].target");

    observe(&sandbox, json!({ "app[0].db[0]": { "target": "pg[0]" } }));
    assert_eq!(plan(&sandbox, "")["summary"], json!({ "same": 2, "replace": 1 }));
    let picture = sandbox.run("graph old.json --format dot").exits(0).stdout;
    assert_eq!(
        Vec::from_iter(picture.lines().filter(|line| line.contains("->"))),
        [r#"  "app[0]" -> "pg[0]" [label="db"];"#]
    );

    observe(&sandbox, json!({ "app[0].db[0]": { "target": "pg[1]" } }));
    assert_eq!(paths(&plan(&sandbox, "")), "properties.url requirements.db[0].target");
}

#[test]
fn a_candidate_that_goes_reaches_the_source_and_one_that_comes_does_not() {
    let service = SERVICE.replace("{ $get_input: [ majors, $node_index ] }", "16").replace("count: 2", "count: 3");
    let summary = |count| plan(&revise(&service, &[("count: 3", count)]), "")["summary"].take();
    assert_eq!(summary("count: 2"), json!({ "same": 2, "update": 1, "delete": 1 }));
    assert_eq!(summary("count: 4"), json!({ "same": 4, "create": 1 }));
}

#[test]
fn a_node_is_replaced_with_a_candidate_that_it_may_run_on() {
    let service = SERVICE.replace("node: Db, relationship: DependsOn", "node: Db, relationship: HostedOn");
    let service = service.replace("node_types:", "relationship_types:\n  HostedOn: {}\nnode_types:");
    let sandbox = revise(&service, &[("[16, 16]", "[16, 17]")]);
    assert_eq!(step(&plan(&sandbox, ""), "replace", "app[0]")["reason"], "it may run on pg, which is replaced");
    observe(&sandbox, json!({ "app[0].db[0]": { "target": "pg[0]" } }));
    assert_eq!(plan(&sandbox, "")["summary"], json!({ "same": 2, "replace": 1 }));
}
