//! The search for the slip behind errors, for which no keystroke waits.

use serde_json::json;

use crate::harness::{Editor, SERVICE, list, strings};

/// A node that has slid into the one before, and a bracket that is not closed, each with words that only the search finds.
fn slips() -> [(String, &'static str); 2] {
    let slid = "      last:\n        type: Base\n    user:\n      type: Base\n      properties: { port: $(nodes.last.port) }\n";
    let unclosed = "      directives: [ select,\n        substitute\n      description: An app.\n";
    [(format!("{SERVICE}{slid}"), "under `node_templates`"), (format!("{SERVICE}{unclosed}"), "is never closed")]
}

fn messages(editor: &mut Editor) -> Vec<String> {
    strings(&editor.diagnostics("main.yaml").unwrap_or_default(), "message")
}

#[test]
fn errors_come_at_once_and_their_cause_in_a_pause() {
    for (text, cause) in slips() {
        let mut editor = Editor::new(&text);
        let at_once = messages(&mut editor);
        assert!(!at_once.is_empty() && !at_once.concat().contains(cause), "{at_once:?}");
        editor.worker.name_causes();
        let later = messages(&mut editor);
        assert!(later.len() == 1 && later[0].contains(cause), "{later:?}");
    }
}

#[test]
fn a_pause_publishes_nothing_if_there_is_no_slip() {
    let mut editor = Editor::in_app("properties: { port: x }");
    assert_eq!(editor.codes(), ["type-mismatch"]);
    editor.worker.name_causes();
    assert_eq!(editor.diagnostics("main.yaml"), None);
}

#[test]
fn the_search_gives_way_to_an_edit_and_is_made_up_for() {
    for (text, cause) in slips() {
        let mut editor = Editor::new(&text);
        editor.idle();
        let other = json!({ "uri": editor.uri("other.yaml"), "version": 1, "text": "" });
        editor.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": other } }));
        editor.worker.name_causes();
        assert!(!messages(&mut editor).concat().contains(cause));
        editor.worker.name_causes();
        assert!(messages(&mut editor).concat().contains(cause));
    }
}

#[test]
fn the_fix_of_a_slip_needs_no_pause() {
    let [(text, cause), _] = slips();
    let actions = Editor::new(&text).ask("codeAction");
    assert!(list(&actions).any(|action| action["diagnostics"].to_string().contains(cause)), "{actions}");
}
