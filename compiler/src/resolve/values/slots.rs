//! The values of properties and attributes: computed when first read, once, with cycles reported.

mod reflected;
mod required;

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;

use super::Evaluator;
use super::context::Context;
use super::demand::Demand;
use super::walk::PartKind;
use crate::declare::{Base, Layout, Property};
use crate::report::at;
use crate::resolve::instances::{
    Cursor, Entity, EntityId, EntityKind, Existence, Place, SlotId, SlotState, Typed, parts, slot_count,
};

impl<'a> Evaluator<'a> {
    /// Makes each default be checked again where it is next used.
    pub fn forget_presets(&mut self) {
        self.known.presets.clear();
        self.known.transitions.clear();
    }

    pub fn add_entity(&mut self, kind: EntityKind<'a>, layout: Arc<Layout<'a>>, existence: Existence) -> EntityId {
        let slots = self.graph.slots.states.len();
        let entity = self.graph.entities.push(Entity { kind, layout, slots: slots as u32, existence, behavior: None });
        // A node's template has done this once for all its instances.
        if self.graph.instance(entity).is_none()
            && let Some(layout) =
                self.with_assigned_reflections(&self.graph.entities[entity].layout, self.graph.bodies_of(entity))
        {
            self.graph.entities[entity].layout = layout;
        }
        self.graph.slots.states.resize(slots + slot_count(&self.graph.entities[entity].layout), SlotState::Unassigned);
        self.assign_slots(entity);
        entity
    }

    /// Forgets the values of a relationship, whose target has changed.
    pub fn reset_slots(&mut self, entity: EntityId) {
        let first = self.graph.entities[entity].slots as usize;
        let count = slot_count(&self.graph.entities[entity].layout);
        if self.graph.slots.states[first..first + count].iter().any(|state| matches!(state, SlotState::Done(_))) {
            self.graph.slots.states[first..first + count].fill(SlotState::Unassigned);
            self.assign_slots(entity);
        }
    }

    fn assign_slots(&mut self, entity: EntityId) {
        for body in self.graph.bodies_of(entity).iter().rev() {
            self.assign_part(entity.into(), body);
            for (key, assignment) in body.section(Key::Capabilities) {
                if let Some(Cursor::Place(place)) =
                    self.part_of(&entity.into(), key, PartKind::Capability, Context::new(&Cursor::Nowhere))
                {
                    self.assign_part(place, assignment);
                }
            }
        }
    }

    fn assign_part(&mut self, place: Place, body: Node<'a>) {
        let layout = self.graph.layout_of(place).clone();
        let first = self.graph.first_slot(place);
        let cx = Context::new(&Cursor::Nowhere);
        for (key, value) in body.section(Key::Properties) {
            let Some(position) = layout.properties.position(key.text()) else {
                if let Some(diagnostic) = self.property_of_capability(&layout, body, key, value) {
                    self.warn(cx, diagnostic);
                } else if let Some(meant) =
                    self.unknown_property(&layout, body.field(Key::Properties).unwrap_or(body), key, cx)
                {
                    self.graph.slots.states[first + meant] = self.graph.store(self.invalid());
                }
                continue;
            };
            let property = layout.properties.at(position).1;
            if self.may_assign(key, value, property, cx) {
                self.assign(first + position, key, value, property);
            }
        }
        for (key, written) in body.section(Key::Attributes) {
            let definition = layout.attributes.get(key.text()).or(layout.properties.get(key.text()));
            let is_long = self.is_long_notation(written, definition);
            if is_long && !written.is_simple_profile() {
                self.report.add(at(
                    Code::IgnoredKeyname,
                    written,
                    "in TOSCA 2.0 an attribute assignment is the value alone, with no `description`",
                ));
            }
            let Some(value) = (if is_long { written.get("value") } else { Some(written) }) else { continue };
            match layout.attributes.position(key.text()) {
                Some(position) => {
                    let attribute = layout.attributes.at(position).1;
                    self.warn_if_deprecated(key, value, attribute, cx);
                    self.assign(first + layout.properties.len() + position, key, value, attribute);
                }
                // The assignment is empty, so the attribute still reflects its property.
                None if definition.is_some() => {}
                None => _ = self.allow_missing(&Cursor::Place(place), key, Code::UnknownAttribute, "attribute", cx),
            }
        }
    }

    /// Whether an attribute assignment is in Simple Profile's long notation, which has a description.
    fn is_long_notation(&self, written: Node<'a>, definition: Option<&Arc<Property<'a>>>) -> bool {
        let takes_maps = definition
            .is_some_and(|own| matches!(self.model.base_of(&own.schema), Base::Map | Base::Record | Base::Any));
        written.get("description").is_some()
            && written.entries().all(|(key, _)| matches!(key.text(), "description" | "value"))
            && (!takes_maps || (written.is_simple_profile() && written.entries().len() == 2))
    }

