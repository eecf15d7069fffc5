//! Instances that come and go: their operations and events, failures, updates, and what many of them share.

use scarpia_simulate::{Mode, Verdict, What};

use crate::support::{File, passes, simulate, story};

const SERVICE: &str = r#"tosca_definitions_version: scarpia_1_1
capability_types:
  Port: {}
interface_types:
  Lifecycle:
    operations: { create: {}, configure: {}, delete: {} }
  Wiring:
    operations: { add_target: {}, remove_target: {} }
relationship_types:
  Uses:
    interfaces:
      Wiring: { type: Wiring }
node_types:
  Hub:
    attributes:
      wanted: { type: integer, default: 1 }
      heard: { type: list, entry_schema: string, default: [] }
    capabilities:
      port: Port
    events:
      resized: { payload: { to: { type: integer } } }
      bounced: {}
      told: { payload: { what: { type: string } } }
    handlers:
      resize: { event: resized, concurrency: serial, action: [ set: { wanted: $(event.to) } ] }
      bounce: { event: bounced, concurrency: serial, action: [ set: { wanted: 1 }, set: { wanted: 2 } ] }
      hear:
        event: told
        concurrency: serial
        action:
        - set:
            heard: $(concat(self.heard, [event.what]))
  Worker:
    properties:
      size: { type: integer, default: 1 }
    attributes:
      mood: { type: string, default: fresh }
    requirements:
    - hub: { capability: Port, node: Hub, relationship: Uses, count_range: [ 1, 1 ] }
    interfaces:
      Lifecycle: { type: Lifecycle }
    events:
      worked: {}
    handlers:
      work: { event: worked, action: [ set: { mood: tired } ] }
      hello: { event: created, action: [ emit: { event: told, to: self.requirements.hub, payload: { what: hello } } ] }
      bye: { event: deleted, action: [ emit: { event: told, to: self.requirements.hub, payload: { what: $(self.mood) } } ] }
service_template:
  node_templates:
    hub: { type: Hub }
    worker:
      type: Worker
      count: $(nodes.hub.wanted)
      count_range: [ 1, 4 ]
      requirements:
      - hub: hub
"#;

fn resize(count: usize) -> String {
    format!("- send: {{ to: hub, event: resized, payload: {{ to: {count} }} }}\n")
}

/// The calls of the last step, and the state of the snapshot.
#[track_caller]
fn run(next: &str, steps: &str) -> (Vec<String>, serde_json::Value) {
    let files = [("s", File::Template(SERVICE)), ("next", File::Template(next))];
    let scenario = format!("template: s\nsteps:\n{steps}");
    let (snapshot, _) = passes(&files, &scenario);
    let mut calls = Vec::new();
    for record in simulate(&files, &scenario, Mode::Plain).trace {
        match record.what {
            What::Step { text, .. } if text != "expect" => calls.clear(),
            What::Call { entity, operation, .. } => calls.push(format!("{entity} {operation}")),
            _ => {}
        }
    }
    (calls, serde_json::to_value(snapshot.state).unwrap())
}

#[test]
fn one_that_comes_back_within_a_run_is_deleted_and_created_afresh() {
    let steps = "- send: { to: worker, event: worked }
- send: { to: hub, event: bounced }
- expect: $(nodes.worker[*].mood == ['tired', 'fresh'] and nodes.hub.heard == ['hello', 'hello', 'tired', 'hello'])";
    let expected = [
        "worker[1].hub[0] Wiring.remove_target",
        "worker[1] Lifecycle.delete",
        "worker[1] Lifecycle.create",
        "worker[1] Lifecycle.configure",
        "worker[1].hub[0] Wiring.add_target",
    ];
    assert_eq!(run("", &(resize(2) + steps)).0, expected);
}

#[test]
fn one_that_goes_before_its_creation_begins_never_was() {
    let service = SERVICE.replace("set: { wanted: 1 }, set: { wanted: 2 }", "set: { wanted: 2 }, set: { wanted: 1 }");
    let steps =
        "template: s\nsteps: [ send: { to: hub, event: bounced }, expect: \"$(nodes.hub.heard == ['hello'])\" ]";
    let (_, story) = passes(&[("s", File::Template(&service))], steps);
    assert!(!story.contains("calls"), "{story}");
}

#[test]
fn the_next_update_finishes_a_creation_that_failed() {
    let failing = format!("- operations: [ {{ operation: Lifecycle.configure, fail: true }} ]\n{}", resize(2));
    let (_, state) = run("", &format!("{failing}- expect: $(nodes.hub.heard == ['hello'])"));
    assert_eq!(state["worker[1]"]["creating"], serde_json::json!(["Lifecycle.create"]));
    let mended = "- operations: [ { operation: Lifecycle.configure } ]\n- update: {}\n";
    let (calls, state) = run("", &format!("{failing}{mended}- expect: $(nodes.hub.heard == ['hello', 'hello'])"));
    assert_eq!(calls, ["worker[1] Lifecycle.configure", "worker[1].hub[0] Wiring.add_target"]);
    assert!(state["worker[1]"]["creating"].is_null() && state["worker[1].hub[0]"]["creating"].is_null());
}

