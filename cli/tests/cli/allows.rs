//! Warnings that are allowed by a comment, or for a path in scarpia.toml.

use crate::harness::Sandbox;

const HEAD: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const NONE: [&str; 0] = [];

/// A file of types with `nonstandard-boolean` on line 5.
fn types(comment: &str) -> String {
    format!("{HEAD}node_types:\n  Server:\n    properties:\n      port: {{ type: integer, required: no }} {comment}\n")
}

fn service(import: &str) -> String {
    format!("{HEAD}imports: [ '{import}' ]\ntopology_template:\n  node_templates:\n    web: {{ type: Server }}\n")
}

#[test]
fn a_comment_holds_for_every_command_and_wins_over_strict_and_deny() {
    let sandbox = Sandbox::new();
    sandbox.write("main.yaml", service("types.yaml")).write("types.yaml", types(""));
    assert_eq!(sandbox.findings("main.yaml --strict"), ["types.yaml:5 error nonstandard-boolean"]);
    let allowed = types("# scarpia: allow nonstandard-boolean -- an old tool reads this");
    sandbox.write("types.yaml", &allowed);
    for flags in ["", "--strict", "--deny warnings", "--deny nonstandard-boolean", "--fix"] {
        assert_eq!(sandbox.findings(&format!(". {flags}")), NONE, "{flags}");
    }
    assert_eq!(sandbox.read("types.yaml"), allowed);
    assert_eq!(sandbox.run("compile main.yaml --strict").exits(0).stderr, "");
}

#[test]
fn a_comment_in_an_import_is_reported_only_if_no_service_could_need_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", service("types.yaml")).write("b.yaml", service("types.yaml"));
    sandbox.write("types.yaml", types("# scarpia: allow nonstandard-boolean, missing-file"));
    assert_eq!(sandbox.findings("."), NONE);
    assert_eq!(sandbox.findings("types.yaml"), NONE);
    sandbox.write("types.yaml", types("# scarpia: allow nonstandard-boolean, quoted-number"));
    assert_eq!(sandbox.findings(". --strict"), ["types.yaml:5 warning unused-allow"]);
}

#[test]
fn only_unsafe_fixes_remove_a_comment_that_does_nothing() {
    let sandbox = Sandbox::new();
    let text = format!("{HEAD}# scarpia: allow duplicate-key\ndescription: a # scarpia: allow quoted-number\n");
    sandbox.write("a.yaml", &text).run("check a.yaml --fix").exits(0);
    assert_eq!(sandbox.read("a.yaml"), text);
    sandbox.run("check a.yaml --fix --unsafe-fixes").exits(0);
    assert_eq!(sandbox.read("a.yaml"), format!("{HEAD}description: a\n"));
}

#[test]
fn scarpia_toml_allows_a_code_in_a_file_or_a_folder() {
    let sandbox = Sandbox::new();
    for name in ["old/a.yaml", "older/a.yaml", "b.yaml", "c.yaml"] {
        sandbox.write(name, types(""));
    }
    let allows = "[allow-in]\nold = [\"nonstandard-boolean\"]\n\"b.yaml\" = \"nonstandard-boolean\"\n";
    sandbox.write("scarpia.toml", format!("deny = [\"nonstandard-boolean\"]\n{allows}"));
    let left = ["c.yaml:5 error nonstandard-boolean", "older/a.yaml:5 error nonstandard-boolean"];
    assert_eq!(sandbox.findings("."), left);
    assert_eq!(sandbox.findings(". --deny nonstandard-boolean").len(), 4);

    sandbox.write("main.yaml", service("https://example.com/a.yaml"));
    assert_eq!(sandbox.findings("main.yaml --offline --strict --map https://example.com=old"), NONE);
    assert_eq!(sandbox.findings("main.yaml --offline --strict --map https://example.com=older").len(), 1);
}

#[test]
fn a_path_or_a_code_that_does_not_exist_is_located() {
    let sandbox = Sandbox::with_service();
    sandbox.write("scarpia.toml", "[allow-in]\n\"*.yaml\" = []\nabsent = []\n\"main.yaml\" = [\"no-code\"]\n");
    let expected = [2, 3, 4].map(|line| format!("scarpia.toml:{line} error invalid-config"));
    assert_eq!(sandbox.findings("main.yaml"), expected);
}
