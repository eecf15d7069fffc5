//! The part of a service that no event changes: its entities, a cell for each value, and who reads and listens to what.
//!
//! It is built once for a revision, in linear time, so that an event costs only what it touches. After an update, it
//! also holds instances that earlier revisions defined. As a `Topology` it gets its links and its walker from the IR.

mod cells;
mod instance;
mod listeners;
mod references;
mod shared;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::retired_instance_meant;
use scarpia_ir::internal::{Links, Topology};
use scarpia_ir::{Event, EventKind, Expr, Handler, Operation, OperationCall, Ref, Text};

pub(crate) use cells::{Cell, CellKey, CellKind, Holder, Rule};
pub(crate) use instance::{Def, Progress, Standing, TypeOrigin, output_definition};
pub use instance::{Instance, Revision, index};
pub(crate) use listeners::{Listener, Purpose, timer_word};
pub(crate) use references::{LinkTarget, entities_at, target_in, target_value};
use shared::is_shared_name;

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

pub struct CellGraph {
    pub(crate) revision: Revision,
    pub(crate) entities: Vec<Instance>,
    /// The ids of the entities that do not have the revision's definition, each with whether it is an old one.
    pub(crate) behind: Vec<(Text, bool)>,
    /// The entities of the revision, by id.
    current: FxHashMap<Text, EntityId>,
    /// The entities that await deletion, by id.
    old: FxHashMap<Text, Vec<EntityId>>,
    /// The old entities, by their keys in a snapshot.
    keys: FxHashMap<Text, EntityId>,
    /// The nodes whose template has a new name, by the id that earlier revisions know them by.
    former: FxHashMap<Text, EntityId>,
    links: Links,
    /// By entity: whether it exists only while a count says so.
    comes_and_goes: Vec<bool>,
    pub(crate) cells: Vec<Cell>,
    /// By entity, and one more: where its cells start. They are sorted by key, and the first is its presence.
    first_cell: Vec<CellId>,
    /// By cell: the cells that are computed from it.
    pub(crate) readers: Vec<Vec<CellId>>,
    /// By cell: a number that is higher than those of the cells that it is computed from, unless they form a cycle.
    pub(crate) rank: Vec<usize>,
    /// By the address of a reference in a rule that names one slot outright: its cell. An aggregate has thousands.
    direct: FxHashMap<usize, CellId>,
    pub(crate) handlers: Vec<Listener>,
    on_signal: FxHashMap<(EntityId, Signal), Vec<HandlerId>>,
    /// By cell: the handlers that watch it, or whose timer follows it.
    on_change: FxHashMap<CellId, Vec<HandlerId>>,
}