#[test]
fn an_update_acts_on_the_instances_that_exist_and_are_wanted() {
    let update = resize(3) + "- update: { template: next }\n";
    for (old, new, plan, count) in [
        ("size: { type: integer, default: 1 }", "size: { type: integer, default: 2 }", "update: 3", 3),
        ("count_range: [ 1, 4 ]", "count_range: [ 1, 2 ]", "delete: 1", 2),
        ("count_range: [ 1, 4 ]", "count_range: [ 4, 6 ]", "create: 1", 4),
        ("$(nodes.hub.wanted)", "$(nodes.hub.wanted - 1)", "delete: 1", 2),
        ("$(nodes.hub.wanted)", "$(nodes.hub.wanted + 1)", "create: 1", 4),
        ("$(nodes.hub.wanted)\n      count_range: [ 1, 4 ]", "2", "delete: 1", 2),
    ] {
        // Each creation and each deletion is heard of once.
        let heard = 3 + usize::from(count != 3);
        let checks = format!(
            "- expect_plan: {{ {plan} }}
- expect: $(length(nodes.worker[*].mood) == {count} and length(nodes.hub.heard) == {heard})
- update: {{}}
- expect_plan: {{}}"
        );
        run(&SERVICE.replace(old, new), &(update.clone() + &checks));
    }
}

#[test]
fn a_renamed_template_keeps_its_instances_and_goes_on_scaling() {
    let next = SERVICE.replace("    worker:\n", "    hand:\n      moved_from: worker\n");
    let steps = format!(
        "{}- send: {{ to: worker, event: worked }}
- update: {{ template: next }}
- expect_plan: {{}}
{}- expect: $(nodes.hand[*].mood == ['tired', 'tired', 'fresh'] and length(nodes.hub.heard) == 3)",
        resize(2),
        resize(3)
    );
    assert_eq!(run(&next, &steps).0[0], "hand[2] Lifecycle.create");

    let fewer = next.replace("[ 1, 4 ]", "[ 1, 2 ]");
    let (calls, _) = run(&fewer, &(resize(3) + "- update: { template: next }"));
    assert_eq!(calls, ["worker[2].hub[0] Wiring.remove_target", "worker[2] Lifecycle.delete"]);
}

const TIER: &str = r#"tosca_definitions_version: scarpia_1_1
capability_types:
  Port: {}
relationship_types:
  Uses: {}
interface_types:
  Lifecycle:
    operations: { create: {}, delete: {} }
node_types:
  Hub:
    properties:
      load: { type: integer }
    attributes:
      wanted: { type: integer, default: 2 }
      joined: { type: integer, default: 0 }
    interfaces:
      Lifecycle: { type: Lifecycle }
    events:
      resized: { payload: { to: { type: integer } } }
      join: {}
    handlers:
      resize: { event: resized, concurrency: serial, action: [ set: { wanted: $(event.to) } ] }
      admit: { event: join, concurrency: serial, action: [ set: { joined: $(self.joined + 1) } ] }
  Worker:
    attributes:
      load: { type: integer, default: 0 }
    capabilities:
      port: Port
    interfaces:
      Lifecycle: { type: Lifecycle }
    handlers:
      hello: { event: created, action: [ emit: { event: join, to: nodes.hub } ] }
  Balancer:
    attributes:
      last: { type: string }
    requirements:
    - member: { capability: Port, node: Worker, relationship: Uses, count_range: [ 0, 4 ] }
    handlers:
      note:
        event: [ linked: member, unlinked: member ]
        concurrency: serial
        action: [ set: { last: $(event.target) } ]
service_template:
  node_templates:
    worker: { type: Worker, count: $(nodes.hub.wanted), count_range: [ 0, 4 ] }
    hub: { type: Hub, properties: { load: "$(sum(nodes.worker[*].load))" } }
    balancer:
      type: Balancer
      requirements:
      - member: { node: worker, count: 4, optional: true }
"#;

