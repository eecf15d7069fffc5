//! Definition, references and rename.

use serde_json::json;

use crate::harness::{Editor, SERVICE, TYPES, apply, list};

pub fn places(mut editor: Editor, method: &str) -> Vec<String> {
    list(&editor.ask(method)).map(|location| editor.show(location)).collect()
}

/// The new texts of these files, or else the refusal.
pub fn rename<const N: usize>(editor: &mut Editor, name: &str, files: [&str; N]) -> Result<[String; N], String> {
    let edit = editor.try_at_cursor("rename", json!({ "newName": name })).map_err(|error| error.message)?;
    assert_eq!(edit["changes"].as_object().unwrap().len(), N, "{edit}");
    Ok(files.map(|file| editor.uri(file)).map(|uri| apply(&editor.text_of(&uri), list(&edit["changes"][&uri]))))
}

#[test]
fn definition_goes_into_imports_functions_and_expressions() {
    let goes = |lines: &str, expected: &str| assert_eq!(places(Editor::in_app(lines), "definition"), [expected]);
    goes("properties:\n  p$0ort: 1", "types.yaml: «port»:");
    goes("properties:\n  url: $(nodes.db.addr$0ess)", "types.yaml: «address»: { type: string }");
    goes("properties:\n  url: { $get_input: zone$0 }", "main.yaml: «zone»: { type: string, default: north }");
    goes("requirements:\n- database: $0db\nbroken: [", "main.yaml: «db»:");
    let call = "handlers:\n  h:\n    event: moved\n    action:\n    - call_operation:";
    goes(&format!("{call} Health.pro$0be"), "types.yaml: «probe»: {}");
    goes(&format!("{call} Hea$0lth.probe"), "types.yaml: «Health»: { type: Health }");
    let import = Editor::new(&SERVICE.replace("types.yaml", "ty$0pes.yaml"));
    assert_eq!(places(import, "definition"), ["types.yaml: «»tosca_definitions_version: scarpia_1_0"]);
}

#[test]
fn a_built_in_type_is_a_file_that_opens_cleanly_and_cannot_be_renamed() {
    let mut editor = Editor::new(
        "tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types:\n  A:\n    derived_from: Com$0pute\n",
    );
    let found = editor.ask("definition")[0].take();
    assert!(editor.show(&found).ends_with("«tosca.nodes.Compute»:"), "{}", editor.show(&found));
    assert!(rename(&mut editor, "X", []).unwrap_err().contains("cannot be edited"));
    let uri = found["uri"].as_str().unwrap();
    let name = &uri[editor.uri("").len()..];
    editor.open(name, &editor.text_of(uri));
    assert_eq!(editor.diagnostics(name), None);
}

#[test]
fn references_take_in_refinements_and_files_that_are_not_open() {
    let editor = Editor::in_app("properties:\n  port$0: $(nodes.db.port + 1)");
    let refined = "tosca_definitions_version: tosca_2_0\nimports: [ types.yaml ]\nnode_types:
  Web: { derived_from: Base, properties: { port: { default: 1 } } }
  Unrelated: { properties: { port: { type: string } } }\n";
    editor.write("web.yaml", refined);
    let expected = [
        "main.yaml: «port»: $(nodes.db.port + 1)",
        "main.yaml: port: $(nodes.db.«port» + 1)",
        "types.yaml: «port»:",
        "web.yaml: Web: { derived_from: Base, properties: { «port»: { default: 1 } } }",
    ];
    assert_eq!(places(editor, "references"), expected);
}

#[test]
fn rename_reaches_into_functions_and_expressions() {
    let uses = "requirements:\n- database: d$0b\nproperties:\n  port: { $get_property: [ \"db\", port ] }\n  url: '$(\"db\" + nodes.db.engine)'";
    let mut editor = Editor::in_app(uses);
    let expected = editor.text.replace("db", "store").replace("\"store\" +", "\"db\" +");
    assert_eq!(rename(&mut editor, "store", ["main.yaml"]), Ok([expected]));
}

#[test]
fn rename_crosses_files_and_keeps_prefixes() {
    let text = "tosca_definitions_version: tosca_2_0\nimports:\n- { url: types.yaml, namespace: t }\nnode_types:\n";
    let mut editor = Editor::new(&format!("{text}  Mine: {{ derived_from: t:Ba$0se }}\n"));
    editor.write("closed.yaml", SERVICE);
    let expected = [editor.text.as_str(), TYPES, SERVICE].map(|text| text.replace("Base", "Root"));
    assert_eq!(rename(&mut editor, "Root", ["main.yaml", "types.yaml", "closed.yaml"]), Ok(expected));
}

