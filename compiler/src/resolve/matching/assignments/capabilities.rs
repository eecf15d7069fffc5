//! Reads what each node template says of the relationships that its capabilities take, how many and from where,
//! and counts those that they have.

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir::internal::display::counted;

use super::occurrences::Occurrences;
use crate::report::at;
use crate::resolve::instances::{Assignment, EntityId, Part, Place, Scope, Target};
use crate::resolve::matching::Matcher;

#[derive(Default)]
pub struct Admissions {
    /// By template and capability: the most relationships that it takes.
    maxima: FxHashMap<(u32, Part), u64>,
    /// The templates that have a maximum.
    limited: FxHashSet<u32>,
    /// By template and capability: those that take relationships only from outside the service.
    external: FxHashSet<(u32, Part)>,
    /// How many relationships each capability with a maximum has.
    pub counts: FxHashMap<Place, u64>,
}

impl<'a> Matcher<'_, 'a> {
    pub(super) fn declare_admissions(&mut self, template: u32) {
        let layout = self.graph().templates[template as usize].layout.clone();
        for ((name, capability), position) in layout.capabilities.iter().zip(0..) {
            let key = (template, Part::Capability(position));
            let defined = capability.occurrences.and_then(Occurrences::read).and_then(|range| range.max);
            let written = self.capability_field(template, name, Key::CountRange);
            let assigned = written.and_then(|range| Occurrences::assigned(range, defined, &mut self.evaluator.report));
            if let Some(max) = assigned.map_or(defined, |range| range.max) {
                self.evaluator.matching.pools.admissions.maxima.insert(key, max);
                self.evaluator.matching.pools.admissions.limited.insert(template);
            }
            let directives = self.capability_field(template, name, Key::Directives);
            if self.read_scope(directives, "capability") == Scope::External {
                self.evaluator.matching.pools.admissions.external.insert(key);
            }
        }
    }

    /// A keyname of a template's capability assignment.
    fn capability_field(&self, template: u32, name: &str, key: Key) -> Option<Node<'a>> {
        let mut bodies = self.graph().templates[template as usize].bodies.iter();
        bodies.find_map(|body| body.field(Key::Capabilities)?.get(name)?.field(key))
    }

    pub(in crate::resolve::matching) fn is_external(&self, template: u32, part: Part) -> bool {
        self.evaluator.matching.pools.admissions.external.contains(&(template, part))
    }

    /// Whether a candidate could be too full for the assignment.
    pub(in crate::resolve::matching) fn needs_room(&self, assignment: &Assignment<'a>) -> bool {
        self.may_be_crowded(assignment) || assignment.field(Key::Allocation).is_some()
    }

    /// Whether a candidate of the assignment could have a maximum.
    pub(in crate::resolve::matching) fn may_be_crowded(&self, assignment: &Assignment<'a>) -> bool {
        let limited = &self.evaluator.matching.pools.admissions.limited;
        match assignment.target {
            Target::Any => !limited.is_empty(),
            Target::Template { template, .. } => limited.contains(&template),
            Target::Broken => false,
        }
    }

    /// `None` if the capability takes any number, or is on a node that stands for many.
    pub(in crate::resolve::matching) fn maximum(&self, capability: Place) -> Option<u64> {
        let instance = self.graph().instance(capability.entity).filter(|instance| instance.index.is_some())?;
        self.evaluator.matching.pools.admissions.maxima.get(&(instance.template, capability.part)).copied()
    }

    pub(in crate::resolve::matching) fn relationships_left(&self, capability: Place) -> Option<u64> {
        let max = self.maximum(capability)?;
        Some(max.saturating_sub(self.evaluator.matching.pools.admissions.counts.get(&capability).copied().unwrap_or(0)))
    }

    #[cold]
    pub(in crate::resolve::matching) fn report_capability_full(&mut self, link: EntityId, capability: Place) {
        let assignment = &self.graph().assignments[self.graph().link(link).assignment as usize];
        let Target::Template { template, name: target, .. } = assignment.target else { return };
        let (Some(name), Some(max)) = (self.graph().part_name(capability), self.maximum(capability)) else { return };
        if self.graph().entities[link].is_phantom() {
            return;
        }
        let most = counted(max, "relationship");
        let message = format!("capability `{name}` of `{}` takes at most {most}, and this is one more", target.text());
        let mut diagnostic = at(Code::CapabilityFull, target, message).note("the relationship is made");
        let range =
            self.capability_field(template, name, Key::CountRange).or(self.graph().layout_of(capability).occurrences);
        if let Some(range) = range.filter(|range| !self.model.scopes.is_builtin(*range)) {
            diagnostic = diagnostic.related(range.span(), "its range is declared here");
        }
        self.evaluator.report.add(diagnostic);
    }
}
