//! A value that is no state of an attribute's `transitions`: in a snapshot, across an update, and in an expectation.

use scarpia_grammar::Code;
use serde_json::json;

use crate::support::{File, compile, observed, passes, read};

const SERVICE: &str = r#"tosca_definitions_version: scarpia_1_1
node_types:
  Db:
    attributes:
      phase: { type: string, default: new, transitions: { new: [ up ], up: [] } }
    events: { started: {} }
    handlers:
      start: { event: started, action: [ set: { phase: up } ] }
service_template:
  node_templates:
    db: { type: Db, count: 2 }
"#;

#[test]
fn a_snapshot_holds_only_states() {
    for (phase, count) in [("up", 0), ("zzz", 1)] {
        let mut bytes = Vec::new();
        observed(SERVICE, json!({ "db[0]": { "attributes": { "phase": phase } } })).write_json(&mut bytes).unwrap();
        assert_eq!(scarpia_ir::verify(&bytes).len(), count, "{phase}");
    }
}

#[test]
fn an_update_keeps_a_state_only_if_the_new_table_has_it() {
    let renamed = SERVICE.replace(" up", " live");
    let longer = SERVICE.replace("up: []", "up: [ down ], down: []");
    let snapshot = observed(SERVICE, json!({ "db[0]": { "attributes": { "phase": "up" } } }));
    for (next, phase) in [(&renamed, "new"), (&longer, "up")] {
        let plan = scarpia_plan::plan(Some(&snapshot), Some(&compile(next)), &Default::default()).unwrap();
        assert_eq!(plan.to_text(false).contains("phase loses its value"), phase == "new");
        let steps = format!(
            "template: s
steps:
- send: {{ to: 'db[0]', event: started }}
- update: {{ template: next }}
- expect: $(nodes.db[0].phase == '{phase}')"
        );
        passes(&[("s", File::Template(SERVICE)), ("next", File::Template(next))], &steps);
    }
}

#[test]
fn an_expectation_compares_only_with_states() {
    for test in [
        "nodes.db[0].phase != 'STATE'",
        "'STATE' == nodes.db[1].phase",
        "not (nodes.db[0].phase in ['new', 'STATE'])",
        "'STATE' in nodes.db[*].phase",
        "nodes.db[*].phase != ['new', 'STATE']",
        "all([d.phase != 'STATE' for d in nodes.db[*]])",
    ] {
        for (state, expected) in [("up", vec![]), ("upp", vec![Code::InvalidTransition])] {
            let text = format!("template: s\nsteps:\n- expect: $({})", test.replace("STATE", state));
            let (_, diagnostics) = read(&[("s", File::Template(SERVICE))], &text);
            assert_eq!(Vec::from_iter(diagnostics.iter().map(|it| it.code)), expected, "{text}");
        }
    }
}
