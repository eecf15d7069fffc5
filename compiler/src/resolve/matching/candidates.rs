//! Chooses the target of each relationship: the first that fits, by template name and then by index.

mod ambiguity;
mod faults;
mod unmet;

use std::ops::Range;

pub use faults::FilterFault;
use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_grammar::yaml::Node;
use scarpia_ir::internal::display::counted;
use scarpia_ir::{Expr, OpenReason, Value};
pub use unmet::{Choice, Unmet};

use super::Matcher;
use super::decision::{Attempt, Decision};
use super::pools::Pool;
use super::shortlist::{Criteria, Refused};
use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::instances::{Assignment, EntityId, Instance, Open, Part, Place, Scope, Target, Typed};
use crate::resolve::request::Goal;
use crate::resolve::values::Context;

/// How many refused candidates a diagnostic explains.
pub const SHOWN_REFUSALS: usize = 4;

/// What trying a candidate costs, besides the values of its filter.
pub const STEPS_PER_CANDIDATE: usize = 4;

/// Whether a choice may still be changed for the sake of another requirement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finality {
    Provisional,
    Final,
}

/// Where to look for the target of one relationship.
struct Search {
    /// The candidates that can fit, as far as an index knows.
    shortlist: Pool,
    /// Those at its front that cannot.
    refused: Refused,
    /// The key under which to remember that.
    request: Option<Criteria>,
}

