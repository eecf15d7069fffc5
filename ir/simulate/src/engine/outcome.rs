//! Ends an update. An entity whose step did not succeed gets its old definition back, so the next plan takes up
//! what is left.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::Text;
use scarpia_plan::Op;

use super::propagate::Wave;
use super::update::Update;
use super::{Fault, Waiting, World};
use crate::graph::{Entity, EntityId, Graph, Member, Rule, Standing};
use crate::trace::Cause;

/// An entity that an update leaves, with the one that has its attributes, and the one of the world before that has
/// the rest.
type Kept = (Entity, Option<EntityId>, Option<EntityId>);

/// An entity that was bound to a present instance stays bound to it when that retires or goes.
fn rebind(kept: &mut [Kept], update: &Update, between: &Graph) {
    let restored: FxHashSet<EntityId> = kept.iter().filter(|it| !it.0.is_old()).filter_map(|it| it.1).collect();
    let was_present =
        |at: EntityId| update.predecessor[at].is_some_and(|it| !update.before.graph.entities[it].is_old());
    let left =
        between.entities.iter().zip(0..).filter(|(it, at)| it.is_old() && was_present(*at) && !restored.contains(at));
    let keys: FxHashMap<&Text, &Text> = left.map(|(it, _)| (&it.id, it.state_key())).collect();
    for progress in kept.iter_mut().filter_map(|it| it.0.progress.as_mut()) {
        for (_, key) in Arc::make_mut(progress).bound.iter_mut() {
            *key = keys.get(key).map_or(&*key, |it| it).clone();
        }
    }
}

impl World {
    /// Builds the graph that the update has really left.
    pub(super) fn leave(&mut self, update: &Update, cause: Cause) -> Result<(), Fault> {
        let (between, before) = (self.graph.clone(), &update.before);
        let is_lingering = |at: &EntityId| between.entities[*at].is_old() && update.due.contains_key(at);
        let mut lingering: FxHashMap<Option<EntityId>, EntityId> =
            (0..between.entities.len()).filter(is_lingering).map(|at| (update.predecessor[at], at)).collect();
        if update.due.is_empty() && between.behind.is_empty() {
            return Ok(());
        }
        let mut kept: Vec<Kept> = Vec::new();
        for (at, entity) in between.entities.iter().enumerate().filter(|(_, it)| !it.is_old()) {
            let earlier = update.predecessor[at].filter(|it| before.exists(*it));
            let outdated = |it: EntityId| Entity {
                id: entity.id.clone(),
                standing: Standing::Outdated,
                ..before.graph.entities[it].clone()
            };
            // A relationship stays with the old instance of an end that has been replaced.
            let mut ends =
                between.source(at).into_iter().chain(between.possible_targets(at).into_iter().filter_map(|it| it.node));
            let has_new_end = ends.any(|end| update.prepared.contains(&end) && !update.due.contains_key(&end));
            kept.push(match (update.due.get(&at), earlier) {
                (None, _) => (entity.clone(), Some(at), None),
                (Some(Op::Update), Some(earlier)) => (outdated(earlier), Some(at), Some(earlier)),
                (Some(_), Some(earlier)) if !has_new_end && let Some(old) = lingering.remove(&Some(earlier)) => {
                    (outdated(earlier), Some(old), Some(earlier))
                }
                (Some(_), _) => (entity.clone(), None, None),
            });
        }
        let rest: BTreeSet<EntityId> = lingering.into_values().collect();
        kept.extend(rest.into_iter().map(|at| (between.entities[at].clone(), Some(at), None)));
        rebind(&mut kept, update, &between);

        let now = self.untraced_copy();
        let carried = |graph: &Graph, cell: usize| {
            let (_, present, earlier) = kept[graph.cells[cell].owner];
            let is_defined = matches!(graph.cells[cell].key.member, Member::Property | Member::Artifact);
            let from_before = || before.counterpart(earlier?, graph, cell);
            if is_defined && earlier.is_some() {
                from_before()
            } else {
                now.fitting_counterpart(update, present?, graph, cell).or_else(from_before)
            }
        };
        self.switch(Graph::new(between.revision.clone(), kept.iter().map(|it| it.0.clone()).collect()), carried)?;
        let graph = self.graph.clone();
        self.waiting = (0..kept.len()).filter(|at| kept[*at].2.is_some()).map(|at| (at, Waiting::Behind)).collect();
        let mut wave = Wave::default();
        for (cell, definition) in graph.cells.iter().enumerate() {
            let is_constant = matches!(&definition.rule, Rule::Live(expr) if expr.as_literal().is_some());
            if !is_constant || kept[definition.owner].1.is_none() {
                self.refresh(&mut wave, cell);
            }
        }
        self.conclude(wave, cause)?;
        self.waiting.clear();
        Ok(())
    }
}
