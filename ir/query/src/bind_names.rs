//! The IR's graph in the names that the binder uses: each entity by its kind and its position in the list of that kind.
//!
//! It keeps no tables. Every answer comes from [`scarpia_ir::Graph`].

use scarpia_ir::internal::{Slots, Topology};
use scarpia_ir::{self as ir, Definition, Interface, Ir, Map, Slot, Text};

use crate::{Existence, Observed, Reader};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Node(usize),
    Relationship(usize),
    Open(usize),
    Group(usize),
    Policy(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'n> {
    Whole,
    Capability(&'n str),
    Interface(&'n str),
}

/// What holds slots: an entity, or one of its capabilities or interfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner<'n> {
    pub entity: Entity,
    pub part: Part<'n>,
}

impl Entity {
    fn numbered(graph: &crate::Graph, number: usize) -> Option<Self> {
        let kind = match graph.entity(number)? {
            ir::Entity::Node(_) => Self::Node,
            ir::Entity::Relationship(_) => Self::Relationship,
            ir::Entity::Open(_) => Self::Open,
            ir::Entity::Group(_) => Self::Group,
            ir::Entity::Policy(_) => Self::Policy,
            _ => return None,
        };
        Some(kind(graph.position(number)))
    }

    fn of(self, ir: &Ir) -> ir::Entity<'_> {
        match self {
            Self::Node(at) => ir::Entity::Node(&ir.nodes[at]),
            Self::Relationship(at) => ir::Entity::Relationship(&ir.relationships[at]),
            Self::Open(at) => ir::Entity::Open(&ir.open_requirements[at]),
            Self::Group(at) => ir::Entity::Group(&ir.groups[at]),
            Self::Policy(at) => ir::Entity::Policy(&ir.policies[at]),
        }
    }
}

impl<'n> From<Part<'n>> for ir::Part<'n> {
    fn from(part: Part<'n>) -> Self {
        match part {
            Part::Whole => Self::Whole,
            Part::Capability(name) => Self::Capability(name),
            Part::Interface(name) => Self::Interface(name),
        }
    }
}

pub trait Indexed {
    fn index(&self) -> &crate::Graph;
}

impl Indexed for crate::Graph {
    fn index(&self) -> &crate::Graph {
        self
    }
}

pub type Graph = dyn Indexed;

impl Graph {
    pub fn ir(&self) -> &Ir {
        self.index().ir()
    }

    pub fn entity(&self, id: &str) -> Option<Entity> {
        Entity::numbered(self.index(), self.index().number(id)?)
    }

    pub fn node_position(&self, id: &str) -> Option<usize> {
        self.index().node(id).map(|(position, _)| position)
    }

    pub fn instances(&self, parent: Option<&Text>, template: &str) -> &[usize] {
        self.index().instances(parent, template)
    }

    pub fn templates(&self) -> impl Iterator<Item = &Text> {
        self.index().templates()
    }

    pub fn links(&self, node: usize, requirement: &str) -> Vec<Entity> {
        let links = self.index().links_of(node, requirement).iter();
        links.filter_map(|link| Entity::numbered(self.index(), *link)).collect()
    }

    pub fn source(&self, link: Entity) -> Option<usize> {
        self.node_position(link.of(self.ir()).as_link()?.source)
    }

    pub fn id(&self, entity: Entity) -> &Text {
        entity.of(self.ir()).id()
    }

    pub fn type_id(&self, entity: Entity) -> Option<&Text> {
        entity.of(self.ir()).type_id()
    }

    pub fn interfaces(&self, entity: Entity) -> &Map<Interface> {
        entity.of(self.ir()).interfaces()
    }

    pub fn members(&self, owner: Owner) -> Option<Slots<'_>> {
        owner.entity.of(self.ir()).slots(owner.part.into())
    }

    pub fn is_sensitive(&self, slot: &Slot) -> bool {
        self.index().secrets().is_sensitive(slot)
    }

    pub fn is_secret(&self, definition: &Definition) -> bool {
        self.index().secrets().is_secret(definition)
    }
}

impl<'g> Reader<'g> {
    pub(crate) fn graph(&self) -> &'g Graph {
        self.index()
    }

    pub(crate) fn is_missing(&self, entity: Entity) -> bool {
        self.is_absent(entity.of(self.index().ir()))
    }

    pub(crate) fn existence_at(&self, entity: Entity) -> Existence {
        self.existence(entity.of(self.index().ir()))
    }

    pub(crate) fn target(&self, link: Entity) -> Option<(&'g Text, Option<&'g str>)> {
        let link = link.of(self.index().ir());
        Some((self.target_id(link)?, self.target_of(link)?.capability))
    }

    pub(crate) fn property(&self, owner: Owner, name: &str) -> Option<Observed<'g>> {
        let found = self.graph().members(owner)?.property(name)?;
        Some(self.observe(owner.entity.of(self.index().ir()), owner.part.into(), found))
    }

    pub(crate) fn attribute(&self, owner: Owner, name: &str) -> Option<Observed<'g>> {
        let found = self.graph().members(owner)?.attribute(name)?;
        Some(self.observe(owner.entity.of(self.index().ir()), owner.part.into(), found))
    }
}
