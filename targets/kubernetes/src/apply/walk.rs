//! Walks the steps of a plan concurrently: each starts once those before it have succeeded.
//!
//! Invariant: a step that fails holds back only what follows it, and no object is deleted to make room for one
//! that is known not to come.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use scarpia_ir::Text;
use scarpia_plan::{Kind, Op, Plan, Step};

use super::steps::{Done, Run};
use crate::problem::Problem;

/// How many steps on objects ended in which way.
#[derive(Default)]
pub struct Outcome {
    pub changed: usize,
    pub failed: usize,
    /// They come after one that has failed.
    pub held_back: usize,
}

impl Outcome {
    pub fn is_success(&self) -> bool {
        self.failed == 0 && self.held_back == 0
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Succeeded,
    Failed,
}

#[derive(Clone, Copy)]
enum Task {
    Step(usize),
    /// Waits for the object of a step that has let others go ahead.
    Await(usize),
}

struct Walk<'w> {
    run: &'w Run<'w>,
    steps: &'w [Step],
    blocked: &'w BTreeSet<Text>,
    before: Vec<Vec<usize>>,
    followers: Vec<Vec<usize>>,
    /// By step, how many of those before it have not ended.
    open: Vec<usize>,
    states: Vec<State>,
    ready: VecDeque<usize>,
    outcome: Outcome,
}

async fn perform(run: &Run<'_>, steps: &[Step], task: Task) -> (Task, Result<Done, Problem>) {
    let result = match task {
        Task::Step(at) if steps[at].op == Op::Barrier => {
            tokio::time::sleep(Duration::from_millis(steps[at].pause_ms.unwrap_or(0))).await;
            Ok(Done::default())
        }
        Task::Step(at) => run.step(&steps[at]).await,
        Task::Await(at) => run.await_ready(&steps[at].entity).await.map(|()| Done::default()),
    };
    (task, result)
}

/// `blocked` has the nodes that are sure to fail. The console has been told why.
pub async fn walk(run: &Run<'_>, plan: &Plan, blocked: &BTreeSet<Text>) -> Outcome {
    let steps = plan.steps.as_slice();
    let positions: BTreeMap<&Text, usize> = steps.iter().map(|step| &step.id).zip(0..).collect();
    let before: Vec<Vec<usize>> = steps.iter().map(|it| it.after.iter().map(|id| positions[id]).collect()).collect();
    let mut followers = vec![Vec::new(); steps.len()];
    for (at, firsts) in before.iter().enumerate() {
        firsts.iter().for_each(|first| followers[*first].push(at));
    }
    let mut walk = Walk {
        run,
        steps,
        blocked,
        open: before.iter().map(Vec::len).collect(),
        ready: (0..steps.len()).filter(|at| before[*at].is_empty()).collect(),
        before,
        followers,
        states: vec![State::Waiting; steps.len()],
        outcome: Outcome::default(),
    };

    let most = run.settings.parallel.map_or(usize::MAX, |most| most.get());
    let mut running = FuturesUnordered::new();
    let mut busy = 0;
    loop {
        while busy < most
            && let Some(at) = walk.ready.pop_front()
        {
            if walk.may_start(at) {
                busy += 1;
                running.push(perform(run, steps, Task::Step(at)));
            } else {
                walk.end(at, State::Failed);
            }
        }
        let Some((task, result)) = running.next().await else { return walk.outcome };
        if let Err(problem) = &result {
            run.console.problem(problem);
            walk.outcome.failed += 1;
        }
        if let Task::Step(at) = task {
            busy -= 1;
            walk.end(at, if result.is_ok() { State::Succeeded } else { State::Failed });
            let done = result.unwrap_or_default();
            walk.outcome.changed += usize::from(done.has_changed);
            if done.is_awaited_later {
                running.push(perform(run, steps, Task::Await(at)));
            }
        }
    }
}

impl Walk<'_> {
    fn end(&mut self, at: usize, state: State) {
        self.states[at] = state;
        for &follower in &self.followers[at] {
            self.open[follower] -= 1;
            if self.open[follower] == 0 {
                self.ready.push_back(follower);
            }
        }
    }

    fn is_blocked(&self, at: usize) -> bool {
        let step = &self.steps[at];
        (step.op.creates() || step.op == Op::Read) && self.blocked.contains(&step.entity)
    }

    /// Whether the step that creates the successor of a deleted object comes after one that has failed, or will.
    fn has_no_successor(&self, deletion: &Step) -> bool {
        let is_successor = |at: &usize| self.steps[*at].op.creates() && self.steps[*at].entity == deletion.entity;
        let mut pending: Vec<usize> = (0..self.steps.len()).filter(is_successor).collect();
        let mut seen = BTreeSet::new();
        while let Some(at) = pending.pop() {
            if self.states[at] == State::Failed || self.is_blocked(at) {
                return true;
            }
            if self.states[at] == State::Waiting && seen.insert(at) {
                pending.extend(&self.before[at]);
            }
        }
        false
    }

    /// Whether a rollout may go on: the instances that have failed so far are within its budget.
    fn is_within_budget(&self, barrier: &Step) -> bool {
        let nodes = self.run.service.ir.nodes.iter().filter(|node| node.template == barrier.entity);
        let instances: BTreeSet<&Text> = nodes.map(|node| &node.id).collect();
        let has_failed = |(step, state): &(&Step, &State)| {
            **state == State::Failed
                && step.batch.is_some()
                && step.batch <= barrier.batch
                && instances.contains(&step.entity)
        };
        let failed: BTreeSet<&Text> =
            self.steps.iter().zip(&self.states).filter(has_failed).map(|(it, _)| &it.entity).collect();
        failed.len() as u64 <= barrier.max_failures.unwrap_or(0)
    }

    fn may_start(&mut self, at: usize) -> bool {
        let step = &self.steps[at];
        if self.is_blocked(at) {
            self.outcome.failed += 1;
            return false;
        }
        let may_start = match step.op {
            Op::Barrier => self.is_within_budget(step),
            Op::DeleteReplaced if step.kind == Kind::Node && self.has_no_successor(step) => false,
            _ => self.before[at].iter().all(|first| self.states[*first] == State::Succeeded),
        };
        if !may_start && step.kind == Kind::Node && step.op.is_change() && step.op != Op::Replace {
            self.outcome.held_back += 1;
            let line = format!("{}: no {}, since a step that it needs did not succeed", step.entity, step.op.as_str());
            self.run.console.progress(&line);
        }
        may_start
    }
}
