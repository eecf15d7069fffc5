//! Takes a reference, and returns the cells that it names. `scarpia-ir` walks the path.

use rustc_hash::FxHashMap;
use scarpia_ir::internal::{Links, Target, Topology, follow_all};
use scarpia_ir::{Entity, Place, Ref, Step, Text, Value};

use super::{CellGraph, CellId, CellKey, CellKind, EntityId, Holder, Rule, SERVICE};

/// The far end of a link. The cell of a fulfilled open requirement holds it as a list: the node, and any capability.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct LinkTarget {
    pub node: Text,
    pub capability: Option<Text>,
}

impl LinkTarget {
    pub fn of(target: Target<'_>) -> Self {
        Self { node: target.id.into(), capability: target.capability.map(Text::from) }
    }

    pub fn borrowed(&self) -> Target<'_> {
        Target { id: &self.node, capability: self.capability.as_deref() }
    }
}

/// What the cell of an open requirement holds while it has this target.
pub(crate) fn target_value(target: Target<'_>) -> Value {
    [Some(target.id), target.capability].into_iter().flatten().map(Value::from).collect()
}

/// The target in the cell of an open requirement, if it is fulfilled.
pub(crate) fn target_in(value: &Value) -> Option<Target<'_>> {
    let (node, rest) = value.as_list()?.split_first()?;
    Some(Target { id: node.as_str()?, capability: rest.first().and_then(Value::as_str) })
}

/// Where a reference may lead, whichever targets the open requirements have.
pub(crate) struct Reach {
    pub entities: Vec<EntityId>,
    pub cells: Vec<CellId>,
    /// The cells that say where the links on the way lead, and whether they exist.
    pub links: Vec<CellId>,
}

/// The entities at some places, less those outside the service.
pub(crate) fn entities_at(places: &[Place<'_>]) -> Vec<EntityId> {
    let inside = |place: &Place<'_>| match place {
        Place::Inside { entity, .. } => Some(*entity),
        Place::Outside { .. } => None,
    };
    places.iter().filter_map(inside).collect()
}

impl Topology for CellGraph {
    fn count(&self) -> usize {
        self.entities.len()
    }

    fn entity(&self, number: usize) -> Option<Entity<'_>> {
        self.entities.get(number)?.entity()
    }

    fn find(&self, id: &str, from: Option<usize>) -> Option<usize> {
        from.map_or_else(|| self.current(id), |from| self.lookup(id, from))
    }

    fn links(&self) -> &Links {
        &self.links
    }

    /// A snapshot may start an open requirement with a target that is no candidate.
    fn possible_targets(&self, link: usize) -> impl Iterator<Item = Target<'_>> {
        let declared = self.entity(link).into_iter().flat_map(Entity::declared_targets);
        let first = self.entities[link].first_target.as_ref().map(LinkTarget::borrowed);
        let unlisted = first.filter(|first| declared.clone().all(|target| target != *first));
        declared.chain(unlisted)
    }
}

/// A rule with fewer references is quick enough without a table of their cells.
const MANY_REFERENCES: usize = 16;

impl CellGraph {
    /// The rules keep these references alive, so no other can have one of the addresses.
    pub(super) fn direct_references(&self) -> FxHashMap<usize, CellId> {
        let mut direct = FxHashMap::default();
        for cell in &self.cells {
            let (Rule::Live(expr) | Rule::Invariant(expr) | Rule::Shared(expr)) = &cell.rule else { continue };
            let references = expr.refs();
            if references.len() < MANY_REFERENCES {
                continue;
            }
            for reference in references.into_iter().filter(|it| it.entity.is_some() && it.via.is_empty()) {
                let found = self.reach(SERVICE, reference).cells.pop();
                direct.extend(found.map(|cell| (std::ptr::from_ref(reference).addr(), cell)));
            }
        }
        direct
    }

    /// The cell of a reference, if it is known without a walk. An old or bound entity may mean another by the same id.
    pub(crate) fn direct_cell(&self, from: EntityId, reference: &Ref) -> Option<CellId> {
        let cell = self.direct.get(&std::ptr::from_ref(reference).addr())?;
        let from = &self.entities[from];
        (!from.is_old() && from.progress.is_none()).then_some(*cell)
    }

    /// The nodes of the service at which a link may end.
    pub(crate) fn possible_nodes(&self, link: EntityId) -> impl Iterator<Item = EntityId> {
        self.possible_targets(link).filter_map(move |target| self.node_at(link, target))
    }

    pub(crate) fn reach(&self, from: EntityId, reference: &Ref) -> Reach {
        let possible = follow_all(self, Some(from), reference);
        let mut links = possible.passed;
        // The walker does not name the fixed relationships that it passes, and a count may leave some out.
        for (at, _) in reference.via.iter().enumerate().filter(|(_, step)| **step == Step::Incoming) {
            let mut prefix = reference.clone();
            prefix.via.truncate(at + 1);
            let passed = entities_at(&follow_all(self, Some(from), &prefix).places);
            links.extend(passed.into_iter().filter(|link| self.comes_and_goes(*link)));
        }
        Reach {
            entities: entities_at(&possible.places),
            cells: possible.places.iter().filter_map(|place| self.cell_at(*place, reference)).collect(),
            links: links.iter().map(|link| self.presence(*link)).collect(),
        }
    }

    /// In a validation, a reference that names no entity and no part may mean the part that is checked.
    pub(crate) fn cell_in_part(&self, entity: EntityId, part: &Holder, reference: &Ref) -> Option<CellId> {
        if reference.entity.is_some() || reference.requirement.is_some() || !reference.via.is_empty() {
            return None;
        }
        self.cell_at(Place::Inside { entity, part: part.as_part().narrowed_by(reference) }, reference)
    }

    /// The cell of the reference's member. Outside the service there is none, so everything there is unset.
    pub(crate) fn cell_at(&self, place: Place<'_>, reference: &Ref) -> Option<CellId> {
        let Place::Inside { entity, part } = place else { return None };
        let part = Holder::of(part);
        let members = [
            (CellKind::Attribute, &reference.attribute),
            // Every property can be read as an attribute.
            (CellKind::Property, &reference.attribute),
            (CellKind::Property, &reference.property),
            (CellKind::Artifact, &reference.artifact),
            (CellKind::Remaining, &reference.allocation),
        ];
        members
            .into_iter()
            .find_map(|(member, name)| self.cell(entity, &CellKey { name: name.clone()?, part: part.clone(), member }))
    }
}
