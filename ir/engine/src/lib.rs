//! Internal to Scarpia: handlers and links as a state machine with no I/O.
//!
//! An [`Engine`] takes a revision, events, the answers of operations and the steps of plans. It gives values, a trace
//! and snapshots. It knows only the IR: whoever drives it reads the files, makes the plans and words the faults.
//!
//! `graph` is what no event changes, `machine` is the state and its transitions, and `footprint` says which runs of
//! handlers can affect each other.
#![doc(hidden)]

mod datum;
mod fault;
mod footprint;
mod graph;
mod machine;
mod plan;
mod trace;

pub use datum::{Datum, Fields, MAX_VALUE_SIZE, duration_text};
pub use fault::{Fault, FaultKind};
pub use footprint::Footprints;
pub use graph::{CellGraph, Instance, Revision, index};
pub use machine::{Answer, Contested, Engine, Task, fit, unix_ms};
pub use plan::{Lifecycle, Lifecycles, Op, Plan, Step};
pub use trace::{Cause, Change, Record, Run, Seen, Trace, What};
