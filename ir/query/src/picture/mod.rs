//! Draws a graph: as DOT, as Mermaid, or as one HTML page that needs no network.
//!
//! Invariants: the same graph gives the same bytes, and users' text stays text in every format.

mod layout;
mod page;
mod text;

use rustc_hash::FxHashSet;
use scarpia_ir::internal::Link;
use scarpia_ir::{Entity, Node, Text};
use serde::Serialize;

pub use page::html;
#[cfg(feature = "serve")]
pub(crate) use page::served_html;
pub use text::{dot, mermaid};

use crate::Reader;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum EdgeKind {
    Relationship,
    /// To a node that may fulfil an open requirement.
    Candidate,
    /// A dependency with no relationship behind it.
    Reads,
    /// From a substituted node to one inside it.
    Contains,
    /// From a group to one of its nodes.
    Member,
    /// From a policy to a group, or to a node that is in none of its groups.
    Applies,
}

/// From a node, group or policy to what it needs or names, by their numbers in the graph.
struct Edge<'g> {
    from: usize,
    to: usize,
    kind: EdgeKind,
    label: &'g str,
    /// That of its relationship.
    type_id: Option<&'g Text>,
}

/// The nodes that exist, with their positions in the document.
fn nodes<'g>(reader: &Reader<'g>) -> Vec<(usize, &'g Node)> {
    reader.index().ir().nodes.iter().enumerate().filter(|(_, node)| reader.shows(&node.id)).collect()
}

/// All that has a box, with its number in the graph: the nodes that exist, then the groups and policies.
fn entities<'g>(reader: &Reader<'g>) -> Vec<(usize, Entity<'g>)> {
    let graph = reader.index();
    let others = graph.ir().groups.iter().map(Entity::Group).chain(graph.ir().policies.iter().map(Entity::Policy));
    let others = others.filter_map(|entity| Some((graph.number(entity.id())?, entity)));
    nodes(reader).into_iter().map(|(at, node)| (at, Entity::Node(node))).chain(others).collect()
}

fn edges<'g>(reader: &Reader<'g>) -> Vec<Edge<'g>> {
    let mut edges = node_edges(reader);
    edges.extend(group_and_policy_edges(reader));
    edges
}

fn group_and_policy_edges<'g>(reader: &Reader<'g>) -> Vec<Edge<'g>> {
    let graph = reader.index();
    let node = |id: &Text| Some(graph.node(id).filter(|_| reader.shows(id))?.0);
    let group = |id: &Text| match graph.get(id)? {
        Entity::Group(group) => Some(group),
        _ => None,
    };
    let mut edges = Vec::new();
    for group in &graph.ir().groups {
        let Some(from) = graph.number(&group.id) else { continue };
        let members = group.members.iter().filter_map(node);
        edges.extend(members.map(|to| Edge { from, to, kind: EdgeKind::Member, label: "member", type_id: None }));
    }
    for policy in &graph.ir().policies {
        let Some(from) = graph.number(&policy.id) else { continue };
        let groups: Vec<_> = policy.groups.iter().filter_map(group).collect();
        let members: FxHashSet<&Text> = groups.iter().flat_map(|group| &group.members).collect();
        let others = policy.targets.iter().filter(|id| !members.contains(id)).filter_map(node);
        let targets = groups.iter().filter_map(|group| graph.number(&group.id)).chain(others);
        edges.extend(targets.map(|to| Edge { from, to, kind: EdgeKind::Applies, label: "applies to", type_id: None }));
    }
    edges
}

fn node_edges<'g>(reader: &Reader<'g>) -> Vec<Edge<'g>> {
    let graph = reader.index();
    let mut edges = Vec::new();
    for (from, node) in nodes(reader) {
        let mut drawn = FxHashSet::default();
        let mut targets = FxHashSet::default();
        let mut add = |id: &str, kind, label: &'g str, type_id: Option<&'g Text>| {
            let Some((to, target)) = graph.node(id).filter(|_| reader.shows(id)) else { return };
            let is_new_target = targets.insert(to);
            let is_part = target.parent.as_ref() == Some(&node.id);
            // A dependency is drawn only where no other edge explains it.
            let is_explained = kind == EdgeKind::Reads && (!is_new_target || is_part);
            if drawn.insert((to, label)) && !is_explained {
                edges.push(Edge { from, to, kind, label, type_id });
            }
        };
        for link in graph.outgoing(from).iter().filter_map(|link| graph.entity(*link)) {
            let Some(Link { requirement, .. }) = link.as_link() else { continue };
            if let Some(target) = reader.target_id(link) {
                add(target, EdgeKind::Relationship, requirement, link.type_id());
            } else {
                for candidate in link.declared_targets() {
                    add(candidate.id, EdgeKind::Candidate, requirement, link.type_id());
                }
            }
        }
        // A node also waits for the candidates that it has not chosen, and reads nothing of them.
        let links = graph.outgoing(from).iter().filter_map(|link| graph.entity(*link));
        let candidates: FxHashSet<&str> = links.flat_map(|link| link.declared_targets()).map(|it| it.id).collect();
        for id in node.depends_on.iter().filter(|id| !candidates.contains(id.as_str())) {
            add(id, EdgeKind::Reads, "reads", None);
        }
        if let Some((parent, _)) = node.parent.as_ref().filter(|id| reader.shows(id)).and_then(|id| graph.node(id)) {
            edges.push(Edge { from: parent, to: from, kind: EdgeKind::Contains, label: "contains", type_id: None });
        }
    }
    edges
}
