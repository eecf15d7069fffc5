//! Orders the nodes so that each comes after all that it depends on.
//!
//! To break a cycle, the candidates of open requirements are dropped first and reads next, both silently; then
//! relationships, hosting last, with a warning.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use scarpia_grammar::Code;
use scarpia_ir::Expr;

use super::Graph;
use super::entity::{EntityId, Place};
use super::slots::parts;
use crate::report::{Report, at};

/// `from` depends on `to`, because of the entity `cause`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    from: u32,
    to: u32,
    cause: EntityId,
}

pub struct Order {
    pub nodes: Vec<EntityId>,
    /// For each of `nodes`: the positions in it of what it depends on.
    pub dependencies: Vec<Vec<u32>>,
}

/// For each node, the nodes that depend on it.
struct Dependents {
    starts: Vec<u32>,
    nodes: Vec<u32>,
}

impl Dependents {
    fn new(count: usize, edges: &[Edge]) -> Self {
        let mut starts = vec![0; count + 1];
        for edge in edges {
            starts[edge.to as usize] += 1;
        }
        for node in 1..=count {
            starts[node] += starts[node - 1];
        }
        let mut nodes = vec![0; edges.len()];
        for edge in edges {
            starts[edge.to as usize] -= 1;
            nodes[starts[edge.to as usize] as usize] = edge.from;
        }
        Self { starts, nodes }
    }

