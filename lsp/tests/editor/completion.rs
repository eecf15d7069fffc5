//! Completion in half-typed text.

use crate::harness::{Editor, SERVICE, apply, list, strings};

fn labels(mut editor: Editor) -> Vec<String> {
    strings(&editor.ask("completion")["items"], "label")
}

#[track_caller]
pub fn exactly(editor: Editor, expected: &[&str]) {
    assert_eq!(labels(editor), expected);
}

#[track_caller]
pub fn offers(editor: Editor, wanted: &[&str], unwanted: &[&str]) {
    let found = labels(editor);
    let is_offered = |label: &&str| found.iter().any(|own| own == label);
    assert!(wanted.iter().all(is_offered) && !unwanted.iter().any(is_offered), "{found:?}");
}

/// The text after choosing an item.
#[track_caller]
pub fn choose(mut editor: Editor, label: &str) -> String {
    let items = editor.ask("completion");
    let item = list(&items["items"]).find(|item| item["label"] == label).unwrap_or_else(|| panic!("{items}"));
    apply(&editor.text, [&item["textEdit"]].into_iter())
}

fn simple(lines: &str) -> Editor {
    Editor::new(&format!("tosca_definitions_version: tosca_simple_yaml_1_3\n{lines}"))
}

#[test]
fn keynames_are_those_of_the_dialect_that_are_not_yet_written() {
    let requirement = "node_types:\n  App:\n    requirements:\n      - host:\n          capability: Node\n          $0";
    offers(simple(requirement), &["node", "occurrences", "relationship"], &["capability", "count_range"]);
    offers(simple("top$0"), &["topology_template"], &["service_template", "tosca_definitions_version"]);
    offers(Editor::in_app("han$0\ncount: 1"), &["handlers", "rollout"], &["type", "count", "instance_count"]);
    assert!(choose(Editor::in_app("cou$0"), "count").ends_with("      count: "));
    assert!(choose(Editor::in_app("cou$0nt: 2"), "count").ends_with("      count: 2"));
}

#[test]
fn the_version_is_completed_and_other_yaml_is_left_alone() {
    for start in ["tosca$0", "$0", "# A comment.\n---\n$0\n"] {
        exactly(Editor::new(start), &["tosca_definitions_version"]);
    }
    assert_eq!(choose(Editor::new("$0"), "tosca_definitions_version"), "tosca_definitions_version: ");
    exactly(Editor::new("jobs: {}\n$0"), &[]);
    offers(Editor::new("tosca_definitions_version: $0"), &["tosca_2_0", "scarpia_1_0"], &[]);
    exactly(Editor::new("jobs:\n  $0"), &[]);
    exactly(Editor::in_app("# a comment $0"), &[]);
}

#[test]
fn types_are_of_the_right_kind_and_spelled_as_the_file_must() {
    exactly(Editor::new(&format!("{SERVICE}    new:\n      type: $0")), &["App", "Base", "Database"]);
    let prefixed = "tosca_definitions_version: tosca_2_0\nimports:\n- { url: types.yaml, namespace: t }\nnode_types:\n";
    exactly(Editor::new(&format!("{prefixed}  Mine:\n    derived_from: t:$0")), &["t:App", "t:Base", "t:Database"]);
    let property = format!("{prefixed}  Mine:\n    properties:\n      a: {{ type: $0");
    offers(Editor::new(&property), &["string", "t:Size"], &["t:App", "scalar-unit.size"]);
    let node = "topology_template:\n  node_templates:\n    a:\n      type: tosca.nodes.C$0\n";
    offers(simple(node), &["tosca.nodes.Compute"], &["tosca.capabilities.Compute"]);
}

#[test]
fn required_properties_come_first() {
    let node = format!("{SERVICE}    new:\n      type: Database\n      properties:");
    exactly(Editor::new(&format!("{node}\n        $0")), &["engine", "port", "disk"]);
    exactly(Editor::new(&format!("{node}\n        en$0\n        port: 1\n")), &["engine", "disk"]);
    exactly(Editor::new(&format!("{node} {{ port: 1, $0")), &["engine", "disk"]);
    exactly(Editor::in_app("properties:\n  limits:\n    $0"), &["rate", "burst"]);
    let host =
        "topology_template:\n  node_templates:\n    a:\n      type: Compute\n      capabilities:\n        host:\n";
    offers(simple(&format!("{host}          properties:\n            $0")), &["num_cpus", "mem_size"], &[]);
}

