//! Moves relationships to other targets when the first choices leave a mandatory one with none.
//!
//! In: the requirements that compete, each with its first choice. They are stated as a problem for `packing`.
//! Out: the same relationships with the targets that it found.
//!
//! Invariant: a target that anything has read never moves, so no value is computed from one that is given up.

use super::Need;
use super::packing::Claim;
use super::packing::Offer;
use super::packing::Origin;
use super::packing::Packing;
use super::packing::Resource;
use super::packing::Share;
use crate::resolve::instances::Assignment;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::Place;
use crate::resolve::instances::RequirementState;
use crate::resolve::instances::Target;
use crate::resolve::matching::Matcher;
use crate::resolve::matching::candidates::Choice;
use crate::resolve::matching::candidates::STEPS_PER_CANDIDATE;
use crate::resolve::matching::candidates::Unmet;
use crate::resolve::matching::decision::Verdict;
use crate::resolve::matching::pools::Pool;
use crate::resolve::matching::shortlist::Request;
use rustc_hash::FxHashMap;
use scarpia_grammar::keynames::Key;
use scarpia_ir::Expr;
use scarpia_ir::Text;
use scarpia_ir::Value;
use std::sync::Arc;

#[derive(Default)]
pub struct Contest {
    /// What each relationship that may still move was chosen from.
    pub choices: FxHashMap<EntityId, Choice>,
    /// Those that have no target yet, and have not been reported.
    pub unmet: FxHashMap<EntityId, Unmet>,
    /// Whether a path has read relationships without saying which.
    pub is_frozen: bool,
    /// Whether the search stopped before it had tried everything.
    pub was_cut_short: bool,
}

/// A target whose filters hold, and what the relationship would take of it.
#[derive(Clone)]
struct Fit {
    target: Place,
    allocation: Vec<(Text, Value)>,
}

/// The targets that each relationship could have if it had no rivals.
#[derive(Default)]
struct Fits {
    lists: Vec<Vec<Fit>>,
    by_link: FxHashMap<EntityId, usize>,
    by_request: FxHashMap<Request, usize>,
}

/// The resources of a problem. One with no name is the number of relationships that a capability takes.
#[derive(Default)]
struct Stock {
    resources: Vec<Resource>,
    positions: FxHashMap<(Place, Option<Text>), usize>,
    kinds: FxHashMap<Option<Text>, usize>,
}

impl Stock {
    fn share(&mut self, target: Place, name: Option<Text>, left: f64, amount: f64) -> Share {
        let next_kind = self.kinds.len();
        let kind = *self.kinds.entry(name.clone()).or_insert(next_kind);
        let resource = *self.positions.entry((target, name)).or_insert_with(|| {
            self.resources.push(Resource { kind, left });
            self.resources.len() - 1
        });
        Share { resource, amount }
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_scalar().map_or(value, |(number, _)| number).as_f64()
}

impl<'a> Matcher<'_, 'a> {
    /// It uses at most half of the work that is left, so a hopeless search does not fail a service that compiles.
    pub(super) fn reconsider(&mut self, needs: &[Need]) {
        let choices = std::mem::take(&mut self.evaluator.matching.linking.contest.choices);
        if self.evaluator.matching.linking.contest.unmet.is_empty()
            || self.evaluator.matching.linking.contest.is_frozen
            || self.evaluator.is_past_a_limit()
        {
            return;
        }
        let reserve = self.evaluator.work_left() / 2;
        let mut fits = Fits::default();
        let (unmet, met): (Vec<_>, Vec<_>) = self
            .movable_links(needs)
            .into_iter()
            .filter(|(_, link)| choices.contains_key(link))
            .partition(|(_, link)| self.evaluator.matching.linking.contest.unmet.contains_key(link));
        for (position, link) in unmet {
            self.list_fits(needs[position], link, &choices[&link].pool, reserve, &mut fits);
        }
        if fits.lists.iter().all(Vec::is_empty) {
            return;
        }
        for (position, link) in met {
            self.list_fits(needs[position], link, &choices[&link].pool, reserve, &mut fits);
        }
        // The filters that were just tried may have read more targets.
        let links = self.movable_links(needs);
        let Some(&(_, first)) = links.first().filter(|_| !self.evaluator.matching.linking.contest.is_frozen) else {
            return;
        };
        let steps = self.evaluator.work_left().saturating_sub(reserve);
        let mut packing = self.state_problem(&links, &mut fits, steps);
        let before: Vec<Option<usize>> = packing.claims.iter().map(|claim| claim.chosen).collect();
        packing.solve();
        self.evaluator.spend(steps - packing.steps_left, self.graph().key_of(first));
        self.evaluator.matching.linking.contest.was_cut_short |= packing.was_cut_short;

        let mut moves = Vec::new();
        for ((&(_, link), claim), before) in links.iter().zip(&packing.claims).zip(before) {
            if let Some(choice) = choices.get(&link).filter(|_| claim.chosen != before) {
                self.disconnect(link);
                let unmet = Unmet { choice: choice.clone(), refusals: Vec::new() };
                self.evaluator.matching.linking.contest.unmet.entry(link).or_insert(unmet);
                moves.extend(claim.chosen.map(|offer| (link, fits.lists[claim.list][offer].clone())));
            }
        }
        for (link, fit) in moves {
            // The search counts in floats. The exact sum has the last word.
            if self.lack_of_room(fit.target, &fit.allocation).is_none() {
                self.evaluator.matching.linking.contest.unmet.remove(&link);
                self.commit(link, fit.target, fit.allocation);
            }
        }
        // A capability that was full may have room again.
        self.evaluator.matching.shortlists.refused.clear();
    }

