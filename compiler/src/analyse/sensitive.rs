//! What becomes sensitive only at run time. The analysis lists it, and `emit` marks it in the IR.

use rustc_hash::FxHashMap;
use scarpia_ir::{Map, Slot, Text};

use crate::resolve::{Behavior, EntityId, Place};

#[derive(Default)]
pub struct Secrets {
    pub(super) slots: FxHashMap<Place, Vec<SlotName>>,
    pub(super) outputs: Vec<Text>,
    pub(super) inputs: FxHashMap<EntityId, Vec<OperationInput>>,
    pub(super) fields: FxHashMap<EntityId, Vec<EventField>>,
}

pub(super) enum SlotName {
    Property(Text),
    Attribute(Text),
}

pub(super) struct OperationInput {
    pub interface: Text,
    /// An operation or a notification.
    pub operation: Text,
    pub name: Text,
}

/// A field of the event that a handler waits for.
pub(super) struct EventField {
    pub handler: Text,
    pub field: Text,
}

fn mark(slots: &mut Map<Slot>, name: &str) {
    if let Some(slot) = slots.get_mut(name) {
        slot.sensitive = true;
    }
}

impl Secrets {
    pub fn mark_slots(&self, place: Place, properties: &mut Map<Slot>, attributes: &mut Map<Slot>) {
        for slot in self.slots.get(&place).into_iter().flatten() {
            match slot {
                SlotName::Property(name) => mark(properties, name),
                SlotName::Attribute(name) => mark(attributes, name),
            }
        }
    }

    pub fn mark_outputs(&self, outputs: &mut Map<Slot>) {
        for name in &self.outputs {
            mark(outputs, name);
        }
    }

    pub fn mark_behavior(&self, entity: EntityId, behavior: &mut Behavior) {
        for input in self.inputs.get(&entity).into_iter().flatten() {
            let Some(interface) = behavior.interfaces.get_mut(&input.interface) else { continue };
            for members in [&mut interface.operations, &mut interface.notifications] {
                if let Some(operation) = members.get_mut(&input.operation) {
                    mark(&mut operation.inputs, &input.name);
                }
            }
        }
        for EventField { handler, field } in self.fields.get(&entity).into_iter().flatten() {
            let Some(handler) = behavior.handlers.get_mut(handler) else { continue };
            if let Some(field) = handler.event.payload.get_mut(field) {
                field.sensitive = true;
            }
        }
    }
}