impl<'a> Matcher<'_, 'a> {
    /// Gives targets to the relationships of one assignment. `taken` has the nodes that the requirement already has.
    pub(super) fn choose_for(
        &mut self,
        position: u32,
        run: Range<usize>,
        mut taken: Option<&mut FxHashSet<EntityId>>,
        finality: Finality,
    ) {
        let first = self.graph().outgoing_links[run.start];
        let source = self.graph().link(first).source;
        let assignment = self.graph().assignments[position as usize].clone();
        let filters = self.filters_of(source, &assignment);
        let is_plain = filters.is_empty() && !self.needs_room(&assignment);
        // Only run time knows whether there is a target outside, so the nodes of the service are mere candidates.
        let is_fallback = assignment.is_searched() && assignment.scope == Scope::ExternalFirst;
        let pool = match assignment.target {
            Target::Broken => None,
            Target::Any if assignment.scope == Scope::External => Some(Pool::default()),
            Target::Any if self.is_handed_over(source, &assignment) => Some(Pool::default()),
            Target::Any if let Some(undefined) = self.undefined_in(source, &assignment) => {
                self.report_undefined(first, &assignment, undefined);
                for at in run {
                    self.leave_open(self.graph().outgoing_links[at], &assignment, &filters, Open::default());
                }
                return;
            }
            Target::Any => Some(self.pool(source, &assignment)),
            Target::Template { template, name, index } => {
                match self.named_parts(source, &assignment, template, name).zip(self.evaluator.instances(template)) {
                    Some((parts, nodes))
                        if is_plain
                            && finality == Finality::Final
                            && index.is_none()
                            && run.len() == 1
                            && self.graph().templates[template as usize].scaling.is_none()
                            && let Some(entity) = nodes.clone().next() =>
                    {
                        return self.connect(first, Place { entity, part: parts[0] });
                    }
                    Some((parts, nodes))
                        if index.is_some() || self.graph().templates[template as usize].has_open_count =>
                    {
                        return run.for_each(|at| {
                            self.choose_by_index(at, &assignment, nodes.clone(), parts[0], &filters, finality)
                        });
                    }
                    found => found.map(|(parts, nodes)| self.named_pool(template, &parts, nodes)),
                }
            }
        };
        let Some(pool) = pool else { return };
        let choice = Choice { pool: pool.clone(), run: run.clone() };
        // What the link before asked for, and where its search ended. One that asks the same goes on from there.
        let mut asked = None;
        let mut start = 0;
        for link in run.clone().map(|at| self.graph().outgoing_links[at]).collect::<Vec<_>>() {
            let Some(Search { shortlist, mut refused, request }) =
                self.plan_search(link, &assignment, &filters, &pool, taken.is_some())
            else {
                return;
            };
            self.offer_to_move(link, &choice, finality);
            if taken.is_some() && !filters.is_empty() && (request.is_none() || request != asked) {
                asked = request.clone();
                start = 0;
            }
            // A named target with two fitting capabilities is still only one target.
            let previous = (taken.is_none() && start > 0).then(|| pool[start - 1].entity);
            let mut open = Open::default();
            let mut refusals = Vec::new();
            let mut is_connected = false;
            for at in refused.others(start..shortlist.len()) {
                let candidate = shortlist[at];
                let is_taken =
                    |taken: &&mut FxHashSet<_>| candidate.entity == source || taken.contains(&candidate.entity);
                if previous == Some(candidate.entity) || taken.as_ref().is_some_and(is_taken) {
                    refused.pass_over(at);
                    continue;
                }
                let decision = match is_plain {
                    true => match self.reason_to_rematch(candidate, &assignment) {
                        Some(reason) => Decision::Open(Some(reason)),
                        None => Decision::Fits(Vec::new()),
                    },
                    false if !self.evaluator.spend(STEPS_PER_CANDIDATE, assignment.key) => return,
                    false if taken.is_some() => self.probe(link, candidate, &assignment, &filters, &pool),
                    false => self.try_candidate(link, candidate, &assignment, &filters, Attempt::Real),
                };
                match decision {
                    Decision::Fits(allocation) if open.candidates.is_empty() && !is_fallback => {
                        self.commit(link, candidate, allocation);
                        let stands_for_many = self.stands_for_many(candidate.entity);
                        if let Some(taken) = taken.as_mut().filter(|_| !stands_for_many) {
                            taken.insert(candidate.entity);
                        }
                        if !stands_for_many || taken.is_none() {
                            start = at + 1;
                        }
                        is_connected = true;
                        break;
                    }
                    Decision::Fits(_) => open.candidates.push(candidate),
                    Decision::Open(mutable) => {
                        open.mutable = open.mutable.or(mutable);
                        open.candidates.push(candidate);
                    }
                    Decision::Refused(refusal) => {
                        refused.add(at);
                        if refusals.len() < SHOWN_REFUSALS {
                            refusals.push((candidate, refusal));
                        }
                    }
                }
            }
            self.evaluator
                .matching
                .shortlists
                .refused
                .extend(request.zip(Some(refused).filter(|refused| refused.end > 0)));
            if is_connected || self.evaluator.is_past_a_limit() {
                continue;
            }
            if open.candidates.is_empty() && !is_fallback {
                self.leave_unmet(link, Unmet { choice: choice.clone(), refusals }, finality);
            } else {
                self.leave_open(link, &assignment, &filters, open);
            }
        }
    }

    fn offer_to_move(&mut self, link: EntityId, choice: &Choice, finality: Finality) {
        if finality == Finality::Provisional {
            self.evaluator.matching.linking.contest.choices.insert(link, choice.clone());
        }
    }

    /// While others may still make way for it, nothing is reported.
    fn leave_unmet(&mut self, link: EntityId, unmet: Unmet, finality: Finality) {
        match finality {
            Finality::Provisional => _ = self.evaluator.matching.linking.contest.unmet.insert(link, unmet),
            Finality::Final => self.settle_unmet(link, unmet),
        }
    }

    /// `is_free` says that no target is named. `None` if the filter has an error.
    fn plan_search(
        &mut self,
        link: EntityId,
        assignment: &Assignment<'a>,
        filters: &[Node<'a>],
        pool: &Pool,
        is_free: bool,
    ) -> Option<Search> {
        let through = |shortlist: Pool| Some(Search { shortlist, refused: Refused::default(), request: None });
        let filter = match filters {
            [] if !self.needs_room(assignment) => return through(pool.clone()),
            [] => Expr::default(),
            _ if !is_free => return through(pool.clone()),
            _ => Some(self.filter(link, filters, Attempt::Real)).filter(|filter| !filter.traits.is_invalid)?.expr,
        };
        let pool = &self.matching(pool, link, &filter).unwrap_or_else(|| pool.clone());
        if pool.len() < 2 {
            return through(pool.clone());
        }
        let request = self.request_of(link, assignment, pool, &filter);
        let known = request.as_ref().and_then(|request| self.evaluator.matching.shortlists.refused.remove(request));
        let refused = known.unwrap_or_else(|| Refused::before(self.out_of_bounds(pool, link, &filter)));
        Some(Search { shortlist: pool.clone(), refused, request })
    }

    /// What tells the demands of this relationship from those of others. `None` if they cannot be compared.
    pub(super) fn request_of(
        &mut self,
        link: EntityId,
        assignment: &Assignment<'a>,
        pool: &Pool,
        filter: &Expr,
    ) -> Option<Criteria> {
        let amounts = self.allocation(link, assignment, Attempt::Probe).into_iter();
        let demand: Option<Vec<_>> = amounts.map(|(name, typed)| Some((name, typed.constant()?.clone()))).collect();
        self.request(pool, link, filter, demand?)
    }

    /// For an editor: the other templates that an assignment could name. It leaves the relationship with no target.
    pub fn possible_targets(&mut self, position: u32) -> Vec<u32> {
        let assignment = self.graph().assignments[position as usize].clone();
        let owns_it = |node: Instance| self.graph().templates[node.template as usize].assignments.contains(&position);
        let Some(source) = self.graph().entities.ids().find(|id| self.graph().instance(*id).is_some_and(owns_it))
        else {
            return Vec::new();
        };
        let link = self.graph().links_from(source).find(|link| self.graph().link(*link).assignment == position);
        let filters = self.filters_of(source, &assignment);
        let count = self.graph().templates.len() as u32;
        let can_fulfil = |template: &u32| {
            let own = &self.graph().templates[*template as usize];
            let is_other = own.layout.type_id.is_some() && !own.assignments.contains(&position);
            let Some(parts) = self.fitting_parts(source, &assignment, &own.layout).ok().filter(|_| is_other) else {
                return false;
            };
            let Some((link, mut nodes)) = link.filter(|_| !filters.is_empty()).zip(self.evaluator.instances(*template))
            else {
                return true;
            };
            nodes.any(|entity| {
                let mut decision =
                    |&part| self.try_candidate(link, Place { entity, part }, &assignment, &filters, Attempt::Probe);
                parts.iter().any(|part| !matches!(decision(part), Decision::Refused(_)))
            })
        };
        (0..count).filter(can_fulfil).collect()
    }

    fn choose_by_index(
        &mut self,
        position: usize,
        assignment: &Assignment<'a>,
        mut nodes: impl ExactSizeIterator<Item = EntityId>,
        part: Part,
        filters: &[Node<'a>],
        finality: Finality,
    ) {
        let link = self.graph().outgoing_links[position];
        let Target::Template { template, name, index } = assignment.target else { return };
        let count = nodes.len();
        let is_open = self.graph().templates[template as usize].has_open_count;
        let typed = index.map(|index| self.evaluator.check_as(index, TypeId::INTEGER, Context::new(&link.into())));
        let is_stand_in =
            self.graph().instance(self.graph().link(link).source).is_some_and(|source| source.index.is_none())
                || !self.graph().link(link).has_known_index;
        let chosen = match (typed.as_ref().and_then(Typed::constant).and_then(Value::as_i64), index) {
            _ if typed.as_ref().is_some_and(|typed| typed.traits.is_invalid) => return,
            (Some(position), Some(index)) if !is_open => {
                usize::try_from(position).ok().and_then(|position| nodes.nth(position)).or_else(|| {
                    let diagnostic = at(
                        Code::UnfitTarget,
                        index,
                        format!(
                            "`{}` has {}, so none has the index {position}",
                            name.text(),
                            counted(count as u64, "instance")
                        ),
                    );
                    (!assignment.is_optional).then(|| self.evaluator.report.add(diagnostic)).and(None)
                })
            }
            (None, Some(index)) if self.evaluator.goal == Goal::Compile && !is_stand_in => {
                self.evaluator.report.add(
                    at(Code::OpenCount, index, "the graph cannot be built until this index is known")
                        .help("give values to the inputs that it depends on"),
                );
                None
            }
            _ => nodes.next(),
        };
        let Some(candidate) = chosen.map(|entity| Place { entity, part }) else {
            return self.leave_open(link, assignment, filters, Open::default());
        };
        let choice = Choice { pool: Pool::from([candidate]), run: position..position + 1 };
        if !is_open && !is_stand_in {
            self.offer_to_move(link, &choice, finality);
        }
        match self.try_candidate(link, candidate, assignment, filters, Attempt::Real) {
            Decision::Fits(allocation) if !is_open => self.commit(link, candidate, allocation),
            Decision::Refused(refusal) if !is_open && !is_stand_in => {
                self.leave_unmet(link, Unmet { choice, refusals: vec![(candidate, refusal)] }, finality);
            }
            Decision::Open(mutable) => self.leave_open(
                link,
                assignment,
                filters,
                Open { mutable, candidates: vec![candidate], ..Open::default() },
            ),
            _ => self.connect(link, candidate),
        }
    }

    fn leave_open(&mut self, link: EntityId, assignment: &Assignment<'a>, filters: &[Node<'a>], mut open: Open) {
        // One named target is the target, whatever a filter on run-time inputs will say of it.
        if let ([only], None, Target::Template { .. }) = (&open.candidates[..], open.mutable, assignment.target) {
            return self.connect(link, *only);
        }
        // The candidates have had its warnings, but an error must not reach the IR unseen.
        let attempt = if !open.candidates.is_empty() && !self.filter(link, filters, Attempt::Probe).traits.is_invalid {
            Attempt::Probe
        } else {
            Attempt::Real
        };
        let filter = (!filters.is_empty()).then(|| self.filter(link, filters, attempt));
        open.mutable = open
            .mutable
            .or(filter.as_ref().and_then(|filter| filter.traits.mutable).filter(|_| open.candidates.is_empty()));
        open.filter = filter.map(|filter| filter.expr);
        open.allocation = self
            .allocation(link, assignment, Attempt::Real)
            .into_iter()
            .map(|(name, typed)| (name, typed.expr))
            .collect();
        open.reason = match (open.mutable, open.candidates.is_empty()) {
            (Some(_), _) => OpenReason::Mutable,
            (None, false) => OpenReason::RunTime,
            (None, true) => OpenReason::External,
        };
        self.count_relationships(open.candidates.len(), self.graph().link(link).assignment);
        self.evaluator.graph.link_mut(link).open = Some(Box::new(open));
    }
}
