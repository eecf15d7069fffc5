//! `any`: the search finds a shortest sequence that fails, and writes it as a scenario that fails in the same way.

use scarpia_simulate::{DEFAULT_BOUND, Mode, Outcome, Verdict};

use crate::support::{File, for_seeded_cases, simulate, story};

const SERVICE: &str = r#"tosca_definitions_version: scarpia_1_1
interface_types:
  Care:
    operations: { check: {} }
node_types:
  Dial:
    attributes:
      at: { type: integer, default: 1 }
      word: { type: string }
    interfaces:
      Care: { type: Care }
    events:
      doubled: {}
      bumped: {}
      checked: {}
      told: { payload: { word: { type: string, metadata: { scarpia.sensitive: "true" } } } }
    handlers:
      double: { event: doubled, action: [ set: { at: $(self.at * 2 % 17) } ] }
      bump: { event: bumped, action: [ set: { at: $((self.at + 3) % 17) } ] }
      decay: { event: { every: 2 m }, action: [ set: { at: $((self.at + 16) % 17) } ] }
      check: { event: checked, action: [ call_operation: Care.check ], on_failure: [ set: { at: 99 } ] }
      hear: { event: told, action: [ set: { word: $(event.word) } ] }
service_template:
  node_templates:
    dial: { type: Dial }
  invariants:
    safe: $(nodes.dial.at != 99)
"#;

const DOUBLE: &str = "send: { to: dial, event: doubled }";
const BUMP: &str = "send: { to: dial, event: bumped }";

fn run(service: &str, scenario: &str, mode: Mode) -> Outcome {
    simulate(&[("s", File::Template(service))], scenario, mode)
}

fn search(service: &str, options: &str, length: usize, rest: &str) -> Outcome {
    let scenario = format!("template: s\nsteps:\n- any: {{ length: {length}, of: [ {options} ] }}\n{rest}");
    run(service, &scenario, Mode::Explore(DEFAULT_BOUND))
}

/// The scenario that the search has written. It fails with the same code when it is run.
#[track_caller]
fn found(service: &str, outcome: &Outcome) -> Option<String> {
    let search = outcome.exploration.as_ref().unwrap();
    let Some(scenario) = search.scenario.clone() else {
        assert_eq!(outcome.verdict, Verdict::Passed, "{}", story(outcome));
        return None;
    };
    let again = run(service, &scenario, Mode::Replay(search.schedule.clone().unwrap()));
    assert_eq!((again.verdict, again.diagnostics[0].code), (Verdict::Failed, outcome.diagnostics[0].code));
    Some(scenario)
}

/// A model of its own: the fewest steps that bring the dial to a value, if `length` are enough.
fn distance(goal: usize, length: usize) -> Option<usize> {
    let mut reached = vec![(1, 0)];
    for steps in 0..=length {
        if reached.iter().any(|(at, _)| *at == goal) {
            return Some(steps);
        }
        let next = |&(at, minutes): &(usize, usize)| {
            [(at * 2 % 17, minutes), ((at + 3) % 17, minutes), ((at + 16 * (minutes % 2)) % 17, minutes + 1)]
        };
        reached = reached.iter().flat_map(next).collect();
    }
    None
}

#[test]
fn the_sequence_that_is_found_is_a_shortest_one() {
    for_seeded_cases(30, |mut dice| {
        let goal = dice.below(17);
        let length = 1 + dice.below(4);
        let rest = format!("- expect: $(nodes.dial.at != {goal})");
        let outcome = search(SERVICE, &format!("{DOUBLE}, {BUMP}, wait: 1 m"), length, &rest);
        let steps = found(SERVICE, &outcome).map(|it| it.matches("\n- ").count() - 1);
        assert_eq!(steps, distance(goal, length), "{}", story(&outcome));
    });
}

#[test]
fn a_state_differs_by_what_operations_answer() {
    let options = "send: { to: dial, event: checked }, operations: [ { operation: Care.check, fail: true } ]";
    let expected = "template: s
steps:
- operations: [ { operation: Care.check, fail: true } ]
- send: { to: dial, event: checked }
";
    assert_eq!(found(SERVICE, &search(SERVICE, options, 3, "")).unwrap(), expected);
}

#[test]
fn a_race_inside_a_sequence_comes_with_its_schedule() {
    // Only a lost update leaves 2 + 3 after a doubling and two bumps.
    let service = SERVICE.replace("!= 99", "!= 5");
    let outcome = search(&service, &format!("{DOUBLE}, together: [ {BUMP}, {BUMP} ]"), 2, "");
    let scenario = found(&service, &outcome).unwrap();
    assert_eq!(run(&service, &scenario, Mode::Plain).verdict, Verdict::Passed, "{scenario}");
    assert!(story(&outcome).contains("run it with --replay "));
}

#[test]
fn the_scenario_that_is_written_has_no_secret() {
    let options = "send: { to: dial, event: told, payload: { word: hunter2 } }";
    let outcome = search(SERVICE, options, 1, "- expect: $(nodes.dial.word != 'hunter2')");
    assert_eq!(outcome.verdict, Verdict::Failed);
    assert!(!story(&outcome).contains("hunter2"), "{}", story(&outcome));
}
