//! Two engines get the same random requests, and one of them is stopped and restored at random points.
//! And an engine agrees with the simulator, and with the driver of a watch.

use std::collections::{BTreeMap, BTreeSet};

use scarpia_engine::internal::{Machine, Tracer};
use scarpia_engine::{Call, Effect, Engine, ErrorCode, Request};
use scarpia_ir::{Ir, Map, Text};
use scarpia_simulate::{Mode, What};

use super::{Orchestrator, PASSWORD, SERVICE, START_MS, calls_in, fields, password, payment, resize};
use crate::support::{Dice, File, compile, compile_with, for_seeded_cases, simulate};

/// The date of `START_MS`.
const START: &str = "2030-03-17T17:46:40Z";

#[derive(Clone, Copy, PartialEq)]
enum Failures {
    OfHandlers,
    OfAnything,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Life {
    Creating,
    Started,
    Attached,
    Detached,
    Deleting,
}

/// What the operations have really done.
#[derive(Default)]
struct Platform {
    ids: BTreeSet<u64>,
    /// Whether a run of the serial handler is between its first call and its last result.
    is_locked: bool,
    locks: i64,
    booked: i64,
    workers: BTreeMap<Text, Life>,
}

fn worker_of(call: &Call) -> Option<Text> {
    let id = call.inputs.get("worker").map_or(call.entity.clone(), |worker| worker.to_text());
    id.starts_with("worker").then_some(id)
}

impl Platform {
    fn begin(&mut self, call: &Call) {
        assert!(self.ids.insert(call.id), "{call:?} is given twice");
        if call.operation == "Care.lock" {
            assert!(!self.is_locked, "two runs of a serial handler overlap");
            assert_eq!(call.inputs["balance"], self.booked.into());
            assert_eq!(call.inputs["password"], PASSWORD.into());
            assert_eq!(call.sensitive, ["password"]);
            self.is_locked = true;
            self.locks += 1;
        }
    }

    fn end(&mut self, call: &Call, fails: bool) {
        match call.operation.as_str() {
            "Care.lock" if !fails => self.booked += 1,
            "Care.lock" | "Care.unlock" => self.is_locked = false,
            _ => {}
        }
    }

    /// A worker is created, started, attached, detached and deleted, each after the one before has ended.
    fn begin_on_worker(&mut self, call: &Call) {
        let Some(worker) = worker_of(call) else { return };
        let life = self.workers.get(&worker).copied();
        let next = match (call.operation.as_str(), life) {
            ("Lifecycle.create", None) | ("Lifecycle.start", Some(Life::Creating)) => Life::Creating,
            ("Care.attach", Some(Life::Started)) => Life::Attached,
            ("Care.detach", Some(Life::Attached)) => Life::Attached,
            ("Lifecycle.delete", Some(Life::Detached)) => Life::Deleting,
            _ => panic!("{call:?} is called while {worker} is {life:?}"),
        };
        self.workers.insert(worker, next);
    }

    fn end_on_worker(&mut self, call: &Call) {
        let Some(worker) = worker_of(call) else { return };
        match call.operation.as_str() {
            "Lifecycle.start" => self.workers.insert(worker, Life::Started),
            "Care.detach" => self.workers.insert(worker, Life::Detached),
            "Lifecycle.delete" => self.workers.remove(&worker),
            _ => None,
        };
    }
}

struct Trial<'t> {
    dice: Dice,
    revisions: &'t [Ir; 2],
    failures: Failures,
    steady: Orchestrator,
    stopped: Engine,
    platform: Platform,
    payments: i64,
    updates: usize,
}

