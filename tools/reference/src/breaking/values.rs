//! Compares two versions of a property, an attribute, a field or a parameter.

use scarpia_compiler::Code;
use scarpia_compiler::internal::profile::{Formula, Members, Profile, Property};
use scarpia_ir::{Mutability, Transition, Value};

use super::Comparison;
use super::change::{Change, Whom, quoted};
use super::members::{Section, behavior};
use crate::wording::is_secret;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Property,
    /// A property of a data type.
    Field,
    Attribute,
    Input,
    Output,
    /// A field of an event, or an output of a notification.
    Payload,
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Self::Property | Self::Field => "property",
            Self::Attribute => "attribute",
            Self::Input => "input",
            Self::Output => "output",
            Self::Payload => "field",
        }
    }

    /// Whether a user has to give the value.
    pub fn needs_value(self, own: &Property) -> bool {
        !matches!(self, Self::Attribute | Self::Output) && own.is_required && own.preset().is_none()
    }

    pub fn givers(self) -> Whom {
        if self == Self::Input { Whom::Callers } else { Whom::Templates }
    }

    /// That of one that states none.
    fn usual_mutability(self) -> Option<Mutability> {
        match self {
            Self::Property => Some(Mutability::Configurable),
            Self::Attribute => Some(Mutability::Mutable),
            _ => None,
        }
    }
}

impl Comparison<'_> {
    pub(super) fn properties(&self, role: Role, old: &Members<Property>, new: &Members<Property>) -> Vec<Change> {
        let mut section = Section::new(role.noun(), |own: &Property| &own.span);
        if role == Role::Output {
            section.whom = Whom::Readers;
        }
        section.compare(
            old,
            new,
            |a, b| self.property(role, a, b, 0),
            |own| Vec::from_iter(self.added_value(role, own)),
        )
    }

    /// `depth` counts the schemas that it is inside.
    pub(super) fn property(&self, role: Role, old: &Property, new: &Property, depth: usize) -> Vec<Change> {
        let mut changes = self.schema(old.into(), new.into(), depth);
        if role.needs_value(new) && !role.needs_value(old) {
            let detail = if old.is_required { "is required, and has no default any more" } else { "is now required" };
            changes.push(Change::new(Code::NewlyRequired, &new.span, detail, role.givers()).was(&old.span));
        } else {
            changes.extend(self.preset(role, old, new));
        }
        if role == Role::Payload && role.needs_value(old) && !new.is_required && new.preset().is_none() {
            changes
                .push(Change::new(Code::ChangedEvent, &new.span, "may now be absent", Whom::Handlers).was(&old.span));
        }
        changes.extend(mutability(role, old, new));
        changes.extend(transitions(old, new));
        changes.extend(behavior("mapping", &old.mapping, &new.mapping, &new.span));
        if old.is_sensitive != new.is_sensitive {
            let detail = if new.is_sensitive { "is now sensitive" } else { "is no longer sensitive" };
            let whom = if new.is_sensitive { Whom::Operators } else { Whom::Services };
            let mut change = Change::new(Code::ChangedSensitivity, &new.span, detail, whom).was(&old.span);
            change.secrets.extend(old.preset().into_iter().chain(new.preset()).map(|value| value.span.clone()));
            changes.push(change);
        }
        changes
    }

    fn preset(&self, role: Role, old: &Property, new: &Property) -> Option<Change> {
        let is_newly_fixed = new.fixed.is_some() && old.fixed.is_none();
        if !is_newly_fixed && (is_same_preset(old, new) || role.needs_value(old)) {
            return None;
        }
        let is_hidden = hides_value(self.old, old) || hides_value(self.new, new);
        let noun = if old.fixed.is_some() { "fixed value" } else { "default" };
        let detail = match (old.preset().map(|it| quoted(&it.text)), new.preset().map(|it| quoted(&it.text))) {
            (_, None) => format!("no longer has a {noun}"),
            _ if is_hidden && is_newly_fixed => "now has a fixed value".to_owned(),
            _ if is_hidden => format!("has another {noun}"),
            (_, Some(value)) if is_newly_fixed => format!("is now fixed to {value}"),
            (Some(earlier), Some(value)) => format!("has the {noun} {value} in place of {earlier}"),
            (None, Some(value)) => format!("was unset, and now has the default {value}"),
        };
        let (code, whom) = match (&old.fixed, &new.fixed) {
            (None, None) => (Code::ChangedDefault, Whom::Services),
            (None, Some(_)) => (Code::ChangedFixedValue, Whom::TemplatesAndDerivedTypes),
            (Some(_), _) => (Code::ChangedFixedValue, Whom::Services),
        };
        let place = |own: &Property| own.preset().map_or(&own.span, |value| &value.span).clone();
        let mut change = Change::new(code, &place(new), detail, whom).was(&place(old));
        if is_hidden {
            change.secrets.extend(old.preset().into_iter().chain(new.preset()).map(|value| value.span.clone()));
        }
        Some(change)
    }
}

fn hides_value(profile: &Profile, own: &Property) -> bool {
    own.is_sensitive || own.preset().is_some_and(|value| is_secret(profile, value))
}

/// If the same words now mean something else, a data type has changed, and that is a finding of its own.
fn is_same_value(old: &Formula, new: &Formula) -> bool {
    old.shape == new.shape || (old.expr.is_some() && old.expr == new.expr)
}

pub fn is_same_preset(old: &Property, new: &Property) -> bool {
    match (old.preset(), new.preset()) {
        (Some(old), Some(new)) => is_same_value(old, new),
        (old, new) => old.is_none() && new.is_none(),
    }
}

fn mutability(role: Role, old: &Property, new: &Property) -> Option<Change> {
    let before = old.mutability.or(role.usual_mutability());
    let after = new.mutability.or(role.usual_mutability());
    let (detail, whom) = match (before, after) {
        // Only a property that says so refuses a value that depends on an attribute.
        _ if old.mutability.is_none() && new.mutability == Some(Mutability::Configurable) && before == after => {
            ("is now declared configurable, so it refuses a value that depends on mutable data".into(), Whom::Templates)
        }
        _ if before == after => return None,
        (Some(before), Some(after)) => {
            let whom = if after < before { Whom::WritersAndServices } else { Whom::Everyone };
            (format!("is {} in place of {}", after.as_str(), before.as_str()), whom)
        }
        (_, Some(after)) => (format!("is now {}", after.as_str()), Whom::WritersAndServices),
        (before, None) => (format!("is no longer {}", before?.as_str()), Whom::Services),
    };
    Some(Change::new(Code::ChangedMutability, &new.mutability_span, detail, whom).was(&old.mutability_span))
}

fn transitions(old: &Property, new: &Property) -> Option<Change> {
    if new.transitions.is_empty() {
        return None;
    }
    let next = |from: &Value| new.transitions.iter().find(|row| row.from == *from).map_or(&[][..], |row| &row.to);
    let is_state = |state: &Value| new.transitions.iter().any(|row| row.from == *state || row.to.contains(state));
    let loss = |Transition { from, to, .. }: &Transition| {
        if !is_state(from) {
            return Some(format!("can no longer be {}", quoted(&from.to_text())));
        }
        let lost = to.iter().find(|state| *state != from && !next(from).contains(state))?;
        Some(format!("can no longer go from {} to {}", quoted(&from.to_text()), quoted(&lost.to_text())))
    };
    let detail = if old.transitions.is_empty() {
        "now has `transitions`".to_owned()
    } else {
        old.transitions.iter().find_map(loss)?
    };
    Some(Change::new(Code::NarrowedValidation, &new.span, detail, Whom::WritersAndServices).was(&old.span))
}