impl CellGraph {
    pub(crate) fn new(revision: Revision, entities: Vec<Instance>) -> Self {
        let mut current = FxHashMap::with_capacity_and_hasher(entities.len(), Default::default());
        let mut old: FxHashMap<Text, Vec<EntityId>> = FxHashMap::default();
        let mut keys = FxHashMap::default();
        let mut former = FxHashMap::default();
        for (at, entity) in entities.iter().enumerate().skip(1) {
            former.extend(entity.former_id.clone().map(|id| (id, at)));
            if entity.is_old() {
                old.entry(entity.id.clone()).or_default().push(at);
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
            former,
            links: Links::default(),
            comes_and_goes: Vec::new(),
            entities,
            cells: Vec::new(),
            first_cell: Vec::new(),
            readers: Vec::new(),
            rank: Vec::new(),
            direct: FxHashMap::default(),
            handlers: Vec::new(),
            on_signal: FxHashMap::default(),
            on_change: FxHashMap::default(),
        };
        graph.links = Links::new(&graph);
        graph.comes_and_goes = (0..graph.entities.len()).map(|entity| graph.follows_count(entity)).collect();
        graph.add_cells();
        graph.order_cells();
        graph.direct = graph.direct_references();
        graph.add_handlers();
        graph
    }

    /// The entity of an id, as `from` means it. One with an earlier definition still knows the instance of its time.
    pub(crate) fn lookup(&self, id: &str, from: EntityId) -> Option<EntityId> {
        let reader = &self.entities[from];
        let bound = reader.progress.as_ref().and_then(|progress| progress.bound.get(id));
        let earlier = || {
            let retired = self.old.get(id)?.iter().filter_map(|&at| Some((self.entities[at].retired()?, at)));
            retired_instance_meant(reader.retired(), retired)
        };
        let found = match (bound, &reader.standing) {
            (Some(key), _) if *key != id => self.keys.get(key).copied(),
            (None, Standing::Old { .. } | Standing::Outdated) if reader.id == id => Some(from),
            (None, Standing::Old { .. } | Standing::Outdated) => {
                earlier().or_else(|| self.current(id)).or_else(|| self.old(id))
            }
            _ => self.current(id).or_else(|| self.old(id)),
        };
        found.or_else(|| self.former.get(id).copied())
    }

    fn follows_count(&self, entity: EntityId) -> bool {
        let node = match self.entities[entity].def {
            Def::Relationship(_) => self.source(entity),
            _ => Some(entity),
        };
        let node = node.map(|node| &self.entities[node]).filter(|node| !node.is_old());
        !self.entities[entity].is_old() && node.and_then(Instance::node).is_some_and(|node| node.exists.is_some())
    }

    /// Whether it is a node with `exists`, or a fixed relationship of one.
    pub(crate) fn comes_and_goes(&self, entity: EntityId) -> bool {
        self.comes_and_goes[entity]
    }

    /// The cell with the value of a node's `exists`.
    pub(crate) fn wanted(&self, node: EntityId) -> Option<CellId> {
        self.cell(node, &CellKey::own(CellKind::Wanted, "exists".into()))
    }

    /// The cell that is set while an entity that comes and goes is not fully created.
    pub(crate) fn unfinished(&self, entity: EntityId) -> Option<CellId> {
        let key = || CellKey::own(CellKind::Unfinished, "creating".into());
        self.comes_and_goes(entity).then(key).and_then(|key| self.cell(entity, &key))
    }

    /// A node, and then the links that start at it.
    pub(crate) fn with_links(&self, node: EntityId) -> impl Iterator<Item = EntityId> {
        [node].into_iter().chain(self.links.by_requirement(node).iter().copied())
    }

    /// The entity of an id in the graph's own revision.
    pub(crate) fn current(&self, id: &str) -> Option<EntityId> {
        self.current.get(id).copied()
    }

    /// The instance of that id that awaits deletion.
    pub(crate) fn old(&self, id: &str) -> Option<EntityId> {
        self.old.get(id)?.last().copied()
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
        let kind = if is_shared_name(name) { CellKind::Shared } else { CellKind::Input };
        self.cell(SERVICE, &CellKey::own(kind, name.into()))
    }

    pub(crate) fn owner(&self, cell: CellId) -> &Instance {
        &self.entities[self.cells[cell].owner]
    }

    /// A cell as messages name it.
    pub(crate) fn describe(&self, cell: CellId) -> String {
        let key = &self.cells[cell].key;
        match key.member {
            CellKind::Trigger => format!("{}.handlers.{}.event", self.owner(cell).id, key.name),
            _ => format!("{}.{}", self.owner(cell).id, key.path()),
        }
    }

    pub(crate) fn handler(&self, id: HandlerId) -> &Handler {
        let listener = &self.handlers[id];
        match &listener.routine {
            Some(routine) => &routine.handler,
            None => &self.entities[listener.owner].handlers()[&listener.name],
        }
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
        A::Set(assignments) => assignments.iter().flat_map(|it| it.key.iter().chain([&it.value])).collect(),
        A::Emit(emit) => emit.payload.values().collect(),
        A::CallOperation(call) => call.inputs.values().collect(),
        A::Delegate(call) | A::Inline(call) => call.inputs.values().collect(),
        _ => Vec::new(),
    }
}

/// Whether a reference names the attribute in which an entity shows its lifecycle state.
fn is_state(reference: &Ref) -> bool {
    reference.attribute.as_deref() == Some("state") && reference.capability.is_none() && reference.interface.is_none()
}
