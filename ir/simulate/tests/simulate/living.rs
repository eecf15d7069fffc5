//! Random services with timers, counts, maps and aggregates. On each, a handler touches only what the IR lists for it,
//! a restart changes nothing, and the search through interleavings misses no outcome.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;
use std::sync::Arc;

use scarpia_engine::internal::{Contested, Fields, Lifecycles, Machine, Mock, index};
use scarpia_ir::{Ir, Map, Ref};
use scarpia_simulate::{DEFAULT_BOUND, Mode, Outcome, Record, Verdict, What};

use crate::support::{Dice, File, compile, for_seeded_cases, simulate, story};

const HEAD: &str = r#"tosca_definitions_version: scarpia_1_1
capability_types:
  Port: {}
relationship_types:
  Uses: {}
interface_types:
  Lifecycle:
    operations: { create: {}, configure: {}, delete: {} }
node_types:
  Base:
    properties:
      knob: { type: integer, default: 0 }
    attributes:
      a: { type: integer, default: 1 }
      b: { type: integer, default: 0 }
      wanted: { type: integer, default: 2 }
      alarm: { type: timestamp }
      notes: { type: map, entry_schema: integer }
    interfaces:
      Lifecycle: { type: Lifecycle }
    events: { poked: {}, prodded: {} }
  Worker:
    derived_from: Base
    capabilities:
      port: Port
  Boss:
    derived_from: Base
    properties:
      total: { type: integer }
    requirements:
    - hand: { capability: Port, node: Worker, relationship: Uses, count_range: [ 1, 1 ] }
service_template:
  inputs:
    knob: { type: integer, default: 0 }
  node_templates:
"#;

const BOSS: &str = "    boss:
      type: Boss
      properties:
        total: $(sum(nodes.worker[*].a))
      requirements:
      - hand: { node: worker, node_filter: $(target.a % 2 == 1) }
      handlers:
";

const WORKER: &str = "    worker:
      type: Worker
      count: $(nodes.scaler.wanted)
      count_range: [ 1, 3 ]
      properties: { knob: $(inputs.knob) }
";

const TERMS: [&str; 8] = [
    "self.a",
    "self.b",
    "nodes.boss.total",
    "coalesce(nodes.worker[2].a, 5)",
    "max([w.b for w in nodes.worker[*] if w.a > 0 or w.b >= 0])",
    "length([v for v in values(coalesce(self.notes, {})) if v > 0])",
    "coalesce(nodes.boss.requirements.hand.target.b, 3)",
    "(if now() > self.alarm then 1 else 2)",
];

/// Only an event from outside or a period writes `a`, `wanted` and `alarm`, on which the other events depend.
fn handler(dice: &mut Dice, name: &str, event: &str) -> String {
    let is_root = event.contains("every") || event.starts_with('p');
    let mut text = format!("        {name}:\n          event: {event}\n");
    if dice.below(3) == 0 {
        text.push_str("          rollout: false\n");
    }
    text.push_str("          action:\n");
    for _ in 0..=dice.below(2) {
        let value = format!("{} + {} + 1", dice.pick(&TERMS), dice.pick(&TERMS));
        let (target, value) = match dice.below(if is_root { 7 } else { 3 }) {
            0 => ("b", format!("({value}) % 5")),
            1 => ("notes[if self.a > 1 then 'x' else 'y']", format!("({value}) % 5")),
            2 => ("notes['x']", "null".to_owned()),
            3 | 4 => ("a", format!("({value}) % 4")),
            5 => ("alarm", format!("now() + {} m", dice.pick(&[0, 3, 8]))),
            _ => ("wanted", format!("({value}) % 4")),
        };
        let _ = writeln!(text, "          - set: {{ \"{target}\": \"$({value})\" }}");
    }
    text
}

fn handlers(dice: &mut Dice, own_events: &[&str]) -> String {
    let common = [
        "{ every: 4 m }",
        "{ every: 7 m }",
        "{ at: $(self.alarm) }",
        "{ when: $(self.a % 2 == 1), for: 5 m }",
        "{ when: $(nodes.boss.total > 3) }",
    ];
    let events = [&common, own_events].concat();
    let mut text = handler(dice, "poke", "poked");
    for number in 0..3 {
        let event = *dice.pick(&events);
        text += &handler(dice, &format!("h{number}"), event);
    }
    text
}

fn service(dice: &mut Dice) -> String {
    let grow =
        "        grow: { event: [ prodded, { every: 11 m } ], action: [ set: { wanted: $(self.wanted % 3 + 1) } ] }\n";
    let scaler = format!("    scaler:\n      type: Base\n      handlers:\n{grow}{}", handlers(dice, &[]));
    let boss = handlers(dice, &["{ linked: hand }", "{ changed: self.total }", "{ changed: 'nodes.worker[1].a' }"]);
    let rollout = dice.pick(&["", "      rollout: { batch: 1, pause: 3 m }\n"]);
    let worker = handlers(dice, &["created", "deleted", "{ changed: self.knob }"]);
    format!("{HEAD}{scaler}{BOSS}{boss}{WORKER}{rollout}      handlers:\n{worker}")
}

