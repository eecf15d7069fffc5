//! Raises events, and triggers the handlers that listen for them.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use scarpia_ir::internal::Topology;
use scarpia_ir::{Text, Value};

use super::flights::{Stage, StagePart};
use super::propagate::Wave;
use super::scaling::Scaling;
use super::{Machine, Task, Waiting};
use crate::datum::{Datum, Fields};
use crate::graph::{CellId, CellKind, EntityId, HandlerId, Signal, target_in};
use crate::trace::{Cause, Change, What};

/// An artifact has changed if its version has, or its digest where both are known.
fn is_new_artifact(old: &Value, new: &Value) -> bool {
    let field = |artifact: &Value, name| artifact.as_map().and_then(|fields| fields.get(name)).cloned();
    old.is_null() != new.is_null()
        || field(old, "version") != field(new, "version")
        || field(old, "digest").zip(field(new, "digest")).is_some_and(|(old, new)| old != new)
}

/// An event for an entity that an update has yet to create.
#[derive(Clone)]
pub(super) struct EarlyEvent {
    pub name: Text,
    pub payload: Fields,
    pub record: Cause,
}

impl Machine {
    /// Raises an event on one entity. One that nobody sent is recorded only if a handler listens.
    pub(crate) fn raise(&mut self, entity: EntityId, signal: &Signal, payload: &Fields, cause: Cause) {
        let graph = self.graph.clone();
        let is_uncreated = self.waiting.get(&entity) == Some(&Waiting::Uncreated);
        let receiver = if is_uncreated { graph.old(&graph.entities[entity].id) } else { Some(entity) };
        let is_there = |receiver: &EntityId| self.exists(*receiver) || *signal == Signal::Deleted;
        match (receiver.filter(is_there), signal) {
            (None, Signal::Named(name)) if self.awaits_creation(entity) => {
                self.keep_event(entity, name, payload, cause)
            }
            (receiver, _) => self.deliver(entity, receiver, signal, payload, cause),
        }
    }

    pub(super) fn awaits_creation(&self, entity: EntityId) -> bool {
        matches!(self.waiting.get(&entity), Some(Waiting::Uncreated | Waiting::Creating))
    }

    fn keep_event(&mut self, entity: EntityId, name: &Text, payload: &Fields, cause: Cause) {
        let id = self.graph.entities[entity].id.clone();
        let what = || What::Event { entity: id, event: name.clone(), subject: None, payload: payload.clone() };
        let event = EarlyEvent { name: name.clone(), payload: payload.clone(), record: self.record(cause, what) };
        self.early_events.entry(entity).or_default().push(event);
    }

    /// Triggers the handlers of the events that have waited for an entity.
    pub(super) fn deliver_early_events(&mut self, entity: EntityId) {
        let graph = self.graph.clone();
        for event in self.early_events.remove(&entity).unwrap_or_default() {
            for &handler in graph.on_signal(entity, &Signal::Named(event.name)) {
                self.trigger(handler, &event.payload, event.record);
            }
        }
    }

    /// Records the loss of the events whose receivers were not created.
    pub(super) fn drop_early_events(&mut self) {
        for (entity, events) in std::mem::take(&mut self.early_events) {
            let id = self.graph.entities[entity].id.clone();
            for event in events {
                self.record(event.record, || What::Drop { entity: id.clone(), event: event.name });
            }
        }
    }

