//! Past a limit comes one located error that says how to raise it, and raising it works.

use crate::harness::{Outcome, Sandbox};

const TYPES: &str = "\
tosca_definitions_version: tosca_2_0
capability_types: { Port: { properties: { room: { type: integer, default: 1 } } } }
relationship_types: { Uses: {} }
node_types:
  Box:
    properties:
      text: { type: string, required: false }
      items: { type: list, required: false }
      word: { type: string, required: false, validation: { $matches: [$value, '^[ab]*a[ab]{9}$'] } }
    capabilities: { port: Port }
    requirements: [{ peer: { capability: Port, relationship: Uses } }]
";

/// Templates `n0` to `nCOUNT`, each with properties made of those of the next, `NEXT`.
fn chain(count: usize, properties: &str, last: &str) -> String {
    let node = |at: usize, properties: &str| format!("    n{at}: {{ type: Box, properties: {{ {properties} }} }}\n");
    let links = (0..count).map(|at| node(at, &properties.replace("NEXT", &format!("n{}", at + 1))));
    links.chain([node(count, last)]).collect()
}

#[track_caller]
fn is_guarded(limit: &str, low: usize, high: usize, nodes: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", "tosca_definitions_version: tosca_2_0\n").write("b.yaml", sandbox.read("a.yaml"));
    sandbox
        .write("main.yaml", format!("{TYPES}imports: [a.yaml, b.yaml]\nservice_template:\n  node_templates:\n{nodes}"));
    let findings = sandbox.findings(&format!("main.yaml --limit {limit}={low}"));
    assert!(
        matches!(&findings[..], [only] if only.starts_with("main.yaml:") && only.ends_with("error limit-exceeded")),
        "{findings:?}"
    );
    sandbox
        .run(&format!("compile main.yaml -o ir.json --limit {limit}={low}"))
        .exits(1)
        .says(&format!("--limit {limit}=NUMBER"));
    assert!(!sandbox.path("ir.json").exists());
    sandbox.run(&format!("compile main.yaml -o ir.json --limit {limit}={high}")).exits(0);
    sandbox.run("verify ir.json").exits(0);
}

#[test]
fn nesting() {
    is_guarded("nesting", 20, 40, &chain(0, "", &format!("items: {}{}", "[".repeat(20), "]".repeat(20))));
    is_guarded("nesting", 20, 40, &chain(30, "items: [{ $get_property: [NEXT, items] }]", "items: []"));
}

#[test]
fn alias_expansion() {
    is_guarded("alias-expansion", 10, 100, &chain(0, "", "items: [&a [1, 2, 3], *a , *a , *a ]"));
    is_guarded("alias-expansion", 10, 100, &chain(0, "", &format!("items: [&a {}, *a ]", "x".repeat(1000))));
}

#[test]
fn imports() {
    is_guarded("imports", 1, 2, &chain(0, "", ""));
}

#[test]
fn instances_and_relationships() {
    let nodes = "    a: { type: Box, count: 5 }\n    b: { type: Box, count: 5, requirements: [{ peer: { node: a, count: 5 } }] }\n";
    is_guarded("instances", 9, 10, nodes);
    is_guarded("relationships", 24, 25, nodes);
}

#[test]
fn value_size() {
    let doubled = "text: { $concat: [{ $get_property: [NEXT, text] }, { $get_property: [NEXT, text] }] }";
    is_guarded("value-size", 1000, 5000, &chain(10, doubled, "text: ab"));
    let joined = format!("text: {{ $join: [[{}], {}] }}", "a,".repeat(40), "x".repeat(100));
    is_guarded("value-size", 1000, 5000, &chain(0, "", &joined));
}

#[test]
fn value_chain() {
    is_guarded("value-chain", 10, 30, &chain(20, "text: { $get_property: [NEXT, text] }", "text: a"));
}

#[test]
fn pattern_cost() {
    is_guarded("pattern-cost", 10, 100_000, &chain(0, "", ""));
    is_guarded("pattern-cost", 100_000, 1_000_000, &chain(0, "", &format!("word: {}", "a".repeat(20_000))));
    let backtracks = format!("items: [{{ $matches: [{}, '^(a*)*(?=b)\\1$'] }}]", "a".repeat(11));
    is_guarded("pattern-cost", 100_000, 100_000_000, &chain(0, "", &backtracks));
}

#[test]
fn costly_matches_count_together_and_a_repeated_one_counts_once() {
    let matches = |ends: &[u8]| {
        let calls = ends.iter().map(|end| format!("{{ $matches: [{}{end}, '[ab]{{100}}c'] }}", "a".repeat(2_000)));
        chain(0, "", &format!("items: [{}]", Vec::from_iter(calls).join(", ")))
    };
    is_guarded("pattern-cost", 250_000, 400_000, &matches(&[1, 2, 3, 4, 5, 6]));
    let sandbox = Sandbox::new();
    sandbox.write("main.yaml", format!("{TYPES}service_template:\n  node_templates:\n{}", matches(&[1; 6])));
    sandbox.run("compile main.yaml --limit pattern-cost=250000").exits(0);
}

#[test]
fn a_raised_pattern_cost_holds_in_every_phase() {
    let sandbox = Sandbox::new();
    let text = TYPES.replace("^[ab]*a[ab]{9}$", "[ab]{1,4000}c|a");
    let nodes = chain(0, "", &format!("word: {}", "a".repeat(30_000)));
    sandbox.write("main.yaml", format!("{text}service_template:\n  node_templates:\n{nodes}"));
    sandbox.run("compile main.yaml").exits(1).says("--limit pattern-cost=NUMBER");
    sandbox.run("compile main.yaml -o ir.json --limit pattern-cost=200000000").exits(0);
    sandbox.run("verify ir.json").exits(1).says("--limit pattern-cost=NUMBER");
    sandbox.run("verify ir.json --limit pattern-cost=200000000").exits(0);
}

