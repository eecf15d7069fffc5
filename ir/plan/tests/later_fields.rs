//! A plan sees what version 1.1 of the IR adds, and takes the workflows that the compiler generates.

use std::collections::BTreeMap;

use scarpia_compiler::{Location, compile};
use scarpia_ir::Ir;
use scarpia_plan::{Op, Options, Step, plan};

const OVEN: &str = "tosca_definitions_version: tosca_2_0
data_types:
  Size:
    properties: { width: { type: integer }, depth: { type: integer } }
node_types:
  Oven:
    properties:
      size:
        type: Size
        properties:
          width: { metadata: { scarpia.mutability: immutable } }
service_template:
  node_templates:
    oven: { type: Oven, properties: { size: { width: 60, depth: 50 } } }
";

const WATCHED: &str = "tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
  workflows:
    renew:
      steps:
        all: { activities: [ inline: undeploy, inline: deploy ] }
  policies:
  - watch:
      type: tosca.policies.Root
      targets: [ vm ]
      triggers:
        slow:
          event: lag
          metadata: { owner: Ada }
          schedule: { start_time: 2030-01-01 }
          period: 2 m
          evaluations: 3
          method: maximum
          action: [ inline: renew ]
";

fn compiled(text: &str) -> Ir {
    let entry = Location::local("/service/main.yaml");
    let sources = BTreeMap::from([(entry.clone(), text.as_bytes().to_vec())]);
    compile(&entry, &sources, &scarpia_compiler::Options::default()).ir.expect("the service is valid")
}

/// The steps that change something, after one edit of a service.
fn changes(service: &str, from: &str, to: &str) -> Vec<Step> {
    assert!(service.contains(from));
    let old = compiled(service);
    let new = compiled(&service.replace(from, to));
    let steps = plan(Some(&old), Some(&new), &Options::default()).unwrap().steps;
    steps.into_iter().filter(|step| step.op.is_change()).collect()
}

#[test]
fn a_field_that_is_refined_to_be_immutable_forces_a_replacement() {
    let steps = changes(OVEN, "width: 60", "width: 70");
    assert!(steps.iter().flat_map(|step| &step.changes).any(|change| change.forces_replacement));

    let operations: Vec<Op> = changes(OVEN, "depth: 50", "depth: 40").iter().map(|step| step.op).collect();
    assert_eq!(operations, [Op::Update]);
}

#[test]
fn the_timing_of_a_trigger_is_a_change_and_its_metadata_is_none() {
    for (from, to) in [("2030", "2031"), ("2 m", "3 m"), ("evaluations: 3", "evaluations: 4"), ("maximum", "average")] {
        let steps = changes(WATCHED, from, to);
        assert_eq!(steps.len(), 1, "{to}");
        assert_ne!(steps[0].changes[0].old, steps[0].changes[0].new, "{to}");
    }
    assert!(changes(WATCHED, "2 m", "120 s").is_empty());
    assert!(changes(WATCHED, "Ada", "Grace").is_empty());
}
