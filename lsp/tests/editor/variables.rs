//! What `scarpia_1_1` adds to expressions: variables, states, the keys of entries, and fields that events share.

use crate::completion::{choose, exactly, offers};
use crate::harness::Editor;
use crate::hover::says;
use crate::navigation::{places, rename};
use crate::overview::tokens;

const FLEET: &str = "tosca_definitions_version: scarpia_1_1
capability_types: { Work: {} }
relationship_types:
  Uses: { properties: { weight: { type: integer, default: 1 } } }
data_types:
  Port: { properties: { number: { type: integer } } }
node_types:
  Worker:
    capabilities: { work: Work }
    properties:
      ports: { type: list, entry_schema: Port, default: [] }
      size: { type: string, default: small, validation: { $valid_values: [ $value, [ small, large ] ] } }
    attributes:
      load: { type: float }
      members: { type: map, entry_schema: float, default: {} }
      phase: { type: string, default: idle, transitions: { idle: [ busy ], busy: [] } }
    events:
      ping: { payload: { who: { type: string } } }
      pong: { payload: { who: { type: string } } }
      other: { payload: { who: { type: string } } }
    handlers:
      note:
        event: [ ping, pong ]
        concurrency: serial
        action:
        - set:
            members[event.who]: 1.0
  Balancer:
    requirements: [ { backend: { capability: Work, node: Worker, relationship: Uses } } ]
    invariants:
      light: $(true)
service_template:
  node_templates:
    front: { type: Balancer, requirements: [ { backend: { node: w, count: 2 } } ] }
    w: { type: Worker, count: 2 }
";

fn output(value: &str) -> Editor {
    Editor::new(&format!("{FLEET}  outputs:\n    o:\n      value: {value}\n"))
}

fn invariant(value: &str) -> Editor {
    Editor::new(&FLEET.replace("$(true)", value))
}

fn set(entry: &str) -> Editor {
    Editor::new(&FLEET.replace("members[event.who]: 1.0", entry))
}

#[test]
fn a_variable_completes_as_what_it_stands_for() {
    for value in [
        "$([x.$0 for x in nodes.w[*]])",
        "$([x.lo$0ad for x in nodes.w[*] if x.load > 0.0])",
        "$([1 for x in nodes.w[*] if x.$0 > 0.0])",
        "$([x for x in nodes.w[*] if x.$0",
        "$([ceil(x.$0 for x in nodes.w[*]])",
        "'$([{a: \"] for\", b: x.$0} for x in nodes.w[*]])'",
        "$([[p for p in x.$0] for x in nodes.w[*]])",
        "$([[x.$0 for x in nodes.w[*]] for x in [1]])",
        "$([nodes.w[0].$0 for x in nodes.])",
        ">-\n        $([x.$0\n        for x in nodes.w[*]])",
        ">-\n        $([1 for x in nodes.w[*]\n        if x.$0])",
    ] {
        println!("{value}");
        offers(output(value), &["load", "ports", "capabilities"], &["weight", "target"]);
    }
    exactly(output("$([[x.$0 for x in x.ports] for x in nodes.w[*]])"), &["number"]);
    exactly(output("$([x for x in nodes.w[*]] + x.$0)"), &[]);
    offers(invariant("$(all([t.$0 < 3.0 for t in self.requirements.backend]))"), &["load", "weight", "target"], &[]);
    offers(invariant("$(all([t.target.$0 for t in self.requirements.backend]))"), &["load"], &["weight"]);
}

#[test]
fn a_variable_is_offered_only_in_its_scope() {
    offers(output("$([$0 for x in nodes.w[*]])"), &["x"], &[]);
    offers(output("$([[1 for y in $0] for x in nodes.w[*]])"), &["x"], &["y"]);
    offers(output("$([x for x in nodes.w[*]] + $0)"), &["nodes"], &["x"]);
}

#[test]
fn a_variable_shows_its_own_type() {
    says(output("$([$0x.load for x in nodes.w[*]])"), &["variable x: Worker\n"]);
    says(output("$([1 for $0p in nodes.w[0].ports])"), &["variable p: Port\n"]);
    says(output("$([x.lo$0ad for x in nodes.w[*]])"), &["attribute load: float"]);
    let over_targets = invariant("$(all([$0t.load < 3.0 for t in self.requirements.backend]))");
    says(over_targets, &["variable t: Worker\n", "relationship: `Uses`"]);
}

#[test]
fn a_variable_has_a_definition_and_references() {
    let nested = || output("$([[x for x in $0x.ports] for x in nodes.w[*]])");
    let definition = "main.yaml: value: $([[x for x in x.ports] for «x» in nodes.w[*]])";
    assert_eq!(places(nested(), "definition"), [definition]);
    let usage = "main.yaml: value: $([[x for x in «x».ports] for x in nodes.w[*]])";
    assert_eq!(places(nested(), "references"), [usage, definition]);
}

