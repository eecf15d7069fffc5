//! The other findings of a file that has a syntax error.

use crate::cuts::examples;
use crate::harness::{Editor, SERVICE, TYPES, list};

fn sorted(mut editor: Editor) -> Vec<String> {
    let mut codes = editor.codes();
    codes.sort();
    codes
}

#[test]
fn findings_in_other_lines_stay() {
    let faulty = SERVICE.replace("type: Base", "type: Bsae").replace("engine: postgres", "engine: postgres, port: x");
    for broken in
        ["properties: { url: \"a }", "properties\n        port: 1", " count: 2", "properties: [", "\tcount: 2"]
    {
        let found = sorted(Editor::new(&format!("{faulty}      {broken}\n")));
        assert_eq!(found, ["type-mismatch", "unknown-type", "yaml-syntax"], "{broken}");
    }
    let same_node = Editor::in_app("properties:\n  prot: 1\n  url: [\ncuont: 1");
    assert_eq!(sorted(same_node), ["unknown-keyname", "unknown-property", "yaml-syntax"]);
}

#[test]
fn a_first_key_without_its_colon_does_not_make_its_map_into_text() {
    assert_eq!(sorted(Editor::in_app("properties:\n  url a\n  port: 1")), ["yaml-syntax"]);
}

#[test]
fn a_finding_about_the_whole_graph_stays_if_it_was_there_before() {
    let counter = "tosca_definitions_version: scarpia_1_0\nnode_types:\n  A:\n    attributes:
      n: { type: integer, default: 0 }\n    events: { tick: {} }\n    handlers:\n      count:\n        event: tick
        action:\n        - set:\n            n: $(self.n + 1)\n  B:\n    description: Another.\n";
    let broken = counter.replace("Another.", "[");
    let mut editor = Editor::new(counter);
    assert_eq!(editor.codes(), ["lost-update"]);
    editor.set(&broken);
    assert_eq!(sorted(editor), ["lost-update", "yaml-syntax"]);
    assert_eq!(sorted(Editor::new(&broken)), ["yaml-syntax"]);
}

/// Breaks each line of some right files in turn. `SCARPIA_TEST_STRIDE=1` leaves out none.
#[test]
fn what_only_the_loss_of_a_line_causes_is_not_shown() {
    let stride = std::env::var("SCARPIA_TEST_STRIDE").map_or(61, |number| number.parse().unwrap());
    let slips: [fn(&str) -> String; 4] = [
        |line| format!("{line} ]: : ["),
        |line| line.replacen(':', "", 1),
        |line| format!(" {line}"),
        |line| line.replacen(": ", ": \"", 1),
    ];
    let whole = TYPES.to_owned() + SERVICE.split_once("types.yaml\n").unwrap().1;
    let mut faults = Vec::new();
    let mut tried = 0;
    for text in examples().into_iter().filter(|text| !text.contains('\r')).chain([whole]) {
        let mut editor = Editor::new(&text);
        let known = editor.codes();
        let lines: Vec<&str> = text.lines().collect();
        for case in (slips.len()..lines.len() * slips.len()).step_by(stride) {
            let (number, slip) = (case / slips.len(), slips[case % slips.len()]);
            let broken = slip(lines[number]);
            editor.set(&[&lines[..number], &[broken.as_str()], &lines[number + 1..]].concat().join("\n"));
            let published = editor.diagnostics("main.yaml").unwrap_or_default();
            let (syntax, others): (Vec<_>, Vec<_>) = list(&published).partition(|found| found["code"] == "yaml-syntax");
            // `check` also reports this one, of the expressions that an open quote has swallowed.
            let others = others.into_iter().filter(|found| found["code"] != "unquoted-expression");
            let is_new = |found: &&serde_json::Value| {
                found["range"]["start"]["line"] != number && !known.iter().any(|code| found["code"] == *code)
            };
            if !syntax.is_empty() {
                tried += 1;
                faults.extend(others.filter(is_new).map(|found| format!("{broken}\n  {}", found["message"])));
            }
        }
    }
    assert!(tried > 15, "{tried}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
