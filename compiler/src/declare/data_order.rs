//! Orders data types for flattening. A property may refine the fields of its type in place, which needs that type flat.

use petgraph::graph::DiGraph;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;

use super::{Model, TypeId};

impl<'a> Model<'a> {
    /// Puts each type after those that it names, as far as cycles allow. Parents still come first.
    pub(super) fn order_data_types(&self, types: &mut [TypeId]) {
        let refines_fields = |id: &TypeId| {
            let mut properties = self[*id].body().into_iter().flat_map(|body| body.section(Key::Properties));
            properties.any(|(_, definition)| definition.entry(Key::Properties).is_some())
        };
        if !types.iter().any(refines_fields) {
            return;
        }
        let mut edges: Vec<(u32, u32)> = Vec::new();
        for &id in types.iter() {
            let mut needed: Vec<TypeId> = self[id].parent.into_iter().chain([id]).collect();
            if let Some(body) = self[id].body() {
                self.add_named_types(body, &mut needed);
            }
            edges.extend(needed.into_iter().map(|other| (id.0, other.0)));
        }
        let graph = DiGraph::<(), (), u32>::from_edges(edges);
        let mut rank = vec![0; graph.node_count()];
        // Each component comes after all that it needs.
        for (position, component) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
            for member in component {
                rank[member.index()] = position;
            }
        }
        types.sort_by_key(|id| rank[id.index()]);
    }

    fn add_named_types(&self, definition: Node<'a>, found: &mut Vec<TypeId>) {
        if let Some(name) = definition.field(Key::Type) {
            found.extend(self.find_type(TypeKind::Data, name, &mut Default::default()));
        }
        for (_, field) in definition.section(Key::Properties) {
            self.add_named_types(field, found);
        }
    }
}
