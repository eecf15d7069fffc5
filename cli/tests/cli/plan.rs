//! `scarpia plan`. The playbooks that it writes are run by .ci/check-ansible.

mod moves;
mod open_requirements;
pub mod scaling;

use serde_json::{Value, json};

use crate::harness::Sandbox;

const SERVICE: &str = r#"tosca_definitions_version: scarpia_1_0
artifact_types:
  File: {}
capability_types:
  Sql: {}
relationship_types:
  ConnectsTo: {}
data_types:
  Disk:
    properties:
      kind: { type: string, mutability: immutable }
      gb: { type: integer }
interface_types:
  Lifecycle:
    operations: { create: {}, configure: {}, delete: {}, load: {} }
node_types:
  Database:
    properties:
      engine: { type: string, mutability: immutable }
      disk: { type: Disk }
      password: { type: string }
    attributes:
      uid: { type: string, mutability: immutable }
      address: { type: string }
    capabilities:
      sql: Sql
    interfaces:
      Lifecycle: { type: Lifecycle }
  Worker:
    properties:
      url: { type: string, mutability: mutable }
    requirements:
    - database: { capability: Sql, relationship: ConnectsTo }
    interfaces:
      Lifecycle: { type: Lifecycle }
    artifacts:
      model: { type: File, file: model.bin }
    handlers:
      reload:
        event: { changed: self.artifacts.model }
        action:
        - call_operation: Lifecycle.load
  Backup:
    properties:
      of: { type: string, mutability: immutable }
service_template:
  inputs:
    password: { type: string, sensitive: true }
  node_templates:
    db:
      type: Database
      properties:
        engine: postgres
        disk: { kind: ssd, gb: 10 }
        password: $(inputs.password)
    worker:
      type: Worker
      count: 6
      rollout: { batch: 2, pause: 30 s, max_failures: 1 }
      properties:
        url: $("sql://" + self.requirements.database.target.address)
      requirements:
      - database: db
    backup:
      type: Backup
      properties:
        of: $(nodes.db.uid)
"#;

/// With old.json compiled from `service`, and new.yaml made from it by these replacements.
fn revise(service: &str, edits: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", service).write("model.bin", "one").write("run.sh", "true");
    sandbox.run("compile old.yaml -o old.json").exits(0);
    let edit = |text: String, (from, to): &(&str, &str)| {
        assert!(text.contains(from), "no `{from}` to replace");
        text.replace(from, to)
    };
    sandbox.write("new.yaml", edits.iter().fold(service.to_owned(), edit));
    sandbox
}

fn observe(sandbox: &Sandbox, state: Value) {
    let mut snapshot: Value = sandbox.read("old.json").parse().unwrap();
    snapshot["state"] = state;
    sandbox.write("old.json", snapshot.to_string());
}

fn plan(sandbox: &Sandbox, more: &str) -> Value {
    sandbox.run(&format!("plan new.yaml --from old.json --format json {more}")).json()
}

fn steps(plan: &Value) -> &[Value] {
    plan["steps"].as_array().unwrap()
}

#[track_caller]
fn step<'p>(plan: &'p Value, op: &str, entity: &str) -> &'p Value {
    steps(plan).iter().find(|it| it["op"] == op && it["entity"] == entity).unwrap_or_else(|| panic!("{plan:#}"))
}

fn all<'p>(list: &'p Value, field: &str) -> Vec<&'p str> {
    list.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap()).collect()
}

/// Whether `after` leads from one step to the other.
fn follows(plan: &Value, later: &Value, earlier: &Value) -> bool {
    let after = later["after"].as_array().unwrap();
    steps(plan).iter().filter(|it| after.contains(&it["id"])).any(|it| it == earlier || follows(plan, it, earlier))
}

