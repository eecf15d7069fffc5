//! What goes on while a call is in flight, what waits for it, and what goes on after a fault.

use scarpia_engine::{Effect, ErrorCode, Request};
use scarpia_ir::Map;

use super::{Orchestrator, PASSWORD, SERVICE, START_MS, fields, password, payment, resize};
use crate::support::{compile, compile_with};

fn started() -> Orchestrator {
    Orchestrator::started(&compile(SERVICE), password())
}

#[test]
fn a_deployment_overlaps_what_is_independent_and_keeps_early_events() {
    let mut it = Orchestrator::new(&compile(SERVICE));
    it.ask(Request::deploy(START_MS, password()));
    let creations = ["bank[0]", "unit[0]", "unit[1]", "unit[2]"].map(|id| format!("{id} Lifecycle.create"));
    assert_eq!(it.in_flight(), creations);
    assert_eq!(it.ask(payment(1)).effects, []);
    assert_eq!(it.try_ask(Request::destroy()).unwrap_err().code, ErrorCode::Busy);
    it.ask(Request::success(it.id_of("bank[0] Lifecycle.create"), fields([("address", "10.0.0.7".into())])));
    it.succeed("bank[0] Lifecycle.start");
    it.ask(Request::failure(it.id_of("bank[0] Care.lock")));
    assert_eq!(it.in_flight()[2..], ["unit[2] Lifecycle.create", "worker[0] Lifecycle.create"]);
    it.settle();
    assert_eq!(it.endings(), [true]);
    assert_eq!(it.attribute("bank[0]", "address"), "10.0.0.7".into());
}

#[test]
fn a_call_holds_up_only_the_serial_handlers_of_its_entity() {
    let mut it = started();
    it.ask(payment(1));
    it.ask(payment(2));
    it.ask(Request::send("bank", "due", Map::new()));
    it.ask(Request::time(START_MS + 60_000));
    assert_eq!(it.in_flight(), ["bank[0] Care.lock", "bank[0] Care.dump"]);
    assert_eq!(it.attribute("scaler[0]", "ticks"), 1.into());
    it.succeed("bank[0] Care.dump");
    assert!(it.calls[&it.id_of("bank[0] ship")].delegate);
    it.settle();
    assert_eq!(it.attribute("bank[0]", "balance"), 2.into());
}

#[test]
fn a_late_clock_fires_each_timer_once() {
    let mut it = started();
    assert_eq!(it.last.wake_ms, Some(START_MS + 60_000));
    assert_eq!(it.ask(Request::time(START_MS + 630_000)).wake_ms, Some(START_MS + 660_000));
    assert_eq!(it.attribute("scaler[0]", "ticks"), 1.into());
}

#[test]
fn the_pause_of_a_rollout_begins_with_the_last_result_of_its_batch() {
    let mut it = started();
    it.ask(Request::send("unit", "patched", Map::new()));
    it.succeed("unit[1] Care.restart");
    it.ask(Request::time(START_MS + 70_000));
    assert_eq!(it.in_flight(), ["unit[0] Care.restart"]);
    assert_eq!(it.succeed("unit[0] Care.restart").wake_ms, Some(START_MS + 100_000));
    it.ask(Request::time(START_MS + 100_000));
    assert_eq!(it.in_flight(), ["unit[2] Care.restart"]);
}

#[test]
fn instances_are_created_side_by_side_and_before_others_hear_of_them() {
    let mut it = started();
    it.ask(resize(3));
    assert_eq!(it.in_flight(), ["worker[1] Lifecycle.create", "worker[2] Lifecycle.create"]);
    for call in ["worker[2] Lifecycle.create", "worker[2] Lifecycle.start", "worker[1] Lifecycle.create"] {
        it.succeed(call);
    }
    assert_eq!(it.in_flight(), ["worker[1] Lifecycle.start"]);
    it.succeed("worker[1] Lifecycle.start");
    assert_eq!(it.in_flight(), ["balancer[0] Care.attach"; 2]);
}

#[test]
fn an_update_waits_for_the_calls_in_flight_and_marks_those_of_old_instances() {
    let mut it = started();
    it.ask(payment(1));
    let response = it.ask(Request::update(compile_with(SERVICE, "image: two").ir, Map::new()));
    assert_eq!((response.effects, response.wake_ms), (Vec::new(), None));
    it.settle();
    assert_eq!(it.endings(), [true]);
    let calls = it.effects.iter().filter_map(|it| if let Effect::Call(call) = it { Some(call) } else { None });
    let old: Vec<&str> = calls.filter(|call| call.old).map(|call| call.operation.as_str()).collect();
    assert_eq!(old, ["Lifecycle.delete"; 3]);
}

#[test]
fn an_operation_that_deletes_still_gets_the_inputs() {
    let mut it = started();
    it.ask(Request::destroy());
    it.settle();
    let is_it = |it: &Effect| matches!(it, Effect::Call(call) if call.inputs.get("password") == Some(&PASSWORD.into()) && call.sensitive == ["password"]);
    assert!(it.effects.iter().any(is_it));
}