#[test]
fn others_link_to_an_instance_after_its_creation_and_let_go_before_its_deletion() {
    let scenario = format!("template: s\nsteps:\n{}{}", resize(4), resize(2));
    let trace = simulate(&[("s", File::Template(TIER))], &scenario, Mode::Plain).trace;
    let after_start = trace.iter().skip_while(|it| !matches!(it.what, What::Step { step: 1, .. }));
    let deeds = after_start.filter_map(|it| match &it.what {
        What::Call { entity, operation, .. } => Some(format!("{operation} {entity}")),
        What::Handler(run) if run.handler == "hello" => Some(format!("hello {}", run.entity)),
        What::Write(write) if write.slot == "last" => Some(format!("note {}", write.new.value.as_str()?)),
        _ => None,
    });
    let expected = [
        "Lifecycle.create worker[2]",
        "hello worker[2]",
        "Lifecycle.create worker[3]",
        "hello worker[3]",
        "note worker[2]",
        "note worker[3]",
        "note worker[3]",
        "note worker[2]",
        "Lifecycle.delete worker[3]",
        "Lifecycle.delete worker[2]",
    ];
    assert_eq!(Vec::from_iter(deeds), expected);
}

#[test]
fn an_event_waits_for_the_creation_of_its_receiver_or_is_reported_as_dropped() {
    let files = [("s", File::Template(TIER))];
    let (_, story) = passes(&files, "template: s\ndeploy: true\nsteps: [ expect: $(nodes.hub.joined == 2) ]");
    assert!(story.find("emits join").unwrap() < story.find("create hub[0]").unwrap(), "{story}");
    let failing = "operations: [ { operation: Lifecycle.create, node: hub, fail: true } ]";
    let (_, story) = passes(&files, &format!("template: s\ndeploy: true\n{failing}\nsteps: []"));
    assert!(story.contains("event join to hub[0] is DROPPED"), "{story}");
}

#[test]
fn a_search_that_can_never_take_a_step_is_inconclusive() {
    let send = "send: { to: 'worker[2]', event: worked }";
    let grow = "send: { to: hub, event: resized, payload: { to: 3 } }";
    for (of, length, verdict) in [
        (send.to_owned(), 3, Verdict::Inconclusive),
        (format!("{send}, {grow}"), 1, Verdict::Inconclusive),
        (format!("{send}, {grow}"), 2, Verdict::Passed),
    ] {
        let scenario = format!("template: s\nsteps:\n- any: {{ length: {length}, of: [ {of} ] }}");
        let outcome = simulate(&[("s", File::Template(SERVICE))], &scenario, Mode::Explore(1000));
        assert_eq!(outcome.verdict, verdict, "{scenario}");
        assert_eq!(story(&outcome).contains("holds in every"), verdict == Verdict::Passed);
    }
}

const SHARED: &str = r#"tosca_definitions_version: scarpia_1_1
node_types:
  Cell:
    properties:
      share: { type: float }
    attributes:
      load: { type: integer, default: 0 }
    events:
      loaded: { payload: { by: { type: integer } } }
    handlers:
      note: { event: loaded, action: [ set: { load: $(event.by) } ] }
service_template:
  node_templates:
    cell:
      type: Cell
      count: 40
      properties:
        share: $(if self.load == 0 then 0.0 else self.load * (1 / sum(nodes.cell[*].load)))
"#;

/// The quotient is shared, and has no value while no instance reads it.
#[test]
fn an_aggregate_that_all_instances_read_faults_only_where_it_is_read() {
    let send = |at: usize, by: i64| format!("- send: {{ to: 'cell[{at}]', event: loaded, payload: {{ by: {by} }} }}\n");
    let files = [("s", File::Template(SHARED))];
    let steps = format!("template: s\nsteps:\n{}{}", send(0, 1), send(1, 3));
    passes(&files, &format!("{steps}- expect: $(nodes.cell[0].share == 0.25 and nodes.cell[1].share == 0.75)"));
    let outcome = simulate(&files, &(steps + &send(2, -4)), Mode::Plain);
    assert_eq!(outcome.verdict, Verdict::Failed);
    assert!(story(&outcome).contains("cannot compute `cell[0].share`"), "{}", story(&outcome));
}

#[test]
fn a_path_passes_only_the_relationships_that_exist() {
    let watcher = "  Watcher:
    properties:
      size: { type: integer, default: 9 }
      sizes: { type: list, mutability: mutable, required: false }
    requirements:
    - hub: { capability: Port, node: Hub, relationship: Uses }
service_template:
  node_templates:
    watcher:
      type: Watcher
      properties:
        sizes: { $get_property: [ SELF, RELATIONSHIP, hub, CAPABILITY, RELATIONSHIP, ALL, SOURCE, size ] }
      requirements:
      - hub: { node: Hub, node_filter: $(target.wanted > 0) }
";
    let service = SERVICE.replace("service_template:\n  node_templates:\n", watcher);
    let expect = |count: usize| format!("- expect: $(length(nodes.watcher.sizes) == {count})\n");
    passes(
        &[("s", File::Template(&service))],
        &format!("template: s\nsteps:\n{}{}{}", expect(2), resize(3), expect(4)),
    );
}