    /// The relationships that nothing has read and that have or want a target, each with its position in `needs`.
    fn movable_links(&self, needs: &[Need]) -> Vec<(usize, EntityId)> {
        let mut links = Vec::new();
        for (position, need) in needs.iter().enumerate() {
            let RequirementState::Mandatory(range) = &self.graph().requirement_states[self.state_index(*need)] else {
                continue;
            };
            for &link in &self.graph().outgoing_links[range.start as usize..range.end as usize] {
                if self.graph().link(link).target.is_some()
                    || self.evaluator.matching.linking.contest.unmet.contains_key(&link)
                {
                    links.push((position, link));
                }
            }
        }
        links
    }

    fn list_fits(&mut self, need: Need, link: EntityId, pool: &Pool, reserve: usize, fits: &mut Fits) {
        // Trying a candidate makes it the target for a while, and no value may be computed from that.
        let list = self.while_choosing(need, |this| {
            let target = this.evaluator.graph.link_mut(link).target.take();
            let list = this.shared_fits(link, pool, reserve, fits);
            this.evaluator.graph.link_mut(link).target = target;
            list
        });
        fits.by_link.extend(list.flatten().map(|list| (link, list)));
    }

    /// A position in `fits.lists`, or `None` if the work ran out.
    fn shared_fits(&mut self, link: EntityId, pool: &Pool, reserve: usize, fits: &mut Fits) -> Option<usize> {
        let assignment = self.graph().assignments[self.graph().link(link).assignment as usize].clone();
        let filters = self.filters_of(self.graph().link(link).source, &assignment);
        let filter = Some(self.filter(link, &filters, true)).filter(|filter| !filter.traits.is_invalid);
        let filter: Option<Expr> = filter.map(|filter| filter.expr);
        let shortlist = filter.as_ref().filter(|_| pool.len() > 1).and_then(|filter| self.matching(pool, link, filter));
        let pool = shortlist.unwrap_or_else(|| Arc::clone(pool));
        let request = filter.and_then(|filter| self.request_of(link, &assignment, &pool, &filter));
        if let Some(list) = request.as_ref().and_then(|request| fits.by_request.get(request)) {
            return Some(*list);
        }
        let mut list = Vec::new();
        for &target in pool.iter() {
            if self.evaluator.work_left() <= reserve || !self.evaluator.spend(STEPS_PER_CANDIDATE, assignment.key) {
                self.evaluator.matching.linking.contest.was_cut_short = true;
                return None;
            }
            let Verdict::Fits(allocation) = self.assess(link, target, &assignment, &filters, true).verdict else {
                continue;
            };
            // Nothing adds up on a node that stands for many, so its room is known now.
            if !self.stands_for_many(target.entity) || self.lack_of_room(target, &allocation).is_none() {
                list.push(Fit { target, allocation });
            }
        }
        fits.lists.push(list);
        fits.by_request.extend(request.map(|request| (request, fits.lists.len() - 1)));
        Some(fits.lists.len() - 1)
    }

