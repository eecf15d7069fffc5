//! Shortens references: takes one with steps, and returns those that name the same members as directly as is known now.
//!
//! The IR's walker takes each step, but for two things that only composing has. A path stops at an open requirement,
//! and keeps its other steps for run time. And a step to or from a target looks into substituted nodes.

use std::convert::Infallible;

use scarpia_ir::internal::{Fulfilment, Target, Topology, follow};
use scarpia_ir::{Entity, OpenRequirement, Part, Place, Ref, Relationship, Step, Text, build};

use super::composition::{Composition, Endpoint, start_of};

/// One of the references that a path comes to.
pub struct Shortened {
    pub reference: Ref,
    /// False if it is known that there is no such member.
    pub exists: bool,
}

/// Where a path has got to.
#[derive(Clone)]
struct Position {
    entity: Text,
    capability: Option<Text>,
    /// The capability through which the node was reached. It leads on to an inner node.
    reached_through: Option<Text>,
    /// The steps past an open requirement, which are left for run time.
    rest: Vec<Step>,
}

impl Position {
    fn at(entity: &Text) -> Self {
        Self { entity: entity.clone(), capability: None, reached_through: None, rest: Vec::new() }
    }

    fn at_target(Endpoint { node, capability }: Endpoint) -> Self {
        Self { entity: node, capability: None, reached_through: capability, rest: Vec::new() }
    }
}

/// Counts every open requirement among the relationships of its node. No path goes on to this target.
struct AllFulfilled;

impl<'g> Fulfilment<'g> for AllFulfilled {
    type Error = Infallible;

    fn target(&mut self, _: usize, _: &'g OpenRequirement) -> Result<Option<Target<'g>>, Infallible> {
        Ok(Some(Target { id: "", capability: None }))
    }
}

impl Composition {
    pub fn shorten(&self, reference: &Ref) -> Vec<Shortened> {
        let Some(start) = start_of(reference) else {
            return vec![Shortened { reference: reference.clone(), exists: true }];
        };
        let mut positions = vec![Position::at(start)];
        for steps in reference.via.chunk_by(|_, next| matches!(next, Step::Index(_))) {
            positions = positions.into_iter().flat_map(|from| self.step(from, steps, reference)).collect();
        }
        positions.iter().map(|position| self.member_at(position, reference)).collect()
    }

    /// `steps` is one step, with its index if it has one.
    fn step(&self, mut from: Position, steps: &[Step], reference: &Ref) -> Vec<Position> {
        match (self.entity(&from.entity), steps) {
            (Some(Entity::Open(_)), _) => {
                from.rest.extend_from_slice(steps);
                vec![from]
            }
            (Some(Entity::Relationship(link)), [step @ (Step::Target | Step::TargetCapability), ..]) => {
                let mut target = Position::at_target(self.matching_target(link).unwrap_or_else(|| Endpoint::of(link)));
                if *step == Step::TargetCapability {
                    target.capability.clone_from(&target.reached_through);
                }
                vec![target]
            }
            (_, [Step::Incoming, index @ ..]) => {
                let all = self.incoming(&Endpoint { node: from.entity, capability: from.capability });
                let all = all.into_iter().map(|link| Position::at(&link.id));
                match index {
                    [Step::Index(index), ..] => all.skip(*index as usize).take(1).collect(),
                    _ => all.collect(),
                }
            }
            (_, [Step::Host, ..]) => {
                // Hosting may run in a circle.
                let hosts = std::iter::successors(self.host(&from), |guest| self.host(guest));
                let mut hosts = hosts.take(self.ir().nodes.len());
                hosts.find(|host| self.member_at(host, reference).exists).into_iter().collect()
            }
            _ => self.walk(&from, steps),
        }
    }

