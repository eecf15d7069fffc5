//! Matches requirements: takes the assignments of each node, and adds relationships and open requirements to the graph.
//!
//! Filters, allocations and counts are values, so this calls `values`, which calls back for the paths that it follows.

mod assignments;
mod candidates;
mod decision;
mod fitting;
mod handed;
mod links;
mod pools;
mod shortlist;

use links::Linking;
use pools::Pools;
use shortlist::Shortlists;

use super::instances::Graph;
use super::values::Evaluator;
use crate::declare::Model;

/// What matching remembers from one requirement to the next.
#[derive(Default)]
pub struct Matching {
    linking: Linking,
    pools: Pools,
    shortlists: Shortlists,
}

pub struct Matcher<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    model: &'a Model<'a>,
}

impl<'e, 'a> Matcher<'e, 'a> {
    pub fn new(evaluator: &'e mut Evaluator<'a>) -> Self {
        Self { model: evaluator.model, evaluator }
    }

    fn graph(&self) -> &Graph<'a> {
        &self.evaluator.graph
    }
}
