//! Instances that come and go with a count.
//!
//! An instance appears or vanishes within the write that changes the count. Its lifecycle operations and its events
//! follow as runs in the queue. Invariant: every cell of an instance that does not exist is unset.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::internal::Topology;
use scarpia_ir::{Activity, Text, Value};

use super::propagate::Wave;
use super::task::Access;
use super::{Machine, Task, Waiting};
use crate::datum::{Datum, Fields};
use crate::graph::{CellId, EntityId, Purpose, Signal, target_in};
use crate::trace::Cause;

/// What the cells of a node and of its links held when it went. The runs that it still has to do read these.
pub(crate) type LastValues = BTreeMap<CellId, Datum>;

/// What `CellKind::Unfinished` holds until the creation begins. It then holds the operations that have succeeded.
const NOT_BEGUN: Value = Value::Bool(false);

/// What the counts have changed in one wave.
pub(super) struct Scaling {
    /// The nodes that have come or gone, and their links.
    pub entities: FxHashSet<EntityId>,
    /// The nodes that have gone, the lowest index first.
    pub gone: Vec<(EntityId, Arc<LastValues>)>,
}

impl Machine {
    /// Whether a count leaves the entity out at present.
    pub(crate) fn is_absent(&self, entity: EntityId) -> bool {
        self.graph.comes_and_goes(entity)
            && !self.exists(entity)
            && self.waiting.get(&entity) != Some(&Waiting::Creating)
    }

    /// Makes a node and its relationships exist, with their first values, or takes them away, as its count says.
    pub(super) fn follow_count(&mut self, wave: &mut Wave, node: EntityId) {
        let graph = self.graph.clone();
        let Some(wanted) = graph.wanted(node) else { return };
        let is_wanted = self.store.get(wanted).value == Value::Bool(true);
        if is_wanted == self.exists(node) {
            return;
        }
        wave.scaled.insert(node);
        let presence = if is_wanted { Datum::plain(true) } else { Datum::default() };
        for entity in graph.with_links(node).filter(|entity| graph.comes_and_goes(*entity)) {
            self.put(wave, graph.presence(entity), presence.clone());
            graph.cells_in(entity).filter(|cell| *cell != wanted).for_each(|cell| self.reset(wave, cell));
        }
    }

    /// How far the creation of an instance has come, as a snapshot says it, unless it is finished.
    pub(super) fn creating(&self, entity: EntityId) -> Option<Vec<Text>> {
        let value = &self.store.get(self.graph.unfinished(entity)?).value;
        (!value.is_null()).then(|| value.as_list().unwrap_or_default().iter().map(Value::to_text).collect())
    }

    pub(super) fn set_creating(&mut self, entity: EntityId, value: Value) {
        if let Some(cell) = self.graph.unfinished(entity) {
            self.store.set(cell, Datum::plain(value));
        }
    }

    /// Queues the creation of the nodes that a wave has added. The caller announces the deletions, after all else.
    pub(super) fn begin_scaling(&mut self, wave: &Wave, cause: Cause) -> Scaling {
        let graph = self.graph.clone();
        let mut nodes: Vec<EntityId> = wave.scaled.iter().copied().collect();
        nodes.retain(|node| {
            wave.old.get(&graph.presence(*node)).is_some_and(|old| old.value.is_null() == self.exists(*node))
        });
        let (come, gone): (Vec<EntityId>, Vec<EntityId>) = nodes.iter().partition(|node| self.exists(**node));
        let mut last = FxHashMap::default();
        for &node in &gone {
            let cells = graph.with_links(node).flat_map(|entity| graph.cells_in(entity));
            let value = |cell| (cell, wave.old.get(&cell).unwrap_or_else(|| self.store.get(cell)).clone());
            let values = Arc::new(cells.map(value).collect::<LastValues>());
            last.extend(graph.with_links(node).map(|entity| (entity, values.clone())));
        }
        self.detach_runs(&last);
        let first = self.burst.len();
        for node in come {
            graph.with_links(node).for_each(|entity| self.set_creating(entity, NOT_BEGUN));
            self.start_routine(node, Purpose::Create, cause);
        }
        self.burst[first..].iter_mut().for_each(|task| task.is_immediate = true);
        Scaling {
            entities: nodes.into_iter().flat_map(|node| graph.with_links(node)).collect(),
            gone: gone.into_iter().map(|node| (node, last[&node].clone())).collect(),
        }
    }

