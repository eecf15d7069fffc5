//! Takes the stored form, and gives a machine. Every number and name is checked before anything goes by it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use scarpia_ir::{Text, Value};

use super::format::*;
use super::write::stated_value;
use crate::datum::{Datum, Fields};
use crate::graph::{CellGraph, CellId, EntityId, HandlerId, Instance, Revision, Rule, SERVICE, Standing};
use crate::machine::events::EarlyEvent;
use crate::machine::flights::{Caller, Invocation, Parked, Stage};
use crate::machine::rollout::Rollout;
use crate::machine::schedule::{Schedule, Status};
use crate::machine::start::entities_of;
use crate::machine::step_order::{NamedProgress, StepOrder};
use crate::machine::steps::StepRun;
use crate::machine::store::Store;
use crate::machine::task::Frame;
use crate::machine::timers::Firing;
use crate::machine::update::{Ending, Moment, Update, UpdateState};
use crate::machine::workflow::WorkflowRun;
use crate::machine::{Access, LAST_MS, Machine, Task};
use crate::plan::{Goal, Lifecycles};

type Read<T> = Result<T, String>;

/// No real machine counts this far, and one that has leaves room to count on.
const MAX_COUNT: u64 = 1 << 53;

fn wrong(what: &str) -> String {
    format!("`state` has {what} that does not fit the rest of it")
}

fn require(is_sound: bool, what: &str) -> Read<()> {
    if is_sound { Ok(()) } else { Err(wrong(what)) }
}

fn entity(graph: &CellGraph, id: EntityId) -> Read<EntityId> {
    require(id < graph.entities.len(), "an entity").map(|()| id)
}

fn entities<C: FromIterator<EntityId>>(graph: &CellGraph, ids: impl IntoIterator<Item = EntityId>) -> Read<C> {
    ids.into_iter().map(|id| entity(graph, id)).collect()
}

fn cell(graph: &CellGraph, saved: &SavedCell) -> Read<CellId> {
    graph.cell(entity(graph, saved.entity)?, &saved.key).ok_or_else(|| wrong("a value"))
}

fn handler(graph: &CellGraph, saved: &SavedHandler) -> Read<HandlerId> {
    let is_it =
        |id: &HandlerId| graph.handlers[*id].name == saved.name && graph.handlers[*id].purpose() == saved.purpose;
    graph.handlers_of(saved.entity).find(is_it).ok_or_else(|| wrong("a handler"))
}

/// The entities that one revision defines.
struct Definitions {
    service: Instance,
    by_origin: FxHashMap<Text, Instance>,
}

pub(super) struct Reader {
    revisions: Vec<Revision>,
    definitions: Vec<Definitions>,
    secrets: Vec<Value>,
}

impl Reader {
    pub fn new(revisions: Vec<Revision>, secrets: Vec<Value>) -> Self {
        let definitions = revisions.iter().map(|revision| {
            let mut entities = entities_of(revision, &Lifecycles::default());
            let service = entities.remove(SERVICE);
            Definitions { service, by_origin: entities.into_iter().map(|it| (it.origin.clone(), it)).collect() }
        });
        Self { definitions: definitions.collect(), revisions, secrets }
    }

    fn datum(&self, saved: &SavedDatum) -> Read<Datum> {
        match saved {
            SavedDatum::Value(value) => Ok(Datum::plain(value.clone())),
            SavedDatum::Secret(at) if let Some(value) = self.secrets.get(*at) => Ok(Datum::new(value.clone(), true)),
            SavedDatum::Secret(_) => Err("the save needs its `secrets`".to_owned()),
        }
    }

    fn fields(&self, saved: &SavedFields) -> Read<Fields> {
        saved.iter().map(|(name, field)| Ok((name.clone(), self.datum(field)?))).collect()
    }

    /// Pairs of something and a value.
    fn pairs<K, C: FromIterator<(K, Datum)>>(&self, saved: Vec<(K, SavedDatum)>) -> Read<C> {
        saved.into_iter().map(|(key, value)| Ok((key, self.datum(&value)?))).collect()
    }

    fn revision(&self, at: usize) -> Read<Revision> {
        self.revisions.get(at).cloned().ok_or_else(|| wrong("a revision"))
    }

