//! The compiler's view and the simulator's agree, on random services: a handler touches only what the IR lists for it,
//! and a slot that is not `mutable` keeps its value once it has one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Write;

use scarpia_ir::{Ir, Mutability, Node, Ref, Slot};
use scarpia_simulate::{Mode, Record, What};

use crate::support::{Dice, File, compile, for_seeded_cases, simulate, story};

const NODES: usize = 4;

const COMMON: &str = "
capability_types:
  Port:
    attributes:
      load: { type: integer, default: 0 }
relationship_types:
  Uses: {}
interface_types:
  Care:
    attributes:
      score: { type: integer, default: 1 }
    operations:
      measure:
        inputs:
          hint: { type: integer, required: false }
        outputs:
          result: { type: integer }
node_types:
  Base:
    properties:
      fixed: { type: integer, mutability: immutable }
      tuned: { type: integer, mutability: configurable }
      copied: { type: integer, mutability: configurable, required: false }
      inferred: { type: integer, required: false }
      live: { type: integer, mutability: mutable, required: false }
    attributes:
      a: { type: integer, default: 0 }
      b: { type: integer }
      c: { type: integer, default: 2 }
      measured: { type: integer }
      once: { type: integer, mutability: immutable }
    capabilities:
      port: Port
    requirements:
    - peer: { capability: Port, node: Base, relationship: Uses, count_range: [ 0, 1 ] }
    events:
      poked:
        payload:
          by: { type: integer }
    interfaces:
      Care:
        type: Care
        operations:
          measure:
            inputs:
              hint: $(self.c + self.tuned)
            outputs:
              result: [ SELF, measured ]
service_template:
  inputs:
    knob: { type: integer, default: 1 }
  node_templates:
";

const SLOTS: [&str; 12] = [
    "a",
    "b",
    "c",
    "measured",
    "once",
    "fixed",
    "tuned",
    "copied",
    "inferred",
    "live",
    "capabilities.port.load",
    "interfaces.Care.score",
];

fn sum(dice: &mut Dice, owners: &[String], slots: &[&str]) -> String {
    let terms = (0..=dice.below(2)).map(|_| format!("{}.{}", dice.pick(owners), dice.pick(slots)));
    format!("{} + {}", terms.collect::<Vec<_>>().join(" + "), dice.below(3))
}

/// Data and events flow only towards later nodes, and from `a` to the other attributes, so that every run settles.
fn node(dice: &mut Dice, at: usize) -> String {
    let mut earlier: Vec<String> = (0..at).map(|other| format!("nodes.n{other}")).collect();
    let mut text = format!("    n{at}:\n      type: Base\n");
    let requirement = match dice.below(3) {
        _ if at == 0 => None,
        0 => Some(format!("n{}", dice.below(at))),
        1 => Some(format!(
            "{{ node: Base, node_filter: \"$(target.fixed < {at} and target.a % 2 == {})\" }}",
            dice.below(2)
        )),
        _ => None,
    };
    let _ = write!(text, "      properties:\n        fixed: {at}\n        tuned: $(inputs.knob + {})\n", dice.below(3));
    if at > 0 {
        let _ = writeln!(text, "        copied: $({})", sum(dice, &earlier, &["once", "fixed", "tuned", "copied"]));
        earlier.extend(requirement.iter().map(|_| "self.requirements.peer.target".to_owned()));
        let _ = writeln!(text, "        inferred: $({})", sum(dice, &earlier, &SLOTS));
        let _ = writeln!(text, "        live: $({})", sum(dice, &earlier, &SLOTS));
    }
    text.extend(requirement.map(|it| format!("      requirements:\n      - peer: {it}\n")));
    let mut owners: Vec<String> = (0..NODES).map(|other| format!("nodes.n{other}")).collect();
    owners.extend(earlier.iter().cloned().chain(["self".to_owned(), "self".to_owned()]));
    let _ = write!(
        text,
        "      handlers:\n        name:\n          event: poked\n          condition: $(self.once == null)\n          \
         action:\n          - set:\n              once: $(event.by + self.a)\n"
    );
    for number in 0..=dice.below(3) {
        let watched = earlier.iter().map(|owner| format!("{{ changed: {owner}.c }}"));
        let events = ["poked", "poked", "{ changed: self.a }", "{ linked: peer }", "{ changed: self.live }"];
        let events: Vec<String> = events.into_iter().map(String::from).chain(watched).collect();
        let event = if number == 0 { "poked" } else { dice.pick(&events) };
        let _ = write!(text, "        h{number}:\n          event: {event}\n");
        if dice.below(3) == 0 {
            let _ = writeln!(text, "          condition: $({} != 3)", sum(dice, &owners, &SLOTS));
        }
        text.push_str("          action:\n");
        for _ in 0..=dice.below(3) {
            let attributes = ["b", "c", "capabilities.port.load", "interfaces.Care.score", "a", "a"];
            let attribute = *dice.pick(&attributes[..if event == "poked" { 6 } else { 4 }]);
            let value = sum(dice, &owners, &SLOTS);
            let _ = match dice.below(5) {
                0 => writeln!(text, "          - call_operation: Care.measure"),
                1 if at + 1 < NODES => {
                    let to = at + 1 + dice.below(NODES - at - 1);
                    writeln!(
                        text,
                        "          - emit: {{ event: poked, to: nodes.n{to}, payload: {{ by: \"$({value})\" }} }}"
                    )
                }
                _ if attribute == "a" => writeln!(text, "          - set:\n              a: $(self.a + 1)"),
                _ => writeln!(text, "          - set:\n              {attribute}: $(({value}) % 7)"),
            };
        }
        let _ = writeln!(
            text,
            "          on_failure:\n          - set:\n              b: $(({}) % 7)",
            sum(dice, &owners, &SLOTS)
        );
    }
    text
}

