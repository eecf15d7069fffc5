//! Notes which definitions the service uses, so that the faults of the others can be told apart.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::yaml::Node;

use super::{Resolver, parts};
use crate::declare::{Property, Schema, TypeId};
use crate::load::ENTRY;

impl<'a> Resolver<'a> {
    /// From here on, what is checked belongs to the service.
    pub(super) fn start_recording(&mut self) {
        let has_imports = self.program.files.iter().skip(1).any(|file| !file.location.is_builtin());
        self.report.reach.is_recording = has_imports && !self.options.strict;
    }

    /// Notes that a value is checked against a type, for a property or for one of its entries.
    #[cold]
    pub fn record_use(&mut self, value: Node<'a>, schema: &Arc<Schema<'a>>, slot: Option<&Property<'a>>) {
        let reach = &mut self.report.reach;
        reach.used.extend(self.model[schema.type_id].key_node());
        let Some(slot) = slot else { return };
        if slot.preset() == Some(value) {
            reach.used.insert(value);
        }
        reach.used.extend(slot.keys.iter());
        if !Arc::ptr_eq(schema, &slot.schema) {
            reach.filled.extend(slot.keys.iter());
        }
    }

    /// Adds what the graph uses without naming it: the parts of its entities, and all ancestors.
    pub(super) fn finish_recording(&mut self) {
        if !std::mem::take(&mut self.report.reach.is_recording) {
            return;
        }
        let model = self.model;
        let reach = &mut self.report.reach;
        // A file with no service is there for its own types.
        let is_own = |id: TypeId| self.service.is_none() && model[id].declared.is_some_and(|(file, _)| file == ENTRY);
        let is_named = |id: TypeId| model[id].key_node().is_some_and(|key| reach.used.contains(&key));
        let mut pending: Vec<TypeId> = model.type_ids().filter(|id| is_own(*id) || is_named(*id)).collect();
        let mut layouts = FxHashSet::default();
        for layout in self.entities.ids().map(|entity| &self.entities[entity].layout) {
            if layouts.insert(Arc::as_ptr(layout)) {
                reach.is_unsound |= parts(layout).any(|(_, part)| part.is_incomplete);
                pending.extend(parts(layout).filter_map(|(_, part)| part.type_id));
            }
        }
        let mut types = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if types.insert(id) {
                reach.used.extend(model[id].key_node());
                reach.filled.extend(model[id].key_node());
                reach.is_unsound |= model[id].layout.is_incomplete;
                pending.extend(model[id].parent);
                pending.extend(model[id].units.as_ref().map(|units| units.number));
            }
        }
        for template in &self.templates {
            for position in template.assignments.clone() {
                let requirement = self.assignments[position as usize].requirement as usize;
                reach.used.extend(template.layout.requirements.at(requirement).1.keys.iter());
            }
        }
    }
}
