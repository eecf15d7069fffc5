//! The engine as an orchestrator drives it: with results that come late and in any order, and with stops in between.

mod overlap;
mod random;
mod saves;

use std::collections::BTreeMap;

use scarpia_engine::{Call, Effect, Engine, Error, Request, Response};
use scarpia_ir::{Ir, Map, Value};

const SERVICE: &str = include_str!("service.yaml");
const PASSWORD: &str = "not-a-real-password";
const START_MS: i64 = 1_900_000_000_000;

fn fields<const N: usize>(entries: [(&str, Value); N]) -> Map<Value> {
    entries.into_iter().collect()
}

fn password() -> Map<Value> {
    fields([("password", PASSWORD.into())])
}

fn payment(number: i64) -> Request {
    Request::send("bank", "paid", fields([("number", number.into())]))
}

fn resize(to: i64) -> Request {
    Request::send("scaler", "resized", fields([("to", to.into())]))
}

/// An engine, with what an orchestrator keeps of its answers.
struct Orchestrator {
    engine: Engine,
    calls: BTreeMap<u64, Call>,
    effects: Vec<Effect>,
    last: Response,
    now_ms: i64,
}

impl Orchestrator {
    fn new(ir: &Ir) -> Self {
        let engine = Engine::new(ir.clone()).unwrap();
        Self { engine, calls: BTreeMap::new(), effects: Vec::new(), last: Response::default(), now_ms: START_MS }
    }

    #[track_caller]
    fn started(ir: &Ir, inputs: Map<Value>) -> Self {
        let mut orchestrator = Self::new(ir);
        orchestrator.ask(Request::start(START_MS, inputs));
        orchestrator.settle();
        orchestrator
    }

    fn try_ask(&mut self, request: Request) -> Result<Response, Error> {
        let response = self.engine.handle(request.clone())?;
        match request {
            Request::Result { id, .. } => drop(self.calls.remove(&id)),
            Request::Time { time_ms, .. } => self.now_ms = time_ms,
            _ => {}
        }
        self.calls.extend(calls_in(&response).chain(response.in_flight.iter().flatten()).map(|it| (it.id, it.clone())));
        self.effects.extend(response.effects.iter().cloned());
        self.last = response.clone();
        Ok(response)
    }

    #[track_caller]
    fn ask(&mut self, request: Request) -> Response {
        self.try_ask(request).unwrap()
    }

    /// Each call in flight, as `ENTITY OPERATION`.
    fn in_flight(&self) -> Vec<String> {
        self.calls.values().map(|call| format!("{} {}", call.entity, call.operation)).collect()
    }

    #[track_caller]
    fn id_of(&self, call: &str) -> u64 {
        let all = self.in_flight();
        let at = all.iter().position(|it| it == call).unwrap_or_else(|| panic!("no `{call}` in {all:?}"));
        *self.calls.keys().nth(at).unwrap()
    }

    #[track_caller]
    fn succeed(&mut self, call: &str) -> Response {
        self.ask(Request::success(self.id_of(call), Map::new()))
    }

    /// Has every call succeed, the oldest first, and lets every pause pass.
    #[track_caller]
    fn settle(&mut self) {
        while self.last.busy {
            match self.calls.keys().next() {
                Some(id) => self.ask(Request::success(*id, Map::new())),
                None => self.ask(Request::time(self.last.wake_ms.unwrap())),
            };
        }
    }

    #[track_caller]
    fn snapshot(&mut self) -> Ir {
        let snapshot = self.ask(Request::snapshot()).snapshot.unwrap();
        let mut bytes = Vec::new();
        snapshot.write_json(&mut bytes).unwrap();
        assert_eq!(scarpia_ir::verify(&bytes), []);
        snapshot
    }

    #[track_caller]
    fn attribute(&mut self, entity: &str, name: &str) -> Value {
        self.snapshot().state.unwrap()[entity].attributes.get(name).cloned().unwrap_or_default()
    }

    fn faults(&self) -> Vec<&str> {
        let code = |effect| if let &Effect::Fault { ref code, .. } = effect { Some(code.as_str()) } else { None };
        self.effects.iter().filter_map(code).collect()
    }

    /// How each update and workflow has ended.
    fn endings(&self) -> Vec<bool> {
        self.effects
            .iter()
            .filter_map(|it| if let Effect::Finished { ok, .. } = it { Some(*ok) } else { None })
            .collect()
    }
}

fn calls_in(response: &Response) -> impl Iterator<Item = &Call> {
    response.effects.iter().filter_map(|effect| if let Effect::Call(call) = effect { Some(call) } else { None })
}
