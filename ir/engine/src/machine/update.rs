//! Moves an engine to a new revision by the steps of its plan.
//!
//! The graph is built twice. While the steps run, it has the new definitions and the instances that await deletion,
//! and an entity keeps its old values until its own step. `outcome` builds it again at the end.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::internal::{Constants, Topology, check_value, old_key};
use scarpia_ir::{Map, Text, Value};

use super::propagate::Wave;
use super::store::Store;
use super::{Engine, Fault, Waiting};
use crate::datum::Datum;
use crate::graph::{
    CellGraph, CellKind, Def, EntityId, Instance, LinkTarget, Revision, Rule, SERVICE, Standing, target_in,
};
use crate::plan::{Op, Step};
use crate::trace::Cause;

/// An update that is under way. Its ids are those of the graph in between.
pub(super) struct Update {
    /// The engine before it.
    pub before: Engine,
    /// By entity, the one that it continues or replaces, before the update.
    pub predecessor: Vec<Option<EntityId>>,
    /// Whether a type of one id is the same before and after.
    has_same_types: bool,
    /// By step, the entity that it acts on.
    pub subjects: Vec<Option<EntityId>>,
    /// The entities whose step has yet to succeed, with that step's `op`.
    pub due: FxHashMap<EntityId, Op>,
    /// The new instances that have their first values.
    pub prepared: FxHashSet<EntityId>,
    /// The open requirements that still lead to a replaced instance, until the step of their source.
    pub stale_links: FxHashSet<EntityId>,
}

/// What makes an entity of one revision the same as one of another.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'e> {
    /// The id of a relationship holds its index, which may move.
    Relationship {
        source: &'e Text,
        requirement: &'e Text,
        target: &'e Text,
    },
    Id(&'e Text),
}

fn identity(entity: &Instance) -> Identity<'_> {
    match &entity.def {
        Def::Relationship(it) => {
            Identity::Relationship { source: &it.source, requirement: &it.requirement, target: &it.target }
        }
        _ => Identity::Id(&entity.id),
    }
}

/// By entity of the new revision, the one in the old graph that it continues or replaces.
fn predecessors(old: &CellGraph, entities: &[Instance]) -> Vec<Option<EntityId>> {
    let mut unmatched = FxHashMap::<_, Vec<EntityId>>::default();
    // Backwards, so that of several with one identity the first is popped first.
    for (at, entity) in old.entities.iter().enumerate().skip(1).rev() {
        if !matches!(entity.standing, Standing::Old { retired: Some(_), .. }) {
            unmatched.entry(identity(entity)).or_default().push(at);
        }
    }
    let mut found: Vec<_> = entities.iter().map(|entity| unmatched.get_mut(&identity(entity))?.pop()).collect();
    found[SERVICE] = Some(SERVICE);
    found
}

impl Update {
    /// The operations and handlers of an entity's creation or deletion that an earlier run has been through.
    pub fn done_before(&self, entity: EntityId, op: Op) -> Vec<Text> {
        let progress = self.predecessor[entity].and_then(|it| self.before.graph.entities[it].progress.as_deref());
        let done = progress.and_then(|it| match op {
            Op::Create => it.creating.clone(),
            _ => it.deleting.clone().filter(|_| op.deletes()),
        });
        done.unwrap_or_default()
    }
}

impl Engine {
    /// Gives a new label to each sensitive input that the update changes, and returns the labels of all.
    /// A planner sees no secret, so it goes by these.
    pub fn label_secrets(&mut self, revision: &Revision, inputs: &Map<Value>) -> &BTreeMap<Text, Text> {
        for (name, value) in
            inputs.iter().filter(|(name, _)| revision.ir().inputs.get(name).is_some_and(|it| it.sensitive))
        {
            if self.graph.input(name).is_none_or(|cell| self.store.get(cell).value != *value) {
                let count = self.versions.get(name).and_then(|label| label.strip_prefix("simulated-")?.parse().ok());
                self.versions.insert(name.clone(), format!("simulated-{}", count.unwrap_or(0_u64) + 1).into());
            }
        }
        &self.versions
    }

