//! Takes a reference in an instance, and returns the cells that it reads. `scarpia-ir` walks the path.

use std::convert::Infallible;

use scarpia_ir::internal::{Fulfilment, Target, Topology, follow, follow_all};
use scarpia_ir::{Entity, Expr, OpenRequirement, Part, Place, Ref, Text};

use crate::member::{Cell, Member, Role};
use crate::revision::Revision;

/// What a reference reads, with open requirements fulfilled as the snapshot says.
pub(crate) struct Reads<'r> {
    /// Some may belong to open requirements. Of what is left to allocate, it is the capability's property.
    pub cells: Vec<Cell<'r>>,
    /// Whether the value is the list of the cells' values. If not, there is at most one cell.
    pub is_list: bool,
    /// Whether the cells alone give the value, so that nothing is left for run time to tell.
    pub is_complete: bool,
    /// The open requirements on the way that have no target yet.
    pub unfulfilled: Vec<usize>,
}

/// The entities that a reference with no member leads to.
pub(crate) struct Ends {
    pub ids: Vec<Text>,
    /// Whether the value is the list of them. If not, there is at most one.
    pub is_list: bool,
}

/// The share of a capability's property that one link takes.
pub(crate) struct Allocation<'a> {
    pub link: usize,
    pub source: &'a Text,
    pub amount: Expr,
}

/// Whether a reference names one member of one entity. Most do, and they need no walk.
pub(crate) fn is_direct(reference: &Ref) -> bool {
    reference.entity.is_some() && reference.allocation.is_none()
}

/// Answers a walk from the snapshot, and notes the open requirements of which that says nothing.
struct Noting<'g, 'a> {
    revision: &'g Revision<'a>,
    unfulfilled: Vec<usize>,
    /// Whether one of them leads to a node that the revision does not have.
    has_left_service: bool,
}

impl<'g> Fulfilment<'g> for Noting<'g, '_> {
    type Error = Infallible;

    fn target(&mut self, number: usize, open: &'g OpenRequirement) -> Result<Option<Target<'g>>, Infallible> {
        if self.revision.fulfilment(&open.id).is_none() {
            self.unfulfilled.push(number);
            return Ok(None);
        }
        let target = self.revision.recorded.target_of(Entity::Open(open));
        self.has_left_service |= target.is_some_and(|target| self.revision.node_at(number, target).is_none());
        Ok(target)
    }

    fn unlisted(&self, node: &str) -> &[&'g str] {
        self.revision.recorded.fulfilled_by(node)
    }
}

impl<'a> Revision<'a> {
    /// The one member of a node or relationship that a reference in `from` names, unless only run time can tell.
    pub fn resolve<'r>(&self, from: usize, reference: &'r Ref) -> Option<Cell<'r>>
    where
        'a: 'r,
    {
        if is_direct(reference) {
            return self.cell_at(self.seen_from(from, reference.entity.as_ref()?)?, Part::Whole, reference);
        }
        let reads = self.reads(from, reference);
        let [cell] = reads.cells[..] else { return None };
        (reads.is_complete && !reads.is_list && !self.is_open(cell.instance)).then_some(cell)
    }

