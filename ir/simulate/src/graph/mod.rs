//! The part of a service that no event changes: its entities, a cell for each value, and who reads and listens to what.
//!
//! It is built once for a revision, in linear time, so that an event costs only what it touches.

mod cells;
mod entity;
mod resolve;

use rustc_hash::FxHashMap;
use scarpia_ir::{Event, EventKind, Expr, Handler, Operation, OperationCall, Ref, Text, Variable};

pub(crate) use cells::{Cell, Key, Member, Part, Rule};
pub(crate) use entity::{Def, Entity, Progress, Revision, Standing, output_definition};
pub(crate) use resolve::{Links, Possible, Target};

pub(crate) type EntityId = usize;
pub(crate) type CellId = usize;
pub(crate) type HandlerId = usize;

/// The entity that holds the inputs.
pub(crate) const SERVICE: EntityId = 0;

/// An event that is addressed to one entity.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Signal {
    /// A declared or external event, or `Interface.notification`.
    Named(Text),
    Created,
    Deleted,
    Linked(Text),
    Unlinked(Text),
}

impl Signal {
    pub fn of(event: &Event) -> Option<Self> {
        let name = event.name.clone();
        Some(match event.kind {
            EventKind::Declared | EventKind::External => Self::Named(name?),
            EventKind::Notification => Self::Named(format!("{}.{}", event.interface.as_ref()?, name?).into()),
            EventKind::Created => Self::Created,
            EventKind::Deleted => Self::Deleted,
            EventKind::Linked => Self::Linked(name?),
            EventKind::Unlinked => Self::Unlinked(name?),
            _ => return None,
        })
    }
}

pub(crate) struct Listener {
    pub owner: EntityId,
    pub name: Text,
    /// Runs that differ only in a payload that they never read are equal.
    pub reads_event: bool,
    /// Of a handler of `changed`: the cell that it watches.
    pub subject: Option<CellId>,
}

pub(crate) struct Graph {
    pub revision: Revision,
    pub entities: Vec<Entity>,
    /// The ids of the entities that do not have the revision's definition.
    pub behind: Vec<(Text, bool)>,
    /// By id, and by whether the entity is an old one.
    ids: FxHashMap<(Text, bool), EntityId>,
    /// The old entities, by their keys in a snapshot.
    keys: FxHashMap<Text, EntityId>,
    /// By node: its relationships and open requirements.
    pub outgoing: Vec<Vec<EntityId>>,
    /// By node: the relationships that target it, and the open requirements that may.
    pub incoming: Vec<Vec<EntityId>>,
    pub cells: Vec<Cell>,
    /// By entity, and one more: where its cells start. They are sorted by key, and the first is its presence.
    first_cell: Vec<CellId>,
    /// By cell: the cells that are computed from it.
    pub readers: Vec<Vec<CellId>>,
    /// By cell: a number that is higher than those of the cells that it is computed from, unless they form a cycle.
    pub rank: Vec<usize>,
    pub handlers: Vec<Listener>,
    on_signal: FxHashMap<(EntityId, Signal), Vec<HandlerId>>,
    on_change: FxHashMap<CellId, Vec<HandlerId>>,
}

impl Graph {
    pub fn new(revision: Revision, entities: Vec<Entity>) -> Self {
        let ids = entities.iter().enumerate().skip(1).map(|(at, it)| ((it.id.clone(), it.is_old()), at)).collect();
        let behind = entities.iter().filter(|it| it.standing != Standing::Current);
        let mut graph = Self {
            revision,
            behind: behind.map(|it| (it.id.clone(), it.is_old())).collect(),
            ids,
            keys: entities
                .iter()
                .zip(0..)
                .filter(|(it, _)| it.is_old())
                .map(|(it, at)| (it.state_key().clone(), at))
                .collect(),
            outgoing: vec![Vec::new(); entities.len()],
            incoming: vec![Vec::new(); entities.len()],
            entities,
            cells: Vec::new(),
            first_cell: Vec::new(),
            readers: Vec::new(),
            rank: Vec::new(),
            handlers: Vec::new(),
            on_signal: FxHashMap::default(),
            on_change: FxHashMap::default(),
        };
        graph.connect();
        graph.add_cells();
        graph.order_cells();
        graph.add_handlers();
        graph
    }

