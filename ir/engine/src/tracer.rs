//! The driver of `observe --watch`: takes an engine's `observe` and `time` requests, and gives a trace for people.
//!
//! It differs from [`Engine::handle`](crate::Engine::handle) as a watch must. Several requests make one step, a report
//! is not checked, no operation is called, and a fault ends the step. A seeded test compares the two.

use scarpia_ir::{EntityState, Ir, Map, Value, build};

use crate::fault::Fault;
use crate::graph::index;
use crate::machine::Machine;
use crate::mock::Mock;
use crate::plan::Lifecycles;
use crate::protocol::Request;
use crate::trace::{Cause, Record, What};

pub struct Tracer {
    machine: Machine,
}

/// What one step has led to.
pub struct TracedStep {
    /// The first is that of the step itself. Their ids start at 1.
    pub records: Vec<Record>,
    pub result: Result<(), Fault>,
}

impl Machine {
    /// A machine that has started from a snapshot. The instances that a count adds get no lifecycle operations.
    pub fn from_snapshot(snapshot: Ir, inputs: &Map<Value>, time_ms: i64) -> Result<Self, Fault> {
        let mut machine = Self::new(&index(snapshot), &Lifecycles::default());
        machine.start(inputs, Some(time_ms), None)?;
        Ok(machine)
    }
}

impl Tracer {
    pub fn new(mut machine: Machine) -> Self {
        machine.trace.is_on = true;
        Self { machine }
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// Takes all the requests, and then runs the handlers that they have set off.
    ///
    /// # Panics
    ///
    /// If a request is neither `observe` nor `time`.
    pub fn step(&mut self, number: usize, text: String, requests: Vec<Request>) -> TracedStep {
        let cause = self.machine.record(None, || What::Step { step: number, text });
        self.machine.begin_step(cause);
        let taken = requests.into_iter().try_for_each(|request| self.take(request, cause));
        let result = taken.and_then(|()| Mock::default().settle(&mut self.machine));
        TracedStep { records: std::mem::take(&mut self.machine.trace.records), result }
    }

    /// The records of a step that only tells of something.
    pub fn note(&mut self, number: usize, text: String) -> Vec<Record> {
        self.machine.record(None, || What::Step { step: number, text });
        std::mem::take(&mut self.machine.trace.records)
    }

    fn take(&mut self, request: Request, cause: Cause) -> Result<(), Fault> {
        match request {
            Request::Observe { entity, attributes, properties, missing } => {
                self.machine.observe(&entity, &build!(EntityState { attributes, properties, missing }), cause)
            }
            Request::Time { time_ms } => {
                self.machine.wait_until(time_ms);
                Ok(())
            }
            _ => unreachable!("a watch sends only `observe` and `time`"),
        }
    }
}

/// The `observe` request of a report. Even one of an entity that is missing may unset values.
pub fn observe_request(id: &str, report: EntityState) -> Request {
    let EntityState { attributes, properties, missing, .. } = report;
    Request::Observe { entity: id.into(), attributes, properties, missing }
}
