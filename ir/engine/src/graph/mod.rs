//! The part of a service that no event changes: its entities, a cell for each value, and who reads and listens to what.
//!
//! It is built once for a revision, in linear time, so that an event costs only what it touches. After an update, it
//! also holds instances that earlier revisions defined. As a `Topology` it gets its links and its walker from the IR.

mod cells;
mod instance;
mod references;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::Links;
use scarpia_ir::{Event, EventKind, Expr, Handler, Operation, OperationCall, Ref, Text, Variable};

pub(crate) use cells::{Cell, CellKey, CellKind, Holder, Rule};
pub(crate) use instance::{Def, Progress, Standing, TypeOrigin, output_definition};
pub use instance::{Instance, Revision, index};
pub(crate) use references::{LinkTarget, entities_at, target_in, target_value};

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

pub struct CellGraph {
    pub(crate) revision: Revision,
    pub(crate) entities: Vec<Instance>,
    /// The ids of the entities that do not have the revision's definition, each with whether it is an old one.
    pub(crate) behind: Vec<(Text, bool)>,
    /// The entities of the revision, by id.
    current: FxHashMap<Text, EntityId>,
    /// The entities that await deletion, by id.
    old: FxHashMap<Text, EntityId>,
    /// The old entities, by their keys in a snapshot.
    keys: FxHashMap<Text, EntityId>,
    links: Links,
    pub(crate) cells: Vec<Cell>,
    /// By entity, and one more: where its cells start. They are sorted by key, and the first is its presence.
    first_cell: Vec<CellId>,
    /// By cell: the cells that are computed from it.
    pub(crate) readers: Vec<Vec<CellId>>,
    /// By cell: a number that is higher than those of the cells that it is computed from, unless they form a cycle.
    pub(crate) rank: Vec<usize>,
    pub(crate) handlers: Vec<Listener>,
    on_signal: FxHashMap<(EntityId, Signal), Vec<HandlerId>>,
    on_change: FxHashMap<CellId, Vec<HandlerId>>,
}

impl CellGraph {
    pub(crate) fn new(revision: Revision, entities: Vec<Instance>) -> Self {
        let mut current = FxHashMap::with_capacity_and_hasher(entities.len(), Default::default());
        let mut old = FxHashMap::default();
        let mut keys = FxHashMap::default();
        for (at, entity) in entities.iter().enumerate().skip(1) {
            if entity.is_old() {
                old.insert(entity.id.clone(), at);
                keys.insert(entity.state_key().clone(), at);
            } else {
                current.insert(entity.id.clone(), at);
            }
        }
        let behind = entities.iter().filter(|it| it.standing != Standing::Current);
        let mut graph = Self {
            revision,
            behind: behind.map(|it| (it.id.clone(), it.is_old())).collect(),
            current,
            old,
            keys,
            links: Links::default(),
            entities,
            cells: Vec::new(),
            first_cell: Vec::new(),
            readers: Vec::new(),
            rank: Vec::new(),
            handlers: Vec::new(),
            on_signal: FxHashMap::default(),
            on_change: FxHashMap::default(),
        };
        graph.links = Links::new(&graph);
        graph.add_cells();
        graph.order_cells();
        graph.add_handlers();
        graph
    }

