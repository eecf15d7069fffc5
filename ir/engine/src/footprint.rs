//! What a handler, and all that it can set off, may touch. Two runs that touch nothing in common need only one order.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::internal::Topology;
use scarpia_ir::{Activity, Concurrency, Expr, Ref, Schema, Text, Type};

use crate::graph::{CellGraph, CellId, CellKind, EntityId, HandlerId, Purpose, Rule, Signal, expressions};
use crate::machine::{Access, Contested, Machine, Task};

#[derive(Default)]
struct Footprint {
    reads: FxHashSet<CellId>,
    writes: FxHashSet<CellId>,
    locks: FxHashSet<EntityId>,
}

impl Footprint {
    fn conflicts_with(&self, other: &Self) -> bool {
        !(self.writes.is_disjoint(&other.writes)
            && self.writes.is_disjoint(&other.reads)
            && self.reads.is_disjoint(&other.writes)
            && self.locks.is_disjoint(&other.locks))
    }
}

/// What a handler does, with the workflows that it inlines.
struct Body<'g> {
    activities: Vec<&'g Activity>,
    conditions: Vec<&'g Expr>,
    /// The ids that its tasks and calls act on.
    subjects: Vec<&'g Text>,
}

/// Works out footprints in one graph, each once.
pub struct Footprints {
    graph: Arc<CellGraph>,
    /// What the validations of all types read, besides the value. It is seldom anything.
    validation_refs: Vec<Ref>,
    futures: FxHashMap<HandlerId, Rc<Footprint>>,
    accesses: FxHashMap<(HandlerId, Access), Rc<Footprint>>,
}

fn validations<'t>(declared: &'t Type, found: &mut Vec<&'t Expr>) {
    let refined = declared.capabilities.values().flat_map(|it| [&it.properties, &it.attributes]);
    let payloads = declared.events.values().map(|event| &event.payload);
    let definitions = [&declared.properties, &declared.attributes]
        .into_iter()
        .chain(refined)
        .chain(payloads)
        .flat_map(|all| all.values());
    let mut schemas: Vec<&Schema> =
        [&declared.key_schema, &declared.entry_schema].into_iter().flatten().map(|it| &**it).collect();
    found.extend(&declared.validation);
    for definition in definitions {
        found.extend(&definition.validation);
        schemas.extend([&definition.key_schema, &definition.entry_schema].into_iter().flatten().map(|it| &**it));
    }
    while let Some(schema) = schemas.pop() {
        found.extend(&schema.validation);
        schemas.extend(schema.key_schema.as_deref().into_iter().chain(schema.entry_schema.as_deref()));
    }
}

impl Footprints {
    pub fn new(graph: Arc<CellGraph>) -> Self {
        let types = &graph.revision.ir().types;
        let mut found = Vec::new();
        let kinds = [&types.node, &types.relationship, &types.capability, &types.interface, &types.data, &types.group];
        kinds.into_iter().flat_map(|kind| kind.values()).for_each(|declared| validations(declared, &mut found));
        let refs: FxHashSet<&Ref> = found.into_iter().flat_map(Expr::refs).collect();
        let validation_refs = refs.into_iter().cloned().collect();
        Self { graph, validation_refs, futures: FxHashMap::default(), accesses: FxHashMap::default() }
    }

    /// The cells that the pending runs, and all that they can trigger, may write.
    pub fn contested(&self, engine: &Machine) -> Contested {
        // Any timer may fire in the pause of a rollout, or be overdue.
        Contested::Only(self.of_all(engine.due_handlers().chain(self.graph.timers())).writes)
    }

    /// The cells that the pending runs, and all that they can trigger, may change. Invariants are among them.
    pub(crate) fn unsettled(&self, engine: &Machine) -> FxHashSet<CellId> {
        let written = self.of_all(engine.due_handlers()).writes;
        let readers = written.iter().flat_map(|cell| &self.graph.readers[*cell]);
        readers.chain(&written).copied().collect()
    }

    /// The footprint of these handlers, and of all that they can trigger.
    fn of_all(&self, handlers: impl Iterator<Item = HandlerId>) -> Footprint {
        let mut footprint = Footprint::default();
        let mut pending = handlers.collect::<Vec<_>>();
        let mut seen = FxHashSet::default();
        while let Some(handler) = pending.pop() {
            if seen.insert(handler) {
                self.add_handler(handler, &mut footprint, &mut pending);
            }
        }
        footprint
    }

