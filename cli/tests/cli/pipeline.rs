//! What GitHub takes from `check`: a SARIF log, and annotations.

use serde_json::{Value, json};

use crate::harness::{Sandbox, TYPES, service};
use crate::server::Server;

#[test]
fn a_fault_in_a_remote_file_is_placed_at_the_import_that_leads_to_it() {
    let (server, sandbox) = (Server::start(), Sandbox::new());
    server.file("/outer.yaml", "tosca_definitions_version: tosca_2_0\n\n\nimports:\n- url: types.yaml\n");
    server.file("/types.yaml", &TYPES.replace("integer", "integr"));
    sandbox.write("app/main.yaml", service(&server.url("/outer.yaml")));
    let place = server.url("/types.yaml:5:21: ");

    let log: Value = sandbox.run("check . --message-format sarif").exits(1).stdout.parse().unwrap();
    let result = &log["runs"][0]["results"][0];
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "app/main.yaml");
    assert_eq!(location["region"]["startLine"], 3);
    assert!(result["message"]["text"].as_str().unwrap().starts_with(&place), "{result}");
    assert!(!log.to_string().contains("\"uri\":\"http"), "{log}");

    let annotation = sandbox.run("check . --message-format github").exits(1).stdout;
    assert!(annotation.starts_with("::error file=app/main.yaml,line=3,"), "{annotation}");
    assert!(annotation.contains(&format!("::{place}")), "{annotation}");
}

#[test]
fn a_check_that_cannot_run_still_writes_a_log() {
    let outcome = Sandbox::new().run("check absent --message-format sarif").exits(2).says("cannot read `absent`");
    let run = &outcome.stdout.parse::<Value>().unwrap()["runs"][0];
    assert_eq!(run["results"], json!([]));
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    let reason = &run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"];
    assert!(reason.as_str().unwrap().starts_with("cannot read `absent`"), "{reason}");
}
