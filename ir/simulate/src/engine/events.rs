//! Raises events, queues their handlers, and spreads those of one action over the batches of a rollout.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use scarpia_ir::{Text, Value};

use super::propagate::Wave;
use super::store::{fingerprint, sum};
use super::{Task, Waiting, World};
use crate::datum::{Datum, Fields};
use crate::graph::{CellId, EntityId, HandlerId, Member, Signal, Target};
use crate::trace::{Cause, Change, What};

/// The runs that one action triggered on more instances of a template than one batch holds.
#[derive(Clone)]
pub(super) struct Rollout {
    pub id: u64,
    template: Text,
    rule: Arc<scarpia_ir::Rollout>,
    /// By instance, in the order of their indexes.
    runs: Arc<[Vec<Arc<Task>>]>,
    /// How many instances have been released.
    released: usize,
    due_ms: u64,
    pub failed: BTreeSet<EntityId>,
    /// Of all its runs, released or not.
    content: std::sync::OnceLock<u128>,
}

impl Rollout {
    fn batch(&self) -> usize {
        usize::try_from(self.rule.batch).unwrap_or(usize::MAX).max(1)
    }

    pub fn fingerprint(&self) -> u128 {
        let content = self.content.get_or_init(|| sum(self.runs.iter().flatten().map(|task| task.fingerprint())));
        fingerprint((content, self.released, self.due_ms, &self.failed))
    }
}

/// An artifact has changed if its version has, or its digest where both are known.
fn is_new_artifact(old: &Value, new: &Value) -> bool {
    let field = |artifact: &Value, name| artifact.as_map().and_then(|fields| fields.get(name)).cloned();
    old.is_null() != new.is_null()
        || field(old, "version") != field(new, "version")
        || field(old, "digest").zip(field(new, "digest")).is_some_and(|(old, new)| old != new)
}

impl World {
    /// Raises an event on one entity. One that nobody sent is recorded only if a handler listens.
    pub(crate) fn raise(&mut self, entity: EntityId, signal: &Signal, payload: &Fields, cause: Cause) {
        let graph = self.graph.clone();
        let is_unborn = self.waiting.get(&entity) == Some(&Waiting::Unborn);
        let receiver = if is_unborn { graph.old(&graph.entities[entity].id) } else { Some(entity) };
        let is_there = |receiver: &EntityId| self.exists(*receiver) || *signal == Signal::Deleted;
        let handlers = receiver.filter(is_there).map_or(&[][..], |receiver| graph.on_signal(receiver, signal));
        let (event, subject) = match signal {
            Signal::Named(name) => (name.clone(), None),
            _ if handlers.is_empty() => return,
            Signal::Created => ("created".into(), None),
            Signal::Deleted => ("deleted".into(), None),
            Signal::Linked(requirement) => ("linked".into(), Some(requirement.clone())),
            Signal::Unlinked(requirement) => ("unlinked".into(), Some(requirement.clone())),
        };
        let entity = graph.entities[entity].id.clone();
        let cause = self.record(cause, || What::Event { entity, event, subject, payload: payload.clone() });
        handlers.iter().for_each(|handler| self.trigger(*handler, payload, cause));
    }

    /// Raises `linked` or `unlinked` on the source of a relationship.
    pub(super) fn raise_link(&mut self, link: EntityId, signal: fn(Text) -> Signal, target: Text, cause: Cause) {
        if let Some((source, (_, requirement, _))) = self.graph.source(link).zip(self.graph.entities[link].link()) {
            let payload = [("target", Datum::plain(target))].into_iter().collect();
            self.raise(source, &signal(requirement.clone()), &payload, cause);
        }
    }

    fn trigger(&mut self, handler: HandlerId, payload: &Fields, cause: Cause) {
        self.queued += 1;
        let payload = if self.graph.handlers[handler].reads_event { payload.clone() } else { Fields::default() };
        self.burst.push(Task::new(handler, payload, self.queued, cause));
    }

    pub(super) fn change(&self, cell: CellId, old: Datum) -> Change {
        let (entity, slot) = (self.graph.owner(cell).id.clone(), self.graph.cells[cell].key.path());
        let new = self.store.get(cell).clone();
        Change { entity, slot, old, new }
    }

