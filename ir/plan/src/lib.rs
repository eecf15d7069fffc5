//! Internal to Scarpia: plans the change between two graphs. It reads only the IR.
//!
//! `sides` applies moves and counts, `revision` and `comparison` match the two sides and evaluate them, `diff` and
//! `decide` decide on each entity, `draft` makes steps of the decisions, `refusal` holds those against `protect`, and
//! `order` and `schedule` put them into waves.
//! [`plan`] gives the document, and [`backend`] gives what it takes to carry a plan out.

#![doc(hidden)]

pub mod backend;
mod candidates;
mod comparison;
mod decide;
mod diff;
mod draft;
mod events;
mod instance;
mod lifecycle;
mod lists;
mod live;
mod member;
mod moves;
mod order;
mod refusal;
mod rename;
mod resolve;
mod retype;
mod revision;
mod same;
mod schedule;
mod seen;
mod shape;
mod sides;
mod step;
#[cfg(test)]
mod tests;
mod text;
mod wording;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

pub use scarpia_ir::internal::next_run as run_number;
use scarpia_ir::{Ir, Text};
pub use step::*;

use crate::backend::{Analysis, Refusal, Sides};

/// What shapes a plan, besides the two graphs.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The most steps that a wave may have.
    pub parallel: Option<NonZeroUsize>,
    /// By sensitive input, a label that changes when the secret does.
    pub input_versions: BTreeMap<Text, Text>,
    /// The protected nodes that may be deleted or replaced all the same, by the name of their template or by id.
    pub unprotect: BTreeSet<Text>,
}

/// The steps from `old`, which may be a snapshot, to `new`. A side that is `None` has nothing in it.
pub fn plan(old: Option<&Ir>, new: Option<&Ir>, options: &Options) -> Result<Plan, Vec<Refusal>> {
    let sides = Sides::new(old, new)?;
    Ok(Analysis::new(&sides, options)?.into_plan())
}

/// The JSON Schema (draft 2020-12) of a plan.
pub fn json_schema() -> serde_json::Value {
    let settings = schemars::generate::SchemaSettings::draft2020_12();
    let mut schema = settings.into_generator().into_root_schema_for::<Plan>().to_value();
    schema.sort_all_objects();
    schema
}
