//! A count that follows mutable data, in plans, queries and pictures.

use serde_json::{Value, json};

use super::{all, observe, plan, revise, step, steps};
use crate::harness::Sandbox;

const SERVICE: &str = "tosca_definitions_version: scarpia_1_1
imports:
- profile: scarpia.core:1.0
node_types:
  Store:
    capabilities: { data: Feature }
  Scaler:
    properties:
      load: { type: float, required: false, mutability: mutable }
    attributes:
      wanted: { type: integer, default: 3 }
      seen: { type: map, entry_schema: integer }
      expires: { type: timestamp }
    handlers:
      grow:
        event: { every: 1 m }
        concurrency: serial
        action:
        - set: { wanted: $(self.wanted + 1) }
  Worker:
    properties:
      image: { type: string, default: a }
    attributes:
      load: { type: float }
    requirements:
    - store: { capability: Feature, relationship: DependsOn }
    invariants:
      sane: $(self.load >= 0)
service_template:
  node_templates:
    store: { type: Store, protect: false }
    scaler:
      type: Scaler
      properties:
        load: $(avg(nodes.worker[*].load))
    worker:
      type: Worker
      count: $(nodes.scaler.wanted)
      count_range: [ 1, 6 ]
      requirements: [ store: store ]
  invariants:
    few: $(length(nodes.worker[*].load) < 4)
";

/// The state of a service that has settled at so many workers.
fn scaled_to(count: usize) -> Value {
    let mut state = json!({ "scaler[0]": { "attributes": { "wanted": count } } });
    for index in 0..6 {
        let entry = if index < count { json!({ "attributes": { "load": index } }) } else { json!({ "missing": true }) };
        state[format!("worker[{index}]")] = entry;
    }
    state
}

fn entities(plan: &Value, op: &str) -> String {
    let mut ids: Vec<_> =
        steps(plan).iter().filter(|it| it["op"] == op).map(|it| it["entity"].as_str().unwrap()).collect();
    ids.retain(|id| id.starts_with("worker"));
    ids.sort_unstable();
    ids.join(" ")
}

#[test]
fn a_first_plan_creates_the_initial_count() {
    let plan = revise(SERVICE, &[]).run("plan new.yaml --format json").json();
    let created = "worker[0] worker[0].store[0] worker[1] worker[1].store[0] worker[2] worker[2].store[0]";
    assert_eq!(entities(&plan, "create"), created);
    assert_eq!((&plan["plan_version"], &plan["notes"]), (&json!("1.0"), &Value::Null));
}

#[test]
fn scaling_is_no_drift_and_a_change_reaches_what_exists() {
    for count in [1, 3, 5, 6] {
        let sandbox = revise(SERVICE, &[("default: a", "default: b"), ("default: 3", "default: 2")]);
        // A snapshot may leave it to the count to say which instances exist.
        for state in [scaled_to(count), json!({ "scaler[0]": { "attributes": { "wanted": count } } })] {
            observe(&sandbox, state);
            let drift = sandbox.run("plan --from old.json --detailed-exitcode").exits(0).stdout;
            assert_eq!(drift, format!("No changes: {} nodes unchanged.\n", count + 2));
            assert_eq!(plan(&sandbox, "")["summary"], json!({ "same": 2, "update": count }));
            let destruction = sandbox.run("plan old.json --destroy --format json").json();
            assert_eq!(destruction["summary"], json!({ "same": 0, "delete": count + 2 }));
        }
    }
}

#[test]
fn a_plan_finishes_scaling_and_keeps_to_a_new_range() {
    let sandbox = revise(SERVICE, &[]);
    let mut state = scaled_to(3);
    state["scaler[0]"]["attributes"]["wanted"] = json!(4);
    observe(&sandbox, state.clone());
    assert_eq!(entities(&plan(&sandbox, ""), "create"), "worker[3] worker[3].store[0]");

    state["scaler[0]"]["attributes"]["wanted"] = json!(2);
    observe(&sandbox, state);
    let shrinking = plan(&sandbox, "");
    assert_eq!(entities(&shrinking, "delete"), "worker[2] worker[2].store[0]");
    assert_eq!(step(&shrinking, "delete", "worker[2]")["reason"], "the count leaves it out");

    for (range, op, changed) in [("[ 1, 2 ]", "delete", "worker[2]"), ("[ 4, 9 ]", "create", "worker[3]")] {
        let sandbox = revise(SERVICE, &[("[ 1, 6 ]", range)]);
        observe(&sandbox, scaled_to(3));
        assert_eq!(entities(&plan(&sandbox, ""), op), format!("{changed} {changed}.store[0]"));
    }
}

