//! Compares the members of two versions of a type, capability, interface or relationship.

use scarpia_compiler::internal::profile::{Body, Formula, Members, Operation, Rule};
use scarpia_compiler::{Code, Span};
use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::nearest;

use super::Comparison;
use super::change::{Change, Whom, quoted};
use super::values::{Role, missing_value};

/// One kind of member, with what it means for one to go.
pub struct Section<T> {
    pub noun: &'static str,
    pub span: fn(&T) -> &Span,
    pub removal: Code,
    pub whom: Whom,
}

impl<T> Section<T> {
    pub fn new(noun: &'static str, span: fn(&T) -> &Span) -> Self {
        Self { noun, span, removal: Code::RemovedMember, whom: Whom::TemplatesAndDerivedTypes }
    }

    /// `kept` compares a member that both versions have, and `added` judges one that is new.
    pub fn compare(
        &self,
        old: &Members<T>,
        new: &Members<T>,
        kept: impl Fn(&T, &T) -> Vec<Change>,
        added: impl Fn(&T) -> Vec<Change>,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        let additions: Vec<_> = new.iter().filter(|(name, _)| !old.contains_key(*name)).collect();
        for (name, member) in old {
            let found = match new.get(name) {
                Some(counterpart) => kept(member, counterpart),
                None => {
                    let mut change = Change::new(self.removal, (self.span)(member), "is removed", self.whom);
                    let renamed = nearest(name, additions.iter().take(MAX_RENAMES).map(|(name, _)| name.as_str()));
                    if let Some((new_name, counterpart)) = renamed.and_then(|name| new.get_key_value(name)) {
                        change.detail = format!("is removed, or renamed to `{new_name}`");
                        change = change.is_now((self.span)(counterpart));
                    }
                    vec![change]
                }
            };
            changes.extend(found.into_iter().map(|change| change.inside(self.noun, name)));
        }
        for (name, member) in additions {
            changes.extend(added(member).into_iter().map(|change| change.inside(self.noun, name)));
        }
        changes
    }
}

/// How many new members are looked through for the new name of one that is gone.
const MAX_RENAMES: usize = 64;

pub fn harmless<T>(_: &T) -> Vec<Change> {
    Vec::new()
}

impl Comparison<'_> {
    pub(super) fn members(&self, kind: TypeKind, old: &Body, new: &Body) -> Vec<Change> {
        let role = if kind == TypeKind::Data { Role::Field } else { Role::Property };
        let capabilities = Section::new("capability", |part: &Body| &part.span);
        let interfaces = Section::new("interface", |part: &Body| &part.span);
        let operations = Section { whom: Whom::Callers, ..Section::new("operation", |it: &Operation| &it.span) };
        let events = |noun| Section { whom: Whom::SendersAndHandlers, ..Section::new(noun, |it: &Operation| &it.span) };
        let capability = |old: &Body, new: &Body| self.part(TypeKind::Capability, old, new);
        let interface = |old: &Body, new: &Body| self.part(TypeKind::Interface, old, new);
        let operation = |old: &Operation, new: &Operation| self.operation(old, new);
        let event = |old: &Operation, new: &Operation| self.event(old, new);
        [
            self.properties(role, &old.properties, &new.properties),
            self.properties(Role::Attribute, &old.attributes, &new.attributes),
            capabilities.compare(&old.capabilities, &new.capabilities, capability, added_capability),
            self.requirements(&old.requirements, &new.requirements),
            interfaces.compare(&old.interfaces, &new.interfaces, interface, harmless),
            self.properties(Role::Input, &old.inputs, &new.inputs),
            operations.compare(&old.operations, &new.operations, operation, harmless),
            events("notification").compare(&old.notifications, &new.notifications, event, harmless),
            events("event").compare(&old.events, &new.events, event, harmless),
            self.valid_types(kind, old, new),
            rules(kind, old, new),
            rollout_and_protection(old, new),
        ]
        .concat()
    }

    /// A capability, an interface, or the relationship of a requirement.
    pub(super) fn part(&self, kind: TypeKind, old: &Body, new: &Body) -> Vec<Change> {
        let mut changes = Vec::new();
        let types = old.type_index.zip(new.type_index);
        let is_same = types.map_or(old.type_index == new.type_index, |(old, new)| self.is_same_type(old, new));
        if !is_same {
            // Even a derived type breaks the types that state the old one again.
            let is_derived = types.is_some_and(|(old, new)| self.new.lineage(new).any(|it| self.is_same_type(old, it)));
            let whom = if is_derived { Whom::DerivedTypesAndServices } else { Whom::Everyone };
            let detail = self.other_type(&format!("{} type", kind.noun()), old.type_index, new.type_index);
            changes.push(Change::new(Code::ChangedType, &new.span, detail, whom).was(&old.span));
            if !is_derived {
                return changes;
            }
        }
        let mut inner = self.members(kind, old, new);
        if let Some(own) = old.type_index {
            self.drop_changes_of(own, &mut inner);
        }
        changes.append(&mut inner);
        changes
    }

    fn operation(&self, old: &Operation, new: &Operation) -> Vec<Change> {
        [
            self.properties(Role::Input, &old.inputs, &new.inputs),
            self.properties(Role::Output, &old.outputs, &new.outputs),
            behavior("implementation", &old.implementation, &new.implementation, &new.span),
        ]
        .concat()
    }

    fn event(&self, old: &Operation, new: &Operation) -> Vec<Change> {
        let mut changes = self.properties(Role::Payload, &old.outputs, &new.outputs);
        for change in &mut changes {
            change.whom = match change.code {
                Code::ChangedBehavior | Code::ChangedSensitivity => continue,
                Code::RemovedMember | Code::ChangedType => Whom::SendersAndHandlers,
                Code::ChangedDefault | Code::ChangedEvent => Whom::Handlers,
                _ => Whom::Senders,
            };
            change.code = Code::ChangedEvent;
        }
        changes.extend(self.properties(Role::Input, &old.inputs, &new.inputs));
        changes.extend(behavior("implementation", &old.implementation, &new.implementation, &new.span));
        changes
    }
}

