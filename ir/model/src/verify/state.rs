//! Checks a snapshot's `state`: that it names what the document has, that its values fit, and that it holds no secret.

use std::collections::HashSet;

use super::values::Owner;
use super::{At, FindingKind, Verifier};
use crate::eval::literal::Timestamp;
use crate::graph::{Entity, Graph, Part};
use crate::state_key::{CLOCK_KEY, input_of_key, is_old_key};
use crate::typing::STORES_SECRET;
use crate::{Applied, EntityState, EventKind, Ir, Map, Text, TimerState, Value};

impl<'i> Verifier<'i> {
    pub(super) fn state(&mut self) {
        let all = At::top("state");
        let entries = || self.ir.state.iter().flatten();
        let targets: HashSet<&Text> = entries().filter_map(|(_, state)| state.target.as_ref()).collect();
        for (id, state) in entries() {
            let at = all.key(id);
            let entity = self.index.get(id);
            let is_old = entity.is_none() && is_old_key(id);
            if !is_old {
                self.misplaced(at, "an `old:` instance", &[("retired", state.retired.is_some())]);
            }
            if state.applied.is_none() {
                self.misplaced(at, "an entry with `applied`", &[("bound", !state.bound.is_empty())]);
            }
            match (entity, &state.applied, input_of_key(id)) {
                (None, _, Some(name)) => self.input_state(at, name, state),
                (None, None, _) if id == CLOCK_KEY => self.clock(at, state),
                // A target outside the service has no types here.
                (None, None, _) if targets.contains(id) => {}
                (None, ..) if !is_old => self.unfit(at, &format!("there is no entity `{id}`")),
                (_, Some(applied), _) => self.applied_state(at, entity, applied, state),
                (Some(entity), None, _) => self.entity_state(at, entity, state),
                (None, None, _) => self.unfit(at, "an `old:` instance describes itself in `applied`"),
            }
        }
    }

    /// An earlier revision's ids may mean something else here, so its values are checked with no document around them.
    fn applied_state(&mut self, at: At<'_>, current: Option<Entity<'i>>, applied: &Applied, state: &EntityState) {
        let entity = match (&applied.node, &applied.relationship, current) {
            (Some(node), None, None | Some(Entity::Node(_))) => Entity::Node(node),
            (None, Some(it), None | Some(Entity::Relationship(_) | Entity::Open(_))) => Entity::Relationship(it),
            (Some(_), Some(_), _) | (None, None, _) => {
                return self.unfit(at.key("applied"), "`applied` has exactly one of `node` and `relationship`");
            }
            _ => return self.unfit(at.key("applied"), "`applied` defines another kind of entity than this is"),
        };
        let nothing = Ir::default();
        let index = Graph::new(&nothing);
        let mut alone = Verifier { ir: &nothing, index: &index, sources: HashSet::new(), findings: Vec::new() };
        alone.instance_state(at, entity, state);
        self.findings.extend(alone.findings);
    }

    fn unfit(&mut self, at: At<'_>, message: &str) {
        self.report(FindingKind::State, at, message);
    }

    /// Reports the fields that are set, though only `owner` has them.
    fn misplaced(&mut self, at: At<'_>, owner: &str, fields: &[(&str, bool)]) {
        for (field, _) in fields.iter().filter(|(_, is_set)| *is_set) {
            self.unfit(at.key(field), &format!("only {owner} has `{field}`"));
        }
    }

    fn clock(&mut self, at: At<'_>, state: &EntityState) {
        if state.value.as_ref().and_then(Value::as_str).and_then(Timestamp::parse).is_none() {
            self.unfit(at.key("value"), "the clock has an RFC 3339 timestamp as its `value`");
        }
    }

    fn timer_state(&mut self, at: At<'_>, entity: Entity<'i>, name: &str, timer: &TimerState) {
        let kind = entity.handlers().get(name).map(|handler| handler.event.kind);
        if !matches!(kind, Some(EventKind::Every | EventKind::At | EventKind::When)) {
            self.unfit(at, &format!("`{}` has no handler `{name}` with a timer", entity.id()));
        }
        if timer.due.as_ref().is_some_and(|due| Timestamp::parse(due).is_none()) {
            self.unfit(at.key("due"), "this is not an RFC 3339 timestamp");
        }
    }

    fn input_state(&mut self, at: At<'_>, name: &str, state: &EntityState) {
        let Some(input) = self.ir.inputs.get(name) else {
            return self.unfit(at, &format!("there is no input `{name}`"));
        };
        match &state.value {
            Some(_) if input.sensitive => self.unfit(at.key("value"), STORES_SECRET),
            Some(value) => {
                self.value(at.key("value"), input.into(), value, false, Owner { is_observed: true, ..Owner::NONE });
            }
            None => {}
        }
        let of_entities = [
            ("attributes", !state.attributes.is_empty()),
            ("properties", !state.properties.is_empty()),
            ("capabilities", !state.capabilities.is_empty()),
            ("interfaces", !state.interfaces.is_empty()),
            ("target", state.target.is_some()),
            ("capability", state.capability.is_some()),
        ];
        self.misplaced(at, "an entity", &of_entities);
    }