#[test]
fn a_variable_is_renamed_in_its_scope() {
    for (old, new) in [
        ("$([$0x.load for x in nodes.w[*] if x.load > 0.0])", "$([y.load for y in nodes.w[*] if y.load > 0.0])"),
        ("$([1 for $0x in [1]] + [x for x in [2]])", "$([1 for y in [1]] + [x for x in [2]])"),
        ("$([[x for x in x.ports] for $0x in nodes.w[*]])", "$([[x for x in y.ports] for y in nodes.w[*]])"),
        ("$([[y for y in x.ports] for $0x in nodes.w[*]])", "$([[y for y in y.ports] for y in nodes.w[*]])"),
        ("'$([{x: \"x\"} for $0x in [\"a\"]])'", "'$([{y: \"x\"} for y in [\"a\"]])'"),
    ] {
        assert_eq!(rename(&mut output(old), "y", ["main.yaml"]), Ok([output(new).text]));
    }
}

#[test]
fn a_rename_captures_nothing() {
    for value in [
        "$([[x + y for y in [1]] for $0x in [2]])",
        "$([[x + y for $0x in [1]] for y in [2]])",
        "'$([{y: x} for $0x in [\"a\"]])'",
    ] {
        assert!(rename(&mut output(value), "y", []).unwrap_err().contains("would change its meaning"), "{value}");
    }
    for name in ["self", "if", "a.b"] {
        assert!(rename(&mut output("$([$0x for x in [1]])"), name, []).unwrap_err().contains("would have an error"));
    }
}

#[test]
fn the_key_of_an_entry_completes_as_an_expression() {
    for entry in [
        "members[event.$0]: 1.0",
        "members[event.w$0ho]: 1.0",
        "members[event.$0]",
        "members[event.$0",
        "'members[event.$0]'",
    ] {
        println!("{entry}");
        exactly(set(entry), &["who"]);
    }
    offers(set("members[$0]: 1.0"), &["event", "self"], &["load"]);
    offers(set("mem$0: 1.0"), &["members"], &["event"]);
}

#[test]
fn states_and_valid_values_are_offered() {
    for value in [
        "$([1 for x in nodes.w[*] if x.load > 0.0 and x.phase == \"$0\"])",
        "$([x.phase != 'i$0' for x in nodes.w[*]])",
        "$(nodes.w[0].phase in [\"idle\", \"$0\"])",
        "\"$(nodes.w[0].phase == \\\"$0\\\")\"",
        "$(nodes.w[0].phase == \"$0",
    ] {
        println!("{value}");
        exactly(output(value), &["busy", "idle"]);
    }
    exactly(output("$(nodes.w[0].size == \"$0\")"), &["large", "small"]);
    exactly(output("$(nodes.w[0].phase + \"$0\")"), &[]);
    exactly(set("phase: $0"), &["idle", "busy"]);
    exactly(set("load: $(if self.phase == \"$0\" then 1.0 else 2.0)"), &["busy", "idle"]);
}

#[test]
fn valid_values_are_offered_in_every_form_of_comparison() {
    offers(output("$(nodes.w[0].size == $0)"), &["\"large\"", "\"small\"", "nodes"], &[]);
    assert!(choose(output("\"$(nodes.w[0].phase != $0)\""), "'busy'").contains("!= 'busy')"));
    assert!(choose(output("$(nodes.w[0].size in [ la$0"), "\"large\"").contains("in [ \"large\""));
    exactly(output("{ $equal: [ { $get_property: [ w, 0, size ] }, $0 ] }"), &["small", "large"]);
    offers(
        output("{ $valid_values: [ { $get_property: [ w, 0, size ] }, [ $0 ] ] }"),
        &["large", "small"],
        &["$concat"],
    );
}

#[test]
fn a_variable_has_a_token() {
    let tokens = tokens(output("$([each.load for each in nodes.w[*]])"));
    let (variable, declaration) = (3, 1);
    let own: Vec<_> = tokens.iter().filter(|token| token.0 == "each").map(|token| (token.1, token.2)).collect();
    assert_eq!(own, [(variable, 0), (variable, declaration)]);
}

#[test]
fn duration_has_a_hover() {
    let typed = FLEET.replace("load: { type: float }", "load: { type: float }\n      grace: { type: dur$0ation }");
    says(Editor::new(&typed), &["data type duration", "length of time", "ms, s"]);
    says(Editor::new(&FLEET.replace("entry_schema: float", "entry_schema: fl$0oat")), &["data type float"]);
}

#[test]
fn a_field_that_a_handler_reads_is_renamed_in_all_its_events() {
    let expected = FLEET.replace("who", "peer").replace("other: { payload: { peer", "other: { payload: { who");
    for before in ["ping: { payload: { ", "pong: { payload: { ", "members[event."] {
        let mut editor = Editor::new(&FLEET.replace(before, &format!("{before}$0")));
        assert_eq!(rename(&mut editor, "peer", ["main.yaml"]), Ok([expected.clone()]));
    }
}
