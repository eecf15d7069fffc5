//! Decides what becomes of a relationship for which no target was found.

use super::SHOWN_REFUSALS;
use super::STEPS_PER_CANDIDATE;
use crate::report::at;
use crate::resolve::instances::Assignment;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::Open;
use crate::resolve::instances::Place;
use crate::resolve::instances::Scope;
use crate::resolve::matching::Matcher;
use crate::resolve::matching::decision::Refusal;
use crate::resolve::matching::decision::Verdict;
use crate::resolve::matching::pools::Pool;
use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_grammar::yaml::Node;
use scarpia_ir::Text;
use scarpia_ir::Value;
use std::ops::Range;

/// What the target of a relationship is chosen from.
#[derive(Clone)]
pub struct Choice {
    pub pool: Pool,
    /// The relationships that need different nodes of the pool, as a range of `Graph::outgoing_links`.
    pub run: Range<usize>,
}

pub struct Unmet {
    pub choice: Choice,
    pub refusals: Vec<(Place, Refusal)>,
}

impl<'a> Matcher<'_, 'a> {
    /// Reports it and leaves it open, unless all that stands in its way is the `occurrences` of a named target.
    pub(in crate::resolve::matching) fn settle_unmet(&mut self, link: EntityId, Unmet { choice, mut refusals }: Unmet) {
        let source = self.graph().link(link).source;
        let assignment = self.graph().assignments[self.graph().link(link).assignment as usize].clone();
        let filters = self.filters_of(source, &assignment);
        if let Some((target, allocation)) = self.crowded_target(link, &assignment, &filters, &choice) {
            self.report_capability_full(link, target);
            return self.commit(link, target, allocation);
        }
        // Those that were passed over still need their reasons.
        if refusals.is_empty() && (!filters.is_empty() || self.needs_room(&assignment)) {
            for &candidate in choice.pool.iter().filter(|it| it.entity != source).take(SHOWN_REFUSALS) {
                if let Verdict::Refused(refusal) = self.probe(link, candidate, &assignment, &filters, &choice.pool) {
                    refusals.push((candidate, refusal));
                }
            }
        }
        if !self.has_broken_filter(link) {
            self.report_no_target(link, &assignment, &refusals, choice.run.len());
        }
        self.leave_open(link, &assignment, &filters, Open::default());
    }

    /// A named target that fits, but for the number of relationships that its capability takes.
    fn crowded_target(
        &mut self,
        link: EntityId,
        assignment: &Assignment<'a>,
        filters: &[Node<'a>],
        choice: &Choice,
    ) -> Option<(Place, Vec<(Text, Value)>)> {
        let may_exceed = !assignment.is_searched() && !assignment.is_optional && self.may_be_crowded(assignment);
        if !may_exceed || !self.evaluator.spend(choice.run.len(), assignment.key) {
            return None;
        }
        let siblings = self.graph().outgoing_links[choice.run.clone()].iter();
        let taken: FxHashSet<EntityId> =
            siblings.filter_map(|it| Some(self.graph().link(*it).target?.entity)).collect();
        for &candidate in choice.pool.iter().filter(|candidate| !taken.contains(&candidate.entity)) {
            if !self.evaluator.spend(STEPS_PER_CANDIDATE, assignment.key) {
                break;
            }
            let assessment = self.assess(link, candidate, assignment, filters, true);
            let is_refused = matches!(assessment.verdict, Verdict::Refused(_));
            if !is_refused && matches!(self.lack_of_room(candidate, &assessment.amounts), Some(Refusal::Crowded)) {
                return Some((candidate, assessment.amounts));
            }
        }
        None
    }

    /// No node can be known to fit a requirement that asks for something which is not defined.
    #[cold]
    pub(super) fn report_undefined(&mut self, link: EntityId, assignment: &Assignment<'a>, undefined: Node<'a>) {
        let source = self.graph().key_of(self.graph().link(link).source);
        // In the service's own file, the definition has the one report that the mistake needs.
        let is_reported = std::ptr::eq(undefined.document(), source.document());
        if is_reported || assignment.is_optional || self.graph().entities[link].is_phantom {
            return;
        }
        let place = if assignment.body.is_some() { assignment.key } else { source };
        let name = assignment.key.text();
        let message = format!("no node can be known to fit `{name}`, since `{}` is not defined", undefined.text());
        let diagnostic = at(Code::NoTarget, place, message)
            .related(undefined.span(), "the requirement asks for it here")
            .help("name the target, or import the definition");
        self.evaluator.report.add(diagnostic.error_if(assignment.scope == Scope::Internal));
    }
}