    fn instance_state(&mut self, at: At<'_>, entity: Entity<'i>, state: &'i EntityState) {
        self.observed(at, entity, Part::Whole, &state.properties, &state.attributes);
        self.each(at.key("capabilities"), &state.capabilities, |this, at, name, part| {
            this.observed(at, entity, Part::Capability(name), &part.properties, &part.attributes);
        });
        self.each(at.key("interfaces"), &state.interfaces, |this, at, name, part| {
            this.observed(at, entity, Part::Interface(name), &part.properties, &part.attributes);
        });
        self.each(at.key("pending"), &state.pending, |this, at, name, old| this.pending(at, entity, name, old));
        self.each(at.key("timers"), &state.timers, |this, at, name, timer| this.timer_state(at, entity, name, timer));
        for (field, done) in [("creating", &state.creating), ("deleting", &state.deleting)] {
            self.list(at.key(field), done.as_deref().unwrap_or_default(), |this, at, label| {
                // An earlier revision may have had other operations, so only the form is certain.
                if !label.contains('.') {
                    this.unfit(at, &format!("`{label}` is neither `INTERFACE.OPERATION` nor `handlers.NAME`"));
                }
            });
        }
        self.misplaced(at, "an input", &[("value", state.value.is_some()), ("version", state.version.is_some())]);
    }

    /// The old value may be of an earlier revision's type, so it is only checked for being a secret.
    fn pending(&mut self, at: At<'_>, entity: Entity<'i>, name: &str, old: &Value) {
        let Some(handler) = entity.handlers().get(name) else {
            return self.unfit(at, &format!("`{}` has no handler `{name}`", entity.id()));
        };
        let subject = handler.event.subject.as_ref().and_then(|subject| {
            let id = subject.entity.as_ref()?;
            let holder = if id == entity.id() { entity } else { self.index.get(id)? };
            holder.slots(Part::of(subject))?.named_by(subject)
        });
        if subject.is_some_and(|found| found.slot.sensitive) && !old.is_null() {
            self.unfit(at, STORES_SECRET);
        }
    }

    fn entity_state(&mut self, at: At<'_>, entity: Entity<'i>, state: &'i EntityState) {
        self.instance_state(at, entity, state);
        if matches!(entity, Entity::Open(_)) {
            self.fulfilment(at, entity, state);
        } else {
            let fields = [("target", state.target.is_some()), ("capability", state.capability.is_some())];
            self.misplaced(at, "an open requirement", &fields);
        }
    }

    /// A target that the document does not have is the orchestrator's name for one outside.
    fn fulfilment(&mut self, at: At<'_>, open: Entity<'i>, state: &EntityState) {
        let (Entity::Open(open), Some(target)) = (open, state.target.as_ref().and_then(|id| self.index.get(id))) else {
            return;
        };
        let Entity::Node(node) = target else {
            return self.unfit(at.key("target"), &format!("`{}` is not a node", target.id()));
        };
        if let (Some(wanted), Some(declared)) = (&open.node_type, target.declared(&self.ir.types))
            && *wanted != node.type_id
            && !declared.ancestors.contains(wanted)
        {
            self.unfit(at.key("target"), &format!("`{}` is not of the type `{wanted}`", node.id));
        }
        if let Some(name) = state.capability.as_ref().filter(|name| !node.capabilities.contains_key(name)) {
            self.unfit(at.key("capability"), &format!("`{}` has no capability `{name}`", node.id));
        }
    }

    fn observed(
        &mut self,
        at: At<'_>,
        entity: Entity<'i>,
        part: Part<'i>,
        properties: &Map<Value>,
        attributes: &Map<Value>,
    ) {
        let id = entity.id();
        let slots = match (entity.slots(part), part) {
            (Some(slots), _) => slots,
            (None, Part::Capability(name)) => return self.unfit(at, &format!("`{id}` has no capability `{name}`")),
            (None, Part::Interface(name)) => return self.unfit(at, &format!("`{id}` has no interface `{name}`")),
            (None, Part::Whole) => return,
        };
        let owner = Owner { is_observed: true, ..Owner::of(entity, part) };
        let definitions = owner.definitions(self.ir);
        for (field, what, values) in [("properties", "property", properties), ("attributes", "attribute", attributes)] {
            self.each(at.key(field), values, |this, at, name, value| {
                match if what == "property" { slots.property(name) } else { slots.attribute(name) } {
                    None => this.unfit(at, &format!("`{id}` has no {what} `{name}`")),
                    Some(found) if found.slot.sensitive && !value.is_null() => this.unfit(at, STORES_SECRET),
                    Some(found) => {
                        let all = definitions.map(|both| if found.is_property { both.0 } else { both.1 });
                        this.slot_value(at, found.slot, all.and_then(|all| all.get(name)), value, owner);
                    }
                }
            });
        }
    }
}
