//! Compares the members of two versions of a type, capability, interface or relationship.

use scarpia_compiler::internal::profile::{Body, Formula, Members, Operation, Rule};
use scarpia_compiler::{Code, Span};
use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::nearest;

use super::Comparison;
use super::additions::{added, added_handler, added_interface, added_operation, events_of, need_of_service};
use super::change::{Change, Whom, quoted};
use super::values::Role;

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

    /// `kept` compares a member that both versions have, and `fresh` judges one that is new.
    pub fn compare(
        &self,
        old: &Members<T>,
        new: &Members<T>,
        kept: impl Fn(&T, &T) -> Vec<Change>,
        fresh: impl Fn(&T) -> Vec<Change>,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        let additions: Vec<_> = added(old, new).collect();
        for (name, member) in old {
            let found = match new.get(name) {
                Some(counterpart) => kept(member, counterpart),
                None => {
                    let mut change = Change::new(self.removal, (self.span)(member), "is removed", self.whom);
                    let renamed = nearest(name, additions.iter().take(MAX_RENAMES).map(|(name, _)| name.as_str()));
                    if let Some((new_name, counterpart)) = renamed.and_then(|name| new.get_key_value(name)) {
                        change.detail = format!("is removed, or renamed to `{new_name}`");
                        change = change.became((self.span)(counterpart));
                    }
                    vec![change]
                }
            };
            changes.extend(found.into_iter().map(|change| change.inside(self.noun, name)));
        }
        for (name, member) in additions {
            changes.extend(fresh(member).into_iter().map(|change| change.inside(self.noun, name)));
        }
        changes
    }
}

/// How many new members are looked through for the new name of one that is gone.
const MAX_RENAMES: usize = 64;

fn harmless<T>(_: &T) -> Vec<Change> {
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
            capabilities.compare(&old.capabilities, &new.capabilities, capability, |own| self.added_capability(own)),
            self.requirements(&old.requirements, &new.requirements),
            interfaces.compare(&old.interfaces, &new.interfaces, interface, added_interface),
            self.properties(Role::Input, &old.inputs, &new.inputs),
            operations.compare(&old.operations, &new.operations, operation, added_operation),
            events("notification").compare(&old.notifications, &new.notifications, event, harmless),
            events("event").compare(&old.events, &new.events, event, harmless),
            self.valid_types(kind, old, new),
            self.takeovers(kind, old, new),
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

/// `owner` is the place of what has it.
pub fn behavior(noun: &str, old: &Option<Formula>, new: &Option<Formula>, owner: &Span) -> Vec<Change> {
    let Some(old) = old else {
        let change = |new: &Formula| {
            let detail = format!("now has the {noun} {}", quoted(&new.text));
            Change::new(Code::ChangedBehavior, &new.span, detail, Whom::Services)
        };
        return new.iter().map(change).collect();
    };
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
    let added_artifact = |own: &Rule| Vec::from_iter(need_of_service(&own.formula));
    let mut changes = section("artifact").compare(&old.artifacts, &new.artifacts, behaves, added_artifact);
    let new_events = &events_of(new) - &events_of(old);
    changes.extend(handlers.compare(&old.handlers, &new.handlers, behaves, |own| added_handler(own, &new_events)));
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

fn rollout_and_protection(old: &Body, new: &Body) -> Vec<Change> {
    let mut changes = behavior("`rollout`", &old.rollout, &new.rollout, &new.span);
    let deletes_first = |body: &Body| body.replace.as_ref().is_some_and(|it| it.shape.as_str() == Some("delete-first"));
    if deletes_first(old) != deletes_first(new) {
        changes.extend(behavior("`replace`", &old.replace, &new.replace, &new.span));
    }
    if old.is_protected != new.is_protected {
        let detail = if new.is_protected { "is now protected" } else { "is no longer protected" };
        changes.push(Change::new(Code::ChangedBehavior, &new.span, detail, Whom::Services).was(&old.span));
    }
    changes
}