impl Trial<'_> {
    /// Says whether the request was taken.
    fn ask(&mut self, request: Request) -> bool {
        let answer = self.steady.try_ask(request.clone());
        assert_eq!(self.stopped.handle(request), answer);
        match &answer {
            Ok(response) => {
                for call in calls_in(response) {
                    self.platform.begin(call);
                    if self.failures == Failures::OfHandlers {
                        self.platform.begin_on_worker(call);
                    }
                }
            }
            Err(error) => assert!(matches!(error.code, ErrorCode::Busy | ErrorCode::UnknownName), "{error}"),
        }
        if self.dice.below(5) == 1 {
            self.restart();
        }
        answer.is_ok()
    }

    fn restart(&mut self) {
        let saved = self.stopped.handle(Request::save()).unwrap().saved.unwrap();
        assert!(!saved.state.contains(PASSWORD));
        self.stopped = Engine::new(self.revisions[0].clone()).unwrap();
        let response = self.stopped.handle(Request::restore(saved)).unwrap();
        assert_eq!(response.effects, []);
        assert_eq!(response.in_flight, Some(self.steady.calls.values().cloned().collect()));
        assert_eq!((response.wake_ms, response.busy), (self.steady.last.wake_ms, self.steady.last.busy));
    }

    /// Answers any one call, or else lets time pass.
    fn go_on(&mut self, may_fail: bool) {
        let calls: Vec<Call> = self.steady.calls.values().cloned().collect();
        if calls.is_empty() {
            self.ask(Request::time(self.steady.last.wake_ms.unwrap_or(self.steady.now_ms)));
            return;
        }
        let call = self.dice.pick(&calls);
        let can_fail =
            self.failures == Failures::OfAnything || (call.operation.starts_with("Care") && worker_of(call).is_none());
        let fails = may_fail && can_fail && self.dice.below(5) == 1;
        self.platform.end(call, fails);
        self.platform.end_on_worker(call);
        assert!(self.ask(if fails { Request::failure(call.id) } else { Request::success(call.id, Map::new()) }));
    }

    fn act(&mut self) {
        match self.dice.below(16) {
            1 | 2 => self.payments += i64::from(self.ask(payment(self.payments + 1))),
            3 | 4 => {
                let to = self.dice.below(3) as i64 + 1;
                self.ask(resize(to));
            }
            5 => drop(self.ask(Request::send("unit", "patched", Map::new()))),
            6 => drop(self.ask(Request::send("bank[0]", "due", Map::new()))),
            7 => {
                let time_ms = self.steady.now_ms + 7_000 * self.dice.below(8) as i64;
                self.ask(Request::time(time_ms));
            }
            8 => {
                let ir = self.dice.pick(self.revisions).clone();
                self.updates += usize::from(self.ask(Request::update(Some(ir), Map::new())));
            }
            _ => self.go_on(true),
        }
    }

    fn settle(&mut self) {
        while self.steady.last.busy {
            self.go_on(false);
        }
    }
}

fn run(failures: Failures, check: impl Fn(&mut Trial)) {
    let revisions = [compile(SERVICE), compile_with(SERVICE, "image: two").ir.unwrap()];
    for_seeded_cases(10, |dice| {
        let mut trial = Trial {
            dice,
            revisions: &revisions,
            failures,
            steady: Orchestrator::new(&revisions[0]),
            stopped: Engine::new(revisions[0].clone()).unwrap(),
            platform: Platform::default(),
            payments: 0,
            updates: 1,
        };
        trial.ask(Request::deploy(START_MS, password()));
        (0..100).for_each(|_| trial.act());
        trial.settle();
        assert_eq!(trial.steady.faults(), [""; 0]);
        assert_eq!(trial.steady.endings().len(), trial.updates);
        check(&mut trial);
    });
}

#[test]
fn nothing_is_lost_or_runs_twice_and_serial_handlers_never_overlap() {
    run(Failures::OfHandlers, |trial| {
        assert!(trial.steady.endings().iter().all(|ok| *ok));
        assert_eq!(trial.platform.locks, trial.payments);
        assert_eq!(trial.steady.attribute("bank[0]", "balance"), trial.platform.booked.into());
        assert_eq!(trial.steady.attribute("bank[0]", "is_in_order"), true.into());
        let wanted = trial.steady.attribute("scaler[0]", "wanted").as_i64().unwrap();
        let workers = (0..wanted).map(|index| (format!("worker[{index}]").into(), Life::Attached));
        assert_eq!(trial.platform.workers, workers.collect());
    });
}

#[test]
fn after_any_failures_an_update_finishes_the_service_and_destroy_leaves_nothing() {
    run(Failures::OfAnything, |trial| {
        let is_dropped = |it: &&Effect| matches!(it, Effect::Drop { event, .. } if *event == "paid");
        let dropped = trial.steady.effects.iter().filter(is_dropped).count();
        assert_eq!(trial.platform.locks + dropped as i64, trial.payments);
        for request in [Request::update(Some(trial.revisions[0].clone()), fields([])), Request::destroy()] {
            assert!(trial.ask(request));
            trial.settle();
            assert_eq!(trial.steady.endings().last(), Some(&true));
        }
        let left = trial.steady.snapshot();
        assert_eq!(left.nodes, []);
        assert!(left.state.iter().flatten().all(|(_, state)| state.applied.is_none()), "{:?}", left.state);
    });
}

