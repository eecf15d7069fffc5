//! The public engine: checks a request, hands it to the machine, and drives that until it needs a result or the time.
//!
//! Invariants: a request that is refused changes nothing, and between two requests no run is queued.

use std::fmt;

use scarpia_ir::internal::{CLOCK_KEY, input_key};
use scarpia_ir::{EntityState, IR_VERSION, Ir, Map, Text, Value, build};

use crate::checks;
use crate::fault::Fault;
use crate::graph::{CellKind, Revision, index};
use crate::lines::{read_request, write_answer};
use crate::machine::{LAST_MS, Machine, Need, unix_ms};
use crate::plan::{Goal, Lifecycles, lifecycles};
use crate::protocol::{Effect, Error, ErrorCode, Request, Response};

/// The state of one service. The [crate's page](crate) has an example.
pub struct Engine {
    /// What it was made with.
    service: Revision,
    /// Present once it has started.
    machine: Option<Machine>,
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}

impl Engine {
    /// An engine for an IR or a snapshot. It does nothing until it gets `start`, `deploy` or `restore`.
    ///
    /// It fails if the document does not [verify](Ir::verify).
    pub fn new(ir: Ir) -> Result<Self, Error> {
        checks::document(&ir)?;
        Ok(Self { service: index(ir), machine: None })
    }

    /// Takes a request, and does all that can be done without a result or a later time. An error changes nothing.
    pub fn handle(&mut self, request: Request) -> Result<Response, Error> {
        let mut response = Response::default();
        let machine = match &mut self.machine {
            Some(machine) => {
                machine.reset_limits();
                take(machine, &self.service, request, &mut response)?;
                machine
            }
            unstarted => unstarted.insert(begin(&self.service, request, &mut response)?),
        };
        response.wake_ms = drive(machine).filter(|date_ms| *date_ms <= LAST_MS);
        response.effects = machine.effects.replace(Vec::new()).unwrap_or_default();
        response.busy = machine.is_busy();
        Ok(response)
    }

    /// As [`Engine::handle`], from JSON to one line of JSON with no line end. An error is `{"error": …}`.
    pub fn handle_json(&mut self, request: &[u8]) -> String {
        write_answer(read_request(request).and_then(|request| self.handle(request)))
    }
}

fn refused(fault: Fault) -> Error {
    Error::new(ErrorCode::Refused, format!("{}: {}", fault.kind.code(), fault.message))
}

/// Takes the first request.
fn begin(service: &Revision, request: Request, response: &mut Response) -> Result<Machine, Error> {
    match request {
        Request::Start { time_ms, inputs } => {
            let observed = |key: &str| service.state().get(key).and_then(|state| state.value.clone());
            checks::time(time_ms, observed(CLOCK_KEY).and_then(|clock| unix_ms(clock.as_str()?)).unwrap_or(0))?;
            let inputs = checks::inputs(service, &inputs, |name| observed(&input_key(name)))?;
            started(service, &lifecycles(service.ir()).map_err(refused)?, &inputs, time_ms)
        }
        Request::Deploy { .. } if service.ir().state.is_some() => {
            let message = "a snapshot is deployed already: `start` from it, and then `update`";
            Err(Error::new(ErrorCode::Refused, message))
        }
        Request::Deploy { time_ms, inputs } => {
            checks::time(time_ms, 0)?;
            let nothing = index(build!(Ir { ir_version: IR_VERSION.into() }));
            let mut machine = started(&nothing, &Lifecycles::default(), &Map::new(), time_ms)?;
            update(&mut machine, service.clone(), &inputs)?;
            Ok(machine)
        }
        Request::Restore { saved } => {
            let machine = Machine::restore(&saved).map_err(|reason| Error::new(ErrorCode::InvalidSave, reason))?;
            response.in_flight = Some(machine.calls_in_flight());
            Ok(machine)
        }
        _ => Err(Error::new(ErrorCode::OutOfOrder, "the first request is `start`, `deploy` or `restore`")),
    }
}

fn started(revision: &Revision, lifecycles: &Lifecycles, inputs: &Map<Value>, time_ms: i64) -> Result<Machine, Error> {
    let mut machine = Machine::new(revision, lifecycles);
    machine.effects = Some(Vec::new());
    machine.start(inputs, Some(time_ms), None).map_err(refused)?;
    Ok(machine)
}

