//! Everything that can run: the handlers of the document, and the routines that the engine runs as if they were handlers.

use scarpia_ir::internal::Topology;
use scarpia_ir::{Activity, Event, EventKind, Expr, Handler, OperationCall, Ref, Text, Variable, build};

use super::{CellGraph, CellId, CellKey, CellKind, EntityId, HandlerId, SERVICE, Signal, expressions, is_state};
use crate::plan::Lifecycle;

pub(crate) struct Listener {
    pub owner: EntityId,
    pub name: Text,
    /// Runs that differ only in a payload that they never read are equal.
    pub reads_event: bool,
    /// Of a handler of `changed`: the cell that it watches.
    pub subject: Option<CellId>,
    /// Of a handler with a timer: the cell that says how far the timer has come.
    pub timer: Option<CellId>,
    /// Of a handler of `at` or `when`: the cell with the value of the event's expression.
    pub trigger: Option<CellId>,
    /// The attributes that `set_state` writes, sorted by entity.
    states: Box<[Ref]>,
    /// Present unless the document has the handler.
    pub routine: Option<Box<Routine>>,
}

pub(crate) struct Routine {
    pub purpose: Purpose,
    pub handler: Handler,
    /// By activity, the entity whose lifecycle it is a part of.
    pub subjects: Vec<EntityId>,
}

/// A save has these names.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purpose {
    /// Calls the operations that create an instance which a count has added.
    Create,
    /// Calls those that delete one.
    Delete,
    /// Runs a workflow that no handler inlines.
    Workflow,
}

impl Listener {
    pub fn purpose(&self) -> Option<Purpose> {
        self.routine.as_ref().map(|routine| routine.purpose)
    }

    /// The state of an entity is the orchestrator's own, unless the handler lists an attribute for it.
    pub fn states_of(&self, entity: &Text) -> &[Ref] {
        let start = self.states.partition_point(|it| it.entity.as_ref() < Some(entity));
        let end = self.states.partition_point(|it| it.entity.as_ref() <= Some(entity));
        &self.states[start..end]
    }
}

fn states(handler: &Handler) -> Box<[Ref]> {
    let mut states: Vec<Ref> = handler.writes.iter().filter(|it| is_state(it)).cloned().collect();
    states.sort_by(|a, b| a.entity.cmp(&b.entity));
    states.into()
}

/// The word for an event that is a timer.
pub(crate) fn timer_word(event: &Event) -> Option<&'static str> {
    match event.kind {
        EventKind::Every => Some("every"),
        EventKind::At => Some("at"),
        EventKind::When => Some("when"),
        _ => None,
    }
}

/// The key names the kind of timer too, so that a revision that changes the kind starts it afresh.
pub(super) fn timer_key(handler: &str, event: &Event) -> Option<CellKey> {
    Some(CellKey::own(CellKind::Timer, format!("{} {handler}", timer_word(event)?).into()))
}

fn reads_event(handler: &Handler) -> bool {
    let mut found = false;
    for expr in handler.action.iter().chain(&handler.on_failure).flat_map(expressions).chain(&handler.condition) {
        expr.walk(&mut |expr| found |= matches!(expr, Expr::Variable(Variable::Event)));
    }
    found
}

impl CellGraph {
    pub(super) fn add_handlers(&mut self) {
        for (owner, entity) in self.entities.iter().enumerate() {
            // A notification's outputs are stored before other handlers look at the attributes.
            let (first, rest): (Vec<_>, Vec<_>) =
                entity.handlers().iter().partition(|(name, _)| name.ends_with(":outputs"));
            for (name, handler) in first.into_iter().chain(rest) {
                let id = self.handlers.len();
                let own = |kind| self.cell(owner, &CellKey::own(kind, name.clone()));
                let subject = (handler.event.subject.as_ref())
                    .and_then(|subject| own(CellKind::Watch).or_else(|| self.reach(owner, subject).cells.pop()));
                let timer = timer_key(name, &handler.event).and_then(|key| self.cell(owner, &key));
                let trigger = timer.and_then(|_| own(CellKind::Trigger));
                if let Some(cell) = subject.or(trigger) {
                    self.on_change.entry(cell).or_default().push(id);
                } else if let Some(signal) = Signal::of(&handler.event) {
                    self.on_signal.entry((owner, signal)).or_default().push(id);
                }
                let reads_event = reads_event(handler);
                let name = name.clone();
                self.handlers.push(Listener {
                    owner,
                    name,
                    reads_event,
                    subject,
                    timer,
                    trigger,
                    states: states(handler),
                    routine: None,
                });
            }
            for routine in self.routines_of(owner) {
                self.handlers.push(Listener {
                    owner,
                    name: Text::default(),
                    reads_event: false,
                    subject: None,
                    timer: None,
                    trigger: None,
                    states: states(&routine.handler),
                    routine: Some(Box::new(routine)),
                });
            }
        }
    }

    fn routines_of(&self, owner: EntityId) -> Vec<Routine> {
        if owner == SERVICE {
            return vec![self.workflow_routine()];
        }
        if !self.comes_and_goes(owner) || self.entities[owner].node().is_none() {
            return Vec::new();
        }
        let links = || self.links().by_requirement(owner).iter().copied();
        vec![
            self.lifecycle_routine(Purpose::Create, [owner].into_iter().chain(links()), |it| &it.create),
            self.lifecycle_routine(Purpose::Delete, links().chain([owner]), |it| &it.delete),
        ]
    }

    fn lifecycle_routine(
        &self,
        purpose: Purpose,
        entities: impl Iterator<Item = EntityId>,
        calls: fn(&Lifecycle) -> &Vec<OperationCall>,
    ) -> Routine {
        let mut routine = Routine { purpose, handler: Handler::default(), subjects: Vec::new() };
        for entity in entities {
            for call in self.entities[entity].lifecycle.as_deref().into_iter().flat_map(calls) {
                routine.handler.action.push(Activity::CallOperation(call.clone()));
                routine.subjects.push(entity);
            }
        }
        routine
    }

    /// As a handler that inlines a workflow does, it lists the attributes that `set_state` writes.
    fn workflow_routine(&self) -> Routine {
        let steps = self.revision.ir().workflows.values().flat_map(|workflow| workflow.steps.values());
        let tasks = steps.flat_map(|step| &step.tasks);
        let setters = tasks.filter(|task| task.activities.iter().any(|it| matches!(it, Activity::SetState(_))));
        let has_state =
            |id: &&Text| self.current(id).is_some_and(|it| self.entities[it].attributes().contains_key("state"));
        let entities: std::collections::BTreeSet<&Text> = setters.map(|task| &task.entity).filter(has_state).collect();
        let state_of = |id: &Text| build!(Ref { entity: Some(id.clone()), attribute: Some("state".into()) });
        let handler = build!(Handler { writes: entities.into_iter().map(state_of).collect() });
        Routine { purpose: Purpose::Workflow, handler, subjects: Vec::new() }
    }

    pub(crate) fn routine(&self, entity: EntityId, purpose: Purpose) -> Option<HandlerId> {
        self.handlers_of(entity).find(|handler| self.handlers[*handler].purpose() == Some(purpose))
    }

    /// The handlers of an entity that have a timer.
    pub(crate) fn timers_of(&self, entity: EntityId) -> impl Iterator<Item = HandlerId> {
        self.handlers_of(entity).filter(|handler| self.handlers[*handler].timer.is_some())
    }

    /// Every handler that has a timer.
    pub(crate) fn timers(&self) -> impl Iterator<Item = HandlerId> {
        (0..self.handlers.len()).filter(|handler| self.handlers[*handler].timer.is_some())
    }
}
