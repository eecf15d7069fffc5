//! Compares a plan between two large templates with compiling both.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::Outcome;
use crate::markdown::{self, Target, judged};
use crate::measure::Job;
use crate::ratio::{quartiles, rounds};
use crate::shapes::repeat;

const NODES: usize = 100_000;
/// `plan` compiles both sides too, so this leaves planning as much time as compiling.
const TARGET: Target = Target::AtMost(2.0);
const STATUS_WITH_CHANGES: i32 = 3;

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
fn template(image: &str, port: u16) -> String {
    let pairs = repeat(NODES / 2, |at| {
        let previous = at.checked_sub(1).map(|it| format!(", dependency: app_{it}")).unwrap_or_default();
        format!(
            "    machine_{at}:
      type: Machine
      properties: {{ image: {image} }}
    app_{at}:
      type: App
      properties: {{ port: {port}, peer: {{ get_attribute: [ machine_{}, private_address ] }} }}
      requirements: [ host: machine_{at}{previous} ]\n",
            at.saturating_sub(1)
        )
    });
    format!("{TYPES}{pairs}")
}

pub fn report(binary: &Path) -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: String| -> Outcome<PathBuf> {
        let file = folder.path().join(name);
        fs::write(&file, text)?;
        Ok(file)
    };
    let old = write("old.yaml", template("one", 80))?;
    let changes = [
        ("None", template("one", 80), 0),
        ("Half of the nodes are updated", template("one", 81), STATUS_WITH_CHANGES),
        ("Every node is replaced", template("two", 80), STATUS_WITH_CHANGES),
    ];

    let subject = format!("Change to {} nodes", markdown::count(NODES));
    markdown::heading(&[&subject, "`plan`", "`compile` of both", "Ratio", "Middle half"]);
    for (change, text, status) in changes {
        let new = write("new.yaml", text)?;
        let plan = Job::new(binary, &["plan", "--detailed-exitcode", "--from", &old.to_string_lossy()], &new);
        let compile = |file: &Path| Job::new(binary, &["compile"], file).cost(0);
        let rounds = rounds(Duration::ZERO, || {
            Ok([plan.cost(status)?.seconds, compile(&old)?.seconds + compile(&new)?.seconds])
        })?;
        let time = |side: usize| markdown::time(quartiles(&rounds, |round| round[side]).median);
        let ratios = quartiles(&rounds, |[plan, both]| plan / both);
        markdown::row(&[
            change.into(),
            time(0),
            time(1),
            judged(ratios.median, TARGET),
            markdown::middle_half(&ratios),
        ]);
    }
    Ok(())
}
