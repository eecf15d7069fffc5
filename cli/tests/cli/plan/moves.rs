//! `moved_from`: a rename deletes nothing.

use scarpia_ir::Ir;
use scarpia_plan::backend::apply_moves;
use serde_json::{Value, json};

use super::{all, observe, plan, revise, step};
use crate::harness::Sandbox;

/// `pg` is named in each kind of place that holds an id.
const SERVICE: &str = "tosca_definitions_version: scarpia_1_1
imports:
- profile: scarpia.core:1.0
group_types:
  Tier: {}
policy_types:
  Backup: {}
node_types:
  Vm:
    capabilities: { room: Feature }
  Db:
    properties:
      major: { type: integer, mutability: immutable, default: 16 }
    attributes:
      primary: { type: boolean, default: true }
      address: { type: string }
    capabilities: { sql: Feature }
    requirements:
    - vm: { capability: Feature, relationship: DependsOn }
    events: { demoted: {} }
    interfaces:
      Lifecycle:
        type: Lifecycle
        operations:
          configure:
            inputs: { address: { type: string, value: $(self.address) } }
    handlers:
      demote:
        event: demoted
        action:
        - set: { primary: false }
        - call_operation: Lifecycle.configure
    invariants:
      placed: $(self.address != '')
  App:
    properties:
      url: { type: string, mutability: mutable }
      first: { type: string, mutability: mutable }
    requirements:
    - db: { capability: Feature, node: Db, relationship: DependsOn }
    - seed: { capability: Feature, node: Db, relationship: DependsOn }
service_template:
  node_templates:
    vm: { type: Vm }
    pg:
      type: Db
      count: 3
      requirements: [ vm: vm ]
    app:
      type: App
      properties:
        url: $(self.requirements.db.target.address)
        first: $(nodes.pg[0].address)
      requirements:
      - db: { node: pg, node_filter: $(target.primary) }
      - seed: { node: [ pg, 1 ] }
      handlers:
        fence:
          event: { when: '$(nodes.pg[1].primary)' }
          action:
          - emit: { event: demoted, to: 'nodes.pg[0]' }
  groups:
    data: { type: Tier, members: [ pg ] }
  policies:
  - nightly: { type: Backup, targets: [ pg ] }
  workflows:
    tune:
      steps:
        all: { target: pg, activities: [ call_operation: Lifecycle.configure ] }
  invariants:
    one: $(any(nodes.pg[*].primary))
  outputs:
    address: { value: '$(nodes.pg[2].address)' }
";

const RENAME: [(&str, &str); 2] = [("pg", "postgres"), ("      count: 3\n", "      count: 3\n      moved_from: pg\n")];

fn state() -> Value {
    json!({
        "pg[0]": { "attributes": { "address": "10.0.0.1" } },
        "pg[1]": { "attributes": { "address": "10.0.0.2" } },
        "app[0]": { "properties": { "url": "10.0.0.2", "first": "10.0.0.1" } },
        "app[0].db[0]": { "target": "pg[1]" },
    })
}

#[test]
fn a_rename_is_only_a_move() {
    assert_eq!(plan(&revise(SERVICE, &RENAME[..1]), "")["summary"]["delete"], 3);
    let sandbox = revise(SERVICE, &RENAME);
    for state in [Value::Null, state()] {
        observe(&sandbox, state);
        let text = sandbox.run("plan new.yaml --from old.json --detailed-exitcode").exits(3).stdout;
        assert_eq!(text, "Moves\n  = pg[0..2] -> postgres[0..2]\n\nPlan: 3 to move, 5 unchanged.\n");
        assert!(include_str!("../../../../docs/plan.md").contains(&text));
        let plan = plan(&sandbox, "");
        assert_eq!((&plan["plan_version"], &plan["requires"]), (&json!("2.0"), &json!(["moves"])));
        assert_eq!(plan["moved"]["pg[2]"], "postgres[2]");
        assert_eq!(plan["moved"]["pg[2].vm[0]"], "postgres[2].vm[0]");
        assert!(all(&plan["steps"], "op").iter().all(|op| *op == "same"));
    }
}

#[test]
fn a_mark_that_moves_nothing_beside_a_deletion_gets_a_note() {
    let misspelled = [RENAME[0], ("      count: 3\n", "      count: 3\n      moved_from: pgg\n")];
    let note = "`postgres` is moved from `pgg`, which the old revision does not have, \
                so the plan creates `postgres` and deletes `pg`";
    let sandbox = revise(SERVICE, &misspelled);
    assert_eq!(plan(&sandbox, "")["notes"], json!([note]));
    for command in ["plan new.yaml", "plan new.yaml --from new.yaml"] {
        assert!(!sandbox.run(command).exits(0).stdout.contains("Note"), "{command}");
    }
}

