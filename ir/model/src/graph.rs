//! Finds entities by id, and their slots by reference.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::{Capability, EntityState, Group, Handler, Interface, Ir, Map, Node, OpenRequirement, Policy, Ref};
use crate::{Relationship, Slot, Text, Type, Types, Value};

/// Anything that has an id.
#[derive(Clone, Copy)]
pub(crate) enum Entity<'i> {
    Node(&'i Node),
    Relationship(&'i Relationship),
    Open(&'i OpenRequirement),
    Group(&'i Group),
    Policy(&'i Policy),
}

/// The slots of an entity, or of one of its capabilities or interfaces.
#[derive(Clone, Copy)]
pub(crate) struct Slots<'i> {
    pub properties: &'i Map<Slot>,
    pub attributes: &'i Map<Slot>,
}

#[derive(Clone, Copy)]
pub(crate) struct Found<'i> {
    pub slot: &'i Slot,
    pub name: &'i str,
    pub is_property: bool,
}

/// A field that the entities of the listed kinds have, and that is empty for the others.
macro_rules! members {
    ($($field:ident: $type:ty = $($kind:ident)|+;)*) => {$(
        pub fn $field(self) -> &'i Map<$type> {
            #[allow(unreachable_patterns)]
            match self {
                $(Self::$kind(entity) => &entity.$field,)+
                _ => const { &Map::new() },
            }
        }
    )*};
}

impl<'i> Entity<'i> {
    members! {
        properties: Slot = Node | Relationship | Open | Group | Policy;
        attributes: Slot = Node | Relationship | Open | Group;
        capabilities: Capability = Node;
        interfaces: Interface = Node | Relationship | Open | Group;
        artifacts: crate::Artifact = Node;
        handlers: Handler = Node | Relationship | Open | Policy;
    }

    pub fn id(self) -> &'i Text {
        match self {
            Self::Node(Node { id, .. })
            | Self::Relationship(Relationship { id, .. })
            | Self::Open(OpenRequirement { id, .. })
            | Self::Group(Group { id, .. })
            | Self::Policy(Policy { id, .. }) => id,
        }
    }

    /// The kind of its type, as `types` names it, with the types of that kind, and its type's id.
    pub fn type_in(self, types: &'i Types) -> (&'static str, &'i Map<Type>, Option<&'i Text>) {
        match self {
            Self::Node(node) => ("node", &types.node, Some(&node.type_id)),
            Self::Relationship(Relationship { type_id, .. }) | Self::Open(OpenRequirement { type_id, .. }) => {
                ("relationship", &types.relationship, type_id.as_ref())
            }
            Self::Group(group) => ("group", &types.group, Some(&group.type_id)),
            Self::Policy(policy) => ("policy", &types.policy, Some(&policy.type_id)),
        }
    }

    pub fn declared(self, types: &'i Types) -> Option<&'i Type> {
        let (_, types, id) = self.type_in(types);
        types.get(id?)
    }

    /// Its own slots, or those of the capability or interface of that name.
    pub fn slots(self, part: Part<'_>) -> Option<Slots<'i>> {
        let (properties, attributes) = match part {
            Part::Whole => (self.properties(), self.attributes()),
            Part::Capability(name) => self.capabilities().get(name).map(|it| (&it.properties, &it.attributes))?,
            Part::Interface(name) => (const { &Map::new() }, &self.interfaces().get(name)?.attributes),
        };
        Some(Slots { properties, attributes })
    }
}

/// What holds a slot, within an entity.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part<'n> {
    Whole,
    Capability(&'n str),
    Interface(&'n str),
}

impl<'n> Part<'n> {
    pub fn of(reference: &'n Ref) -> Self {
        let capability = reference.capability.as_deref().map(Self::Capability);
        capability.or(reference.interface.as_deref().map(Self::Interface)).unwrap_or(Self::Whole)
    }

    /// What was observed of a slot of this part.
    pub fn observed<'s>(self, state: &'s EntityState, found: Found<'_>) -> Option<&'s Value> {
        let (properties, attributes) = match self {
            Self::Whole => (&state.properties, &state.attributes),
            Self::Capability(name) => state.capabilities.get(name).map(|it| (&it.properties, &it.attributes))?,
            Self::Interface(name) => state.interfaces.get(name).map(|it| (&it.properties, &it.attributes))?,
        };
        if found.is_property { properties } else { attributes }.get(found.name)
    }
}

impl<'i> Slots<'i> {
    pub fn property(self, name: &str) -> Option<Found<'i>> {
        self.properties.entry(name).map(|(name, slot)| Found { slot, name, is_property: true })
    }

    /// The attribute, or else the property of that name.
    pub fn attribute(self, name: &str) -> Option<Found<'i>> {
        let attribute = self.attributes.entry(name).map(|(name, slot)| Found { slot, name, is_property: false });
        attribute.or_else(|| self.property(name))
    }

    pub fn named_by(self, reference: &Ref) -> Option<Found<'i>> {
        match &reference.property {
            Some(name) => self.property(name),
            None => self.attribute(reference.attribute.as_deref()?),
        }
    }
}

/// Every entity, with the top-level field that lists it and its position there.
pub(crate) fn entities(ir: &Ir) -> impl Iterator<Item = (&'static str, usize, Entity<'_>)> {
    fn list<'i, T>(
        field: &'static str,
        items: &'i [T],
        wrap: impl Fn(&'i T) -> Entity<'i>,
    ) -> impl Iterator<Item = (&'static str, usize, Entity<'i>)> {
        items.iter().enumerate().map(move |(at, item)| (field, at, wrap(item)))
    }
    list("nodes", &ir.nodes, Entity::Node)
        .chain(list("relationships", &ir.relationships, Entity::Relationship))
        .chain(list("open_requirements", &ir.open_requirements, Entity::Open))
        .chain(list("groups", &ir.groups, Entity::Group))
        .chain(list("policies", &ir.policies, Entity::Policy))
}

/// Entities by id, each with its position in its own list. Of two with one id, it has the first.
pub(crate) struct Index<'i> {
    by_id: FxHashMap<&'i str, (usize, Entity<'i>)>,
    /// The others, as [`entities`] gives them.
    pub repeated: Vec<(&'static str, usize, Entity<'i>)>,
}

impl<'i> Index<'i> {
    pub fn new(ir: &'i Ir) -> Self {
        let mut index = Self { by_id: FxHashMap::default(), repeated: Vec::new() };
        index.by_id.reserve(ir.nodes.len() + ir.relationships.len());
        for (field, at, entity) in entities(ir) {
            match index.by_id.entry(entity.id()) {
                Entry::Vacant(free) => _ = free.insert((at, entity)),
                Entry::Occupied(_) => index.repeated.push((field, at, entity)),
            }
        }
        index
    }

    pub fn get(&self, id: &str) -> Option<Entity<'i>> {
        self.by_id.get(id).map(|(_, entity)| *entity)
    }

    pub fn node(&self, id: &str) -> Option<(usize, &'i Node)> {
        match self.by_id.get(id)? {
            (at, Entity::Node(node)) => Some((*at, node)),
            _ => None,
        }
    }
}
