//! The requirements that `substitution_mappings` hands to the outer node, which supplies their targets.

use super::Matcher;
use crate::resolve::instances::Assignment;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::Target;
use std::ops::Range;

impl<'a> Matcher<'_, 'a> {
    /// Whether the targets of an assignment come from the outer node.
    pub(super) fn is_handed_over(&self, source: EntityId, assignment: &Assignment<'a>) -> bool {
        !assignment.is_internal()
            && self
                .graph()
                .instance(source)
                .is_some_and(|it| self.graph().handed_count(it.template, assignment.requirement).is_some())
    }

    /// The last assignment of a mapped requirement is implicit, and gets the count that the others leave over.
    pub(super) fn count_mapped(&self, source: EntityId, assignments: Range<u32>, counts: &mut [Option<usize>]) {
        let all = &self.graph().assignments[assignments.start as usize..assignments.end as usize];
        let Some((implicit, (last, written))) = all.last().zip(counts.split_last_mut()) else { return };
        let handed =
            self.graph().instance(source).and_then(|it| self.graph().handed_count(it.template, implicit.requirement));
        let Some(handed) = handed else { return };
        let definition = self.graph().entities[source].layout.requirements.at(implicit.requirement as usize).1;
        let (mut total, mut dangling) = (0, 0);
        for (assignment, count) in all.iter().zip(written.iter().map(|count| count.unwrap_or(1))) {
            total += count;
            dangling += if matches!(assignment.target, Target::Any) && !assignment.is_internal() { count } else { 0 };
        }
        let wanted = handed.saturating_sub(dangling).max((definition.min as usize).saturating_sub(total));
        *last = Some(definition.max.map_or(wanted, |max| wanted.min((max as usize).saturating_sub(total))));
    }
}