    fn assign(&mut self, slot: usize, key: Node<'a>, value: Node<'a>, definition: &Property<'a>) {
        self.report.refer(key, definition.key);
        if !(value.is_null() && self.null_means_unset(value, definition)) {
            self.graph.slots.states[slot] = SlotState::Assigned(self.graph.slots.written.len() as u32);
            self.graph.slots.written.push(value);
        }
    }

    /// The position of a slot's value in `values`, or `None` if it is unset.
    pub fn slot(&mut self, id: SlotId) -> Option<u32> {
        self.slot_at(id, self.graph.slot_index(id))
    }

    #[inline]
    fn slot_at(&mut self, id: SlotId, index: usize) -> Option<u32> {
        let state = match self.graph.slots.states[index] {
            SlotState::Busy => {
                self.report_cycle::<()>(Demand::Slot(id));
                self.graph.store(self.invalid())
            }
            SlotState::Assigned(written) => self.compute(id, index, Some(self.graph.slots.written[written as usize])),
            SlotState::Unassigned => self.compute(id, index, None),
            settled => settled,
        };
        if let SlotState::Done(position) = state { Some(position) } else { None }
    }

    fn compute(&mut self, id: SlotId, index: usize, written: Option<Node<'a>>) -> SlotState {
        let definition = self.graph.definition_of(id);
        let Some(node) = written.or_else(|| {
            definition.preset().filter(|_| definition.fixed.is_some() || !self.graph.is_only_selected(id.place.entity))
        }) else {
            self.graph.slots.states[index] = SlotState::Unset;
            return SlotState::Unset;
        };
        let definition = definition.clone();
        let owner = Cursor::Place(id.place);
        self.graph.slots.states[index] = SlotState::Busy;
        let state = self.on_demand(Demand::Slot(id), |this| match written {
            Some(_) => {
                let typed = this.check_value(node, &definition, Context::new(&owner));
                this.graph.store(typed)
            }
            None => SlotState::Done(this.preset(&definition, node, &owner)),
        });
        let state = state.unwrap_or_else(|| self.graph.store(self.invalid()));
        self.graph.slots.states[index] = self.with_object_name(id, &definition, state);
        self.graph.slots.states[index]
    }

    /// The value of a slot. That of a sensitive one must come from an input, or it would be in the IR.
    pub(super) fn check_value(&mut self, node: Node<'a>, definition: &Property<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        if definition.is_sensitive && node.call().is_none() {
            self.report.keep_secret(node.span());
            let diagnostic = at(
                Code::InvalidDefinition,
                node,
                format!("`{}` is sensitive, so its value cannot be written in a template", definition.key.text()),
            );
            return self.fault(cx, diagnostic.help("read it from a sensitive input"));
        }
        self.check_slot(node, definition, cx)
    }

    /// The position in `values` of a default or fixed value.
    pub(super) fn preset(&mut self, definition: &Arc<Property<'a>>, node: Node<'a>, this: &Cursor<'a>) -> u32 {
        let address = Arc::as_ptr(definition).addr();
        if let Some(&(_, position)) = self.known.presets.get(&address) {
            self.spend_on_bytes(self.graph.values[position as usize].traits.size, node);
            return position;
        }
        let uses = self.context_uses;
        let typed = self.check_value(node, definition, Context { prefers_part: true, ..Context::new(this) });
        self.graph.store(typed);
        let position = self.graph.values.len() as u32 - 1;
        if self.context_uses == uses {
            self.known.presets.insert(address, (definition.clone(), position));
        }
        position
    }

    /// Computes every slot of an entity, and reports the required properties that have no value.
    pub fn evaluate_slots(&mut self, entity: EntityId) {
        let layout = self.graph.entities[entity].layout.clone();
        let mut index = self.graph.entities[entity].slots as usize;
        for (part, own) in parts(&layout) {
            let place = Place { entity, part };
            let mut missing = Vec::new();
            for (is_attribute, members) in [(false, &own.properties), (true, &own.attributes)] {
                for ((_, definition), position) in members.iter().zip(0..) {
                    let value = self.slot_at(SlotId { place, is_attribute, position }, index);
                    index += 1;
                    match value {
                        _ if is_attribute || !definition.is_required => {}
                        None => missing.push(&**definition),
                        Some(at) if self.lacks_value(&self.graph.values[at as usize], definition) => {
                            self.report_unset(place, definition)
                        }
                        Some(_) => {}
                    }
                }
            }
            if !missing.is_empty() {
                self.report_missing(place, &missing);
            }
        }
    }
}
