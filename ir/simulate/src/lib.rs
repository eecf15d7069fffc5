//! Internal to Scarpia: runs scenarios over an IR, with no side effects. It never depends on the compiler.
//!
//! `scenario` reads and checks a scenario, `graph` indexes a revision, `engine` is the semantics, `run` takes the
//! steps, `explore` searches through schedules, and `report` tells what happened.
#![doc(hidden)]

mod datum;
mod engine;
mod expect;
mod explore;
mod graph;
pub mod report;
mod run;
mod scenario;
mod trace;

pub use datum::{Datum, Fields};
pub use explore::{DEFAULT_BOUND, Exploration, Schedule};
pub use run::{Mode, Outcome, Settings, Verdict, run};
pub use scenario::{INPUTS_SUFFIX, Loaded, Loader, Request, Scenario, json_schema};
pub use trace::{Change, Record, Run, Seen, What};
