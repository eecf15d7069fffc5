//! Moves a world to a new revision by the steps of its plan.
//!
//! The graph is built twice. While the steps run, it has the new definitions and the instances that await deletion,
//! and an entity keeps its old values until its own step. At the end, one whose step did not succeed gets its old
//! definition back, so the next plan takes up what is left.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::{Map, Text, Value, build};
use scarpia_plan::{Op, Plan};

use super::propagate::Wave;
use super::store::Store;
use super::{Fault, Waiting, World};
use crate::datum::Datum;
use crate::graph::{Def, Entity, EntityId, Graph, Member, Revision, Rule, SERVICE, Standing};
use crate::trace::Cause;

/// An update that is under way. Its ids are those of the graph in between.
pub(super) struct Update {
    /// The world before it.
    before: World,
    /// By entity, the one that it continues or replaces, in the world before.
    predecessor: Vec<Option<EntityId>>,
    /// By step, the entity that it acts on.
    pub subjects: Vec<Option<EntityId>>,
    /// The entities whose step has yet to succeed, with that step's `op`.
    pub due: FxHashMap<EntityId, Op>,
    /// The new instances that have their first values.
    pub prepared: FxHashSet<EntityId>,
    /// The open requirements that still lead to a replaced instance, until the step of their source.
    pub stale_links: FxHashSet<EntityId>,
}

/// Relationships are matched by source, requirement and target, and all else by id.
fn identity(entity: &Entity) -> (&Text, Option<(&Text, &Text)>) {
    match &entity.def {
        Def::Relationship(it) => (&it.source, Some((&it.requirement, &it.target))),
        _ => (&entity.id, None),
    }
}

impl World {
    pub(crate) fn update(&mut self, revision: &Revision, inputs: &Map<Value>, cause: Cause) -> Result<(), Fault> {
        let snapshot = self.snapshot();
        for (name, value) in
            inputs.iter().filter(|(name, _)| revision.ir().inputs.get(name).is_some_and(|it| it.sensitive))
        {
            if self.graph.input(name).is_none_or(|cell| self.store.get(cell).value != *value) {
                let count = self.versions.get(name).and_then(|label| label.strip_prefix("simulated-")?.parse().ok());
                self.versions.insert(name.clone(), format!("simulated-{}", count.unwrap_or(0_u64) + 1).into());
            }
        }
        let mut target = revision.ir().clone();
        let open = inputs
            .iter()
            .filter(|(name, _)| target.inputs.get(name).is_some_and(|it| it.value.is_none() && !it.sensitive));
        let open = open.map(|(name, value)| {
            (format!("input:{name}").into(), build!(scarpia_ir::EntityState { value: Some(value.clone()) }))
        });
        target.state = Some(open.collect());
        let options = scarpia_plan::Options { input_versions: self.versions.clone(), ..Default::default() };
        let plan = scarpia_plan::plan(Some(&snapshot), Some(&target), &options);
        let mut update = self.enter(revision, inputs, &plan, cause)?;
        self.run_plan(&mut update, &plan, cause)?;
        self.leave(&update, cause)
    }