/// Takes a later request.
fn take(machine: &mut Machine, service: &Revision, request: Request, response: &mut Response) -> Result<(), Error> {
    match request {
        Request::Start { .. } | Request::Deploy { .. } | Request::Restore { .. } => {
            return Err(Error::new(ErrorCode::OutOfOrder, "the engine has started already"));
        }
        Request::Update { .. }
        | Request::Destroy {}
        | Request::Snapshot {}
        | Request::Observe { .. }
        | Request::Run { .. }
            if machine.has_update() =>
        {
            return Err(Error::new(ErrorCode::Busy, "an update is under way: wait for its `finished`"));
        }
        Request::Time { time_ms } => {
            checks::time(time_ms, machine.now_ms())?;
            machine.move_clock_to(time_ms);
        }
        Request::Send { to, event, payload } => {
            let message = checks::message(machine, &to, &event, &payload)?;
            let sent = machine.send(&message.receivers, &event, &message.payload, &message.definitions, None);
            sent.map_err(checks::invalid)?;
        }
        Request::Result { id, outputs, failed } => {
            let reply = checks::reply(machine, id, &outputs, failed)?;
            machine.answer(id, reply).unwrap_or_else(|fault| report(machine, fault));
        }
        Request::Observe { entity: id, attributes, properties, missing } => {
            let entity = checks::observed_entity(machine, &id, missing)?;
            let attributes = checks::observed_values(machine, entity, CellKind::Attribute, &attributes)?;
            let properties = checks::observed_values(machine, entity, CellKind::Property, &properties)?;
            let state = build!(EntityState { attributes, properties, missing });
            machine.observe(&id, &state, None).map_err(checks::invalid)?;
        }
        Request::Run { workflow, inputs } => run(machine, &workflow, &inputs)?,
        Request::Update { ir, inputs } => {
            let revision = match ir {
                Some(ir) => checks::document(&ir).map(|()| without_state(*ir))?,
                // Whoever only wants to change an input must not roll the service back by it.
                None if has_moved_on(machine, service) => {
                    let message = "the present revision is not the one that the engine was made with, so give `ir`";
                    return Err(Error::new(ErrorCode::InvalidValue, message));
                }
                None if service.ir().state.is_some() => without_state(service.ir().clone()),
                None => service.clone(),
            };
            update(machine, revision, &inputs)?;
        }
        Request::Destroy {} => {
            let revision = emptied(machine.revision().ir());
            let goal = Goal { revision, inputs: Map::new(), lifecycles: Lifecycles::default() };
            machine.request_update(goal).map_err(refused)?;
        }
        Request::Snapshot {} => response.snapshot = Some(machine.snapshot()),
        Request::Save {} => {
            response.saved = Some(machine.save().map_err(|reason| Error::new(ErrorCode::Refused, reason))?);
        }
    }
    Ok(())
}

fn run(machine: &mut Machine, workflow: &Text, inputs: &Map<Value>) -> Result<(), Error> {
    let inputs = checks::workflow_inputs(machine, workflow, inputs)?;
    if machine.start_workflow(workflow, &inputs, None).map_err(refused)? {
        return Ok(());
    }
    Err(Error::new(ErrorCode::Refused, format!("the precondition of workflow `{workflow}` is not true")))
}

fn update(machine: &mut Machine, revision: Revision, inputs: &Map<Value>) -> Result<(), Error> {
    let inputs = checks::inputs(&revision, inputs, |name| Some(machine.input(name)?.value.clone()))?;
    let lifecycles = lifecycles(revision.ir()).map_err(refused)?;
    machine.request_update(Goal { revision, inputs, lifecycles }).map_err(refused)
}

fn has_moved_on(machine: &Machine, service: &Revision) -> bool {
    let present = machine.revision().ir();
    !present.nodes.is_empty() && present.manifest.digest != service.ir().manifest.digest
}

fn without_state(mut ir: Ir) -> Revision {
    ir.state = None;
    index(ir)
}

/// A revision with no entities. It keeps the inputs, which the operations that delete may read.
fn emptied(ir: &Ir) -> Revision {
    let mut empty = build!(Ir {
        ir_version: ir.ir_version.clone(),
        requires: ir.requires.clone(),
        manifest: ir.manifest.clone(),
        types: ir.types.clone(),
        functions: ir.functions.clone(),
        repositories: ir.repositories.clone(),
        inputs: ir.inputs.clone(),
    });
    empty.seal();
    index(empty)
}

fn report(machine: &mut Machine, fault: Fault) {
    machine.tell(|| Effect::Fault { code: fault.kind.code().into(), message: fault.message });
}

/// Runs all that can run, and gives the date at which more can.
fn drive(machine: &mut Machine) -> Option<i64> {
    loop {
        let went_on = match machine.poll() {
            Ok(Need::Turn) => machine.take_turn(0).map(drop),
            // The call is among the effects.
            Ok(Need::Result(_)) => Ok(()),
            Ok(Need::Time(date_ms)) => return Some(date_ms),
            Ok(Need::Nothing) => return machine.next_timer(),
            Err(fault) => Err(fault),
        };
        went_on.unwrap_or_else(|fault| report(machine, fault));
    }
}