    fn add_handlers(&mut self) {
        for (owner, entity) in self.entities.iter().enumerate() {
            // A notification's outputs are stored before other handlers look at the attributes.
            let (first, rest): (Vec<_>, Vec<_>) =
                entity.handlers().iter().partition(|(name, _)| name.ends_with(":outputs"));
            for (name, handler) in first.into_iter().chain(rest) {
                let id = self.handlers.len();
                let subject = handler.event.subject.as_ref().and_then(|subject| {
                    let watch =
                        self.cell(owner, &CellKey { part: Holder::Whole, member: CellKind::Watch, name: name.clone() });
                    watch.or_else(|| self.reach(owner, subject).cells.pop())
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
    pub(crate) fn lookup(&self, id: &str, from: EntityId) -> Option<EntityId> {
        let from = &self.entities[from];
        let bound = from.progress.as_ref().and_then(|progress| progress.bound.get(id));
        match bound {
            Some(key) if *key != id => self.keys.get(key).copied(),
            _ if from.is_old() => self.old(id).or_else(|| self.current(id)),
            _ => self.current(id).or_else(|| self.old(id)),
        }
    }

    /// The entity of an id in the graph's own revision.
    pub(crate) fn current(&self, id: &str) -> Option<EntityId> {
        self.current.get(id).copied()
    }

    /// The instance of that id that awaits deletion.
    pub(crate) fn old(&self, id: &str) -> Option<EntityId> {
        self.old.get(id).copied()
    }

    /// The operation that a call in `from` names.
    pub(crate) fn operation(&self, from: EntityId, call: &OperationCall) -> Option<&Operation> {
        self.entities[self.lookup(&call.entity, from)?]
            .interfaces()
            .get(&call.interface)?
            .operations
            .get(&call.operation)
    }

    /// What a handler of `changed` watches, as a path from the cell's entity.
    pub(crate) fn subject_name(&self, cell: CellId, handler: HandlerId) -> Text {
        let key = &self.cells[cell].key;
        let subject = self.handler(handler).event.subject.as_ref();
        let Some(subject) = subject.filter(|_| key.member == CellKind::Watch) else { return key.path() };
        let link = subject.requirement.as_ref().and_then(|id| self.entities[self.current(id)?].link());
        let member = [&subject.attribute, &subject.property, &subject.artifact].into_iter().flatten().next();
        let requirement = link.map_or("", |link| link.requirement);
        let end = if subject.via.is_empty() { "" } else { "target." };
        format!("requirements.{requirement}.{end}{}", member.map_or("", Text::as_str)).into()
    }

    /// The relationships that target a node, and the open requirements that may.
    pub(crate) fn incoming(&self, node: EntityId) -> &[EntityId] {
        self.links.incoming(node)
    }

    pub(crate) fn open_links(&self, node: EntityId) -> impl Iterator<Item = EntityId> {
        self.links.by_requirement(node).iter().copied().filter(|link| self.entities[*link].open().is_some())
    }

    /// The cell that is unset while the entity does not exist. Of an open requirement, it holds the target.
    pub(crate) fn presence(&self, entity: EntityId) -> CellId {
        self.first_cell[entity]
    }

    pub(crate) fn cells_in(&self, entity: EntityId) -> std::ops::Range<CellId> {
        self.first_cell[entity]..self.first_cell[entity + 1]
    }

    pub(crate) fn cell(&self, entity: EntityId, key: &CellKey) -> Option<CellId> {
        let range = self.cells_in(entity);
        self.cells[range.clone()].binary_search_by(|cell| cell.key.cmp(key)).ok().map(|at| range.start + at)
    }

    pub(crate) fn input(&self, name: &str) -> Option<CellId> {
        self.cell(SERVICE, &CellKey { part: Holder::Whole, member: CellKind::Input, name: name.into() })
    }

    pub(crate) fn owner(&self, cell: CellId) -> &Instance {
        &self.entities[self.cells[cell].owner]
    }

    /// A cell as messages name it.
    pub(crate) fn describe(&self, cell: CellId) -> String {
        format!("{}.{}", self.owner(cell).id, self.cells[cell].key.path())
    }

    pub(crate) fn handler(&self, id: HandlerId) -> &Handler {
        let listener = &self.handlers[id];
        &self.entities[listener.owner].handlers()[&listener.name]
    }

    /// The handlers of one entity.
    pub(crate) fn handlers_of(&self, entity: EntityId) -> std::ops::Range<HandlerId> {
        self.handlers.partition_point(|it| it.owner < entity)..self.handlers.partition_point(|it| it.owner <= entity)
    }

    pub(crate) fn on_signal(&self, entity: EntityId, signal: &Signal) -> &[HandlerId] {
        self.on_signal.get(&(entity, signal.clone())).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn on_change(&self, cell: CellId) -> &[HandlerId] {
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