    /// Records what a wave has changed, and raises the events: those of the written cell, of open
    /// requirements, and of the other values, each in the order of the document. `cause` is the record of the write.
    pub(super) fn announce(&mut self, mut wave: Wave, written: Option<CellId>, cause: Cause) {
        let first = written.and_then(|cell| wave.old.remove_entry(&cell));
        let (links, values): (Vec<_>, Vec<_>) =
            wave.old.into_iter().partition(|(cell, _)| self.graph.cells[*cell].key.member == Member::Presence);
        for (cell, old) in first.into_iter().chain(links).chain(values) {
            if old.value == self.store.get(cell).value {
                continue;
            }
            let (owner, member) = (self.graph.cells[cell].owner, self.graph.cells[cell].key.member);
            let cause = match member {
                Member::Presence => {
                    self.announce_link(owner, &old, cause);
                    continue;
                }
                Member::Property | Member::Attribute | Member::Artifact
                    if Some(cell) != written && self.is_awake(owner) =>
                {
                    let change = self.change(cell, old.clone());
                    self.record(cause, || What::Change(change))
                }
                _ => cause,
            };
            let graph = self.graph.clone();
            self.raise_change(cell, graph.on_change(cell), &old, cause);
        }
    }

    fn is_awake(&self, entity: EntityId) -> bool {
        self.exists(entity) && self.waiting.get(&entity) != Some(&Waiting::Unborn)
    }

    pub(super) fn raise_change(&mut self, cell: CellId, handlers: &[HandlerId], old: &Datum, cause: Cause) {
        let graph = self.graph.clone();
        let new = self.store.get(cell).clone();
        let mut event = None;
        for &handler in handlers {
            let (listener, subject) = (&graph.handlers[handler], graph.handler(handler).event.subject.as_ref());
            let is_artifact = subject.is_some_and(|it| it.artifact.is_some());
            if !self.is_awake(listener.owner)
                || old.value == new.value
                || (is_artifact && !is_new_artifact(&old.value, &new.value))
            {
                continue;
            }
            let entity = &graph.entities[listener.owner];
            if self.waiting.contains_key(&listener.owner) {
                if !entity.is_old() {
                    self.pending.entry((entity.id.clone(), listener.name.clone())).or_insert_with(|| old.clone());
                }
                continue;
            }
            let payload: Fields = [("new", new.clone()), ("old", old.clone())].into_iter().collect();
            let cause = *event.get_or_insert_with(|| {
                let subject = Some(graph.subject_name(cell, handler));
                let entity = graph.owner(cell).id.clone();
                self.record(cause, || What::Event {
                    entity,
                    event: "changed".into(),
                    subject,
                    payload: payload.clone(),
                })
            });
            self.trigger(handler, &payload, cause);
        }
    }

    pub(super) fn announce_link(&mut self, link: EntityId, old: &Datum, cause: Cause) {
        let graph = self.graph.clone();
        let Some(open) = graph.entities[link].open() else { return };
        let target = |datum: &Datum| Target::parts(&datum.value).map(|(node, _)| node);
        let (before, after) = (target(old), target(self.store.get(graph.presence(link))));
        let [old_target, new] = [&before, &after].map(|target| target.clone().map(Datum::plain).unwrap_or_default());
        let change = Change { entity: open.source.clone(), slot: open.requirement.clone(), old: old_target, new };
        let is_seen = graph.source(link).is_some_and(|source| self.exists(source));
        let cause = if is_seen { self.record(cause, || What::Link(change)) } else { cause };
        if let Some(target) = before {
            let start = self.burst.len();
            self.raise(link, &Signal::Deleted, &Fields::default(), cause);
            self.burst[start..].iter_mut().for_each(|task| task.pinned = Some(old.clone()));
            self.raise_link(link, Signal::Unlinked, target, cause);
        }
        if let Some(target) = after {
            self.raise(link, &Signal::Created, &Fields::default(), cause);
            self.raise_link(link, Signal::Linked, target, cause);
        }
    }

    /// Queues the runs that one action has triggered, with no rollout.
    pub(super) fn flush_at_once(&mut self) {
        self.queue.extend(self.burst.drain(..).map(Arc::new));
    }