    pub fn machine(&self, saved: SavedMachine) -> Read<Machine> {
        let now_ms = saved.start_date_ms.checked_add_unsigned(saved.clock_ms);
        require(saved.start_date_ms >= 0 && now_ms.is_some_and(|now_ms| now_ms <= LAST_MS), "a time")?;
        require(saved.runs < MAX_COUNT && saved.calls < MAX_COUNT, "a count")?;
        let Moment { graph, store } = self.moment(saved.graph)?;
        let mut machine = Machine::with_values(graph.clone(), store);
        machine.effects = Some(Vec::new());
        machine.start_date_ms = saved.start_date_ms;
        machine.clock_ms = saved.clock_ms;
        machine.horizon_ms = saved.horizon_ms;
        machine.queued = saved.runs;
        machine.flights.count = saved.calls;
        machine.versions = saved.versions;
        machine.pending = self.pairs(saved.pending)?;
        machine.unchecked = saved.unchecked.iter().map(|it| cell(&graph, it)).collect::<Read<_>>()?;
        for (id, state) in saved.waiting {
            machine.waiting.insert(entity(&graph, id)?, state);
        }
        for (invariant, since) in saved.false_since {
            machine.false_since.insert(cell(&graph, &invariant)?, since);
        }
        for (timer, count) in saved.late_rollouts {
            machine.late_rollouts.insert(handler(&graph, &timer)?, count as usize);
        }
        for (id, events) in saved.early_events {
            let event = |it: SavedEvent| {
                Ok(EarlyEvent { name: it.name, payload: self.fields(&it.payload)?, record: None, is_sent: it.sent })
            };
            machine.early_events.insert(entity(&graph, id)?, events.into_iter().map(event).collect::<Read<_>>()?);
        }
        machine.rollouts = saved.rollouts.into_iter().map(|it| self.rollout(&graph, it)).collect::<Read<_>>()?;
        machine.update = saved.update.map(|state| self.update_state(&mut machine, state)).transpose()?;
        machine.is_updating = matches!(machine.update, Some(UpdateState::Running(_) | UpdateState::Ending(_)));
        for (id, flight) in saved.flights {
            self.add_flight(&mut machine, id, flight)?;
        }
        machine.list_timers();
        for (id, cell) in graph.cells.iter().enumerate() {
            if let Rule::Shared(expr) = &cell.rule {
                let value = machine.shared_value(expr);
                machine.store.set(id, value);
            }
        }
        Ok(machine)
    }

    fn moment(&self, saved: SavedGraph) -> Read<Moment> {
        let service = saved.entities.first();
        let is_sound =
            service.is_some_and(|it| it.revision == saved.revision && matches!(it.standing, SavedStanding::Current));
        require(is_sound, "a graph")?;
        let instances = saved.entities.iter().enumerate().map(|(at, it)| self.instance(at, it));
        let graph = CellGraph::new(self.revision(saved.revision)?, instances.collect::<Read<_>>()?);
        let mut values: Vec<Datum> = graph.cells.iter().map(stated_value).collect();
        for (at, entity) in saved.entities.iter().enumerate() {
            for (key, value) in &entity.values {
                values[graph.cell(at, key).ok_or_else(|| wrong("a value"))?] = self.datum(value)?;
            }
        }
        Ok(Moment { graph: Arc::new(graph), store: Store::new(values) })
    }

    fn instance(&self, at: EntityId, saved: &SavedEntity) -> Read<Instance> {
        let definitions = self.definitions.get(saved.revision).ok_or_else(|| wrong("a revision"))?;
        if at == SERVICE {
            return Ok(definitions.service.clone());
        }
        let origin = saved.origin.as_ref().unwrap_or(&saved.id);
        let defined = definitions.by_origin.get(origin).ok_or_else(|| wrong("an entity"))?.clone();
        let standing = match (&saved.standing, &defined.standing) {
            (SavedStanding::Current, _) => Standing::Current,
            (SavedStanding::Outdated, _) => Standing::Outdated,
            (SavedStanding::Old { key, retired }, _) => Standing::Old { key: key.clone(), retired: *retired },
            (SavedStanding::Outside, outside @ Standing::Outside(_)) => outside.clone(),
            (SavedStanding::Outside, _) => return Err(wrong("an entity")),
        };
        Ok(Instance {
            id: saved.id.clone(),
            standing,
            progress: saved.progress.clone().map(Arc::new),
            first_target: saved.first_target.clone(),
            lifecycle: saved.lifecycle.clone().map(Arc::new),
            former_id: saved.former_id.clone(),
            ..defined
        })
    }

