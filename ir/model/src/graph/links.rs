//! Takes numbered entities, and lists the links from and to each node. A link is a relationship or an open requirement.
//!
//! The entities need not be those of one document: the planner and the engine also hold instances that earlier
//! revisions defined. They implement [`Topology`], and so get the same lists and the same walker as [`crate::Graph`].

use super::Entity;

/// The far end of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target<'g> {
    /// The id of a node, or the orchestrator's name for one outside the service.
    pub id: &'g str,
    /// The name of the capability, if it is known.
    pub capability: Option<&'g str>,
}

/// Entities that are numbered from 0, and what the ids in them mean.
pub trait Topology {
    /// One more than the highest number.
    fn count(&self) -> usize;

    /// The entity of that number, if there still is one.
    fn entity(&self, number: usize) -> Option<Entity<'_>>;

    /// The entity that an id means where it stands in `from`. Several instances may have had that id.
    fn find(&self, id: &str, from: Option<usize>) -> Option<usize>;

    /// What [`Links::new`] gave for this topology.
    fn links(&self) -> &Links;

    /// The node that has a link's requirement.
    fn source(&self, link: usize) -> Option<usize> {
        self.find(self.entity(link)?.as_link()?.source, Some(link))
    }

    /// The node at the far end of a link, unless it is outside the service.
    fn node_at(&self, link: usize, target: Target<'_>) -> Option<usize> {
        self.find(target.id, Some(link))
    }

    /// The target of a relationship, or the candidates of an open requirement in the order in which to try them.
    fn possible_targets(&self, link: usize) -> impl Iterator<Item = Target<'_>> {
        self.entity(link).into_iter().flat_map(Entity::declared_targets)
    }

    /// The links of one requirement of a node, by index.
    fn links_of(&self, node: usize, requirement: &str) -> &[usize] {
        let name = |link: &usize| Some(self.entity(*link)?.as_link()?.requirement.as_str());
        let all = self.links().by_requirement(node);
        let start = all.partition_point(|link| name(link) < Some(requirement));
        let end = all.partition_point(|link| name(link) <= Some(requirement));
        &all[start..end]
    }

    /// The links on whose target a node runs, by requirement and index.
    fn hosting_links(&self, node: usize) -> impl Iterator<Item = usize> {
        let is_hosting = |link: &usize| self.entity(*link).and_then(Entity::as_link).is_some_and(|link| link.hosting);
        self.links().by_requirement(node).iter().copied().filter(is_hosting)
    }
}

impl<'g> Entity<'g> {
    /// The target of a relationship, or the candidates of an open requirement.
    #[doc(hidden)]
    pub fn declared_targets(self) -> impl Iterator<Item = Target<'g>> + Clone {
        let fixed = self.as_relationship().map(|it| Target { id: &it.target, capability: it.capability.as_deref() });
        let candidates = self.as_open().into_iter().flat_map(|open| {
            open.candidates.iter().map(|candidate| Target {
                id: &candidate.node,
                capability: candidate.capability.as_deref().or(open.capability.as_deref()),
            })
        });
        fixed.into_iter().chain(candidates)
    }
}

/// The links from and to each node.
#[derive(Clone, Debug, Default)]
pub struct Links {
    /// By number. It ends at the last node that has a link.
    nodes: Vec<NodeLinks>,
    /// How many entities have been looked at.
    count: usize,
}

#[derive(Clone, Debug, Default)]
struct NodeLinks {
    outgoing: Vec<usize>,
    /// `outgoing` by requirement and index. It is empty where `outgoing` is in that order already.
    sorted: Vec<usize>,
    incoming: Vec<usize>,
}

impl Links {
    /// An id that names no entity is passed over. It does not call [`Topology::links`].
    pub fn new(topology: &impl Topology) -> Self {
        let mut links = Self::default();
        links.extend(topology);
        links
    }

    /// Adds the links among the entities that the topology has gained.
    pub fn extend(&mut self, topology: &impl Topology) {
        let mut sources = Vec::new();
        for link in self.count..topology.count() {
            if let Some(source) = topology.source(link) {
                self.node_mut(source).outgoing.push(link);
                sources.push(source);
            }
            for node in topology.possible_targets(link).filter_map(|target| topology.node_at(link, target)) {
                // A node is a candidate once for each capability that fits.
                let incoming = &mut self.node_mut(node).incoming;
                if incoming.last() != Some(&link) {
                    incoming.push(link);
                }
            }
        }
        self.count = topology.count();

        sources.sort_unstable();
        sources.dedup();
        let order =
            |link: &usize| topology.entity(*link).and_then(Entity::as_link).map(|it| (it.requirement, it.index));
        for source in sources {
            let node = &mut self.nodes[source];
            if !node.outgoing.is_sorted_by_key(order) {
                node.sorted.clone_from(&node.outgoing);
                node.sorted.sort_by_key(order);
            }
        }
    }

    fn node_mut(&mut self, node: usize) -> &mut NodeLinks {
        if self.nodes.len() <= node {
            self.nodes.resize_with(node + 1, NodeLinks::default);
        }
        &mut self.nodes[node]
    }

    /// The links that start at a node, by number.
    pub fn outgoing(&self, node: usize) -> &[usize] {
        self.nodes.get(node).map_or(&[], |node| &node.outgoing)
    }

    /// The links that start at a node, by the name of the requirement and then by index.
    pub fn by_requirement(&self, node: usize) -> &[usize] {
        self.nodes.get(node).map_or(&[], |node| if node.sorted.is_empty() { &node.outgoing } else { &node.sorted })
    }

    /// The links that have a node among their possible targets, by number.
    pub fn incoming(&self, node: usize) -> &[usize] {
        self.nodes.get(node).map_or(&[], |node| &node.incoming)
    }
}