    /// Takes another graph. `source` says from where each of its cells takes a value.
    fn switch(&mut self, graph: Graph, source: impl Fn(&Graph, usize) -> Option<Datum>) -> Result<(), Fault> {
        let carried: Vec<Option<Datum>> = (0..graph.cells.len()).map(|cell| source(&graph, cell)).collect();
        let new_watches =
            (0..carried.len()).filter(|&at| carried[at].is_none() && graph.cells[at].key.member == Member::Watch);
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

    /// The value that an entity of this world has for a cell of another graph.
    fn counterpart(&self, entity: EntityId, graph: &Graph, cell: usize) -> Option<Datum> {
        let key = &graph.cells[cell].key;
        let type_of = |entity: &Entity| entity.slot(key).map(|slot| slot.schema());
        let is_retyped =
            key.member == Member::Attribute && type_of(&self.graph.entities[entity]) != type_of(graph.owner(cell));
        let datum = self.store.get(self.graph.cell(entity, key)?);
        let fits = || {
            type_of(graph.owner(cell)).is_some_and(|schema| {
                super::fit(graph.owner(cell).types(), &schema, &datum.value, &mut scarpia_ir::internal::Constants(None))
                    .is_ok()
            })
        };
        (!is_retyped || fits()).then(|| datum.clone())
    }

    fn enter(&mut self, revision: &Revision, inputs: &Map<Value>, plan: &Plan, cause: Cause) -> Result<Update, Fault> {
        let trace = std::mem::take(&mut self.trace);
        let before = self.clone();
        self.trace = trace;
        let old = &*before.graph;
        let mut entities = Entity::all(revision);
        entities.extend(
            old.entities
                .iter()
                .filter(|it| matches!(it.standing, Standing::Outside(_)) && revision.entity(&it.id).is_none())
                .cloned(),
        );
        let mut unmatched = FxHashMap::<_, Vec<EntityId>>::default();
        let is_retired = |entity: &Entity| matches!(entity.standing, Standing::Old { retired: Some(_), .. });
        for (at, entity) in old.entities.iter().enumerate().skip(1).rev().filter(|(_, it)| !is_retired(it)) {
            unmatched.entry(identity(entity)).or_default().push(at);
        }
        let mut predecessor: Vec<_> =
            entities.iter().map(|entity| unmatched.get_mut(&identity(entity))?.pop()).collect();
        predecessor[SERVICE] = Some(SERVICE);

        let by_id: FxHashMap<Text, EntityId> =
            entities.iter().enumerate().skip(1).map(|(at, it)| (it.id.clone(), at)).collect();
        let retired = |it: &Entity| if let Standing::Old { retired, .. } = it.standing { retired } else { None };
        let generation = old.entities.iter().filter_map(retired).max().map_or(1, |last| last + 1);
        let old_keys: FxHashMap<&Text, EntityId> = old.entities.iter().map(Entity::state_key).zip(0..).collect();
        let (mut subjects, mut due) = (Vec::new(), FxHashMap::default());
        for step in &plan.steps {
            let gone =
                step.instance.as_ref().map_or_else(|| old.current(&step.entity), |key| old_keys.get(key).copied());
            let subject = match gone.filter(|_| step.op.deletes()) {
                Some(gone) => {
                    let entity = &old.entities[gone];
                    let key = format!("old:{generation}:{}", entity.id).into();
                    let standing =
                        Standing::Old { key, retired: (step.op == Op::DeleteReplaced).then_some(generation) };
                    entities.push(if entity.is_old() { entity.clone() } else { Entity { standing, ..entity.clone() } });
                    predecessor.push(Some(gone));
                    Some(entities.len() - 1)
                }
                None if step.op.deletes() || matches!(step.op, Op::Same | Op::Replace | Op::Barrier) => None,
                None => by_id.get(&step.entity).copied(),
            };
            let exists = subject.and_then(|it| predecessor[it]).is_some_and(|it| before.exists(it));
            let subject = subject.filter(|_| step.op != Op::Read || !exists);
            // A creation that an earlier run began goes on with the values that it has.
            due.extend(subject.map(|it| (it, if step.op == Op::Create && exists { Op::Update } else { step.op })));
            subjects.push(subject);
        }

        let carried =
            |graph: &Graph, cell: usize| before.counterpart(predecessor[graph.cells[cell].owner]?, graph, cell);
        self.switch(Graph::new(revision.clone(), entities), carried)?;
        let graph = self.graph.clone();
        let waits = |op: &Op| if *op == Op::Update || op.deletes() { Waiting::Frozen } else { Waiting::Unborn };
        self.waiting = due.iter().map(|(entity, op)| (*entity, waits(op))).collect();
        let mut wave = Wave::default();
        for (name, cell) in self.input_cells() {
            let value = self.input_value(&name, inputs, Some(&self.store.get(cell).value).filter(|it| !it.is_null()));
            self.put(&mut wave, cell, Datum::plain(value));
        }
        let update = Update {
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

    /// Has an entity take the values of its new definition. An attribute that it already had keeps its value.
    pub(super) fn renew(&self, wave: &mut Wave, update: &Update, entity: EntityId) {
        for cell in self.graph.cells_in(entity) {
            let is_carried =
                || update.predecessor[entity].and_then(|it| update.before.counterpart(it, &self.graph, cell)).is_some();
            match &self.graph.cells[cell].rule {
                Rule::Initial(_) if is_carried() => {}
                _ => self.reset(wave, cell),
            }
        }
    }

    pub(super) fn conclude(&mut self, mut wave: Wave, cause: Cause) -> Result<(), Fault> {
        self.propagate(&mut wave)?;
        self.announce(wave, None, cause);
        self.flush(None);
        self.settle()
    }

    /// Builds the graph that the update has really left.
    fn leave(&mut self, update: &Update, cause: Cause) -> Result<(), Fault> {
        let (between, before) = (self.graph.clone(), &update.before);
        let is_lingering = |at: &EntityId| between.entities[*at].is_old() && update.due.contains_key(at);
        let mut lingering: FxHashMap<Option<EntityId>, EntityId> =
            (0..between.entities.len()).filter(is_lingering).map(|at| (update.predecessor[at], at)).collect();
        if update.due.is_empty() && between.behind.is_empty() {
            return Ok(());
        }
        // Each entity, with the one that has its attributes, and the one of the world before that has the rest.
        let mut kept: Vec<(Entity, Option<EntityId>, Option<EntityId>)> = Vec::new();
        for (at, entity) in between.entities.iter().enumerate().filter(|(_, it)| !it.is_old()) {
            let earlier = update.predecessor[at].filter(|it| before.exists(*it));
            let outdated = |it: EntityId| Entity {
                id: entity.id.clone(),
                standing: Standing::Outdated,
                ..before.graph.entities[it].clone()
            };
            // A relationship stays with the old instance of an end that has been replaced.
            let mut ends =
                between.source(at).into_iter().chain(between.possible_targets(at).into_iter().filter_map(|it| it.node));
            let has_new_end = ends.any(|end| update.prepared.contains(&end) && !update.due.contains_key(&end));
            kept.push(match (update.due.get(&at), earlier) {
                (None, _) => (entity.clone(), Some(at), None),
                (Some(Op::Update), Some(earlier)) => (outdated(earlier), Some(at), Some(earlier)),
                (Some(_), Some(earlier)) if !has_new_end && let Some(old) = lingering.remove(&Some(earlier)) => {
                    (outdated(earlier), Some(old), Some(earlier))
                }
                (Some(_), _) => (entity.clone(), None, None),
            });
        }
        let rest: BTreeSet<EntityId> = lingering.into_values().collect();
        kept.extend(rest.into_iter().map(|at| (between.entities[at].clone(), Some(at), None)));

        let trace = std::mem::take(&mut self.trace);
        let now = self.clone();
        self.trace = trace;
        let carried = |graph: &Graph, cell: usize| {
            let (_, present, earlier) = kept[graph.cells[cell].owner];
            let is_defined = matches!(graph.cells[cell].key.member, Member::Property | Member::Artifact);
            let from_before = || before.counterpart(earlier?, graph, cell);
            if is_defined && earlier.is_some() {
                from_before()
            } else {
                now.counterpart(present?, graph, cell).or_else(from_before)
            }
        };
        self.switch(Graph::new(between.revision.clone(), kept.iter().map(|it| it.0.clone()).collect()), carried)?;
        let graph = self.graph.clone();
        self.waiting = (0..kept.len()).filter(|at| kept[*at].2.is_some()).map(|at| (at, Waiting::Behind)).collect();
        let mut wave = Wave::default();
        for (cell, definition) in graph.cells.iter().enumerate() {
            let is_constant = matches!(&definition.rule, Rule::Live(expr) if expr.as_literal().is_some());
            if !is_constant || kept[definition.owner].1.is_none() {
                self.refresh(&mut wave, cell);
            }
        }
        self.conclude(wave, cause)?;
        self.waiting.clear();
        Ok(())
    }
}
