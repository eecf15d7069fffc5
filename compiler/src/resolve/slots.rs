//! The values of properties and attributes: computed when first read, once, with cycles reported.

mod reflected;
mod required;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;

use super::demand::Demand;
use super::{Entity, EntityId, EntityKind, Part, Place, Resolver};
use crate::check::{Context, Cursor, Typed};
use crate::declare::{Base, Layout, Property};
use crate::report::at;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SlotId {
    pub place: Place,
    pub is_attribute: bool,
    pub position: u32,
}

#[derive(Clone, Copy)]
enum State {
    Unassigned,
    /// A position in `Slots::written`.
    Assigned(u32),
    Busy,
    Unset,
    /// A position in `Resolver::values`.
    Done(u32),
}

#[derive(Default)]
pub struct Slots<'a> {
    /// For each entity: its own properties and attributes, then those of each capability and interface.
    states: Vec<State>,
    written: Vec<Node<'a>>,
    /// The defaults that are the same for every entity, by the address of their definition, which is kept alive.
    presets: FxHashMap<usize, (Arc<Property<'a>>, u32)>,
}

impl Slots<'_> {
    pub fn forget_presets(&mut self) {
        self.presets.clear();
    }
}

fn size(layout: &Layout<'_>) -> usize {
    layout.properties.len() + layout.attributes.len()
}

/// Every part of an entity, with its layout.
pub fn parts<'l, 'a>(layout: &'l Arc<Layout<'a>>) -> impl Iterator<Item = (Part, &'l Arc<Layout<'a>>)> {
    let capabilities = layout.capabilities.iter().zip(0..).map(|((_, part), at)| (Part::Capability(at), part));
    let interfaces = layout.interfaces.iter().zip(0..).map(|((_, part), at)| (Part::Interface(at), part));
    std::iter::once((Part::Own, layout)).chain(capabilities).chain(interfaces)
}

/// How many slots an entity with that layout has.
pub fn slot_count(layout: &Arc<Layout<'_>>) -> usize {
    parts(layout).map(|(_, part)| size(part)).sum()
}

impl<'a> Resolver<'a> {
    pub(super) fn add_entity(&mut self, kind: EntityKind<'a>, layout: Arc<Layout<'a>>, is_phantom: bool) -> EntityId {
        let slots = self.slots.states.len();
        let entity = self.entities.push(Entity { kind, layout, slots: slots as u32, is_phantom, behavior: None });
        // A node's template has done this once for all its instances.
        if self.instance(entity).is_none()
            && let Some(layout) = self.with_assigned_reflections(&self.entities[entity].layout, self.bodies_of(entity))
        {
            self.entities[entity].layout = layout;
        }
        self.slots.states.resize(slots + slot_count(&self.entities[entity].layout), State::Unassigned);
        self.assign_slots(entity);
        entity
    }

    /// Forgets the values of a relationship, whose target has changed.
    pub(super) fn reset_slots(&mut self, entity: EntityId) {
        let (first, count) = (self.entities[entity].slots as usize, slot_count(&self.entities[entity].layout));
        if self.slots.states[first..first + count].iter().any(|state| matches!(state, State::Done(_))) {
            self.slots.states[first..first + count].fill(State::Unassigned);
            self.assign_slots(entity);
        }
    }

    fn assign_slots(&mut self, entity: EntityId) {
        for body in self.bodies_of(entity).iter().rev() {
            self.assign_part(entity.into(), body);
            for (key, assignment) in body.section(Key::Capabilities) {
                if let Some(Cursor::Place(place)) =
                    self.part_of(&entity.into(), key, false, Context::new(&Cursor::Nowhere))
                {
                    self.assign_part(place, assignment);
                }
            }
        }
    }

