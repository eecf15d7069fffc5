//! Symbols, the type hierarchy, links, semantic tokens and inlay hints.

use serde_json::{Value, json};

use crate::harness::{Editor, SERVICE, TYPES, list, offset, offsets, strings};

#[test]
fn symbols_nest_and_survive_a_broken_line() {
    let symbols = Editor::new(&TYPES.replace("  Sql: {}", "  Sql: {}\n  half")).ask("documentSymbol");
    assert_eq!(strings(&symbols, "name"), ["Size", "Limits", "Sql", "ConnectsTo", "Health", "Base", "Database", "App"]);
    assert_eq!(strings(&symbols[6]["children"], "name"), ["disk", "engine", "address", "sql"]);
    assert_eq!(strings(&Editor::new(SERVICE).ask("documentSymbol"), "name"), ["zone", "other", "db", "app"]);
}

#[test]
fn workspace_symbols_come_best_first() {
    let found = Editor::new(SERVICE).request("workspace/symbol", json!({ "query": "base" })).unwrap();
    assert_eq!(strings(&found, "name"), ["Base", "Database", "database"]);
}

#[test]
fn the_hierarchy_goes_up_and_down() {
    let mut editor = Editor::new(&SERVICE.replace("type: App", "type: A$0pp"));
    editor.write(
        "web.yaml",
        "tosca_definitions_version: tosca_2_0\nimports: [ types.yaml ]\nnode_types:\n  Web: { derived_from: Base }",
    );
    let app = editor.ask("prepareTypeHierarchy");
    let parents = editor.request("typeHierarchy/supertypes", json!({ "item": app[0] })).unwrap();
    assert_eq!(editor.show(&parents[0]), "types.yaml: «Base»:");
    let children = editor.request("typeHierarchy/subtypes", json!({ "item": parents[0] })).unwrap();
    assert_eq!(strings(&children, "name"), ["Database", "App", "Web"]);
}

#[test]
fn imports_and_scripts_are_links() {
    let mut editor = Editor::in_app("interfaces:\n  Health:\n    operations:\n      probe: probe.sh");
    editor.write("probe.sh", "");
    let links = editor.ask("documentLink");
    assert_eq!(strings(&links, "target"), [editor.uri("types.yaml"), editor.uri("probe.sh")]);
    assert_eq!(&editor.text[offsets(&editor.text, &links[0]["range"])], "types.yaml");
}

/// The text of each, with its type and its modifiers.
pub fn tokens(mut editor: Editor) -> Vec<(String, u64, u64)> {
    let data: Vec<u64> = list(&editor.ask("semanticTokens/full")["data"]).map(|it| it.as_u64().unwrap()).collect();
    let (mut line, mut column, mut tokens) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], if token[0] == 0 { column + token[1] } else { token[1] });
        let start = offset(&editor.text, &json!({ "line": line, "character": column }));
        tokens.push((editor.text[start..start + token[2] as usize].to_owned(), token[3], token[4]));
    }
    tokens
}

#[test]
fn blocks_and_comments_fold_also_in_broken_text() {
    let text = "# one\n# two\ntosca_definitions_version: tosca_2_0\nimports:\n- a.yaml\n- url: b.yaml\n  namespace: b\n
node_types:\n  A:\n    derived_from: [\n\n# of B\n  B: {}\n";
    let folds = Editor::new(text).ask("foldingRange");
    let brief =
        |fold: &Value| format!("{}-{} {}", fold["startLine"], fold["endLine"], fold["kind"].as_str().unwrap_or(""));
    assert_eq!(Vec::from_iter(list(&folds).map(brief)), ["0-1 comment", "3-6 imports", "5-6 ", "8-13 ", "9-10 "]);
    assert_eq!(Editor::new("jobs:\n  a: 1\n").ask("foldingRange"), json!(null));
}

#[test]
fn tokens_set_mutable_data_apart() {
    let tokens = tokens(Editor::in_app("properties:\n  port: 1\n  url: $(nodes.db.address + nodes.db.engine)"));
    let tokens: Vec<_> = tokens.iter().map(|(text, _, modifiers)| (text.as_str(), *modifiers)).collect();
    let (readonly, mutable) = (2, 4);
    let expected =
        [("App", 0), ("port", 0), ("url", mutable), ("db", 0), ("address", mutable), ("db", 0), ("engine", readonly)];
    assert!(tokens.ends_with(&expected), "{tokens:?}");
}

#[test]
fn hints_show_inferred_mutability_and_chosen_targets() {
    let mut editor = Editor::in_app("properties:\n  port: 1\n  url: $(nodes.db.address)");
    let hints = editor.ask("inlayHint");
    assert_eq!(strings(&hints, "label"), ["database → db[0]", "mutable"]);
    assert!(editor.text[..offset(&editor.text, &hints[1]["position"])].ends_with("url"));
    assert_eq!(Editor::in_app("requirements:\n- database: db").ask("inlayHint"), json!([]));
}