    /// Carries out the steps that lead to a revision. `run` numbers the instances that they set aside.
    pub fn update(
        &mut self,
        revision: &Revision,
        inputs: &Map<Value>,
        steps: &[Step],
        run: u64,
        cause: Cause,
    ) -> Result<(), Fault> {
        let mut update = self.enter(revision, inputs, steps, run, cause)?;
        self.run_steps(&mut update, steps, cause)?;
        self.leave(&update, cause)
    }

    pub(super) fn untraced_copy(&mut self) -> Self {
        let trace = std::mem::take(&mut self.trace);
        let copy = self.clone();
        self.trace = trace;
        copy
    }

    /// Takes another graph. `source` says from where each of its cells takes a value.
    pub(super) fn switch(
        &mut self,
        graph: CellGraph,
        source: impl Fn(&CellGraph, usize) -> Option<Datum>,
    ) -> Result<(), Fault> {
        let carried: Vec<Option<Datum>> = (0..graph.cells.len()).map(|cell| source(&graph, cell)).collect();
        let new_watches =
            (0..carried.len()).filter(|&at| carried[at].is_none() && graph.cells[at].key.member == CellKind::Watch);
        let new_watches: Vec<usize> = new_watches.collect();
        let values =
            carried.into_iter().zip(&graph.cells).map(|(datum, cell)| datum.unwrap_or_default().hidden_if(cell.secret));
        self.store = Store::new(values.collect());
        self.graph = Arc::new(graph);
        self.waiting.clear();
        let mut wave = Wave::default();
        new_watches.into_iter().for_each(|cell| self.refresh(&mut wave, cell));
        self.propagate(&mut wave)
    }

    /// The value that an entity of this engine has for a cell of another graph.
    pub(super) fn counterpart(&self, entity: EntityId, graph: &CellGraph, cell: usize) -> Option<Datum> {
        Some(self.store.get(self.graph.cell(entity, &graph.cells[cell].key)?).clone())
    }

    /// The same, unless it is the value of an attribute, and does not fit the definition in that graph.
    pub(super) fn fitting_counterpart(
        &self,
        update: &Update,
        entity: EntityId,
        graph: &CellGraph,
        cell: usize,
    ) -> Option<Datum> {
        let datum = self.counterpart(entity, graph, cell)?;
        let key = &graph.cells[cell].key;
        let heir = graph.owner(cell);
        let type_of = |entity: &Instance| entity.slot(key).map(|slot| slot.schema());
        let is_retyped = || !update.has_same_types || type_of(&self.graph.entities[entity]) != type_of(heir);
        let misfits = |schema| check_value(heir.types(), &schema, &datum.value, &mut Constants(None)).is_err();
        let is_lost = key.member == CellKind::Attribute && is_retyped() && heir.schema(key).is_some_and(misfits);
        (!is_lost).then_some(datum)
    }

