//! `scarpia check` on the scenarios in a folder.

use crate::harness::Sandbox;

const NONE: [&str; 0] = [];

const SERVICE: &str = "\
tosca_definitions_version: scarpia_1_0
node_types:
  Db:
    events:
      moved: {}
service_template:
  inputs:
    copies: { type: integer, default: 1 }
  node_templates:
    db: { type: Db, count: $(inputs.copies) }
";

const SCENARIO: &str = "template: ../service.yaml\nsteps:\n- send: { to: db, event: moved }\n";

fn with_scenario(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("service.yaml", SERVICE).write("tests/a.yaml", text);
    sandbox
}

#[test]
fn a_scenario_is_checked_and_not_run() {
    assert_eq!(with_scenario(&format!("{SCENARIO}- expect: $(false)\n")).findings("."), NONE);
    let finds =
        |old, new, expected: &str| assert_eq!(with_scenario(&SCENARIO.replace(old, new)).findings("."), [expected]);
    finds("to: db", "to: nope", "tests/a.yaml:3 error unknown-template");
    finds("steps", "stesp", "tests/a.yaml:2 error unknown-keyname");
    finds("service.yaml", "gone.yaml", "tests/a.yaml:1 error import-not-found");
    finds("to: db", "to: db[0]", "tests/a.yaml:3 error yaml-syntax");
    with_scenario(&SCENARIO.replace("moved", "left")).run("check .").exits(1).says("has no event `left`");
}

#[test]
fn a_scenario_may_be_given_without_its_service() {
    for path in ["tests/a.yaml", "tests"] {
        assert_eq!(with_scenario(SCENARIO).findings(path), NONE);
        let sandbox = with_scenario(&SCENARIO.replace("to: db", "to: nope"));
        assert_eq!(sandbox.findings(path), ["tests/a.yaml:3 error unknown-template"]);
        sandbox.run(&format!("check --diff {path}")).exits(1).says("unknown-template");
        sandbox.write("tests/a.yaml", SCENARIO).write("service.yaml", SERVICE.replace("type: Db", "type: Nope"));
        assert_eq!(sandbox.findings(path), ["service.yaml:10 error unknown-type"]);
    }
    let sandbox = with_scenario("template: mail.j2\nsteps:\n- send: { to: root }\n");
    sandbox.run("check tests").exits(2).says("has no TOSCA file");
    sandbox.run("check tests/a.yaml").exits(1);
}

#[test]
fn a_fault_of_the_service_is_reported_once() {
    let sandbox = with_scenario(SCENARIO);
    sandbox.write("tests/b.yaml", SCENARIO).write("service.yaml", SERVICE.replace("type: Db", "type: Nope"));
    assert_eq!(sandbox.findings("."), ["service.yaml:10 error unknown-type"]);
}

#[test]
fn the_yaml_of_other_tools_is_left_alone() {
    for text in [
        "steps:\n- script: make\n- template: build.yaml\n",
        "template: ../service.yaml\nname: deploy\nsteps:\n- run: make\n",
        "template: ../service.yaml\nsteps:\n- run: make\n",
        "template: mail.j2\nsteps:\n- send: { to: root }\n",
        "template: other.yaml\ninputs: { a: 1 }\n",
        "template: {{ name }}\nsteps: [\n",
    ] {
        assert_eq!(with_scenario(text).findings("."), NONE, "{text}");
    }
}

#[test]
fn what_a_command_line_or_an_earlier_run_supplies_is_no_error() {
    let sandbox = with_scenario(SCENARIO);
    sandbox.write("service.yaml", SERVICE.replace(", default: 1", ""));
    sandbox.run("simulate tests --input copies=2").exits(0);
    sandbox.run("check . --strict").exits(0).says("the steps are not checked");
    assert_eq!(sandbox.findings(". --input copies=2"), NONE);

    let sandbox = with_scenario(&SCENARIO.replace("service.yaml", "snapshot.json"));
    assert_eq!(sandbox.findings("."), ["tests/a.yaml:1 warning import-not-found"]);
    sandbox.run("compile service.yaml -o snapshot.json").exits(0);
    assert_eq!(sandbox.findings("."), NONE);
}