#[test]
fn a_count_that_is_not_known_changes_nothing_and_says_so() {
    let sandbox = revise(
        SERVICE,
        &[
            ("$(nodes.scaler.wanted)", "$(nodes.scaler.wanted + inputs.spare)"),
            ("service_template:\n", "service_template:\n  inputs:\n    spare: { type: integer }\n"),
        ],
    );
    observe(&sandbox, scaled_to(4));
    let kept = plan(&sandbox, "--defer spare");
    assert_eq!((&kept["summary"], &kept["plan_version"]), (&json!({ "same": 5, "update": 1 }), &json!("1.1")));
    // Its average is over the workers that the new count gives.
    step(&kept, "update", "scaler[0]");
    let text = sandbox.run("plan new.yaml --defer spare").exits(0).stdout;
    assert!(text.contains("Note: the count of `worker` is not known until run time"), "{text}");
    assert!(text.contains("Plan: 3 to create"), "{text}");
    let query =
        sandbox.run("query new.yaml --defer spare --type Worker --select length(nodes.worker[*]) --format json");
    let nodes = query.says("5 nodes are left out: the count needs").json();
    assert_eq!(nodes, json!([{ "id": "worker[0]", "length(nodes.worker[*])": null }]));

    let text = sandbox.run("plan old.yaml --destroy").exits(0).stdout;
    assert!(text.contains("the old revision is no snapshot, so `worker` is taken to have its initial count"), "{text}");
}

#[test]
fn a_changed_handler_shows_its_timer_and_names_the_features_that_it_needs() {
    let edits = [
        ("{ every: 1 m }", "{ at: $(self.expires - 30 d) }\n        rollout: false"),
        ("{ wanted: $(self.wanted + 1) }", r#"{ 'seen[concat("n", self.wanted)]': 1 }"#),
    ];
    let sandbox = revise(SERVICE, &edits);
    let text = sandbox.run("plan new.yaml --from old.json").exits(0).stdout;
    for line in ["- on every: 1 m", "+ on at: self.expires - 30 d", "+ rollout: false", "set self.seen[concat("] {
        assert!(text.contains(line), "no `{line}` in:\n{text}");
    }
    let plan = plan(&sandbox, "");
    assert_eq!(plan["plan_version"], "2.0");
    assert_eq!(plan["requires"], json!(["collections", "immediate", "time", "timers"]));
}

/// With old.json as a snapshot of so many workers.
pub fn snapshot(count: usize) -> Sandbox {
    let sandbox = revise(&SERVICE.replace("protect: false", "protect: true"), &[]);
    observe(&sandbox, scaled_to(count));
    sandbox
}

#[test]
fn queries_and_pictures_show_what_exists() {
    let sandbox = snapshot(2);
    let nodes = sandbox.run("query old.json --dependents-of store --type Worker --format json").json();
    assert_eq!(all(&nodes, "id"), ["worker[0]", "worker[1]"]);
    assert_eq!(nodes[0]["invariants"], json!({ "sane": { "condition": "self.load >= 0.0", "holds": true } }));
    let nodes = sandbox.run("query old.json --where self.protect --format json").json();
    assert_eq!((all(&nodes, "id"), &nodes[0]["protect"]), (vec!["store[0]"], &json!(true)));

    for (expression, value) in [
        ("nodes.worker[*]", json!(["worker[0]", "worker[1]"])),
        ("[w for w in nodes.worker[*] if w.load > avg(nodes.worker[*].load)]", json!(["worker[1]"])),
        ("[r.protect for r in nodes.worker[1].requirements.store[*]]", json!([true])),
        ("[nodes.worker[4].image, nodes.worker[4].missing, nodes.worker[4]]", json!([null, true, null])),
        ("self.load", json!(0.5)),
    ] {
        let arguments = ["query", "old.json", "--type", "Scaler", "--format", "json", "--select", expression];
        let nodes = crate::harness::Outcome::of(&mut sandbox.command(&arguments)).json();
        assert_eq!(nodes[0][expression], value, "{expression}");
    }
    sandbox.run("query old.json --select now()").exits(2).says("a query cannot call `now`");

    for format in ["dot", "mermaid", "html"] {
        let picture = sandbox.run(&format!("graph old.json --format {format}")).exits(0).stdout;
        assert!(picture.contains("worker[1]") && !picture.contains("\"worker[2]"), "{picture}");
    }
    let page = snapshot(5).run("graph old.json").exits(0).stdout;
    for text in ["every: 1 m", "is broken", "\"Protection\""] {
        assert!(page.contains(text), "the page lacks `{text}`");
    }
}