fn scenario(dice: &mut Dice) -> String {
    let mut text = format!(
        "template: service\noperations:\n- {{ operation: Care.measure, outputs: {{ result: 5 }} }}\n\
         - {{ node: n{}, operation: Care.measure, fail: true }}\nsteps:\n",
        dice.below(NODES)
    );
    for _ in 0..8 {
        let _ = match dice.below(6) {
            0 => writeln!(text, "- update: {{ inputs: {{ knob: {} }} }}", dice.below(4)),
            _ => writeln!(
                text,
                "- send: {{ to: n{}, event: poked, payload: {{ by: {} }} }}",
                dice.below(NODES),
                dice.below(4)
            ),
        };
    }
    text
}

fn node_of<'i>(ir: &'i Ir, id: &str) -> &'i Node {
    ir.nodes.iter().find(|node| node.id == id).unwrap()
}

fn slot_of<'i>(node: &'i Node, path: &str) -> &'i Slot {
    match path.split('.').collect::<Vec<_>>()[..] {
        ["capabilities", part, name] => &node.capabilities[part].attributes[name],
        ["interfaces", part, name] => &node.interfaces[part].attributes[name],
        _ => node.attributes.get(path).unwrap_or_else(|| &node.properties[path]),
    }
}

/// A reference through an open requirement covers that requirement's target, and the slot of any candidate.
fn covers(ir: &Ir, reference: &Ref, entity: &str, slot: &str) -> bool {
    let parts = [("capabilities", &reference.capability), ("interfaces", &reference.interface)];
    let mut path: String =
        parts.iter().filter_map(|(kind, name)| Some(format!("{kind}.{}.", name.as_ref()?))).collect();
    path.extend(reference.attribute.as_deref().or(reference.property.as_deref()));
    match ir.open_requirements.iter().find(|open| Some(&open.id) == reference.requirement.as_ref()) {
        Some(open) => open.id == entity || (path == slot && open.candidates.iter().any(|it| it.node == entity)),
        None => reference.entity.as_deref() == Some(entity) && path == slot,
    }
}

/// Says what is wrong with one record, and counts what was checked.
fn judge(
    ir: &Ir,
    trace: &[Record],
    record: &Record,
    is_update: bool,
    seen: &mut BTreeMap<&str, usize>,
) -> Result<(), &'static str> {
    let handler = record.cause.and_then(|cause| match &trace[cause - 1].what {
        What::Handler(run) | What::Skip(run) => Some(&node_of(ir, &run.entity).handlers[&run.handler]),
        _ => None,
    });
    let mut count = |what| *seen.entry(what).or_default() += 1;
    match (&record.what, handler) {
        (What::Read { entity, slot, .. }, Some(handler)) if *entity != "inputs" => {
            count(if *slot == "target" { "reads through an open requirement" } else { "reads" });
            handler
                .reads
                .iter()
                .any(|it| covers(ir, it, entity, slot))
                .then_some(())
                .ok_or("the read is not listed")?;
        }
        (What::Write(write), Some(handler)) => {
            count(if write.slot == "measured" { "outputs" } else { "writes" });
            handler
                .writes
                .iter()
                .any(|it| covers(ir, it, &write.entity, &write.slot))
                .then_some(())
                .ok_or("the write is not listed")?;
        }
        (What::Link(_), _) => count("moves of a requirement"),
        (What::OnFailure { .. }, _) => count("failures"),
        (What::Fault { .. }, _) => return Err("there is a fault"),
        _ => {}
    }
    if let What::Write(change) | What::Change(change) = &record.what
        && slot_of(node_of(ir, &change.entity), &change.slot).mutability != Some(Mutability::Mutable)
    {
        count(if is_update { "fixed slots in an update" } else { "fixed slots" });
        let is_first = change.old.shown().is_some_and(|old| old.is_null());
        (is_first || change.old == change.new || is_update).then_some(()).ok_or("the slot is not mutable")?;
    }
    Ok(())
}

#[test]
fn a_run_stays_within_what_the_ir_says() {
    let seen = RefCell::new(BTreeMap::new());
    for_seeded_cases(60, |mut dice| {
        let template = COMMON.to_owned() + &(0..NODES).map(|at| node(&mut dice, at)).collect::<String>();
        let ir = compile(&template);
        let outcome = simulate(&[("service", File::Template(&template))], &scenario(&mut dice), Mode::TraceReads);
        let mut is_update = false;
        for record in &outcome.trace {
            if let What::Step { text, .. } = &record.what {
                is_update = text.starts_with("update");
            }
            if let Err(problem) = judge(&ir, &outcome.trace, record, is_update, &mut seen.borrow_mut()) {
                panic!("{problem}: {record:?}\n{template}\n{}", story(&outcome));
            }
        }
    });
    let seen = seen.into_inner();
    assert!(seen.len() == 8 && seen.values().all(|count| *count >= 20), "the cases cover too little: {seen:?}");
}
