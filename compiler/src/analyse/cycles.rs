//! Finds handlers that raise each other's events with nothing to stop them.
//!
//! The graph has a vertex for each handler and then one for each cell, so that an event with many
//! senders and many listeners costs their sum and not their product.

use std::collections::VecDeque;

use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::{EventKind, Expr};

use super::cells::{Cell, CellId, Content, Owner};
use super::{Actor, Analysis, Findings, SHOWN};
use crate::report::at;
use crate::resolve::Graph;

/// An edge that leaves a handler has the `emit` or the write that it stands for.
type Causes<'a> = DiGraph<(), Option<Node<'a>>, u32>;
type Edge<'a> = (u32, u32, Option<Node<'a>>);

/// The edges of a shortest way from `start` back to it, within `members`.
fn shortest_cycle<'g, 'a>(
    causes: &'g Causes<'a>,
    members: &[NodeIndex],
    start: NodeIndex,
) -> Vec<EdgeReference<'g, Option<Node<'a>>>> {
    let mut arrivals: FxHashMap<NodeIndex, Option<_>> = members.iter().map(|member| (*member, None)).collect();
    let mut queue = VecDeque::from([start]);
    while let Some(vertex) = queue.pop_front().filter(|_| arrivals[&start].is_none()) {
        for edge in causes.edges(vertex) {
            if let Some(arrival @ None) = arrivals.get_mut(&edge.target()) {
                *arrival = Some(edge);
                queue.push_back(edge.target());
            }
        }
    }
    let before = |edge: &EdgeReference<'g, _>| arrivals[&edge.source()].filter(|_| edge.source() != start);
    let mut cycle: Vec<_> = std::iter::successors(arrivals[&start], before).collect();
    cycle.reverse();
    cycle
}

/// The counts whose change raises a handler's event, by making instances come and go.
fn counts_behind<'r>(graph: &'r Graph<'_>, actor: &Actor<'r, '_>) -> Vec<&'r Expr> {
    let Owner::Entity(entity) = actor.owner else { return Vec::new() };
    let event = &actor.site.event;
    let own = graph.scaling_of(graph.node_of(entity)).filter(|_| graph.comes_and_goes(entity));
    let mut counts = Vec::from_iter(own.and_then(|scaling| Some(&scaling.count.as_ref()?.expr)));
    match event.kind {
        EventKind::Created | EventKind::Deleted => counts.extend(graph.counts_of_candidates(entity)),
        EventKind::Linked | EventKind::Unlinked if graph.instance(entity).is_some() => {
            let links =
                graph.links_from(entity).filter(|link| event.name.as_deref() == Some(graph.key_of(*link).text()));
            counts.extend(links.flat_map(|link| graph.counts_of_candidates(link)));
        }
        _ => counts.clear(),
    }
    counts
}

impl<'r, 'a> Analysis<'r, 'a> {
    pub(super) fn find_cycles(&mut self, findings: &mut Findings<'a>) {
        let (emits, changes) = self.causes();
        let mut reported = FxHashSet::default();
        self.report_cycles(&Causes::from_edges(&emits), true, &mut reported, findings);
        if !changes.is_empty() {
            self.report_cycles(&Causes::from_edges(emits.iter().chain(&changes)), false, &mut reported, findings);
        }
    }

    /// The edges through `emit`, and those through `changed`. A condition or a failure breaks the way.
    fn causes(&mut self) -> (Vec<Edge<'a>>, Vec<Edge<'a>>) {
        let vertex = |cell: CellId| self.actors.len() as u32 + cell;
        let mut emits = Vec::new();
        let mut changes = Vec::new();
        let mut watched = Vec::new();
        for (actor, id) in self.actors.iter().zip(0..).filter(|(actor, _)| actor.site.condition.is_none()) {
            let site = actor.site;
            match (site.event.kind, &site.event.name, actor.subject) {
                (EventKind::Declared, Some(name), _) => {
                    emits.push((vertex(self.cells.add(Cell::of(actor.owner, Content::Event(name)))), id, None))
                }
                (_, _, Some(subject)) => {
                    changes.push((vertex(subject), id, None));
                    watched.push(subject);
                }
                _ => {
                    let counts = counts_behind(self.graph, actor);
                    let cells: Vec<CellId> =
                        counts.iter().flat_map(|count| self.cells.read_by(count, actor.owner)).collect();
                    if cells.is_empty() {
                        // No handler raises its event.
                        continue;
                    }
                    changes.extend(cells.iter().map(|cell| (vertex(*cell), id, None)));
                    watched.extend(cells);
                }
            }
            for emission in site.effects.emits.iter().filter(|emission| emission.activity < site.action_length) {
                for receiver in &emission.receivers {
                    let owner = self.cells.owner_at(receiver);
                    if self.cells.can_affect(actor.owner, owner) && !matches!(owner, Owner::Service) {
                        let event = self.cells.add(Cell::of(owner, Content::Event(emission.at.text())));
                        emits.push((id, vertex(event), Some(emission.at)));
                    }
                }
            }
            let repeatable = (actor.writes.iter()).filter(|(cell, write)| {
                write.activity < site.action_length && self.cells.immutable_at(*cell).is_none()
            });
            changes.extend(repeatable.map(|(cell, write)| (id, vertex(*cell), Some(write.at))));
        }
        if watched.is_empty() {
            changes.clear();
        }
        let mut followed = FxHashSet::default();
        while let Some(cell) = watched.pop() {
            if followed.insert(cell) {
                let sources = self.cells.sources(cell);
                changes.extend(sources.iter().map(|source| (vertex(*source), vertex(cell), None)));
                watched.extend(sources);
            }
        }
        (emits, changes)
    }