#[test]
fn the_moved_snapshot_is_valid_and_has_no_old_id() {
    let sandbox = revise(SERVICE, &RENAME);
    let old: Value = sandbox.read("old.json").parse().unwrap();
    let node = |id: &str| old["nodes"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap();
    let mut state = state();
    state["old:1:pg[0]"] = json!({ "retired": 1, "applied": { "node": node("pg[0]") } });
    state["app[0]"]["applied"] = json!({ "node": node("app[0]") });
    state["app[0]"]["bound"] = json!({ "pg[0]": "old:1:pg[0]" });
    observe(&sandbox, state);
    sandbox.run("compile new.yaml -o new.json").exits(0);
    let [old, new] = ["old.json", "new.json"].map(|name| Ir::from_json(sandbox.read(name).as_bytes()).unwrap());

    let moved = apply_moves(&old, &new).unwrap().unwrap().ir;
    let mut bytes = Vec::new();
    moved.write_json(&mut bytes).unwrap();
    assert_eq!(scarpia_ir::verify(&bytes), []);
    let text = String::from_utf8(bytes).unwrap();
    assert!(!text.contains("pg[") && !text.contains("\"pg\""), "{text}");
    assert!(text.contains("old:1:postgres[0]"));
    // The mark is now stale.
    assert!(apply_moves(&moved, &new).unwrap().is_none());
    assert_eq!(step(&plan(&sandbox, ""), "delete-replaced", "postgres[0]")["instance"], "old:1:postgres[0]");
}

#[test]
fn a_move_goes_with_other_changes() {
    let sandbox = revise(SERVICE, &[RENAME[0], RENAME[1], ("count: 3", "count: 2"), ("postgres[2]", "postgres[0]")]);
    observe(&sandbox, state());
    let plan = plan(&sandbox, "");
    assert_eq!(plan["summary"], json!({ "same": 4, "delete": 1 }));
    step(&plan, "delete", "postgres[2]");
}

#[test]
fn a_value_that_is_an_id_follows_the_move() {
    let service = SERVICE.replace("$(nodes.pg[0].address)", "'$(join([d for d in self.requirements.db[*]]))'");
    let sandbox = revise(&service, &RENAME);
    observe(&sandbox, json!({ "app[0].db[0]": { "target": "pg[1]" } }));
    let plan = plan(&sandbox, "");
    let change = &step(&plan, "update", "app[0]")["changes"][0];
    assert_eq!([&change["old"]["value"], &change["new"]["value"]], ["pg[1]", "postgres[1]"]);
}

#[test]
fn a_stale_mark_is_harmless_and_an_ambiguous_one_is_refused() {
    let sandbox = revise(SERVICE, &RENAME);
    sandbox.run("plan new.yaml --from new.yaml --detailed-exitcode").exits(0);
    assert_eq!(sandbox.run("plan new.yaml --format json").json()["plan_version"], "1.0");

    sandbox.write(
        "both.yaml",
        SERVICE.replace("    vm: { type: Vm }\n", "    vm: { type: Vm }\n    postgres: { type: Vm }\n"),
    );
    let refused = sandbox.run("plan new.yaml --from both.yaml").exits(1);
    refused.says("`postgres` is moved from `pg`, but the old revision has both");
}

#[test]
fn the_nodes_inside_a_substituted_node_move_with_it_and_share_its_protection() {
    let sandbox = Sandbox::new();
    sandbox.write("types.yaml", "tosca_definitions_version: scarpia_1_1\nnode_types: { Shop: {}, Db: {} }\n");
    let compile = |file: &str, outer: &str, marks: &str, inner: &str| {
        let head = "tosca_definitions_version: scarpia_1_1\nimports: [ types.yaml ]\nservice_template:\n";
        let shop = format!("{outer}: {{ type: Shop, directives: [ substitute ], protect: true{marks} }}");
        sandbox.write("main.yaml", format!("{head}  node_templates:\n    {shop}\n"));
        let mappings = "substitution_mappings: { node_type: Shop }";
        sandbox.write("inner.yaml", format!("{head}  {mappings}\n  node_templates: {{ {inner} }}\n"));
        sandbox.run(&format!("compile main.yaml --substitute {outer}=inner.yaml -o {file}")).exits(0);
    };
    compile("old.json", "shop", "", "pg: { type: Db }, cache: { type: Db }");
    compile("moved.json", "store", ", moved_from: shop", "db: { type: Db, moved_from: pg }, cache: { type: Db }");
    compile("less.json", "shop", "", "cache: { type: Db }");

    let plan = sandbox.run("plan moved.json --from old.json --format json").json();
    let moved =
        json!({ "shop[0]": "store[0]", "shop[0]/pg[0]": "store[0]/db[0]", "shop[0]/cache[0]": "store[0]/cache[0]" });
    assert_eq!((&plan["moved"], &plan["summary"]), (&moved, &json!({ "same": 3 })));
    sandbox.run("plan less.json --from old.json").exits(1).says("would delete `shop[0]/pg[0]`");
    for name in ["shop", "pg"] {
        sandbox.run(&format!("plan less.json --from old.json --unprotect {name}")).exits(0);
    }
}