    fn connect(&mut self) {
        for link in 0..self.entities.len() {
            if let Some(source) = self.source(link) {
                self.outgoing[source].push(link);
            }
            for node in self.possible_targets(link).into_iter().filter_map(|target| target.node) {
                if self.incoming[node].last() != Some(&link) {
                    self.incoming[node].push(link);
                }
            }
        }
        let index = |link: &EntityId| match &self.entities[*link].def {
            Def::Relationship(it) => (Some(&it.requirement), it.index),
            Def::Open(it) => (Some(&it.requirement), Some(it.index)),
            _ => (None, None),
        };
        self.outgoing.iter_mut().for_each(|links| links.sort_by_key(index));
    }

    fn add_handlers(&mut self) {
        for (owner, entity) in self.entities.iter().enumerate() {
            // A notification's outputs are stored before other handlers look at the attributes.
            let (first, rest): (Vec<_>, Vec<_>) =
                entity.handlers().iter().partition(|(name, _)| name.ends_with(":outputs"));
            for (name, handler) in first.into_iter().chain(rest) {
                let id = self.handlers.len();
                let subject = handler.event.subject.as_ref().and_then(|subject| {
                    let watch = self.cell(owner, &Key { part: Part::Whole, member: Member::Watch, name: name.clone() });
                    watch.or_else(|| self.cells_of(owner, subject, &mut Possible::default()).ok()?.0.pop()?)
                });
                if let Some(cell) = subject {
                    self.on_change.entry(cell).or_default().push(id);
                } else if let Some(signal) = Signal::of(&handler.event) {
                    self.on_signal.entry((owner, signal)).or_default().push(id);
                }
                self.handlers.push(Listener { owner, name: name.clone(), reads_event: reads_event(handler), subject });
            }
        }
    }

    /// The entity of an id, as `from` means it: the one that it is bound to, or else, for an old entity, an old one.
    pub fn find(&self, id: &Text, from: EntityId) -> Option<EntityId> {
        if let Some(key) =
            self.entities[from].progress.as_ref().and_then(|it| it.bound.get(id)).filter(|key| *key != id)
        {
            return self.keys.get(key).copied();
        }
        let is_old = self.entities[from].is_old();
        self.ids.get(&(id.clone(), is_old)).or_else(|| self.ids.get(&(id.clone(), !is_old))).copied()
    }

    /// The entity of an id in the graph's own revision.
    pub fn current(&self, id: &Text) -> Option<EntityId> {
        self.ids.get(&(id.clone(), false)).copied()
    }

    /// The instance of that id that awaits deletion.
    pub fn old(&self, id: &Text) -> Option<EntityId> {
        self.ids.get(&(id.clone(), true)).copied()
    }

    /// The operation that a call in `from` names.
    pub fn operation(&self, from: EntityId, call: &OperationCall) -> Option<&Operation> {
        self.entities[self.find(&call.entity, from)?].interfaces().get(&call.interface)?.operations.get(&call.operation)
    }

    /// What a handler of `changed` watches, as a path from the cell's entity.
    pub fn subject_name(&self, cell: CellId, handler: HandlerId) -> Text {
        let (key, subject) = (&self.cells[cell].key, self.handler(handler).event.subject.as_ref());
        let Some(subject) = subject.filter(|_| key.member == Member::Watch) else { return key.path() };
        let link = subject.requirement.as_ref().and_then(|id| self.entities[self.current(id)?].link());
        let member = [&subject.attribute, &subject.property, &subject.artifact].into_iter().flatten().next();
        let requirement = link.map_or("", |(_, requirement, _)| requirement);
        let end = if subject.via.is_empty() { "" } else { "target." };
        format!("requirements.{requirement}.{end}{}", member.map_or("", Text::as_str)).into()
    }