fn steps(dice: &mut Dice) -> Vec<String> {
    let step = |_| match dice.below(8) {
        0 => "- send: { to: scaler, event: prodded }\n".to_owned(),
        1..=3 => {
            format!("- send: {{ to: {}, event: poked }}\n", dice.pick(&["scaler", "boss", "worker", "'worker[0]'"]))
        }
        4 => format!("- update: {{ template: service, inputs: {{ knob: {} }} }}\n", dice.below(3)),
        _ => format!("- wait: {} m\n", dice.pick(&[1, 4, 6, 13])),
    };
    (0..7).map(step).collect()
}

#[track_caller]
fn run(template: &str, start: Option<&Ir>, steps: &[String], mode: Mode) -> Outcome {
    let files =
        [("service", File::Template(template)), ("start", start.map_or(File::Template(template), File::Compiled))];
    let outcome = simulate(&files, &format!("template: start\nsteps:\n{}", steps.concat()), mode);
    assert_eq!(outcome.verdict, Verdict::Passed, "{template}\n{}", story(&outcome));
    outcome
}

fn covers(ir: &Ir, reference: &Ref, entity: &str, slot: &str) -> bool {
    let is_named = reference.attribute.as_deref().or(reference.property.as_deref()) == Some(slot);
    match ir.open_requirements.iter().find(|open| Some(&open.id) == reference.requirement.as_ref()) {
        Some(open) => open.id == entity || (is_named && open.candidates.iter().any(|it| it.node == entity)),
        None => is_named && reference.entity.as_deref() == Some(entity),
    }
}

#[test]
fn a_run_stays_within_what_the_ir_says() {
    let seen = RefCell::new(BTreeMap::<String, usize>::new());
    for_seeded_cases(25, |mut dice| {
        let template = service(&mut dice);
        let ir = compile(&template);
        let outcome = run(&template, None, &steps(&mut dice), Mode::TraceReads);
        for record in &outcome.trace {
            let handler = record.cause.and_then(|cause| match &outcome.trace[cause - 1].what {
                What::Handler(run) | What::Skip(run) => {
                    Some(&ir.nodes.iter().find(|node| node.id == run.entity)?.handlers[&run.handler])
                }
                _ => None,
            });
            let (listed, entity, slot, kind) = match (&record.what, handler) {
                (What::Read { entity, slot, .. }, Some(handler)) => (&handler.reads, entity, slot, "read"),
                (What::Write(write), Some(handler)) => (&handler.writes, &write.entity, &write.slot, "write"),
                (What::Timer { timer: kind, .. } | What::Scale { op: kind, .. }, _) => {
                    *seen.borrow_mut().entry((*kind).to_owned()).or_default() += 1;
                    continue;
                }
                _ => continue,
            };
            assert!(listed.iter().any(|it| covers(&ir, it, entity, slot)), "not listed: {record:?}\n{template}");
            *seen.borrow_mut().entry(format!("{kind} {slot}")).or_default() += 1;
        }
    });
    let seen = seen.into_inner();
    for kind in ["every", "at", "when", "create", "delete", "read wanted", "read target", "read notes", "write notes"] {
        assert!(seen.get(kind).is_some_and(|count| *count >= 5), "the cases cover too little: {seen:?}");
    }
}

/// What happened from a step on, with the times since that step and no numbers of records or runs.
fn since(trace: &[Record], first: usize) -> Vec<String> {
    let rest: Vec<&Record> =
        trace.iter().skip_while(|it| !matches!(it.what, What::Step { step, .. } if step == first)).collect();
    let line = |record: &&Record| {
        let mut what = serde_json::to_value(&record.what).unwrap();
        what.as_object_mut().unwrap().retain(|key, _| key != "run" && key != "step");
        format!("{} {what}", record.time_ms - rest[0].time_ms)
    };
    rest.iter().map(line).collect()
}

#[test]
fn saving_and_restarting_at_any_step_is_not_stopping() {
    for_seeded_cases(12, |mut dice| {
        let template = service(&mut dice);
        let steps = steps(&mut dice);
        let whole = run(&template, None, &steps, Mode::Plain);
        for stop in 0..steps.len() {
            let mut bytes = Vec::new();
            run(&template, None, &steps[..stop], Mode::Plain).snapshot.unwrap().write_json(&mut bytes).unwrap();
            assert_eq!(scarpia_ir::verify(&bytes), []);
            let rest = run(&template, Some(&Ir::from_json(&bytes).unwrap()), &steps[stop..], Mode::Plain);
            assert_eq!(since(&rest.trace, 0)[1..], since(&whole.trace, stop + 1), "{template}\n{stop} of {steps:?}");
            assert_eq!(rest.snapshot.unwrap().state, whole.snapshot.as_ref().unwrap().state);
        }
    });
}

