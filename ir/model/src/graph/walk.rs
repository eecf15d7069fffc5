//! Takes a reference, follows each of its steps, and returns the places at which its member is to be read.
//!
//! [`follow`] goes where open requirements lead now, and [`follow_all`] goes wherever they may lead.
//! Invariant: a step passes a link at most once for each place that it starts from, even where hosting runs in a circle.

use std::convert::Infallible;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{Target, Topology};
use super::{Entity, Part};
use crate::{OpenRequirement, Ref, State, Step};

/// Where a reference leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place<'g> {
    /// An entity of the graph. It may lack the part, or the member that the reference names.
    Inside {
        /// The entity's number.
        entity: usize,
        /// What holds the member.
        part: Part<'g>,
    },
    /// A node that fulfils an open requirement from outside the service. Only a snapshot can know its values.
    Outside {
        /// The orchestrator's name for it.
        id: &'g str,
        /// What holds the member.
        part: Part<'g>,
    },
}

impl<'g> Place<'g> {
    fn whole(entity: usize) -> Self {
        Self::Inside { entity, part: Part::Whole }
    }

    fn narrowed_by(self, reference: &'g Ref) -> Self {
        match self {
            Self::Inside { entity, part } => Self::Inside { entity, part: part.narrowed_by(reference) },
            Self::Outside { id, part } => Self::Outside { id, part: part.narrowed_by(reference) },
        }
    }
}

/// What following a reference gives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reached<'g> {
    /// The places at which to read the reference's member.
    pub places: Vec<Place<'g>>,
    /// Whether the value is the list of what is read there. If not, there is at most one place, and with none the value is unset.
    pub is_list: bool,
}

/// Says how open requirements are fulfilled now.
pub trait Fulfilment<'g> {
    /// Why it may be unable to say. The walk ends with that error.
    type Error;

    /// The present target of the open requirement with that number.
    fn target(&mut self, number: usize, open: &'g OpenRequirement) -> Result<Option<Target<'g>>, Self::Error>;

    /// The ids of open requirements that may target a node although it is not one of their possible targets.
    fn unlisted(&self, _node: &str) -> &[&'g str] {
        &[]
    }
}

/// The fulfilments that a snapshot's state records. A reference to it is a [`Fulfilment`].
pub struct Recorded<'g> {
    state: &'g State,
    /// By target: the ids of the open requirements. Few references need it.
    by_target: OnceLock<FxHashMap<&'g str, Vec<&'g str>>>,
}

impl<'g> Recorded<'g> {
    /// Takes the targets that a snapshot records.
    pub fn new(state: &'g State) -> Self {
        Self { state, by_target: OnceLock::new() }
    }

    /// The target of a relationship, or of an open requirement that is fulfilled.
    pub fn target_of<'l>(&self, link: Entity<'l>) -> Option<Target<'l>>
    where
        'g: 'l,
    {
        let Entity::Open(open) = link else { return link.declared_targets().next() };
        let state = self.state.get(&open.id)?;
        let id = state.target.as_ref()?;
        // A snapshot need not repeat a capability that the document gives.
        let offered = || open.candidates.iter().find(|candidate| candidate.node == *id)?.capability.as_deref();
        let capability = state.capability.as_deref().or(open.capability.as_deref()).or_else(offered);
        Some(Target { id, capability })
    }

    /// The ids of the open requirements that a node fulfils.
    pub fn fulfilled_by(&self, node: &str) -> &[&'g str] {
        let by_target = self.by_target.get_or_init(|| {
            let mut by_target: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
            for (id, state) in self.state {
                if let Some(target) = &state.target {
                    by_target.entry(target).or_default().push(id);
                }
            }
            by_target
        });
        by_target.get(node).map_or(&[], Vec::as_slice)
    }
}

impl<'g, 's: 'g> Fulfilment<'g> for &Recorded<'s> {
    type Error = Infallible;

    fn target(&mut self, _: usize, open: &'g OpenRequirement) -> Result<Option<Target<'g>>, Infallible> {
        Ok(self.target_of(Entity::Open(open)))
    }

    fn unlisted(&self, node: &str) -> &[&'g str] {
        self.fulfilled_by(node)
    }
}

