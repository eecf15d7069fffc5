//! Notes which definitions the service uses, so that the faults of the others can be told apart.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;

use super::Evaluator;
use crate::declare::{Namespace, Property, Schema, TypeId};
use crate::load::ENTRY;
use crate::resolve::instances::parts;

impl<'a> Evaluator<'a> {
    /// From here on, what is checked belongs to the service.
    pub fn start_recording(&mut self) {
        let has_imports = self.program.files.iter().skip(1).any(|file| !file.location.is_builtin());
        self.report.reach.is_recording = has_imports && !self.options.strict;
    }

    /// Notes that a value is checked against a type, for a property or for one of its entries.
    #[cold]
    pub(super) fn record_use(&mut self, value: Node<'a>, schema: &Arc<Schema<'a>>, slot: Option<&Property<'a>>) {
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

    /// A value that comes later gets the defaults of its fields, at any depth, and must have the required ones.
    fn record_open_inputs(&mut self) {
        let model = self.model;
        let open = self.inputs.values().filter(|input| input.value.as_ref().is_none_or(|it| it.constant().is_none()));
        let mut pending: Vec<&Arc<Schema<'a>>> = open.map(|input| &input.definition.schema).collect();
        let reach = &mut self.report.reach;
        let mut seen = FxHashSet::default();
        while let Some(schema) = pending.pop() {
            if !seen.insert(Arc::as_ptr(schema)) {
                continue;
            }
            reach.used.extend(model[schema.type_id].key_node());
            pending.push(model.entry_of(schema));
            for (_, field) in model.fields_of(schema).properties.iter() {
                if field.is_required || field.preset().is_some() {
                    reach.used.extend(field.keys.iter().chain(field.preset()));
                    pending.push(&field.schema);
                }
            }
        }
    }

    /// The `valid_…` lists of a type matter once a relationship has it or may target it.
    fn record_ends(&mut self) {
        let mut types: FxHashSet<Option<TypeId>> = FxHashSet::default();
        for entity in self.graph.entities.ids() {
            let Some(link) = self.graph.as_link(entity) else { continue };
            types.insert(self.graph.entities[entity].layout.type_id);
            for end in link.target.iter().chain(link.open.iter().flat_map(|open| &open.candidates)) {
                types.insert(self.graph.entities[end.entity].layout.type_id);
                types.insert(self.graph.layout_of(*end).type_id);
            }
        }
        let model = self.model;
        for id in types.into_iter().flatten() {
            for key in model.lineage(id).filter_map(|id| model[id].key_node()) {
                if !self.report.reach.filled.insert(key) {
                    break;
                }
            }
        }
    }

    /// Adds what the graph uses without naming it: the parts of its entities, and all ancestors.
    pub fn finish_recording(&mut self) {
        if !std::mem::take(&mut self.report.reach.is_recording) {
            return;
        }
        self.record_open_inputs();
        self.record_ends();
        let model = self.model;
        let reach = &mut self.report.reach;
        // A file with no service is there for its own types.
        let is_own = |id: TypeId| self.service.is_none() && model[id].declared.is_some_and(|(file, _)| file == ENTRY);
        let is_named = |id: TypeId| model[id].key_node().is_some_and(|key| reach.used.contains(&key));
        let mut pending: Vec<TypeId> = model.type_ids().filter(|id| is_own(*id) || is_named(*id)).collect();
        let roots = self.program.files.iter().filter_map(|file| file.root());
        // A large profile has thousands of imports, and seldom a repository.
        let has_repositories = roots.clone().any(|root| root.entry(Key::Repositories).is_some());
        let imports = roots.filter(|_| has_repositories).flat_map(|root| root.list(Key::Imports));
        for name in imports.filter_map(|import| import.field_text(Key::Repository)) {
            reach.used.extend(model.scopes.all_named(Namespace::Repository, name).iter().map(|found| found.key));
        }
        let mut layouts = FxHashSet::default();
        for layout in self.graph.entities.ids().map(|entity| &self.graph.entities[entity].layout) {
            if layouts.insert(Arc::as_ptr(layout)) {
                reach.is_unsound |= parts(layout).any(|(_, part)| part.is_incomplete);
                pending.extend(parts(layout).filter_map(|(_, part)| part.type_id));
            }
        }
        let mut types = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if types.insert(id) {
                reach.used.extend(model[id].key_node());
                reach.filled.extend(model[id].key_node().filter(|_| model[id].kind == TypeKind::Data));
                reach.is_unsound |= model[id].layout.is_incomplete;
                pending.extend(model[id].parent);
                pending.extend(model[id].units.as_ref().map(|units| units.number));
            }
        }
        for template in &self.graph.templates {
            for position in template.assignments.clone() {
                let requirement = self.graph.assignments[position as usize].requirement as usize;
                reach.used.extend(template.layout.requirements.at(requirement).1.keys.iter());
            }
        }
    }
}