#[test]
fn a_workflow_runs_on_request_and_tells_how_it_ended() {
    let mut it = started();
    it.ask(Request::run("backup", Map::new()));
    it.ask(Request::failure(it.id_of("bank[0] Care.dump")));
    it.ask(Request::failure(it.id_of("bank[0] Care.page")));
    it.ask(Request::run("backup", Map::new()));
    it.settle();
    assert_eq!(it.endings(), [false, true]);
}

#[test]
fn a_report_is_checked_and_an_invariant_that_it_breaks_is_told_of_once() {
    let mut it = started();
    let report = |balance| Request::observe("bank[0]", fields([("balance", balance)]), Map::new());
    assert_eq!(it.try_ask(report("much".into())).unwrap_err().code, ErrorCode::InvalidValue);
    it.ask(report((-1).into()));
    it.ask(Request::time(START_MS + 60_000));
    assert_eq!(it.faults(), ["invariant-broken"]);
}

#[test]
fn a_report_may_jump_to_any_state_but_to_no_other_value() {
    const JOB: &str = "tosca_definitions_version: scarpia_1_1
node_types:
  Job:
    attributes:
      phase: { type: string, default: queued, transitions: { queued: [ running ], running: [ done ], done: [] } }
service_template:
  node_templates:
    job: { type: Job }
";
    let mut it = Orchestrator::started(&compile(JOB), Map::new());
    let report = |phase: &str| Request::observe("job[0]", fields([("phase", phase.into())]), Map::new());
    it.ask(report("done"));
    assert_eq!(it.try_ask(report("lost")).unwrap_err().code, ErrorCode::InvalidValue);
    assert_eq!(it.attribute("job[0]", "phase"), "done".into());
}

const GAUGE: &str = "
interface_types:
  Lifecycle:
    operations:
      create: {}
node_types:
  Gauge:
    attributes:
      level: { type: integer, default: 1, validation: $(value < 100) }
    interfaces:
      Lifecycle:
        type: Lifecycle
        operations:
          create:
            outputs:
              level: [ SELF, level ]
    events:
      measured:
        payload:
          level: { type: integer }
    handlers:
      record:
        event: measured
        concurrency: serial
        action: [ { set: { level: $(event.level) } } ]
  Display:
    properties:
      shown: { type: integer, mutability: mutable, validation: $(value < 50) }
service_template:
  node_templates:
    gauge: { type: Gauge, metadata: { scarpia.protect: 'true' } }
    display: { type: Display, properties: { shown: $(nodes.gauge.level) } }
";

#[test]
fn a_write_at_fault_is_undone_and_the_engine_goes_on() {
    let mut it = Orchestrator::started(&compile(GAUGE), Map::new());
    let measured = |level: i64| Request::send("gauge", "measured", fields([("level", level.into())]));
    let effects = it.ask(measured(70)).effects;
    assert!(matches!(effects[..], [Effect::Handler { .. }, Effect::Fault { .. }]), "{effects:?}");
    assert_eq!(it.attribute("gauge[0]", "level"), 1.into());
    it.ask(measured(7));
    assert_eq!(it.snapshot().state.unwrap()["display[0]"].properties["shown"], 7.into());
    assert_eq!(it.faults(), ["validation-failed"]);
}

#[test]
fn a_fault_fails_its_step_and_the_next_update_takes_that_up() {
    let mut it = Orchestrator::new(&compile(GAUGE));
    it.ask(Request::deploy(START_MS, Map::new()));
    it.ask(Request::success(1, fields([("level", 200.into())])));
    assert_eq!(it.faults(), ["validation-failed"]);
    assert!(it.effects.iter().any(|it| matches!(it, Effect::Skip { entity, .. } if *entity == "display[0]")));
    it.ask(Request::update(None, Map::new()));
    it.succeed("gauge[0] Lifecycle.create");
    assert_eq!(it.endings(), [false, true]);
}

#[test]
fn an_update_with_no_ir_never_goes_back_to_an_earlier_revision() {
    let mut it = Orchestrator::started(&compile(GAUGE), Map::new());
    it.ask(Request::update(Some(compile(&format!("{GAUGE}\n# Another revision.\n"))), Map::new()));
    let error = it.try_ask(Request::update(None, Map::new())).unwrap_err();
    assert!(error.message.contains("give `ir`"), "{error}");
}

#[test]
fn a_plan_that_is_refused_changes_nothing() {
    let mut it = Orchestrator::started(&compile(GAUGE), Map::new());
    let before = it.ask(Request::save());
    assert_eq!(it.try_ask(Request::destroy()).unwrap_err().code, ErrorCode::Refused);
    assert_eq!(it.ask(Request::save()), before);
}