    /// Takes a step that substitution has no bearing on.
    fn walk(&self, from: &Position, steps: &[Step]) -> Vec<Position> {
        let path = build!(Ref { via: steps.to_vec() });
        let Ok(reached) = follow(&self.graph, self.graph.number(&from.entity), &path, &mut AllFulfilled);
        let position = |place: &Place| match *place {
            Place::Inside { part: Part::Capability(name), .. } => {
                Some(Position { capability: Some(name.into()), ..from.clone() })
            }
            Place::Inside { entity, .. } => Some(Position::at(self.graph.entity(entity)?.id())),
            _ => None,
        };
        reached.places.iter().filter_map(position).collect()
    }

    /// The relationships that target an endpoint, or an outer one that it provides, in the order of the document.
    fn incoming(&self, endpoint: &Endpoint) -> Vec<&Relationship> {
        let nodes = std::iter::successors(self.node(&endpoint.node), |node| self.node(node.parent.as_ref()?));
        let numbers = nodes.filter_map(|node| self.graph.number(&node.id));
        let mut links: Vec<usize> = numbers.flat_map(|node| self.graph.incoming(node)).copied().collect();
        links.sort_unstable();
        let relationships = links.into_iter().filter_map(|link| self.graph.entity(link)?.as_relationship());
        relationships.filter(|link| self.provider_chain(Endpoint::of(link)).any(|it| it == *endpoint)).collect()
    }

    /// The target of a node's first hosting relationship.
    fn host(&self, guest: &Position) -> Option<Position> {
        let links = self.graph.links().outgoing(self.graph.number(&guest.entity)?);
        let mut relationships = links.iter().filter_map(|link| self.graph.entity(*link)?.as_relationship());
        relationships.find(|link| link.hosting).map(|link| Position::at_target(Endpoint::of(link)))
    }

    /// The outermost node behind a relationship's target that has the type which its requirement asks for.
    pub fn matching_target(&self, link: &Relationship) -> Option<Endpoint> {
        let wanted = self.wanted.get(&link.id).and_then(|id| self.ir().types.node.get(id));
        self.provider_chain(Endpoint::of(link)).find(|endpoint| match (wanted, self.node(&endpoint.node)) {
            (Some(wanted), Some(node)) => self.distance(&node.type_id, wanted).is_some(),
            _ => true,
        })
    }

    /// The member at the end of a path. What a substituted node lacks, the inner one may have.
    fn member_at(&self, position: &Position, reference: &Ref) -> Shortened {
        let outermost = Endpoint { node: position.entity.clone(), capability: position.reached_through.clone() };
        for endpoint in self.provider_chain(outermost.clone()) {
            let moved = self.moved_to(endpoint, position, reference);
            if self.may_exist(&moved, reference) {
                return Shortened { reference: moved, exists: true };
            }
        }
        Shortened { reference: self.moved_to(outermost, position, reference), exists: false }
    }

    /// The reference, starting at one endpoint of the position's provider chain.
    fn moved_to(&self, endpoint: Endpoint, position: &Position, reference: &Ref) -> Ref {
        let mut moved = reference.clone();
        if let Some(Entity::Open(_)) = self.entity(&endpoint.node) {
            moved.entity = None;
            moved.requirement = Some(endpoint.node);
        } else {
            moved.entity = Some(endpoint.node);
            moved.requirement = None;
        }
        moved.via.clone_from(&position.rest);
        if position.capability.is_some() && moved.capability.is_none() {
            // An inner node may have another name for the capability that it provides.
            let is_target = position.reached_through.is_some();
            moved.capability = if is_target { endpoint.capability } else { position.capability.clone() };
        }
        moved
    }

    fn may_exist(&self, moved: &Ref, written: &Ref) -> bool {
        // Only run time knows what is behind an open requirement.
        let Some(id) = &moved.entity else { return true };
        if let Some(name) = &moved.artifact {
            return self.node(id).is_some_and(|node| node.artifacts.contains_key(name));
        }
        let names_slot = moved.property.is_some() || moved.attribute.is_some() || moved.allocation.is_some();
        !names_slot || self.slot(moved).is_some() || (self.entity(id).is_none() && moved == written)
    }
}