#[test]
fn values_are_those_that_the_type_allows() {
    let node = format!("{SERVICE}    new:\n      type: Database\n      properties:\n        ");
    exactly(Editor::new(&format!("{node}engine: $0")), &["postgres", "mysql"]);
    exactly(Editor::new(&format!("{node}engine: \"po$0")), &["postgres", "mysql"]);
    exactly(Editor::new(&format!("{node}disk: 4 $0")), &["B", "kB"]);
    assert!(choose(Editor::new(&format!("{node}disk: 4k$0")), "4 kB").ends_with("disk: 4 kB"));
    exactly(Editor::in_app("handlers:\n  h:\n    concurrency: $0"), &["concurrent", "serial"]);
    let input = "topology_template:\n  inputs:\n    a:\n      type: string\n      constraints:\n";
    exactly(simple(&format!("{input}      - valid_values: [ x, y ]\n      default: $0")), &["x", "y"]);
    offers(simple(&format!("{input}      - $0")), &["valid_values", "pattern"], &[]);
}

#[test]
fn imports_offer_files_folders_and_profiles() {
    let importing = |line: &str| {
        let editor = Editor::new(&format!("tosca_definitions_version: tosca_2_0\nimports:\n{line}"));
        editor.write("more/extra.yaml", "");
        editor.write("notes.txt", "");
        editor
    };
    exactly(importing("- url: $0"), &["more/", "types.yaml"]);
    offers(importing("- $0"), &["url", "profile", "more/", "types.yaml"], &["notes.txt", "main.yaml"]);
    assert!(choose(importing("- $0"), "types.yaml").ends_with("imports:\n- types.yaml"));
    offers(importing("- url: types.yaml\n  $0"), &["namespace"], &["types.yaml"]);
    exactly(importing("- ty$0"), &["more/", "types.yaml"]);
    assert!(choose(importing("- more/e$0"), "extra.yaml").ends_with("- more/extra.yaml"));
    offers(importing("- profile: $0"), &["org.oasis-open.simple:2.0"], &[]);
}

#[test]
fn functions_and_their_paths() {
    let url = |value: &str| Editor::in_app(&format!("properties:\n  url: {value}"));
    offers(url("{ $$0"), &["$get_input", "$concat"], &[]);
    assert!(choose(url("$g$0"), "$get_input").ends_with("url: { \\$get_input: $1 }"));
    exactly(url("{ $get_input: $0 }"), &["zone"]);
    exactly(url("{ $get_property: [ $0"), &["SELF", "other", "db", "app"]);
    offers(url("{ $get_property: [ db, $0 ] }"), &["engine", "CAPABILITY"], &["address", "url"]);
    offers(url("{ $get_attribute: [ SELF, RELATIONSHIP, database, TARGET, $0 ] }"), &["address"], &["url"]);
    exactly(url("{ $get_property: [ SELF, RELATIONSHIP, $0 ] }"), &["database"]);
    exactly(url("{ $get_property: [ db, CAPABILITY, $0 ] }"), &["sql"]);
    offers(url("\n    $get_property:\n    - db\n    - e$0"), &["engine"], &["url"]);
    let output = "topology_template:\n  node_templates:\n    a: { type: Compute }\n  outputs:\n    o:\n      value: ";
    offers(simple(&format!("{output}{{ get_attribute: [ a, $0")), &["public_address", "host"], &[]);
    offers(simple(&format!("{output}{{ get$0")), &["get_input", "get_attribute"], &["$get_input"]);
}

#[test]
fn names_inside_an_expression() {
    let url = |value: &str| Editor::in_app(&format!("properties:\n  url: {value}"));
    offers(url("$($0"), &["self", "inputs", "nodes", "length"], &["event"]);
    offers(url("$(self.$0"), &["port", "limits", "requirements"], &["engine"]);
    offers(url("$(\"x\" + self.requirements.database.target.a$0)"), &["address", "engine"], &["url"]);
    exactly(url("$(if self.requirements.$0"), &["database"]);
    exactly(url("$(self.limits.$0)"), &["burst", "rate"]);
    exactly(url("\"$(inputs.$0"), &["zone"]);
    exactly(url("$(nodes.$0)"), &["other", "db", "app"]);
    exactly(url(">-\n    $(\"a\" +\n    inputs.$0)"), &["zone"]);
    offers(Editor::in_app("properties: { url: $(nodes.db[0].$0) }"), &["address"], &[]);
}

