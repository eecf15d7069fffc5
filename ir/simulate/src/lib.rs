//! Internal to Scarpia: runs scenarios over an IR, with no side effects. It never depends on the compiler.
//!
//! `scenario` reads and checks a scenario, `run` takes its steps on `scarpia-engine`, `update` hands the engine a plan,
//! `explore` searches through schedules and sequences, and `report` tells what happened.
#![doc(hidden)]

mod expect;
mod explore;
mod failure;
pub mod report;
mod run;
mod scenario;
mod states;
mod update;

pub use explore::{DEFAULT_BOUND, Exploration, Schedule};
pub use run::{Mode, Outcome, Settings, Verdict, run};
pub use scarpia_engine::internal::{Change, Datum, Fields, Record, Run, Seen, What};
pub use scenario::{INPUTS_SUFFIX, Loaded, Loader, Request, Scenario, is_scenario, json_schema};
