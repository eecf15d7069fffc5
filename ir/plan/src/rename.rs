//! Takes the new names of some nodes, and puts them wherever a document or its state has the id of one of them, or an
//! id that starts with one. Values are data, so a string that looks like an id stays as it is.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::{Rewrite, Visit, input_key, input_of_key, is_old_key};
use scarpia_ir::{EntityState, Expr, Ir, Map, Node, Ref, Text};

pub(crate) struct NewName {
    pub id: Text,
    pub template: Text,
}

#[derive(Default)]
pub(crate) struct Renaming {
    /// By old id.
    pub nodes: FxHashMap<Text, NewName>,
}

impl Rewrite for &Renaming {
    fn entity(&mut self, id: &mut Text) {
        *id = self.id(id);
    }

    fn workflow(&mut self, name: &mut Text) {
        *name = self.id(name);
    }

    fn input(&mut self, name: &Text) -> Option<Expr> {
        Some(Expr::Input(self.id(name)))
    }

    fn read(&mut self, reference: &Ref) -> Option<Expr> {
        self.references(reference.clone()).pop().map(|renamed| Expr::Ref(Arc::new(renamed)))
    }

    fn references(&mut self, mut reference: Ref) -> Vec<Ref> {
        self.ids(reference.entity.iter_mut().chain(&mut reference.requirement));
        vec![reference]
    }
}

impl Renaming {
    /// The new form of an id. Those of a node's links, and all names inside a substituted node, start with the node's.
    pub fn id(&self, old: &str) -> Text {
        let moved = old.rmatch_indices(']').find_map(|(end, _)| {
            let (node, rest) = old.split_at(end + 1);
            Some(format!("{}{rest}", self.nodes.get(node)?.id))
        });
        moved.map_or_else(|| old.into(), Text::from)
    }

    pub fn document(&self, ir: &mut Ir) {
        let pass = &mut { self };
        ir.nodes.iter_mut().for_each(|node| self.node(node));
        ir.relationships.visit(pass);
        ir.open_requirements.visit(pass);
        ir.groups.visit(pass);
        ir.policies.visit(pass);
        ir.workflows.visit(pass);
        ir.invariants.visit(pass);
        ir.outputs.visit(pass);
        self.names(&mut ir.workflows);
        self.names(&mut ir.inputs);
        if let Some(substitution) = &mut ir.substitution {
            for mapping in substitution.properties.iter_mut().chain(&mut substitution.attributes) {
                mapping.inner.visit(pass);
            }
        }
        if let Some(state) = ir.state.take() {
            ir.state = Some(state.into_iter().map(|(key, entry)| (self.key(&key), self.entry(entry))).collect());
        }
    }

    /// The new form of a key of the state.
    fn key(&self, key: &str) -> Text {
        if let Some(name) = input_of_key(key) {
            return input_key(&self.id(name));
        }
        // `old:RUN:ID`
        match key.splitn(3, ':').nth(2).filter(|_| is_old_key(key)) {
            Some(id) => format!("{}{}", &key[..key.len() - id.len()], self.id(id)).into(),
            None => self.id(key),
        }
    }

    fn entry(&self, mut entry: EntityState) -> EntityState {
        self.ids(&mut entry.target);
        entry.bound = entry.bound.iter().map(|(id, key)| (self.id(id), self.key(key))).collect();
        if let Some(applied) = &mut entry.applied {
            applied.node.iter_mut().for_each(|it| self.node(it));
            applied.relationship.visit(&mut { self });
        }
        entry
    }

    fn ids<'t>(&self, ids: impl IntoIterator<Item = &'t mut Text>) {
        ids.into_iter().for_each(|id| *id = self.id(id));
    }

    fn names<V: Clone>(&self, map: &mut Map<V>) {
        *map = map.iter().map(|(name, value)| (self.id(name), value.clone())).collect();
    }

    fn node(&self, node: &mut Node) {
        if let Some(name) = self.nodes.get(&node.id) {
            node.template = name.template.clone();
        }
        self.ids(&mut node.parent);
        node.visit(&mut { self });
    }
}
