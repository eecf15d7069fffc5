//! A position in the graph. A cursor is at an actual entity, or at a sketch: something known only by
//! its declarations, such as `SELF` in a type or the target of an open requirement.

use std::sync::Arc;

use scarpia_ir::{Ref, Step};

use super::Graph;
use super::entity::{EntityId, EntityKind, Place};
use crate::declare::{Layout, Restriction, TypeId, Wanted};

impl<'a> Graph<'a> {
    pub fn has_value(&self, cursor: &Cursor<'a>, name: &str) -> bool {
        match cursor {
            Cursor::Place(place) => self.layout_of(*place).has_value(name),
            Cursor::Sketch(sketch) => sketch.layout.as_ref().is_some_and(|layout| layout.has_value(name)),
            Cursor::Nowhere => false,
        }
    }

    pub fn layout_at(&self, cursor: &Cursor<'a>) -> Option<Arc<Layout<'a>>> {
        match cursor {
            Cursor::Nowhere => None,
            Cursor::Place(place) => Some(self.layout_of(*place).clone()),
            Cursor::Sketch(sketch) => sketch.layout.clone(),
        }
    }

    pub fn is_link(&self, cursor: &Cursor<'a>) -> bool {
        match cursor {
            Cursor::Nowhere => false,
            Cursor::Place(place) => matches!(self.entities[place.entity].kind, EntityKind::Link(_)),
            Cursor::Sketch(sketch) => sketch.is_link,
        }
    }

    /// Whether it is at a capability or an interface.
    pub fn is_part(&self, cursor: &Cursor<'a>) -> bool {
        match cursor {
            Cursor::Nowhere => false,
            Cursor::Place(place) => self.part_name(*place).is_some(),
            Cursor::Sketch(sketch) => !sketch.is_link && sketch.owner.is_some(),
        }
    }

    /// From a capability or an interface to the entity that has it.
    pub fn whole(&self, cursor: &Cursor<'a>) -> Cursor<'a> {
        match cursor {
            Cursor::Place(place) => place.entity.into(),
            Cursor::Sketch(sketch)
                if !sketch.is_link
                    && let Some(owner) = &sketch.owner =>
            {
                owner.clone()
            }
            _ => cursor.clone(),
        }
    }

    /// The reference that leads to a cursor, with no member yet.
    pub fn route_to(&mut self, cursor: &Cursor<'a>) -> Ref {
        match cursor {
            Cursor::Nowhere => Ref::default(),
            Cursor::Place(place) => self.reference_to(*place),
            Cursor::Sketch(sketch) => sketch.route.clone(),
        }
    }

    pub fn source_of(&self, link: &Cursor<'a>) -> Cursor<'a> {
        match link {
            Cursor::Place(place) if let EntityKind::Link(link) = &self.entities[place.entity].kind => {
                link.source.into()
            }
            Cursor::Sketch(sketch) if let Some(source) = sketch.owner.as_ref().filter(|_| sketch.is_link) => {
                source.clone()
            }
            Cursor::Sketch(sketch) => {
                let only = sketch.layout.as_ref().and_then(|layout| self.sole_type(layout.valid_sources.as_ref()));
                Sketch::beyond(sketch.route.clone(), Step::Source, only).into()
            }
            _ => Sketch::anything(),
        }
    }

    fn sole_type(&self, restriction: Option<&Restriction<'a>>) -> Option<Arc<Layout<'a>>> {
        restriction
            .filter(|restriction| restriction.types.len() == 1)
            .map(|restriction| self.model[restriction.types[0]].layout.clone())
    }

    /// From a relationship to its target, or to the capability that it targets.
    pub fn target_of(&mut self, link: &Cursor<'a>, part: TargetPart) -> Cursor<'a> {
        let (node_type, wanted) = match link {
            Cursor::Place(place) if let EntityKind::Link(link) = &self.entities[place.entity].kind => match link.target
            {
                Some(Place { entity, .. }) if part == TargetPart::Node => return entity.into(),
                Some(place) => return Cursor::Place(place),
                None => (
                    self.assignments[link.assignment as usize].node_type,
                    Some(self.assignments[link.assignment as usize].capability),
                ),
            },
            Cursor::Sketch(sketch) => sketch.target,
            _ => (None, None),
        };
        let own = self.layout_at(link);
        let node = node_type
            .map(|id| self.model[id].layout.clone())
            .or_else(|| self.sole_type(own.as_ref()?.valid_targets.as_ref()));
        let route = self.route_to(link);
        let target = Sketch::beyond(route.clone(), Step::Target, node.clone());
        if part == TargetPart::Node {
            return target.into();
        }
        let capability = match wanted {
            Some(Wanted::Type(id, _)) => Some(self.model[id].layout.clone()),
            Some(Wanted::Name(name)) => node.and_then(|node| node.capabilities.get(name.text()).cloned()),
            _ => own.and_then(|own| self.sole_type(own.valid_capabilities.as_ref())),
        };
        Sketch { owner: Some(target.into()), ..Sketch::beyond(route, Step::TargetCapability, capability) }.into()
    }
}

#[derive(Clone)]
pub enum Cursor<'a> {
    /// Where there is no `SELF`, as in an output.
    Nowhere,
    Place(Place),
    Sketch(Arc<Sketch<'a>>),
}

/// What a path wants of the target of a relationship.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TargetPart {
    Node,
    Capability,
}

#[derive(Clone, Default)]
pub struct Sketch<'a> {
    /// `None` if it could be anything.
    pub layout: Option<Arc<Layout<'a>>>,
    pub is_link: bool,
    /// Whether the actual entity may have a derived type with more members.
    pub is_bound: bool,
    /// How run time gets there.
    pub route: Ref,
    /// Of a capability or an interface: its node. Of a relationship: its source.
    pub owner: Option<Cursor<'a>>,
    /// Of a relationship: what it targets.
    pub target: (Option<TypeId>, Option<Wanted<'a>>),
}

impl<'a> Sketch<'a> {
    pub fn anything() -> Cursor<'a> {
        Cursor::Sketch(Arc::default())
    }

    /// `SELF` inside a type.
    pub fn own(layout: &Arc<Layout<'a>>, owner: Option<&Cursor<'a>>) -> Self {
        Self { layout: Some(layout.clone()), owner: owner.cloned(), ..Self::default() }
    }

    /// `SELF` inside a relationship type, or inside the relationship of a requirement.
    pub fn own_link(layout: &Arc<Layout<'a>>, source: Option<&Cursor<'a>>) -> Self {
        Self { is_link: true, ..Self::own(layout, source) }
    }

    fn beyond(mut route: Ref, step: Step, layout: Option<Arc<Layout<'a>>>) -> Self {
        route.via.push(step);
        Self { layout, is_bound: true, route, ..Self::default() }
    }
}

impl<'a> From<Sketch<'a>> for Cursor<'a> {
    fn from(sketch: Sketch<'a>) -> Self {
        Self::Sketch(Arc::new(sketch))
    }
}

impl From<EntityId> for Cursor<'_> {
    fn from(entity: EntityId) -> Self {
        Self::Place(entity.into())
    }
}
