//! Compares `apply` with `kubectl apply --server-side`, and a check with the Kubernetes profile with one without.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::Outcome;
use crate::markdown::{self, Target, judged};
use crate::measure::Job;
use crate::ratio::{quartiles, rounds};
use crate::shapes::repeat;

/// Each has four objects.
const APPLICATIONS: usize = 50;
const TIME: Duration = Duration::from_secs(10);

/// The same three nodes with and without the profile. A Deployment needs more of it than any other common kind.
pub const NODES: &str = "service_template:
  node_templates:
    settings: { type: ConfigMap, properties: { data: { mode: fast } } }
    front: { type: Service, properties: { spec: { selector: { app: a }, ports: [ { port: 80, targetPort: 8080 } ] } } }
    web:
      type: Deployment
      properties:
        spec:
          selector: { matchLabels: { app: a } }
          template: { metadata: { labels: { app: a } }, spec: { containers: [ { name: a, image: a } ] } }
";
pub const WITH_PROFILE: &str = "imports: [ { profile: \"scarpia.kubernetes:1.34\" } ]\n";
const OWN_TYPES: &str = "node_types:
  ConfigMap: { properties: { data: { type: map } } }
  Service: { properties: { spec: { type: map } } }
  Deployment: { properties: { spec: { type: map } } }
";

fn manifests() -> String {
    repeat(APPLICATIONS, |number| {
        let name = format!("metadata: {{ name: app-{number} }}");
        let labels = format!("{{ app: app-{number} }}");
        let pod =
            format!("{{ metadata: {{ labels: {labels} }}, spec: {{ containers: [ {{ name: a, image: a }} ] }} }}");
        let service = format!("{{ selector: {labels}, ports: [ {{ port: 80 }} ] }}");
        let deployment = format!("{{ replicas: 0, selector: {{ matchLabels: {labels} }}, template: {pod} }}");
        format!(
            "---\n{{ apiVersion: v1, kind: ServiceAccount, {name} }}\n\
             ---\n{{ apiVersion: v1, kind: ConfigMap, {name}, data: {{ mode: fast }} }}\n\
             ---\n{{ apiVersion: apps/v1, kind: Deployment, {name}, spec: {deployment} }}\n\
             ---\n{{ apiVersion: v1, kind: Service, {name}, spec: {service} }}\n"
        )
    })
}

/// Runs this program again beside a control plane of its own, so that it cannot reach anyone's cluster.
pub fn report_beside_control_plane(binary: &Path) -> Outcome<()> {
    let mut command = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.ci/check-kubernetes"));
    command.args(["--run", "sh", "-c", r#"exec "$0" "$1" kubernetes "$KUBECONFIG""#]);
    let status = command.arg(std::env::current_exe()?).arg(binary).status()?;
    if status.success() { Ok(()) } else { Err("the run beside the control plane has failed".into()) }
}

pub fn report(binary: &Path, kubeconfig: &str) -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).map(|()| folder.path().join(name));
    let check = |name, types| {
        let file = write(name, &format!("tosca_definitions_version: scarpia_1_1\n{types}{NODES}"));
        file.map(|file| Job::new(binary, &["check"], &file))
    };
    let with_profile = check("with.yaml", WITH_PROFILE)?;
    let without = check("without.yaml", OWN_TYPES)?;
    let checks = rounds(TIME, || Ok([with_profile.cost(0)?.seconds, without.cost(0)?.seconds]))?;

    let manifests = write("manifests.yaml", &manifests())?;
    let service = write("service.yaml", &Job::new(binary, &["import"], &manifests).output()?)?;
    let count = Cell::new(0);
    // Each run creates all the objects, in a namespace of its own.
    let seconds = |program: &Path, words: &[&str], file: &Path| -> Outcome<f64> {
        count.set(count.get() + 1);
        let namespace = format!("bench-{}", count.get());
        Job::new(Path::new("kubectl"), &["--kubeconfig", kubeconfig, "create", "namespace"], Path::new(&namespace))
            .cost(0)?;
        let words = [&["apply", "--kubeconfig", kubeconfig, "--namespace", &namespace], words].concat();
        Ok(Job::new(program, &words, file).cost(0)?.seconds)
    };
    let applies = rounds(TIME, || {
        let ours = seconds(binary, &["--yes", "--no-wait"], &service)?;
        Ok([ours, seconds(Path::new("kubectl"), &["--server-side", "-f"], &manifests)?])
    })?;

    markdown::heading(&["Job", "Time", "Compared with", "Its time", "Ratio", "Middle half"]);
    let applying = format!("`apply --no-wait` of {} new objects", 4 * APPLICATIONS);
    let rows = [
        (applying.as_str(), "`kubectl apply --server-side`", applies, 1.0),
        ("`check` of three nodes with the profile", "the same with types of their own", checks, 3.0),
    ];
    for (job, other, rounds, bound) in rows {
        let time = |side: usize| markdown::time(quartiles(&rounds, |round| round[side]).median);
        let ratios = quartiles(&rounds, |round| round[0] / round[1]);
        let ratio = judged(ratios.median, Target::AtMost(bound));
        markdown::row(&[job.to_owned(), time(0), other.to_owned(), time(1), ratio, markdown::middle_half(&ratios)]);
    }
    Ok(())
}