#[test]
fn rename_refuses_what_would_break() {
    let at_db = || Editor::in_app("requirements:\n- database: d$0b");
    assert!(rename(&mut at_db(), "other", []).unwrap_err().contains("would have an error"));
    assert!(rename(&mut at_db(), "a: b", []).unwrap_err().contains("is not a name"));
    let mut broken = Editor::in_app("requirements:\n- database: d$0b\nproperties: { url: [ db");
    assert!(rename(&mut broken, "store", []).unwrap_err().contains("mend the YAML"));
}

#[test]
fn rename_reaches_a_write_that_unsets_an_attribute() {
    let mut editor = Editor::new(
        "tosca_definitions_version: scarpia_1_0\nnode_types:\n  A:\n    attributes:\n      d$0ue: { type: integer }
    events: { tick: {} }\n    handlers:\n      clear:\n        event: tick\n        action:\n        - set: { due: null }\n",
    );
    let expected = editor.text.replace("due", "next");
    assert_eq!(rename(&mut editor, "next", ["main.yaml"]), Ok([expected]));
}

#[test]
fn rename_refuses_to_leave_a_name_behind_under_an_unknown_type() {
    let mut editor = Editor::in_app("properties: { u$0rl: a }");
    editor.write("closed.yaml", &SERVICE.replace("type: App", "type: Apq\n      properties: { url: b }"));
    let refusal = rename(&mut editor, "link", []).unwrap_err();
    assert!(refusal.contains("closed.yaml:13 first: it may hide a use of `url`"), "{refusal}");

    let mut editor = Editor::in_app("properties: { u$0rl: a }");
    let elsewhere = SERVICE.replace("type: Base", "type: Bsae") + "      properties: { url: b }\n";
    editor.write("closed.yaml", &elsewhere);
    let expected = [elsewhere.as_str(), &editor.text, TYPES].map(|text| text.replace("url", "link"));
    assert_eq!(rename(&mut editor, "link", ["closed.yaml", "main.yaml", "types.yaml"]), Ok(expected));
}

#[test]
fn rename_reaches_a_call_that_names_an_interface_by_its_type() {
    let mut editor = Editor::new(
        "tosca_definitions_version: tosca_simple_yaml_1_3\ninterface_types:\n  Ba$0ckup: { operations: { run: {} } }
node_types:\n  Store: { derived_from: tosca.nodes.Root, interfaces: { copies: { type: Backup } } }
topology_template:\n  node_templates:\n    store: { type: Store }\n  workflows:\n    nightly:\n      steps:
        save: { target: store, activities: [ { call_operation: Backup.run } ] }\n",
    );
    let expected = editor.text.replace("Backup", "Archive");
    assert_eq!(rename(&mut editor, "Archive", ["main.yaml"]), Ok([expected]));
}

#[test]
fn rename_refuses_to_change_what_fulfils_a_requirement() {
    let text = "tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types:\n  Server:\n    derived_from: tosca.nodes.Root
    capabilities: { a$0pi: tosca.capabilities.Node }\n  Client:\n    derived_from: tosca.nodes.Root
    requirements: [ { api: tosca.capabilities.Node } ]\ntopology_template:\n  node_templates:\n    server: { type: Server }
    client: { type: Client, requirements: [ { api: server } ] }\n";
    let refusal = rename(&mut Editor::new(text), "way_in", []).unwrap_err();
    assert!(refusal.contains("main.yaml:12 would get another target"), "{refusal}");
}

const PREFIXED: &str = "tosca_definitions_version: tosca_2_0
imports:
- { url: types.yaml, namespace: lib }
- { url: more.yaml, namespace: lib }
- { url: more.yaml, namespace: other }
node_types:
  Mine:
    derived_from: lib:Base
    description: lib:Base
    capabilities: { lib: \"lib:Sql\" }
    properties: { size: { type: other:Size, default: { $lib:double: 2 } } }
";
const MORE: &str = "tosca_definitions_version: tosca_2_0\ndata_types:\n  Size: { derived_from: integer }
functions:\n  double: { signatures: [ { arguments: [ integer ], result: integer } ] }\n";

#[test]
fn a_prefix_is_renamed_from_its_import_or_from_a_use() {
    let outer = "tosca_definitions_version: tosca_2_0\nimports: [ { url: main.yaml, namespace: m } ]
node_types:\n  Outer: { derived_from: m:lib:App }\n";
    let main = PREFIXED.replace("lib", "base").replace("n: base:", "n: lib:").replace("{ base: ", "{ lib: ");
    for place in ["more.yaml, namespace: l", "derived_from: l"] {
        let mut editor = Editor::new(&PREFIXED.replace(place, &format!("{place}$0")));
        editor.write("more.yaml", MORE);
        editor.write("main.yaml", PREFIXED);
        editor.write("outer.yaml", outer);
        let expected = [main.clone(), outer.replace("lib", "base")];
        assert_eq!(rename(&mut editor, "base", ["main.yaml", "outer.yaml"]), Ok(expected));
        assert!(rename(&mut editor, "other", []).unwrap_err().contains("already the prefix"));
    }
}
