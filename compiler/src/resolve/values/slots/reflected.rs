//! TOSCA reflects each property as an attribute. Most never differ from their property, and need no slot.
//! This finds those that do: a template assigns them, or run time must fill them.

use crate::declare::Layout;
use crate::declare::Property;
use crate::resolve::instances::Bodies;
use crate::resolve::instances::EntityKind;
use crate::resolve::instances::Place;
use crate::resolve::instances::SlotId;
use crate::resolve::values::Evaluator;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir::Mutability;
use std::sync::Arc;

/// The attribute of its own that a property gets. It changes at run time, unless the property is immutable.
fn attribute_of<'a>(property: &Property<'a>) -> Property<'a> {
    let mutability = property.mutability.filter(|(declared, _)| *declared == Mutability::Immutable);
    Property { default: None, fixed: None, mutability, ..property.clone() }
}

impl<'a> Evaluator<'a> {
    /// The layout with an attribute for each property that the bodies assign as one. `None` if they assign none.
    pub(in crate::resolve::values) fn with_assigned_reflections(
        &self,
        layout: &Arc<Layout<'a>>,
        bodies: Bodies<'a>,
    ) -> Option<Arc<Layout<'a>>> {
        let mut extended: Option<Layout<'a>> = None;
        for body in bodies.iter() {
            if let Some(own) = self.reflect_assigned(extended.as_ref().unwrap_or(layout), body) {
                extended = Some(own);
            }
            for (key, assignment) in body.section(Key::Capabilities) {
                let capability = extended.as_ref().unwrap_or(layout).capabilities.get(key.text());
                if let Some(capability) = capability.and_then(|part| self.reflect_assigned(part, assignment)) {
                    let whole = extended.get_or_insert_with(|| Layout::clone(layout));
                    whole.capabilities.insert(key.text(), capability);
                }
            }
        }
        extended.map(Arc::new)
    }

    /// The same for one part, and the body that assigns to it.
    fn reflect_assigned(&self, part: &Layout<'a>, body: Node<'a>) -> Option<Layout<'a>> {
        let mut extended: Option<Layout<'a>> = None;
        for (key, written) in body.section(Key::Attributes) {
            let name = key.text();
            let Some(property) = part.properties.get(name).filter(|_| part.attributes.get(name).is_none()) else {
                continue;
            };
            let is_long = self.is_long_notation(written, Some(property));
            let value = if is_long { written.get("value") } else { Some(written) };
            if value.is_some_and(|value| !(value.is_null() && self.null_means_unset(value, property))) {
                extended.get_or_insert_with(|| part.clone()).attributes.insert(name, attribute_of(property));
            }
        }
        extended
    }

    /// Whether only run time can give a value to the attribute that reflects this property, which is optional and unset.
    /// If so, the attribute gets a slot in the IR.
    pub(in crate::resolve::values) fn await_attribute(&mut self, place: Place, position: usize) -> bool {
        let id = SlotId { place, is_attribute: false, position: position as u32 };
        let property = self.graph.definition_of(id).clone();
        let is_immutable = property.mutability.is_some_and(|(declared, _)| declared == Mutability::Immutable);
        let has_attributes = !matches!(self.graph.entities[place.entity].kind, EntityKind::Policy(_));
        // A read of a selected node's property is a reference already.
        if property.is_required || is_immutable || !has_attributes || self.graph.is_selected(place.entity) {
            return false;
        }
        let is_unset = self.slot(id).is_none_or(|at| self.lacks_value(&self.graph.values[at as usize], &property));
        if is_unset {
            self.graph.entities.awaited_attributes.insert((place, property.key.text()));
        }
        is_unset
    }
}
