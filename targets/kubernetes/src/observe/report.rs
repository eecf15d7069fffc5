//! What the cluster says of one node: its attributes, and the fields of one that is selected.
//!
//! Invariant: it holds nothing of a Secret's data.

use scarpia_ir::{EntityState, Slot, Value};
use serde_json::Value as Json;

use crate::kinds::ALLOCATED;
use crate::ready::{Readiness, readiness};
use crate::service::{Object, Service};
use crate::shape::Shape;

/// Without the records that tools keep. That of kubectl repeats the whole object, with any secret in it.
fn public_metadata(live: &Json) -> Json {
    let mut metadata = live["metadata"].clone();
    if let Some(fields) = metadata.as_object_mut() {
        fields.remove("managedFields");
        fields.remove("resourceVersion");
    }
    if let Some(Json::Object(annotations)) = metadata.get_mut("annotations") {
        annotations.remove(crate::LAST_APPLIED);
    }
    metadata
}

/// It lists each slot that the cluster fills, unset ones too. With no object, all are unset.
pub fn report(service: &Service, object: &Object, live: Option<&Json>) -> EntityState {
    let mut state = EntityState::default();
    state.missing = live.is_none();
    let live = live.unwrap_or(&Json::Null);
    let read = |slot: &Slot, json: &Json| Shape::of(&service.ir.types, slot).read(json).unwrap_or_default();
    let field = |name: &str, slot: &Slot| match name {
        "metadata" => read(slot, &public_metadata(live)),
        _ => read(slot, &live[name]),
    };
    let is_public = |name: &str, slot: &Slot| !slot.sensitive && !object.holds_secret_in(name);

    for (name, slot) in object.node.attributes.iter().filter(|(name, slot)| is_public(name, slot)) {
        let allocated = ALLOCATED.iter().find(|it| object.kind.is(it.kind) && it.attribute == name.as_str());
        let value = match (name.as_str(), allocated) {
            ("ready", _) if state.missing => Value::Null,
            ("ready", _) => read(slot, &(readiness(&object.kind, live) == Readiness::Ready).into()),
            ("uid", _) => read(slot, &live["metadata"]["uid"]),
            (_, Some(allocated)) => read(slot, live.pointer(allocated.pointer).unwrap_or(&Json::Null)),
            _ if *name == "status" || object.fields.contains(name) => field(name, slot),
            _ => continue,
        };
        state.attributes.insert(name.clone(), value);
    }
    for name in object.fields.iter().filter(|_| object.is_selected) {
        let slot = &object.node.properties[name.as_str()];
        if is_public(name, slot) {
            state.properties.insert(name.clone(), field(name, slot));
        }
    }
    state
}
