//! The conformance kit and the examples' scenarios, run by `scarpia simulate`. `UPDATE_EXPECT=1` writes the kit again.

use std::fs;
use std::path::{Path, PathBuf};

use scarpia_ir::Ir;
use scarpia_ir::internal::Feature;
use serde_json::Value;

use crate::harness::{Outcome, Sandbox};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn scarpia(command: &str, path: &Path, options: &[&str]) -> Outcome {
    Outcome::of(Sandbox::new().command(&[command, "--offline"]).arg(path).args(options))
}

/// The lines of the trace, without those that name the scenario's file.
fn trace(scenario: &Path) -> Vec<String> {
    let outcome = scarpia("simulate", scenario, &["--format", "json", "--max-runs", "1000"]);
    let lines: Vec<String> = outcome.stdout.lines().map(String::from).collect();
    let records: Vec<Value> = lines.iter().map(|line| line.parse().unwrap()).collect();
    assert!(records.len() > 3 && records.iter().all(|it| it["ok"] != false), "{}", outcome.stderr);
    outcome.exits(i32::from(records.iter().any(|it| it["kind"] == "fault")));
    lines[1..lines.len() - 1].to_vec()
}

#[test]
fn each_case_gives_its_trace_from_its_ir_and_from_its_source() {
    let cases = entries(&root().join("testsuite/conformance/cases"));
    assert!(cases.len() >= 25);
    for case in cases {
        let sandbox = Sandbox::new();
        let is_updating = std::env::var_os("UPDATE_EXPECT").is_some();
        for (source, ir) in [("service.yaml", "ir.json"), ("next.yaml", "next.json")] {
            if case.join(source).exists() {
                sandbox.write(ir, scarpia("compile", &case.join(source), &[]).exits(0).stdout);
                if is_updating {
                    fs::write(case.join(ir), sandbox.read(ir)).unwrap();
                }
            }
        }
        sandbox.write("scenario.json", fs::read(case.join("scenario.json")).unwrap());
        let actual = format!("[\n{}\n]\n", trace(&case.join("scenario.json")).join(",\n"));
        if is_updating {
            fs::write(case.join("trace.json"), &actual).unwrap();
        }
        let expected = fs::read_to_string(case.join("trace.json")).unwrap();
        assert_eq!(Vec::from_iter(actual.lines()), Vec::from_iter(expected.lines()), "{}", case.display());
        assert_eq!(trace(&sandbox.path("scenario.json")), trace(&case.join("scenario.json")), "{}", case.display());
    }
}

#[test]
fn the_kit_has_a_case_for_each_feature_of_the_ir() {
    let cases = entries(&root().join("testsuite/conformance/cases"));
    let irs: Vec<Ir> =
        cases.iter().map(|case| Ir::from_json(&fs::read(case.join("ir.json")).unwrap()).unwrap()).collect();
    for feature in Feature::ALL {
        assert!(irs.iter().any(|ir| feature.is_in(ir)), "no case requires `{}`", feature.name());
    }
}

#[test]
fn the_scenarios_of_the_examples_hold_in_every_interleaving() {
    let folders: Vec<PathBuf> =
        entries(&root().join("examples")).iter().map(|it| it.join("scenarios")).filter(|it| it.is_dir()).collect();
    assert!(folders.len() >= 3, "{folders:?}");
    for scenario in folders.iter().flat_map(|folder| entries(folder)) {
        let outcome = scarpia("simulate", &scenario, &["--explore", "--deny", "warnings"]).exits(0);
        assert!(!outcome.stdout.contains(" 0 expectations"), "{} expects nothing", scenario.display());
    }
}

#[test]
fn the_schema_takes_every_scenario_of_the_kit_and_refuses_a_slip() {
    let validator = jsonschema::validator_for(&Sandbox::new().run("schema scenario").json()).unwrap();
    for case in entries(&root().join("testsuite/conformance/cases")) {
        let mut scenario: Value = fs::read_to_string(case.join("scenario.json")).unwrap().parse().unwrap();
        assert!(validator.is_valid(&scenario), "{}", case.display());
        scenario["steps"][0]["sent"] = Value::Null;
        assert!(!validator.is_valid(&scenario));
    }
}