#[test]
fn a_replacement_cascades_to_its_readers() {
    let sandbox = revise(SERVICE, &[("postgres", "mysql"), ("gb: 10", "gb: 20")]);
    let text = sandbox.run("plan new.yaml --from old.json").exits(0).stdout;
    assert!(
        include_str!("../../../docs/plan.md").contains(&format!("```text\n{text}```")),
        "docs/plan.md lacks:\n{text}"
    );
    let plan = plan(&sandbox, "");
    assert_eq!(plan["summary"], json!({ "same": 0, "update": 6, "replace": 2 }));
    let update = step(&plan, "update", "worker[5]");
    assert_eq!(update["changes"][0]["new"], json!({ "kind": "unknown" }));
    assert!(follows(&plan, update, step(&plan, "create-replacement", "db[0]")));
    assert!(follows(&plan, step(&plan, "delete-replaced", "db[0]"), update));
}

#[test]
fn delete_first_turns_the_order_round() {
    let edits = [("postgres", "mysql"), ("  Database:\n", "  Database:\n    replace: delete-first\n")];
    let plan = plan(&revise(SERVICE, &edits), "");
    let (deletion, creation) = (step(&plan, "delete-replaced", "db[0]"), step(&plan, "create-replacement", "db[0]"));
    assert!(follows(&plan, deletion, step(&plan, "delete-replaced", "backup[0]")));
    assert!(follows(&plan, creation, deletion));
    assert!(follows(&plan, step(&plan, "update", "worker[0]"), creation));
}

#[test]
fn the_field_that_changes_decides_between_update_and_replacement() {
    let updated = plan(&revise(SERVICE, &[("gb: 10", "gb: 20")]), "");
    assert_eq!(updated["summary"], json!({ "same": 7, "update": 1 }));
    let update = step(&updated, "update", "db[0]");
    let (old, new) = (json!({ "kind": "value", "value": 10 }), json!({ "kind": "value", "value": 20 }));
    assert_eq!(
        update["changes"],
        json!([{ "path": "properties.disk.gb", "old": old, "new": new, "forces_replacement": false }])
    );
    assert_eq!(all(&update["operations"], "operation"), ["configure"]);

    let replaced = plan(&revise(SERVICE, &[("kind: ssd", "kind: hdd")]), "");
    assert_eq!(step(&replaced, "replace", "db[0]")["changes"][0]["forces_replacement"], true);
}

#[test]
fn layout_descriptions_and_file_names_change_nothing() {
    let edits = [
        ("node_types:\n", "# A comment.\n\nnode_types:\n"),
        ("      reload:\n", "      reload:\n        description: Loads it.\n"),
        ("    db:\n", "    db:\n      description: The data.\n      metadata: { team: ours }\n"),
        ("model.bin", "renamed.bin"),
    ];
    let sandbox = revise(SERVICE, &edits);
    sandbox.write("renamed.bin", "one");
    let outcome = sandbox.run("plan new.yaml --from old.json --detailed-exitcode").exits(0);
    assert_eq!(outcome.stdout, "No changes: 8 nodes unchanged.\n");
}

#[test]
fn a_handled_change_raises_its_event_in_batches_and_calls_nothing() {
    let sandbox = revise(SERVICE, &[]);
    sandbox.write("model.bin", "two").run("plan new.yaml --from old.json --detailed-exitcode").exits(3);
    let plan = plan(&sandbox, "");
    let update = step(&plan, "update", "worker[2]");
    assert_eq!(
        (all(&update["events"], "path"), all(&update["operations"], "operation")),
        (vec!["artifacts.model"], vec![])
    );
    let payload = &update["events"][0]["payload"];
    assert_ne!(payload["old"]["value"]["digest"], payload["new"]["value"]["digest"]);

    let barriers: Vec<_> = steps(&plan).iter().filter(|it| it["op"] == "barrier").collect();
    assert_eq!(barriers.len(), 2);
    assert_eq!((&barriers[1]["pause_ms"], &barriers[1]["max_failures"]), (&json!(30_000), &json!(1)));
    assert_eq!(barriers[1]["after"], json!([update["id"], step(&plan, "update", "worker[3]")["id"]]));
    assert!(follows(&plan, update, barriers[0]));
}

