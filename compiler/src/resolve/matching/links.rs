//! Turns the requirements of each node into relationships, and checks their number.

mod contest;
mod packing;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::{Code, Limit};
use scarpia_ir::internal::display::counted;

use super::Matcher;
use super::candidates::Finality;
use crate::report::at;
use crate::resolve::instances::{EntityId, EntityKind, Link, Place, RequirementState, Target, slot_count};
use crate::resolve::values::{Context, Demand};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Necessity {
    Mandatory,
    Optional,
}

/// One requirement of one node.
#[derive(Clone, Copy)]
struct Need {
    node: EntityId,
    position: usize,
}

#[derive(Default)]
pub struct Linking {
    pub relationships: usize,
    has_started_all: bool,
    has_checked_ambiguity: bool,
    pub contest: contest::Contest,
    /// By capability, once a path asks for them.
    incoming: Option<FxHashMap<Place, Vec<EntityId>>>,
}

impl<'a> Matcher<'_, 'a> {
    /// Fulfils every requirement.
    pub fn fulfil_all(&mut self) {
        if !std::mem::replace(&mut self.evaluator.matching.linking.has_started_all, true) {
            self.fulfil_in_order();
        }
        // The caller may now read any relationship.
        self.evaluator.matching.linking.contest.is_frozen = true;
        if self.evaluator.is_idle()
            && !std::mem::replace(&mut self.evaluator.matching.linking.has_checked_ambiguity, true)
        {
            self.report_ambiguous_targets();
        }
    }

    /// Those that compete go first, so that they are settled before the filters of the others read them.
    fn fulfil_in_order(&mut self) {
        for template in 0..self.graph().templates.len() as u32 {
            self.evaluator.instances(template);
        }
        let competing = self.competing_needs();
        for need in &competing {
            self.fulfil_unless_busy(*need, Finality::Provisional);
        }
        self.reconsider(&competing);
        for need in &competing {
            self.fulfil_unless_busy(*need, Finality::Final);
        }
        let mut next = 0;
        while next < self.graph().entities.len() as u32 {
            let node = EntityId(next);
            if self.graph().instance(node).is_some() {
                for position in 0..self.graph().entities[node].layout.requirements.len() {
                    self.fulfil_unless_busy(Need { node, position }, Finality::Final);
                }
            }
            next += 1;
        }
    }

    fn fulfil_unless_busy(&mut self, need: Need, finality: Finality) {
        if !self.graph().is_choosing(need.node, need.position) {
            self.fulfil(need.node, need.position, finality);
        }
    }

    fn state_index(&self, need: Need) -> usize {
        self.graph().instance(need.node).map_or(0, |instance| instance.requirements as usize) + need.position
    }

    /// Runs something that tries targets for a requirement, so that reading it meanwhile is a cycle.
    /// `None` if its targets can no longer move.
    fn while_choosing<T>(&mut self, need: Need, choose: impl FnOnce(&mut Matcher<'_, 'a>) -> T) -> Option<T> {
        let index = self.state_index(need);
        let RequirementState::Mandatory(range) = self.graph().requirement_states[index].clone() else { return None };
        self.evaluator.graph.requirement_states[index] = RequirementState::Busy;
        let result = self.evaluator.on_demand(Demand::Requirement(need.node, need.position as u32), |evaluator| {
            choose(&mut evaluator.matcher())
        });
        self.evaluator.graph.requirement_states[index] = RequirementState::Mandatory(range);
        result
    }

    /// The relationships of one requirement, as a range of `outgoing_links`. `None` if choosing them needs them.
    pub fn links(&mut self, node: EntityId, position: usize) -> Option<Range<usize>> {
        self.fulfil(node, position, Finality::Final).map(|range| range.start as usize..range.end as usize)
    }

    fn fulfil(&mut self, node: EntityId, position: usize, finality: Finality) -> Option<Range<u32>> {
        let Some(instance) = self.graph().instance(node) else { return Some(0..0) };
        let slot = instance.requirements as usize + position;
        let demand = Demand::Requirement(node, position as u32);
        let made = match self.graph().requirement_states[slot].clone() {
            RequirementState::Busy => return self.evaluator.report_cycle(demand),
            RequirementState::Done(range) => return Some(range),
            RequirementState::Mandatory(range) => Some(range),
            RequirementState::Pending => None,
        };
        self.evaluator.graph.requirement_states[slot] = RequirementState::Busy;
        let range = self.evaluator.on_demand(demand, |evaluator| {
            let mut this = evaluator.matcher();
            let range = made.clone().unwrap_or_else(|| this.make_links(node, instance.template, position as u32));
            if made.is_none() {
                this.choose_targets(range.clone(), Necessity::Mandatory, finality);
            }
            if finality == Finality::Final {
                this.settle_all_unmet(range.clone());
                this.choose_targets(range.clone(), Necessity::Optional, finality);
            }
            range
        });
        let range = range.unwrap_or(0..0);
        self.evaluator.graph.requirement_states[slot] = if finality == Finality::Final {
            RequirementState::Done(range.clone())
        } else {
            RequirementState::Mandatory(range.clone())
        };
        Some(range)
    }

    fn settle_all_unmet(&mut self, range: Range<u32>) {
        for position in range {
            let link = self.graph().outgoing_links[position as usize];
            if let Some(unmet) = self
                .evaluator
                .matching
                .linking
                .contest
                .unmet
                .remove(&link)
                .filter(|_| !self.evaluator.is_past_a_limit())
            {
                self.settle_unmet(link, unmet);
            }
        }
    }

    /// Makes the relationships of one requirement, with no targets yet.
    fn make_links(&mut self, source: EntityId, template: u32, position: u32) -> Range<u32> {
        let own = self.graph().templates[template as usize].assignments.clone();
        let all = &self.graph().assignments[own.start as usize..own.end as usize];
        let bound = |limit| own.start + all.partition_point(|assignment| assignment.requirement < limit) as u32;
        let assignments = bound(position)..bound(position + 1);
        let this = source.into();
        let min = self.graph().entities[source].layout.requirements.at(position as usize).1.min as usize;
        let count_of = |assignment: u32| match (
            &self.graph().assignments[assignment as usize],
            self.graph().assignments[assignment as usize].field(Key::Count),
        ) {
            (_, Some(count)) => self.evaluator.count(count, Context::new(&this)),
            (assignment, None) if assignment.body.is_none() => Some(min),
            (assignment, None) => Some(assignment.occurrences.map_or(1, |count| count.min(u32::MAX.into()) as usize)),
        };
        let mut counts: Vec<Option<usize>> = assignments.clone().map(count_of).collect();
        self.count_mapped(source, assignments.clone(), &mut counts);
        self.check_count_range(source, assignments.clone(), &counts);
        let first = self.graph().outgoing_links.len() as u32;
        let existence = self.graph().entities[source].existence;
        let mut has_known_index = true;
        for (assignment, count) in assignments.zip(counts) {
            has_known_index &= count.is_some();
            let own = &self.graph().assignments[assignment as usize];
            let steps = count.unwrap_or(1).saturating_mul(slot_count(&own.layout));
            let key = own.key;
            if !self.count_relationships(count.unwrap_or(1), assignment) || !self.evaluator.spend(steps, key) {
                continue;
            }
            for _ in 0..count.unwrap_or(1) {
                let link = Link {
                    source,
                    assignment,
                    index: self.graph().outgoing_links.len() as u32 - first,
                    has_known_index,
                    target: None,
                    open: None,
                };
                let link = self.evaluator.add_entity(
                    EntityKind::Link(link),
                    self.graph().assignments[assignment as usize].layout.clone(),
                    existence,
                );
                self.evaluator.graph.outgoing_links.push(link);
            }
        }
        first..self.graph().outgoing_links.len() as u32
    }

    /// Counts against the limit, and says whether there is room.
    pub(super) fn count_relationships(&mut self, count: usize, assignment: u32) -> bool {
        self.evaluator.matching.linking.relationships =
            self.evaluator.matching.linking.relationships.saturating_add(count);
        let has_room =
            self.evaluator.matching.linking.relationships <= self.evaluator.options.limits.get(Limit::Relationships);
        if !has_room {
            let assignment = &self.graph().assignments[assignment as usize];
            self.evaluator.past_limit(Limit::Relationships, assignment.field(Key::Count).unwrap_or(assignment.key));
        }
        has_room
    }

    fn check_count_range(&mut self, source: EntityId, assignments: Range<u32>, counts: &[Option<usize>]) {
        let all = &self.graph().assignments[assignments.start as usize..assignments.end as usize];
        let Some(first) = all.first() else { return };
        let (name, requirement) = self.graph().entities[source].layout.requirements.at(first.requirement as usize);
        let mut total = 0;
        let mut mandatory = 0;
        let mut excess = None;
        for (assignment, count) in all.iter().zip(counts) {
            total += count.unwrap_or(0) as u64;
            mandatory += if assignment.is_optional { 0 } else { count.map_or(requirement.min, |count| count as u64) };
            excess = excess.or(requirement.max.filter(|max| total > *max).map(|max| (assignment, max)));
        }
        let diagnostic = match excess {
            Some((assignment, max)) => {
                let message =
                    format!("`{name}` allows at most {}, and this node has {total}", counted(max, "relationship"));
                at(Code::CountOutOfRange, assignment.field(Key::Count).unwrap_or(assignment.key), message)
            }
            // Simple Profile leaves the rest to the orchestrator.
            None if mandatory < requirement.min && !first.key.is_simple_profile() => {
                let message = format!(
                    "`{name}` needs at least {} that cannot be left out, and this node has {mandatory}",
                    counted(requirement.min, "relationship")
                );
                at(Code::CountOutOfRange, first.field(Key::Count).unwrap_or(first.key), message)
            }
            None => return,
        };
        self.evaluator.report.add(match requirement.range_at.unwrap_or(requirement.key) {
            place if self.model.scopes.is_builtin(place) => diagnostic,
            place if requirement.range_at.is_some() => diagnostic.related(place.span(), "its range is declared here"),
            place => diagnostic.related(place.span(), "with no `occurrences`, its range is `[ 1, 1 ]`"),
        });
    }

    /// Named targets go first, so that the resolver's own choices can avoid them.
    fn choose_targets(&mut self, range: Range<u32>, necessity: Necessity, finality: Finality) {
        let is_optional = necessity == Necessity::Optional;
        let mut taken: Option<FxHashSet<EntityId>> = None;
        for is_named in [true, false] {
            let mut start = range.start as usize;
            while start < range.end as usize {
                let position = self.graph().link(self.graph().outgoing_links[start]).assignment;
                let run = self.graph().outgoing_links[start..range.end as usize]
                    .iter()
                    .take_while(|link| self.graph().link(**link).assignment == position)
                    .count();
                let assignment = &self.graph().assignments[position as usize];
                if assignment.is_optional == is_optional
                    && matches!(assignment.target, Target::Any) != is_named
                    && !self.evaluator.is_past_a_limit()
                {
                    let targets = || {
                        range
                            .clone()
                            .filter_map(|at| self.graph().link(self.graph().outgoing_links[at as usize]).target)
                            .map(|place| place.entity)
                            .collect()
                    };
                    let taken = (!is_named).then(|| taken.get_or_insert_with(targets));
                    self.choose_for(position, start..start + run, taken, finality);
                }
                start += run;
            }
        }
    }

    pub(super) fn connect(&mut self, link: EntityId, target: Place) {
        self.evaluator.graph.link_mut(link).target = Some(target);
        if !self.graph().entities[link].is_phantom() && self.maximum(target).is_some() {
            *self.evaluator.matching.pools.admissions.counts.entry(target).or_default() += 1;
        }
        self.index_incoming(link, target);
    }

    fn index_incoming(&mut self, link: EntityId, target: Place) {
        if let Some(incoming) = self
            .evaluator
            .matching
            .linking
            .incoming
            .as_mut()
            .filter(|_| !self.evaluator.graph.entities[link].is_phantom())
        {
            incoming.entry(target).or_default().push(link);
        }
    }

    /// The relationships that target a capability, by the name of their source.
    pub fn links_to(&mut self, capability: Place) -> Vec<EntityId> {
        if self.evaluator.matching.linking.incoming.is_none() {
            self.evaluator.matching.linking.incoming = Some(FxHashMap::default());
            for link in self.graph().entities.ids() {
                if let Some(target) = self.graph().as_link(link).and_then(|link| link.target) {
                    self.index_incoming(link, target);
                }
            }
            self.evaluator.matching.linking.has_started_all = false;
            self.fulfil_all();
        }
        let mut links = self
            .evaluator
            .matching
            .linking
            .incoming
            .as_ref()
            .and_then(|incoming| incoming.get(&capability))
            .cloned()
            .unwrap_or_default();
        links.retain(|link| self.graph().link(*link).target == Some(capability));
        links.sort_by_key(|link| self.graph().sort_key(*link));
        links.dedup();
        links
    }

    pub fn hosting_link(&mut self, node: EntityId) -> Option<EntityId> {
        let assignments = self.graph().templates[self.graph().instance(node)?.template as usize].assignments.clone();
        let position = self.graph().assignments
            [assignments.into_iter().find(|at| self.graph().is_hosting(*at))? as usize]
            .requirement;
        let range = self.links(node, position as usize)?;
        self.graph().outgoing_links[range].first().copied()
    }
}
