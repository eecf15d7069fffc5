//! Analyses what handlers do to each other: takes the resolved graph with every handler and output
//! mapping, reports second sources of immutable data, races, cycles and dead handlers, and says
//! what becomes sensitive at run time.
//!
//! Invariant: one mistake gives one diagnostic, however many instances repeat it, and the work is
//! linear in the size of the handlers in the IR.

mod cells;
mod cycles;
mod dead;
mod immutable;
mod races;
mod secrets;
mod sensitive;

use std::sync::Arc;

use cells::{CellId, Cells, Owner};
use rustc_hash::FxHashSet;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic};
pub use sensitive::Secrets;

use crate::declare::TypeId;
use crate::resolve::Cursor;
use crate::resolve::{Goal, Graph, Resolved, Site, Write};

/// How many handlers or steps one diagnostic shows.
const SHOWN: usize = 12;

/// A handler that takes part in the analysis.
struct Actor<'r, 'a> {
    site: &'r Site<'a>,
    owner: Owner,
    /// What its `changed` listens to.
    subject: Option<CellId>,
    writes: Vec<(CellId, &'r Write<'a>)>,
}

struct Analysis<'r, 'a> {
    resolved: &'r Resolved<'a>,
    graph: &'r Graph<'a>,
    cells: Cells<'r, 'a>,
    actors: Vec<Actor<'r, 'a>>,
    /// The writes of output mappings and workflow steps.
    stores: Vec<(CellId, &'r Write<'a>)>,
}

#[derive(Default)]
struct Findings<'a> {
    diagnostics: Vec<Diagnostic>,
    seen: FxHashSet<(Code, Node<'a>)>,
}

impl<'a> Findings<'a> {
    /// Words the diagnostic only for the first instance that has the mistake.
    fn add(&mut self, code: Code, at: Node<'a>, word: impl FnOnce() -> Diagnostic) {
        if self.seen.insert((code, at)) {
            self.diagnostics.push(word());
        }
    }
}

impl<'r, 'a> Analysis<'r, 'a> {
    fn new(resolved: &'r Resolved<'a>) -> Self {
        let graph = resolved.graph();
        let in_use: FxHashSet<TypeId> =
            graph.entities.ids().filter_map(|entity| graph.entities[entity].layout.type_id).collect();
        // A template may override its type's handlers, so the instances speak for a type that has any.
        let has_instances = |this: &Cursor<'a>| match graph.whole(this) {
            Cursor::Sketch(sketch) => sketch.layout.as_ref().is_some_and(|layout| {
                layout.type_id.is_some_and(|id| in_use.contains(&id) && Arc::ptr_eq(layout, &graph.model[id].layout))
            }),
            _ => false,
        };
        let mut cells = Cells::new(graph);
        let mut actors = Vec::new();
        let mut stores = Vec::new();
        for site in resolved.actions.sites.iter().filter(|site| !has_instances(&site.this)) {
            let owner = cells.owner_at(&site.this);
            let subject = site.event.subject.as_ref().and_then(|subject| cells.named_by(subject, owner));
            let writes = site.effects.writes.iter().filter_map(|write| Some((cells.written_by(write, owner)?, write)));
            actors.push(Actor { site, owner, subject, writes: writes.collect() });
        }
        for (this, write) in resolved.actions.stores.iter().filter(|(this, _)| !has_instances(this)) {
            let owner = cells.owner_at(this);
            stores.extend(cells.written_by(write, owner).map(|cell| (cell, write)));
        }
        Self { resolved, graph, cells, actors, stores }
    }

    /// Whether the user wrote the handler under `handlers`, and so can act on a finding there.
    fn is_editable(&self, site: &Site<'a>) -> bool {
        site.is_declared && !self.graph.model.scopes.is_builtin(site.declared.key)
    }
}

#[derive(Default)]
pub struct Analysed {
    pub diagnostics: Vec<Diagnostic>,
    /// Only a compilation needs them, so a check leaves this empty.
    pub secrets: Secrets,
}

pub fn analyse(resolved: &Resolved<'_>) -> Analysed {
    let nothing_acts = resolved.actions.sites.is_empty() && resolved.actions.stores.is_empty();
    if nothing_acts || !resolved.is_whole {
        return Analysed::default();
    }
    let mut analysis = Analysis::new(resolved);
    let mut findings = Findings::default();
    analysis.count_sources(&mut findings);
    if analysis.actors.iter().any(|actor| actor.site.is_declared) {
        analysis.find_lost_updates(&mut findings);
        analysis.find_conflicts(&mut findings);
        analysis.find_cycles(&mut findings);
        analysis.find_dead_handlers(&mut findings);
    }
    let secrets = match resolved.request.goal {
        Goal::Check => Secrets::default(),
        Goal::Compile => analysis.spread_secrets(),
    };
    Analysed { diagnostics: findings.diagnostics, secrets }
}
