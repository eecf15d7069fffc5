//! Immutable fields inside attributes, and the codes of faults.

use scarpia_simulate::{Mode, What};

use crate::support::{File, simulate};

const SERVICE: &str = r#"
data_types:
  Status:
    properties:
      uid: { type: string, mutability: immutable, required: false }
      phase: { type: string, required: false }
  Lease:
    properties:
      holder: { type: string, required: false }
      renewals: { type: integer, mutability: mutable, required: false }
  Odd:
    properties:
      the validation `x`: { type: integer }
node_types:
  App:
    attributes:
      one: { type: Status }
      many: { type: list, entry_schema: Status }
      named: { type: map, entry_schema: Status }
      count: { type: integer, validation: $(value < 5) }
      odd: { type: Odd }
      lease: { type: Lease, mutability: immutable }
    events:
      one: { payload: { value: { type: Status, required: false } } }
      many: { payload: { value: { type: list, entry_schema: Status } } }
      named: { payload: { value: { type: map, entry_schema: Status } } }
      count: { payload: { value: { type: integer } } }
      odd: { payload: { value: { type: integer, required: false } } }
      lease: { payload: { value: { type: Lease } } }
    handlers:
      lease: { event: lease, action: [ set: { lease: $(event.value) } ] }
      one: { event: one, action: [ set: { one: $(event.value) } ] }
      many: { event: many, action: [ set: { many: $(event.value) } ] }
      named: { event: named, action: [ set: { named: $(event.value) } ] }
      count: { event: count, action: [ set: { count: $(event.value) } ] }
      odd: { event: odd, action: [ set: { odd: { the validation `x`: $(event.value) } } ] }
service_template:
  node_templates:
    app: { type: App }
"#;

/// The fault that comes of writing these values in turn, or nothing.
fn fault(attribute: &str, values: &[&str]) -> String {
    let send = |value: &&str| {
        let payload = if value.is_empty() { String::new() } else { format!(", payload: {{ value: {value} }}") };
        format!("- send: {{ to: app, event: {attribute}{payload} }}\n")
    };
    let steps = format!("template: s\nsteps:\n{}", String::from_iter(values.iter().map(send)));
    match &simulate(&[("s", File::Template(SERVICE))], &steps, Mode::Plain).trace.last().unwrap().what {
        What::Fault { code, message } => format!("{code} {}", message.split('`').nth(3).unwrap()),
        _ => String::new(),
    }
}

#[test]
fn an_immutable_field_is_written_once_whatever_holds_it() {
    assert_eq!(fault("one", &["{ phase: a }", "{ uid: u, phase: b }", "{ uid: u, phase: c }"]), "");
    for second in ["{ uid: v }", "{ phase: b }", ""] {
        assert_eq!(fault("one", &["{ uid: u }", second]), "write-to-immutable app[0].one.uid");
    }
    assert_eq!(fault("many", &["[ { phase: a } ]", "[ { uid: u }, { phase: a } ]", "[ { uid: u, phase: b } ]"]), "");
    for second in ["[ {}, { uid: v } ]", "[]"] {
        assert_eq!(fault("many", &["[ {}, { uid: u } ]", second]), "write-to-immutable app[0].many[1].uid");
    }
    assert_eq!(fault("named", &["{ a: { uid: u } }", "{ a: { uid: u }, b: { uid: v } }"]), "");
    assert_eq!(fault("named", &["{ a: { uid: u } }", "{ a: { uid: v } }"]), "write-to-immutable app[0].named[…].uid");
}

#[test]
fn a_field_of_an_immutable_attribute_keeps_the_mutability_that_it_states() {
    assert_eq!(fault("lease", &["{ holder: a, renewals: 1 }", "{ holder: a, renewals: 2 }"]), "");
    for first in ["{ holder: a }", "{ renewals: 1 }"] {
        assert_eq!(fault("lease", &[first, "{ holder: b }"]), "write-to-immutable app[0].lease.holder");
    }
}

#[test]
fn a_field_that_a_definition_refines_to_immutable_is_written_once() {
    const REFINED: &str = r#"
data_types:
  Status:
    properties:
      uid: { type: string }
interface_types:
  Probe:
    notifications:
      seen: {}
node_types:
  App:
    properties:
      status: { type: Status, required: false, mutability: mutable, properties: { uid: { mutability: immutable } } }
    interfaces:
      Probe:
        type: Probe
        notifications:
          seen: { outputs: { status: { type: Status, mapping: [ SELF, status ] } } }
service_template:
  node_templates:
    app: { type: App }
"#;
    let send = |uid| format!("- send: {{ to: app, event: Probe.seen, payload: {{ status: {{ uid: {uid} }} }} }}\n");
    let steps = format!("template: s\nsteps:\n{}{}", send("u"), send("v"));
    let outcome = simulate(&[("s", File::Template(REFINED))], &steps, Mode::Plain);
    let Some(What::Fault { code, message }) = outcome.trace.last().map(|it| &it.what) else { panic!("no fault") };
    assert_eq!(*code, "write-to-immutable");
    assert!(message.contains("`app[0].status.uid` is immutable"), "{message}");
}

#[test]
fn the_code_of_a_fault_does_not_depend_on_the_names_in_its_message() {
    assert_eq!(fault("count", &["5"]), "validation-failed app[0].count");
    assert_eq!(fault("odd", &[""]), "type-mismatch app[0].odd");
}
