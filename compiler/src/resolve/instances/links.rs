//! Reads the relationships that the requirements of a node have been given so far.

use super::Graph;
use super::entity::EntityId;
use std::ops::Range;

/// How far one requirement of one node has got.
#[derive(Clone)]
pub enum RequirementState {
    Pending,
    Busy,
    /// Its relationships exist, as a range of `Graph::outgoing_links`, but the optional ones have no target yet.
    /// Nothing has read the others, so they may still move.
    Mandatory(Range<u32>),
    Done(Range<u32>),
}

impl Graph<'_> {
    pub fn is_choosing(&self, node: EntityId, position: usize) -> bool {
        self.instance(node).is_some_and(|instance| {
            matches!(self.requirement_states[instance.requirements as usize + position], RequirementState::Busy)
        })
    }

    /// All relationships and open requirements of a node, once all are made.
    pub fn links_from(&self, node: EntityId) -> impl Iterator<Item = EntityId> {
        let first = self.instance(node).map_or(0, |instance| instance.requirements as usize);
        let states = self.requirement_states[first..].iter().take(self.entities[node].layout.requirements.len());
        states
            .flat_map(|state| if let RequirementState::Done(range) = state { range.clone() } else { 0..0 })
            .map(|at| self.outgoing_links[at as usize])
    }

    /// Whether the source runs on the target: the requirement is `host`, or the type is some `HostedOn`.
    pub fn is_hosting(&self, assignment: u32) -> bool {
        let assignment = &self.assignments[assignment as usize];
        assignment.key.text() == "host"
            || assignment
                .layout
                .type_id
                .is_some_and(|id| self.model.lineage(id).any(|id| self.model[id].name.ends_with("HostedOn")))
    }

    /// How many targets a requirement takes from the outer node, if it is mapped.
    pub fn handed_count(&self, template: u32, requirement: u32) -> Option<usize> {
        self.handed.get(&(template, requirement)).copied()
    }
}
