//! The events that steps raise. Only those that a handler listens for are listed.

use rustc_hash::FxHashMap;
use scarpia_ir::{Activity, EventKind, Handler, Map, OpenRequirement, Text};

use crate::decide::{Decisions, fulfiller};
use crate::diff::{shown, text};
use crate::graph::{Cell, Role};
use crate::lifecycle::Invocation;
use crate::world::{Life, Side};
use crate::{Event, Listener, Tagged};

/// A handler of one instance.
#[derive(Clone, Copy)]
pub(crate) struct Reaction<'a> {
    pub side: Side,
    pub instance: usize,
    pub name: &'a Text,
    pub handler: &'a Handler,
}

impl Reaction<'_> {
    /// How a snapshot lists it under `creating` and `deleting`.
    pub fn label(&self) -> Text {
        format!("handlers.{}", self.name).into()
    }
}

/// An event, with what a back end needs to run its handlers.
pub(crate) struct Raised<'a> {
    pub kind: EventKind,
    /// Of a change: the member of the new graph.
    pub subject: Option<Cell<'a>>,
    pub payload: Map<Tagged>,
    pub reactions: Vec<Reaction<'a>>,
}

impl Raised<'_> {
    /// Whether one of its handlers is sure to make this call, so that the step need not.
    pub fn covers(&self, call: &Invocation<'_>, entity: &Text) -> bool {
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
        let world = &decisions.world;
        let mut observers: FxHashMap<usize, Vec<_>> = FxHashMap::default();
        // An instance that starts in this plan sees no change.
        for (instance, it) in world.new.instances.iter().enumerate().filter(|(at, _)| world.life[*at] == Life::Kept) {
            for (name, handler) in it.handlers.iter().filter(|(_, handler)| handler.event.kind == EventKind::Changed) {
                let subject = handler.event.subject.as_ref().filter(|subject| subject.entity.as_ref() != Some(it.id));
                if let Some(cell) = subject.and_then(|subject| world.new.resolve(instance, subject)) {
                    let reaction = Reaction { side: Side::New, instance, name, handler };
                    observers.entry(cell.instance).or_default().push((cell, reaction));
                }
            }
        }
        Self { decisions, observers }
    }

    /// The events of the step that creates, updates or reads an instance of the new graph.
    pub fn forward(&self, at: usize) -> Vec<Raised<'a>> {
        let (world, verdict) = (&self.decisions.world, &self.decisions.verdicts[at]);
        let (it, life) = (&world.new.instances[at], world.life[at]);
        let mut raised = Vec::new();
        if life != Life::Kept && !it.is_selected() {
            raised.extend(self.lifetime(Side::New, at, EventKind::Created));
            raised.extend(it.source.and_then(|source| self.link(Side::New, source, Side::New, at, EventKind::Linked)));
        }

        if life == Life::Kept {
            let [was, is] = self.open_requirements(it.id);
            let stays = |old: &OpenRequirement| {
                let has_lost_it =
                    fulfiller(world, Side::Old, old).is_some() && fulfiller(world, Side::New, old).is_none();
                !has_lost_it && is.iter().any(|new| new.id == old.id)
            };
            raised.extend(was.iter().filter(|it| !stays(it)).filter_map(|it| self.release(Side::New, at, it)));
        }

        let own = |(name, handler)| Reaction { side: Side::New, instance: at, name, handler };
        let touched = verdict.diff.touched.iter().filter(|touched| touched.raises);
        let mut heard: Vec<(Cell<'a>, Reaction<'a>)> = Vec::new();
        for cell in touched.clone().filter(|_| life == Life::Kept).map(|it| Cell { instance: at, member: it.member }) {
            heard.extend(self.decisions.own_listeners(cell).map(|listener| (cell, own(listener))));
        }
        let is_heard = |cell: Cell<'a>| match (cell.member.role, life) {
            (Role::Attribute | Role::Property, Life::Fresh) => {
                world.predecessor[at].is_some() && world.is_changed(cell)
            }
            _ => touched.clone().any(|touched| touched.member == cell.member),
        };
        heard.extend(self.observers.get(&at).into_iter().flatten().filter(|(cell, _)| is_heard(*cell)));
        for (cell, reaction) in heard {
            match raised.iter_mut().find(|event: &&mut Raised<'a>| event.subject == Some(cell)) {
                Some(event) => event.reactions.push(reaction),
                None => {
                    let old = world.before(cell).map_or(Tagged::Unset, |before| shown(world, Side::Old, before));
                    raised.push(self.change(cell, old, reaction));
                }
            }
        }

        let state = world.predecessor[at].filter(|_| life == Life::Kept).and_then(|it| world.old.instances[it].state);
        for (name, handler) in it.handlers.iter().filter(|_| state.is_some_and(|state| !state.pending.is_empty())) {
            let old = state.and_then(|state| state.pending.get(name));
            let subject = handler.event.subject.as_ref().and_then(|subject| world.new.resolve(at, subject));
            if let Some((old, cell)) = old.zip(subject) {
                let old = if old.is_null() { Tagged::Unknown } else { Tagged::Value(old.clone()) };
                raised.push(self.change(cell, old, own((name, handler))));
            }
        }
        raised
    }

    fn change(&self, cell: Cell<'a>, old: Tagged, reaction: Reaction<'a>) -> Raised<'a> {
        let new = shown(&self.decisions.world, Side::New, cell);
        let old = match new {
            Tagged::Sensitive => Tagged::Sensitive,
            // The values agree, and still it is a change: the snapshot is not sure what was applied.
            _ if old == new => Tagged::Unknown,
            _ => old,
        };
        let payload = [("new", new), ("old", old)].into_iter().collect();
        Raised { kind: EventKind::Changed, subject: Some(cell), payload, reactions: vec![reaction] }
    }

    /// The events of the step that deletes an instance of the old graph.
    pub fn backward(&self, at: usize) -> Vec<Raised<'a>> {
        let world = &self.decisions.world;
        let source = world.old.instances[at].source.filter(|&source| !world.old.instances[source].is_missing());
        // A source that goes on answers with the handlers that it has by then.
        let unlinked =
            source.and_then(|source| match world.successor[source].filter(|&it| world.life[it] != Life::Fresh) {
                Some(survivor) => self.link(Side::New, survivor, Side::Old, at, EventKind::Unlinked),
                None => self.link(Side::Old, source, Side::Old, at, EventKind::Unlinked),
            });
        let it = &world.old.instances[at];
        let [open, _] = if world.old.current(it.id) == Some(at) { self.open_requirements(it.id) } else { [&[][..]; 2] };
        let released = open.iter().filter_map(|it| self.release(Side::Old, at, it));
        unlinked.into_iter().chain(released).chain(self.lifetime(Side::Old, at, EventKind::Deleted)).collect()
    }

    /// Those of a node, in the old graph and in the new one.
    fn open_requirements(&self, source: &str) -> [&[&'a OpenRequirement]; 2] {
        self.decisions.open.get(source).map_or([&[][..]; 2], |[old, new]| [&old[..], &new[..]])
    }

    /// The `unlinked` of an open requirement that the snapshot fulfils.
    fn release(&self, side: Side, source: usize, open: &OpenRequirement) -> Option<Raised<'a>> {
        let target = self.decisions.world.old.fulfilment(&open.id)?.target.as_ref()?;
        self.link_event(side, source, &open.requirement, target, EventKind::Unlinked)
    }

    fn lifetime(&self, side: Side, instance: usize, kind: EventKind) -> Option<Raised<'a>> {
        let reactions = self.reactions(side, instance, |handler| handler.event.kind == kind)?;
        Some(Raised { kind, subject: None, payload: Map::new(), reactions })
    }

    fn link(&self, side: Side, source: usize, link_side: Side, link: usize, kind: EventKind) -> Option<Raised<'a>> {
        let link = self.decisions.world.graph(link_side).instances[link].relationship()?;
        self.link_event(side, source, &link.requirement, &link.target, kind)
    }

    fn link_event(
        &self,
        side: Side,
        source: usize,
        requirement: &Text,
        target: &Text,
        kind: EventKind,
    ) -> Option<Raised<'a>> {
        let listens = |it: &Handler| it.event.kind == kind && it.event.name.as_ref() == Some(requirement);
        let reactions = self.reactions(side, source, listens)?;
        Some(Raised { kind, subject: None, payload: [("target", text(Some(target)))].into_iter().collect(), reactions })
    }

    fn reactions(&self, side: Side, instance: usize, listens: impl Fn(&Handler) -> bool) -> Option<Vec<Reaction<'a>>> {
        let handlers = self.decisions.world.graph(side).instances[instance].handlers.iter();
        let found = handlers.filter(|(_, handler)| listens(handler));
        let reactions: Vec<_> = found.map(|(name, handler)| Reaction { side, instance, name, handler }).collect();
        Some(reactions).filter(|reactions| !reactions.is_empty())
    }

    /// The event as the plan shows it.
    pub fn describe(&self, raised: &Raised<'a>) -> Event {
        let world = &self.decisions.world;
        let id = |it: &Reaction<'a>| world.graph(it.side).instances[it.instance].id.clone();
        let first = &raised.reactions[0];
        Event {
            kind: raised.kind,
            entity: raised.subject.map_or_else(|| id(first), |cell| world.new.instances[cell.instance].id.clone()),
            name: first.handler.event.name.clone(),
            subject: first.handler.event.subject.clone(),
            path: raised.subject.map(|cell| cell.member.to_string().into()),
            payload: raised.payload.clone(),
            handlers: raised.reactions.iter().map(|it| Listener { entity: id(it), handler: it.name.clone() }).collect(),
        }
    }
}
