//! Open requirements: allocations, targets that only a snapshot names, paths through them, and how they end.

use scarpia_ir::{EventKind, Ir};
use scarpia_query::bind::{bind, parse};
use scarpia_query::{Graph, Reader};
use scarpia_simulate::{Mode, Verdict, What};
use serde_json::json;

use crate::support::{File, compile, observed, passes, simulate};

const DISKS: &str = r#"
data_types:
  Size: { derived_from: scalar, data_type: integer, units: { MB: 1, GB: 1000 } }
capability_types:
  Space:
    properties: { size: { type: Size, default: 1 GB } }
relationship_types:
  Fills:
    attributes: { used: { type: integer, default: 0 } }
node_types:
  Disk:
    properties: { free: { type: Size, mutability: mutable } }
    attributes: { ready: { type: boolean, default: true } }
    capabilities: { space: Space }
    events: { probed: { payload: { ready: { type: boolean } } } }
    handlers:
      record: { event: probed, action: [ set: { ready: $(event.ready) } ] }
  File:
    properties:
      name: { type: string, mutability: immutable, default: fixed }
      neighbours: { type: list, mutability: mutable, required: false }
    attributes: { left: { type: string } }
    requirements:
    - store: { capability: Space, node: Disk, relationship: Fills }
    handlers:
      leave: { event: { unlinked: store }, action: [ set: { left: $(event.target) } ] }
service_template:
  inputs:
    disks: { type: integer, default: 2 }
    files: { type: integer, default: 3 }
    name: { type: string, default: f }
  node_templates:
    disk:
      type: Disk
      count: $(inputs.disks)
      properties:
        free: { $available_allocation: [ SELF, CAPABILITY, space, size ] }
    fixed: { type: File, requirements: [ store: { node: [ disk, 0 ], allocation: { size: 300 MB } } ] }
    file:
      type: File
      count: $(inputs.files)
      properties:
        name: $(inputs.name)
        neighbours: { $get_property: [ SELF, RELATIONSHIP, store, CAPABILITY, RELATIONSHIP, ALL, SOURCE, name ] }
      requirements:
      - store: { node: Disk, node_filter: $(target.ready), allocation: { size: 400 MB } }
  outputs:
    free: { value: { $available_allocation: [ disk, 0, CAPABILITY, space, size ] } }
"#;

/// What `query` and `serve` read in a snapshot.
fn read(snapshot: &Ir, expression: &str) -> String {
    let graph = Graph::new(snapshot.clone().into());
    let mut reader = Reader::new(&graph);
    let bound = bind(&reader, &parse(expression).unwrap(), None).unwrap();
    scarpia_ir::evaluate(&bound.expr, &mut reader).unwrap().to_text().to_string()
}

#[test]
fn a_target_takes_no_more_than_it_has_left() {
    let (snapshot, _) = passes(
        &[("s", File::Template(DISKS))],
        r#"template: s
steps:
- expect: $(nodes.file[*].requirements.store.target == ["disk[0]", "disk[1]", "disk[1]"])
- expect: $(nodes.disk[0].free == 300 MB and nodes.disk[1].free == 200 MB)
- expect: $(nodes.file[*].neighbours == [["fixed", "f"], ["f", "f"], ["f", "f"]])
- send: { to: "disk[0]", event: probed, payload: { ready: false } }
- expect: $(nodes.file[0].requirements.store.target == null and nodes.disk[0].free == 700 MB)
- update: { inputs: { files: 2 } }
- expect: $(nodes.file[*].requirements.store.target == ["disk[1]", "disk[1]"])
- send: { to: "disk[0]", event: probed, payload: { ready: true } }
- update: { inputs: { files: 3 } }
- expect: $(outputs.free == 300 MB)"#,
    );
    assert_eq!(read(&snapshot, "outputs.free"), "300 MB");
}

#[test]
fn a_deployment_leaves_room_for_the_relationships_that_are_still_to_come() {
    let steps = r#"template: s
deploy: true
steps:
- expect: $(nodes.file[*].requirements.store.target == ["disk[0]", "disk[1]", "disk[1]"])
- expect: $(nodes.file[*].left == [null, null, null] and nodes.file[0].requirements.store.used == 0)"#;
    let (_, story) = passes(&[("s", File::Template(DISKS))], steps);
    assert!(!story.contains(".used: unset"), "a first value is no change:\n{story}");
}

#[test]
fn a_mistake_past_a_requirement_with_no_target_does_not_pass() {
    let steps = "template: s\nsteps:\n- expect: $((nodes.app[0].requirements.db.target.address == 1) + 1 == 3)";
    let outcome = simulate(&[("s", File::Template(OUTSIDE))], steps, Mode::Plain);
    assert_eq!((outcome.verdict, outcome.diagnostics[0].code.name()), (Verdict::Failed, "invalid-path"));
}

/// Each `unlinked` of one update, as `SOURCE from TARGET`. The plan must list those that the simulator raises.
#[track_caller]
fn unlinked(edits: &[(&str, &str)]) -> Vec<String> {
    let next = edits.iter().fold(DISKS.to_owned(), |text, (from, to)| text.replace(from, to));
    let files = [("s", File::Template(DISKS)), ("next", File::Template(&next))];
    let outcome = simulate(&files, "template: s\nsteps:\n- update: { template: next }", Mode::Plain);
    let raised = outcome.trace.iter().filter_map(|record| match &record.what {
        What::Event { entity, event, payload, .. } if *event == "unlinked" => {
            Some(format!("{entity} from {}", payload.0["target"].shown()?.to_text()))
        }
        _ => None,
    });
    let plan =
        scarpia_plan::plan(Some(&passes(&files, "template: s").0), Some(&compile(&next)), &Default::default()).unwrap();
    let events = plan.steps.iter().flat_map(|step| &step.events).filter(|it| it.kind == EventKind::Unlinked);
    let listed = events.map(|it| format!("{} from {}", it.entity, it.payload["target"].known().unwrap().to_text()));
    let (mut raised, mut listed) = (Vec::from_iter(raised), Vec::from_iter(listed));
    raised.sort();
    listed.sort();
    assert_eq!((&raised, outcome.verdict), (&listed, Verdict::Passed));
    raised
}

