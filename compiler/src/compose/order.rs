//! Takes the finished composition, and returns its document, sealed, with each node after those that it depends on.

use rustc_hash::FxHashMap;
use scarpia_ir::{Entity, Ir, Text};

use super::composition::Composition;
use crate::resolve::order_by_tiers;

/// Why one node comes after another. To break a cycle, a later reason gives way.
#[derive(Clone, Copy)]
enum Reason {
    /// The node's own service says so, or it is inside the other.
    Declared,
    Hosting,
    Relationship,
    Reads,
    /// It must run on one of some candidates.
    PossibleHost,
    /// It must have one of some candidates.
    Candidate,
}

/// For each [`Reason`]: the positions of a node and of one that it depends on.
type Tiers = [Vec<(u32, u32)>; 6];

impl Composition {
    pub fn finish(self) -> Ir {
        let (order, dependencies) = order_by_tiers(self.ir().nodes.len(), self.dependencies());
        let mut ir = self.graph.into_document();
        let ids: Vec<Text> = order.iter().map(|node| ir.nodes[*node as usize].id.clone()).collect();
        let mut unordered = std::mem::take(&mut ir.nodes);
        for (position, dependencies) in order.into_iter().zip(dependencies) {
            let mut node = std::mem::take(&mut unordered[position as usize]);
            node.depends_on = dependencies.into_iter().map(|place| ids[place as usize].clone()).collect();
            ir.nodes.push(node);
        }
        let places: FxHashMap<&Text, usize> = ids.iter().zip(0..).collect();
        ir.relationships.sort_by_key(|it| places.get(&it.source).copied());
        ir.open_requirements.sort_by_key(|it| places.get(&it.source).copied());
        ir.seal();
        ir
    }

    fn dependencies(&self) -> Tiers {
        let mut tiers = Tiers::default();
        let mut add = |reason: Reason, from: &str, to: &str| {
            if let (Some(from), Some(to)) = (self.owning_node(from), self.owning_node(to)) {
                tiers[reason as usize].push((from, to));
            }
        };
        for node in &self.ir().nodes {
            for other in &node.depends_on {
                add(Reason::Declared, &node.id, other);
            }
            for other in entities_read_by(Entity::Node(node)) {
                add(Reason::Reads, &node.id, other);
            }
        }
        for relationship in &self.ir().relationships {
            let reason = if relationship.hosting { Reason::Hosting } else { Reason::Relationship };
            add(reason, &relationship.source, &relationship.target);
            for other in entities_read_by(Entity::Relationship(relationship)) {
                add(Reason::Reads, &relationship.source, other);
            }
        }
        for open in self.ir().open_requirements.iter().filter(|open| !open.optional) {
            let reason = if open.hosting { Reason::PossibleHost } else { Reason::Candidate };
            for candidate in &open.candidates {
                add(reason, &open.source, &candidate.node);
            }
        }
        tiers
    }

    /// The position of a node, or of the source of a relationship or open requirement.
    fn owning_node(&self, id: &str) -> Option<u32> {
        let node = self.graph.get(id)?.as_link().map_or(id, |link| link.source.as_str());
        self.node_position(node).map(|position| position as u32)
    }
}

/// The ids of all that an entity's properties and the inputs of its operations read.
fn entities_read_by(entity: Entity<'_>) -> impl Iterator<Item = &Text> {
    let of_capabilities = entity.capabilities().values().map(|capability| &capability.properties);
    let operations = entity.interfaces().values().flat_map(|interface| interface.operations.values());
    let maps = of_capabilities.chain([entity.properties()]).chain(operations.map(|operation| &operation.inputs));
    let exprs = maps.flat_map(|slots| slots.values()).filter_map(|slot| slot.expr.as_ref());
    exprs.flat_map(|expr| expr.refs()).filter_map(|reference| reference.entity.as_ref())
}