    /// Records an event on `entity`, and triggers the handlers that `receiver` has for it.
    pub(super) fn deliver(
        &mut self,
        entity: EntityId,
        receiver: Option<EntityId>,
        signal: &Signal,
        payload: &Fields,
        cause: Cause,
    ) {
        let graph = self.graph.clone();
        let handlers = receiver.map_or(&[][..], |receiver| graph.on_signal(receiver, signal));
        let done = self.acting.and_then(|step| self.running.get(&step)).map_or(&[][..], |step| &step.done[..]);
        let is_due = |handler: &&HandlerId| {
            let name = Some(graph.handlers[**handler].name.as_str());
            matches!(signal, Signal::Named(_)) || !done.iter().any(|it| it.strip_prefix("handlers.") == name)
        };
        let handlers: Vec<HandlerId> = handlers.iter().filter(is_due).copied().collect();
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

    pub(super) fn raise_created(&mut self, entity: EntityId, cause: Cause) {
        self.raise(entity, &Signal::Created, &Fields::default(), cause);
        if let Some(target) = self.target(entity) {
            self.raise_link(entity, Signal::Linked, target, cause);
        }
    }

    /// Raises `linked` or `unlinked` on the source of a relationship.
    pub(super) fn raise_link(&mut self, link: EntityId, signal: fn(Text) -> Signal, target: Text, cause: Cause) {
        if let Some((source, link)) = self.graph.source(link).zip(self.graph.entities[link].link()) {
            let payload = [("target", Datum::plain(target))].into_iter().collect();
            self.raise(source, &signal(link.requirement.clone()), &payload, cause);
        }
    }

    pub(super) fn trigger(&mut self, handler: HandlerId, payload: &Fields, cause: Cause) {
        self.queued += 1;
        let payload = if self.graph.handlers[handler].reads_event { payload.clone() } else { Fields::default() };
        let mut task = Task::new(handler, payload, self.queued, cause);
        task.is_immediate = self.graph.handler(handler).immediate;
        task.step = self.acting;
        self.burst.push(task);
    }

    pub(super) fn change(&self, cell: CellId, old: Datum) -> Change {
        let entity = self.graph.owner(cell).id.clone();
        let slot = self.graph.cells[cell].key.path();
        let new = self.store.get(cell).clone();
        Change { entity, slot, old, new }
    }

    /// Records what a wave has changed, and raises the events: those of instances that come, of the written cell, of
    /// open requirements, of the other values, and of instances that go. `cause` is the record of the write.
    pub(super) fn announce(&mut self, mut wave: Wave, written: Option<CellId>, cause: Cause) {
        let graph = self.graph.clone();
        let creations = self.burst.len();
        let Scaling { entities: scaled, gone } = self.begin_scaling(&wave, cause);
        let notices = self.burst.len();
        let first = written.and_then(|cell| wave.old.remove_entry(&cell));
        let (mut links, mut values): (Vec<_>, Vec<_>) =
            wave.old.into_iter().partition(|(cell, _)| self.graph.cells[*cell].key.member == CellKind::Presence);
        // The targets that go are let go of in the order in which they are deleted.
        links.sort_by_cached_key(|(_, old)| {
            let target = target_in(&old.value).and_then(|target| graph.current(target.id));
            Reverse(target.filter(|target| scaled.contains(target)))
        });
        // With another target it is another relationship, whose first values are no changes.
        let moved = links.iter().filter(|(cell, old)| old.value != self.store.get(*cell).value);
        let moved: FxHashSet<EntityId> = moved.map(|(cell, _)| self.graph.cells[*cell].owner).collect();
        values.retain(|(cell, _)| {
            let cell = &self.graph.cells[*cell];
            let is_own = cell.key.member != CellKind::Watch && self.graph.entities[cell.owner].open().is_some();
            !((is_own || cell.key.member == CellKind::Trigger) && moved.contains(&cell.owner))
        });
        for (cell, old) in first.into_iter().chain(links).chain(values) {
            if old.value == self.store.get(cell).value {
                continue;
            }
            let owner = self.graph.cells[cell].owner;
            let member = self.graph.cells[cell].key.member;
            let cause = match member {
                CellKind::Presence => {
                    if !scaled.contains(&owner) || self.exists(owner) {
                        self.announce_link(owner, &old, cause);
                    }
                    self.restart_timers(owner, cause);
                    continue;
                }
                CellKind::Trigger => {
                    graph.on_change(cell).iter().for_each(|handler| self.follow_trigger(*handler, cause));
                    continue;
                }
                CellKind::Property | CellKind::Attribute | CellKind::Artifact
                    if Some(cell) != written && self.is_live(owner) && !scaled.contains(&owner) =>
                {
                    let change = self.change(cell, old.clone());
                    self.record(cause, || What::Change(change))
                }
                _ => cause,
            };
            // To an instance that has just come, nothing has changed.
            let listeners = graph.on_change(cell).iter().filter(|it| !scaled.contains(&graph.handlers[**it].owner));
            self.raise_change(cell, &listeners.copied().collect::<Vec<_>>(), &old, cause);
        }
        let deletions = self.burst.len();
        gone.iter().rev().for_each(|(node, last)| self.announce_deletion(*node, last, cause));
        if let Some(wave) = self.burst.get(creations).filter(|_| !scaled.is_empty()).map(|task| task.run) {
            let parts = [
                (StagePart::Creation, creations..notices),
                (StagePart::Notice, notices..deletions),
                (StagePart::Deletion, deletions..self.burst.len()),
            ];
            for (part, runs) in parts {
                self.burst[runs].iter_mut().for_each(|task| task.stage = Some(Stage { wave, part }));
            }
        }
    }

    pub(super) fn is_live(&self, entity: EntityId) -> bool {
        self.exists(entity) && self.waiting.get(&entity) != Some(&Waiting::Uncreated)
    }

    pub(super) fn raise_change(&mut self, cell: CellId, handlers: &[HandlerId], old: &Datum, cause: Cause) {
        let graph = self.graph.clone();
        let new = self.store.get(cell).clone();
        let mut event = None;
        for &handler in handlers {
            let listener = &graph.handlers[handler];
            let subject = graph.handler(handler).event.subject.as_ref();
            let is_artifact = subject.is_some_and(|it| it.artifact.is_some());
            if !self.is_live(listener.owner)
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
        let target = |datum: &Datum| target_in(&datum.value).map(|target| Text::from(target.id));
        let before = target(old);
        let after = target(self.store.get(graph.presence(link)));
        let [old_target, new] = [&before, &after].map(|target| target.clone().map(Datum::plain).unwrap_or_default());
        let change = Change { entity: open.source.clone(), slot: open.requirement.clone(), old: old_target, new };
        let is_seen = graph.source(link).is_some_and(|source| self.exists(source));
        let cause = if is_seen { self.record(cause, || What::Link(change)) } else { cause };
        // The end of its source's creation tells of the link that there is then.
        if graph.source(link).is_some_and(|source| self.creating(source).is_some()) {
            return;
        }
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
}
