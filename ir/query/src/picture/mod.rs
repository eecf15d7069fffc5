//! Draws a graph: as DOT, as Mermaid, or as one HTML page that needs no network.
//!
//! Invariants: the same graph gives the same bytes, and users' text stays text in every format.

mod layout;
mod page;
mod text;

use rustc_hash::FxHashSet;
use serde::Serialize;

pub use page::html;
pub use text::{dot, mermaid};

use crate::{Entity, Reader};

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
}

/// From a node to one that it needs, by their positions in the document.
struct Edge<'g> {
    from: usize,
    to: usize,
    kind: EdgeKind,
    label: &'g str,
}

fn edges<'g>(reader: &Reader<'g>) -> Vec<Edge<'g>> {
    let (graph, ir) = (reader.graph(), reader.graph().ir());
    let mut edges = Vec::new();
    for (from, node) in ir.nodes.iter().enumerate() {
        let (mut drawn, mut targets) = (FxHashSet::default(), FxHashSet::default());
        let mut add = |id: &str, kind, label: &'g str| {
            let Some(to) = graph.node_position(id) else { return };
            let is_new_target = targets.insert(to);
            let is_part = ir.nodes[to].parent.as_ref() == Some(&node.id);
            if drawn.insert((to, label)) && (kind != EdgeKind::Reads || is_new_target && !is_part) {
                edges.push(Edge { from, to, kind, label });
            }
        };
        for link in graph.outgoing(from) {
            let requirement = graph.requirement(*link).0;
            match (reader.target(*link), *link) {
                (Some((target, _)), _) => add(target, EdgeKind::Relationship, requirement),
                (None, Entity::Open(at)) => {
                    ir.open_requirements[at]
                        .candidates
                        .iter()
                        .for_each(|it| add(&it.node, EdgeKind::Candidate, requirement));
                }
                _ => {}
            }
        }
        node.depends_on.iter().for_each(|id| add(id, EdgeKind::Reads, "reads"));
        if let Some(parent) = node.parent.as_ref().and_then(|id| graph.node_position(id)) {
            edges.push(Edge { from: parent, to: from, kind: EdgeKind::Contains, label: "contains" });
        }
    }
    edges
}
