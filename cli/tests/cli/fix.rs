//! `check --fix`: what it changes, what it refuses, and which files it leaves alone.

use std::fs;

use serde_json::Value;

use crate::harness::Sandbox;

const HEAD: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

/// Types with two safe fixes, and the same with both applied.
const TYPES: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Server: # é
    properties:
      port: { type: int, required: no }  # why
";
const FIXED_TYPES: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Server: # é
    properties:
      port: { type: integer, required: false }  # why
";

fn service(import: &str, node: &str) -> String {
    format!("{HEAD}imports: [ '{import}' ]\ntopology_template:\n  node_templates:\n    web: {node}\n")
}

/// For each finding: whether its fix is safe, or `None` if it has none.
fn safety(sandbox: &Sandbox, path: &str) -> Vec<Option<bool>> {
    let found = sandbox.run(&format!("check {path} --message-format json")).stdout;
    found.lines().map(|line| line.parse::<Value>().unwrap()["fix"]["safe"].as_bool()).collect()
}

#[test]
fn safe_fixes_keep_comments_line_ends_and_encoding() {
    let utf16 = |text: &str| {
        let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", TYPES).write("b.yaml", utf16(TYPES));
    sandbox.run("check .").exits(0).says("4 can be fixed with `--fix`.");
    assert_eq!(sandbox.run("check . --fix").exits(0).stderr, "Fixed 4 findings in 2 files.\n");
    assert_eq!(sandbox.read("a.yaml"), FIXED_TYPES);
    assert_eq!(fs::read(sandbox.path("b.yaml")).unwrap(), utf16(FIXED_TYPES));
    assert_eq!(sandbox.run("check . --fix").exits(0).stderr, "");
}

#[test]
fn a_json_file_stays_json() {
    let json = |name: &str, required: &str| {
        let types = format!(r#"{{"A": {{"properties": {{"p": {{"type": "{name}", "required": {required}}}}}}}}}"#);
        format!(r#"{{"tosca_definitions_version": "tosca_simple_yaml_1_3", "node_types": {types}}}"#)
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.json", json("int", "\"no\"")).run("check a.json --fix").exits(0);
    assert_eq!(sandbox.read("a.json"), json("integer", "false"));
}

#[test]
fn a_line_moves_with_its_comment_and_above_an_allow() {
    let sandbox = Sandbox::new();
    let allowed = "# scarpia: allow unknown-keyname\nvendor: x\n";
    let version = "tosca_definitions_version: tosca_simple_yaml_1_3_0 # old";
    sandbox.write("a.yaml", format!("# licence\n{allowed}{version}"));
    assert_eq!(sandbox.run("check a.yaml --fix").exits(0).stderr, "Fixed 2 findings in 1 file.\n");
    assert_eq!(sandbox.read("a.yaml"), format!("# licence\n{} # old\n{allowed}", HEAD.trim_end()));
}

#[test]
fn a_guess_needs_unsafe_fixes_and_what_it_uncovers_is_fixed_too() {
    let sandbox = Sandbox::new();
    let text = service("types.yaml", "{ type: Srever, properties: { port: '80' } }");
    sandbox.write("types.yaml", FIXED_TYPES).write("main.yaml", &text);
    assert_eq!(safety(&sandbox, "main.yaml"), [Some(false)]);
    sandbox.run("check main.yaml --fix").exits(1).says("1 may be fixed with `--fix --unsafe-fixes`.");
    assert_eq!(sandbox.read("main.yaml"), text);
    sandbox.run("check main.yaml --unsafe-fixes").exits(2);
    sandbox.run("check main.yaml --fix --unsafe-fixes").exits(0).says("Fixed 2 findings in 1 file.");
    assert_eq!(sandbox.read("main.yaml"), service("types.yaml", "{ type: Server, properties: { port: 80 } }"));
}

#[test]
fn a_placeholder_is_whole_and_is_left_out_if_it_adds_an_error() {
    let text = |constraints: &str| {
        format!(
            "{HEAD}data_types:
  Cpu: {{ properties: {{ num: {{ type: integer{constraints} }}, spare: {{ type: string, required: no }} }} }}
capability_types:
  Virtual: {{ properties: {{ cpu: {{ type: Cpu }} }} }}
node_types:
  Vdu: {{ capabilities: {{ virtual: Virtual }} }}
topology_template:
  node_templates:
    vdu:
      type: Vdu
"
        )
    };
    let sandbox = Sandbox::new();
    let bounded = text(", constraints: [ greater_than: 8 ]");
    sandbox.write("free.yaml", text(", constraints: [ greater_than: 0 ]")).write("bounded.yaml", &bounded);
    assert_eq!(safety(&sandbox, "bounded.yaml"), [Some(true), Some(false)]);
    sandbox.run("check . --fix --unsafe-fixes").exits(0).says("Fixed 3 findings").says("Left out the fix of 1 finding");
    assert_eq!(sandbox.read("bounded.yaml"), bounded.replace("required: no", "required: false"));
    assert!(sandbox.read("free.yaml").ends_with("            cpu: { num: 1 }\n"));
}

#[test]
fn a_safe_fix_that_would_change_a_graph_is_left_out() {
    // One service reads the default as a string, and the other as a number.
    let types = format!("{HEAD}node_types:\n  Base: {{ properties: {{ port: {{ type: any, default: 80 }} }} }}\n");
    let derived = "node_types:\n  Text: { derived_from: Base, properties: { port: { type: string } } }\n";
    let sandbox = Sandbox::new();
    sandbox.write("types.yaml", &types);
    sandbox.write("a.yaml", service("types.yaml", "{ type: Base }"));
    sandbox.write("b.yaml", service("types.yaml", "{ type: Text }") + derived);
    assert!(safety(&sandbox, ".").contains(&Some(true)));
    sandbox.run("check . --fix").exits(0).says("Left out the fix of 1 finding");
    assert_eq!(sandbox.read("types.yaml"), types);
}

#[test]
fn an_error_that_was_there_does_not_count_as_added() {
    let text = |value: &str| {
        let types = format!("node_types:\n  A: {{ properties: {{ p: {{ type: string, default: {value} }} }} }}\n");
        format!("tosca_definitions_version: scarpia_1_0\n{types}  B: {{ derived_from: Absent }}\n")
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", text("$(\"a: b\" ? 1)")).run("check a.yaml --fix").exits(1).says("Fixed 1 finding");
    assert_eq!(sandbox.read("a.yaml"), text("'$(\"a: b\" ? 1)'"));
}

#[test]
fn keys_that_would_get_one_name_have_no_fix() {
    let sandbox = Sandbox::new();
    sandbox.write("types.yaml", FIXED_TYPES);
    sandbox.write("main.yaml", service("types.yaml", "{ type: Server, properties: { port1: 1, port2: 2 } }"));
    assert_eq!(safety(&sandbox, "main.yaml"), [None, None]);
    sandbox.write("main.yaml", service("types.yaml", "{ type: Server, properties: { port1: 1 } }"));
    assert_eq!(safety(&sandbox, "main.yaml"), [Some(false)]);
}

#[test]
fn a_value_that_may_be_read_twice_or_in_two_ways_has_no_safe_fix() {
    let sandbox = Sandbox::new();
    sandbox.write("types.yaml", FIXED_TYPES);
    for (properties, rest, expected) in [
        ("{ port: '80' }", "", Some(true)),
        ("{ port: &port '80' }", "", Some(false)),
        ("&all { port: '80' }", "", Some(false)),
        ("{ port: { get_input: port } }", "  inputs: { port: { default: '80' } }\n", Some(false)),
        ("{ port: !!str 80 }", "", None),
    ] {
        let node = format!("{{ type: Server, properties: {properties} }}");
        sandbox.write("main.yaml", service("types.yaml", &node) + rest);
        assert_eq!(safety(&sandbox, "main.yaml"), [expected], "{properties}");
    }
}

#[test]
fn every_warning_of_an_import_is_fixed_though_few_are_shown() {
    let properties: String = (0..100).map(|at| format!("      p{at}: {{ type: string, required: no }}\n")).collect();
    let sandbox = Sandbox::new();
    sandbox.write("types.yaml", format!("{FIXED_TYPES}{properties}"));
    sandbox.write("main.yaml", service("types.yaml", "{ type: Server }"));
    sandbox.run("check . --fix").exits(0).says("Fixed 100 findings in 1 file.");
}

#[test]
fn only_the_authors_own_files_that_parse_are_edited() {
    let sandbox = Sandbox::new();
    let node = "{ type: Server, properties: { port: '80' } }";
    let broken = format!("{TYPES}description: *absent\n");
    sandbox.write("shared/types.yaml", TYPES).write("app/vendor/types.yaml", TYPES).write("app/broken.yaml", &broken);
    sandbox.write("app/outside.yaml", service("../shared/types.yaml", node));
    sandbox.write("app/remote.yaml", service("https://example.com/types.yaml", node));
    sandbox.write("app/library.yaml", service("", node).replace("imports: [ '' ]\n", ""));
    sandbox.write("packed/main.yaml", TYPES).run("csar create packed -o app/a.csar").exits(0);
    let archive = fs::read(sandbox.path("app/a.csar")).unwrap();

    for arguments in [
        "app/outside.yaml",
        "app/remote.yaml --offline --map https://example.com=app/vendor",
        "app/library.yaml --library app/vendor",
    ] {
        sandbox.run(&format!("check --fix --strict {arguments}")).exits(1).says("Fixed 1 finding in 1 file.");
    }
    sandbox.run("check --fix app/broken.yaml app/a.csar").exits(1);
    assert_eq!([sandbox.read("shared/types.yaml"), sandbox.read("app/vendor/types.yaml")], [TYPES, TYPES]);
    assert_eq!(sandbox.read("app/broken.yaml"), broken);
    assert_eq!(fs::read(sandbox.path("app/a.csar")).unwrap(), archive);
}

#[cfg(unix)]
#[test]
fn a_file_with_two_names_is_fixed_once_and_the_link_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", TYPES);
    std::os::unix::fs::symlink("a.yaml", sandbox.path("b.yaml")).unwrap();
    assert_eq!(sandbox.run("check . --fix").exits(0).stderr, "Fixed 2 findings in 1 file.\n");
    assert!(sandbox.path("b.yaml").is_symlink());
    assert_eq!(sandbox.read("a.yaml"), FIXED_TYPES);
}

#[test]
fn a_diff_marks_the_end_of_a_name_with_a_space() {
    let sandbox = Sandbox::new();
    sandbox.write("a b.yaml", "tosca_definitions_version: tosca_simple_yaml_1_1_0\n");
    let diff = sandbox.run("check . --fix --diff").exits(1).stdout;
    assert!(diff.starts_with("--- a b.yaml\t\n+++ a b.yaml\t\n@@ "), "{diff}");
}

#[test]
fn a_diff_changes_nothing_and_shows_no_secret() {
    let text = "\
tosca_definitions_version: scarpia_1_0
service_template:
  inputs:
    password: { type: string, sensitive: true, default: hunter2 }
    debug: { type: boolean, default: False } # https://me:hunter2@example.com/
  node_templates: {}
";
    let sandbox = Sandbox::new();
    let outcome = sandbox.write("a.yaml", text).run("check a.yaml --fix --diff").exits(1).says("Would fix 1 finding");
    assert!(outcome.stdout.starts_with("--- a.yaml\n+++ a.yaml\n@@ "), "{}", outcome.stdout);
    assert!(outcome.stdout.contains("\n+    debug: { type: boolean, default: false }"), "{}", outcome.stdout);
    assert!(!outcome.stdout.contains("hunter2"), "{}", outcome.stdout);
    assert_eq!(sandbox.read("a.yaml"), text);

    sandbox.run("check a.yaml --fix").exits(0);
    assert_eq!(sandbox.read("a.yaml"), text.replace("False", "false"));
    assert_eq!(sandbox.run("check a.yaml --fix --diff").exits(0).stdout, "");
}