#[test]
fn a_change_to_a_handler_calls_nothing() {
    let plan = plan(&revise(SERVICE, &[("Lifecycle.load", "Lifecycle.configure")]), "");
    assert_eq!(all(&step(&plan, "update", "worker[0]")["changes"], "path"), ["handlers.reload"]);
    assert!(
        steps(&plan)
            .iter()
            .all(|it| it["op"] != "barrier" && it["operations"] == json!([]) && it["events"] == json!([]))
    );
}

#[test]
fn a_changed_handler_reads_as_its_lines() {
    let load = "call_operation: { operation: Lifecycle.load, inputs: { from: $(event.new.file) } }";
    let edits = [
        ("call_operation: Lifecycle.load", load),
        ("load: {} }", "load: { inputs: { from: { type: string, required: false } } } }"),
        ("        action:\n", "        condition: $(self.url != null)\n        action:\n"),
    ];
    let text = revise(SERVICE, &edits).run("plan new.yaml --from old.json").exits(0).stdout;
    assert!(
        include_str!("../../../docs/plan.md").contains(&format!("```text\n{text}```")),
        "docs/plan.md lacks:\n{text}"
    );
}

#[test]
fn changed_operations_and_open_requirements_read_as_their_lines() {
    let service = "tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    app:
      type: SoftwareComponent
      requirements:
      - host: { node_filter: { capabilities: [ host: { properties: [ num_cpus: { equal: 2 } ] } ] } }
      interfaces:
        Standard:
          operations:
            create:
              implementation: run.sh
              inputs: { id: { get_attribute: [ SELF, tosca_id ] } }
";
    let more = "{ primary: run.sh, timeout: 5 }\n              outputs: { made: [ SELF, state ] }";
    let edits = [("run.sh", more), ("equal: 2", "equal: 4"), ("tosca_id", "tosca_name")];
    insta::assert_snapshot!(revise(service, &edits).run("plan new.yaml --from old.json").exits(0).stdout, @r"
    Nodes
      ~ app[0]  update: interfaces.Standard.operations.create.implementation changed
          ~ interfaces.Standard.operations.create.implementation:
              primary: run.sh (sha256:b5bea41b6c62)
            + timeout: 5 s
          + interfaces.Standard.operations.create.outputs:
            + made -> self.state
          ~ interfaces.Standard.operations.create.inputs.id:
            - self.tosca_id
            + self.tosca_name
          ~ requirements.host[0]:
              mandatory
              hosting
              node: tosca.nodes.Compute
              capability type: tosca.capabilities.Container
              relationship: tosca.relationships.HostedOn
            - node_filter: self.requirements.host.target.capabilities.host.num_cpus == 2
            + node_filter: self.requirements.host.target.capabilities.host.num_cpus == 4

    Plan: 1 to update, 0 unchanged.
    ");
}

#[test]
fn a_new_type_of_an_attribute_is_listed_with_the_value_that_it_costs() {
    let retyped = "address: { type: string, default: none, validation: $(length(value) < 5) }";
    let sandbox =
        revise(SERVICE, &[("address: { type: string }", retyped), ("uid: { type: string", "uid: { type: Uid")]);
    let text = sandbox.read("new.yaml").replace("data_types:\n", "data_types:\n  Uid: { derived_from: string }\n");
    sandbox.write("new.yaml", text);
    let changes = |address: &str| {
        observe(&sandbox, json!({ "db[0]": { "attributes": { "address": address } } }));
        assert_eq!(step(&plan(&sandbox, ""), "update", "db[0]")["operations"], json!([]));
        sandbox.run("plan new.yaml --from old.json").exits(0).stdout
    };
    insta::assert_snapshot!(changes("7.77"), @r#"
    Nodes
      ~ db[0]  update: attributes.uid.type changed
          ~ attributes.uid.type: "string" -> "Uid"

    Plan: 1 to update, 7 unchanged.
    "#);
    insta::assert_snapshot!(changes("db.example"), @r#"
    Nodes
      ~ db[0]  update: attributes.address loses its value, which does not fit its new definition
          ~ attributes.address: "db.example" -> "none"
          ~ attributes.uid.type: "string" -> "Uid"
      ~ worker[0..5] (6)  update: properties.url follows db.address
          ~ properties.url: "sql://db.example" -> (unknown until run time)
          calls Lifecycle.configure
          rolls out in 3 batches, with 30 s between them; tolerates 1 failure

    Plan: 7 to update, 1 unchanged.
    "#);
}

#[test]
fn a_snapshot_shows_drift_and_what_is_missing() {
    let sandbox = revise(SERVICE, &[]);
    observe(
        &sandbox,
        json!({
            "db[0]": { "attributes": { "address": "b" }, "properties": { "disk": { "kind": "ssd", "gb": 5 } } },
            "worker[0]": { "properties": { "url": "sql://a" } },
            "worker[1]": { "properties": { "url": "sql://b" } },
            "worker[4]": { "missing": true },
        }),
    );
    let text = sandbox.run("plan --from old.json").exits(0).stdout;
    for line in [
        "  ~ db[0]  update: properties.disk differs from the snapshot",
        "        ~ gb: 5 -> 10",
        r#"      ~ properties.url: "sql://a" -> "sql://b""#,
        "  + worker[4]  create: it is missing",
        "Plan: 1 to create, 2 to update, 5 unchanged; 1 relationship to change.",
    ] {
        assert!(text.lines().any(|it| it == line), "no `{line}` in:\n{text}");
    }

    observe(&sandbox, json!({ "db[0]": { "missing": true } }));
    let plan = plan(&sandbox, "");
    assert_eq!(plan["summary"], json!({ "same": 0, "create": 1, "update": 6, "replace": 1 }));
    assert!(!steps(&plan).iter().any(|it| it["entity"] == "db[0]" && it["op"] != "create"));
}

#[test]
fn a_secret_never_shows_and_changes_with_its_label() {
    let sandbox = revise(SERVICE, &[]);
    for format in ["text", "json", "ansible"] {
        let outcome = sandbox.run(&format!("plan new.yaml --input password=hunter2 --format {format}")).exits(0);
        assert!(!outcome.stdout.contains("hunter2") && !outcome.stderr.contains("hunter2"));
    }
    observe(&sandbox, json!({ "input:password": { "version": "1" } }));
    assert_eq!(plan(&sandbox, "")["summary"], json!({ "same": 8 }));
    assert_eq!(plan(&sandbox, "--input-version password=1")["summary"], json!({ "same": 8 }));
    let rotated = plan(&sandbox, "--input-version password=2");
    assert_eq!(step(&rotated, "update", "db[0]")["changes"][0]["new"], json!({ "kind": "sensitive" }));
    sandbox.run("plan new.yaml --input-version pasword=2").exits(2).says("no sensitive input `pasword`");
}

#[test]
fn an_input_may_belong_to_the_new_revision_alone() {
    let edits = [("  inputs:\n", "  inputs:\n    gb: { type: integer }\n"), ("gb: 10", "gb: $(inputs.gb)")];
    let sandbox = revise(SERVICE, &edits);
    sandbox.run("plan new.yaml --from old.yaml --input gb=10 --detailed-exitcode").exits(0);
    sandbox.run("plan new.yaml --from old.yaml --input bg=10").exits(1).says("unknown-input");
    sandbox.run("plan old.json --input gb=10").exits(2).says("compiled already");
}

#[test]
fn destroy_deletes_dependents_first_and_parallel_caps_a_wave() {
    let sandbox = revise(SERVICE, &[]);
    let plan = sandbox.run("plan --from old.json --destroy --parallel 2 --format json").json();
    assert_eq!(plan["summary"], json!({ "same": 0, "delete": 8 }));
    assert!(follows(&plan, step(&plan, "delete", "db[0]"), step(&plan, "delete", "worker[3]")));
    assert_eq!(steps(&plan).chunk_by(|a, b| a["wave"] == b["wave"]).map(<[_]>::len).max(), Some(2));
    sandbox.run("plan new.yaml --parallel 0").exits(2);
    sandbox.run("plan --destroy").exits(2);
    sandbox.run("plan new.yaml --from old.json -o old.json").exits(2).says("will not write over");
}

const SIMPLE: &str = "tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    one: { type: Compute }
    two: { type: Compute, directives: [ create ] }
    app:
      type: SoftwareComponent
      requirements:
      - host:
          node: one
          relationship:
            type: HostedOn
            interfaces:
              Configure:
                operations: { pre_configure_source: run.sh, post_configure_source: run.sh, add_target: run.sh }
      interfaces:
        Standard:
          operations: { create: run.sh, configure: run.sh, start: run.sh, delete: run.sh }
";

#[test]
fn a_hosted_node_moves_by_replacement_with_its_operations_woven() {
    let plan = plan(&revise(SIMPLE, &[("node: one", "node: two")]), "");
    assert_eq!(plan["summary"], json!({ "same": 2, "replace": 1 }));
    let called: Vec<_> = steps(&plan).iter().flat_map(|it| all(&it["operations"], "operation")).collect();
    let woven =
        ["create", "pre_configure_source", "configure", "post_configure_source", "start", "add_target", "delete"];
    assert_eq!(called, woven);
}

#[test]
fn a_selected_node_is_only_read() {
    let selected = SIMPLE.replace("[ create ]", "[ select ]");
    let ops = |sandbox: Sandbox, more: &str| {
        let plan = plan(&sandbox, more);
        steps(&plan)
            .iter()
            .filter(|it| it["entity"] == "two[0]")
            .map(|it| it["op"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(ops(revise(&selected, &[]), "--detailed-exitcode"), ["read"]);
    assert_eq!(ops(revise(&selected, &[]), "--destroy"), ["read"]);
    assert_eq!(ops(revise(SIMPLE, &[("[ create ]", "[ select ]")]), ""), ["read-replacement", "delete-replaced"]);
    assert_eq!(ops(revise(&selected, &[("[ select ]", "[ create ]")]), ""), ["create-replacement"]);
}

#[test]
fn text_is_coloured_on_request_and_obeys_no_value() {
    let sandbox = revise(SERVICE, &[("postgres", r#""a\e[2J\u202eb""#)]);
    let plain = sandbox.run("plan new.yaml").exits(0).stdout;
    assert!(plain.contains(r#"+ properties.engine: "a\u001b[2J\u{202e}b""#) && !plain.contains('\x1b'), "{plain}");
    assert!(sandbox.run("plan new.yaml --color always").exits(0).stdout.contains("\x1b[32m  + db[0]  create\x1b[0m"));
}

#[test]
fn a_playbook_refuses_by_name_what_it_cannot_run() {
    let sandbox = revise(SIMPLE, &[("start: run.sh", "start: run.py")]);
    let outcome = sandbox.write("run.py", "").run("plan new.yaml --format ansible").exits(1);
    assert_eq!(outcome.says("`app`: operation `Standard.start` needs a way to run `run.py`").stdout, "");
}

#[test]
fn a_plan_fits_its_schema() {
    let sandbox = revise(SERVICE, &[("postgres", "mysql")]);
    let validator = jsonschema::validator_for(&sandbox.run("schema plan").json()).unwrap();
    let mut plan = plan(sandbox.write("model.bin", "two"), "");
    validator.validate(&plan).unwrap();
    plan["steps"][0]["op"] = json!("explode");
    assert!(!validator.is_valid(&plan));
}

#[test]
fn in_the_fleet_example_each_artifact_raises_only_its_own_event() {
    let fleet = |edit: (&str, &str), changed: &str| {
        let service = include_str!("../../../examples/fleet/service.yaml");
        let sandbox = Sandbox::new();
        sandbox.write("old.yaml", service).write("resources/model.bin", "1").write("resources/runtime.bin", "1");
        sandbox.run("compile old.yaml -o old.json").exits(0);
        plan(sandbox.write("new.yaml", service.replace(edit.0, edit.1)).write(changed, "2"), "")
    };
    let events =
        |plan: &Value| Vec::from_iter(steps(plan).iter().flat_map(|it| all(&it["events"], "path")).map(str::to_owned));
    for name in ["model", "runtime"] {
        let plan = fleet(("", ""), &format!("resources/{name}.bin"));
        assert_eq!(events(&plan), vec![format!("artifacts.{name}"); 200]);
        let barriers = steps(&plan).iter().filter(|it| it["op"] == "barrier");
        assert_eq!(Vec::from_iter(barriers.map(|it| it["after"].as_array().unwrap().len())), [20; 9]);
    }
    let neither = fleet(("default: info", "default: debug"), "notes.txt");
    assert_eq!((&neither["summary"]["update"], events(&neither)), (&json!(200), Vec::new()));
}

#[test]
fn the_ending_of_the_output_file_picks_the_format() {
    let sandbox = Sandbox::new();
    let service = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  node_templates:\n    vm: { type: Compute }\n";
    sandbox.write("service.yaml", service);
    sandbox.run("plan service.yaml -o plan.json").exits(0);
    assert_eq!(sandbox.read("plan.json").parse::<Value>().unwrap()["summary"]["create"], 1);
    sandbox.run("plan service.yaml -o run.yml").exits(0);
    assert!(sandbox.read("run.yml").contains("hosts"));
}

const PROTECTED: &str = "tosca_definitions_version: scarpia_1_1
capability_types:
  Room: {}
relationship_types:
  HostedOn: {}
node_types:
  Vm:
    properties:
      image: { type: string, mutability: immutable, default: a }
    capabilities: { room: Room }
  Db:
    properties:
      major: { type: integer, mutability: immutable, default: 16 }
      cache: { type: integer, default: 1 }
    requirements:
    - vm: { capability: Room, relationship: HostedOn }
service_template:
  node_templates:
    vm: { type: Vm }
    db: { type: Db, count: 3, protect: true, requirements: [ vm: vm ] }
";

#[test]
fn a_protected_node_is_neither_deleted_nor_replaced() {
    for (edit, says) in [
        (("default: 16", "default: 17"), "replace `db[0..2]`: properties.major is immutable"),
        (("default: a", "default: b"), "replace `db[0..2]`: its host vm is replaced"),
        (("count: 3", "count: 2"), "delete `db[2]`"),
        (("    db:", "    pg:"), "give the new template `moved_from: db`"),
        (("count: 3, protect: true", "count: 2"), "delete `db[2]`"),
    ] {
        let sandbox = revise(PROTECTED, &[edit]);
        for format in ["text", "json", "ansible"] {
            let command = format!("plan new.yaml --from old.json --format {format} -o plan.out");
            sandbox.run(&command).exits(1).says("error[protected-node]").says(".yaml:20:5").says(says);
            assert!(!sandbox.path("plan.out").exists());
        }
        sandbox.run("plan new.yaml --from old.json --unprotect vm").exits(1);
        sandbox.run("plan new.yaml --from old.json --unprotect db --detailed-exitcode").exits(3);
    }
    let sandbox = revise(PROTECTED, &[("default: 1 }", "default: 2 }")]);
    assert_eq!(plan(&sandbox, "")["summary"], json!({ "same": 1, "update": 3 }));
    sandbox.run("plan old.json --destroy --unprotect db[0]").exits(1).says("delete `db[1..2]`");
    sandbox.run("plan old.json --destroy --unprotect bd").exits(2).says("no node or template `bd`");
}

#[test]
fn protection_starts_with_the_mark_and_ends_with_a_revision_that_lacks_it() {
    let plain = PROTECTED.replace("protect: true, ", "");
    revise(&plain, &[("count: 3", "count: 2, protect: true")]).run("plan new.yaml --from old.json").exits(1);
    let sandbox = revise(PROTECTED, &[("protect: true, ", "")]);
    sandbox.run("plan new.yaml --from old.json").exits(0);
    sandbox.run("plan new.yaml --destroy").exits(0);
    let renamed = revise(PROTECTED, &[("    db: {", "    pg: { moved_from: db,")]);
    assert_eq!(plan(&renamed, "")["summary"], json!({ "same": 4 }));
}
