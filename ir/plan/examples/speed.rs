//! Times a plan between two graphs against compiling both, in one process.
//!
//! usage: cargo run --profile quick -p scarpia-plan --example speed [NODES]

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::{Duration, Instant};

use scarpia_compiler::{Location, compile};
use scarpia_ir::Ir;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const TYPES: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  App:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      port: { type: integer }
      peer: { type: string }
  Machine:
    derived_from: tosca.nodes.Compute
    properties:
      image: { type: string, metadata: { scarpia.mutability: immutable } }
topology_template:
  node_templates:
";

/// Pairs of a machine and an application, which depends on the one before it and reads its machine's address.
fn template(nodes: usize, image: &str, port: u16) -> String {
    let mut text = TYPES.to_owned();
    for at in 0..nodes / 2 {
        let previous = at.checked_sub(1).map(|it| format!(", dependency: app_{it}")).unwrap_or_default();
        _ = writeln!(
            text,
            "    machine_{at}:
      type: Machine
      properties: {{ image: {image} }}
    app_{at}:
      type: App
      properties: {{ port: {port}, peer: {{ get_attribute: [ machine_{}, private_address ] }} }}
      requirements: [ host: machine_{at}{previous} ]",
            at.saturating_sub(1)
        );
    }
    text
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn compiled(text: String) -> (Ir, Duration) {
    let entry = Location::local("/service.yaml");
    let files = BTreeMap::from([(entry.clone(), text.into_bytes())]);
    let (compilation, time) = timed(|| compile(&entry, &files, &Default::default()));
    (compilation.ir.unwrap_or_else(|| panic!("{:?}", compilation.diagnostics.first())), time)
}

fn main() {
    let nodes = std::env::args().nth(1).map_or(100_000, |count| count.parse().expect("a number of nodes"));
    let (old, old_time) = compiled(template(nodes, "one", 80));
    println!("| Change | Compiling both | Planning | Ratio |\n|---|---|---|---|");
    let mut is_fast = true;
    for (name, image, port) in [("none", "one", 80), ("half are updated", "one", 81), ("all are replaced", "two", 80)] {
        let (new, new_time) = compiled(template(nodes, image, port));
        let (plan, time) = timed(|| scarpia_plan::plan(Some(&old), Some(&new), &Default::default()).unwrap());
        assert_eq!(plan.has_changes(), name != "none");
        let (both, time) = ((old_time + new_time).as_secs_f64(), time.as_secs_f64());
        println!("| {name} | {both:.2} s | {time:.2} s | {:.2} |", time / both);
        is_fast &= time <= both;
    }
    assert!(is_fast, "planning took longer than compiling both sides");
}