/// Where a reference leads now. It stands in `from`, and starts there if it names no start.
pub fn follow<'g, F: Fulfilment<'g>>(
    graph: &'g impl Topology,
    from: Option<usize>,
    reference: &'g Ref,
    fulfilment: &mut F,
) -> Result<Reached<'g>, F::Error> {
    Walker { graph, reference, choice: Choice::Present(fulfilment) }.walk(from)
}

/// Everywhere that a reference may lead.
#[derive(Clone, Debug, Default)]
pub struct Possible<'g> {
    /// In order, and each once.
    pub places: Vec<Place<'g>>,
    /// The open requirements on the way, whose targets decide among the places. One may be listed twice.
    pub passed: Vec<usize>,
}

/// Where a reference may lead, whichever of their possible targets the open requirements have.
pub fn follow_all<'g>(graph: &'g impl Topology, from: Option<usize>, reference: &'g Ref) -> Possible<'g> {
    let mut passed = Vec::new();
    let choice: Choice<'_, &Recorded<'g>> = Choice::Any { passed: &mut passed };
    let Ok(reached) = Walker { graph, reference, choice }.walk(from);
    Possible { places: reached.places, passed }
}

/// Whether a reference gives a list, since one of its steps over links has no index.
pub fn gives_list(reference: &Ref) -> bool {
    let fans_out = |at: usize| {
        matches!(reference.via[at], Step::Outgoing(_) | Step::Incoming)
            && !matches!(reference.via.get(at + 1), Some(Step::Index(_)))
    };
    (0..reference.via.len()).any(fans_out)
}

