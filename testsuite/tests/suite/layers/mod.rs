//! Keeps the direction of the crates, and of the phases inside the compiler, as docs/architecture.md draws them.

mod imports;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use imports::{Crate, ItemPath};
use petgraph::graph::DiGraph;
use serde_json::Value;

/// Each crate of the product, with those of ours that it may depend on. The prefix `scarpia-` is left out.
const CRATES: &[(&str, &[&str])] = &[
    ("grammar", &[]),
    ("stdlib", &[]),
    ("ir", &[]),
    ("compiler", &["grammar", "stdlib", "ir"]),
    ("plan", &["ir"]),
    ("engine", &["ir", "plan"]),
    ("query", &["grammar", "ir"]),
    ("simulate", &["grammar", "ir", "plan", "engine", "query"]),
    ("ansible", &["ir", "plan"]),
    ("kubernetes", &["stdlib", "ir", "plan", "engine"]),
    ("project", &["grammar", "ir", "compiler"]),
    ("format", &["grammar"]),
    ("upgrade", &["grammar", "stdlib", "ir", "compiler"]),
    ("reference", &["grammar", "ir", "compiler"]),
    ("lsp", &["grammar", "ir", "compiler", "project", "format", "simulate"]),
];

/// The command, and what tests the product, may depend on any crate.
const TOP_CRATES: &[&str] = &["scarpia", "python", "testsuite", "fuzz"];

/// Libraries for arguments and the terminal.
const TERMINAL: &[&str] = &["clap", "clap_complete", "ariadne", "anstream", "anstyle"];

/// The parts of the compiler, lowest first. A part imports only from earlier rows, and from its own.
const PHASES: &[&[&str]] = &[
    &["location"],
    &["sources"],
    &["binding"],
    &["options"],
    &["load"],
    &["report"],
    &["plain"],
    &["declare"],
    &["resolve/request"],
    &["resolve/instances"],
    &["resolve/values", "resolve/matching"],
    &["resolve/behavior"],
    &["resolve/substitution"],
    &["resolve/type_table"],
    &["resolve/resolved"],
    &["resolve/steps"],
    &["resolve"],
    &["analyse"],
    &["emit"],
    &["service"],
    &["compose"],
    &["session"],
    &["editor"],
    &[""],
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The dependencies of each crate, but for those of its tests.
fn dependencies() -> BTreeMap<String, Vec<String>> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name_of = |package: &Value| package["name"].as_str().unwrap().to_owned();
    let packages = metadata["packages"].as_array().unwrap().iter().map(|package| {
        let all = package["dependencies"].as_array().unwrap().iter();
        (name_of(package), all.filter(|dependency| dependency["kind"] != "dev").map(name_of).collect())
    });
    packages.collect()
}

#[test]
fn crates_depend_only_on_those_below_them() {
    for (name, dependencies) in dependencies() {
        let name = name.trim_start_matches("scarpia-");
        if TOP_CRATES.contains(&name) {
            continue;
        }
        let (_, allowed) = CRATES.iter().find(|row| row.0 == name).unwrap_or_else(|| panic!("`{name}` has no row"));
        for dependency in &dependencies {
            let is_above =
                dependency.starts_with("scarpia") && !allowed.contains(&dependency.trim_start_matches("scarpia-"));
            assert!(!is_above, "`{name}` may not depend on `{dependency}`");
            assert!(!TERMINAL.contains(&dependency.as_str()), "only the command may depend on `{dependency}`");
        }
    }
}

fn phase_of(module: &ItemPath) -> usize {
    let depth = if module.first().is_some_and(|top| top == "resolve") { 2 } else { 1 };
    // `internal` is part of the crate's root.
    let name = module[..depth.min(module.len())].join("/").replace("internal", "");
    PHASES.iter().position(|row| row.contains(&name.as_str())).unwrap_or_else(|| panic!("`{name}` has no row"))
}

#[test]
fn no_import_in_the_compiler_points_up() {
    let imports = Crate::read(&root().join("compiler/src")).imports();
    assert!(imports.iter().any(|(from, to)| phase_of(from) > phase_of(to)), "no import was found");
    let upwards = imports.iter().filter(|(from, to)| phase_of(from) < phase_of(to));
    let upwards: Vec<String> = upwards.map(|(from, to)| format!("{} uses {}", from.join("/"), to.join("/"))).collect();
    assert!(upwards.is_empty(), "{}", upwards.join("\n"));
}

#[test]
fn the_top_modules_of_project_and_cli_form_no_cycle() {
    for folder in ["project/src", "cli/src"] {
        let imports = Crate::read(&root().join(folder)).imports();
        let tops = imports.iter().filter_map(|(from, to)| Some((from.first()?.as_str(), to.first()?.as_str())));
        let mut graph = DiGraph::<&str, ()>::new();
        let mut vertices = BTreeMap::new();
        for (from, to) in tops {
            let [from, to] = [from, to].map(|name| *vertices.entry(name).or_insert_with(|| graph.add_node(name)));
            graph.add_edge(from, to, ());
        }
        assert!(graph.edge_count() > 0, "no import was found in {folder}");
        for members in petgraph::algo::kosaraju_scc(&graph) {
            let names: Vec<&str> = members.iter().map(|member| graph[*member]).collect();
            assert!(names.len() == 1, "these modules of {folder} import each other: {names:?}");
        }
    }
}
