//! Analyses what handlers do to each other: takes the resolved graph with every handler and output
//! mapping, reports second sources of immutable data, races, cycles and dead handlers, and marks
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

use std::sync::Arc;

use cells::{CellId, Cells, Owner};
use rustc_hash::FxHashSet;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic};
pub use secrets::Secrets;

use crate::check::Cursor;
use crate::declare::TypeId;
use crate::resolve::{Goal, Resolver, Site, Write};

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
    graph: &'r Resolver<'a>,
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
    fn new(graph: &'r Resolver<'a>) -> Self {
        let in_use: FxHashSet<TypeId> =
            graph.entities.ids().filter_map(|entity| graph.entities[entity].layout.type_id).collect();
        // A template may override its type's handlers, so the instances speak for a type that has any.
        let has_instances = |this: &Cursor<'a>| match graph.whole(this) {
            Cursor::Sketch(sketch) => sketch.layout.as_ref().is_some_and(|layout| {
                layout.type_id.is_some_and(|id| in_use.contains(&id) && Arc::ptr_eq(layout, &graph.model[id].layout))
            }),
            _ => false,
        };
        let (mut cells, mut actors, mut stores) = (Cells::new(graph), Vec::new(), Vec::new());
        for site in graph.sites.iter().filter(|site| !has_instances(&site.this)) {
            let owner = cells.owner_at(&site.this);
            let subject = site.event.subject.as_ref().and_then(|subject| cells.named_by(subject, owner));
            let writes = site.effects.writes.iter().filter_map(|write| Some((cells.written_by(write, owner)?, write)));
            actors.push(Actor { site, owner, subject, writes: writes.collect() });
        }
        for (this, write) in graph.stores.iter().filter(|(this, _)| !has_instances(this)) {
            let owner = cells.owner_at(this);
            stores.extend(cells.written_by(write, owner).map(|cell| (cell, write)));
        }
        Self { graph, cells, actors, stores }
    }

    /// Whether the user wrote the handler under `handlers`, and so can act on a finding there.
    fn is_editable(&self, site: &Site<'a>) -> bool {
        site.is_declared && !self.graph.model.scopes.is_builtin(site.declared.key)
    }
}

impl Resolver<'_> {
    pub fn analyse(&mut self) {
        if self.sites.is_empty() && self.stores.is_empty() {
            return;
        }
        let (mut analysis, mut findings) = (Analysis::new(self), Findings::default());
        analysis.count_sources(&mut findings);
        if analysis.actors.iter().any(|actor| actor.site.is_declared) {
            analysis.find_lost_updates(&mut findings);
            analysis.find_conflicts(&mut findings);
            analysis.find_cycles(&mut findings);
            analysis.find_dead_handlers(&mut findings);
        }
        let spread = (self.goal == Goal::Compile).then(|| analysis.spread_secrets()).flatten();
        findings.diagnostics.into_iter().for_each(|diagnostic| self.report.add(diagnostic));
        spread.into_iter().for_each(|spread| self.mark_secrets(spread));
    }
}
