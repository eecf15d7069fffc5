//! Hover.

use crate::harness::{Editor, SERVICE};

fn hover(mut editor: Editor) -> String {
    editor.ask("hover")["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

#[track_caller]
pub fn says(editor: Editor, parts: &[&str]) {
    let text = hover(editor);
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn a_property_shows_its_definition_and_its_value() {
    let expected = "```\nproperty port: integer\n```\n
Where it \\*listens\\*.\n
- mutability: `configurable`
- required: `true`
- validation: `{ $greater_than: [ $value, 0 ] }`
- default: `80`
- value: `8080`
- inherited from: `node type Base`
- file: `types.yaml`";
    assert_eq!(hover(Editor::in_app("properties:\n  po$0rt: $(8000 + nodes.db.port)")), expected);
}

#[test]
fn names_in_an_expression_show_what_they_read() {
    says(
        Editor::in_app("properties:\n  url: $(nodes.db.eng$0ine)"),
        &["`immutable`", "postgres", "node type Database"],
    );
    says(Editor::in_app("properties:\n  url: $(nodes.d$0b.engine)"), &["node template db: Database"]);
    says(Editor::in_app("properties:\n  u$0rl: $(nodes.db.address)"), &["mutable (inferred", "changes at run time"]);
    says(Editor::in_app("properties:\n  url: { $con$0cat: [ a, { $get_input: zone } ] }"), &["string", "anorth"]);
}

#[test]
fn fields_and_quantities_show_their_values() {
    says(Editor::in_app("properties:\n  limits: { ra$0te: $(2 * 3) }"), &["property rate: integer", "value: `6`"]);
    says(Editor::new(&SERVICE.replace("postgres", "postgres, di$0sk: 2 kB")), &["value: `2000 B`"]);
}

#[test]
fn types_keynames_and_requirements() {
    says(Editor::new(&SERVICE.replace("type: App", "type: A$0pp")), &["node type App", "derived from: `Base`"]);
    says(Editor::in_app("descr$0iption: x"), &["What this is, for people."]);
    says(Editor::in_app("requirements:\n- data$0base: db"), &["requirement database: Sql", "fulfilled by: `db[0]`"]);
}

#[test]
fn a_function_shows_its_description() {
    let concat = ["function concat: string", "The arguments as one string", "value: `\"ab\"`"];
    says(Editor::in_app("properties:\n  url: { $con$0cat: [ a, b ] }"), &concat);
    says(Editor::in_app("properties:\n  port: $(1 + len$0gth('ab'))"), &["function length: integer", "number of char"]);
    let declared =
        "functions:\n  pick:\n    description: Picks a port.\n    signatures:\n    - result: { type: integer }\n";
    for call in ["$(pi$0ck())", "{ $pi$0ck: [] }"] {
        let text = format!("{SERVICE}      properties:\n        port: {call}\n{declared}");
        says(
            Editor::new(&text),
            &["function pick", "Picks a port.", "signatures: `[ { result: { type: integer } } ]`"],
        );
    }
}

#[test]
fn constraints_show_without_the_dashes_of_their_list() {
    let text = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    si$0ze:
      type: integer
      constraints:
      - greater_than: 0
      - valid_values:
        - 1
        - 2
";
    says(Editor::new(text), &["\n- validation: `greater_than: 0, valid_values: [ 1, 2 ]`"]);
}

#[test]
fn a_sensitive_value_never_shows() {
    let service = SERVICE.replace("default: north", "default: hunter2, sensitive: true");
    for lines in ["u$0rl: $(inputs.zone)", "url: $(inputs.zo$0ne)", "url: $(inputs.zone $0+ \"x\")"] {
        let text = hover(Editor::new(&format!("{service}      properties:\n        {lines}")));
        assert!(text.contains("(sensitive)") && !text.contains("hunter2"), "{text}");
    }
}
