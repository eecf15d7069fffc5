//! Formatting, and the actions that are not a diagnostic's own fix.

use serde_json::{Value, json};

use crate::harness::{Editor, SERVICE, apply, list, strings};

const NONE: [&str; 0] = [];
const SIMPLE: &str = "tosca_definitions_version: tosca_simple_yaml_1_3_0
node_types:
  Server:
    derived_from: tosca.nodes.Root
    properties:
      port: { type: integer }
topology_template:
  node_templates:
    web:
      type: Server
      properties: { port: \"80\" }
";

#[track_caller]
fn take(editor: &mut Editor, actions: &Value, title: &str) {
    let action = list(actions).find(|action| action["title"] == title).unwrap_or_else(|| panic!("{actions}"));
    editor.set(&apply(&editor.text, list(&action["edit"]["changes"][editor.uri("main.yaml")])));
}

fn fix_all(editor: &mut Editor) -> Value {
    editor.try_at_cursor("codeAction", json!({ "context": { "only": ["source.fixAll"] } })).unwrap()
}

#[test]
fn formatting_changes_only_the_lines_that_differ() {
    for line_end in ["\n", "\r\n"] {
        let tidy = SERVICE.replace('\n', line_end);
        let mut editor = Editor::new(&tidy.replace("{ type: Base }", "{type:   Base}"));
        let edits = editor.ask("formatting");
        assert_eq!(strings(&edits, "newText"), [format!("    other: {{ type: Base }}{line_end}")]);
        assert_eq!(apply(&editor.text, list(&edits)), tidy);
    }
    assert_eq!(Editor::new(SERVICE).ask("formatting"), json!([]));
}

#[test]
fn formatting_leaves_broken_text_and_other_yaml_alone() {
    assert_eq!(Editor::in_app("properties:    [").ask("formatting"), json!(null));
    assert_eq!(Editor::new("jobs:    {a:   1}\n").ask("formatting"), json!(null));
}

#[test]
fn fix_all_applies_the_safe_fixes_and_no_guess() {
    let guess = "    db: { type: Srever }\n";
    let mut editor = Editor::new(&format!("{SIMPLE}{guess}"));
    assert_eq!(editor.codes(), ["nonstandard-version", "quoted-number", "unknown-type"]);
    let actions = fix_all(&mut editor);
    assert_eq!(strings(&actions, "kind"), ["source.fixAll.scarpia"]);
    take(&mut editor, &actions, "Apply all safe fixes");
    assert_eq!(editor.text, SIMPLE.replace("1_3_0", "1_3").replace("\"80\"", "80") + guess);
    assert_eq!(fix_all(&mut editor), json!([]));
    assert_eq!(fix_all(&mut Editor::new(&format!("{SIMPLE}    db: [\n"))), json!([]));
}

#[test]
fn a_warning_can_be_allowed_on_its_line_and_an_error_cannot() {
    let mut editor = Editor::new(&SIMPLE.replace("1_3_0", "1_3"));
    let actions = editor.ask("codeAction");
    take(&mut editor, &actions, "Allow `quoted-number` on this line");
    assert!(editor.text.contains("      # scarpia: allow quoted-number\n      properties: {"), "{}", editor.text);
    assert_eq!(editor.codes(), NONE);
    assert_eq!(strings(&Editor::in_app("properties: { prot: 1 }").ask("codeAction"), "title"), ["Change to `port`"]);
}

#[test]
fn an_unknown_type_gets_the_import_of_a_profile_that_has_it() {
    let profile = "tosca_definitions_version: tosca_2_0\nprofile: example.shop:1.0\nimports: [ types.yaml ]\n";
    let imports = ["", "imports:\n", "imports: []\n", "imports: [ none.yaml ]\n", "imports:\n  - url: none.yaml\n"];
    for (imports, name) in imports.into_iter().zip(["Base", "Base", "shop:Base", "Base", "shop:Base"]) {
        let text =
            format!("tosca_definitions_version: tosca_2_0\n{imports}node_types:\n  A: {{ derived_from: {name} }}\n");
        let mut editor = Editor::new(&text);
        editor.write("shop.yaml", profile);
        editor.write("none.yaml", "tosca_definitions_version: tosca_2_0\n");
        let actions = editor.ask("codeAction");
        take(&mut editor, &actions, "Import the profile `example.shop:1.0`");
        assert_eq!(editor.codes(), NONE, "{}", editor.text);
    }
}

#[test]
fn a_built_in_profile_is_offered_once_and_only_for_a_type_of_the_right_kind() {
    let text = "tosca_definitions_version: tosca_2_0\nnode_types:\n  A: { derived_from: WebServer }\n";
    let titles = |text: &str| strings(&Editor::new(text).ask("codeAction"), "title");
    assert_eq!(titles(text), ["Import the profile `org.oasis-open.simple:2.0`"]);
    assert_eq!(titles(&text.replace("node_types", "data_types")), NONE);
}

#[test]
fn an_import_is_offered_once() {
    let text = "tosca_definitions_version: tosca_2_0\nservice_template:\n  node_templates:\n    m: { type: Compute }\n";
    let titles = strings(&Editor::new(text).ask("codeAction"), "title");
    assert_eq!(titles, ["Import the profile `org.oasis-open.simple:2.0`"]);
}
