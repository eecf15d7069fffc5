//! Each diagnostic code has a case that raises it, and a page whose example does.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use scarpia_compiler::{Code, compile};
use scarpia_testsuite::case::{self, Case, locate};

/// Codes that TOSCA text in memory cannot raise, each with the file in cli/tests/cli that tests it.
const RAISED_ELSEWHERE: &[(Code, &str)] = &[
    (Code::InvalidEncoding, "check.rs"),
    (Code::CannotFormat, "fmt.rs"),
    (Code::ImportFailed, "check.rs"),
    (Code::InvalidPackage, "archives.rs"),
    (Code::NonstandardPackage, "archives.rs"),
    (Code::InvalidConfig, "config.rs"),
    (Code::InvalidBaseline, "baseline.rs"),
    (Code::InvalidIr, "verify.rs"),
    (Code::NotUpgraded, "upgrade.rs"),
    (Code::ChangedGraph, "upgrade.rs"),
    (Code::ChangedDefinition, "upgrade.rs"),
    (Code::ExpectationFailed, "simulate.rs"),
    (Code::ProtectedNode, "plan.rs"),
    (Code::NotSettled, "simulate.rs"),
    (Code::SearchIncomplete, "simulate.rs"),
    (Code::RemovedType, "breaking.rs"),
    (Code::RemovedMember, "breaking.rs"),
    (Code::ChangedParent, "breaking.rs"),
    (Code::NewlyRequired, "breaking.rs"),
    (Code::ChangedType, "breaking.rs"),
    (Code::NarrowedValidation, "breaking.rs"),
    (Code::NarrowedCount, "breaking.rs"),
    (Code::NarrowedTarget, "breaking.rs"),
    (Code::ChangedDefault, "breaking.rs"),
    (Code::ChangedFixedValue, "breaking.rs"),
    (Code::ChangedMutability, "breaking.rs"),
    (Code::ChangedSensitivity, "breaking.rs"),
    (Code::ChangedEvent, "breaking.rs"),
    (Code::ChangedFunction, "breaking.rs"),
    (Code::ChangedBehavior, "breaking.rs"),
];

fn compiler_codes() -> impl Iterator<Item = Code> {
    Code::ALL.iter().copied().filter(|code| RAISED_ELSEWHERE.iter().all(|(other, _)| other != code))
}

#[test]
fn every_code_has_a_case() {
    let cases = case::find("").into_iter().filter_map(|path| Case::parse(&fs::read_to_string(path).unwrap()).ok());
    let marked: BTreeSet<Code> = cases.flat_map(|case| case.markers).map(|marker| marker.code).collect();
    let lacking: Vec<&str> = compiler_codes().filter(|code| !marked.contains(code)).map(Code::name).collect();
    assert!(lacking.is_empty(), "no case raises {lacking:?}");
}

#[test]
fn the_other_codes_are_tested_through_the_command() {
    for (code, file) in RAISED_ELSEWHERE {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../cli/tests/cli").join(file);
        assert!(fs::read_to_string(path).unwrap().contains(code.name()), "{file} does not test {code}");
    }
}

/// The YAML blocks of a page as one case. The first is the entry, and each other starts with `# NAME`.
/// A line `scarpia check main.yaml …` gives the options.
fn example(page: &str) -> String {
    let blocks = page.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next());
    let section = |block: &str| {
        let (name, text) =
            block.strip_prefix("# ").and_then(|rest| rest.split_once('\n')).unwrap_or(("main.yaml", block));
        format!("-- {name} --\n{text}")
    };
    let options = page.lines().filter_map(|line| line.strip_prefix("scarpia check main.yaml "));
    options.map(|options| format!("options: {options}\n")).chain(blocks.map(section)).collect()
}

#[test]
fn the_example_of_each_page_raises_its_code_and_no_other() {
    let fault = |code: Code| {
        let Ok(case) = Case::parse(&example(code.explanation())) else { return Some(format!("{code}: no example")) };
        let found = compile(&locate("main.yaml"), &case.sources(), &case.options).diagnostics;
        let said: Vec<_> = found.iter().map(|found| (found.code.name(), &found.message)).collect();
        (found.is_empty() || found.iter().any(|found| found.code != code)).then(|| format!("{code}: {said:?}"))
    };
    let faults: Vec<String> = compiler_codes().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
