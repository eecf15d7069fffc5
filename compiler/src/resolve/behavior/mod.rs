//! Resolves what a service does: takes its entities, and gives them operations, artifacts and handlers.
//! It returns the workflows, and notes what each handler and output mapping touches, for the analysis.

mod activities;
mod calls;
mod handlers;
mod interfaces;
mod invariants;
mod policies;
mod type_bodies;
mod workflows;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use activities::Write;
pub use handlers::Site;
use rustc_hash::FxHashMap;
use scarpia_ir::{self as ir, Map, Text};

use super::instances::{Behavior, Cursor, Graph};
use super::values::Evaluator;
use crate::declare::Model;

/// What acts in a service, beside the behavior that each entity holds.
#[derive(Default)]
pub struct Actions<'a> {
    /// Every handler, on instances and in types.
    pub sites: Vec<Site<'a>>,
    /// Every write by an output mapping or a workflow step, with its `SELF`.
    pub stores: Vec<(Cursor<'a>, Write<'a>)>,
    pub workflows: Map<ir::Workflow>,
    /// Those of the service as a whole.
    pub invariants: Map<ir::Invariant>,
    /// The names of the workflows that are inlined, and that the service leaves to the orchestrator to define.
    pub generated_workflows: BTreeSet<Text>,
    /// What is the same for every entity of a layout. The key is the layout's address, and the entities keep it alive.
    shared: FxHashMap<usize, Arc<Behavior>>,
}

pub struct Behaviors<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    model: &'a Model<'a>,
    actions: &'e mut Actions<'a>,
}

impl<'e, 'a> Behaviors<'e, 'a> {
    pub fn new(evaluator: &'e mut Evaluator<'a>, actions: &'e mut Actions<'a>) -> Self {
        Self { model: evaluator.model, evaluator, actions }
    }

    fn graph(&self) -> &Graph<'a> {
        &self.evaluator.graph
    }
}
