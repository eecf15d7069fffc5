//! Timers: when they fire, beside rollouts, across a restart and across an update.

use scarpia_simulate::{Mode, Outcome, Verdict, What};

use crate::support::{File, compile, passes, simulate, story};

const SERVICE: &str = r#"tosca_definitions_version: scarpia_1_1
interface_types:
  Lifecycle:
    operations: { create: {}, configure: {}, delete: {} }
node_types:
  Unit:
    properties:
      size: { type: integer, default: 1 }
      zone: { type: string, default: west, mutability: immutable }
    attributes:
      busy: { type: boolean, default: false }
      alarm: { type: timestamp }
      ticks: { type: integer, default: 0 }
    interfaces:
      Lifecycle: { type: Lifecycle }
    events:
      toggled: {}
      armed: { payload: { time: { type: timestamp } } }
    handlers:
      toggle: { event: toggled, concurrency: serial, action: [ set: { busy: $(not self.busy) } ] }
      arm: { event: armed, concurrency: serial, action: [ set: { alarm: $(event.time) } ] }
      tick: { event: { every: 1 h }, concurrency: serial, action: [ set: { ticks: $(self.ticks + 1) } ] }
      ring: { event: { at: $(self.alarm) }, action: [ call_operation: Lifecycle.configure ] }
      stall: { event: { when: $(self.busy), for: 10 m }, action: [ call_operation: Lifecycle.configure ] }
service_template:
  node_templates:
    unit: { type: Unit }
"#;

const TOGGLE: &str = "- send: { to: unit, event: toggled }\n";

fn arm(time: &str) -> String {
    format!("- send: {{ to: unit, event: armed, payload: {{ time: '2000-01-01T{time}:00Z' }} }}\n")
}

/// The minutes at which a handler has run.
#[track_caller]
fn minutes(outcome: &Outcome, handler: &str) -> Vec<u64> {
    assert_eq!(outcome.verdict, Verdict::Passed, "{}", story(outcome));
    let runs = outcome.trace.iter().filter(|it| matches!(&it.what, What::Handler(run) if run.handler == handler));
    runs.map(|it| it.time_ms / 60_000).collect()
}

fn run(service: &str, next: &str, steps: &str) -> Outcome {
    let files = [("s", File::Template(service)), ("next", File::Template(next))];
    simulate(&files, &format!("template: s\nsteps:\n{steps}"), Mode::Plain)
}

#[test]
fn when_needs_an_unbroken_stretch_and_fires_once_for_it() {
    let steps = format!("{TOGGLE}- wait: 9 m\n{TOGGLE}{TOGGLE}- wait: 41 m\n{TOGGLE}{TOGGLE}- wait: 10 m\n");
    assert_eq!(minutes(&run(SERVICE, "", &steps), "stall"), [19, 60]);
}

#[test]
fn at_follows_its_value_and_fires_at_once_for_the_past() {
    let steps =
        [arm("00:30"), arm("00:40"), "- wait: 50 m\n".into(), arm("00:40"), arm("00:10"), "- wait: 1 h\n".into()];
    assert_eq!(minutes(&run(SERVICE, "", &steps.concat()), "ring"), [40, 50]);
}

#[test]
fn periods_that_a_stop_has_missed_fire_once_and_keep_their_times() {
    let (saved, _) = passes(&[("s", File::Template(SERVICE))], &format!("template: s\nsteps:\n- wait: 55 m\n{TOGGLE}"));
    let later = "template: saved\nstart: 2000-01-01T07:45:00Z\nsteps: [ wait: 80 m ]";
    let outcome = simulate(&[("saved", File::Compiled(&saved))], later, Mode::Plain);
    assert_eq!(minutes(&outcome, "tick"), [0, 15, 75]);
    assert_eq!(minutes(&outcome, "stall"), [0]);
}

#[test]
fn an_update_keeps_a_timer_and_a_replacement_starts_it_afresh() {
    let steps = "- wait: 40 m\n- update: { template: next }\n- wait: 70 m\n";
    for (old, new, expected) in [
        ("default: 1 }", "default: 2 }", vec![60]),
        ("default: west", "default: east", vec![100]),
        ("every: 1 h", "every: 15 m", vec![55, 70, 85, 100]),
        ("every: 1 h", "when: $(not self.busy), for: 30 m", vec![70]),
    ] {
        assert_eq!(minutes(&run(SERVICE, &SERVICE.replace(old, new), steps), "tick"), expected, "{new}");
    }
}

#[test]
fn a_rollout_delays_a_timer_unless_its_handler_is_immediate() {
    let slow = SERVICE.replace("{ type: Unit }", "{ type: Unit, count: 2, rollout: { batch: 1, pause: 90 m } }");
    // Each rollout outlasts the period, and the step ends all the same.
    assert_eq!(minutes(&run(&slow, "", "- wait: 2 h"), "tick"), [60, 120, 150, 210]);
    let immediate = slow.replace("every: 1 h },", "every: 1 h }, rollout: false,");
    assert_eq!(minutes(&run(&immediate, "", TOGGLE), "tick"), [60, 60]);
    let resized = immediate.replace("default: 1 }", "default: 2 }");
    assert_eq!(minutes(&run(&immediate, &resized, "- update: { template: next }"), "tick"), [60, 60]);
}

#[test]
fn the_limit_on_runs_counts_from_the_last_timer() {
    // `simulate` allows 5,000 runs.
    let outcome = run(SERVICE, "", "- wait: 365 d\n- expect: $(nodes.unit.ticks == 8760)");
    assert_eq!(outcome.verdict, Verdict::Passed);
    assert!(outcome.trace.len() < 4 * 8760);
}

#[test]
fn a_snapshot_does_not_tell_a_secret_time() {
    let mut ir = compile(SERVICE);
    ir.nodes[0].attributes.get_mut("alarm").unwrap().sensitive = true;
    let scenario = format!("template: s\nsteps:\n{}- wait: 20 m", arm("00:17"));
    let outcome = simulate(&[("s", File::Compiled(&ir))], &scenario, Mode::Plain);
    assert_eq!(minutes(&outcome, "ring"), [17]);
    assert!(!serde_json::to_string(&outcome.snapshot.unwrap().state).unwrap().contains("00:17"));
}
