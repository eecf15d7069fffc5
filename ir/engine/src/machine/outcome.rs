//! Ends an update. An entity whose step did not succeed gets its old definition back, so the next plan takes up
//! what is left.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::Text;
use scarpia_ir::internal::Topology;

use super::propagate::Wave;
use super::update::Update;
use super::{Fault, Machine, Waiting};
use crate::graph::{CellGraph, CellKind, EntityId, Instance, Rule, Standing};
use crate::plan::Op;

/// An entity that an update leaves, and where its values come from.
struct Kept {
    instance: Instance,
    /// The entity of the graph in between that has its attributes. `None` if it was not created.
    present: Option<EntityId>,
    /// If it gets its old definition back: the entity that it was before the update.
    earlier: Option<EntityId>,
}

impl Kept {
    fn unchanged(instance: &Instance, present: Option<EntityId>) -> Self {
        Self { instance: instance.clone(), present, earlier: None }
    }
}

/// An entity that was bound to a present instance stays bound to it when that retires or goes.
fn rebind(kept: &mut [Kept], update: &Update, between: &CellGraph) {
    let restored: FxHashSet<EntityId> =
        kept.iter().filter(|it| !it.instance.is_old()).filter_map(|it| it.present).collect();
    let was_present =
        |at: EntityId| update.predecessor[at].is_some_and(|it| !update.before.graph.entities[it].is_old());
    let left =
        between.entities.iter().zip(0..).filter(|(it, at)| it.is_old() && was_present(*at) && !restored.contains(at));
    let keys: FxHashMap<&Text, &Text> = left.map(|(it, _)| (&it.id, it.state_key())).collect();
    for progress in kept.iter_mut().filter_map(|it| it.instance.progress.as_mut()) {
        for (_, key) in Arc::make_mut(progress).bound.iter_mut() {
            *key = keys.get(key).map_or(&*key, |it| it).clone();
        }
    }
}

impl Machine {
    /// Whether the graph in between has something that the update does not leave.
    pub(super) fn needs_new_graph(&self, update: &Update) -> bool {
        !update.due.is_empty() || !self.graph.behind.is_empty()
    }

    /// Builds the graph that the update has really left.
    pub(super) fn leave(&mut self, update: &Update) -> Result<(), Fault> {
        let between = self.graph.clone();
        let before = &update.before;
        let is_lingering = |at: &EntityId| between.entities[*at].is_old() && update.due.contains_key(at);
        let mut lingering: FxHashMap<Option<EntityId>, EntityId> =
            (0..between.entities.len()).filter(is_lingering).map(|at| (update.predecessor[at], at)).collect();
        let mut kept: Vec<Kept> = Vec::new();
        for (at, entity) in between.entities.iter().enumerate().filter(|(_, it)| !it.is_old()) {
            let earlier = update.predecessor[at].filter(|it| before.exists(*it));
            let outdated = |earlier: EntityId, present: EntityId| Kept {
                instance: Instance {
                    id: entity.id.clone(),
                    standing: Standing::Outdated,
                    former_id: entity.former_id.clone(),
                    ..before.graph.entities[earlier].clone()
                },
                present: Some(present),
                earlier: Some(earlier),
            };
            // A relationship stays with the old instance of an end that has been replaced.
            let mut ends = between.source(at).into_iter().chain(between.possible_nodes(at));
            let has_new_end = ends.any(|end| update.prepared.contains(&end) && !update.due.contains_key(&end));
            kept.push(match (update.due.get(&at), earlier) {
                (None, _) => Kept::unchanged(entity, Some(at)),
                (Some(Op::Update), Some(earlier)) => outdated(earlier, at),
                (Some(_), Some(earlier)) if !has_new_end && let Some(old) = lingering.remove(&Some(earlier)) => {
                    outdated(earlier, old)
                }
                (Some(_), _) => Kept::unchanged(entity, None),
            });
        }
        let rest: BTreeSet<EntityId> = lingering.into_values().collect();
        kept.extend(rest.into_iter().map(|at| Kept::unchanged(&between.entities[at], Some(at))));
        rebind(&mut kept, update, &between);

        let now = self.moment();
        let carried = |graph: &CellGraph, cell: usize| {
            let Kept { present, earlier, .. } = kept[graph.cells[cell].owner];
            let is_defined = matches!(graph.cells[cell].key.member, CellKind::Property | CellKind::Artifact);
            let from_before = || before.counterpart(earlier?, graph, cell);
            if is_defined && earlier.is_some() {
                from_before()
            } else {
                now.fitting_counterpart(update, present?, graph, cell).or_else(from_before)
            }
        };
        self.switch(
            CellGraph::new(between.revision.clone(), kept.iter().map(|it| it.instance.clone()).collect()),
            carried,
        )?;
        let graph = self.graph.clone();
        self.waiting =
            (0..kept.len()).filter(|at| kept[*at].earlier.is_some()).map(|at| (at, Waiting::Behind)).collect();
        let mut wave = Wave::default();
        for (cell, definition) in graph.cells.iter().enumerate() {
            let is_constant = matches!(&definition.rule, Rule::Live(expr) if expr.as_literal().is_some());
            if !is_constant || kept[definition.owner].present.is_none() {
                self.refresh(&mut wave, cell);
            }
        }
        self.conclude(wave, update.cause)
    }
}
