//! Times the work that people do most: one small file, a folder of services that share a profile, and real packages.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::markdown::{self, Target, judged};
use crate::measure::{Cost, Job};
use crate::ratio::{quartiles, rounds};
use crate::{Outcome, checkout, headline, kubernetes, python, shapes};

const TIME: Duration = Duration::from_secs(5);
const SERVICES: usize = 200;
const IR_NODES: usize = 20_000;

/// Two jobs, and how much more the first may cost.
struct Comparison {
    name: String,
    job: Job,
    other_name: &'static str,
    other: Job,
    time: Option<Target>,
    memory: Option<Target>,
}

/// All but the version of a service that imports Redfish, and has one node of a type of its own.
pub fn redfish_service() -> Outcome<String> {
    let redfish = checkout("../shared/corpus/redfish/ServiceRoot.yaml")?;
    Ok(format!(
        "imports: [ {{ url: 'file://{}', namespace: redfish }} ]\nnode_types:\n  Own: {{}}\n\
         service_template:\n  node_templates:\n    own: {{ type: Own }}\n",
        redfish.display()
    ))
}

pub fn report(binary: &Path) -> Outcome<()> {
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path();
    let redfish = redfish_service()?;
    let on_kubernetes = [kubernetes::WITH_PROFILE, kubernetes::NODES].concat();
    let small = shapes::write(&folder.join("small"), &shapes::nodes(8))?;
    let shop = checkout("examples/shop/service.yaml")?;
    let etsi = checkout(python::PACKAGE)?;
    let etsi_files = fs::read_dir(etsi.join("Definitions"))?.map(|entry| Ok(entry?.path())).collect::<Outcome<_>>()?;
    let shop_files = vec![shop.clone(), checkout("examples/shop/database.yaml")?];

    let comparisons = [
        against_scan("`check` of 8 nodes", Job::new(binary, &["check"], &small), vec![small], Some(1.5))?,
        against_scan("`check` of an ETSI package", Job::new(binary, &["check", "--offline"], &etsi), etsi_files, None)?,
        against_scan(
            "`check` of `examples/shop`, on Kubernetes",
            Job::new(binary, &["check"], &shop),
            shop_files,
            None,
        )?,
        many_against_one(binary, &folder.join("redfish"), "Redfish", &redfish)?,
        many_against_one(binary, &folder.join("kubernetes"), "the Kubernetes profile", &on_kubernetes)?,
        yaml_against_json(binary, &folder.join("ir"))?,
    ];
    markdown::heading(&["Job", "Time", "Compared with", "Its time", "Ratio", "Middle half", "Ratio of memory"]);
    comparisons.iter().try_for_each(print)
}

fn against_scan(name: &str, job: Job, files: Vec<PathBuf>, most: Option<f64>) -> Outcome<Comparison> {
    let (last, others) = files.split_last().ok_or("there is no file to scan")?;
    let mut words = vec![headline::SCAN];
    words.extend(others.iter().filter_map(|file| file.to_str()));
    let other = Job::new(&std::env::current_exe()?, &words, last);
    Ok(Comparison {
        name: name.into(),
        job,
        other_name: "a bare scan",
        other,
        time: most.map(Target::AtMost),
        memory: None,
    })
}

fn many_against_one(binary: &Path, folder: &Path, profile: &str, body: &str) -> Outcome<Comparison> {
    let check = |count: usize| -> Outcome<Job> {
        let text = |number| format!("tosca_definitions_version: scarpia_1_1\ndescription: Service {number}\n{body}");
        let folder = folder.join(count.to_string());
        shapes::write(&folder, &(0..count).map(|number| (format!("{number}.yaml"), text(number))).collect())?;
        Ok(Job::new(binary, &["check"], &folder))
    };
    Ok(Comparison {
        name: format!("`check` of {SERVICES} services that import {profile}"),
        job: check(SERVICES)?,
        other_name: "one of them",
        other: check(1)?,
        time: Some(Target::AtMost(4.0)),
        memory: None,
    })
}

fn yaml_against_json(binary: &Path, folder: &Path) -> Outcome<Comparison> {
    let service = shapes::write(folder, &shapes::nodes(IR_NODES))?;
    let verify = |name: &str| -> Outcome<Job> {
        let ir = folder.join(name);
        Job::new(binary, &["compile", "-o", &ir.to_string_lossy()], &service).cost(0)?;
        Ok(Job::new(binary, &["verify"], &ir))
    };
    Ok(Comparison {
        name: format!("`verify` of {} nodes in YAML", markdown::count(IR_NODES)),
        job: verify("ir.yaml")?,
        other_name: "the same in JSON",
        other: verify("ir.json")?,
        time: Some(Target::AtMost(3.0)),
        memory: Some(Target::AtMost(1.5)),
    })
}

fn print(comparison: &Comparison) -> Outcome<()> {
    let rounds: Vec<[Cost; 2]> = rounds(TIME, || Ok([comparison.job.cost(0)?, comparison.other.cost(0)?]))?;
    let time = |side: usize| markdown::time(quartiles(&rounds, |round| round[side].seconds).median);
    let ratio = |ratio: f64, target: Option<Target>| judged(ratio, target.unwrap_or(Target::AtMost(f64::INFINITY)));
    let times = quartiles(&rounds, |[job, other]| job.seconds / other.seconds);
    let memory = quartiles(&rounds, |[job, other]| job.bytes / other.bytes);
    markdown::row(&[
        comparison.name.clone(),
        time(0),
        comparison.other_name.into(),
        time(1),
        ratio(times.median, comparison.time),
        markdown::middle_half(&times),
        ratio(memory.median, comparison.memory),
    ]);
    Ok(())
}