/// With the square of these counts, each would be far past the limit.
#[test]
fn choosing_targets_takes_linear_work() {
    let equal = "node_filter: { $equal: [{ $get_property: [SELF, TARGET, text] }, a] }";
    let refusing = "node_filter: { $has_prefix: [{ $get_property: [SELF, TARGET, text] }, b] }, optional: true";
    let allocating = format!("{equal}, allocation: {{ room: 1 }}");
    for assignment in [equal, refusing, &allocating] {
        let nodes = format!(
            "    a: {{ type: Box, count: 500, properties: {{ text: a }}, requirements: [{{ peer: {{ {assignment} }} }}] }}\n"
        );
        is_guarded("work", 1_000, 50_000, &nodes);
    }
}

#[test]
fn a_chain_of_reads_takes_linear_work() {
    is_guarded("work", 1_000, 50_000, &chain(3_000, "text: { $get_property: [NEXT, text] }", "text: a"));
}

#[test]
fn work() {
    is_guarded("work", 5_000, 100_000, "    a: { type: Box, count: 2000 }\n");
    let long = format!("    a: {{ type: Box, count: 100, properties: {{ text: {} }} }}\n", "x".repeat(4000));
    is_guarded("work", 5_000, 100_000, &long);
    let filter = "{ $equal: [{ $length: [{ $get_property: [SELF, TARGET, items] }] }, { $sum: [$node_index, 2] }] }";
    let searching = format!(
        "    a: {{ type: Box, count: 50, properties: {{ items: [1] }}, \
         requirements: [{{ peer: {{ node_filter: {filter}, optional: true }} }}] }}\n"
    );
    is_guarded("work", 5_000, 100_000, &searching);
}

#[test]
fn the_calls_in_a_comprehension_count_by_the_size_of_their_values() {
    let sandbox = Sandbox::new();
    let check = |value: &str| {
        let text = "x".repeat(1 << 20);
        let few = format!("{:?}", Vec::from_iter(0..20));
        let service = format!(
            "tosca_definitions_version: scarpia_1_1
node_types: {{ Box: {{ properties: {{ text: {{ type: string }}, few: {{ type: list, entry_schema: integer }} }} }} }}
service_template: {{ node_templates: {{ box: {{ type: Box, properties: {{ text: {text}, few: {few} }} }} }} }}
"
        );
        let select = format!("length([[{value} for b in self.few] for a in self.few])");
        Outcome::of(&mut sandbox.write("main.yaml", service).command(&["query", "main.yaml", "--select", &select]))
    };
    check("concat(self.text, a, b)").exits(2).says("the comprehensions build more than 268435456 bytes");
    check("[concat(self.text, a, b)]").exits(2).says("the comprehensions build more than 268435456 bytes");
    // What is built and dropped again takes no room, and nor does what is shared.
    check("concat(self.text, a, b) == \"\"").exits(0);
    check("[[concat(self.text, a, b)], [\"a\"]][1]").exits(0);
    check("[self.text, \"a\"][a * b * 0]").exits(0);
    check("[contains(self.text, \"x\") for c in self.few if a + b + c >= 0]")
        .exits(2)
        .says("more than 4294967296 bytes");
}

#[test]
fn a_query_does_not_print_a_shared_value_without_end() {
    let many = format!("{:?}", Vec::from_iter(0..100));
    let query = |bytes: usize| {
        let text = "x".repeat(bytes);
        let service = format!(
            "tosca_definitions_version: scarpia_1_1
node_types: {{ Box: {{ attributes: {{ text: {{ type: string }} }}, properties: {{ many: {{ type: list }} }} }} }}
service_template:
  node_templates: {{ a: {{ type: Box, attributes: {{ text: {text} }}, properties: {{ many: {many} }} }} }}
  outputs: {{ square: {{ value: '$([[nodes.a.text for x in nodes.a.many] for y in nodes.a.many])' }} }}
"
        );
        Sandbox::new().write("main.yaml", service).run("query main.yaml --select outputs.square")
    };
    query(1).exits(0);
    query(30_000).exits(2).says("the value has 256 MiB or more");
}

#[test]
fn a_comprehension_counts_by_the_size_of_its_result() {
    let entries: Vec<String> = (0..1_500).map(|number| format!("key{number}: {number}")).collect();
    let service = |value: &str| {
        format!(
            "tosca_definitions_version: scarpia_1_1
service_template:
  inputs: {{ m: {{ type: map, entry_schema: integer, default: {{ {} }} }} }}
  node_templates: {{}}
  outputs: {{ result: {{ value: '$({value})' }} }}
",
            entries.join(", ")
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("main.yaml", service("sum([inputs.m[k] for k in keys(inputs.m)])"));
    assert!(sandbox.run("compile main.yaml").exits(0).stdout.contains("1124250"));
    // With an input that stays open, the lookups are left to run time.
    let open = service("sum([inputs.m[k] * inputs.n for k in keys(inputs.m)])");
    sandbox.write("main.yaml", open.replace("inputs: { m:", "inputs: { n: { type: integer }, m:"));
    sandbox.run("compile main.yaml --defer n").exits(0);
    sandbox.write("main.yaml", service("[inputs.m for k in keys(inputs.m)]"));
    sandbox.run("compile main.yaml").exits(1).says("value-size");
}
