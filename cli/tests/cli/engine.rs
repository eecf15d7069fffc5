//! `scarpia engine`: one answer for each line, and a bad line changes nothing.

use std::fs::File;

use serde_json::{Value, json};

use crate::harness::{Outcome, Sandbox};

const SERVICE: &str = "
tosca_definitions_version: scarpia_1_0
interface_types:
  Lifecycle:
    operations:
      create: {}
node_types:
  Store:
    attributes:
      port: { type: integer }
      size: { type: integer }
    interfaces:
      Lifecycle: { type: Lifecycle }
    events:
      grown:
        payload:
          size: { type: integer }
    handlers:
      grow:
        event: grown
        action: [ { set: { size: $(event.size) } } ]
service_template:
  inputs:
    token: { type: string, sensitive: true }
  node_templates:
    store:
      type: Store
      count: 2
      interfaces:
        Lifecycle:
          operations:
            create:
              implementation: create.sh
              inputs: { token: $(inputs.token) }
              outputs: { port: [ SELF, port ] }
";

const DEPLOY: &str = r#"{"kind": "deploy", "time_ms": 5000, "inputs": {"token": "hush"}}"#;
const SAVE: &str = r#"{"kind": "save"}"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("service.yaml", SERVICE).write("create.sh", "true\n");
    sandbox
}

/// The last line has no line end.
#[track_caller]
fn answers(sandbox: &Sandbox, lines: &[&[u8]]) -> Vec<Value> {
    sandbox.write("requests", lines.join(&b'\n'));
    let mut command = sandbox.command(&["engine", "service.yaml", "--limit", "ir-size=100000"]);
    let outcome = Outcome::of(command.stdin(File::open(sandbox.path("requests")).unwrap())).exits(0);
    let answers: Vec<Value> = outcome.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(answers.len(), lines.len());
    answers
}

#[test]
fn another_process_takes_over_with_calls_in_flight_and_every_line_fits_the_schema() {
    let sandbox = sandbox();
    let first = answers(&sandbox, &[DEPLOY.as_bytes(), SAVE.as_bytes()]);
    let call = &first[0]["effects"][1];
    assert_eq!(call["implementation"]["primary"]["file"], "create.sh");
    assert_eq!((&call["inputs"], &call["sensitive"]), (&json!({"token": "hush"}), &json!(["token"])));

    let requests = [
        json!({"kind": "restore", "saved": first[1]["saved"]}),
        json!({"kind": "result", "id": 2, "failed": true}),
        json!({"kind": "result", "id": 1, "outputs": {"port": 80}}),
        json!({"kind": "snapshot"}),
        json!({"kind": "result", "id": 1}),
    ];
    let lines = requests.each_ref().map(Value::to_string);
    let second = answers(&sandbox, &lines.each_ref().map(String::as_bytes));
    assert_eq!(second[0]["in_flight"][1]["entity"], "store[1]");
    let effects = json!([
        {"kind": "write", "entity": "store[0]", "slot": "port", "old": null, "new": 80},
        {"kind": "end", "entity": "store[0]", "op": "create", "ok": true},
        {"kind": "finished", "ok": false},
    ]);
    assert_eq!(second[2], json!({"effects": effects, "wake_ms": null, "busy": false}));
    sandbox.write("snapshot.json", second[3]["snapshot"].to_string());
    sandbox.run("verify snapshot.json").exits(0);

    let validator = jsonschema::validator_for(&sandbox.run("schema engine").json()).unwrap();
    for line in first.iter().chain(&second).chain(&requests) {
        assert!(validator.is_valid(line), "{line}");
    }
    assert!(!validator.is_valid(&json!({"kind": "time", "time": 1})));
}

