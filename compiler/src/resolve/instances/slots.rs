//! Where the graph keeps the value of each property and attribute, and how far each has been computed.

use super::Graph;
use super::entity::Part;
use super::entity::Place;
use super::value::Typed;
use crate::declare::Layout;
use crate::declare::Property;
use scarpia_grammar::yaml::Node;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SlotId {
    pub place: Place,
    pub is_attribute: bool,
    pub position: u32,
}

#[derive(Clone, Copy)]
pub enum SlotState {
    Unassigned,
    /// A position in `Slots::written`.
    Assigned(u32),
    Busy,
    Unset,
    /// A position in `Graph::values`.
    Done(u32),
}

#[derive(Default)]
pub struct Slots<'a> {
    /// For each entity: its own properties and attributes, then those of each capability and interface.
    pub states: Vec<SlotState>,
    pub written: Vec<Node<'a>>,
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

impl<'a> Graph<'a> {
    pub fn first_slot(&self, place: Place) -> usize {
        let entity = &self.entities[place.entity];
        entity.slots as usize
            + parts(&entity.layout)
                .take_while(|(part, _)| *part != place.part)
                .map(|(_, part)| size(part))
                .sum::<usize>()
    }

    pub fn slot_index(&self, id: SlotId) -> usize {
        self.first_slot(id.place)
            + if id.is_attribute { self.layout_of(id.place).properties.len() } else { 0 }
            + id.position as usize
    }

    pub fn definition_of(&self, id: SlotId) -> &Arc<Property<'a>> {
        let layout = self.layout_of(id.place);
        if id.is_attribute { &layout.attributes } else { &layout.properties }.at(id.position as usize).1
    }

    pub fn store(&mut self, typed: Typed<'a>) -> SlotState {
        self.values.push(typed);
        SlotState::Done(self.values.len() as u32 - 1)
    }

    /// Whether computing a slot could follow a path through the graph.
    pub fn reads_graph(&self, id: SlotId) -> bool {
        let is_path = |node: Node<'a>| {
            node.call().or(node.call_without_dollar()).is_some()
                && ["get_property", "get_attribute", "self", "nodes"]
                    .iter()
                    .any(|word| node.is_shared() || node.span().text().contains(word))
        };
        match self.slots.states[self.slot_index(id)] {
            SlotState::Busy => true,
            SlotState::Assigned(written) => is_path(self.slots.written[written as usize]),
            SlotState::Unassigned => self.definition_of(id).preset().is_some_and(is_path),
            SlotState::Unset | SlotState::Done(_) => false,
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
        if let SlotState::Done(position) = self.slots.states[index] {
            Some(&self.values[position as usize])
        } else {
            None
        }
    }
}
