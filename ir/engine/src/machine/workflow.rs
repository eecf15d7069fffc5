//! A workflow that a handler inlines, or that the caller starts: its steps run one at a time, each after those that lead to it.

use crate::fault::FaultKind;
use scarpia_ir::internal::value_at;
use scarpia_ir::{Text, Workflow, WorkflowCall, WorkflowTask};

use super::step_order::StepOrder;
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
    pub steps: StepOrder,
    pub task: usize,
    /// The position of the task's present activity, once its condition has held.
    pub activity: Option<usize>,
}

impl WorkflowRun {
    pub fn new(name: Text, inputs: Fields, workflow: &Workflow) -> Self {
        Self { name, inputs, steps: StepOrder::new(workflow), task: 0, activity: None }
    }

    fn task<'g>(&self, graph: &'g CellGraph, owner: EntityId) -> Option<&'g WorkflowTask> {
        let workflow = &graph.entities[owner].revision.ir().workflows[&self.name];
        value_at(&workflow.steps, self.steps.running()?)?.tasks.get(self.task)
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
        self.steps.fail();
        self.end_task();
    }

    /// Ends the present step, and says whether another begins.
    fn begin_next_step(&mut self) -> bool {
        self.task = 0;
        self.steps.advance();
        self.steps.running().is_some()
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
        } else if !run.begin_next_step() {
            // A failure that no step takes up is one of the activity that inlined the workflow.
            let has_failed = run.steps.has_unhandled_failure();
            task.frames.pop();
            if has_failed {
                self.fail(task);
            }
        }
        Ok(())
    }
}
