//! An error that arises before Scarpia knows what is secret gives a place and a cause, and quotes no value.

use crate::harness::Sandbox;

const SERVICE: &str = "\
tosca_definitions_version: scarpia_1_0
node_types:
  Db:
    properties:
      pw: { type: string }
    events:
      rotated: { payload: { pin: { type: integer, metadata: { scarpia.sensitive: 'true' } } } }
service_template:
  inputs:
    pw: { type: string, sensitive: true }
    region: { type: string }
  node_templates:
    db:
      type: Db
      properties:
        pw: { $get_input: pw }
";

fn with_service() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.yaml", SERVICE).run("check s.yaml").exits(0);
    sandbox
}

/// The command fails in each format, names the place, and shows no secret.
#[track_caller]
fn assert_hidden(sandbox: &Sandbox, line: &str, place: &str) {
    for format in ["human", "short", "json", "sarif", "github"] {
        let outcome = sandbox.run(&format!("{line} --message-format {format}")).exits(1);
        let shown = outcome.stdout + &outcome.stderr;
        assert!(!shown.contains("Zq"), "{shown}");
        assert!(format != "short" || shown.contains(place), "no `{place}` in:\n{shown}");
    }
}

#[test]
fn a_slip_in_an_inputs_file_shows_no_value() {
    let sandbox = with_service();
    for (text, place) in [
        (&b"region: eu\npw: *Zq`Zq\n"[..], "in.yaml:2:5: error[yaml-syntax]"),
        (b"pw: !Zq\n", "error[unknown-tag]"),
        (b"pw=Zq\n", "in.yaml:1:1: error[wrong-shape]"),
        (b"pw:Zq\n", "in.yaml:1:1: error[wrong-shape]"),
        (b"- pw: Zq\n", "in.yaml:1:1: error[wrong-shape]"),
        (b"pw: \"Zq\n", "error[yaml-syntax]"),
        (b"pw: Zq\xe9\n", "in.yaml:1:7: error[invalid-encoding]"),
        (b"region:\n  pw: Zq\n", "in.yaml:2:3: error[type-mismatch]"),
        (b"pw: Zq1\npw: Zq2\n", "in.yaml:2:1: error[duplicate-key]"),
        (b"{ pw:Zq }\n", "in.yaml:1:3: error[unknown-input]"),
        (b"{ pw: Zq,Zq }\n", "in.yaml:1:10: error[unknown-input]"),
        (b"pq: &Zq Zq #Zq\n", "in.yaml:1:1: error[unknown-input]"),
    ] {
        assert_hidden(sandbox.write("in.yaml", text), "compile s.yaml --inputs in.yaml", place);
    }
}

#[test]
fn an_inputs_file_in_the_place_of_the_template_shows_no_value() {
    let sandbox = Sandbox::new();
    for text in ["pw: Zq\n", "pw=Zq\n", "pw: *Zq\n", "pw: \"Zq\n"] {
        assert_hidden(sandbox.write("in.yaml", text), "compile in.yaml", "in.yaml:");
    }
}

#[test]
fn a_service_that_lacks_the_input_shows_no_value() {
    let sandbox = Sandbox::with_service();
    sandbox.write("scarpia.toml", "[input]\npw = \"Zq\"\n");
    assert_hidden(&sandbox, "check main.yaml", "scarpia.toml:2:1: error[unknown-input]: the service has no input `pw`");
}

#[test]
fn a_slip_in_the_settings_shows_no_value() {
    let sandbox = with_service();
    for (text, place) in [
        ("[input]\npw = Zq\n", "scarpia.toml:2:6: error[invalid-config]: this is not valid TOML"),
        ("pw = \"Zq\"\n", "scarpia.toml:1:1: error[invalid-config]: scarpia.toml has no key `pw`"),
        ("inputs = [\"pw=Zq\"]\n", "scarpia.toml:1:11: error[invalid-config]: cannot read this path"),
        ("defer = [\"pw=Zq\"]\n", "error[unknown-input]"),
        ("[limits]\npw = \"Zq\"\n", "scarpia.toml:2:1: error[invalid-config]"),
    ] {
        assert_hidden(sandbox.write("scarpia.toml", text), "check s.yaml", place);
    }
}

#[test]
fn a_slip_on_the_command_line_shows_no_value() {
    let sandbox = with_service();
    for (arguments, status, cause) in [
        ("--input pw:Zq", 2, "write NAME=VALUE"),
        ("--input pw=Zq Zq", 2, "unexpected argument"),
        ("--inputs pw=Zq", 2, "`--input`"),
        ("--input pw:Zq==", 1, "unknown-input"),
    ] {
        let outcome = sandbox.run(&format!("compile s.yaml {arguments}")).exits(status).says(cause);
        assert!(!outcome.stderr.contains("Zq"), "{}", outcome.stderr);
    }
}

#[test]
fn a_slip_in_a_scenario_shows_no_value() {
    let sandbox = with_service();
    for (text, place) in [
        ("inputs: { pw: *Zq }", "run.yaml:2:15: error[yaml-syntax]"),
        ("input: { pw: Zq }", "run.yaml:2:1: error[unknown-keyname]"),
        ("inputs: { pw:Zq }", "run.yaml:2:11: error[unknown-input]"),
        ("steps:\n- send: { to: db, event: rotated, payload: { pin: Zq } }", "run.yaml:3:51: error[type-mismatch]"),
        ("steps:\n- expect: $(nodes.db.pw == \"Zq\" \"Zq\")", "run.yaml:3:"),
        ("inputs: { pw: a, region: b }\nsteps:\n- expect: $(nodes.db.pw == Zq)", "run.yaml:4:28: error[invalid-path]"),
        ("inputs: pw=Zq", "run.yaml:2:9: error[wrong-shape]"),
        ("steps:\n- send: { to: dbb, event: e, payload: { to: Zq } }", "run.yaml:3:15: error[unknown-template]"),
        ("steps:\n- expect: $(nodes.dbb.pw == \"Zq\")", "run.yaml:3:"),
        ("steps:\n- expect: $(nodes.db.pw == \"Zq: Zq\")", "run.yaml:3:11: error[unquoted-expression]"),
        ("operations:\n- { node: dbb, operation: a.b, outputs: { pw: Zq } }", "run.yaml:3:11: error[unknown-template]"),
    ] {
        assert_hidden(sandbox.write("run.yaml", format!("template: s.yaml\n{text}\n")), "simulate run.yaml", place);
    }
}
