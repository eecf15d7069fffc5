//! Diagnostics, their fixes, and what must not end the server.

use serde_json::json;

use crate::harness::{BOOBY_TRAP, Editor, SERVICE, TYPES, apply, list, position, strings};

const NONE: [&str; 0] = [];

/// Applies the one fix on offer, which must leave no diagnostic.
#[track_caller]
fn fixed(mut editor: Editor, code: &str) -> String {
    assert_eq!(editor.codes(), [code]);
    let action = editor.ask("codeAction")[0].take();
    editor.set(&apply(&editor.text, list(&action["edit"]["changes"][editor.uri("main.yaml")])));
    assert_eq!(editor.codes(), NONE, "{action}");
    editor.text
}

#[test]
fn fixes_remove_their_diagnostics() {
    assert!(fixed(Editor::in_app("properties: { prot: 1 }"), "unknown-property").contains("port: 1"));
    assert!(fixed(Editor::in_app("properties:\n  limits:\n    burst: 1"), "missing-property").contains("rate: 0"));
    let constraint = TYPES.replace("count_range", "occurrences");
    assert_eq!(fixed(Editor::new(&constraint), "foreign-keyname"), TYPES);
    let counter = "tosca_definitions_version: scarpia_1_0\nnode_types:\n  A:\n    attributes:
      n: { type: integer, default: 0 }\n    events: { tick: {} }\n    handlers:\n      count:\n        event: tick
        action:\n        - set:\n            n: $(self.n + 1)\n";
    assert!(fixed(Editor::new(counter), "lost-update").contains("concurrency: serial"));
}

#[test]
fn an_import_counts_as_it_is_in_the_editor_or_else_on_disk() {
    let mut editor = Editor::new(SERVICE);
    assert_eq!(editor.codes(), NONE);
    editor.open("types.yaml", TYPES);
    editor.change("types.yaml", &TYPES.replace("App", "Application"));
    assert_eq!(editor.codes(), ["unknown-type"]);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("types.yaml") } }));
    assert_eq!(editor.codes(), NONE);
    assert_eq!(editor.diagnostics("main.yaml"), None);
    editor.write("types.yaml", &TYPES.replace("App", "Application"));
    assert_eq!(editor.codes(), ["unknown-type"]);
}

#[test]
fn a_mistake_in_an_import_shows_there_until_no_open_file_imports_it() {
    let mut editor = Editor::new(SERVICE);
    editor.write("types.yaml", &TYPES.replace("default: unknown", "default: []"));
    assert_eq!(strings(&editor.diagnostics("types.yaml").unwrap(), "code"), ["type-mismatch"]);
    editor.set("tosca_definitions_version: tosca_2_0\n");
    assert_eq!(editor.diagnostics("types.yaml"), Some(json!([])));
}

#[test]
fn other_yaml_is_left_alone() {
    let mut editor = Editor::new("jobs: [\n");
    assert_eq!(editor.diagnostics("main.yaml"), None);
    assert_eq!(editor.ask("documentSymbol"), json!(null));
}

#[test]
fn imports_are_declared_again_only_when_they_change() {
    let mut editor = Editor::new(SERVICE);
    for port in ["1", "0", "[", "2"] {
        editor.set(&format!(
            "{SERVICE}      properties:\n        port: {port}\nnode_types:\n  Own: {{ derived_from: App }}"
        ));
        assert_eq!(editor.codes().is_empty(), ["1", "2"].contains(&port));
    }
    assert_eq!(editor.worker.declarations(), 1);
    editor.write("types.yaml", &format!("{TYPES}# more"));
    assert_eq!((editor.codes().len(), editor.worker.declarations()), (0, 2));
}

#[test]
fn an_import_that_depends_on_the_entry_follows_it() {
    let version = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
    let service = "topology_template:\n  node_templates:\n    child: { type: Child }\n";
    let mut editor = Editor::new(&format!("{version}imports: [ child.yaml ]\n{service}"));
    editor.write("child.yaml", &format!("{version}node_types:\n  Child: {{ derived_from: Parent }}\n"));
    assert_eq!(strings(&editor.diagnostics("child.yaml").unwrap(), "code"), ["unknown-type"]);
    editor.set(&format!("{}node_types:\n  Parent: {{ derived_from: tosca.nodes.Root }}\n", editor.text));
    assert_eq!(strings(&editor.diagnostics("child.yaml").unwrap(), "code"), ["unimported-type"]);
}

#[test]
fn a_panic_is_answered_and_ends_nothing() {
    let mut editor = Editor::new(&SERVICE.replace("types.yaml", BOOBY_TRAP));
    assert!(matches!(&editor.idle()[..], [note] if note["method"] == "window/logMessage"));
    assert_eq!(editor.try_at_cursor("hover", json!({})).unwrap_err().code, -32603);
    editor.set(SERVICE);
    assert_eq!(editor.codes(), NONE);
}

#[test]
fn a_request_that_is_cancelled_while_it_waits_is_not_worked_on() {
    let mut editor = Editor::new(SERVICE);
    let params = json!({ "textDocument": { "uri": editor.uri("main.yaml") }, "position": position(SERVICE, 0) });
    editor.send(json!({ "id": 1, "method": "textDocument/hover", "params": params }));
    editor.send(json!({ "method": "$/cancelRequest", "params": { "id": 1 } }));
    assert_eq!(editor.take_messages()[0]["error"]["code"], -32800);
    editor.worker.run_waiting_jobs();
    assert_eq!(editor.worker.declarations(), 0);
    assert!(editor.try_at_cursor("hover", json!({})).is_ok());
}
