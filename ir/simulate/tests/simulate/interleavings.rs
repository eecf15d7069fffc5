//! The search, with its reduction and pruning, reaches the same final states as trying every interleaving does.

use std::cell::Cell;
use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use scarpia_simulate::{DEFAULT_BOUND, Mode, Verdict};

use crate::support::{Dice, File, compile, for_seeded_cases, simulate, story};

/// `v{to} = v{from} + add`. `v3` is no attribute, but a live property: `v0 + v1`.
#[derive(Clone, Copy)]
struct Assignment {
    to: usize,
    from: usize,
    add: i64,
}

struct Handler {
    is_serial: bool,
    body: Vec<Assignment>,
}

/// The first three are sent together. The last listens to `v0`, and does not write it.
fn handlers(dice: &mut Dice) -> Vec<Handler> {
    let handler = |at: usize| {
        let (is_serial, length) = (dice.below(3) == 0, 1 + dice.below(2) * usize::from(at < 2));
        let assignment = |_| Assignment {
            to: dice.below(3).max(usize::from(at == 3)),
            from: dice.below(4),
            add: 1 << dice.below(4),
        };
        Handler { is_serial, body: (0..length).map(assignment).collect() }
    };
    (0..4).map(handler).collect()
}

fn template(handlers: &[Handler]) -> String {
    let mut text = String::from(
        "node_types:\n  Box:\n    properties:\n      v3: { type: integer, mutability: mutable }\n    attributes:\n",
    );
    text.extend((0..3).map(|at| format!("      v{at}: {{ type: integer, default: 0 }}\n")));
    text.push_str("    events: { e0: {}, e1: {}, e2: {} }\n    handlers:\n");
    for (at, handler) in handlers.iter().enumerate() {
        let event = if at < 3 { format!("e{at}") } else { "{ changed: self.v0 }".to_owned() };
        let concurrency = if handler.is_serial { "serial" } else { "concurrent" };
        let _ =
            write!(text, "      h{at}:\n        event: {event}\n        concurrency: {concurrency}\n        action:\n");
        text.extend(
            handler
                .body
                .iter()
                .map(|it| format!("        - set:\n            v{}: $(self.v{} + {})\n", it.to, it.from, it.add)),
        );
    }
    text + "service_template:\n  node_templates:\n    box:\n      type: Box\n      properties:\n        v3: $(self.v0 + self.v1)\n"
}

/// The values, and for each run its handler, how many accesses it has made, and what it has read.
type State = ([i64; 3], Vec<(usize, usize, i64)>);

/// A model of its own, with no reduction.
fn final_states(handlers: &[Handler]) -> BTreeSet<[i64; 3]> {
    let start: State = ([0; 3], (0..3).map(|handler| (handler, 0, 0)).collect());
    let (mut pending, mut seen, mut ends) = (vec![start], HashSet::new(), BTreeSet::new());
    while let Some((values, runs)) = pending.pop() {
        ends.extend(runs.is_empty().then_some(values));
        let is_locked = runs.iter().any(|&(handler, done, _)| done > 0 && handlers[handler].is_serial);
        for (at, &(handler, done, read)) in runs.iter().enumerate() {
            if done == 0 && handlers[handler].is_serial && is_locked {
                continue;
            }
            let (mut next, mut runs, Assignment { to, from, add }) =
                (values, runs.clone(), handlers[handler].body[done / 2]);
            runs[at] = (
                handler,
                done + 1,
                if done % 2 == 1 { 0 } else { values.get(from).copied().unwrap_or(values[0] + values[1]) },
            );
            if done % 2 == 1 {
                next[to] = read + add;
                runs.extend((next[0] != values[0]).then_some((3, 0, 0)));
            }
            runs.retain(|&(handler, done, _)| done < handlers[handler].body.len() * 2);
            runs.sort_unstable();
            pending.extend(seen.insert((next, runs.clone())).then_some((next, runs)));
        }
    }
    ends
}

