//! `scarpia simulate`: stories, errors, faults, exploration, snapshots and secrets.

use serde_json::{Value, json};

use crate::harness::{Outcome, Sandbox};

const SERVICE: &str = r#"tosca_definitions_version: scarpia_1_0
capability_types:
  Sql: {}
relationship_types:
  ConnectsTo: {}
interface_types:
  Lifecycle:
    operations:
      configure: {}
node_types:
  Database:
    properties:
      password: { type: string }
      size: { type: integer }
    attributes:
      address: { type: string }
      failovers: { type: integer, default: 0, validation: $(value < 5) }
      release: { type: version }
    capabilities:
      sql: Sql
    events:
      moved:
        payload:
          address: { type: string }
      upgraded:
        payload:
          to: { type: version }
    handlers:
      follow:
        event: moved
        concurrency: serial
        action:
        - set:
            address: $(event.address)
            failovers: $(self.failovers + 1)
      upgrade:
        event: upgraded
        action:
        - set:
            release: $(event.to)
        - emit:
            event: told
            to: nodes.worker
            payload:
              login: $("admin:" + self.password)
  Worker:
    properties:
      db_url: { type: string, mutability: mutable }
    attributes:
      login: { type: string }
    requirements:
    - database: { capability: Sql, relationship: ConnectsTo, count_range: [ 1, 1 ] }
    interfaces:
      Lifecycle: { type: Lifecycle }
    events:
      told:
        payload:
          login: { type: string }
    handlers:
      reconnect:
        event: { changed: self.db_url }
        action:
        - call_operation: Lifecycle.configure
      remember:
        event: told
        action:
        - set:
            login: $(event.login)
service_template:
  inputs:
    password: { type: string, sensitive: true }
    size: { type: integer, default: 10 }
  node_templates:
    db:
      type: Database
      properties:
        password: $(inputs.password)
        size: $(inputs.size)
    worker:
      type: Worker
      count: 10
      rollout: { batch: 4, pause: 30 s, max_failures: 1 }
      properties:
        db_url: $("postgres://" + self.requirements.database.target.address)
      requirements:
      - database: db
"#;

const MOVE: &str = "- send: { to: db, event: moved, payload: { address: 10.0.0.7 } }\n";

const RACE: &str = "\
steps:
- together:
  - send: { to: db, event: moved, payload: { address: a } }
  - send: { to: db, event: moved, payload: { address: b } }
- expect: $(nodes.db.failovers == 2)
";

/// With `service.yaml`, and `s.yaml`, a scenario for it.
fn with(scenario: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("service.yaml", SERVICE).write("s.yaml", format!("template: service.yaml\n{scenario}"));
    sandbox
}

fn records(outcome: &Outcome) -> Vec<Value> {
    outcome.stdout.lines().map(|line| line.parse().unwrap()).collect()
}

/// Each error of a scenario that must have some, as `LINE:COLUMN CODE`.
#[track_caller]
fn errors(scenario: &str) -> Vec<String> {
    let outcome = with(scenario).run("simulate s.yaml --message-format json").exits(1);
    let found = outcome.stderr.lines().map(|line| line.parse::<Value>().unwrap());
    found
        .inspect(|it| assert_eq!(it["file"], "s.yaml"))
        .map(|it| format!("{}:{} {}", it["line"], it["column"], it["code"]).replace('"', ""))
        .collect()
}

