//! Tells a candidate that a node filter refuses from a node filter that is wrong.
//!
//! A candidate may well lack what the filter reads. Any other error, such as a value of the wrong type, is reported.

use crate::report::at;
use crate::resolve::instances::Assignment;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::Place;
use crate::resolve::matching::Matcher;
use crate::resolve::matching::decision::Refusal;
use crate::resolve::matching::decision::Verdict;
use scarpia_grammar::Code;
use scarpia_grammar::Diagnostic;
use scarpia_grammar::yaml::Node;

#[derive(Clone, Copy, PartialEq)]
pub enum FilterFault {
    OnSome,
    OnAll,
}

/// Whether an error only says that a member, a key or an entry is not there.
fn is_absence(error: &Diagnostic) -> bool {
    use Code::{
        InvalidPath, UnknownArtifact, UnknownAttribute, UnknownCapability, UnknownProperty, UnknownRequirement,
    };
    matches!(
        error.code,
        InvalidPath | UnknownArtifact | UnknownAttribute | UnknownCapability | UnknownProperty | UnknownRequirement
    )
}

impl<'a> Matcher<'_, 'a> {
    /// Tries a candidate that the author did not name.
    pub(super) fn probe(
        &mut self,
        link: EntityId,
        candidate: Place,
        assignment: &Assignment<'a>,
        filters: &[Node<'a>],
        pool: &[Place],
    ) -> Verdict {
        let verdict = self.judge(link, candidate, assignment, filters, true);
        let position = self.graph().link(link).assignment;
        if let Verdict::Refused(Refusal::Fault(error)) = &verdict
            && !is_absence(error)
            && !self.evaluator.matching.pools.filter_faults.contains_key(&position)
        {
            let fault = self.report_filter_fault(link, candidate, assignment, filters, pool, &error.message);
            self.evaluator.matching.pools.filter_faults.insert(position, fault);
        }
        verdict
    }

    pub(super) fn has_broken_filter(&self, link: EntityId) -> bool {
        self.evaluator.matching.pools.filter_faults.get(&self.graph().link(link).assignment)
            == Some(&FilterFault::OnAll)
    }

    #[cold]
    fn report_filter_fault(
        &mut self,
        link: EntityId,
        candidate: Place,
        assignment: &Assignment<'a>,
        filters: &[Node<'a>],
        pool: &[Place],
        message: &str,
    ) -> FilterFault {
        let fails = |other: &Place| {
            matches!(self.assess(link, *other, assignment, filters, true).verdict, Verdict::Refused(Refusal::Fault(_)))
        };
        if pool.iter().all(fails) {
            self.assess(link, candidate, assignment, filters, false);
            return FilterFault::OnAll;
        }
        let node = self.graph().id_of(candidate.entity);
        let place = filters.last().copied().unwrap_or(assignment.key);
        let diagnostic = at(Code::NonstandardValue, place, format!("the node filter fails for `{node}`: {message}"));
        self.evaluator.report.add(diagnostic.note("that node is passed over"));
        FilterFault::OnSome
    }
}