#[test]
fn an_update_raises_unlinked_however_it_ends_a_link() {
    let all = ["file[0] from disk[0]", "file[1] from disk[1]", "file[2] from disk[1]"];
    let open = "      - store: { node: Disk, node_filter: $(target.ready), allocation: { size: 400 MB } }\n";
    assert_eq!(unlinked(&[("default: 2", "default: 1")]), all[1..], "the target goes");
    assert_eq!(unlinked(&[("default: 3", "default: 2")]), all[2..], "the source goes");
    assert_eq!(unlinked(&[("default: f }", "default: g }")]), all, "the source is replaced");
    let moved = [("default: 2", "default: 1"), (open, "      - store: disk\n")];
    assert_eq!(unlinked(&moved), all, "the target goes, and the requirement is no longer open");
}

#[test]
fn a_replacement_does_not_take_its_allocation_twice() {
    let steps = r#"template: s
inputs: { files: 1, disks: 1 }
steps:
- update: { inputs: { name: g } }
- expect: $(nodes.file.requirements.store.target == "disk[0]" and nodes.disk.free == 300 MB)"#;
    passes(&[("s", File::Template(DISKS))], steps);
}

const OUTSIDE: &str = r#"
capability_types:
  Sql: { attributes: { port: { type: integer } } }
relationship_types:
  Uses: {}
node_types:
  Db:
    attributes: { address: { type: string }, up: { type: boolean }, release: { type: version } }
    capabilities: { sql: Sql }
  App:
    properties: { url: { type: string, mutability: mutable }, size: { type: integer } }
    requirements:
    - db: { capability: Sql, node: Db, relationship: Uses, count_range: [ 1, 1 ] }
service_template:
  inputs: { size: { type: integer, default: 1 } }
  node_templates:
    app:
      type: App
      count: 3
      properties:
        size: $(inputs.size)
        url: $("sql://" + self.requirements.db.target.address)
      requirements:
      - db: { node: Db, node_filter: $(target.up) }
"#;

#[test]
fn a_target_outside_stays_unless_its_filter_is_false() {
    let sql = json!({ "sql": { "attributes": { "port": 5 } } });
    let state = json!({
        "app[0].db[0]": { "target": "up" },
        "app[1].db[0]": { "target": "unprobed" },
        "app[2].db[0]": { "target": "down" },
        "up": { "attributes": { "address": "a", "up": true, "release": "1.10" }, "capabilities": sql },
        "unprobed": { "attributes": { "address": "b" } },
        "down": { "attributes": { "address": "c", "up": false } },
    });
    let start = observed(OUTSIDE, state);
    let files = [("start", File::Compiled(&start)), ("s", File::Template(OUTSIDE))];
    let steps = r#"template: start
steps:
- expect: $(nodes.app[*].url == ["sql://a", "sql://b", null])
- update: { template: s, inputs: { size: 2 } }
- expect: $(nodes.app[*].requirements.db.target == ["up", "unprobed", null])
- expect: $(nodes.app[0].requirements.db.target.release > "1.9")"#;
    let (snapshot, _) = passes(&files, steps);
    assert_eq!(read(&snapshot, "nodes.app[0].requirements.db.target.capabilities.sql.port"), "5");
    for wrong in ["target == 'down'", "target.address == 'b'"] {
        let steps = format!("template: start\nsteps:\n- expect: $(nodes.app[0].requirements.db.{wrong})");
        assert_eq!(simulate(&files, &steps, Mode::Plain).verdict, Verdict::Failed, "{wrong}");
    }
}

const HOSTED: &str = "tosca_definitions_version: tosca_simple_yaml_1_3
interface_types:
  Watch:
    notifications: { moved: {} }
node_types:
  Vm:
    derived_from: Compute
    interfaces:
      Watch:
        type: Watch
        notifications:
          moved: { outputs: { ip: [ SELF, private_address ] } }
  App:
    derived_from: tosca.nodes.WebApplication
    properties: { ip: { type: string } }
topology_template:
  node_templates:
    vm: { type: Vm }
    server:
      type: WebServer
      requirements:
      - host: { node_filter: { capabilities: [ host: { properties: [ num_cpus: { greater_than: 64 } ] } ] } }
    app:
      type: App
      properties: { ip: { get_attribute: [ HOST, private_address ] } }
      requirements:
      - host: { node: WebServer, node_filter: { properties: [ component_version: { equal: 9.9 } ] } }
";

#[test]
fn a_path_to_the_host_follows_the_targets_that_a_snapshot_names() {
    let on = |host: &str| {
        let address = json!({ "attributes": { "private_address": "a" } });
        let links = [json!({ "target": "server[0]" }), json!({ "target": host })];
        observed(HOSTED, json!({ "app[0].host[0]": links[0], "server[0].host[0]": links[1], host: address }))
    };
    for (host, later) in [("vm[0]", "b"), ("metal", "a")] {
        let steps = format!(
            "template: start
steps:
- expect: $(nodes.app.ip == 'a')
- send: {{ to: vm, event: Watch.moved, payload: {{ ip: b }} }}
- expect: $(nodes.app.ip == '{later}')"
        );
        passes(&[("start", File::Compiled(&on(host)))], &steps);
        assert_eq!(read(&on(host), "nodes.app.ip"), "a");
    }
}
