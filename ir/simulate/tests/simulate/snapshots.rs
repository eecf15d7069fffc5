//! What a snapshot brings into a run, and what the saved one holds.

use scarpia_ir::Ir;
use serde_json::{Value, json};

use crate::support::{File, compile, observed, passes};

const SERVICE: &str = r#"
data_types:
  Peer: { properties: { host: { type: string }, port: { type: integer } } }
interface_types:
  Lifecycle:
    operations: { create: {}, configure: {}, stop: {}, delete: {} }
node_types:
  Db:
    properties: { engine: { type: string, mutability: immutable } }
    attributes:
      address: { type: string }
      port: { type: integer, default: 1 }
      births: { type: integer, default: 0 }
      heard: { type: integer, default: 0 }
    interfaces:
      Lifecycle: { type: Lifecycle }
    handlers:
      first: { event: created, concurrency: serial, action: [ set: { births: $(self.births + 1) } ] }
      second: { event: created, concurrency: serial, action: [ set: { births: $(self.births + 10) } ] }
      hear: { event: { changed: self.port }, concurrency: serial, action: [ set: { heard: $(self.heard + 1) } ] }
  App:
    properties:
      size: { type: integer }
      peer: { type: Peer, mutability: mutable }
    interfaces:
      Lifecycle: { type: Lifecycle }
service_template:
  node_templates:
    db: { type: Db, properties: { engine: postgres } }
    app: { type: App, properties: { size: 1, peer: { host: $(nodes.db.address), port: 80 } } }
"#;

fn state(snapshot: &Ir) -> Value {
    serde_json::to_value(&snapshot.state).unwrap()
}

/// The creation of `db` has stopped, and so have the update of `app` and the deletion of the `db` that it reads.
fn halfway() -> Ir {
    let ir = compile(SERVICE);
    let applied = |at: usize| json!({ "node": ir.nodes[at], "type_name": ir.nodes[at].type_id });
    let state = json!({
        "db[0]": { "creating": ["Lifecycle.create", "handlers.first"], "attributes": { "address": "new" }, "package": "p" },
        "app[0]": { "applied": applied(1), "bound": { "db[0]": "old:3:db[0]" }, "uncertain": ["properties.size"] },
        "old:3:db[0]": {
            "applied": applied(0), "retired": 3, "deleting": ["Lifecycle.stop"], "attributes": { "address": "old" },
        },
    });
    observed(SERVICE, state)
}

#[test]
fn how_far_a_run_came_is_carried_into_the_saved_snapshot() {
    let start = halfway();
    let (saved, _) = passes(&[("start", File::Compiled(&start))], "template: start");
    let (before, after) = (state(&start), state(&saved));
    for key in ["db[0]", "app[0]", "old:3:db[0]"] {
        for field in ["applied", "bound", "creating", "deleting", "package", "retired", "uncertain"] {
            assert_eq!(after[key][field], before[key][field], "{field} of {key}");
        }
    }
    assert_eq!(after["app[0]"]["properties"]["peer"]["host"], "old");
}

#[test]
fn a_snapshot_that_names_no_binding_means_the_instance_that_retired_since() {
    let ir = compile(SERVICE);
    let applied = |at: usize| json!({ "node": ir.nodes[at], "type_name": ir.nodes[at].type_id });
    let state_of_release = json!({
        "db[0]": { "attributes": { "address": "new" } },
        "app[0]": { "applied": applied(1) },
        "old:3:db[0]": { "applied": applied(0), "retired": 3, "attributes": { "address": "old" } },
    });
    let start = observed(SERVICE, state_of_release);
    let (saved, _) = passes(&[("start", File::Compiled(&start))], "template: start");
    assert_eq!(state(&saved)["app[0]"]["properties"]["peer"]["host"], "old");
}

#[test]
fn an_update_takes_up_where_the_run_stopped() {
    let start = halfway();
    let files = [("start", File::Compiled(&start))];
    let steps = "template: start
steps:
- update: {}
- expect_calls: { operation: Lifecycle.create, count: 0 }
- expect_calls: { operation: Lifecycle.configure, count: 2 }
- expect_calls: { operation: Lifecycle.stop, count: 0 }
- expect_calls: { operation: Lifecycle.delete, count: 1 }
- expect: $(nodes.db.births == 10 and nodes.app.peer.host == 'new')";
    let done = json!({
        "app[0]": { "properties": { "peer": { "host": "new", "port": 80 } } },
        "db[0]": { "attributes": { "address": "new", "births": 10, "heard": 0, "port": 1 } },
    });
    assert_eq!(state(&passes(&files, steps).0), done);

    let failing = "operations: [ { node: app, operation: Lifecycle.configure, fail: true } ]";
    let left = state(&passes(&files, &format!("template: start\n{failing}\nsteps: [ update: {{}} ]")).0);
    assert_eq!(
        (&left["app[0]"]["bound"], &left["db[0]"]["creating"]),
        (&json!({ "db[0]": "old:3:db[0]" }), &Value::Null)
    );
    assert_eq!(left["app[0]"]["uncertain"], json!(["properties.size"]));
}

#[test]
fn an_instance_stays_bound_to_one_that_retires() {
    let app = json!({ "node": compile(SERVICE).nodes[1], "type_name": "App" });
    let start = observed(SERVICE, json!({ "app[0]": { "applied": app, "bound": { "db[0]": "db[0]" } } }));
    let next = SERVICE.replace("postgres", "mysql");
    let steps = "template: start
operations: [ { node: app, operation: Lifecycle.configure, fail: true } ]
steps: [ update: { template: next } ]";
    let left = state(&passes(&[("start", File::Compiled(&start)), ("next", File::Template(&next))], steps).0);
    assert_eq!(
        (&left["app[0]"]["bound"]["db[0]"], &left["old:1:db[0]"]["retired"]),
        (&json!("old:1:db[0]"), &json!(1))
    );
}

#[test]
fn a_record_that_waits_for_a_required_field_is_left_out() {
    assert_eq!(state(&passes(&[("s", File::Template(SERVICE))], "template: s").0)["app[0]"], Value::Null);
}

#[test]
fn an_attribute_with_a_new_definition_keeps_its_value_only_if_that_fits() {
    let start = observed(SERVICE, json!({ "db[0]": { "attributes": { "port": 8080 } } }));
    for (definition, value, change) in [
        ("type: float, default: 1.0", "8080", None),
        ("type: string, default: http", "'http'", Some("changes port: 8080 -> \"http\"")),
        ("type: integer, validation: $(value < 1024)", "null", Some("changes port: 8080 -> unset")),
    ] {
        let next = SERVICE.replace("type: integer, default: 1 }", &format!("{definition} }}"));
        let heard = usize::from(change.is_some());
        let steps = format!(
            "template: start
steps:
- update: {{ template: next }}
- expect_calls: {{ operation: Lifecycle.configure, count: 0 }}
- expect: $(nodes.db.port == {value} and nodes.db.heard == {heard})"
        );
        let (_, story) = passes(&[("start", File::Compiled(&start)), ("next", File::Template(&next))], &steps);
        assert!(story.contains(change.unwrap_or("plan: update db[0]")), "{story}");
    }
}
