//! Decides which step of a workflow goes next: takes the workflow and how each step ends, and gives the step to run.
//!
//! A step is known by its position among the steps, which are sorted by name. A step begins at most once.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::{Text, Workflow};

#[derive(Clone, Hash)]
pub(super) struct StepOrder {
    steps: Arc<[Step]>,
    progress: Vec<Progress>,
    running: Option<usize>,
    /// The steps that may begin: no step names them, all that name them for success have succeeded, or one that names
    /// them for failure has failed. The first goes next.
    ready: BTreeSet<usize>,
    /// By step, how many of those that name it for success have yet to succeed.
    awaited: Vec<usize>,
}

#[derive(Hash)]
struct Step {
    name: Text,
    on_success: Vec<usize>,
    on_failure: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Progress {
    NotBegun,
    Begun,
    /// It has begun, and an operation in it has failed.
    Failed,
}

/// How far a run has come, as a save has it.
pub(super) struct NamedProgress {
    pub running: Option<Text>,
    pub begun: BTreeSet<Text>,
    pub failed: BTreeSet<Text>,
}

impl StepOrder {
    pub fn new(workflow: &Workflow) -> Self {
        let positions: FxHashMap<&Text, usize> = workflow.steps.keys().zip(0..).collect();
        let find_all = |names: &[Text]| names.iter().filter_map(|name| positions.get(name).copied()).collect();
        let steps = workflow.steps.iter().map(|(name, step)| Step {
            name: name.clone(),
            on_success: find_all(&step.on_success),
            on_failure: find_all(&step.on_failure),
        });
        let steps: Arc<[Step]> = steps.collect();

        let mut is_named = vec![false; steps.len()];
        let mut awaited = vec![0; steps.len()];
        for step in steps.iter() {
            for &next in step.on_success.iter().chain(&step.on_failure) {
                is_named[next] = true;
            }
            for &next in &step.on_success {
                awaited[next] += 1;
            }
        }
        let ready = (0..steps.len()).filter(|at| !is_named[*at]).collect();
        Self { progress: vec![Progress::NotBegun; steps.len()], steps, running: None, ready, awaited }
    }

    /// Goes on from a save, and works out which steps may begin.
    pub fn resume(workflow: &Workflow, named: &NamedProgress) -> Self {
        let mut order = Self::new(workflow);
        let begun = workflow.steps.keys().enumerate().filter(|(_, name)| named.begun.contains(*name));
        for (at, name) in begun.clone() {
            order.progress[at] = if named.failed.contains(name) { Progress::Failed } else { Progress::Begun };
            order.ready.remove(&at);
        }
        for (at, name) in begun {
            if named.running.as_ref() == Some(name) {
                order.running = Some(at);
            } else {
                order.release_followers(at);
            }
        }
        order
    }

    pub fn named(&self) -> NamedProgress {
        NamedProgress {
            running: self.running.map(|at| self.steps[at].name.clone()),
            begun: self.steps_that(|progress| progress != Progress::NotBegun).map(|step| step.name.clone()).collect(),
            failed: self.steps_that(|progress| progress == Progress::Failed).map(|step| step.name.clone()).collect(),
        }
    }

    pub fn running(&self) -> Option<usize> {
        self.running
    }

    /// Notes that an operation of the running step has failed. The step goes on with its other tasks.
    pub fn fail(&mut self) {
        if let Some(at) = self.running {
            self.progress[at] = Progress::Failed;
        }
    }

    /// Ends the running step, and begins the next one, if there is one.
    pub fn advance(&mut self) {
        if let Some(ended) = self.running {
            self.release_followers(ended);
        }
        self.running = self.ready.pop_first();
        if let Some(at) = self.running {
            self.progress[at] = Progress::Begun;
        }
    }

    /// Whether a step has failed that names no step for that case.
    pub fn has_unhandled_failure(&self) -> bool {
        self.steps_that(|progress| progress == Progress::Failed).any(|step| step.on_failure.is_empty())
    }

    fn steps_that(&self, test: fn(Progress) -> bool) -> impl Iterator<Item = &Step> {
        self.steps.iter().zip(&self.progress).filter(move |(_, progress)| test(**progress)).map(|(step, _)| step)
    }

    fn release_followers(&mut self, ended: usize) {
        let step = &self.steps[ended];
        let has_failed = self.progress[ended] == Progress::Failed;
        for &next in if has_failed { &step.on_failure } else { &step.on_success } {
            if !has_failed {
                self.awaited[next] -= 1;
            }
            let is_due = has_failed || self.awaited[next] == 0;
            if is_due && self.progress[next] == Progress::NotBegun {
                self.ready.insert(next);
            }
        }
    }
}
