//! The events that steps raise. Only those that a handler listens for are listed.

use rustc_hash::FxHashMap;
use scarpia_ir::{Activity, EventKind, Handler, Map, OpenRequirement, Text};

use crate::comparison::{Life, Side};
use crate::decide::{Decisions, fulfiller};
use crate::diff::text;
use crate::lifecycle::Invocation;
use crate::member::{Cell, Role};
use crate::{Event, Listener, Tagged};

/// A handler of one instance.
#[derive(Clone, Copy)]
pub struct Reaction<'a> {
    /// The revision that has the instance.
    pub side: Side,
    /// The instance that has the handler.
    pub instance: usize,
    /// The handler's name.
    pub name: &'a Text,
    /// Its definition.
    pub handler: &'a Handler,
}

impl Reaction<'_> {
    /// How a snapshot lists it under `creating` and `deleting`.
    pub fn label(&self) -> Text {
        format!("handlers.{}", self.name).into()
    }
}

/// An event, with what a back end needs to run its handlers.
pub struct RaisedEvent<'a> {
    /// What raises it.
    pub kind: EventKind,
    /// Of a change: the member of the new graph.
    pub subject: Option<Cell<'a>>,
    /// `old` and `new`, or `target`.
    pub payload: Map<Tagged>,
    /// The handlers that listen for it. There is at least one.
    pub reactions: Vec<Reaction<'a>>,
}

impl RaisedEvent<'_> {
    /// Whether one of its handlers is sure to make this call, so that the step need not.
    pub(crate) fn covers(&self, call: &Invocation<'_>, entity: &Text) -> bool {
        let is_call = |activity: &Activity| {
            matches!(activity, Activity::CallOperation(it)
                if (&it.entity, &it.interface, &it.operation) == (entity, call.interface, call.name))
        };
        let is_sure = |it: &Reaction<'_>| it.handler.condition.is_none() && it.handler.action.iter().any(is_call);
        self.payload.values().all(|value| value.known().is_some()) && self.reactions.iter().any(is_sure)
    }
}

pub(crate) struct Events<'d, 'a> {
    decisions: &'d Decisions<'a>,
    /// By instance, the handlers of other instances that listen to one of its members.
    observers: FxHashMap<usize, Vec<(Cell<'a>, Reaction<'a>)>>,
}

impl<'d, 'a> Events<'d, 'a> {
    pub fn new(decisions: &'d Decisions<'a>) -> Self {
        let comparison = &decisions.comparison;
        let mut observers: FxHashMap<usize, Vec<_>> = FxHashMap::default();
        // An instance that starts in this plan sees no change.
        for (instance, it) in
            comparison.new.instances.iter().enumerate().filter(|(at, _)| comparison.life[*at] == Life::Kept)
        {
            for (name, handler) in it.handlers.iter().filter(|(_, handler)| handler.event.kind == EventKind::Changed) {
                let subject = handler.event.subject.as_ref().filter(|subject| subject.entity.as_ref() != Some(it.id));
                if let Some(cell) = subject.and_then(|subject| comparison.new.resolve(instance, subject)) {
                    let reaction = Reaction { side: Side::New, instance, name, handler };
                    observers.entry(cell.instance).or_default().push((cell, reaction));
                }
            }
        }
        Self { decisions, observers }
    }

    /// The events of the step that creates, updates or reads an instance of the new graph.
    pub fn forward(&self, at: usize) -> Vec<RaisedEvent<'a>> {
        let comparison = &self.decisions.comparison;
        let decision = &self.decisions.by_instance[at];
        let it = &comparison.new.instances[at];
        let life = comparison.life[at];
        let mut raised = Vec::new();
        if life != Life::Kept && !it.is_selected() {
            raised.extend(self.lifetime(Side::New, at, EventKind::Created));
            raised.extend(it.source.and_then(|source| self.link(Side::New, source, Side::New, at, EventKind::Linked)));
        }

        if life == Life::Kept {
            let was = self.decisions.open_requirements(Side::Old, it.id);
            let is = self.decisions.open_requirements(Side::New, it.id);
            let stays = |old: &OpenRequirement| {
                let has_lost_it =
                    fulfiller(comparison, Side::Old, old).is_some() && fulfiller(comparison, Side::New, old).is_none();
                !has_lost_it && is.iter().any(|new| new.id == old.id)
            };
            raised.extend(was.iter().filter(|it| !stays(it)).filter_map(|it| self.release(Side::New, at, it)));
        }