    fn run(&self, graph: &CellGraph, saved: SavedRun) -> Read<Task> {
        require(saved.run < MAX_COUNT && !saved.frames.is_empty(), "a run")?;
        let mut task = Task::new(handler(graph, &saved.handler)?, self.fields(&saved.payload)?, saved.run, None);
        let owner = graph.handlers[task.handler].owner;
        if let Some(last) = saved.last {
            let values = last.iter().map(|(key, value)| Ok((cell(graph, key)?, self.datum(value)?)));
            task.last = Some(Arc::new(values.collect::<Read<_>>()?));
        }
        if let Some((timer, clock_ms)) = saved.firing {
            task.firing = Some(Firing { timer: handler(graph, &timer)?, clock_ms });
        }
        task.rollout = saved.rollout;
        task.pinned = saved.pinned.map(|target| self.datum(&target)).transpose()?;
        task.is_immediate = saved.immediate;
        task.step = saved.step;
        task.stage = saved.stage.map(|(wave, part)| Stage { wave, part });
        task.workflow = saved.workflow;
        task.frames = saved.frames.into_iter().map(|frame| self.frame(graph, owner, frame)).collect::<Read<_>>()?;
        task.locks = entities(graph, saved.locks)?;
        Ok(task)
    }

    fn frame(&self, graph: &CellGraph, owner: EntityId, saved: SavedFrame) -> Read<Frame> {
        let saved = match saved {
            SavedFrame::Condition => return Ok(Frame::Condition),
            SavedFrame::Action(at) => return Ok(Frame::Action(at)),
            SavedFrame::OnFailure(at) => return Ok(Frame::OnFailure(at)),
            SavedFrame::Workflow(saved) => saved,
        };
        let workflows = &graph.entities[owner].revision.ir().workflows;
        let workflow = workflows.get(&saved.name).ok_or_else(|| wrong("a workflow"))?;
        let has_begun = saved.failed.iter().chain(&saved.step).all(|step| saved.begun.contains(step));
        let are_known = saved.begun.iter().all(|step| workflow.steps.contains_key(step));
        require(has_begun && are_known && (saved.task as u64) < MAX_COUNT, "a workflow")?;
        let progress = NamedProgress { running: saved.step, begun: saved.begun, failed: saved.failed };
        let run = WorkflowRun {
            name: saved.name,
            inputs: self.fields(&saved.inputs)?,
            steps: StepOrder::resume(workflow, &progress),
            task: saved.task,
            activity: saved.activity,
        };
        Ok(Frame::Workflow(Box::new(run)))
    }

    fn rollout(&self, graph: &CellGraph, saved: SavedRollout) -> Read<Rollout> {
        let of_instance = |runs: Vec<SavedRun>| -> Read<Vec<Arc<Task>>> {
            require(!runs.is_empty(), "a rollout")?;
            runs.into_iter().map(|run| self.run(graph, run).map(Arc::new)).collect()
        };
        let runs = saved.runs.into_iter().map(of_instance).collect::<Read<Vec<_>>>()?;
        require(saved.released <= runs.len(), "a rollout")?;
        let node = runs.first().and_then(|runs| graph.entities[graph.handlers[runs[0].handler].owner].node());
        let (node, rule) = node.and_then(|it| Some((it, it.rollout.clone()?))).ok_or_else(|| wrong("a rollout"))?;
        Ok(Rollout {
            id: saved.id,
            template: node.template.clone(),
            rule,
            runs: runs.into(),
            released: saved.released,
            due_ms: saved.due_ms,
            is_late: saved.late,
            failed: entities(graph, saved.failed)?,
            gone: entities(graph, saved.gone)?,
            content: OnceLock::new(),
        })
    }