#[test]
fn the_keywords_of_an_expression_are_those_that_can_stand_there() {
    let url = |value: &str| Editor::in_app(&format!("properties:\n  url: $({value}"));
    for start in ["$0", "if $0", "if true then $0", "true and $0", "length($0"] {
        offers(url(start), &["if", "not", "true", "self"], &["then", "else", "and", "or", "in"]);
    }
    offers(url("self.port > $0"), &["self", "if"], &["not", "then"]);
    offers(url("self.port - $0"), &["self"], &["and"]);
    exactly(url("self.port $0"), &["and", "or", "in"]);
    exactly(url("if self.url == 'else' t$0"), &["then", "and", "or", "in"]);
    exactly(url("if (true $0"), &["and", "or", "in"]);
    exactly(url("if true then length(self.url) $0"), &["else", "and", "or", "in"]);
    exactly(url("if true then 'a' else 'b' $0"), &["and", "or", "in"]);
    exactly(url("if self.port > 4 $0"), &["B", "kB", "then", "and", "or", "in"]);
}

#[test]
fn every_built_in_function_is_described() {
    let output = "topology_template:\n  outputs:\n    o:\n      value: { get$0";
    for mut editor in [Editor::in_app("properties:\n  url: { $$0"), simple(output)] {
        let found = editor.ask("completion");
        let bare: Vec<_> = list(&found["items"]).filter(|item| !item["documentation"].is_string()).collect();
        assert!(bare.is_empty() && list(&found["items"]).count() >= 9, "{bare:?}");
    }
}

#[test]
fn handlers_offer_events_operations_and_attributes() {
    let handler = |lines: &str| Editor::in_app(&format!("handlers:\n  h:\n    {}", lines.replace('\n', "\n    ")));
    offers(handler("event: $0"), &["moved", "Health.probed", "created"], &[]);
    offers(handler("event: { changed: self.$0 }"), &["port", "url"], &[]);
    exactly(handler("event: moved\ncondition: $(event.$0"), &["to"]);
    exactly(handler("event: moved\naction:\n- call_operation: $0"), &["Health.probe"]);
    exactly(handler("event: moved\naction:\n- set:\n    $0"), &["interfaces.Health.status"]);
    offers(handler("event: moved\naction:\n- $0"), &["set", "emit", "call_operation"], &[]);
}

#[test]
fn a_requirement_offers_only_the_targets_that_can_fulfil_it() {
    exactly(Editor::in_app("requirements:\n- $0"), &["database"]);
    exactly(Editor::in_app("requirements:\n- database: $0"), &["db"]);
    exactly(Editor::in_app("requirements:\n- database:\n    node: d$0"), &["db"]);
    let filter = "node_filter: $(target.engine == \"mysql\")";
    exactly(Editor::in_app(&format!("requirements:\n- database:\n    node: $0\n    {filter}")), &[]);
}

#[test]
fn filters_and_mappings_name_the_members_of_their_node() {
    let nodes =
        "topology_template:\n  node_templates:\n    vm: { type: Compute }\n    db:\n      type: tosca.nodes.DBMS\n";
    let filter =
        "      requirements:\n      - host:\n          node_filter:\n            capabilities:\n            - ";
    offers(simple(&format!("{nodes}{filter}$0")), &["host", "os"], &[]);
    offers(simple(&format!("{nodes}{filter}host: {{ properties: [ {{ $0")), &["num_cpus"], &[]);
    let mapping = "  substitution_mappings:\n    node_type: Compute\n    capabilities:\n      host: [ ";
    exactly(simple(&format!("{nodes}{mapping}$0")), &["vm", "db"]);
    offers(simple(&format!("{nodes}{mapping}vm, $0 ]")), &["host", "os"], &["vm"]);
    exactly(Editor::in_app("rollout:\n  pause: 3 $0"), &["ms", "s", "m", "h"]);
}

#[test]
fn a_snippet_writes_a_node_with_its_required_properties() {
    let text = choose(Editor::new(&format!("{SERVICE}    $0")), "Database");
    assert!(text.ends_with("    ${1:database}:\n  type: Database\n  properties:\n    engine: ${2:postgres}"), "{text}");
}

#[test]
fn mistakes_elsewhere_in_the_file_do_not_matter() {
    let broken = SERVICE.replace("{ type: Base }", "{ type: [ Base").replace("  inputs:", "  oops\n  inputs:");
    exactly(Editor::new(&format!("{broken}      properties:\n        $0\n  \"open")), &["port", "url", "limits"]);
    exactly(
        Editor::new(&format!("{SERVICE}      properties:\n        $0\n").replace('\n', "\r\n")),
        &["port", "url", "limits"],
    );
}