    /// The positions of the runs that may do something, now or later, that conflicts with the next turn of `task`.
    pub fn conflicts<'q>(&mut self, task: &Task, queue: impl Iterator<Item = &'q Task>) -> Vec<usize> {
        if !self.accesses.contains_key(&(task.handler, task.next)) {
            self.accesses.insert((task.handler, task.next), Rc::new(self.of_access(task)));
        }
        let access = self.accesses[&(task.handler, task.next)].clone();
        if access.reads.is_empty() && access.writes.is_empty() && access.locks.is_empty() {
            return Vec::new();
        }
        let conflicts = |(at, other): (usize, &Task)| {
            if !self.futures.contains_key(&other.handler) {
                self.futures.insert(other.handler, Rc::new(self.of_all([other.handler].into_iter())));
            }
            access.conflicts_with(&self.futures[&other.handler]).then_some(at)
        };
        queue.enumerate().filter_map(conflicts).collect()
    }

    fn of_access(&self, task: &Task) -> Footprint {
        let graph = &*self.graph;
        let mut footprint = Footprint::default();
        match task.next {
            Access::Start => self.add_locks(task.handler, &mut footprint),
            Access::Resume => {}
            Access::Read(cell) => drop(footprint.reads.insert(cell)),
            Access::Write(cell) => self.add_write(cell, &mut footprint, &mut Vec::new()),
        }
        // An `emit` is a part of the turn before it.
        let owner = graph.handlers[task.handler].owner;
        let body = self.body(task.handler);
        self.add_existence(task.handler, &body, &mut footprint, &mut Vec::new());
        for activity in body.activities {
            if let Activity::Emit(emit) = activity {
                emit.to
                    .iter()
                    .filter_map(|id| graph.lookup(id, owner))
                    .for_each(|it| self.add_receiver(it, &mut footprint));
            }
        }
        footprint
    }

    fn body(&self, handler: HandlerId) -> Body<'_> {
        let definition = self.graph.handler(handler);
        let workflows = &self.graph.entities[self.graph.handlers[handler].owner].revision.ir().workflows;
        let mut activities: Vec<&Activity> = definition.action.iter().chain(&definition.on_failure).collect();
        let mut conditions = Vec::from_iter(&definition.condition);
        let mut inlined = FxHashSet::default();
        let mut subjects = Vec::new();
        let mut at = 0;
        while let Some(activity) = activities.get(at).copied() {
            at += 1;
            if let Activity::CallOperation(call) = activity {
                subjects.push(&call.entity);
            }
            if let Activity::Inline(call) = activity
                && let Some(workflow) = workflows.get(&call.workflow).filter(|_| inlined.insert(&call.workflow))
            {
                let tasks = workflow.steps.values().flat_map(|step| &step.tasks);
                conditions.extend(tasks.clone().flat_map(|task| &task.condition).chain(&workflow.precondition));
                subjects.extend(tasks.clone().map(|task| &task.entity));
                activities.extend(tasks.flat_map(|task| &task.activities));
            }
        }
        Body { activities, conditions, subjects }
    }

    /// Each turn of a run looks at whether the instances that it acts on, its own too, are still there.
    fn add_existence(
        &self,
        handler: HandlerId,
        body: &Body,
        footprint: &mut Footprint,
        triggered: &mut Vec<HandlerId>,
    ) {
        let graph = &*self.graph;
        let owner = graph.handlers[handler].owner;
        let subjects = body.subjects.iter().filter_map(|id| graph.lookup(id, owner));
        let entities = subjects.chain([owner]).chain(graph.source(owner));
        footprint.reads.extend(entities.filter(|it| graph.comes_and_goes(*it)).map(|it| graph.presence(it)));
        if graph.handlers[handler].purpose() == Some(Purpose::Create) {
            for entity in graph.with_links(owner) {
                footprint.reads.insert(graph.presence(entity));
                footprint.writes.extend(graph.unfinished(entity));
                self.add_presence_events(entity, triggered);
            }
        }
    }

    /// What may run when an entity comes or goes.
    fn add_presence_events(&self, entity: EntityId, triggered: &mut Vec<HandlerId>) {
        let graph = &*self.graph;
        let mut signals = vec![(entity, Signal::Created), (entity, Signal::Deleted)];
        if let Some((source, link)) = graph.source(entity).zip(graph.entities[entity].link()) {
            signals.push((source, Signal::Linked(link.requirement.clone())));
            signals.push((source, Signal::Unlinked(link.requirement.clone())));
        }
        triggered.extend(signals.iter().flat_map(|(entity, signal)| graph.on_signal(*entity, signal)));
        triggered.extend(graph.timers_of(entity));
        triggered.extend([Purpose::Create, Purpose::Delete].into_iter().filter_map(|it| graph.routine(entity, it)));
    }

    fn add_locks(&self, handler: HandlerId, footprint: &mut Footprint) {
        let owner = self.graph.handlers[handler].owner;
        let definition = self.graph.handler(handler);
        if definition.concurrency == Concurrency::Serial {
            footprint.locks.insert(owner);
            for reference in &definition.writes {
                let reach = self.graph.reach(owner, reference);
                footprint.locks.extend(reach.entities);
                footprint.reads.extend(reach.links);
            }
        }
    }

    /// Delivery looks at whether an entity that can come and go exists, and a payload's validation may read its receiver.
    fn add_receiver(&self, entity: EntityId, footprint: &mut Footprint) {
        if self.graph.entities[entity].open().is_some() || self.graph.comes_and_goes(entity) {
            footprint.reads.insert(self.graph.presence(entity));
        }
        for reference in &self.validation_refs {
            let reach = self.graph.reach(entity, reference);
            footprint.reads.extend(reach.cells);
            footprint.reads.extend(reach.links);
        }
    }

    fn add_handler(&self, handler: HandlerId, footprint: &mut Footprint, triggered: &mut Vec<HandlerId>) {
        let graph = &*self.graph;
        let body = self.body(handler);
        self.add_existence(handler, &body, footprint, triggered);
        let Body { activities, conditions: mut exprs, .. } = body;
        let owner = graph.handlers[handler].owner;
        let mut written: Vec<&Ref> = graph.handler(handler).writes.iter().collect();
        let mut reads = Vec::new();
        self.add_locks(handler, footprint);
        for activity in activities {
            exprs.extend(expressions(activity));
            match activity {
                Activity::Set(assignments) => written.extend(assignments.iter().map(|it| &it.to)),
                Activity::CallOperation(call) if let Some(operation) = graph.operation(owner, call) => {
                    exprs.extend(operation.inputs.values().flat_map(|slot| &slot.expr));
                    written.extend(operation.outputs.values().flat_map(|output| &output.to));
                }
                Activity::Emit(emit) => {
                    let mut receivers: Vec<EntityId> =
                        emit.to.iter().filter_map(|id| graph.lookup(id, owner)).collect();
                    for reference in &emit.to_open {
                        let reach = graph.reach(owner, reference);
                        receivers.extend(reach.entities);
                        reads.extend(reach.links);
                    }
                    for receiver in receivers {
                        self.add_receiver(receiver, footprint);
                        triggered.extend(graph.on_signal(receiver, &Signal::Named(emit.event.clone())));
                    }
                }
                _ => {}
            }
        }
        exprs.into_iter().for_each(|expr| graph.possible_reads(owner, expr, &mut reads));
        for reference in written {
            let reach = graph.reach(owner, reference);
            reads.extend(reach.links);
            for cell in reach.cells {
                self.add_write(cell, footprint, triggered);
            }
        }
        footprint.reads.extend(reads);
    }

    /// A write also writes every cell that is computed from it.
    fn add_write(&self, cell: CellId, footprint: &mut Footprint, triggered: &mut Vec<HandlerId>) {
        let graph = &*self.graph;
        let mut pending = vec![cell];
        while let Some(cell) = pending.pop() {
            // An invariant is read only once every run has ended.
            if matches!(graph.cells[cell].rule, Rule::Invariant(_)) || !footprint.writes.insert(cell) {
                continue;
            }
            let owner = graph.cells[cell].owner;
            let part = &graph.cells[cell].key.part;
            pending.extend(&graph.readers[cell]);
            self.add_receiver(owner, footprint);
            footprint.reads.extend(self.validation_refs.iter().filter_map(|it| graph.cell_in_part(owner, part, it)));
            for &handler in graph.on_change(cell) {
                self.add_receiver(graph.handlers[handler].owner, footprint);
                triggered.push(handler);
            }
            if graph.cells[cell].key.member == CellKind::Presence {
                self.add_presence_events(owner, triggered);
            }
        }
    }
}
