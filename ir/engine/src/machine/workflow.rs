//! A workflow that a handler inlines, or that the caller starts: its steps run one at a time, each after those that lead to it.

use std::collections::BTreeSet;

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
    name: Text,
    pub inputs: Fields,
    /// The step that is running.
    step: Option<Text>,
    task: usize,
    /// The position of the task's next activity, once its condition has held.
    activity: Option<usize>,
    /// The steps that have begun, and those of them in which an operation has failed.
    begun: BTreeSet<Text>,
    failed: BTreeSet<Text>,
}

impl WorkflowRun {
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

    /// The first step by name that may begin: no step names it, all that name it for success have succeeded,
    /// or one that names it for failure has failed.
    fn next_step(&self, workflow: &Workflow) -> Option<Text> {
        let mut named = BTreeSet::new();
        let mut blocked = BTreeSet::new();
        let mut after_success = BTreeSet::new();
        let mut after_failure = BTreeSet::new();
        for (name, step) in workflow.steps.iter() {
            let has_failed = self.failed.contains(name);
            named.extend(step.on_success.iter().chain(&step.on_failure));
            if has_failed || !self.begun.contains(name) {
                blocked.extend(&step.on_success);
            }
            after_success.extend(&step.on_success);
            if has_failed {
                after_failure.extend(&step.on_failure);
            }
        }
        let is_ready = |name: &&Text| {
            !named.contains(name)
                || after_failure.contains(name)
                || (after_success.contains(name) && !blocked.contains(name))
        };
        workflow.steps.keys().filter(|name| !self.begun.contains(*name)).find(is_ready).cloned()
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
        let run = WorkflowRun {
            name: name.clone(),
            inputs,
            step: None,
            task: 0,
            activity: None,
            begun: BTreeSet::new(),
            failed: BTreeSet::new(),
        };
        Ok(Some(Frame::Workflow(Box::new(run))))
    }

    pub(super) fn proceed_in_workflow(&mut self, task: &mut Task) -> Result<(), Stop> {
        let graph = self.graph.clone();
        let owner = graph.handlers[task.handler].owner;
        let Some(Frame::Workflow(mut run)) = task.frames.last().cloned() else { return Ok(()) };
        let workflow = run.workflow(&graph, owner);
        match (run.task(&graph, owner), run.activity) {
            (Some(present), _) if self.passes_over(task, &present.entity) => run.end_task(),
            (Some(present), None) if self.view_of(task).is_true(present.condition.as_ref())? => run.activity = Some(0),
            (Some(present), Some(at)) if let Some(activity) = present.activities.get(at) => {
                run.activity = Some(at + 1);
                return self.perform(task, activity, Frame::Workflow(run));
            }
            (Some(_), _) => run.end_task(),
            (None, _) if let Some(step) = run.next_step(workflow) => {
                run.begun.insert(step.clone());
                run.step = Some(step);
                run.task = 0;
            }
            (None, _) => {
                task.frames.pop();
                // A failure that no step takes up is one of the activity that inlined the workflow.
                if run.failed.iter().any(|step| workflow.steps[step].on_failure.is_empty()) {
                    self.fail(task);
                }
                return Ok(());
            }
        }
        task.frames.pop();
        task.frames.push(Frame::Workflow(run));
        Ok(())
    }
}
