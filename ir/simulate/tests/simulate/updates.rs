//! An `update` follows the plan, and leaves a snapshot from which the next plan takes up what is left.

use std::collections::BTreeSet;

use scarpia_ir::Ir;
use scarpia_plan::Op;
use scarpia_simulate::{Mode, What};

use crate::support::{File, compile, compile_with, passes, simulate};

const SERVICE: &str = r#"
capability_types:
  Sql: {}
relationship_types:
  ConnectsTo: {}
interface_types:
  Lifecycle:
    operations:
      create:
        outputs:
          address: { type: string }
      configure: {}
      delete: {}
      reload: {}
node_types:
  Database:
    properties:
      engine: { type: string, mutability: immutable }
    attributes:
      address: { type: string }
    capabilities:
      sql: Sql
    interfaces:
      Lifecycle:
        type: Lifecycle
        operations:
          create:
            implementation: create.sh
            outputs:
              address: [ SELF, address ]
          delete: delete.sh
  Worker:
    properties:
      url: { type: string, mutability: mutable }
      threads: { type: integer }
    attributes:
      running: { type: integer }
      connected: { type: string }
    requirements:
    - database: { capability: Sql, relationship: ConnectsTo, count_range: [ 1, 1 ] }
    interfaces:
      Lifecycle: { type: Lifecycle }
    handlers:
      resize:
        event: { changed: self.threads }
        action:
        - call_operation: Lifecycle.reload
        - set:
            running: $(event.new)
      reconnect:
        event: { changed: self.url }
        action:
        - call_operation: Lifecycle.reload
        - set:
            connected: $(event.new)
service_template:
  inputs:
    engine: { type: string, default: postgres }
    threads: { type: integer, default: 1 }
    workers: { type: integer, default: 6 }
  node_templates:
    db:
      type: Database
      properties:
        engine: $(inputs.engine)
    worker:
      type: Worker
      count: $(inputs.workers)
      rollout: { batch: 2, pause: 1 m, max_failures: 0 }
      properties:
        url: $("sql://" + self.requirements.database.target.address)
        threads: $(inputs.threads)
      requirements:
      - database: db
"#;

const FILES: [(&str, File); 1] = [("s", File::Template(SERVICE))];
const DEPLOYED: &str = "template: s\ndeploy: true\noperations:\n- { node: db, operation: Lifecycle.create, outputs: { address: a } }\nsteps:\n";

