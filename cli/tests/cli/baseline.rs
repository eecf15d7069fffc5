//! `check --write-baseline` and `check --baseline`.

use std::fs;

use serde_json::Value;

use crate::harness::Sandbox;

const NONE: [&str; 0] = [];

/// It has a warning for each property, and the last is on line 4 and one more for each.
fn types(names: &[&str]) -> String {
    let properties = names.iter().map(|name| format!("      {name}: {{ type: string, required: no }}\n"));
    let head = "tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types:\n  Server:\n    properties:\n";
    format!("{head}{}", properties.collect::<String>())
}

fn service(nodes: &str) -> String {
    let head = "tosca_definitions_version: tosca_simple_yaml_1_3\nimports: [ types.yaml ]\n";
    format!("{head}topology_template:\n  node_templates:\n    web: {{ type: Server }}\n{nodes}")
}

#[test]
fn it_follows_findings_when_lines_move_and_reports_the_new_one() {
    let sandbox = Sandbox::new();
    sandbox.write("types.yaml", types(&["a", "b", "c", "d", "e"])).write("main.yaml", service("    db: { type: X }\n"));
    sandbox.run("check . --write-baseline base.json").exits(0).says("Recorded 6 findings in `base.json`.");
    assert_eq!(sandbox.run("check . --baseline base.json").exits(0).stderr, "");
    assert_eq!(sandbox.findings(". --baseline base.json --deny warnings"), NONE);

    sandbox.write("types.yaml", format!("# moved\n{}", types(&["e", "d", "new", "b", "a"])));
    assert_eq!(sandbox.findings(". --baseline base.json"), ["types.yaml:8 warning nonstandard-boolean"]);
    sandbox.write("types.yaml", types(&["a"])).write("main.yaml", service("    db: { type: Y }\n"));
    assert_eq!(sandbox.findings(". --baseline base.json"), ["main.yaml:6 error unknown-type"]);
}

#[test]
fn it_counts_equal_findings() {
    let sandbox = Sandbox::new();
    let head = "      ports:\n        type: list\n        entry_schema: integer\n        default:\n";
    let with_ports = |count| types(&[]) + head + &"        - '80'\n".repeat(count);
    sandbox.write("a.yaml", with_ports(2)).run("check . --write-baseline base.json").exits(0);
    assert!(sandbox.read("base.json").contains("\"count\": 2}"));
    assert_eq!(sandbox.write("a.yaml", with_ports(1)).findings(". --baseline base.json"), NONE);
    let found = sandbox.write("a.yaml", with_ports(3)).findings(". --baseline base.json");
    assert_eq!(found, ["a.yaml:11 warning quoted-number"]);
}

#[test]
fn a_warning_that_an_edit_makes_an_error_is_new() {
    let sandbox = Sandbox::new();
    let text = "tosca_definitions_version: tosca_simple_yaml_1_3\ndescription: a\ndescription: b\n";
    sandbox.write("a.yaml", text).run("check . --write-baseline base.json").exits(0);
    sandbox.write("a.yaml", text.replace("simple_yaml_1_3", "2_0"));
    assert_eq!(sandbox.findings(". --baseline base.json"), ["a.yaml:3 error duplicate-key"]);
}

#[test]
fn its_paths_start_at_its_folder_and_it_holds_no_value() {
    let sandbox = Sandbox::new();
    let import = "imports: [ 'https://me:hunter2@example.com/a.yaml?token=hunter2' ]\n";
    sandbox.write("one/app/a.yaml", types(&["a"]) + "      b: { type: integer, default: hunter2 }\n" + import);
    sandbox.write("one/ci/base.json", "").run("check one/app --offline --write-baseline one/ci/base.json").exits(0);
    let written = sandbox.read("one/ci/base.json");
    let first = &written.parse::<Value>().unwrap()["findings"][1];
    assert_eq!([&first["file"], &first["at"]], ["../app/a.yaml", "node_types/Server/properties/a/required"]);
    assert!(!written.contains("hunter2"), "{written}");

    fs::rename(sandbox.path("one"), sandbox.path("two")).unwrap();
    assert_eq!(sandbox.findings("two --offline --baseline two/ci/base.json"), NONE);
    sandbox.run("check two --offline --write-baseline two/ci/base.json").exits(0);
    assert_eq!(sandbox.read("two/ci/base.json"), written);
}

#[test]
fn a_damaged_one_is_a_located_error_and_nothing_is_fixed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", types(&["a"])).run("check . --write-baseline base.json").exits(0);
    let good = sandbox.read("base.json");
    for (text, line) in [
        (good.replace("\"baseline_version\": 1", "\"baseline_version\": 2"), 2),
        (good.replace("\"count\": 1", "\"count\": -1"), 4),
        (good.replace("\"code\"", "\"cod\""), 4),
        (good.replace("\"findings\": [", "\"findings\": ]"), 3),
        ("password: hunter2\n".to_owned(), 1),
        ("{}".to_owned(), 1),
        (String::new(), 1),
    ] {
        let found = sandbox.write("base.json", text).findings("a.yaml --fix --baseline base.json");
        assert_eq!(found, [format!("base.json:{line} error invalid-baseline")]);
        assert!(!sandbox.run("check a.yaml --baseline base.json").stderr.contains("hunter2"));
    }
    assert_eq!(sandbox.read("a.yaml"), types(&["a"]));
    sandbox.run("check a.yaml --baseline absent.json").exits(2);
}

#[test]
fn writing_one_replaces_no_other_file_and_needs_a_sound_scarpia_toml() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", types(&["a"])).run("check . --write-baseline a.yaml").exits(2).says("is not a baseline");
    assert_eq!(sandbox.read("a.yaml"), types(&["a"]));
    sandbox.write("scarpia.toml", "strct = true\n").run("check . --write-baseline base.json").exits(1);
    assert!(!sandbox.path("base.json").exists());
}

#[test]
fn a_baseline_that_names_the_version_key_is_no_finding_itself() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", "tosca_definitions_version: tosca_simple_yaml_1_1_0\n");
    sandbox.run("check . --strict --write-baseline base.json").exits(0);
    assert!(sandbox.read("base.json").contains("tosca_definitions_version"));
    assert_eq!(sandbox.findings(". --strict --baseline base.json"), NONE);
}

#[cfg(unix)]
#[test]
fn a_baseline_holds_where_a_link_leads_to_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("real/a.yaml", "tosca_definitions_version: tosca_simple_yaml_1_1_0\n");
    std::os::unix::fs::symlink("real", sandbox.path("link")).unwrap();
    sandbox.run("check real --write-baseline real/base.json").exits(0).says("Recorded 1 finding");
    assert_eq!(sandbox.findings("link --baseline real/base.json"), NONE);
    assert_eq!(sandbox.findings("real --baseline link/base.json"), NONE);
}