    pub fn source(&self, link: EntityId) -> Option<EntityId> {
        self.find(self.entities[link].link()?.0, link)
    }

    /// A node's relationships and open requirements of one requirement, by index.
    pub fn links(&self, node: EntityId, requirement: &Text) -> &[EntityId] {
        let name = |link: &EntityId| self.entities[*link].link().map(|(_, name, _)| name);
        let all = &self.outgoing[node];
        &all[all.partition_point(|it| name(it) < Some(requirement))
            ..all.partition_point(|it| name(it) <= Some(requirement))]
    }

    pub fn open_links(&self, node: EntityId) -> impl Iterator<Item = EntityId> {
        self.outgoing[node].iter().copied().filter(|link| self.entities[*link].open().is_some())
    }

    /// The cell that is unset while the entity does not exist. Of an open requirement, it holds the target.
    pub fn presence(&self, entity: EntityId) -> CellId {
        self.first_cell[entity]
    }

    pub fn cells_in(&self, entity: EntityId) -> std::ops::Range<CellId> {
        self.first_cell[entity]..self.first_cell[entity + 1]
    }

    pub fn cell(&self, entity: EntityId, key: &Key) -> Option<CellId> {
        let range = self.cells_in(entity);
        self.cells[range.clone()].binary_search_by(|cell| cell.key.cmp(key)).ok().map(|at| range.start + at)
    }

    pub fn input(&self, name: &str) -> Option<CellId> {
        self.cell(SERVICE, &Key { part: Part::Whole, member: Member::Input, name: name.into() })
    }

    pub fn owner(&self, cell: CellId) -> &Entity {
        &self.entities[self.cells[cell].owner]
    }

    /// A cell as messages name it.
    pub fn describe(&self, cell: CellId) -> String {
        format!("{}.{}", self.owner(cell).id, self.cells[cell].key.path())
    }

    pub fn handler(&self, id: HandlerId) -> &Handler {
        let listener = &self.handlers[id];
        &self.entities[listener.owner].handlers()[&listener.name]
    }

    /// The handlers of one entity.
    pub fn handlers_of(&self, entity: EntityId) -> std::ops::Range<HandlerId> {
        self.handlers.partition_point(|it| it.owner < entity)..self.handlers.partition_point(|it| it.owner <= entity)
    }

    pub fn on_signal(&self, entity: EntityId, signal: &Signal) -> &[HandlerId] {
        self.on_signal.get(&(entity, signal.clone())).map_or(&[], Vec::as_slice)
    }

    pub fn on_change(&self, cell: CellId) -> &[HandlerId] {
        self.on_change.get(&cell).map_or(&[], Vec::as_slice)
    }
}

/// The expressions that an activity itself holds.
pub(crate) fn expressions(activity: &scarpia_ir::Activity) -> Vec<&Expr> {
    use scarpia_ir::Activity as A;
    match activity {
        A::Set(assignments) => assignments.iter().map(|it| &it.value).collect(),
        A::Emit(emit) => emit.payload.values().collect(),
        A::CallOperation(call) => call.inputs.values().collect(),
        A::Delegate(call) | A::Inline(call) => call.inputs.values().collect(),
        _ => Vec::new(),
    }
}

fn reads_event(handler: &Handler) -> bool {
    let mut found = false;
    for expr in handler.action.iter().chain(&handler.on_failure).flat_map(expressions).chain(&handler.condition) {
        expr.walk(&mut |expr| found |= matches!(expr, Expr::Variable(Variable::Event)));
    }
    found
}

/// Whether a reference names the attribute in which an entity shows its lifecycle state.
pub(crate) fn is_state(reference: &Ref) -> bool {
    reference.attribute.as_deref() == Some("state") && reference.capability.is_none() && reference.interface.is_none()
}
