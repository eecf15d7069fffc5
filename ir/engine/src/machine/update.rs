//! Moves a machine to a new revision by the steps of its plan.
//!
//! The graph is built twice. While the steps run, it has the new definitions and the instances that await deletion,
//! and an entity keeps its old values until its own step. `outcome` builds it again at the end.
//! Invariant: no run is under way when the graph is exchanged, since a run names its handler by number.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::internal::{Target, Topology, old_key};
use scarpia_ir::{Map, Text, Value};

use super::flights::Claim;
use super::propagate::Wave;
use super::schedule::{Schedule, Status};
use super::steps::Advance;
use super::store::Store;
use super::{Fault, Machine, Waiting};
use crate::datum::Datum;
use crate::graph::{
    CellGraph, CellKind, Def, EntityId, Instance, LinkTarget, Revision, Rule, SERVICE, Standing, target_in,
    target_value,
};
use crate::plan::{Goal, Op, Plan, Summary, plan};
use crate::protocol::Effect;
use crate::trace::Cause;

/// In place of a step's position: the update as a whole, as it takes a graph.
pub(super) const WHOLE_UPDATE: usize = u32::MAX as usize;

#[derive(Clone)]
pub(super) enum UpdateState {
    /// It waits until no run is under way.
    Requested(Goal),
    Running(Box<Update>),
    /// Its steps are over, and the machine has the graph that they have left.
    Ending(Ending),
}

#[derive(Clone)]
pub(super) struct Ending {
    /// The instances whose creation has failed. They are left to the next plan.
    pub unmade: BTreeSet<Text>,
    pub is_ok: bool,
    /// False once the counts have led to a fault.
    pub follows_counts: bool,
    pub cause: Cause,
}

/// A graph with the values that it had at one moment.
#[derive(Clone)]
pub(super) struct Moment {
    pub graph: Arc<CellGraph>,
    pub store: Store,
}

