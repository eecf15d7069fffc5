//! Judges the members that only the new version has.
//!
//! Invariant: one is harmless only if it asks nothing of a service, starts nothing by itself, and takes the place of
//! nothing that users already rely on.

use std::collections::{BTreeSet, HashSet};

use scarpia_compiler::Code;
use scarpia_compiler::internal::profile::{
    Body, Formula, Members, Operation, Profile, Property, Rule, TypeIndex, Wanted,
};
use scarpia_grammar::keynames::TypeKind;
use scarpia_ir::{Mutability, Text};

use super::Comparison;
use super::change::{Change, Whom};
use super::values::Role;
use crate::uses;

/// Those of `new` that `old` lacks.
pub fn added<'p, T>(old: &'p Members<T>, new: &'p Members<T>) -> impl Iterator<Item = (&'p Text, &'p T)> {
    new.iter().filter(|(name, _)| !old.contains_key(*name))
}

/// What `judge` finds in each member of something that is new as a whole.
fn in_each<T>(noun: &'static str, all: &Members<T>, judge: impl Fn(&T) -> Vec<Change>) -> Vec<Change> {
    all.iter().flat_map(|(name, own)| judge(own).into_iter().map(move |change| change.inside(noun, name))).collect()
}

/// A service that lacks the input or the template no longer compiles.
pub fn need_of_service(formula: &Formula) -> Option<Change> {
    let detail = format!("is new, and needs the service to have `{}`", formula.name_in_service.as_ref()?);
    Some(Change::new(Code::NewlyRequired, &formula.span, detail, Whom::Templates))
}

fn preset_need(own: &Property) -> Vec<Change> {
    Vec::from_iter(own.preset().and_then(need_of_service))
}

/// Nobody calls it yet, so its required inputs are no burden.
pub fn added_operation(own: &Operation) -> Vec<Change> {
    in_each("input", &own.inputs, preset_need)
}

pub fn added_interface(own: &Body) -> Vec<Change> {
    let events = events_of(own);
    [
        in_each("attribute", &own.attributes, preset_need),
        in_each("operation", &own.operations, added_operation),
        in_each("handler", &own.handlers, |handler| added_handler(handler, &events)),
    ]
    .concat()
}

/// The events and notifications, as a handler of that body names them.
pub fn events_of(body: &Body) -> HashSet<String> {
    let mut names: HashSet<String> = body.events.keys().chain(body.notifications.keys()).map(Text::to_string).collect();
    for (interface, own) in &body.interfaces {
        names.extend(own.notifications.keys().map(|name| format!("{interface}.{name}")));
    }
    names
}

/// It stays idle in the services of today only if its event is new too.
pub fn added_handler(own: &Rule, new_events: &HashSet<String>) -> Vec<Change> {
    if own.event.as_ref().is_some_and(|event| new_events.contains(event.as_str())) {
        return Vec::from_iter(need_of_service(&own.formula));
    }
    vec![Change::new(Code::ChangedBehavior, &own.span, "is new, and its event is not", Whom::Services)]
}

fn is_immutable(own: &Property) -> bool {
    own.mutability == Some(Mutability::Immutable)
}

/// The data types whose values may be part of an immutable property.
pub fn immutable_data(profile: &Profile) -> BTreeSet<TypeIndex> {
    let mut bodies: Vec<&Body> = profile.types.iter().map(|own| &own.body).collect();
    let mut found = BTreeSet::new();
    while let Some(body) = bodies.pop() {
        let immutable = body.properties.values().filter(|own| is_immutable(own));
        found.extend(immutable.flat_map(|own| uses::of_schema(&own.schema)));
        bodies.extend(body.capabilities.values());
        bodies.extend(body.requirements.values().map(|own| &own.relationship));
    }
    uses::closure(profile, found)
}