/// Every node has all its capabilities, so each template must give their required properties.
fn added_capability(capability: &Body) -> Vec<Change> {
    let mut changes = Vec::new();
    for (name, property) in &capability.properties {
        if let Some(mut change) = missing_value(Role::Property, property) {
            change.span = capability.span.clone();
            changes.push(change.inside("property", name));
        }
    }
    changes
}

/// One that there was not before is an addition. `owner` is the place of what has lost it.
pub fn behavior(noun: &str, old: &Option<Formula>, new: &Option<Formula>, owner: &Span) -> Vec<Change> {
    let Some(old) = old else { return Vec::new() };
    let (span, detail) = match new {
        Some(new) if new.shape == old.shape => return Vec::new(),
        Some(new) if new.text == old.text => (&new.span, format!("has a changed {noun}")),
        Some(new) => (&new.span, format!("has the {noun} {} in place of {}", quoted(&new.text), quoted(&old.text))),
        None => (owner, format!("no longer has its {noun}")),
    };
    vec![Change::new(Code::ChangedBehavior, span, detail, Whom::Services).was(&old.span)]
}

fn rules(kind: TypeKind, old: &Body, new: &Body) -> Vec<Change> {
    let section = |noun| Section::new(noun, |rule: &Rule| &rule.span);
    let differs = |code, whom| {
        move |old: &Rule, new: &Rule| {
            let change = Change::new(code, &new.span, "has changed", whom).was(&old.span);
            Vec::from_iter((old.formula.shape != new.formula.shape).then_some(change))
        }
    };
    let behaves = differs(Code::ChangedBehavior, Whom::Services);
    let noun = if kind == TypeKind::Policy { "trigger" } else { "handler" };
    let handlers = Section { removal: Code::ChangedBehavior, whom: Whom::Services, ..section(noun) };
    let mut changes = section("artifact").compare(&old.artifacts, &new.artifacts, behaves, harmless);
    changes.extend(handlers.compare(&old.handlers, &new.handlers, behaves, harmless));
    // An invariant may go or get another name. Each that is new may fail.
    for (name, rule) in &new.invariants {
        if old.invariants.values().all(|earlier| earlier.formula.shape != rule.formula.shape) {
            let change = match old.invariants.get(name) {
                Some(earlier) => {
                    Change::new(Code::NarrowedValidation, &rule.span, "has changed", Whom::Everyone).was(&earlier.span)
                }
                None => Change::new(Code::NarrowedValidation, &rule.span, "is new", Whom::Everyone),
            };
            changes.push(change.inside("invariant", name));
        }
    }
    changes
}

/// These hold for the whole node, so a new one changes what plans do as well.
fn rollout_and_protection(old: &Body, new: &Body) -> Vec<Change> {
    let mut changes = Vec::new();
    for (keyname, before, after) in
        [("`rollout`", &old.rollout, &new.rollout), ("`replace`", &old.replace, &new.replace)]
    {
        changes.extend(behavior(keyname, before, after, &new.span));
        if let (None, Some(added)) = (before, after) {
            changes.push(Change::new(Code::ChangedBehavior, &added.span, format!("now has {keyname}"), Whom::Services));
        }
    }
    if old.is_protected != new.is_protected {
        let detail = if new.is_protected { "is now protected" } else { "is no longer protected" };
        changes.push(Change::new(Code::ChangedBehavior, &new.span, detail, Whom::Services).was(&old.span));
    }
    changes
}
