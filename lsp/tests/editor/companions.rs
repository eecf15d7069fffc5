//! Scenarios, inputs files and scarpia.toml.

use crate::completion::{choose, exactly, offers};
use crate::harness::{Editor, TYPES};
use crate::navigation::{places, rename};

const NONE: [&str; 0] = [];

const SERVICE: &str = "tosca_definitions_version: scarpia_1_0
imports: [ types.yaml ]
service_template:
  inputs:
    zone: { type: string, validation: { $valid_values: [ $value, [ north, south ] ] } }
    quota: { type: Limits }
  node_templates:
    db:
      type: Database
      properties: { engine: postgres }
    app:
      type: App
      count: 2
      properties: { url: $(inputs.zone), limits: $(inputs.quota) }
      requirements: [ { database: db } ]
";

const SCENARIO: &str = "template: service.yaml
inputs_file: test.yaml
inputs: { zone: south }
operations:
- { operation: Health.probe, fail: true }
steps:
- send: { to: \"app[0]\", event: moved, payload: { to: there } }
- together:
  - send: { to: app, event: Health.probed }
- expect: $(nodes.app[1].requirements.database[0].target.port == nodes.db.port and inputs.zone == 'south')
- expect: $(length([each.limits.rate for each in nodes.app[*]]) == 2)
- expect_calls: { operation: Health.probe, node: app, count: 0 }
";

const FILES: [(&str, &str); 6] = [
    ("service.yaml", SERVICE),
    ("types.yaml", TYPES),
    ("scenario.yaml", SCENARIO),
    ("test.yaml", "quota: { rate: 2 }\n"),
    ("prod.yaml", "zone: north\nquota:\n  rate: 1\n"),
    ("scarpia.toml", "inputs = [\"prod.yaml\"]\n\n[input]\nzone = \"north\"\nquota = { rate = 3 }\n"),
];

fn saved(name: &str) -> &'static str {
    FILES.iter().find(|(own, _)| *own == name).unwrap().1
}

/// With [`FILES`] on disk, and one of them open with this text.
fn project(name: &'static str, text: &str) -> Editor {
    let mut editor = Editor::new("");
    FILES.iter().for_each(|(name, text)| editor.write(name, text));
    editor.switch_to(name, text);
    editor
}

/// With the cursor after the first `before` in a file.
fn at(name: &'static str, before: &str) -> Editor {
    project(name, &saved(name).replacen(before, &format!("{before}$0"), 1))
}

fn step(text: &str) -> Editor {
    project("scenario.yaml", &format!("template: service.yaml\nsteps:\n- {text}"))
}

#[track_caller]
fn renames<const N: usize>(mut editor: Editor, old: &str, files: [&str; N]) {
    assert_eq!(rename(&mut editor, "fresh", files), Ok(files.map(|name| saved(name).replace(old, "fresh"))));
}

#[test]
fn a_scenario_is_checked_against_the_unsaved_service_whether_it_is_open_or_not() {
    let mut editor = project("service.yaml", SERVICE);
    assert_eq!(editor.survey(), NONE);
    editor.set(&SERVICE.replace("db", "store"));
    assert_eq!(editor.survey(), ["scenario.yaml:10 invalid-path"]);
    editor.switch_to("scenario.yaml", &SCENARIO.replace("event: moved", "event: mvoed"));
    assert_eq!(editor.codes(), ["unknown-event", "invalid-path"]);
    assert_eq!(editor.ask("codeAction")[0]["title"], "Change to `moved`");
}

#[test]
fn inputs_files_and_settings_are_checked_as_they_are_typed() {
    let mut editor = project("prod.yaml", "zone: north\nqouta: 1\n");
    assert_eq!(editor.survey(), ["prod.yaml:2 unknown-input"]);
    editor.set(saved("prod.yaml"));
    assert_eq!(editor.survey(), NONE);
    editor.switch_to("scarpia.toml", "stirct = true\n");
    assert_eq!(editor.codes(), ["invalid-config"]);
    editor.set("# é\n\n[input]\nzone = \"east\"\n");
    assert_eq!(editor.survey(), ["scarpia.toml:4 validation-failed"]);
}

#[test]
fn a_scenario_completes_its_own_words() {
    offers(project("scenario.yaml", "template: service.yaml\n$0"), &["steps", "deploy"], &["template"]);
    offers(step("$0"), &["send", "expect", "wait"], &["template"]);
    exactly(step("send: { to: db, $0"), &["event", "payload"]);
    offers(step("expect_fault: $0"), &["not-settled"], &[]);
    offers(step("update: { template: ser$0 }"), &["service.yaml"], &["scenario.yaml"]);
    assert!(choose(step("se$0"), "send").ends_with("- send: "));
}