    /// Queues the runs that one action has triggered. `parent` is the run that acted.
    pub(crate) fn flush(&mut self, parent: Option<&Task>) {
        let graph = self.graph.clone();
        let node =
            |task: &Task| graph.entities[graph.handlers[task.handler].owner].node().filter(|it| it.rollout.is_some());
        let mut instances = BTreeMap::<_, BTreeMap<u64, Vec<Arc<Task>>>>::new();
        for node in self.burst.iter().filter_map(node) {
            instances.entry((&node.parent, &node.template)).or_default().entry(node.index).or_default();
        }
        let mut rules = BTreeMap::new();
        for mut task in std::mem::take(&mut self.burst) {
            task.depth = parent.map_or(0, |parent| parent.depth + 1);
            if let Some((node, rule)) = node(&task).and_then(|node| Some((node, node.rollout.as_ref()?)))
                && let key = (&node.parent, &node.template)
                && let Some(all) = instances.get_mut(&key).filter(|all| all.len() as u64 > rule.batch)
            {
                task.rollout = Some(rules.entry(key).or_insert((task.run, rule)).0);
                all.entry(node.index).or_default().push(Arc::new(task));
                continue;
            }
            // What an instance does to itself is part of its share of a rollout.
            let is_same_instance =
                |parent: &&Task| graph.handlers[parent.handler].owner == graph.handlers[task.handler].owner;
            task.rollout = parent.filter(is_same_instance).and_then(|parent| parent.rollout);
            self.queue.push_back(Arc::new(task));
        }
        for (key, (id, rule)) in rules {
            let runs = instances.remove(&key).unwrap_or_default().into_values().collect();
            let (template, rule, (failed, content)) = (key.1.clone(), rule.clone(), Default::default());
            self.rollouts.push(Rollout {
                id,
                template,
                rule,
                runs,
                released: 0,
                due_ms: self.clock_ms,
                failed,
                content,
            });
            self.release(self.rollouts.len() - 1);
        }
    }

    fn release(&mut self, at: usize) {
        let rollout = &mut self.rollouts[at];
        let size = rollout.batch();
        self.queue.extend(rollout.runs[rollout.released..].iter().take(size).flatten().cloned());
        let (template, batch, batches) =
            (rollout.template.clone(), rollout.released / size + 1, rollout.runs.len().div_ceil(size));
        rollout.released = rollout.runs.len().min(rollout.released.saturating_add(size));
        rollout.due_ms = self.clock_ms.saturating_add(rollout.rule.pause_ms);
        let cause = self.trace.cause_of(rollout.runs[0][0].cause);
        self.record(cause, || What::Batch { template, batch, batches });
    }

    /// Whether a handler waits to run. With none in the queue, the clock moves on to the next batch of a rollout.
    pub(crate) fn has_work(&mut self) -> bool {
        if !self.queue.is_empty() {
            return true;
        }
        let is_over = |it: &mut Rollout| it.released == it.runs.len() || it.failed.len() as u64 > it.rule.max_failures;
        for rollout in
            self.rollouts.extract_if(.., is_over).filter(|it| it.released < it.runs.len()).collect::<Vec<_>>()
        {
            let held = rollout.runs[rollout.released..].iter().map(|runs| self.graph.handlers[runs[0].handler].owner);
            let entities = held.map(|entity| self.graph.entities[entity].id.clone()).collect();
            let (failures, max_failures) = (rollout.failed.len() as u64, rollout.rule.max_failures);
            let cause = self.trace.cause_of(rollout.runs[0][0].cause);
            self.record(cause, || What::HoldBack { template: rollout.template, failures, max_failures, entities });
        }
        let Some(due_ms) = self.rollouts.iter().map(|rollout| rollout.due_ms).min() else { return false };
        self.clock_ms = self.clock_ms.max(due_ms);
        for at in 0..self.rollouts.len() {
            if self.rollouts[at].due_ms == due_ms {
                self.release(at);
            }
        }
        true
    }

    /// The handlers of all runs that are queued, or wait for their batch.
    pub(crate) fn due_handlers(&self) -> impl Iterator<Item = HandlerId> {
        let later = self.rollouts.iter().flat_map(|rollout| rollout.runs[rollout.released..].iter().flatten());
        self.queue.iter().chain(later).map(|task| task.handler)
    }
}
