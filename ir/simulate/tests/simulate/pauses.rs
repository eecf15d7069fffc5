//! The pauses of rollouts: timers keep their times in them, and invariants are not lost from sight.

use scarpia_grammar::Code;
use scarpia_simulate::{Mode, Outcome, Verdict, What};

use crate::support::{File, simulate, story};

const SERVICE: &str = r#"tosca_definitions_version: scarpia_1_1
node_types:
  Worker:
    attributes:
      rounds: { type: integer, default: 0 }
      probes: { type: integer, default: 0 }
    events: { pushed: {} }
    handlers:
      renew:
        event: [ pushed, { every: 1 m } ]
        concurrency: serial
        action: [ set: { rounds: $(self.rounds + 1) } ]
      probe:
        event: { every: 10 s }
        rollout: false
        concurrency: serial
        action: [ set: { probes: $(self.probes + 1) } ]
  Lease:
    attributes:
      held: { type: boolean, default: true }
    handlers:
      lapse: { event: { when: $(self.held), for: 70 s }, action: [ set: { held: false } ] }
service_template:
  node_templates:
    worker: { type: Worker, count: 3, rollout: { batch: 1, pause: 25 s } }
    lease: { type: Lease }
  invariants:
    rule: $(nodes.worker[0].probes >= 0)
"#;

const ANY_RULE: &str = "nodes.worker[0].probes >= 0";
const IN_STEP: &str = "nodes.worker[0].rounds == nodes.worker[2].rounds";

fn run(pause: &str, invariant: &str, steps: &str) -> Outcome {
    let service = SERVICE.replace("25 s", pause).replace(ANY_RULE, invariant);
    simulate(&[("s", File::Template(&service))], &format!("template: s\nsteps:\n{steps}"), Mode::Plain)
}

/// The seconds at which a handler of a first instance has run.
#[track_caller]
fn seconds(outcome: &Outcome, handler: &str) -> Vec<u64> {
    assert_eq!(outcome.verdict, Verdict::Passed, "{}", story(outcome));
    let is_it = |what: &What| matches!(what, What::Handler(run) if run.handler.starts_with(handler) && run.entity.ends_with("[0]"));
    outcome.trace.iter().filter(|it| is_it(&it.what)).map(|it| it.time_ms / 1000).collect()
}

/// The code of the fault, and its second.
#[track_caller]
fn fault(outcome: &Outcome) -> (Code, u64) {
    assert_eq!(outcome.verdict, Verdict::Failed, "{}", story(outcome));
    (outcome.diagnostics[0].code, outcome.trace.last().unwrap().time_ms / 1000)
}

#[test]
fn timers_keep_their_times_while_a_rollout_outlasts_the_wait() {
    let outcome = run("25 s", ANY_RULE, "- wait: 1 m\n- expect: $(not nodes.lease.held)\n- wait: 10 s");
    assert_eq!(seconds(&outcome, "lapse"), [70]);
    assert_eq!(seconds(&outcome, "probe"), Vec::from_iter((1..=17).map(|count| count * 10)));
}

#[test]
fn only_the_timer_whose_rollouts_never_end_is_postponed_and_no_event_overtakes_it() {
    let outcome = run("40 s", ANY_RULE, "- wait: 1 m");
    assert_eq!(seconds(&outcome, "renew"), [60, 120]);
    assert_eq!(seconds(&outcome, "probe").len(), 20);
    assert!(story(&outcome).contains("worker[0..2] postpones renew"), "{}", story(&outcome));

    let story = story(&run("40 s", ANY_RULE, "- wait: 1 m\n- send: { to: worker, event: pushed }"));
    let (_, second_step) = story.split_once("step 2").unwrap();
    assert!(second_step.find("on `every` 1 m").unwrap() < second_step.find("on pushed").unwrap(), "{story}");
}

#[test]
fn an_invariant_that_no_waiting_run_can_mend_is_broken_in_a_pause() {
    let outcome = run("40 s", "nodes.worker[0].probes != 7", "- wait: 1 h");
    assert_eq!(fault(&outcome), (Code::InvariantBroken, 70));
}

#[test]
fn a_rollout_excuses_an_invariant_until_it_ends_and_no_longer() {
    assert_eq!(seconds(&run("25 s", IN_STEP, "- wait: 3 m"), "renew"), [60, 120, 180]);
    assert_eq!(fault(&run("40 s", IN_STEP, "- wait: 1 h")), (Code::NotSettled, 140));
}