    fn report_cycles(
        &self,
        causes: &Causes<'a>,
        is_endless: bool,
        reported: &mut FxHashSet<Node<'a>>,
        findings: &mut Findings<'a>,
    ) {
        for members in petgraph::algo::kosaraju_scc(causes).into_iter().filter(|members| members.len() > 1) {
            let sites = members.iter().filter_map(|vertex| Some((*vertex, self.actors.get(vertex.index())?.site)));
            // The same handler is chosen in every instance, whatever their order.
            let first = sites.clone().filter(|(_, site)| site.is_declared).min_by_key(|(vertex, site)| {
                let key = site.declared.key;
                (!self.is_editable(site), self.graph.model.scopes.file_of(key), key.range().start, *vertex)
            });
            let is_known = |key| reported.contains(&key);
            let is_reported = match is_endless {
                true => sites.clone().all(|(_, site)| is_known(site.declared.key)),
                false => sites.clone().any(|(_, site)| is_known(site.declared.key)),
            };
            let Some((start, _)) = first.filter(|_| !is_reported) else { continue };
            reported.extend(sites.map(|(_, site)| site.declared.key));
            let cycle = shortest_cycle(causes, &members, start);
            if let Some(cause) = cycle.first().and_then(|edge| *edge.weight()) {
                findings.add(Code::EventCycle, cause, || self.cycle(cause, &cycle).error_if(is_endless));
            }
        }
    }

    fn cycle(&self, cause: Node<'a>, edges: &[EdgeReference<'_, Option<Node<'a>>>]) -> Diagnostic {
        let cell = |vertex: NodeIndex| &self.cells[(vertex.index() - self.actors.len()) as CellId];
        let site = |vertex: NodeIndex| self.actors[vertex.index()].site;
        // A step leads from one handler, through one or more cells, to the next.
        let steps: Vec<_> = edges.chunk_by(|_, next| next.weight().is_none()).collect();
        let first = site(edges[0].source());
        let message = match steps.len() {
            1 => format!("{} raises its own event, with no condition to stop it", first.title()),
            count => format!("{} starts a cycle of {count} handlers, with no condition to stop it", first.title()),
        };
        let mut diagnostic = at(Code::EventCycle, cause, message);
        let mut shown = FxHashSet::default();
        let distinct = steps.iter().zip(1..).filter(|(step, _)| shown.insert(*step[0].weight()));
        for (step, number) in distinct.take(SHOWN) {
            let raised = cell(step[0].target());
            let last = step[step.len() - 1];
            let effect = match raised.member {
                Content::Event(name) => format!("emits `{name}`"),
                _ if step.len() > 2 => {
                    format!("writes `{}`, and so changes `{}`", raised.name(), cell(last.source()).name())
                }
                _ => format!("writes `{}`", raised.name()),
            };
            let from = site(step[0].source());
            let to = site(last.target());
            let text = format!("{number}. `{}` {effect}, which starts `{}`", from.name, to.name);
            diagnostic = match step[0].weight() {
                Some(place) if number > 1 => diagnostic.related(place.span(), text),
                _ => diagnostic.label(text),
            };
        }
        if edges.iter().any(|edge| edge.weight().is_some() && !matches!(cell(edge.target()).member, Content::Event(_)))
        {
            diagnostic = diagnostic.note("it ends only when a write leaves its value as it was");
        }
        diagnostic.help("give a handler in the cycle a `condition` that ends it")
    }
}