/// An update whose steps are under way. Its ids are those of the graph in between.
#[derive(Clone)]
pub(super) struct Update {
    pub before: Moment,
    pub schedule: Schedule,
    pub cause: Cause,
    /// By entity, the one that it continues or replaces, before the update.
    pub predecessor: Vec<Option<EntityId>>,
    /// Whether a type of one id is the same before and after.
    pub has_same_types: bool,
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

type Moved = BTreeMap<Text, Text>;

/// `moved` gives the new ids of the entities that it names.
fn identity<'e>(entity: &'e Instance, moved: &'e Moved) -> Identity<'e> {
    let now = |id: &'e Text| moved.get(id).unwrap_or(id);
    match &entity.def {
        Def::Relationship(it) => {
            Identity::Relationship { source: now(&it.source), requirement: &it.requirement, target: now(&it.target) }
        }
        _ => Identity::Id(now(&entity.id)),
    }
}

/// By entity of the new revision, the one in the old graph that it continues or replaces.
fn predecessors(old: &CellGraph, entities: &[Instance], moved: &Moved) -> Vec<Option<EntityId>> {
    let unmoved = Moved::default();
    let mut unmatched = FxHashMap::<_, Vec<EntityId>>::default();
    // Backwards, so that of several with one identity the first is popped first.
    for (at, entity) in old.entities.iter().enumerate().skip(1).rev() {
        if !matches!(entity.standing, Standing::Old { retired: Some(_), .. }) {
            unmatched.entry(identity(entity, moved)).or_default().push(at);
        }
    }
    let mut found: Vec<_> = entities.iter().map(|it| unmatched.get_mut(&identity(it, &unmoved))?.pop()).collect();
    found[SERVICE] = Some(SERVICE);
    found
}

/// An instance that the plan deletes may still be listed, as one that its count leaves out. That one and its links
/// continue nothing.
fn part_from_deleted(entities: &[Instance], predecessor: &mut [Option<EntityId>], due: &FxHashMap<EntityId, Op>) {
    let deleted: FxHashSet<EntityId> =
        due.iter().filter(|(_, op)| op.deletes()).filter_map(|(entity, _)| predecessor[*entity]).collect();
    let is_left_out = |at: &EntityId| {
        let has_count = entities[*at].node().is_some_and(|node| node.exists.is_some());
        has_count && !due.contains_key(at) && predecessor[*at].is_some_and(|it| deleted.contains(&it))
    };
    let nodes: FxHashSet<&Text> = (0..entities.len()).filter(is_left_out).map(|at| &entities[at].id).collect();
    for (at, entity) in entities.iter().enumerate().filter(|(at, it)| !it.is_old() && !due.contains_key(at)) {
        if nodes.contains(entity.link().map_or(&entity.id, |link| link.source)) {
            predecessor[at] = None;
        }
    }
}

/// The key that an instance which a stopped run left behind had before its template was renamed.
fn unmoved_key(key: &str, old_ids: &FxHashMap<&Text, &Text>) -> Option<Text> {
    let id = key.splitn(3, ':').nth(2)?;
    Some(format!("{}{}", key.strip_suffix(id)?, old_ids.get(&Text::from(id))?).into())
}

/// The value of an open requirement's cell, with the id that its target has now.
fn retargeted(datum: Datum, moved: &Moved) -> Datum {
    match target_in(&datum.value).and_then(|target| Some(Target { id: moved.get(target.id)?, ..target })) {
        Some(target) => Datum::plain(target_value(target)),
        None => datum,
    }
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

impl Moment {
    pub fn exists(&self, entity: EntityId) -> bool {
        !self.store.get(self.graph.presence(entity)).value.is_null()
    }

    /// The value that an entity has at this moment for a cell of another graph.
    pub fn counterpart(&self, entity: EntityId, graph: &CellGraph, cell: usize) -> Option<Datum> {
        Some(self.store.get(self.graph.cell(entity, &graph.cells[cell].key)?).clone())
    }

    /// The same, unless it is the value of an attribute, and does not fit the definition in that graph.
    pub fn fitting_counterpart(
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
        let is_lost = key.member == CellKind::Attribute && is_retyped() && !heir.can_keep(key, &datum.value);
        (!is_lost).then_some(datum)
    }

    /// Has each open requirement start with the target that it has at this moment. A fulfilled one that the revision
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
}

impl Machine {
    /// Gives a new label to each sensitive input that the update changes, and returns the labels of all.
    /// A planner sees no secret, so it goes by these.
    fn label_secrets(&mut self, revision: &Revision, inputs: &Map<Value>) -> &BTreeMap<Text, Text> {
        let prefix = if self.is_embedded() { "engine-" } else { "simulated-" };
        for (name, value) in
            inputs.iter().filter(|(name, _)| revision.ir().inputs.get(name).is_some_and(|it| it.sensitive))
        {
            if self.graph.input(name).is_none_or(|cell| self.store.get(cell).value != *value) {
                let count = self.versions.get(name).and_then(|label| label.strip_prefix(prefix)?.parse().ok());
                self.versions
                    .insert(name.clone(), format!("{prefix}{}", count.unwrap_or(0_u64).wrapping_add(1)).into());
            }
        }
        &self.versions
    }

    fn plan_for(&mut self, goal: &Goal) -> Result<Plan, Fault> {
        // The snapshot has the labels of the secrets as they were, so that the planner sees which have changed.
        let snapshot = self.snapshot();
        plan(&snapshot, goal, self.label_secrets(&goal.revision, &goal.inputs).clone())
    }

    /// Begins to move to a revision. No run may be under way. `poll` takes the steps.
    pub fn begin_update(&mut self, goal: &Goal, cause: Cause) -> Result<Summary, Fault> {
        let plan = self.plan_for(goal).map_err(|fault| Fault { cause, ..fault })?;
        self.is_updating = true;
        self.acting = Some(WHOLE_UPDATE);
        let update = self.enter(goal, &plan, cause);
        self.acting = None;
        self.update = Some(UpdateState::Running(Box::new(update?)));
        Ok(plan.summary)
    }

    /// Has an update begin as soon as no run is under way. A fault changes nothing.
    pub(crate) fn request_update(&mut self, goal: Goal) -> Result<(), Fault> {
        let mut copy = self.clone();
        if self.is_busy() || !self.queue.is_empty() {
            copy.plan_for(&goal)?;
            self.update = Some(UpdateState::Requested(goal));
        } else {
            copy.begin_update(&goal, None)?;
            *self = copy;
        }
        Ok(())
    }

    /// Whether an update waits for the calls in flight, so as to exchange the graph.
    pub(super) fn is_draining(&self) -> bool {
        match &self.update {
            Some(UpdateState::Requested(_)) => true,
            Some(UpdateState::Running(update)) => update.schedule.is_over && self.needs_new_graph(update),
            _ => false,
        }
    }

    /// Does the next thing that an update can do. No run is queued, and no rollout pauses.
    pub(super) fn proceed_with_update(&mut self) -> Result<Advance, Fault> {
        if self.flights.has(Claim::Step(WHOLE_UPDATE)) || (self.is_draining() && !self.flights.is_empty()) {
            return Ok(Advance::Blocked);
        }
        let made = match self.update.take() {
            None => return Ok(Advance::Blocked),
            Some(UpdateState::Requested(goal)) => {
                self.request_update(goal).inspect_err(|_| self.tell(|| Effect::Finished { ok: false, workflow: None }))
            }
            Some(UpdateState::Running(mut update)) if !update.schedule.is_over => {
                let progress = self.proceed_with_steps(&mut update);
                self.update = Some(UpdateState::Running(update));
                return progress;
            }
            Some(UpdateState::Running(update)) => self.end_steps(&update),
            Some(UpdateState::Ending(ending)) => self.end_update(ending),
        };
        made.map(|()| Advance::Made)
    }

    fn end_steps(&mut self, update: &Update) -> Result<(), Fault> {
        self.report_unapplied(update);
        self.drop_early_events();
        let unmade = update.due.iter().filter(|(_, op)| **op != Op::Update && !op.deletes());
        let unmade = unmade.map(|(entity, _)| self.graph.entities[*entity].id.clone()).collect();
        self.acting = Some(WHOLE_UPDATE);
        let left = if self.needs_new_graph(update) { self.leave(update) } else { Ok(()) };
        self.acting = None;
        let is_ok = update.due.is_empty() && left.is_ok();
        self.update = Some(UpdateState::Ending(Ending { unmade, is_ok, follows_counts: true, cause: update.cause }));
        left
    }

    fn end_update(&mut self, ending: Ending) -> Result<(), Fault> {
        self.waiting.clear();
        self.is_updating = false;

        // A count may have changed on the way.
        let graph = self.graph.clone();
        let mut wave = Wave::default();
        for (node, entity) in graph.entities.iter().enumerate().filter(|_| ending.follows_counts) {
            if graph.comes_and_goes(node) && (self.exists(node) || !ending.unmade.contains(&entity.id)) {
                self.follow_count(&mut wave, node);
            }
        }
        if let Err(fault) = self.propagate(&mut wave) {
            self.is_updating = true;
            self.update = Some(UpdateState::Ending(Ending { is_ok: false, follows_counts: false, ..ending }));
            return Err(fault);
        }
        self.announce(wave, None, ending.cause);
        self.follow_all_triggers(ending.cause);
        self.doubt_invariants();
        self.flush(None);
        self.tell(|| Effect::Finished { ok: ending.is_ok, workflow: None });
        Ok(())
    }

    pub(super) fn moment(&self) -> Moment {
        Moment { graph: self.graph.clone(), store: self.store.clone() }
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
        self.unchecked.clear();
        self.false_since.clear();
        self.late_rollouts.clear();
        self.list_timers();
        let mut wave = Wave::default();
        new_watches.into_iter().for_each(|cell| self.refresh(&mut wave, cell));
        self.propagate(&mut wave)
    }

    /// Takes the graph in between, and moves on the entities that have no step.
    fn enter(&mut self, goal: &Goal, plan: &Plan, cause: Cause) -> Result<Update, Fault> {
        let Goal { revision, inputs, lifecycles } = goal;
        let Plan { steps, moved, .. } = plan;
        let run = plan.run;
        let before = self.moment();
        let old = &*before.graph;
        let mut entities = Instance::all_with(revision, lifecycles);
        entities.extend(
            old.entities
                .iter()
                .filter(|it| matches!(it.standing, Standing::Outside(_)) && revision.get(&it.id).is_none())
                .cloned(),
        );
        let mut predecessor = predecessors(old, &entities, moved);
        for (entity, earlier) in entities.iter_mut().zip(&predecessor).filter(|(it, _)| it.node().is_some()) {
            let earlier = earlier.and_then(|it| old.entities[it].node());
            entity.former_id = earlier.map(|node| node.id.clone()).filter(|id| *id != entity.id);
        }

        let by_id: FxHashMap<Text, EntityId> =
            entities.iter().enumerate().skip(1).map(|(at, it)| (it.id.clone(), at)).collect();
        let old_keys: FxHashMap<&Text, EntityId> = old.entities.iter().map(Instance::state_key).zip(0..).collect();
        let old_ids: FxHashMap<&Text, &Text> = moved.iter().map(|(old, new)| (new, old)).collect();
        let mut subjects = Vec::new();
        let mut due = FxHashMap::default();
        for step in steps.iter() {
            let gone = match &step.instance {
                Some(key) => old_keys.get(key).or_else(|| old_keys.get(&unmoved_key(key, &old_ids)?)).copied(),
                None => old.current(old_ids.get(&step.entity).copied().unwrap_or(&step.entity)),
            };
            let subject = match gone.filter(|_| step.op().deletes()) {
                Some(gone) => {
                    let entity = &old.entities[gone];
                    let key = old_key(run, &entity.id);
                    let standing = Standing::Old { key, retired: (step.op() == Op::DeleteReplaced).then_some(run) };
                    entities.push(if entity.is_old() {
                        entity.clone()
                    } else {
                        Instance { standing, ..entity.clone() }
                    });
                    predecessor.push(Some(gone));
                    Some(entities.len() - 1)
                }
                None if step.op().deletes() || matches!(step.op(), Op::Nothing | Op::Barrier) => None,
                None => by_id.get(&step.entity).copied(),
            };
            let exists = subject.and_then(|it| predecessor[it]).is_some_and(|it| before.exists(it));
            let subject = subject.filter(|_| step.op() != Op::Read || !exists);
            // A creation that an earlier run began goes on with the values that it has.
            due.extend(subject.map(|it| (it, if step.op() == Op::Create && exists { Op::Update } else { step.op() })));
            subjects.push(subject);
        }
        part_from_deleted(&entities, &mut predecessor, &due);
        before.carry_links(&mut entities, &mut predecessor, run);
        let pending = std::mem::take(&mut self.pending).into_iter();
        self.pending = pending.map(|((id, name), old)| ((moved.get(&id).cloned().unwrap_or(id), name), old)).collect();

        let carried = |graph: &CellGraph, cell: usize| {
            let datum = before.counterpart(predecessor[graph.cells[cell].owner]?, graph, cell)?;
            Some(if matches!(graph.cells[cell].rule, Rule::Link) { retargeted(datum, moved) } else { datum })
        };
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
            schedule: Schedule::new(steps.clone(), vec![Status::Waiting; steps.len()]),
            cause,
            predecessor,
            subjects,
            due,
            prepared: FxHashSet::default(),
            stale_links: FxHashSet::default(),
        };
        for entity in (0..graph.entities.len()).filter(|entity| !update.due.contains_key(entity)) {
            let is_given = graph.entities[entity].open().is_none() && !graph.comes_and_goes(entity);
            if update.predecessor[entity].is_none() && is_given {
                self.put(&mut wave, graph.presence(entity), Datum::plain(true));
            }
            self.renew(&mut wave, &update, entity);
        }
        // The timers of an entity that waits for its step follow the new revision too, as its handlers do.
        let triggers = graph.timers().filter_map(|handler| graph.handlers[handler].trigger);
        triggers.for_each(|cell| self.refresh(&mut wave, cell));
        self.conclude(wave, cause)?;
        Ok(update)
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

    /// Computes all that follows from a wave, raises its events, and queues their handlers.
    pub(super) fn conclude(&mut self, mut wave: Wave, cause: Cause) -> Result<(), Fault> {
        self.propagate(&mut wave)?;
        self.announce(wave, None, cause);
        self.flush(None);
        Ok(())
    }
}