    /// Follows every step of a reference in `from`.
    pub(crate) fn reads<'r>(&self, from: usize, reference: &'r Ref) -> Reads<'r>
    where
        'a: 'r,
    {
        let mut noting = Noting { revision: self, unfulfilled: Vec::new(), has_left_service: false };
        let Ok(reached) = follow(self, Some(from), reference, &mut noting);
        let cell = |place: &Place<'_>| match *place {
            Place::Inside { entity, part } => self.cell_at(entity, part, reference),
            Place::Outside { .. } => None,
        };
        let cells: Vec<_> = reached.places.iter().filter_map(cell).collect();
        let start = reference.entity.as_ref().or(reference.requirement.as_ref());
        let is_complete = start.is_some_and(|id| self.find(id, Some(from)).is_some())
            && noting.unfulfilled.is_empty()
            && !noting.has_left_service
            && cells.len() == reached.places.len()
            && reference.allocation.is_none();
        Reads { cells, is_list: reached.is_list, is_complete, unfulfilled: noting.unfulfilled }
    }

    /// Where a reference in `from` leads, unless only run time can tell.
    pub(crate) fn ends(&self, from: usize, reference: &Ref) -> Option<Ends> {
        let mut noting = Noting { revision: self, unfulfilled: Vec::new(), has_left_service: false };
        let Ok(reached) = follow(self, Some(from), reference, &mut noting);
        let id = |place: &Place<'_>| match *place {
            Place::Inside { entity, .. } => self.instance(entity).id.clone(),
            Place::Outside { id, .. } => id.into(),
        };
        let ends = Ends { ids: reached.places.iter().map(id).collect(), is_list: reached.is_list };
        noting.unfulfilled.is_empty().then_some(ends)
    }

    /// Where a reference in `from` may lead, past the open requirements whose targets nobody has recorded.
    fn possible_places<'r>(&'r self, from: usize, reference: &'r Ref) -> Vec<Place<'r>> {
        if is_direct(reference) {
            return Vec::new();
        }
        let is_in_doubt = |&open: &usize| self.instance(open).entity.as_open().is_some_and(|it| self.is_in_doubt(it));
        if !self.reads(from, reference).unfulfilled.iter().any(is_in_doubt) {
            return Vec::new();
        }
        follow_all(self, Some(from), reference).places
    }

    /// The instances at those places.
    pub(crate) fn possible_ends(&self, from: usize, reference: &Ref) -> Vec<usize> {
        let instance = |place| if let Place::Inside { entity, .. } = place { Some(entity) } else { None };
        self.possible_places(from, reference).into_iter().filter_map(instance).collect()
    }

    /// The cells at those places.
    pub(crate) fn possible_reads<'r>(&self, from: usize, reference: &'r Ref) -> Vec<Cell<'r>>
    where
        'a: 'r,
    {
        let cell = |place| match place {
            Place::Inside { entity, part } => self.cell_at(entity, part, reference),
            Place::Outside { .. } => None,
        };
        self.possible_places(from, reference).into_iter().filter_map(cell).collect()
    }

    /// Calls `visit` with each cell that a reference in `from` reads.
    pub(crate) fn each_read<'r>(&self, from: usize, reference: &'r Ref, mut visit: impl FnMut(Cell<'r>))
    where
        'a: 'r,
    {
        if is_direct(reference) {
            return self.resolve(from, reference).into_iter().for_each(visit);
        }
        for cell in self.reads(from, reference).cells {
            visit(cell);
            if reference.allocation.is_none() {
                continue;
            }
            // What is left also follows what the amounts of open requirements read.
            for Allocation { link, .. } in self.allocations(cell) {
                let amount = self.instance(link).entity.as_open().and_then(|it| it.allocation.get(cell.member.name));
                for read in amount.into_iter().flat_map(Expr::refs) {
                    self.reads(link, read).cells.into_iter().for_each(&mut visit);
                }
            }
        }
    }

    /// The shares that links take of a capability's property.
    pub(crate) fn allocations(&self, property: Cell<'_>) -> Vec<Allocation<'a>> {
        let allocation = |&link: &usize| {
            let entity = self.instance(link).entity;
            let target = self.recorded.target_of(entity)?;
            let is_here = self.node_at(link, target) == Some(property.instance)
                && target.capability.map(Part::Capability) == Some(property.member.part);
            let amount = match entity {
                Entity::Relationship(it) => Expr::Literal(it.allocation.get(property.member.name)?.clone()),
                _ => entity.as_open()?.allocation.get(property.member.name)?.clone(),
            };
            is_here.then_some(Allocation { link, source: entity.as_link()?.source, amount })
        };
        self.links().incoming(property.instance).iter().filter_map(allocation).collect()
    }

    /// The member that a reference names, at a place that its path has reached.
    fn cell_at<'r>(&self, instance: usize, reached: Part<'_>, reference: &'r Ref) -> Option<Cell<'r>>
    where
        'a: 'r,
    {
        let it = self.instance(instance);
        // The name is taken from the document, which outlives the walk.
        let part = match reached {
            Part::Capability(name) => Part::Capability(it.capabilities().keys().find(|key| *key == name)?),
            _ => Part::Whole,
        };
        let member = |role, name: &'r Text| Member { part: part.narrowed_by(reference), role, name };
        let member = match (&reference.attribute, &reference.property, &reference.artifact) {
            (Some(name), ..) if it.slot(member(Role::Attribute, name)).is_some() => member(Role::Attribute, name),
            (Some(name), ..) | (_, Some(name), _) => member(Role::Property, name),
            (.., Some(name)) => member(Role::Artifact, name),
            _ => member(Role::Property, reference.allocation.as_ref()?),
        };
        Some(Cell { instance, member })
    }
}