    fn of(&self, node: u32) -> &[u32] {
        &self.nodes[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

/// Lowest number first among those that are ready. When none is, the lowest that only `soft` edges hold back.
fn sorted(count: usize, hard: &[Edge], soft: &[Edge]) -> Vec<u32> {
    let dependents = [Dependents::new(count, hard), Dependents::new(count, soft)];
    let mut waiting = vec![[0_u32; 2]; count];
    for (edge, kind) in hard.iter().map(|edge| (edge, 0)).chain(soft.iter().map(|edge| (edge, 1))) {
        waiting[edge.from as usize][kind] += 1;
    }
    let entry = |waiting: [u32; 2], node: u32| (waiting[0] == 0).then_some(Reverse((waiting[1] > 0, node)));
    let mut ready: BinaryHeap<_> = (0..count as u32).filter_map(|node| entry(waiting[node as usize], node)).collect();
    let mut order = Vec::with_capacity(count);
    let mut is_placed = vec![false; count];
    while let Some(Reverse((_, node))) = ready.pop() {
        if !std::mem::replace(&mut is_placed[node as usize], true) {
            order.push(node);
            for (kind, dependent) in
                (0..2).flat_map(|kind| dependents[kind].of(node).iter().map(move |dependent| (kind, *dependent)))
            {
                waiting[dependent as usize][kind] -= 1;
                ready.extend(
                    entry(waiting[dependent as usize], dependent).filter(|_| waiting[dependent as usize][kind] == 0),
                );
            }
        }
    }
    order
}

fn positions(order: &[u32]) -> Vec<u32> {
    let mut positions = vec![0; order.len()];
    for (node, position) in order.iter().zip(0..) {
        positions[*node as usize] = position;
    }
    positions
}

/// Adds to `kept`, which has no cycle, all of `new` that close none. Returns the rest.
fn add_acyclic(count: usize, kept: &mut Vec<Edge>, new: Vec<Edge>) -> Vec<Edge> {
    let before = kept.len();
    kept.extend(&new);
    if new.is_empty() || sorted(count, kept, &[]).len() == count {
        return Vec::new();
    }
    let mut graph = petgraph::graph::DiGraph::<(), (), u32>::from_edges(kept.iter().map(|edge| (edge.from, edge.to)));
    for _ in graph.node_count()..count {
        graph.add_node(());
    }
    let mut component = vec![0; count];
    for (members, number) in petgraph::algo::kosaraju_scc(&graph).into_iter().zip(0..) {
        for member in members {
            component[member.index()] = number;
        }
    }
    kept.truncate(before);
    let (doubtful, safe): (Vec<Edge>, Vec<Edge>) =
        new.into_iter().partition(|edge| component[edge.from as usize] == component[edge.to as usize]);
    kept.extend(safe);
    let position = positions(&sorted(count, kept, &doubtful));
    let (forward, dropped): (Vec<Edge>, Vec<Edge>) =
        doubtful.into_iter().partition(|edge| position[edge.to as usize] < position[edge.from as usize]);
    kept.extend(forward);
    dropped
}

/// The nodes in order, and for each the positions in that order of what it depends on.
fn ordered(count: usize, edges: &[Edge]) -> (Vec<u32>, Vec<Vec<u32>>) {
    let order = sorted(count, edges, &[]);
    let position = positions(&order);
    let mut dependencies = vec![Vec::new(); count];
    for edge in edges {
        dependencies[position[edge.from as usize] as usize].push(position[edge.to as usize]);
    }
    for list in &mut dependencies {
        list.sort_unstable();
        list.dedup();
    }
    (order, dependencies)
}

/// Orders numbered nodes by pairs of a node and what it depends on. To break a cycle, a later tier gives way.
pub fn order_by_tiers(count: usize, tiers: impl IntoIterator<Item = Vec<(u32, u32)>>) -> (Vec<u32>, Vec<Vec<u32>>) {
    let mut edges = Vec::new();
    for tier in tiers {
        let pairs = tier.into_iter().filter(|(from, to)| from != to);
        add_acyclic(count, &mut edges, pairs.map(|(from, to)| Edge { from, to, cause: EntityId(from) }).collect());
    }
    ordered(count, &edges)
}

impl Graph<'_> {
    /// The real nodes by name, and the number in that list of each entity.
    fn numbered_nodes(&self) -> (Vec<EntityId>, Vec<u32>) {
        let nodes = self
            .entities
            .ids()
            .filter(|entity| self.instance(*entity).is_some() && !self.entities[*entity].is_phantom());
        let mut keyed: Vec<(&str, EntityId)> = nodes.map(|node| (self.key_of(node).text(), node)).collect();
        keyed.sort_unstable();
        let mut numbers = vec![u32::MAX; self.entities.len()];
        for ((_, node), number) in keyed.iter().zip(0..) {
            numbers[node.0 as usize] = number;
        }
        (keyed.into_iter().map(|(_, node)| node).collect(), numbers)
    }

    fn relationship_edges(&self, number: impl Fn(EntityId) -> u32) -> impl Iterator<Item = Edge> {
        let links = self
            .entities
            .ids()
            .filter(|entity| !self.entities[*entity].is_phantom())
            .filter_map(|cause| Some((cause, self.as_link(cause)?)));
        links.filter_map(move |(cause, link)| {
            Some(Edge { from: number(link.source), to: number(link.target?.entity), cause })
        })
    }

    /// From each node to the candidates of which it must have one: those that would host it, and then the others.
    fn candidate_edges(&self, numbers: &[u32]) -> [Vec<Edge>; 2] {
        let mut hosts = Vec::new();
        let mut others = Vec::new();
        for cause in self.entities.ids().filter(|entity| !self.entities[*entity].is_phantom()) {
            let Some(link) = self.as_link(cause).filter(|link| link.target.is_none()) else { continue };
            let Some(open) = link.open.as_ref().filter(|_| !self.assignments[link.assignment as usize].is_optional)
            else {
                continue;
            };
            let from = numbers[link.source.0 as usize];
            let edges =
                open.candidates.iter().map(|candidate| Edge { from, to: numbers[candidate.entity.0 as usize], cause });
            let tier = if self.is_hosting(link.assignment) { &mut hosts } else { &mut others };
            tier.extend(edges.filter(|edge| edge.from != edge.to && edge.from != u32::MAX && edge.to != u32::MAX));
        }
        [hosts, others]
    }

    /// The relationship edges that close no cycle, and those that do.
    fn break_cycles(&self, count: usize, numbers: &[u32]) -> (Vec<Edge>, Vec<Edge>) {
        let all: Vec<Edge> =
            self.relationship_edges(|node| numbers[node.0 as usize]).filter(|edge| edge.from != edge.to).collect();
        if sorted(count, &all, &[]).len() == count {
            return (all, Vec::new());
        }
        let (hosting, others) = all.into_iter().partition(|edge| self.is_hosting(self.link(edge.cause).assignment));
        let mut kept = Vec::new();
        let dropped = [hosting, others].into_iter().flat_map(|edges| add_acyclic(count, &mut kept, edges)).collect();
        (kept, dropped)
    }

    pub fn report_dependency_cycles(&self, report: &mut Report<'_>) {
        // Most services name each target before its source, and that order proves that there is no cycle.
        if self.relationship_edges(|node| node.0).all(|edge| edge.to < edge.from) {
            return;
        }
        for edge in self.relationship_edges(|node| node.0).filter(|edge| edge.from == edge.to) {
            let message = format!("`{}` requires itself", self.key_of(EntityId(edge.from)).text());
            report.add(at(Code::DependencyCycle, self.key_of(edge.cause), message));
        }
        let (nodes, numbers) = self.numbered_nodes();
        for edge in self.break_cycles(nodes.len(), &numbers).1 {
            let source = self.key_of(nodes[edge.from as usize]);
            let target = self.key_of(nodes[edge.to as usize]);
            let diagnostic = at(
                Code::DependencyCycle,
                self.key_of(edge.cause),
                format!("`{}` requires `{}`, which in turn depends on it", source.text(), target.text()),
            )
            .related(target.span(), format!("`{}` is declared here", target.text()))
            .note(format!(
                "the relationship stays, but `{}` does not wait for `{}`",
                source.text(),
                target.text()
            ));
            report.add(diagnostic);
        }
    }

    pub fn order(&self) -> Order {
        let (nodes, numbers) = self.numbered_nodes();
        let (mut edges, _) = self.break_cycles(nodes.len(), &numbers);
        let number = |entity: EntityId| numbers[self.as_link(entity).map_or(entity, |link| link.source).0 as usize];
        let mut reads = Vec::new();
        for cause in self.entities.ids().filter(|entity| !self.referenced.is_empty() && number(*entity) != u32::MAX) {
            let entity = &self.entities[cause];
            let properties = parts(&entity.layout)
                .flat_map(|(part, own)| self.values_of(Place { entity: cause, part }).take(own.properties.len()))
                .flatten()
                .map(|typed| &typed.expr);
            let operations = entity
                .behavior
                .iter()
                .flat_map(|behavior| behavior.interfaces.values())
                .flat_map(|interface| interface.operations.values());
            let inputs =
                operations.flat_map(|operation| operation.inputs.values()).filter_map(|slot| slot.expr.as_ref());
            let read = properties
                .chain(inputs)
                .flat_map(Expr::refs)
                .filter_map(|reference| self.referenced.get(reference.entity.as_ref()?));
            reads.extend(
                read.map(|other| Edge { from: number(cause), to: number(*other), cause })
                    .filter(|edge| edge.from != edge.to && edge.to != u32::MAX),
            );
        }
        add_acyclic(nodes.len(), &mut edges, reads);
        for candidates in self.candidate_edges(&numbers) {
            add_acyclic(nodes.len(), &mut edges, candidates);
        }
        let (order, dependencies) = ordered(nodes.len(), &edges);
        Order { nodes: order.into_iter().map(|node| nodes[node as usize]).collect(), dependencies }
    }
}