    fn start_routine(&mut self, node: EntityId, purpose: Purpose, cause: Cause) {
        if let Some(routine) = self.graph.routine(node, purpose) {
            self.trigger(routine, &Fields::default(), cause);
        }
    }

    /// The unfinished runs of entities that have gone keep to those, even if the count brings others in their place.
    /// A creation that has not begun, and a run that waits for its batch, are dropped.
    fn detach_runs(&mut self, last: &FxHashMap<EntityId, Arc<LastValues>>) {
        if last.is_empty() {
            return;
        }
        let graph = self.graph.clone();
        let values_for = |task: &Task| last.get(&graph.handlers[task.handler].owner).filter(|_| task.last.is_none());
        self.queue.retain_mut(|task| {
            let listener = &graph.handlers[task.handler];
            let Some(values) = values_for(task) else { return true };
            Arc::make_mut(task).last = Some(values.clone());
            let has_begun = graph.unfinished(listener.owner).is_some_and(|cell| values[&cell].value != NOT_BEGUN);
            listener.purpose() != Some(Purpose::Create) || has_begun
        });
        for task in self.flights.tasks_mut() {
            if let Some(values) = values_for(task) {
                task.last = Some(values.clone());
            }
        }
        for rollout in &mut self.rollouts {
            rollout.gone.extend(last.keys());
        }
    }

    /// The events of a deletion come before its operations. Nobody hears of an instance that was never `created`.
    pub(super) fn announce_deletion(&mut self, node: EntityId, last: &Arc<LastValues>, cause: Cause) {
        let graph = self.graph.clone();
        let progress = graph.unfinished(node).map(|cell| last[&cell].value.clone()).unwrap_or_default();
        graph.with_links(node).for_each(|entity| self.set_creating(entity, Value::Null));
        let first = self.burst.len();
        if progress.is_null() {
            for &link in graph.links().by_requirement(node) {
                let presence = &last[&graph.presence(link)].value;
                let target = target_in(presence).map(|it| Text::from(it.id)).or_else(|| self.target(link));
                let Some((target, definition)) = target.zip(graph.entities[link].link()) else { continue };
                if !presence.is_null() {
                    self.raise(link, &Signal::Deleted, &Fields::default(), cause);
                    let payload = [("target", Datum::plain(target))].into_iter().collect();
                    self.deliver(node, Some(node), &Signal::Unlinked(definition.requirement.clone()), &payload, cause);
                }
            }
            self.raise(node, &Signal::Deleted, &Fields::default(), cause);
        }
        if progress != NOT_BEGUN {
            self.start_routine(node, Purpose::Delete, cause);
        }
        for task in &mut self.burst[first..] {
            task.last = Some(last.clone());
            task.is_immediate = true;
        }
    }

    /// Notes that the first `count` operations of a creation have succeeded.
    pub(super) fn note_progress(&mut self, task: &Task, count: usize) {
        let graph = self.graph.clone();
        let listener = &graph.handlers[task.handler];
        let Some(routine) = listener.routine.as_ref().filter(|it| it.purpose == Purpose::Create && task.last.is_none())
        else {
            return;
        };
        for entity in graph.with_links(listener.owner) {
            let done = routine.handler.action.iter().zip(&routine.subjects).take(count);
            let labels = done.filter_map(|(activity, subject)| match activity {
                Activity::CallOperation(call) if *subject == entity => {
                    Some(Value::from(format!("{}.{}", call.interface, call.operation).as_str()))
                }
                _ => None,
            });
            self.set_creating(entity, labels.collect());
        }
    }

    /// The events of a creation come right after its operations, and so before others hear of the instance.
    pub(super) fn finish_creation(&mut self, task: &Task) {
        let graph = self.graph.clone();
        let listener = &graph.handlers[task.handler];
        if listener.purpose() != Some(Purpose::Create) || task.last.is_some() {
            return;
        }
        for entity in graph.with_links(listener.owner) {
            self.set_creating(entity, Value::Null);
            self.raise_created(entity, task.cause);
        }
        for run in &mut self.burst {
            run.is_immediate = true;
            run.stage = task.stage;
        }
        let queued = self.queue.len();
        self.flush(Some(task));
        let begun = self.queue.iter().take_while(|it| it.next != Access::Start).count();
        for run in self.queue.split_off(queued).into_iter().rev() {
            self.queue.insert(begun, run);
        }
    }
}