/// Two events race with a count, a timer that needs no time, and the events of the instance that comes or goes.
fn racing_service(dice: &mut Dice) -> String {
    let sets = ["wanted: 0", "wanted: 1", "a: 2", "a: 0", "b: $(self.a + 4)", "b: '$(sum(nodes.worker[*].b) + 8)'"];
    let mut action = || format!("[ set: {{ {} }}, set: {{ {} }} ]", dice.pick(&sets[..4]), dice.pick(&sets));
    let (first, second) = (action(), action());
    let timed = dice.pick(&["wanted: 0", "wanted: 1", "b: $(self.b + 1)"]);
    let wanted = dice.below(2);
    let event = dice.pick(&["created", "deleted", "poked", "{ when: $(nodes.scaler.a == 2) }"]);
    let deed = dice.pick(&["set: { b: $(nodes.scaler.a + 1) }", "emit: { event: prodded, to: nodes.log }"]);
    format!(
        "{HEAD}    scaler:
      type: Base
      attributes: {{ wanted: {wanted} }}
      handlers:
        first: {{ event: poked, action: {first} }}
        second: {{ event: prodded, action: {second} }}
        timed: {{ event: {{ when: $(self.a == 2) }}, action: [ set: {{ {timed} }} ] }}
    log:
      type: Base
      handlers:
        note: {{ event: prodded, concurrency: serial, action: [ set: {{ b: $(self.b + 1) }} ] }}
    worker:
      type: Worker
      count: $(nodes.scaler.wanted)
      count_range: [ 0, 1 ]
      handlers:
        react: {{ event: {event}, action: [ {deed} ] }}
"
    )
}

/// The final values of every order of turns. It takes every cell to be contested, and leaves no order out.
fn every_outcome(ir: Ir, sends: &[(&str, &str)]) -> BTreeSet<String> {
    let mut start = Machine::new(&index(ir), &Lifecycles::default());
    start.start(&Map::new(), None, None).unwrap();
    Mock::default().settle(&mut start).unwrap();
    for (to, event) in sends {
        start.send(&[(*to).into()], &(*event).into(), &Fields::default(), &Map::new(), None).unwrap();
    }
    start.contested = Some(Arc::new(Contested::All));
    let mut outcomes = BTreeSet::new();
    let mut seen = HashSet::new();
    let mut pending = vec![start];
    while let Some(mut engine) = pending.pop() {
        if !Mock::default().has_work(&mut engine).unwrap() {
            let state = engine.state();
            let b = |id: &str| state[id].attributes.get("b").map_or("-1".to_owned(), ToString::to_string);
            outcomes.insert(format!("[{}, {}, {}]", b("scaler[0]"), b("log[0]"), b("worker[0]")));
        }
        for at in (0..engine.queue.len()).filter(|at| engine.blockers(*at).is_empty()) {
            let mut next = engine.clone();
            Mock::default().take_turn(&mut next, at).unwrap();
            pending.extend(seen.insert(next.fingerprint()).then_some(next));
        }
    }
    outcomes
}

#[test]
fn the_search_finds_each_outcome_of_a_race_with_timers_and_counts() {
    let races = RefCell::new(0);
    for_seeded_cases(25, |mut dice| {
        let template = racing_service(&mut dice);
        let ir = compile(&template);
        let mut sends = vec![("scaler[0]", "poked"), ("scaler[0]", "prodded")];
        sends.extend(template.contains("{ wanted: 1 }\n").then_some(("worker[0]", "poked")));
        let outcomes = Vec::from_iter(every_outcome(ir.clone(), &sends));
        let block: String = sends.iter().map(|(to, it)| format!("  - send: {{ to: '{to}', event: {it} }}\n")).collect();
        let verdict = |test: String| {
            let values = "[nodes.scaler.b, nodes.log.b, coalesce(max(nodes.worker[*].b), -1)]";
            let scenario = format!("template: s\nsteps:\n- together:\n{block}- expect: $({values} {test})");
            simulate(&[("s", File::Compiled(&ir))], &scenario, Mode::Explore(DEFAULT_BOUND)).verdict
        };
        assert_eq!(verdict(format!("in [{}]", outcomes.join(", "))), Verdict::Passed, "{template}");
        for outcome in &outcomes {
            assert_eq!(verdict(format!("!= {outcome}")), Verdict::Failed, "{outcome} is missed\n{template}");
        }
        *races.borrow_mut() += usize::from(outcomes.len() > 1);
    });
    assert!(races.into_inner() >= 8, "the cases cover too little");
}
