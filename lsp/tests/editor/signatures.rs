//! Signature help.

use crate::harness::{Editor, SERVICE};

/// The active signature, with the active parameter in «guillemets».
fn help(mut editor: Editor) -> String {
    let answer = editor.ask("signatureHelp");
    let Some(active) = answer["activeSignature"].as_u64() else { return String::new() };
    let signature = &answer["signatures"][active as usize];
    let mut label: Vec<char> = signature["label"].as_str().unwrap().chars().collect();
    if let Some(parameter) = answer["activeParameter"].as_u64() {
        let offsets = &signature["parameters"][parameter as usize]["label"];
        label.insert(offsets[1].as_u64().unwrap() as usize, '»');
        label.insert(offsets[0].as_u64().unwrap() as usize, '«');
    }
    label.into_iter().collect()
}

fn url(value: &str) -> String {
    help(Editor::in_app(&format!("properties:\n  url: {value}")))
}

#[test]
fn the_innermost_open_call_shows_its_parameter() {
    assert_eq!(url("$(token($0"), "token(«string», string, integer) → string");
    assert_eq!(url("$(token(concat('a,', 'b'), $0))"), "token(string, «string», integer) → string");
    assert_eq!(url("$(token('a', ',', (1 + $0"), "token(string, string, «integer») → string");
    assert!(url("$(token(join(['a', $0").starts_with("join(«list of string»"));
    assert_eq!(url("$(token('a', ',', 1) + $0)"), "");
    assert_eq!(url("plain$0"), "");
}

#[test]
fn a_call_in_yaml_has_help_too() {
    assert_eq!(url("{ $token: [ a, $0"), "token(string, «string», integer) → string");
    assert_eq!(url("{ $token: [ { $get_input: $0 }, b, 1 ] }"), "get_input(«NAME», KEY…)");
    assert_eq!(url("\n    $token:\n    - a\n    - b\n    - $0"), "token(string, string, «integer») → string");
}

#[test]
fn a_declared_function_shows_its_own_signatures() {
    let functions = "functions:\n  pad:\n    signatures:
    - { arguments: [ string ], optional_arguments: [ integer ], result: string }\n";
    let text = format!("{SERVICE}      properties:\n        url: $(pad('a', $0))\n{functions}");
    assert_eq!(help(Editor::new(&text)), "pad(string, «integer?») → string");
}
