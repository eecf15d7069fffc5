//! The entities of the graph, and their parts.

use std::sync::Arc;

use scarpia_ir as ir;
use scarpia_ir::{Expr, Map, OpenReason, Text, Value};

use crate::declare::{Layout, Named};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u32);

/// An entity, or one of its capabilities or interfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub entity: EntityId,
    pub part: Part,
}

/// A part, by its position in the entity's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Own,
    Capability(u32),
    Interface(u32),
}

pub struct Entity<'a> {
    pub kind: EntityKind<'a>,
    pub layout: Arc<Layout<'a>>,
    /// Where its slots start.
    pub slots: u32,
    pub existence: Existence,
    pub behavior: Option<Arc<Behavior>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existence {
    Real,
    /// It exists only to check a template that has no instance, or to evaluate a `count`.
    Phantom,
}

impl Entity<'_> {
    pub fn is_phantom(&self) -> bool {
        self.existence == Existence::Phantom
    }
}

pub enum EntityKind<'a> {
    Node(Instance),
    Link(Link),
    Group(Box<Collective<'a>>),
    Policy(Box<Collective<'a>>),
}

#[derive(Clone, Copy)]
pub struct Instance {
    pub template: u32,
    /// `None` where only an input can tell.
    pub index: Option<u32>,
    /// Where the states of its requirements start.
    pub requirements: u32,
}

/// A relationship, or an open requirement.
pub struct Link {
    pub source: EntityId,
    pub assignment: u32,
    pub index: u32,
    pub has_known_index: bool,
    pub target: Option<Place>,
    pub open: Option<Box<Open>>,
}

#[derive(Default)]
pub struct Open {
    pub reason: OpenReason,
    pub filter: Option<Expr>,
    pub mutable: Option<u32>,
    pub candidates: Vec<Place>,
    pub allocation: Vec<(Text, Expr)>,
}

/// A group or a policy.
pub struct Collective<'a> {
    pub declared: Named<'a>,
    pub nodes: Vec<EntityId>,
    pub groups: Vec<EntityId>,
}

#[derive(Default)]
pub struct Entities<'a> {
    all: Vec<Entity<'a>>,
    /// What each relationship takes of its target's capability.
    pub allocations: rustc_hash::FxHashMap<EntityId, Vec<(Text, Value)>>,
    /// The unset properties that are read as attributes, which run time fills.
    pub awaited_attributes: rustc_hash::FxHashSet<(Place, &'a str)>,
    /// For each node: the artifacts that `get_artifact` asks for at a path, with that path.
    pub deploy_paths: rustc_hash::FxHashMap<EntityId, rustc_hash::FxHashMap<&'a str, Text>>,
}

impl<'a> Entities<'a> {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = EntityId> + Clone + use<> {
        (0..self.all.len() as u32).map(EntityId)
    }

    pub fn push(&mut self, entity: Entity<'a>) -> EntityId {
        self.all.push(entity);
        EntityId(self.all.len() as u32 - 1)
    }
}

impl<'a> std::ops::Index<EntityId> for Entities<'a> {
    type Output = Entity<'a>;

    #[inline]
    fn index(&self, id: EntityId) -> &Entity<'a> {
        &self.all[id.0 as usize]
    }
}

impl std::ops::IndexMut<EntityId> for Entities<'_> {
    fn index_mut(&mut self, id: EntityId) -> &mut Self::Output {
        &mut self.all[id.0 as usize]
    }
}

impl From<EntityId> for Place {
    fn from(entity: EntityId) -> Self {
        Self { entity, part: Part::Own }
    }
}

#[derive(Clone, Default)]
pub struct Behavior {
    /// Without their attributes, which are slots.
    pub interfaces: Map<ir::Interface>,
    pub artifacts: Map<ir::Artifact>,
    pub handlers: Map<ir::Handler>,
    pub rollout: Option<Arc<ir::Rollout>>,
    pub invariants: Map<ir::Invariant>,
    /// Of a selected node: what the chosen one must meet.
    pub filter: Option<ir::Expr>,
}