    /// Takes the graph in between, and moves on the entities that have no step.
    fn enter(
        &mut self,
        revision: &Revision,
        inputs: &Map<Value>,
        steps: &[Step],
        run: u64,
        cause: Cause,
    ) -> Result<Update, Fault> {
        let before = self.untraced_copy();
        let old = &*before.graph;
        let mut entities = Instance::all(revision);
        entities.extend(
            old.entities
                .iter()
                .filter(|it| matches!(it.standing, Standing::Outside(_)) && revision.get(&it.id).is_none())
                .cloned(),
        );
        let mut predecessor = predecessors(old, &entities);

        let by_id: FxHashMap<Text, EntityId> =
            entities.iter().enumerate().skip(1).map(|(at, it)| (it.id.clone(), at)).collect();
        let old_keys: FxHashMap<&Text, EntityId> = old.entities.iter().map(Instance::state_key).zip(0..).collect();
        let mut subjects = Vec::new();
        let mut due = FxHashMap::default();
        for step in steps {
            let gone =
                step.instance.as_ref().map_or_else(|| old.current(&step.entity), |key| old_keys.get(key).copied());
            let subject = match gone.filter(|_| step.op.deletes()) {
                Some(gone) => {
                    let entity = &old.entities[gone];
                    let key = old_key(run, &entity.id);
                    let standing = Standing::Old { key, retired: (step.op == Op::DeleteReplaced).then_some(run) };
                    entities.push(if entity.is_old() {
                        entity.clone()
                    } else {
                        Instance { standing, ..entity.clone() }
                    });
                    predecessor.push(Some(gone));
                    Some(entities.len() - 1)
                }
                None if step.op.deletes() || matches!(step.op, Op::Nothing | Op::Barrier) => None,
                None => by_id.get(&step.entity).copied(),
            };
            let exists = subject.and_then(|it| predecessor[it]).is_some_and(|it| before.exists(it));
            let subject = subject.filter(|_| step.op != Op::Read || !exists);
            // A creation that an earlier run began goes on with the values that it has.
            due.extend(subject.map(|it| (it, if step.op == Op::Create && exists { Op::Update } else { step.op })));
            subjects.push(subject);
        }
        before.carry_links(&mut entities, &mut predecessor, run);

        let carried =
            |graph: &CellGraph, cell: usize| before.counterpart(predecessor[graph.cells[cell].owner]?, graph, cell);
        self.switch(CellGraph::new(revision.clone(), entities), carried)?;
        let graph = self.graph.clone();
        let waits = |op: &Op| if *op == Op::Update || op.deletes() { Waiting::Frozen } else { Waiting::Uncreated };
        self.waiting = due.iter().map(|(entity, op)| (*entity, waits(op))).collect();
        let mut wave = Wave::default();
        for (name, cell) in self.input_cells() {
            let value = self.input_value(&name, inputs, Some(&self.store.get(cell).value).filter(|it| !it.is_null()));
            self.put(&mut wave, cell, Datum::plain(value));
        }
        let update = Update {
            has_same_types: old.behind.is_empty() && old.revision.ir().types == revision.ir().types,
            before,
            predecessor,
            subjects,
            due,
            prepared: FxHashSet::default(),
            stale_links: FxHashSet::default(),
        };
        for entity in (0..graph.entities.len()).filter(|entity| !update.due.contains_key(entity)) {
            if update.predecessor[entity].is_none() && graph.entities[entity].open().is_none() {
                self.put(&mut wave, graph.presence(entity), Datum::plain(true));
            }
            self.renew(&mut wave, &update, entity);
        }
        self.conclude(wave, cause)?;
        Ok(update)
    }

    /// Has each open requirement start with the target that it has in this engine. A fulfilled one that the revision
    /// lacks, or whose source goes, is added as an old entity, so that it ends with its source's step.
    fn carry_links(&self, entities: &mut Vec<Instance>, predecessor: &mut Vec<Option<EntityId>>, run: u64) {
        let graph = &*self.graph;
        let target = |link: EntityId| {
            graph.entities[link]
                .open()
                .and_then(|_| target_in(&self.store.get(graph.presence(link)).value))
                .map(LinkTarget::of)
        };
        let mut leaving = FxHashSet::default();
        let mut continued = FxHashSet::default();
        for (entity, earlier) in
            entities.iter_mut().zip(&*predecessor).filter_map(|(it, earlier)| Some((it, (*earlier)?)))
        {
            entity.first_target = target(earlier);
            if entity.is_old() {
                leaving.insert(earlier);
            } else {
                continued.insert(earlier);
            }
        }
        for (link, entity) in graph.entities.iter().enumerate() {
            let Some(first_target) = target(link) else { continue };
            if !continued.contains(&link) || graph.source(link).is_some_and(|source| leaving.contains(&source)) {
                let standing = Standing::Old { key: old_key(run, &entity.id), retired: None };
                entities.push(Instance { standing, first_target: Some(first_target), ..entity.clone() });
                predecessor.push(Some(link));
            }
        }
    }

    /// Has an entity take the values of its new definition. An attribute keeps its value while that fits.
    pub(super) fn renew(&self, wave: &mut Wave, update: &Update, entity: EntityId) {
        for cell in self.graph.cells_in(entity) {
            let is_carried = || {
                update.predecessor[entity]
                    .and_then(|it| update.before.fitting_counterpart(update, it, &self.graph, cell))
                    .is_some()
            };
            match &self.graph.cells[cell].rule {
                Rule::Initial(_) if is_carried() => {}
                _ => self.reset(wave, cell),
            }
        }
    }

    /// Computes all that follows from a wave, raises its events, and runs their handlers to the end.
    pub(super) fn conclude(&mut self, mut wave: Wave, cause: Cause) -> Result<(), Fault> {
        self.propagate(&mut wave)?;
        self.announce(wave, None, cause);
        self.flush(None);
        self.settle()
    }
}
