//! Compares what may be joined to what: requirements, lists of valid types, and the counts of relationships.

use scarpia_compiler::Code;
use scarpia_compiler::internal::profile::{Body, Count, Members, Requirement, Restriction, Wanted, listed};
use scarpia_grammar::keynames::TypeKind;

use super::Comparison;
use super::change::{Change, Whom, quoted};
use super::members::Section;
use crate::wording::count;

impl Comparison<'_> {
    pub(super) fn requirements(&self, old: &Members<Requirement>, new: &Members<Requirement>) -> Vec<Change> {
        let added = |own: &Requirement| {
            let change = Change::new(Code::NewlyRequired, &own.span, "is new, and needs a target", Whom::Templates);
            Vec::from_iter((own.count.min > 0).then_some(change))
        };
        Section::new("requirement", |own: &Requirement| &own.span).compare(
            old,
            new,
            |a, b| self.requirement(a, b),
            added,
        )
    }

    fn requirement(&self, old: &Requirement, new: &Requirement) -> Vec<Change> {
        let whom = Whom::TemplatesAndDerivedTypes;
        let narrowed = |detail: String| Change::new(Code::NarrowedTarget, &new.span, detail, whom).was(&old.span);
        let mut changes = Vec::from_iter(self.capability(&old.capability, &new.capability).map(narrowed));
        if new.node.is_some_and(|node| old.node.is_none_or(|earlier| !self.is_covered(earlier, node))) {
            changes.push(narrowed(self.other_type("target node type", old.node, new.node)));
        }
        if let Some(name) = new.undefined.as_ref().filter(|_| new.undefined != old.undefined) {
            changes.push(narrowed(format!("asks for `{name}`, which nothing defines")));
        }
        for filter in new.filters.iter().filter(|filter| old.filters.iter().all(|it| it.shape != filter.shape)) {
            let detail = format!("now has the filter {}", quoted(&filter.text));
            changes.push(Change::new(Code::NarrowedTarget, &filter.span, detail, Whom::Templates).was(&old.span));
        }
        if new.count.min > old.count.min || has_lower_max(Some(&old.count), &new.count) {
            let detail = format!("has the count {} in place of {}", count(&new.count), count(&old.count));
            changes.push(Change::new(Code::NarrowedCount, &new.count.span, detail, whom).was(&old.count.span));
        }
        if changes.is_empty() {
            changes.extend(self.implicit_targets(old, new));
        }
        changes.extend(self.part(TypeKind::Relationship, &old.relationship, &new.relationship));
        changes
    }

    /// A template that leaves out a mandatory requirement gets as many targets as its lower bound, from all that fit.
    fn implicit_targets(&self, old: &Requirement, new: &Requirement) -> Option<Change> {
        let change = |span, detail| Change::new(Code::ChangedBehavior, span, detail, Whom::Services).was(&old.span);
        if new.count.min < old.count.min {
            let (before, after) = (count(&old.count), count(&new.count));
            let detail =
                format!("has the count {after} in place of {before}, so a template that leaves it out loses a target");
            return Some(change(&new.count.span, detail));
        }
        let is_same_capability = match (&old.capability, &new.capability) {
            (Wanted::Type(old), Wanted::Type(new)) => self.is_same_type(*old, *new),
            (old, new) => matches!(old, Wanted::Any) == matches!(new, Wanted::Any),
        };
        let is_same_node = old.node.is_none_or(|old| new.node.is_some_and(|new| self.is_same_type(old, new)));
        let keeps_filters = old.filters.iter().all(|filter| new.filters.iter().any(|it| it.shape == filter.shape));
        let is_wider = !(is_same_capability && is_same_node && keeps_filters);
        let detail = "takes more targets, so a template that leaves it out may get another one";
        (old.count.min > 0 && is_wider).then(|| change(&new.span, detail.to_owned()))
    }

    /// How the capability that is asked for has become narrower, if it has.
    fn capability(&self, old: &Wanted, new: &Wanted) -> Option<String> {
        let what = "target capability type";
        match (old, new) {
            (_, Wanted::Any) => None,
            (Wanted::Name(old), Wanted::Name(new)) if old == new => None,
            (_, Wanted::Name(new)) => Some(format!("now asks for the capability named `{new}`")),
            (Wanted::Type(old), Wanted::Type(new)) if self.is_covered(*old, *new) => None,
            (Wanted::Type(old), Wanted::Type(new)) => Some(self.other_type(what, Some(*old), Some(*new))),
            (_, Wanted::Type(new)) => Some(self.other_type(what, None, Some(*new))),
        }
    }

    pub(super) fn valid_types(&self, kind: TypeKind, old: &Body, new: &Body) -> Vec<Change> {
        let targets = if kind == TypeKind::Group { "members" } else { "targets" };
        let lists = [
            self.restriction("sources", &old.valid_sources, &new.valid_sources),
            self.restriction(targets, &old.valid_targets, &new.valid_targets),
            self.restriction("target capabilities", &old.valid_capabilities, &new.valid_capabilities),
            self.restriction("relationships", &old.valid_relationships, &new.valid_relationships),
        ];
        lists.into_iter().flatten().chain(occurrences(old, new)).collect()
    }

    fn restriction(&self, what: &str, old: &Option<Restriction>, new: &Option<Restriction>) -> Option<Change> {
        let new = new.as_ref()?;
        let change = |detail| Change::new(Code::NarrowedTarget, &new.span, detail, Whom::TemplatesAndDerivedTypes);
        let Some(old) = old else {
            let names = listed(new.types.iter().map(|index| self.new.types[*index].name.as_str()));
            return Some(change(format!("now takes only {names} as {what}")));
        };
        let lost = old.types.iter().filter(|earlier| new.types.iter().all(|it| !self.is_covered(**earlier, *it)));
        let names: Vec<&str> = lost.map(|index| self.old.types[*index].name.as_str()).collect();
        (!names.is_empty()).then(|| change(format!("no longer takes {} as {what}", listed(names))).was(&old.span))
    }
}

fn has_lower_max(old: Option<&Count>, new: &Count) -> bool {
    new.max.is_some_and(|max| old.and_then(|old| old.max).is_none_or(|earlier| max < earlier))
}

fn occurrences(old: &Body, new: &Body) -> Option<Change> {
    let range = new.occurrences.as_ref()?;
    // With no range, a capability has the lower bound 1.
    let old_min = old.occurrences.as_ref().map_or(1, |earlier| earlier.min.max(1));
    let is_narrower = range.min > old_min || has_lower_max(old.occurrences.as_ref(), range);
    let detail = format!("now has the occurrences {}", count(range));
    is_narrower.then(|| Change::new(Code::NarrowedCount, &range.span, detail, Whom::Templates).was(&old.span))
}
