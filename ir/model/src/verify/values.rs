//! Checks slots, and their values against the definitions in the entity's type.

use super::expr::Place;
use super::{At, Finding, FindingKind, Verifier};
use crate::graph::{Entity, Found, Graph, Part};
use crate::read::push_segment;
use crate::typing::{self, Checker, Shape, takes_null};
use crate::{Definition, Environment, EvalError, Ir, Map, Mutability, Ref, Slot, Value};

/// Whose value is checked: what a reference with no entity reads, in a validation.
#[derive(Clone, Copy)]
pub(super) struct Owner<'o> {
    pub entity: Option<Entity<'o>>,
    pub part: Part<'o>,
    /// Whether the value comes from a snapshot's `state`.
    pub is_observed: bool,
}

impl<'o> Owner<'o> {
    pub const NONE: Self = Self { entity: None, part: Part::Whole, is_observed: false };

    pub fn of(entity: Entity<'o>, part: Part<'o>) -> Self {
        Self { entity: Some(entity), part, is_observed: false }
    }

    /// The definitions of its properties and of its attributes.
    pub fn definitions(self, ir: &'o Ir) -> Option<(&'o Map<Definition>, &'o Map<Definition>)> {
        self.entity?.definitions(self.part, &ir.types)
    }
}

/// Knows what the document states for certain, and nothing that needs evaluating.
struct Stated<'s> {
    ir: &'s Ir,
    index: &'s Graph<&'s Ir>,
    owner: Owner<'s>,
}

impl<'s> Stated<'s> {
    fn value(&self, reference: &Ref) -> Option<Value> {
        if reference.requirement.is_some() || !reference.via.is_empty() {
            return None;
        }
        let entity = reference.entity.as_ref().map_or(self.owner.entity, |id| self.index.get(id))?;
        let find = |part| Some((part, entity.slots(part)?.named_by(reference)?));
        let (part, found): (Part<'_>, Found<'_>) = match Part::of(reference) {
            // A capability's or an interface's type does not know the name that it has on the entity.
            Part::Whole if reference.entity.is_none() => find(self.owner.part).or_else(|| find(Part::Whole))?,
            part => find(part)?,
        };
        let state = self.ir.state.as_ref().filter(|_| self.owner.is_observed).and_then(|state| state.get(entity.id()));
        let may_have_changed = self.owner.is_observed && found.slot.mutability == Some(Mutability::Mutable);
        let stated = found.slot.value.as_ref().filter(|_| !may_have_changed);
        state.and_then(|state| part.observed(state, found)).or(stated).cloned()
    }
}

impl Environment for Stated<'_> {
    fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
        self.value(reference).ok_or(EvalError::Unknown)
    }

    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        self.ir.inputs.get(name).and_then(|input| input.value.clone()).ok_or(EvalError::Unknown)
    }
}

impl<'i> Verifier<'i> {
    /// Checks the properties and attributes of an entity, a capability or an interface.
    pub(super) fn own_slots(&mut self, at: At<'_>, entity: Entity<'i>, part: Part<'i>) {
        let Some(slots) = entity.slots(part) else { return };
        let owner = Owner::of(entity, part);
        let (properties, attributes) = owner.definitions(self.ir).unzip();
        self.stateful_slots(at.key("properties"), slots.properties, properties, owner);
        self.stateful_slots(at.key("attributes"), slots.attributes, attributes, owner);
        for (name, _) in slots.attributes.iter().filter(|(_, slot)| slot.mutability == Some(Mutability::Configurable)) {
            let message = "an attribute is `immutable` or `mutable`, never `configurable`";
            self.malformed(at.key("attributes").key(name).key("mutability"), message);
        }
    }

    pub(super) fn stateful_slots(
        &mut self,
        at: At<'_>,
        slots: &'i Map<Slot>,
        definitions: Option<&'i Map<Definition>>,
        owner: Owner<'i>,
    ) {
        self.each(at, slots, |this, at, name, slot| {
            if slot.mutability.is_none() {
                this.malformed(at, "every property and attribute states its `mutability`");
            }
            this.slot(at, slot, definitions.and_then(|all| all.get(name)), owner, Place::Slot);
        });
    }

    pub(super) fn slot(
        &mut self,
        at: At<'_>,
        slot: &'i Slot,
        definition: Option<&'i Definition>,
        owner: Owner<'i>,
        place: Place,
    ) {
        self.shape(at, slot.into());
        if slot.value.is_some() && slot.expr.is_some() {
            self.malformed(at, "a slot has a `value` or an `expr`, not both");
        }
        self.optional_expr(at.key("expr"), &slot.expr, place);
        if let Some(value) = &slot.value {
            self.slot_value(at.key("value"), slot, definition, value, owner);
        }
    }

    /// The slot has the type, and the definition adds the validation.
    pub(super) fn slot_value(
        &mut self,
        at: At<'_>,
        slot: &'i Slot,
        definition: Option<&'i Definition>,
        value: &Value,
        owner: Owner<'i>,
    ) {
        let own = Shape::from(slot);
        let Some(declared) = definition.map(Shape::from) else {
            self.value(at, own, value, slot.sensitive, owner);
            return;
        };
        let is_required = definition.is_some_and(|it| it.required) && slot.mutability.is_some() && !owner.is_observed;
        if value.is_null() && is_required && !takes_null(declared, &self.ir.types) {
            return self.report(FindingKind::Value, at, "a value is required, and this is null");
        }
        if self.value(at, declared, value, slot.sensitive, owner)
            && own != (Shape { validation: &[], transitions: &[], fields: own.fields, ..declared })
        {
            self.value(at, own, value, slot.sensitive, owner);
        }
    }

    /// Says whether the value fits. A type that does not exist is reported where it is named.
    pub(super) fn value(
        &mut self,
        at: At<'_>,
        shape: Shape<'i>,
        value: &Value,
        is_secret: bool,
        owner: Owner<'i>,
    ) -> bool {
        let environment = &mut Stated { ir: self.ir, index: self.index, owner };
        let mut checker = Checker { types: &self.ir.types, environment, refuses_secrets: owner.is_observed };
        let Err(mismatch) = checker.check(shape, value) else { return true };
        if mismatch.kind == crate::typing::MisfitKind::UnknownType {
            return true;
        }
        let mut pointer = at.pointer();
        for part in mismatch.path.iter().rev() {
            match part {
                typing::Part::Key(_) if is_secret => break,
                typing::Part::Key(name) | typing::Part::Field(name) => push_segment(&mut pointer, name),
                typing::Part::Index(index) => push_segment(&mut pointer, &index.to_string()),
            }
        }
        let kind = if owner.is_observed { FindingKind::State } else { FindingKind::Value };
        self.findings.push(Finding::new(kind, pointer, &mismatch.problem));
        false
    }
}