#[test]
fn the_trace_reads_as_a_story() {
    let failing = "operations:\n- { node: 'worker[1]', operation: Lifecycle.configure, fail: true }\n- { node: 'worker[6]', operation: Lifecycle.configure, fail: true }\n";
    let steps = format!(
        "steps:\n{MOVE}- wait: 5 m\n- expect: $(nodes.db.failovers == 1)\n- expect: $(nodes.db.failovers > nodes.db.size)\n"
    );
    let outcome = with(&format!("{failing}{steps}")).run("simulate s.yaml").exits(1).says("`nodes.db.size` is 10");
    insta::assert_snapshot!(outcome.stdout, @r#"
    scenario s.yaml

    0:00:00 step 0: start service.yaml

    0:00:00 step 1: send moved to db
      [1] event moved {address: "10.0.0.7"} to db[0]
      [2] db[0] runs follow on moved, from [1]
            sets address: unset -> "10.0.0.7"
              which changes worker[0..9].db_url: unset -> "postgres://10.0.0.7"
            starts a rollout over worker, in 3 batches
            sets failovers: 0 -> 1
      [3] worker[0, 2..3] runs reconnect on changed db_url, from [2]
            calls Lifecycle.configure
      [4] worker[1] runs reconnect on changed db_url, from [2]
            calls Lifecycle.configure: FAILS
      0:00:30 rollout over worker, from [2]: batch 2 of 3
      [5] worker[4..5, 7] runs reconnect on changed db_url, from [2]
            calls Lifecycle.configure
      [6] worker[6] runs reconnect on changed db_url, from [2]
            calls Lifecycle.configure: FAILS
      rollout over worker stops: 2 failures, with a budget of 1; held back: worker[8..9]

    0:00:30 step 2: wait 5 m
    0:05:30 step 3: expect nodes.db.failovers == 1: ok
    0:05:30 step 4: expect nodes.db.failovers > nodes.db.size: FAILED
      nodes.db.failovers is 1
      nodes.db.size is 10

    s.yaml: FAILED, 1 of 2 expectations not met
    "#);
}

#[test]
fn json_records_name_their_causes() {
    let outcome = with(&format!("steps:\n{MOVE}")).run("simulate s.yaml --format json").exits(0);
    let records = records(&outcome);
    let last_call = records.iter().rfind(|it| it["kind"] == "call").unwrap();
    let causes = std::iter::successors(Some(last_call), |it| {
        records.iter().find(|other| it["cause"].is_number() && other["id"] == it["cause"])
    });
    let kinds: Vec<&str> = causes.map(|it| it["kind"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["call", "handler", "event", "change", "write", "handler", "event", "step"]);
    assert_eq!((&last_call["entity"], &last_call["time_ms"]), (&json!("worker[9]"), &json!(60_000)));
    assert_eq!(records.last(), Some(&json!({ "kind": "result", "scenario": "s.yaml", "verdict": "passed" })));
}

#[test]
fn every_mistake_of_a_scenario_is_located_and_nothing_runs() {
    let scenario = "\
inputs: { size: 3 }
operations:
- { node: 'worker[10]', operation: Lifecycle.configure }
- { operation: Lifecycle.configur, fail: 1 }
- { operation: Lifecycle.configure, outputs: { x: 1 } }
steps:
- send: { to: db, event: movd }
- send: { to: db, event: moved, payload: { address: 7 } }
- send: { to: db, event: moved, payload: { adress: a } }
- send: { to: db, event: moved }
- send: { to: dbb, event: moved }
- expect: $(nodes.db.failover == 1)
- expect: $(nodes.db.failovers ==)
- expect: $(nodes.db.address == \"a #b\")
- together: [ { wait: 1 s } ]
- wait: 5
- sent: {}
";
    insta::assert_snapshot!(errors(scenario).join("\n"), @r#"
    4:11 unknown-template
    5:16 unknown-operation
    5:42 wrong-shape
    6:48 unknown-output
    8:26 unknown-event
    9:53 type-mismatch
    10:44 unknown-property
    11:26 missing-property
    12:15 unknown-template
    13:22 invalid-path
    14:34 expression-syntax
    15:11 unquoted-expression
    16:17 misplaced-keyname
    17:9 invalid-literal
    18:3 unknown-keyname
    "#);
    assert_eq!(with(scenario).run("simulate s.yaml").stdout, "s.yaml: NOT RUN, since it has errors\n");
    assert_eq!(errors("steps:\n- expect: $(nodes.db.address == \"a: b\")\n"), ["3:11 unquoted-expression"]);
    let updates = "steps:\n- update: { inputs: { size: big } }\n- update: { template: gone.yaml }\n";
    assert_eq!(errors(updates), ["3:29 type-mismatch", "4:23 import-not-found"]);
    assert_eq!(errors("inputs: { sise: 1 }\nstep: []\n"), ["2:11 unknown-input", "3:1 unknown-keyname"]);
}

#[test]
fn what_cannot_run_exits_with_2() {
    let sandbox = with(RACE);
    sandbox.run("simulate gone.yaml").exits(2).says("cannot read `gone.yaml`");
    sandbox.run("simulate s.yaml s.yaml --save out.json").exits(2).says("takes one scenario");
    sandbox.run("simulate s.yaml --replay 2:2").exits(2).says("run 2 cannot go at turn 2");
    sandbox.run("simulate s.yaml --replay soon").exits(2);
    for source in ["s.yaml", "service.yaml"] {
        let before = sandbox.read(source);
        sandbox.run(&format!("simulate s.yaml --save {source}")).exits(2).says("will not write");
        assert_eq!(sandbox.read(source), before);
    }
    sandbox.run("simulate service.yaml").exits(1).says("this is a service, not a scenario");
}

#[test]
fn a_fault_ends_the_run_and_saves_nothing() {
    let sandbox = with(&format!("steps:\n{}- expect: $(nodes.db.size == 10)\n", MOVE.repeat(5)));
    let outcome = sandbox.run("simulate s.yaml --save out.json --message-format short").exits(1);
    let outcome = outcome.says("s.yaml:7:3").says("validation-failed").says("cannot write 5 to `db[0].failovers`");
    assert!(!outcome.stdout.contains("expect") && !sandbox.path("out.json").exists());
}

#[test]
fn a_run_that_does_not_settle_names_its_limit_and_its_loop() {
    let sandbox = with("steps:\n- send: { to: db, event: upgraded, payload: { to: 1.0 } }\n");
    let answer = "        - emit: { event: upgraded, to: nodes.db, payload: { to: '2.0' } }\nservice_template:";
    let looping = SERVICE.replace("service_template:", answer).replace("count: 10", "count: 1");
    sandbox.write(
        "service.yaml",
        looping.replace(
            "event: told\n        action",
            "event: told\n        condition: $(self.db_url == null)\n        action",
        ),
    );
    let outcome =
        sandbox.run("simulate s.yaml --max-runs 500").exits(1).says("not-settled").says("limit of 500 handler runs");
    let outcome = outcome.says("the loop is `upgrade` of db[0] -> `remember` of worker[0] -> `upgrade` of db[0]");
    assert!(outcome.stdout.lines().count() < 60, "{}", outcome.stdout);
}

#[test]
fn exploration_finds_the_lost_update_only_without_serial() {
    let sandbox = with(RACE);
    assert!(sandbox.run("simulate s.yaml --explore").exits(0).stdout.contains("holds in every interleaving"));
    sandbox.write("service.yaml", SERVICE.replace("        concurrency: serial\n", ""));
    sandbox.run("simulate s.yaml").exits(0);
    let found =
        records(&sandbox.run("simulate s.yaml --explore --format json").exits(1).says("`nodes.db.failovers` is 1"));
    let schedule = found.last().unwrap()["exploration"]["schedule"].as_str().unwrap();
    assert!(!schedule.contains(','), "one departure is enough, but the schedule is {schedule}");
    let replayed = records(&sandbox.run(&format!("simulate s.yaml --replay {schedule} --format json")).exits(1));
    assert_eq!(replayed[..replayed.len() - 1], found[..found.len() - 1]);
}

#[test]
fn a_search_that_is_cut_short_does_not_pass() {
    let outcome = with(RACE).run("simulate s.yaml --explore --bound 5").exits(1).says("search-incomplete");
    assert!(outcome.stdout.contains("INCONCLUSIVE") && !(outcome.stdout + &outcome.stderr).contains("holds"));
}

#[test]
fn other_commands_take_the_snapshot() {
    let sandbox = with(&format!("steps:\n{MOVE}- send: {{ to: db, event: upgraded, payload: {{ to: 1.10 }} }}\n"));
    for name in ["out.json", "out.yaml", "out.yaml"] {
        sandbox.run(&format!("simulate s.yaml --save {name}")).exits(0);
        sandbox.run(&format!("verify {name}")).exits(0);
        let plan = sandbox.run(&format!("plan service.yaml --from {name} --format json")).json();
        assert_eq!(plan["summary"], json!({ "same": 11 }));
        let found =
            sandbox.run(&format!("query {name} --where self.db_url==\"postgres://10.0.0.7\" --format json")).json();
        assert_eq!(found.as_array().unwrap().len(), 10);
        sandbox.write("next.yaml", format!("template: {name}\nsteps:\n{MOVE}- expect: $(nodes.db.failovers == 2)\n"));
        sandbox.run("simulate next.yaml").exits(0);
    }
    let state = &sandbox.read("out.json").parse::<Value>().unwrap()["state"];
    assert_eq!(state["db[0]"], json!({ "attributes": { "address": "10.0.0.7", "failovers": 1, "release": "1.10" } }));
}

#[test]
fn inputs_come_from_the_command_line_the_scenario_and_updates() {
    let steps = "- expect: $(nodes.db.size == 30 and nodes.db.password == \"12\")\n- update: { inputs: { size: 40 } }\n- expect: $(nodes.db.size == 40)\n";
    let sandbox = with(&format!("inputs: {{ size: 20 }}\nsteps:\n{steps}"));
    sandbox.run("simulate s.yaml --input size=30 --input password=12").exits(0);
    sandbox.run("compile service.yaml -o ir.json").exits(0);
    sandbox.write("s.yaml", "template: ir.json\ninputs: { size: 20, password: x }\n");
    sandbox.run("simulate s.yaml").exits(1).says("input `size` got its value when this IR was compiled");
    sandbox.run("compile service.yaml --defer size -o ir.json").exits(0);
    sandbox.write("s.yaml", format!("template: ir.json\ninputs: {{ size: 30, password: '12' }}\nsteps:\n{steps}"));
    sandbox.run("simulate s.yaml").exits(0);
}

#[test]
fn no_output_shows_a_secret() {
    let steps = "\
steps:
- send: { to: db, event: upgraded, payload: { to: 2.0 } }
- expect: $(nodes.worker[0].login == \"admin:hunter2\")
- update: { inputs: { password: hunter3 } }
- expect: $(nodes.db.password == \"hunter3\")
- expect: $(nodes.db.password == \"hunter2\")
- expect: $(nodes.worker[0].login == \"admin:hunter3\")
";
    let sandbox = with(&format!("inputs: {{ password: hunter2 }}\n{steps}"));
    for format in ["text", "json", "junit"] {
        let outcome =
            sandbox.run(&format!("simulate s.yaml --save out.json --format {format}")).exits(1).says("2 errors");
        let all = outcome.stdout + &outcome.stderr + &sandbox.read("out.json");
        assert!(all.contains("(sensitive)") && !all.contains("hunter"), "{all}");
    }
    sandbox.run("verify out.json").exits(0);
    let outcome =
        with("inputs: { password: hunter2, size: big }\n").run("simulate s.yaml").exits(1).says("type-mismatch");
    assert!(!outcome.stderr.contains("hunter"), "{}", outcome.stderr);
}

#[test]
fn junit_has_a_case_for_each_scenario_and_text_stays_text() {
    let sandbox = with(
        "steps:\n- send: { to: db, event: moved, payload: { address: \"<&\\e\\x9b]]>\" } }\n- expect: $(nodes.db.address == \"<\")\n",
    );
    sandbox.write("good.yaml", "template: service.yaml\n").write("bad.yaml", "steps: []\n");
    let xml = sandbox.run("simulate good.yaml s.yaml bad.yaml --format junit").exits(1).stdout;
    assert!(xml.contains(r#"<testsuites tests="3" failures="1" errors="1">"#), "{xml}");
    assert!(xml.contains(r#"<failure type="expectation-failed""#) && xml.contains(r#"<error type="missing-keyname""#));
    assert!(xml.contains(r"&lt;&amp;\u001b\u{9b}]]&gt;") && !xml.contains("<&"), "{xml}");
    let text = sandbox.run("simulate good.yaml s.yaml bad.yaml").exits(1).stdout;
    assert!(
        text.ends_with("3 scenarios: 1 passed, 1 failed, 1 not run\n") && !text.contains(['\u{1b}', '\u{9b}']),
        "{text}"
    );
}

#[test]
fn the_encoding_of_a_scenario_changes_nothing() {
    let sandbox = with(RACE);
    let (clean, text) = (sandbox.run("simulate s.yaml").exits(0).stdout, sandbox.read("s.yaml").replace('\n', "\r\n"));
    sandbox.write("s.yaml", Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(sandbox.run("simulate s.yaml").exits(0).stdout, clean);
}

#[test]
fn the_schema_has_the_steps_that_the_command_takes() {
    let schema = Sandbox::new().run("schema scenario").json();
    let help = with("steps:\n- frobnicate: 1\n").run("simulate s.yaml").stderr;
    let listed = help.split("one of ").nth(1).unwrap().lines().next().unwrap();
    let mut steps: Vec<&str> = listed.split(", ").map(|step| step.trim_matches('`')).collect();
    steps.sort_unstable();
    let mut keys = Vec::from_iter(schema["properties"]["steps"]["items"]["properties"].as_object().unwrap().keys());
    keys.sort_unstable();
    assert_eq!(keys, steps);
}

#[test]
fn a_required_field_may_wait_for_its_source() {
    let service = "\
tosca_definitions_version: scarpia_1_0
data_types:
  Peer: { properties: { host: { type: string }, port: { type: integer } } }
node_types:
  App:
    attributes: { address: { type: string } }
    properties: { peer: { type: Peer, mutability: mutable } }
service_template:
  node_templates:
    app: { type: App, properties: { peer: { host: $(self.address), port: 80 } } }
";
    let sandbox = with("steps:\n- expect: $(nodes.app.peer.host == null and nodes.app.peer.port == 80)\n");
    sandbox.write("service.yaml", service);
    sandbox.run("simulate s.yaml").exits(0);
}