/// What the plan from a snapshot to its own document still changes.
fn left_to_do(snapshot: &Ir) -> Vec<String> {
    let mut target = snapshot.clone();
    target.state = None;
    let plan = scarpia_plan::plan(Some(snapshot), Some(&target), &Default::default()).unwrap();
    let steps = plan
        .steps
        .iter()
        .filter(|step| step.op.is_change() && step.op != Op::Replace && step.kind == scarpia_plan::Kind::Node);
    steps.map(|step| format!("{} {}", step.op.as_str(), step.entity)).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn a_deployment_feeds_outputs_to_later_steps() {
    let (snapshot, _) = passes(
        &FILES,
        &format!("{DEPLOYED}- expect: $(nodes.worker[5].url == \"sql://a\" and nodes.worker[5].connected == null)"),
    );
    assert_eq!(left_to_do(&snapshot), [""; 0]);
}

#[test]
fn the_handlers_that_run_are_those_that_the_plan_lists() {
    let (old, new) = (compile(SERVICE), compile(&SERVICE.replace("default: 1 }", "default: 4 }")));
    let plan = scarpia_plan::plan(Some(&old), Some(&new), &Default::default()).unwrap();
    let listed = plan.steps.iter().flat_map(|step| &step.events).flat_map(|event| &event.handlers);
    let listed: Vec<_> = listed.map(|it| (&it.entity, &it.handler)).collect();
    let outcome = simulate(&FILES, "template: s\nsteps:\n- update: { inputs: { threads: 4 } }", Mode::Plain);
    let runs = outcome
        .trace
        .iter()
        .filter_map(|it| if let What::Handler(run) = &it.what { Some((run, it.time_ms)) } else { None });
    let (ran, minutes): (Vec<_>, Vec<_>) = runs.map(|(run, ms)| ((&run.entity, &run.handler), ms / 60_000)).unzip();
    assert_eq!((ran, minutes), (listed, vec![0, 0, 1, 1, 2, 2]));
}

#[test]
fn a_rollout_that_stopped_goes_on_from_its_snapshot() {
    let (snapshot, story) = passes(
        &FILES,
        "template: s
operations:
- { node: 'worker[2]', operation: Lifecycle.reload, fail: true }
steps:
- update: { inputs: { threads: 4 } }
- expect: $(nodes.worker[*].running == [4, 4, null, 4, null, null])
- expect: $(nodes.worker[*].threads == [4, 4, 1, 4, 1, 1])",
    );
    assert!(story.contains("stops: 1 failure, with a budget of 0; held back: worker[4..5]"), "{story}");
    assert_eq!(left_to_do(&snapshot), ["update worker[2]", "update worker[4]", "update worker[5]"]);
    let (snapshot, _) = passes(
        &[("stopped", File::Compiled(&snapshot)), ("s", File::Template(SERVICE))],
        "template: stopped
steps:
- update: { template: s, inputs: { threads: 4 } }
- expect_calls: { operation: Lifecycle.reload, count: 3 }
- expect: $(nodes.worker[*].running == [4, 4, 4, 4, 4, 4])",
    );
    assert_eq!(left_to_do(&snapshot), [""; 0]);
}

#[test]
fn a_replacement_reaches_its_readers_in_batches_and_the_old_instance_goes_last() {
    let steps = "\
- operations: [ { node: db, operation: Lifecycle.create, outputs: { address: b } } ]
- update: { inputs: { engine: mysql } }
- expect_calls: { operation: Lifecycle.reload, count: 6 }
- expect: $(nodes.worker[5].connected == \"sql://b\")";
    let (snapshot, story) = passes(&FILES, &format!("{DEPLOYED}{steps}"));
    assert!(story.find("batch 3 of 3").unwrap() < story.find("delete-replaced db[0]").unwrap(), "{story}");
    assert_eq!(left_to_do(&snapshot), [""; 0]);
}

#[test]
fn an_old_instance_stays_while_a_reader_has_not_moved() {
    let steps = "\
- operations:
  - { node: db, operation: Lifecycle.create, outputs: { address: b } }
  - { node: 'worker[0]', operation: Lifecycle.reload, fail: true }
- update: { inputs: { engine: mysql } }
- expect_calls: { operation: Lifecycle.delete, count: 0 }
";
    let (snapshot, _) = passes(&FILES, &format!("{DEPLOYED}{steps}"));
    let updates = [0, 2, 3, 4, 5].map(|index| format!("update worker[{index}]"));
    assert_eq!(left_to_do(&snapshot), [&["delete-replaced db[0]".to_owned()], &updates[..]].concat());
    let again = "\
- operations: [ { operation: Lifecycle.reload } ]
- update: {}
- expect_calls: { operation: Lifecycle.reload, count: 5 }
- expect_calls: { operation: Lifecycle.delete, count: 1 }
- expect: $(nodes.worker[0].connected == \"sql://b\")";
    assert_eq!(left_to_do(&passes(&FILES, &format!("{DEPLOYED}{steps}{again}")).0), [""; 0]);
}

#[test]
fn a_replacement_that_fails_leaves_the_old_instance_in_place() {
    let steps = "\
- operations: [ { node: db, operation: Lifecycle.create, fail: true } ]
- update: { inputs: { engine: mysql } }
- expect_calls: { operation: Lifecycle.reload, count: 0 }
- expect: $(nodes.db.engine == \"postgres\" and nodes.worker[0].url == \"sql://a\")";
    let left = left_to_do(&passes(&FILES, &format!("{DEPLOYED}{steps}")).0);
    assert_eq!(left[..2], ["create-replacement db[0]", "delete-replaced db[0]"]);
}

#[test]
fn instances_come_and_go() {
    let steps = "\
- update: { inputs: { workers: 8 } }
- expect: $(nodes.worker[7].url == \"sql://a\")
- update: { inputs: { workers: 2 } }
- expect: $(length(nodes.worker[*].url) == 2)";
    assert_eq!(left_to_do(&passes(&FILES, &format!("{DEPLOYED}{steps}")).0), [""; 0]);
}

/// The reader finds its disk through an open requirement, and the disk has a fixed one to its rack.
const TWO_HOPS: &str = "
capability_types:
  Space:
    properties:
      size: { type: integer, mutability: mutable, default: 0 }
relationship_types:
  Uses: {}
node_types:
  Rack:
    properties:
      room: { type: string, mutability: mutable }
    capabilities: { space: Space }
  Disk:
    attributes:
      ready: { type: boolean, default: true }
    capabilities: { space: Space }
    requirements:
    - rack: { capability: Space, node: Rack, relationship: Uses, count_range: [ 1, 1 ] }
  Reader:
    properties:
      room: { type: string, mutability: mutable }
    requirements:
    - disk: { capability: Space, node: Disk, relationship: Uses, count_range: [ 1, 1 ] }
  Gauge:
    properties:
      free: { type: integer, mutability: mutable }
service_template:
  inputs:
    room: { type: string, default: cellar }
    size: { type: integer, default: 10 }
    share: { type: integer, default: 3 }
  node_templates:
    rack: { type: Rack, properties: { room: $(inputs.room) } }
    disk:
      type: Disk
      capabilities: { space: { properties: { size: $(inputs.size) } } }
      requirements: [ rack: rack ]
    reader:
      type: Reader
      properties:
        room: $(self.requirements.disk.target.requirements.rack.target.room)
      requirements:
      - disk: { node: Disk, node_filter: $(target.ready), allocation: { size: $(inputs.share) } }
    gauge:
      type: Gauge
      properties:
        free: { $available_allocation: [ disk, CAPABILITY, space, size ] }
";

/// The nodes that the plan to other inputs updates, each with its reason.
fn updated_by(inputs: &str) -> Vec<String> {
    let (snapshot, _) = passes(&[("s", File::Template(TWO_HOPS))], "template: s");
    let target = compile_with(TWO_HOPS, inputs).ir.unwrap();
    let plan = scarpia_plan::plan(Some(&snapshot), Some(&target), &Default::default()).unwrap();
    let updates = plan.steps.iter().filter(|step| step.op == Op::Update);
    let mut updates: Vec<_> = updates.map(|it| format!("{}: {}", it.entity, it.reason.as_ref().unwrap())).collect();
    updates.sort();
    updates
}

#[test]
fn a_plan_follows_a_value_two_hops_past_an_open_requirement() {
    assert_eq!(updated_by(""), [""; 0]);
    assert_eq!(
        updated_by("room: attic"),
        ["rack[0]: properties.room changed", "reader[0]: properties.room follows rack.room"]
    );
}

#[test]
fn a_plan_follows_what_is_left_of_an_allocation() {
    assert!(updated_by("size: 20").contains(&"gauge[0]: properties.free follows disk.size".to_owned()));
    assert!(updated_by("share: 4").contains(&"gauge[0]: properties.free follows an allocation".to_owned()));
}