#[test]
fn a_scenario_completes_the_names_of_its_service() {
    exactly(step("send: { to: $0"), &["db", "app"]);
    exactly(step("send: { to: app, event: $0 }"), &["moved", "Health.probed"]);
    exactly(step("send:\n    to: app\n    event: moved\n    payload:\n      $0"), &["to"]);
    exactly(step("expect_calls: { operation: $0 }"), &["Health.probe"]);
    exactly(step("update: { inputs: { zone: $0 } }"), &["north", "south"]);
    exactly(step("expect: $(nodes.$0"), &["db", "app"]);
    offers(step("expect: $(nodes.app[0].requirements.database[0].target.$0)"), &["engine", "address"], &["url"]);
    exactly(step("expect: $(nodes.db.engine == \"$0\")"), &["postgres", "mysql"]);
}

#[test]
fn inputs_files_and_settings_complete() {
    exactly(project("prod.yaml", "zone: north\n$0"), &["quota"]);
    exactly(project("test.yaml", "quota:\n  $0"), &["burst", "rate"]);
    exactly(project("prod.yaml", "zone: $0"), &["north", "south"]);
    exactly(project("unrelated.yaml", "zone: $0"), &[]);
    assert_eq!(choose(project("scarpia.toml", "str$0"), "strict"), "strict = ");
    assert_eq!(choose(project("scarpia.toml", "allow = [\n  no$0"), "no-target"), "allow = [\n  \"no-target\"");
    exactly(project("scarpia.toml", "[input]\n$0"), &["zone", "quota"]);
    exactly(project("scarpia.toml", "[input]\nzone = \"$0\""), &["north", "south"]);
    offers(project("scarpia.toml", "[limits]\n$0"), &["instances"], &["strict"]);
    offers(project("scarpia.toml", "inputs = [\"p$0\"]"), &["prod.yaml"], &[]);
}

#[test]
fn rename_reaches_every_file_that_comes_with_the_service() {
    renames(at("service.yaml", "    zo"), "zone", ["service.yaml", "scenario.yaml", "prod.yaml", "scarpia.toml"]);
    renames(at("service.yaml", "    ap"), "app", ["service.yaml", "scenario.yaml"]);
    renames(at("types.yaml", "mov"), "moved", ["types.yaml", "scenario.yaml"]);
    renames(
        at("types.yaml", "      ra"),
        "rate",
        ["types.yaml", "scenario.yaml", "test.yaml", "prod.yaml", "scarpia.toml"],
    );
    renames(at("types.yaml", "- data"), "database", ["types.yaml", "service.yaml", "scenario.yaml"]);
    renames(at("types.yaml", "      por"), "port", ["types.yaml", "scenario.yaml"]);
}

#[test]
fn rename_tells_apart_what_is_spelt_alike() {
    let [_, scenario] = rename(&mut at("types.yaml", "          t"), "place", ["types.yaml", "scenario.yaml"]).unwrap();
    assert_eq!(scenario, SCENARIO.replace("to: there", "place: there"));
    let [_, scenario] = rename(&mut at("types.yaml", "      pro"), "ping", ["types.yaml", "scenario.yaml"]).unwrap();
    assert_eq!(scenario, SCENARIO.replace("Health.probe,", "Health.ping,"));
}

#[test]
fn names_can_be_followed_and_renamed_from_those_files() {
    assert_eq!(places(at("scenario.yaml", "event: mo"), "definition"), ["types.yaml: «moved»:"]);
    assert_eq!(places(at("scenario.yaml", "operation: Hea"), "definition"), ["types.yaml: «Health»: { type: Health }"]);
    renames(at("scenario.yaml", "nodes.d"), "db", ["service.yaml", "scenario.yaml"]);
    renames(at("prod.yaml", "quo"), "quota", ["service.yaml", "test.yaml", "prod.yaml", "scarpia.toml"]);
}

#[test]
fn services_that_share_an_inputs_file_share_the_names_of_its_inputs() {
    let mut editor = at("service.yaml", "    quo");
    editor.write("second.yaml", SERVICE);
    let files = ["second.yaml", "service.yaml", "test.yaml", "prod.yaml", "scarpia.toml"];
    assert_eq!(rename(&mut editor, "fresh", files).unwrap()[0], SERVICE.replace("quota", "fresh"));
}

#[test]
fn a_scenario_that_does_not_parse_keeps_a_rename_from_passing_it_by() {
    let mut editor = at("service.yaml", "    ap");
    editor.write("scenario.yaml", &format!("{SCENARIO}- send: {{ to: app, \"\n"));
    assert!(rename(&mut editor, "fresh", []).unwrap_err().contains("mend the YAML"));
}