/// Which targets of an open requirement a walk goes on to.
enum Choice<'w, F> {
    Present(&'w mut F),
    Any { passed: &'w mut Vec<usize> },
}

struct Walker<'w, 'g, T, F> {
    graph: &'g T,
    reference: &'g Ref,
    choice: Choice<'w, F>,
}

impl<'g, T: Topology, F: Fulfilment<'g>> Walker<'_, 'g, T, F> {
    fn is_exact(&self) -> bool {
        matches!(self.choice, Choice::Present(_))
    }

    fn walk(mut self, from: Option<usize>) -> Result<Reached<'g>, F::Error> {
        let reference = self.reference;
        let Some(start) = self.start(from)? else { return Ok(Reached::default()) };
        let mut places = vec![Place::whole(start)];
        let mut steps = reference.via.iter().peekable();
        while let Some(step) = steps.next() {
            let index = match steps.next_if(|next| matches!(next, Step::Index(_))) {
                Some(Step::Index(index)) => Some(usize::try_from(*index).unwrap_or(usize::MAX)),
                _ => None,
            };
            let mut next = Vec::new();
            for place in places {
                // Nothing is known of the links of a node outside the service.
                let Place::Inside { entity, part } = place else { continue };
                let reached = self.step(entity, part, step)?;
                match index {
                    // Which link has an index depends on which are fulfilled, so otherwise any of them may.
                    Some(index) if self.is_exact() => next.extend(reached.get(index)),
                    _ => next.extend(reached),
                }
            }
            if !self.is_exact() {
                next.sort_unstable();
                next.dedup();
            }
            places = next;
        }
        for place in &mut places {
            *place = place.narrowed_by(reference);
        }
        Ok(Reached { places, is_list: gives_list(reference) })
    }

    fn start(&mut self, from: Option<usize>) -> Result<Option<usize>, F::Error> {
        Ok(match (&self.reference.entity, &self.reference.requirement) {
            (Some(id), _) => self.graph.find(id, from),
            (None, Some(id)) => match self.graph.find(id, from) {
                Some(link) if self.is_fulfilled(link)? => Some(link),
                _ => None,
            },
            (None, None) => from,
        })
    }

    fn step(&mut self, entity: usize, part: Part<'g>, step: &'g Step) -> Result<Vec<Place<'g>>, F::Error> {
        let mut reached = Vec::new();
        match step {
            Step::Source => reached.extend(self.graph.source(entity).map(Place::whole)),
            Step::Target => {
                for target in self.targets(entity)? {
                    reached.push(self.place_at(entity, target, Part::Whole));
                }
            }
            Step::TargetCapability => {
                for target in self.targets(entity)? {
                    if let Some(name) = target.capability {
                        reached.push(self.place_at(entity, target, Part::Capability(name)));
                    }
                }
            }
            Step::Capability(name) => reached.push(Place::Inside { entity, part: Part::Capability(name) }),
            Step::Outgoing(requirement) => {
                for &link in self.graph.links_of(entity, requirement) {
                    if self.is_fulfilled(link)? {
                        reached.push(Place::whole(link));
                    }
                }
            }
            Step::Incoming => return self.incoming(entity, part),
            Step::Host => return self.hosts(entity),
            // An index belongs to the step before it, so on its own it leads nowhere.
            Step::Index(_) => {}
        }
        Ok(reached)
    }

    /// The links that target a node, or one capability of it.
    fn incoming(&mut self, node: usize, part: Part<'g>) -> Result<Vec<Place<'g>>, F::Error> {
        let graph = self.graph;
        let mut links = graph.links().incoming(node).to_vec();
        if let (Choice::Present(fulfilment), Some(entity)) = (&self.choice, graph.entity(node)) {
            links.extend(fulfilment.unlisted(entity.id()).iter().filter_map(|id| graph.find(id, None)));
            links.sort();
            links.dedup();
        }
        let mut reached = Vec::new();
        for link in links {
            let arrives = |target: Target<'g>| {
                graph.node_at(link, target) == Some(node)
                    && (part == Part::Whole || target.capability.map(Part::Capability) == Some(part))
            };
            if self.targets(link)?.into_iter().any(arrives) {
                reached.push(Place::whole(link));
            }
        }
        Ok(reached)
    }

    /// The nearest host that has the reference's member. What an outside host runs on is unknown, so the search ends there.
    fn hosts(&mut self, node: usize) -> Result<Vec<Place<'g>>, F::Error> {
        let graph = self.graph;
        let reference = self.reference;
        let has_member = |host| graph.entity(host).is_some_and(|host| host.has_member(Part::of(reference), reference));
        let mut reached = Vec::new();
        let mut guests = vec![node];
        let mut seen = FxHashSet::default();
        while let Some(guest) = guests.pop() {
            let mut hosts = Vec::new();
            for link in graph.hosting_links(guest) {
                for target in self.targets(link)? {
                    hosts.push(self.place_at(link, target, Part::Whole));
                }
            }
            if self.is_exact() {
                hosts.truncate(1);
            }
            for host in hosts {
                match host {
                    Place::Inside { entity, .. } if !seen.insert(entity) => {}
                    Place::Inside { entity, .. } if !has_member(entity) => guests.push(entity),
                    _ => reached.push(host),
                }
            }
        }
        Ok(reached)
    }

    fn targets(&mut self, link: usize) -> Result<Vec<Target<'g>>, F::Error> {
        if let Some(Entity::Open(open)) = self.graph.entity(link) {
            match &mut self.choice {
                Choice::Present(fulfilment) => return Ok(Vec::from_iter(fulfilment.target(link, open)?)),
                Choice::Any { passed } => passed.push(link),
            }
        }
        Ok(self.graph.possible_targets(link).collect())
    }

    /// Whether a link has a target. Any open requirement may get one, since a node outside can fulfil it.
    fn is_fulfilled(&mut self, link: usize) -> Result<bool, F::Error> {
        Ok(match (self.graph.entity(link), &mut self.choice) {
            (Some(Entity::Open(open)), Choice::Present(fulfilment)) => fulfilment.target(link, open)?.is_some(),
            (Some(Entity::Open(_)), Choice::Any { passed }) => {
                passed.push(link);
                true
            }
            (entity, _) => matches!(entity, Some(Entity::Relationship(_))),
        })
    }

    fn place_at(&self, link: usize, target: Target<'g>, part: Part<'g>) -> Place<'g> {
        match self.graph.node_at(link, target) {
            Some(entity) => Place::Inside { entity, part },
            None => Place::Outside { id: target.id, part },
        }
    }
}