    fn assign_part(&mut self, place: Place, body: Node<'a>) {
        let (layout, first, cx) =
            (self.layout_of(place).clone(), self.first_slot(place), Context::new(&Cursor::Nowhere));
        for (key, value) in body.section(Key::Properties) {
            let Some(position) = layout.properties.position(key.text()) else {
                if let Some(meant) =
                    self.unknown_property(&layout, body.field(Key::Properties).unwrap_or(body), key, cx)
                {
                    self.slots.states[first + meant] = self.store(self.invalid());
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
        let takes_maps =
            definition.is_some_and(|own| matches!(self.base_of(&own.schema), Base::Map | Base::Record | Base::Any));
        written.get("description").is_some()
            && written.entries().all(|(key, _)| matches!(key.text(), "description" | "value"))
            && (!takes_maps || (written.is_simple_profile() && written.entries().len() == 2))
    }

    fn assign(&mut self, slot: usize, key: Node<'a>, value: Node<'a>, definition: &Property<'a>) {
        self.report.refer(key, definition.key);
        if !(value.is_null() && self.null_means_unset(value, definition)) {
            self.slots.states[slot] = State::Assigned(self.slots.written.len() as u32);
            self.slots.written.push(value);
        }
    }

    fn first_slot(&self, place: Place) -> usize {
        let entity = &self.entities[place.entity];
        entity.slots as usize
            + parts(&entity.layout)
                .take_while(|(part, _)| *part != place.part)
                .map(|(_, part)| size(part))
                .sum::<usize>()
    }

    fn slot_index(&self, id: SlotId) -> usize {
        self.first_slot(id.place)
            + if id.is_attribute { self.layout_of(id.place).properties.len() } else { 0 }
            + id.position as usize
    }

    pub fn definition_of(&self, id: SlotId) -> &Arc<Property<'a>> {
        let layout = self.layout_of(id.place);
        if id.is_attribute { &layout.attributes } else { &layout.properties }.at(id.position as usize).1
    }

    fn store(&mut self, typed: Typed<'a>) -> State {
        self.values.push(typed);
        State::Done(self.values.len() as u32 - 1)
    }

    /// The position of a slot's value in `values`, or `None` if it is unset.
    pub fn slot(&mut self, id: SlotId) -> Option<u32> {
        self.slot_at(id, self.slot_index(id))
    }

    /// Whether computing a slot could follow a path through the graph.
    pub(super) fn reads_graph(&self, id: SlotId) -> bool {
        let is_path = |node: Node<'a>| {
            node.call().or(node.call_without_dollar()).is_some()
                && ["get_property", "get_attribute", "self", "nodes"]
                    .iter()
                    .any(|word| node.is_shared() || node.span().text().contains(word))
        };
        match self.slots.states[self.slot_index(id)] {
            State::Busy => true,
            State::Assigned(written) => is_path(self.slots.written[written as usize]),
            State::Unassigned => self.definition_of(id).preset().is_some_and(is_path),
            State::Unset | State::Done(_) => false,
        }
    }

    /// The value of a slot, once all are computed.
    pub fn value_of(&self, id: SlotId) -> Option<&Typed<'a>> {
        self.value_at(self.slot_index(id))
    }

    /// The values of a part's properties and then its attributes, once all are computed.
    pub fn values_of(&self, place: Place) -> impl Iterator<Item = Option<&Typed<'a>>> {
        (self.first_slot(place)..).take(size(self.layout_of(place))).map(|index| self.value_at(index))
    }

    fn value_at(&self, index: usize) -> Option<&Typed<'a>> {
        if let State::Done(position) = self.slots.states[index] { Some(&self.values[position as usize]) } else { None }
    }

    #[inline]
    fn slot_at(&mut self, id: SlotId, index: usize) -> Option<u32> {
        let state = match self.slots.states[index] {
            State::Busy => {
                self.report_cycle::<()>(Demand::Slot(id));
                self.store(self.invalid())
            }
            State::Assigned(written) => self.compute(id, index, Some(self.slots.written[written as usize])),
            State::Unassigned => self.compute(id, index, None),
            settled => settled,
        };
        if let State::Done(position) = state { Some(position) } else { None }
    }

    fn compute(&mut self, id: SlotId, index: usize, written: Option<Node<'a>>) -> State {
        let definition = self.definition_of(id);
        let Some(node) = written.or_else(|| {
            definition.preset().filter(|_| definition.fixed.is_some() || !self.is_only_selected(id.place.entity))
        }) else {
            self.slots.states[index] = State::Unset;
            return State::Unset;
        };
        let (definition, this) = (definition.clone(), Cursor::Place(id.place));
        self.slots.states[index] = State::Busy;
        let state = self.on_demand(Demand::Slot(id), |resolver| match written {
            Some(_) => {
                let typed = resolver.check_value(node, &definition, Context::new(&this));
                resolver.store(typed)
            }
            None => State::Done(resolver.preset(&definition, node, &this)),
        });
        self.slots.states[index] = state.unwrap_or_else(|| self.store(self.invalid()));
        self.slots.states[index]
    }

    /// The value of a slot. That of a sensitive one must come from an input, or it would be in the IR.
    pub fn check_value(&mut self, node: Node<'a>, definition: &Property<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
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
    pub fn preset(&mut self, definition: &Arc<Property<'a>>, node: Node<'a>, this: &Cursor<'a>) -> u32 {
        let address = Arc::as_ptr(definition).addr();
        if let Some(&(_, position)) = self.slots.presets.get(&address) {
            self.spend_on_bytes(self.values[position as usize].traits.size, node);
            return position;
        }
        let uses = self.context_uses;
        let typed = self.check_value(node, definition, Context { prefers_part: true, ..Context::new(this) });
        self.store(typed);
        let position = self.values.len() as u32 - 1;
        if self.context_uses == uses {
            self.slots.presets.insert(address, (definition.clone(), position));
        }
        position
    }

    /// Computes every slot of an entity, and reports the required properties that have no value.
    pub(super) fn evaluate_slots(&mut self, entity: EntityId) {
        let (layout, mut index) = (self.entities[entity].layout.clone(), self.entities[entity].slots as usize);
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
                        Some(at) if self.lacks_value(&self.values[at as usize], definition) => {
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
