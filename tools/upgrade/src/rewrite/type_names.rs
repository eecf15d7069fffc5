//! Rewrites the names of types, and notes what the file must import to see each.

use scarpia_compiler::internal::survey::{Graph, Namespace, Resolved, TypeId, Wanted};
use scarpia_grammar::keynames::{Key, Keyname, Referent, TypeKind};
use scarpia_grammar::yaml::Node;

use super::{Definition, Entry, Rewriter};
use crate::names::Home;
use crate::text::Term;

impl<'p, 'a> Rewriter<'p, 'a> {
    /// The name by which this file can refer to a type. `written` stays if it means that type already.
    fn spell(&mut self, id: TypeId, written: &str) -> String {
        let model = self.facts.model;
        let own = &model[id];
        if let Some(renamed) = self.plan.names.renamed.get(&id) {
            self.homes.insert(renamed.home);
            self.supported.extend((renamed.home == Home::Support).then_some(id));
            return renamed.name.clone();
        }
        let Some((file, declared)) = own.declared else { return own.name.to_owned() };
        if model.scopes.is_builtin(declared.key) && declared.key.is_simple_profile() {
            self.homes.insert(Home::Support);
            self.supported.insert(id);
            return own.name.to_owned();
        }
        let found = model.scopes.find(self.file, Namespace::Type(own.kind), written);
        if found.is_ok_and(|definition| definition.key == declared.key) {
            return written.to_owned();
        }
        self.homes.insert(Home::File(file));
        own.name.to_owned()
    }

    /// The name of a type that the original does not write here.
    pub(super) fn type_term(&mut self, id: TypeId) -> Term {
        Term::string(&self.spell(id, self.facts.model[id].name))
    }

    pub(super) fn name(&mut self, name: Node<'a>, referent: Referent) {
        let kinds: &[TypeKind] = match &referent {
            Referent::Type(kind) => std::slice::from_ref(kind),
            Referent::NodeOrGroupType => &[TypeKind::Node, TypeKind::Group],
            Referent::Capability => &[TypeKind::Capability],
            Referent::Relationship if !self.is_template(Key::RelationshipTemplates, name) => &[TypeKind::Relationship],
            _ => &[],
        };
        self.type_name(name, kinds);
    }

    /// A node template, a node type, or `[ TEMPLATE, INDEX ]`.
    pub(super) fn target(&mut self, target: Node<'a>) {
        match target.items().get(1) {
            Some(index) => self.value(index),
            None if self.is_template(Key::NodeTemplates, target) => self.quote(target),
            None => self.type_name(target, &[TypeKind::Node]),
        }
    }

    /// The graph of the service template in the file that has this node.
    pub(super) fn graph_around(&self, node: Node<'a>) -> Option<&'p Graph<'a>> {
        let service = node.document().root()?.field(Key::Service)?;
        self.facts.survey.services.iter().find(|it| it.request.service == Some(service)).map(Resolved::graph)
    }

    fn is_template(&self, section: Key, name: Node<'a>) -> bool {
        let Some(graph) = self.graph_around(name) else { return false };
        match section {
            Key::NodeTemplates => graph.template_names.contains_key(name.text()),
            _ => graph.relationship_templates.contains_key(name.text()),
        }
    }

    /// Whether the `capability` of an assignment is one of its target's, and no type.
    pub(super) fn names_a_capability(&self, assignment: Definition<'a>) -> bool {
        self.facts.assignments.get(&assignment.key).is_some_and(|it| matches!(it.capability, Wanted::Name(_)))
    }

    fn type_name(&mut self, name: Node<'a>, kinds: &[TypeKind]) {
        let Some(mut id) = kinds.iter().find_map(|kind| self.facts.survey.find_type(*kind, name)) else {
            return self.quote(name);
        };
        let mut written = name.text();
        if let Some(&wider) = self.plan.loosening.types.get(&name) {
            let wider_name = self.facts.model[wider].name;
            if self.gives_way(name, &format!("this is `{wider_name}` now")) {
                id = wider;
                written = wider_name;
            }
        }
        let spelled = self.spell(id, written);
        self.editor.rename(name, &spelled);
    }

    /// The parent that the result states for a type.
    pub(super) fn parent_of(&self, definition: Definition<'a>) -> Option<TypeId> {
        let model = self.facts.model;
        let parent = model[*self.facts.types.get(&definition.key)?].parent?;
        (!self.plan.names.is_needless_root(model, parent)).then_some(parent)
    }

    pub(super) fn parent_type(&mut self, entry: Entry<'a>, owner: Definition<'a>) {
        let model = self.facts.model;
        let is_unknown = self.facts.types.get(&owner.key).is_none_or(|id| model[*id].layout.is_incomplete);
        match self.parent_of(owner) {
            Some(parent) => {
                let spelled = self.spell(parent, entry.value.text());
                self.editor.rename(entry.value, &spelled);
            }
            None if is_unknown => {}
            None => self.editor.remove(entry.key, entry.value),
        }
    }

    /// A list of the types that are allowed somewhere.
    pub(super) fn valid_types(&mut self, entry: Entry<'a>, row: &Keyname, owner: Definition<'a>) {
        let Entry { key, value } = entry;
        if self.plan.loosening.lists.contains(&value)
            && self.gives_way(key, &format!("`{}` is a comment now", key.text()))
        {
            return self.editor.comment_out(key, value);
        }
        let survey = self.facts.survey;
        let is_only_a_node = |name| {
            survey.find_type(TypeKind::Capability, name).is_none() && survey.find_type(TypeKind::Node, name).is_some()
        };
        // Simple Profile 1.0 has node types among the capability types.
        let lists_nodes = row.key == Key::ValidCapabilityTypes
            && value.one_or_many().next().is_some()
            && value.one_or_many().all(is_only_a_node);
        let meaning = if lists_nodes { Key::ValidTargetTypes } else { row.key };
        let entity = owner.entity;
        if let Some(new) = entity.keynames(self.plan.dialect).find(|new| new.key == meaning) {
            self.shape(entry, &new.shape, entity);
            self.editor.rename(key, new.name);
        }
    }
}