#[test]
fn a_bad_line_gets_an_error_and_changes_nothing() {
    let send = |payload: &str| format!(r#"{{"kind": "send", "to": "store", "event": "grown", "payload": {payload}}}"#);
    let deep = send(&format!("{}{}", "[".repeat(10_000), "]".repeat(10_000)));
    let long = send(&" ".repeat(100_000));
    let [no_field, other_field, wrong_type] = ["{}", r#"{"size": 1, "sise": 1}"#, r#"{"size": "hush"}"#].map(send);
    let bad: [(&[u8], &str); 22] = [
        (b"", "malformed"),
        (b"{", "malformed"),
        (b"{\"kind\": \"\xFF\"}", "malformed"),
        (br#"["time", 6000]"#, "malformed"),
        (br#"{"kind": "stop"}"#, "malformed"),
        (br#"{"kind": "destroy", "now": true}"#, "malformed"),
        (br#"{"kind": "time", "time_ms": "hush"}"#, "malformed"),
        (deep.as_bytes(), "malformed"),
        (long.as_bytes(), "malformed"),
        (DEPLOY.as_bytes(), "out-of-order"),
        (br#"{"kind": "destroy"}"#, "busy"),
        (br#"{"kind": "time", "time_ms": 4999}"#, "invalid-time"),
        (br#"{"kind": "time", "time_ms": 9223372036854775807}"#, "invalid-time"),
        (br#"{"kind": "result", "id": 1}"#, "unknown-call"),
        (br#"{"kind": "result", "id": 3}"#, "unknown-call"),
        (br#"{"kind": "result", "id": 2, "outputs": {"port": "hush"}}"#, "invalid-value"),
        (br#"{"kind": "result", "id": 2, "outputs": {"pot": 1}}"#, "unknown-name"),
        (br#"{"kind": "send", "to": "shop", "event": "grown"}"#, "unknown-name"),
        (br#"{"kind": "send", "to": "store", "event": "created"}"#, "unknown-name"),
        (no_field.as_bytes(), "invalid-value"),
        (other_field.as_bytes(), "unknown-name"),
        (wrong_type.as_bytes(), "invalid-value"),
    ];
    let opening = [SAVE, r#"{"kind": "deploy", "time_ms": 0}"#, DEPLOY, r#"{"kind": "result", "id": 1}"#, SAVE];
    let mut lines = opening.map(str::as_bytes).to_vec();
    lines.extend(bad.map(|(line, _)| line));
    lines.push(SAVE.as_bytes());

    let answers = answers(&sandbox(), &lines);
    assert_eq!(answers[0]["error"]["code"], "out-of-order");
    assert_eq!(answers[1]["error"]["message"], "the service needs the input `token`");
    for (answer, (line, code)) in answers[opening.len()..].iter().zip(bad) {
        assert_eq!(answer["error"]["code"], code, "{answer} to {:.80}", String::from_utf8_lossy(line));
        assert!(!answer.to_string().contains("hush"), "{answer}");
    }
    assert!(answers[4]["saved"].is_object());
    assert_eq!(answers.last(), Some(&answers[4]));
}

#[test]
fn a_value_for_an_open_input_on_the_command_line_is_refused() {
    let sandbox = sandbox();
    sandbox.write("plain.yaml", "token: hush\n").write("wrapped.json", r#"{"inputs": {"token": "hush"}}"#);
    for option in ["--input token=hush", "--inputs plain.yaml", "--inputs wrapped.json"] {
        sandbox.run(&format!("engine service.yaml {option}")).exits(2).says("`token` stays open");
    }
    sandbox.write("public.yaml", SERVICE.replace(", sensitive: true", ""));
    sandbox.run("engine public.yaml --inputs plain.yaml").exits(0);
    sandbox.run("engine public.yaml --inputs plain.yaml --defer token").exits(2).says("`token` stays open");
}

#[test]
fn a_value_for_an_open_input_in_the_configuration_gets_a_warning() {
    let sandbox = sandbox();
    sandbox.write("plain.yaml", "token: hush\n");
    for config in ["inputs = [\"plain.yaml\"]\n", "[inputs]\ntoken = \"hush\"\n"] {
        sandbox.write("scarpia.toml", config);
        sandbox.run("engine service.yaml").exits(0).says("the one from scarpia.toml is not used");
        sandbox.run("engine service.yaml --input token=hush").exits(2).says("`token` stays open");
    }
}

#[test]
fn a_field_of_the_wrong_type_is_named_and_a_byte_order_mark_is_passed_over() {
    let fraction = br#"{"kind": "deploy", "inputs": {"token": "hush"}, "time_ms": 5000.5}"#;
    let answers = answers(&sandbox(), &[fraction, format!("\u{feff}{DEPLOY}").as_bytes()]);
    assert_eq!(answers[0]["error"]["message"], "in `time_ms`: a field has the wrong type: expected an integer");
    assert_eq!(answers[1]["effects"][1]["kind"], "call");
}