impl Comparison<'_> {
    pub(super) fn added_value(&self, role: Role, own: &Property) -> Option<Change> {
        if role.needs_value(own) {
            let detail = "is new, required, and has no default";
            return Some(Change::new(Code::NewlyRequired, &own.span, detail, role.givers()));
        }
        if own.mapping.is_some() {
            return Some(Change::new(Code::ChangedBehavior, &own.span, "is new, and has a mapping", Whom::Services));
        }
        let preset = own.preset()?;
        let forces_replacement = matches!(role, Role::Property | Role::Field) && self.has_immutable_part(own);
        need_of_service(preset).or_else(|| forces_replacement.then(|| replacement(own)))
    }

    fn has_immutable_part(&self, own: &Property) -> bool {
        let has_immutable_field = |index: &TypeIndex| self.new.types[*index].body.properties.values().any(is_immutable);
        is_immutable(own)
            || own.schema.fields.values().any(|field| self.has_immutable_part(field))
            || uses::closure(self.new, uses::of_schema(&own.schema)).iter().any(has_immutable_field)
    }

    /// Of a data type that immutable properties hold. It leaves out the fields that are findings anywhere.
    pub(super) fn added_to_immutable(&self, old: &Body, new: &Body) -> Vec<Change> {
        added(&old.properties, &new.properties)
            .filter(|(_, own)| own.preset().is_some() && self.added_value(Role::Field, own).is_none())
            .map(|(name, own)| replacement(own).inside("property", name))
            .collect()
    }

    /// Every node has all its capabilities, so their properties are new to each template.
    pub(super) fn added_capability(&self, own: &Body) -> Vec<Change> {
        let values = |role| move |value: &Property| Vec::from_iter(self.added_value(role, value));
        let mut changes = in_each("property", &own.properties, values(Role::Property));
        changes.extend(in_each("attribute", &own.attributes, values(Role::Attribute)));
        for change in &mut changes {
            change.span = own.span.clone();
        }
        changes
    }

    /// The new members that now get what went to an older one.
    pub(super) fn takeovers(&self, kind: TypeKind, old: &Body, new: &Body) -> Vec<Change> {
        let mut changes = self.capability_takeovers(old, new);
        let was_and_is_property = |name: &Text| old.properties.contains_key(name) && new.properties.contains_key(name);
        for (name, own) in added(&old.attributes, &new.attributes).filter(|(name, _)| was_and_is_property(name)) {
            let detail = "is new, and is read in place of the property of that name";
            changes
                .push(Change::new(Code::ChangedBehavior, &own.span, detail, Whom::Readers).inside("attribute", name));
        }
        let is_node_event = |name: &Text| {
            self.old.types.iter().any(|it| it.kind == TypeKind::Node && it.body.events.contains_key(name))
        };
        for (name, own) in added(&old.events, &new.events) {
            if kind == TypeKind::Relationship && is_node_event(name) {
                let detail = "is new, so the event of that name no longer reaches the target of the relationship";
                changes.push(Change::new(Code::ChangedEvent, &own.span, detail, Whom::Senders).inside("event", name));
            }
        }
        changes
    }

    fn capability_takeovers(&self, old: &Body, new: &Body) -> Vec<Change> {
        if old.capabilities.is_empty() || added(&old.capabilities, &new.capabilities).next().is_none() {
            return Vec::new();
        }
        let kept = || new.capabilities.iter().filter(|(name, _)| old.capabilities.contains_key(*name));
        // A user's own requirement may ask for the type of any capability.
        let mut requests: BTreeSet<Request<'_>> =
            kept().filter_map(|(_, own)| Some(Request { capability: own.type_index?, requirement: None })).collect();
        for (name, own) in self.old.types.iter().flat_map(|own| &own.body.requirements) {
            if let Wanted::Type(wanted) = own.capability {
                requests
                    .extend(self.pairing.types[wanted].map(|it| Request { capability: it, requirement: Some(name) }));
            }
        }
        let takeover = |request: &Request<'_>| {
            let before = request.choice(self.new, kept())?;
            let after = request.choice(self.new, new.capabilities.iter())?;
            (before != after).then_some((after, before))
        };
        let change = |(taker, loser): (&Text, &Text)| {
            let detail = format!("is new, and gets relationships that went to `{loser}`");
            let span = &new.capabilities[taker].span;
            Change::new(Code::ChangedBehavior, span, detail, Whom::Services).inside("capability", taker)
        };
        requests.iter().filter_map(takeover).collect::<BTreeSet<_>>().into_iter().map(change).collect()
    }
}

fn replacement(own: &Property) -> Change {
    let detail = "is new, and its default changes an immutable value, so a plan replaces what has it";
    Change::new(Code::ChangedDefault, &own.span, detail, Whom::Services)
}

/// What a requirement asks of a node, in the types of the new version.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Request<'p> {
    capability: TypeIndex,
    requirement: Option<&'p Text>,
}

impl Request<'_> {
    /// The capability that the compiler picks, by the order in docs/tosca.md. A test holds the two together.
    fn choice<'p>(&self, profile: &Profile, offered: impl Iterator<Item = (&'p Text, &'p Body)>) -> Option<&'p Text> {
        let fits = |own: &Body| own.type_index.is_some_and(|it| profile.lineage(it).any(|it| it == self.capability));
        offered
            .filter(|(_, own)| fits(own))
            .min_by_key(|(name, own)| (self.requirement != Some(*name), own.type_index != Some(self.capability), *name))
            .map(|(name, _)| name)
    }
}