#[test]
fn the_search_finds_every_final_state_and_no_other() {
    let races = Cell::new(0);
    for_seeded_cases(20, |mut dice| {
        let handlers = handlers(&mut dice);
        let (ir, ends) = (compile(&template(&handlers)), Vec::from_iter(final_states(&handlers)));
        let run = |allowed: &[[i64; 3]], mode| {
            let sends: String = (0..3).map(|at| format!("  - send: {{ to: box, event: e{at} }}\n")).collect();
            let expect = format!("'$([nodes.box.v0, nodes.box.v1, nodes.box.v2] in {allowed:?})'");
            simulate(
                &[("box", File::Compiled(&ir))],
                &format!("template: box\nsteps:\n- together:\n{sends}- expect: {expect}\n"),
                mode,
            )
        };
        let all = run(&ends, Mode::Explore(DEFAULT_BOUND));
        assert_eq!(all.verdict, Verdict::Passed, "{}\n{}", template(&handlers), story(&all));
        for _ in 0..ends.len().min(3) {
            let mut others = ends.clone();
            let sought = others.remove(dice.below(ends.len()));
            let outcome = run(&others, Mode::Explore(DEFAULT_BOUND));
            let schedule = outcome.exploration.and_then(|it| it.schedule);
            let schedule = schedule.unwrap_or_else(|| panic!("{sought:?} is not found\n{}", template(&handlers)));
            assert_eq!(run(&[sought], Mode::Replay(schedule.to_string().parse().unwrap())).verdict, Verdict::Passed);
        }
        races.set(races.get() + usize::from(ends.len() > 3));
    });
    assert!(races.get() >= 10, "only {} cases have many final states", races.get());
}

const COUNTERS: &str = "
node_types:
  Counter:
    attributes:
      count: { type: integer, default: 0 }
    events:
      hit: {}
    handlers:
      add:
        event: hit
        concurrency: serial
        action:
        - set:
            count: $(self.count + 1)
service_template:
  node_templates:
    counter: { type: Counter, count: 40 }
";

#[test]
fn handlers_that_share_nothing_are_tried_in_one_order() {
    let scenario = "template: s\nsteps:\n- together:\n  - send: { to: counter, event: hit }\n";
    let search =
        simulate(&[("s", File::Template(COUNTERS))], scenario, Mode::Explore(DEFAULT_BOUND)).exploration.unwrap();
    assert_eq!((search.complete, search.schedules), (true, 1));
}

#[test]
fn equal_states_are_visited_once() {
    let sends = "  - send: { to: \"counter[0]\", event: hit }\n".repeat(12);
    let scenario = format!("template: s\nsteps:\n- together:\n{sends}- expect: $(nodes.counter[0].count == 12)\n");
    let search =
        simulate(&[("s", File::Template(COUNTERS))], &scenario, Mode::Explore(DEFAULT_BOUND)).exploration.unwrap();
    // With no pruning there would be 12! of them.
    assert!(search.complete && search.schedules < 100, "{search:?}");
}

#[test]
fn a_loop_that_only_one_order_enters_is_found() {
    let template = "
node_types:
  Box:
    attributes:
      armed: { type: boolean, default: false }
      side: { type: boolean, default: false }
    events: { check: {}, arm: {}, spin: {} }
    handlers:
      check:
        event: check
        condition: $(self.armed)
        action: [ { emit: spin } ]
      arm:
        event: arm
        action: [ { set: { armed: true } } ]
      spin:
        event: spin
        condition: $(self.armed)
        action: [ { emit: spin } ]
service_template:
  node_templates:
    box: { type: Box }
";
    let scenario =
        "template: s\nsteps:\n- together:\n  - send: { to: box, event: check }\n  - send: { to: box, event: arm }\n";
    let files = [("s", File::Template(template))];
    assert_eq!(simulate(&files, scenario, Mode::Plain).verdict, Verdict::Passed);
    let story = story(&simulate(&files, scenario, Mode::Explore(DEFAULT_BOUND)));
    assert!(story.contains("the loop is `spin` of box[0] -> `spin` of box[0]"), "{story}");
}
