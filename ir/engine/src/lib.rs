//! Scarpia's event engine: it runs the handlers, timers, rollouts and plans of a compiled service, for an orchestrator.
//!
//! An [`Engine`] takes one [`Request`] at a time, and gives the [`Effect`]s that follow from it. It does no I/O and has
//! no clock: you call the operations, and tell it their results and the time. `docs/engine.md` in the repository
//! specifies the protocol. Every struct and enum may grow, so match with `_` and `..`.
//!
//! ```
//! use scarpia_engine::{Effect, Engine, Request};
//! use scarpia_ir::{Ir, Map};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let ir = Ir::from_json(include_bytes!("../examples/backup.json"))?;
//! let mut engine = Engine::new(ir.clone())?;
//! engine.handle(Request::start(1_900_000_000_000, Map::new()))?;
//!
//! // A handler calls an operation, and waits for its result.
//! let response = engine.handle(Request::send("store[0]", "due", Map::new()))?;
//! let Some(Effect::Call(call)) = response.effects.last() else { panic!("no call") };
//! assert_eq!(call.operation, "Backup.dump");
//!
//! // Another process can take over while the call is in flight.
//! let saved = engine.handle(Request::save())?.saved.ok_or("no save")?;
//! let mut engine = Engine::new(ir)?;
//! engine.handle(Request::restore(saved))?;
//!
//! let outputs = [("file", "a.tar".into())].into_iter().collect();
//! let response = engine.handle(Request::success(call.id, outputs))?;
//! let Some(Effect::Write(change)) = response.effects.last() else { panic!("no write") };
//! assert_eq!(change.new, "saved to a.tar".into());
//! assert!(!response.busy);
//! # Ok(()) }
//! ```

mod checks;
mod datum;
mod effects;
#[warn(missing_docs)]
mod engine;
mod fault;
mod footprint;
mod graph;
#[warn(missing_docs)]
mod lines;
mod machine;
mod mock;
mod plan;
#[warn(missing_docs)]
mod protocol;
mod trace;
mod tracer;

pub use engine::Engine;
pub use lines::json_schema;
pub use protocol::{Call, Change, Effect, Error, ErrorCode, Request, Response, Saved};

/// What Scarpia's own crates share. It is not part of the API, and changes without notice.
///
/// `graph` is what no event changes, `machine` is the state and its transitions, and `footprint` says which runs of
/// handlers can affect each other. A `Machine` says what it needs next: a turn, a result or a later time. An
/// [`Engine`] gets those from its caller, and a `Mock` makes them up. A `Tracer` takes requests for a watch.
#[doc(hidden)]
pub mod internal {
    pub use crate::datum::{Datum, Fields, MAX_VALUE_SIZE, duration_text};
    pub use crate::fault::{Fault, FaultKind};
    pub use crate::footprint::Footprints;
    pub use crate::graph::{CellGraph, Instance, Revision, index};
    pub use crate::lines::line_too_long;
    pub use crate::machine::{Contested, Machine, Task, fingerprint, fit, seal_save, unix_ms};
    pub use crate::mock::{Answer, Mock};
    pub use crate::plan::{Goal, Lifecycle, Lifecycles, Summary, lifecycles};
    pub use crate::trace::{Cause, Change, Record, Run, Seen, Trace, What};
    pub use crate::tracer::{TracedStep, Tracer, observe_request};
}