    fn add_flight(&self, machine: &mut Machine, id: u64, saved: SavedFlight) -> Read<()> {
        let graph = machine.graph.clone();
        require((1..=machine.flights.count).contains(&id), "a call")?;
        let from = entity(&graph, saved.from)?;
        let inputs = self.fields(&saved.inputs)?;
        let caller = match saved.caller {
            SavedCaller::Run(run) => {
                let mut task = self.run(&graph, *run)?;
                task.next = Access::Resume;
                Caller::Run(Box::new(task))
            }
            SavedCaller::Step(at) if machine.running.contains_key(&at) => Caller::Step(at),
            SavedCaller::Step(_) => return Err(wrong("a call")),
        };
        machine.add_flight(id, Invocation { from, call: saved.call, is_delegated: saved.delegated, inputs }, caller);
        for parked in saved.parked {
            machine.park(id, Parked { task: self.run(&graph, parked.run)?, is_in_line: parked.in_line });
        }
        Ok(())
    }

    fn update_state(&self, machine: &mut Machine, saved: SavedUpdateState) -> Read<UpdateState> {
        Ok(match saved {
            SavedUpdateState::Requested { revision, inputs, lifecycles } => UpdateState::Requested(Goal {
                revision: self.revision(revision)?,
                inputs: self.fields(&inputs)?.0.iter().map(|(name, it)| (name.clone(), it.value.clone())).collect(),
                lifecycles: lifecycles.into_iter().map(|(id, it)| (id, Arc::new(it))).collect(),
            }),
            SavedUpdateState::Running(update) => UpdateState::Running(Box::new(self.update(machine, *update)?)),
            SavedUpdateState::Ending { unmade, ok, follows_counts } => {
                UpdateState::Ending(Ending { unmade, is_ok: ok, follows_counts, cause: None })
            }
        })
    }

    fn update(&self, machine: &mut Machine, saved: SavedUpdate) -> Read<Update> {
        let graph = machine.graph.clone();
        let before = self.moment(saved.before)?;
        let is_sound = |(at, earlier): (usize, &Option<EntityId>)| match earlier {
            Some(earlier) => *earlier < before.graph.entities.len() && (at == SERVICE) == (*earlier == SERVICE),
            None => at != SERVICE,
        };
        let has_all = saved.predecessor.len() == graph.entities.len();
        require(has_all && saved.predecessor.iter().enumerate().all(is_sound), "an update")?;
        entities::<Vec<_>>(&graph, saved.due.keys().copied())?;
        require(!saved.due.contains_key(&SERVICE), "an update")?;

        let steps = saved.steps.iter().map(|it| it.step.clone()).collect();
        let status = saved.steps.iter().map(|it| it.status).collect();
        let failures = saved.steps.iter().map(|it| it.failures).collect();
        let subjects = saved.steps.iter().map(|it| it.subject).collect();
        let mut running = BTreeMap::new();
        for (at, step) in saved.steps.into_iter().enumerate() {
            let subject = step.subject.map(|id| entity(&graph, id)).transpose()?;
            let is_in_order = step.step.after.iter().all(|first| *first < at);
            require(is_in_order && step.run.is_some() == (step.status == Status::Running), "a step")?;
            if let Some(run) = step.run {
                running.insert(at, self.step_run(&graph, subject.ok_or_else(|| wrong("a step"))?, run)?);
            }
        }
        machine.resumable = running.keys().copied().collect();
        machine.running = running;
        let mut schedule = Schedule::new(steps, status);
        schedule.failures = failures;
        schedule.announced = saved.announced;
        schedule.is_over = machine.running.is_empty() && schedule.first_ready().is_none();
        Ok(Update {
            before,
            schedule,
            cause: None,
            predecessor: saved.predecessor,
            has_same_types: saved.same_types,
            subjects,
            due: saved.due.into_iter().collect(),
            prepared: entities(&graph, saved.prepared)?,
            stale_links: entities(&graph, saved.stale_links)?,
        })
    }

    fn step_run(&self, graph: &CellGraph, entity: EntityId, saved: SavedStepRun) -> Read<StepRun> {
        entities::<Vec<_>>(graph, saved.stale.iter().map(|(link, _)| *link))?;
        Ok(StepRun {
            entity,
            kind: saved.kind,
            phase: saved.phase,
            cause: None,
            done: saved.done,
            has_failed: saved.failed,
            owed: self.pairs(saved.owed)?,
            stale: self.pairs(saved.stale)?,
        })
    }
}