        let own = |(name, handler)| Reaction { side: Side::New, instance: at, name, handler };
        let touched = decision.diff.touched.iter().filter(|touched| touched.raises);
        let mut heard: Vec<(Cell<'a>, Reaction<'a>)> = Vec::new();
        for cell in touched.clone().filter(|_| life == Life::Kept).map(|it| Cell { instance: at, member: it.member }) {
            heard.extend(self.decisions.own_listeners(cell).map(|listener| (cell, own(listener))));
        }
        let is_heard = |cell: Cell<'a>| match (cell.member.role, life) {
            (Role::Attribute | Role::Property, Life::Fresh) => {
                comparison.predecessor[at].is_some() && comparison.is_changed(cell)
            }
            _ => touched.clone().any(|touched| touched.member == cell.member),
        };
        heard.extend(self.observers.get(&at).into_iter().flatten().filter(|(cell, _)| is_heard(*cell)));
        for (cell, reaction) in heard {
            match raised.iter_mut().find(|event: &&mut RaisedEvent<'a>| event.subject == Some(cell)) {
                Some(event) => event.reactions.push(reaction),
                None => {
                    let old =
                        comparison.before(cell).map_or(Tagged::Unset, |before| comparison.shown(Side::Old, before));
                    raised.push(self.change(cell, old, reaction));
                }
            }
        }

        let state =
            comparison.predecessor[at].filter(|_| life == Life::Kept).and_then(|it| comparison.old.instances[it].state);
        for (name, handler) in it.handlers.iter().filter(|_| state.is_some_and(|state| !state.pending.is_empty())) {
            let old = state.and_then(|state| state.pending.get(name));
            let subject = handler.event.subject.as_ref().and_then(|subject| comparison.new.resolve(at, subject));
            if let Some((old, cell)) = old.zip(subject) {
                let old = if old.is_null() { Tagged::Unknown } else { Tagged::Value(old.clone()) };
                raised.push(self.change(cell, old, own((name, handler))));
            }
        }
        raised
    }

    fn change(&self, cell: Cell<'a>, old: Tagged, reaction: Reaction<'a>) -> RaisedEvent<'a> {
        let new = self.decisions.comparison.shown(Side::New, cell);
        let old = match new {
            Tagged::Sensitive => Tagged::Sensitive,
            // The values agree, and still it is a change: the snapshot is not sure what was applied.
            _ if old == new => Tagged::Unknown,
            _ => old,
        };
        let payload = [("new", new), ("old", old)].into_iter().collect();
        RaisedEvent { kind: EventKind::Changed, subject: Some(cell), payload, reactions: vec![reaction] }
    }

    /// The events of the step that deletes an instance of the old graph.
    pub fn backward(&self, at: usize) -> Vec<RaisedEvent<'a>> {
        let comparison = &self.decisions.comparison;
        let source =
            comparison.old.instances[at].source.filter(|&source| !comparison.old.instances[source].is_missing());
        // A source that goes on answers with the handlers that it has by then.
        let unlinked = source.and_then(|source| {
            match comparison.successor[source].filter(|&it| comparison.life[it] != Life::Fresh) {
                Some(survivor) => self.link(Side::New, survivor, Side::Old, at, EventKind::Unlinked),
                None => self.link(Side::Old, source, Side::Old, at, EventKind::Unlinked),
            }
        });
        let it = &comparison.old.instances[at];
        let is_current = comparison.old.current(it.id) == Some(at);
        let open = if is_current { self.decisions.open_requirements(Side::Old, it.id) } else { &[] };
        let released = open.iter().filter_map(|it| self.release(Side::Old, at, it));
        unlinked.into_iter().chain(released).chain(self.lifetime(Side::Old, at, EventKind::Deleted)).collect()
    }

    /// The `unlinked` of an open requirement that the snapshot fulfils.
    fn release(&self, side: Side, source: usize, open: &OpenRequirement) -> Option<RaisedEvent<'a>> {
        let target = self.decisions.comparison.old.fulfilment(&open.id)?.target.as_ref()?;
        self.link_event(side, source, &open.requirement, target, EventKind::Unlinked)
    }

    fn lifetime(&self, side: Side, instance: usize, kind: EventKind) -> Option<RaisedEvent<'a>> {
        let reactions = self.reactions(side, instance, |handler| handler.event.kind == kind)?;
        Some(RaisedEvent { kind, subject: None, payload: Map::new(), reactions })
    }

    fn link(
        &self,
        side: Side,
        source: usize,
        link_side: Side,
        link: usize,
        kind: EventKind,
    ) -> Option<RaisedEvent<'a>> {
        let link = self.decisions.comparison.revision(link_side).instances[link].relationship()?;
        self.link_event(side, source, &link.requirement, &link.target, kind)
    }

    fn link_event(
        &self,
        side: Side,
        source: usize,
        requirement: &Text,
        target: &Text,
        kind: EventKind,
    ) -> Option<RaisedEvent<'a>> {
        let listens = |it: &Handler| it.event.kind == kind && it.event.name.as_ref() == Some(requirement);
        let reactions = self.reactions(side, source, listens)?;
        Some(RaisedEvent {
            kind,
            subject: None,
            payload: [("target", text(Some(target)))].into_iter().collect(),
            reactions,
        })
    }

    fn reactions(&self, side: Side, instance: usize, listens: impl Fn(&Handler) -> bool) -> Option<Vec<Reaction<'a>>> {
        let handlers = self.decisions.comparison.revision(side).instances[instance].handlers.iter();
        let found = handlers.filter(|(_, handler)| listens(handler));
        let reactions: Vec<_> = found.map(|(name, handler)| Reaction { side, instance, name, handler }).collect();
        Some(reactions).filter(|reactions| !reactions.is_empty())
    }

    /// The event as the plan shows it.
    pub fn describe(&self, raised: &RaisedEvent<'a>) -> Event {
        let comparison = &self.decisions.comparison;
        let id = |it: &Reaction<'a>| comparison.revision(it.side).instances[it.instance].id.clone();
        let first = &raised.reactions[0];
        Event {
            kind: raised.kind,
            entity: raised.subject.map_or_else(|| id(first), |cell| comparison.new.instances[cell.instance].id.clone()),
            name: first.handler.event.name.clone(),
            subject: first.handler.event.subject.clone(),
            path: raised.subject.map(|cell| cell.member.to_string().into()),
            payload: raised.payload.clone(),
            handlers: raised.reactions.iter().map(|it| Listener { entity: id(it), handler: it.name.clone() }).collect(),
        }
    }
}
