//! What resolving gives to the phases after it. They can read it, and cannot reach the state that built it.

use rustc_hash::FxHashMap;
use scarpia_grammar::{Code, Diagnostic, Limit};
use scarpia_ir::internal::with_pattern_cost;
use scarpia_ir::{self as ir, Map, Text};

use super::behavior::Actions;
use super::instances::{Graph, Names};
use super::profile_table::list_profile;
use super::request::Request;
use super::type_table::{Definitions, list_definitions};
use super::values::{Evaluator, Inputs, Observations};
use crate::profile::{Profile, Start};

pub struct Resolved<'a> {
    pub request: Request<'a>,
    /// False if a limit ended the work early. There is then an error, and some entities lack their values.
    pub is_whole: bool,
    pub actions: Actions<'a>,
    pub outputs: Map<ir::Slot>,
    pub substitution: Option<ir::Substitution>,
    /// By the id of a relationship to a selected node: its filter, which the target of the outer node must pass.
    pub filters_of_selected: FxHashMap<Text, ir::Expr>,
    /// Empty unless the request asked for it.
    pub observed: Observations<'a>,
    /// Kept for the questions below, whose answers cost too much to compute for every caller.
    pub(super) evaluator: Evaluator<'a>,
}

impl<'a> Resolved<'a> {
    pub fn graph(&self) -> &Graph<'a> {
        &self.evaluator.graph
    }

    pub fn names(&self) -> &Names<'a> {
        &self.evaluator.names
    }

    pub fn inputs(&self) -> &Inputs<'a> {
        &self.evaluator.inputs
    }

    /// Whether some value holds the id of a node, which differs when the service stands in for another's node.
    pub fn has_ids_as_values(&self) -> bool {
        self.evaluator.has_ids_as_values
    }

    /// For an editor: the other node templates that a requirement assignment could name.
    pub fn possible_targets(&mut self, assignment: u32) -> Vec<u32> {
        self.evaluator.matcher().possible_targets(assignment)
    }

    /// The types, functions and inputs that the IR carries, or else the limit that listing them went past.
    /// Ask once, and only of a service with no errors.
    pub fn definitions(&mut self) -> Result<Definitions, Vec<Diagnostic>> {
        self.within_limits(list_definitions)
    }

    /// Every type and function, or else the limit that listing them went past. Ask only if there are no errors.
    pub fn profile(&mut self, start: Start) -> Result<Profile, Vec<Diagnostic>> {
        self.within_limits(|evaluator| list_profile(evaluator, start))
    }

    fn within_limits<T>(&mut self, list: impl FnOnce(&mut Evaluator<'a>) -> T) -> Result<T, Vec<Diagnostic>> {
        let Request { program, options, .. } = self.request;
        let pattern_cost = options.limits.get(Limit::PatternCost);
        let listed = with_pattern_cost(pattern_cost, || list(&mut self.evaluator));
        if !self.evaluator.is_past_a_limit() {
            return Ok(listed);
        }
        // Whatever else is wrong with a definition was reported when its type was checked.
        let mut found = std::mem::take(&mut self.evaluator.report).finish(program, options);
        found.retain(|diagnostic| diagnostic.code == Code::LimitExceeded);
        Err(found)
    }
}