    fn state_problem(&mut self, links: &[(usize, EntityId)], fits: &mut Fits, steps: usize) -> Packing {
        let mut stock = Stock::default();
        let mut lists: Vec<Vec<Offer>> = Vec::new();
        let mut positions = FxHashMap::default();
        for (list, own) in fits.lists.iter().enumerate() {
            positions.extend(own.iter().enumerate().map(|(position, fit)| ((list, fit.target), position)));
            lists.push(own.iter().map(|fit| self.offer(fit, &mut stock)).collect());
        }
        let mut claims = Vec::new();
        for &(requirement, link) in links {
            let target = self.graph().link(link).target;
            let listed = fits.by_link.get(&link).and_then(|&list| match target {
                Some(target) => Some((list, Some(*positions.get(&(list, target))?))),
                None => Some((list, None)),
            });
            let assignment = &self.graph().assignments[self.graph().link(link).assignment as usize];
            let is_firm = listed.is_none() || assignment.must_be_met();
            // One whose other targets are not known stays where it is, and only keeps its siblings off that node.
            let (list, chosen) = listed.unwrap_or_else(|| {
                let offer = target.map(|target| Offer { node: self.single_node(target), shares: Vec::new() });
                lists.push(offer.into_iter().collect());
                (lists.len() - 1, target.map(|_| 0))
            });
            claims.push(Claim { list, requirement, origin: self.origin(link, assignment), is_firm, chosen });
        }
        Packing::new(claims, lists, stock.resources, steps)
    }

    fn origin(&self, link: EntityId, assignment: &Assignment<'a>) -> Origin {
        match assignment.target {
            Target::Template { index: Some(_), .. } => Origin::Indexed,
            Target::Template { .. } => Origin::Named { assignment: self.graph().link(link).assignment },
            Target::Any | Target::Broken => Origin::Searched { source: self.graph().link(link).source },
        }
    }

    fn single_node(&self, target: Place) -> Option<EntityId> {
        Some(target.entity).filter(|node| !self.stands_for_many(*node))
    }

    fn offer(&mut self, fit: &Fit, stock: &mut Stock) -> Offer {
        let node = self.single_node(fit.target);
        let mut shares = Vec::new();
        if node.is_none() {
            return Offer { node, shares };
        }
        for (name, amount) in &fit.allocation {
            let capacity = self.capacity(fit.target, name).as_ref().and_then(number);
            let taken = self
                .evaluator
                .matching
                .pools
                .allocated
                .get(&(fit.target, name.clone()))
                .and_then(number)
                .unwrap_or(0.0);
            // Nothing fits a property that is unset, and an amount that is unset fits nothing.
            let left = capacity.map_or(-1.0, |capacity| (capacity - taken).min(f64::MAX));
            shares.push(stock.share(fit.target, Some(name.clone()), left, number(amount).unwrap_or(f64::MAX)));
        }
        if let Some(left) = self.relationships_left(fit.target) {
            shares.push(stock.share(fit.target, None, left as f64, 1.0));
        }
        Offer { node, shares }
    }

    /// The requirements whose choices can spoil those of others, in the order in which they choose.
    pub(super) fn competing_needs(&mut self) -> Vec<Need> {
        let mut templates: Vec<u32> = (0..self.graph().templates.len() as u32).collect();
        templates.retain(|template| self.requirements_of(*template).any(|own| self.competes(own)));
        let mut first = Vec::new();
        let mut later = Vec::new();
        for node in self.evaluator.instances_by_name(templates) {
            let Some(instance) = self.graph().instance(node) else { continue };
            for own in self.requirements_of(instance.template).filter(|own| self.competes(own)) {
                let need = Need { node, position: own[0].requirement as usize };
                // Against a capability's `occurrences`, the targets that the author named count first.
                let is_named = |it: &Assignment<'a>| !it.is_searched() && it.field(Key::Allocation).is_none();
                if own.iter().all(is_named) { first.push(need) } else { later.push(need) }
            }
        }
        first.append(&mut later);
        first
    }

    /// The assignments of a template, one slice for each requirement.
    fn requirements_of(&self, template: u32) -> impl Iterator<Item = &[Assignment<'a>]> {
        let own = &self.graph().templates[template as usize].assignments;
        self.graph().assignments[own.start as usize..own.end as usize].chunk_by(|a, b| a.requirement == b.requirement)
    }

    fn competes(&self, assignments: &[Assignment<'a>]) -> bool {
        let has_rival_siblings = assignments.len() > 1 && assignments.iter().any(Assignment::is_searched);
        has_rival_siblings || assignments.iter().any(|assignment| self.needs_room(assignment))
    }
}