#[test]
fn an_orchestrator_that_keeps_time_makes_the_calls_and_reaches_the_state_of_the_simulator() {
    let revisions = [compile(SERVICE), compile_with(SERVICE, "image: two").ir.unwrap()];
    for_seeded_cases(8, |mut dice| {
        let mut it = Orchestrator::started(&revisions[0], password());
        let mut scenario = format!("template: '0'\nstart: {START}\ninputs: {{ password: {PASSWORD} }}\nsteps:\n");
        for _ in 0..10 {
            let number = dice.below(3) + 1;
            let (step, request) = match dice.below(6) {
                0 => ("send: { to: bank, event: paid, payload: { number: 1 } }".to_owned(), payment(1)),
                1 => ("send: { to: bank, event: due }".to_owned(), Request::send("bank", "due", Map::new())),
                2 => ("send: { to: unit, event: patched }".to_owned(), Request::send("unit", "patched", Map::new())),
                3 => (
                    format!("send: {{ to: scaler, event: resized, payload: {{ to: {number} }} }}"),
                    resize(number as i64),
                ),
                4 => ("wait: 45 s".to_owned(), Request::time(it.now_ms + 45_000)),
                _ => {
                    let ir = revisions[number % 2].clone();
                    (format!("update: {{ template: '{}' }}", number % 2), Request::update(Some(ir), Map::new()))
                }
            };
            scenario.push_str(&format!("- {step}\n"));
            it.ask(request);
            it.settle();
        }
        let files = [("0", File::Compiled(&revisions[0])), ("1", File::Compiled(&revisions[1]))];
        let outcome = simulate(&files, &scenario, Mode::Plain);
        assert_eq!(outcome.snapshot, Some(it.snapshot()), "{scenario}");

        let simulated = outcome.trace.iter().filter_map(|record| match &record.what {
            What::Call { entity, operation, .. } | What::Delegate { entity, workflow: operation } => {
                Some((entity, operation))
            }
            _ => None,
        });
        let called = it.effects.iter().filter_map(|effect| match effect {
            Effect::Call(call) => Some((&call.entity, &call.operation)),
            _ => None,
        });
        let mut both = [Vec::from_iter(simulated), Vec::from_iter(called)];
        both.iter_mut().for_each(|calls| calls.sort());
        assert_eq!(both[0], both[1], "{scenario}");
    });
}

#[test]
fn a_watch_makes_the_calls_and_reaches_the_state_of_an_engine_that_gets_the_same_requests() {
    let snapshot = Orchestrator::started(&compile(SERVICE), password()).snapshot();
    for_seeded_cases(8, |mut dice| {
        let mut it = Orchestrator::started(&snapshot, password());
        let mut tracer = Tracer::new(Machine::from_snapshot(snapshot.clone(), &password(), START_MS).unwrap());
        let mut traced = Vec::new();
        for step in 1..=20 {
            let number = dice.below(3) as i64 + 1;
            let unit = format!("unit[{}]", dice.below(3));
            let request = match dice.below(5) {
                0 => Request::observe("scaler[0]", fields([("wanted", number.into())]), Map::new()),
                1 => Request::observe("bank[0]", fields([("balance", number.into())]), Map::new()),
                2 => Request::missing(unit.as_str()),
                3 => Request::observe(unit.as_str(), Map::new(), Map::new()),
                _ => Request::time(it.now_ms + 45_000),
            };
            it.ask(request.clone());
            it.settle();
            let taken = tracer.step(step, String::new(), vec![request]);
            assert!(taken.result.is_ok());
            traced.extend(taken.records.into_iter().filter_map(|record| match record.what {
                What::Call { entity, operation, .. } => Some((entity, operation)),
                _ => None,
            }));
            assert_eq!(tracer.machine().snapshot(), it.snapshot(), "step {step}");
        }
        // A watch creates and deletes nothing.
        let called = it.effects.iter().filter_map(|effect| match effect {
            Effect::Call(call) if !call.operation.starts_with("Lifecycle.") => {
                Some((call.entity.clone(), call.operation.clone()))
            }
            _ => None,
        });
        assert_eq!(traced, Vec::from_iter(called));
    });
}
