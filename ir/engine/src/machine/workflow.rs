//! A workflow that a handler inlines, or that the caller starts: its steps run one at a time, each after those that lead to it.

use std::collections::{BTreeMap, BTreeSet};

use crate::fault::FaultKind;
use scarpia_ir::{Text, Workflow, WorkflowCall, WorkflowTask};

use super::task::Frame;
use super::{Fault, Machine, Stop, Task, View};
use crate::datum::Fields;
use crate::graph::{CellGraph, EntityId, Purpose, SERVICE};
use crate::trace::Cause;

const MAX_NESTING: usize = 100;

#[derive(Clone, Hash)]
pub(super) struct WorkflowRun {
    pub name: Text,
    pub inputs: Fields,
    /// The step that is running.
    pub step: Option<Text>,
    pub task: usize,
    /// The position of the task's present activity, once its condition has held.
    pub activity: Option<usize>,
    /// The steps that have begun, and those of them in which an operation has failed.
    pub begun: BTreeSet<Text>,
    pub failed: BTreeSet<Text>,
    /// The steps that may begin: no step names them, all that name them for success have succeeded, or one that names
    /// them for failure has failed. The first by name goes next.
    ready: BTreeSet<Text>,
    /// By step, how many of those that name it for success have yet to succeed.
    awaited: BTreeMap<Text, usize>,
}

impl WorkflowRun {
    pub fn new(name: Text, inputs: Fields, workflow: &Workflow) -> Self {
        let mut ready: BTreeSet<Text> = workflow.steps.keys().cloned().collect();
        let mut awaited = BTreeMap::new();
        for step in workflow.steps.values() {
            for next in step.on_success.iter().chain(&step.on_failure) {
                ready.remove(next);
            }
            for next in &step.on_success {
                *awaited.entry(next.clone()).or_default() += 1;
            }
        }
        let begun = BTreeSet::new();
        Self { name, inputs, step: None, task: 0, activity: None, begun, failed: BTreeSet::new(), ready, awaited }
    }

    /// Of a new run that has been given `step`, `begun` and `failed`: works out which steps may begin.
    pub fn catch_up(&mut self, workflow: &Workflow) {
        for step in self.begun.clone() {
            self.ready.remove(&step);
            if self.step.as_ref() != Some(&step) {
                self.release_followers(workflow, &step);
            }
        }
    }

    fn release_followers(&mut self, workflow: &Workflow, ended: &Text) {
        let step = &workflow.steps[ended];
        let has_failed = self.failed.contains(ended);
        for next in if has_failed { &step.on_failure } else { &step.on_success } {
            let awaited = self.awaited.get_mut(next).filter(|_| !has_failed).map_or(0, |count| {
                *count -= 1;
                *count
            });
            if awaited == 0 && !self.begun.contains(next) && workflow.steps.contains_key(next) {
                self.ready.insert(next.clone());
            }
        }
    }

    fn workflow<'g>(&self, graph: &'g CellGraph, owner: EntityId) -> &'g Workflow {
        &graph.entities[owner].revision.ir().workflows[&self.name]
    }

    fn task<'g>(&self, graph: &'g CellGraph, owner: EntityId) -> Option<&'g WorkflowTask> {
        self.workflow(graph, owner).steps[self.step.as_ref()?].tasks.get(self.task)
    }

    /// The entity that the present task acts on.
    pub fn entity(&self, graph: &CellGraph, owner: EntityId) -> Option<EntityId> {
        graph.lookup(&self.task(graph, owner)?.entity, owner)
    }

    fn end_task(&mut self) {
        self.task += 1;
        self.activity = None;
    }

    pub fn fail_task(&mut self) {
        self.failed.extend(self.step.clone());
        self.end_task();
    }

    /// Ends the present step, and says whether another begins.
    fn begin_next_step(&mut self, workflow: &Workflow) -> bool {
        if let Some(ended) = self.step.take() {
            self.release_followers(workflow, &ended);
        }
        self.step = self.ready.pop_first();
        self.begun.extend(self.step.clone());
        self.task = 0;
        self.step.is_some()
    }
}

impl Machine {
    /// Queues a run of a workflow, and says whether it has: its precondition may not be true.
    pub fn start_workflow(&mut self, name: &Text, inputs: &Fields, cause: Cause) -> Result<bool, Fault> {
        let frame = self.enter_workflow(&self.view(SERVICE), name, inputs, 0)?;
        let Some((frame, routine)) = frame.zip(self.graph.routine(SERVICE, Purpose::Workflow)) else {
            return Ok(false);
        };
        self.queued += 1;
        let mut task = Task::new(routine, Fields::default(), self.queued, cause);
        task.frames = vec![Frame::Action(0), frame];
        task.workflow = Some(name.clone());
        self.burst.push(task);
        self.flush(None);
        Ok(true)
    }

    /// The frame of a workflow, unless its precondition is not true.
    pub(super) fn begin_workflow(
        &self,
        view: &mut View,
        call: &WorkflowCall,
        depth: usize,
    ) -> Result<Option<Frame>, Stop> {
        let inputs = view.fields(call.inputs.iter())?;
        self.enter_workflow(view, &call.workflow, &inputs, depth)
    }

    fn enter_workflow(&self, view: &View, name: &Text, inputs: &Fields, depth: usize) -> Result<Option<Frame>, Stop> {
        let Some(workflow) = self.graph.entities[view.from].revision.ir().workflows.get(name) else {
            return Err(Fault::new(FaultKind::UnknownWorkflow, format!("there is no workflow `{name}`")).into());
        };
        if depth > MAX_NESTING {
            return Err(Fault::new(FaultKind::WorkflowCycle, format!("workflow `{name}` inlines itself")).into());
        }
        let inputs = self.complete(view.from, &workflow.inputs, inputs)?;
        let mut inside = self.view(view.from);
        inside.inputs = Some(&inputs);
        inside.turns = view.turns;
        inside.last = view.last;
        if !inside.is_true(workflow.precondition.as_ref())? {
            return Ok(None);
        }
        Ok(Some(Frame::Workflow(Box::new(WorkflowRun::new(name.clone(), inputs, workflow)))))
    }

    pub(super) fn proceed_in_workflow(&mut self, task: &mut Task) -> Result<(), Stop> {
        let graph = self.graph.clone();
        let owner = graph.handlers[task.handler].owner;
        let Some(Frame::Workflow(run)) = task.frames.last() else { return Ok(()) };
        let workflow = run.workflow(&graph, owner);
        let present = run.task(&graph, owner);
        let begins_task = match (present, run.activity) {
            // A call that was made has its result, whatever has become of its entity.
            (Some(present), _) if task.answered.is_none() && self.passes_over(task, &present.entity) => false,
            (Some(present), None) => self.view_of(task).is_true(present.condition.as_ref())?,
            (Some(present), Some(at)) if let Some(activity) = present.activities.get(at) => {
                return self.perform(task, activity);
            }
            _ => false,
        };
        let Some(Frame::Workflow(run)) = task.frames.last_mut() else { return Ok(()) };
        if begins_task {
            run.activity = Some(0);
        } else if present.is_some() {
            run.end_task();
        } else if !run.begin_next_step(workflow) {
            // A failure that no step takes up is one of the activity that inlined the workflow.
            let has_failed = run.failed.iter().any(|step| workflow.steps[step].on_failure.is_empty());
            task.frames.pop();
            if has_failed {
                self.fail(task);
            }
        }
        Ok(())
    }
}
