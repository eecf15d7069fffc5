//! Takes a machine, and gives its stored form. The secrets and the IRs are set aside.
//!
//! Each struct is taken apart by name, so that a new field does not build until it is saved or passed over.

use std::sync::Arc;

use scarpia_ir::Value;

use super::format::*;
use crate::datum::{Datum, Fields, MAX_VALUE_DEPTH};
use crate::graph::{Cell, CellGraph, CellId, CellKind, HandlerId, Instance, Revision, Rule, Standing};
use crate::machine::events::EarlyEvent;
use crate::machine::flights::{Caller, Flight, Invocation};
use crate::machine::rollout::Rollout;
use crate::machine::step_order::NamedProgress;
use crate::machine::steps::StepRun;
use crate::machine::store::Store;
use crate::machine::task::Frame;
use crate::machine::update::{Ending, Update, UpdateState};
use crate::machine::workflow::WorkflowRun;
use crate::machine::{Machine, Task};
use crate::plan::Goal;

#[derive(Default)]
pub(super) struct Writer {
    pub revisions: Vec<Revision>,
    pub secrets: Vec<Value>,
    pub is_too_deep: bool,
}

/// What a cell holds unless the save says otherwise.
pub(super) fn stated_value(cell: &Cell) -> Datum {
    match &cell.rule {
        Rule::Live(expr) | Rule::Initial(expr) => {
            Datum::new(expr.as_literal().cloned().unwrap_or_default(), cell.secret)
        }
        _ => Datum::default(),
    }
}

fn is_deeper_than(value: &Value, levels: usize) -> bool {
    let is_deeper = |part| levels == 0 || is_deeper_than(part, levels - 1);
    match value {
        Value::List(items) => items.iter().any(is_deeper),
        Value::Map(map) => map.values().any(is_deeper),
        _ => false,
    }
}

fn cell(graph: &CellGraph, id: CellId) -> SavedCell {
    SavedCell { entity: graph.cells[id].owner, key: graph.cells[id].key.clone() }
}

fn handler(graph: &CellGraph, id: HandlerId) -> SavedHandler {
    let listener = &graph.handlers[id];
    SavedHandler { entity: listener.owner, name: listener.name.clone(), purpose: listener.purpose() }
}

impl Writer {
    fn datum(&mut self, datum: &Datum) -> SavedDatum {
        self.is_too_deep |= is_deeper_than(&datum.value, MAX_VALUE_DEPTH);
        if !datum.secret {
            return SavedDatum::Value(datum.value.clone());
        }
        self.secrets.push(datum.value.clone());
        SavedDatum::Secret(self.secrets.len() - 1)
    }

    fn fields(&mut self, fields: &Fields) -> SavedFields {
        fields.0.iter().map(|(name, field)| (name.clone(), self.datum(field))).collect()
    }

    fn revision(&mut self, revision: &Revision) -> usize {
        self.revisions.iter().position(|known| Arc::ptr_eq(known, revision)).unwrap_or_else(|| {
            self.revisions.push(revision.clone());
            self.revisions.len() - 1
        })
    }

    pub fn machine(&mut self, machine: &Machine) -> SavedMachine {
        let Machine {
            graph,
            store,
            clock_ms,
            start_date_ms,
            horizon_ms,
            late_rollouts,
            unchecked,
            false_since,
            flights,
            rollouts,
            queued,
            waiting,
            early_events,
            update,
            pending,
            versions,
            // These are saved with the update, or follow from the others.
            running: _,
            resumable: _,
            agenda: _,
            is_updating: _,
            // These hold nothing between two requests.
            queue: _,
            burst: _,
            acting: _,
            spent: _,
            effects: _,
            // Only a simulation has these.
            step: _,
            trace: _,
            contested: _,
            max_runs: _,
        } = machine;
        let saved_graph = self.graph(graph, store);
        let early_events = early_events
            .iter()
            .map(|(entity, events)| (*entity, events.iter().map(|event| self.event(event)).collect()));
        let late_rollouts = late_rollouts.iter().map(|(timer, count)| (handler(graph, *timer), *count as u32));
        SavedMachine {
            early_events: early_events.collect(),
            start_date_ms: *start_date_ms,
            clock_ms: *clock_ms,
            horizon_ms: *horizon_ms,
            runs: *queued,
            calls: flights.count,
            graph: saved_graph,
            waiting: waiting.iter().map(|(entity, state)| (*entity, *state)).collect(),
            pending: pending.iter().map(|(key, old)| (key.clone(), self.datum(old))).collect(),
            versions: versions.clone(),
            unchecked: unchecked.iter().map(|id| cell(graph, *id)).collect(),
            false_since: false_since.iter().map(|(id, since)| (cell(graph, *id), *since)).collect(),
            late_rollouts: late_rollouts.collect(),
            rollouts: rollouts.iter().map(|rollout| self.rollout(graph, rollout)).collect(),
            flights: flights.calls.iter().map(|(id, flight)| (*id, self.flight(graph, flight))).collect(),
            update: update.as_ref().map(|state| self.update_state(machine, state)),
        }
    }

    fn event(&mut self, event: &EarlyEvent) -> SavedEvent {
        let EarlyEvent { name, payload, is_sent, record: _ } = event;
        SavedEvent { name: name.clone(), payload: self.fields(payload), sent: *is_sent }
    }

    fn graph(&mut self, graph: &CellGraph, store: &Store) -> SavedGraph {
        let revision = self.revision(&graph.revision);
        let mut entities = Vec::new();
        for (at, entity) in graph.entities.iter().enumerate() {
            // A shared value follows from the others, and its name is not the same in every build.
            let cells = graph.cells_in(at).filter(|id| graph.cells[*id].key.member != CellKind::Shared);
            let unstated = cells.filter(|id| *store.get(*id) != stated_value(&graph.cells[*id]));
            let values = unstated.map(|id| (graph.cells[id].key.clone(), self.datum(store.get(id)))).collect();
            let Instance {
                id,
                origin,
                revision,
                standing,
                progress,
                first_target,
                lifecycle,
                former_id,
                // `origin` gives these again.
                def: _,
                type_origin: _,
            } = entity;
            entities.push(SavedEntity {
                id: id.clone(),
                revision: self.revision(revision),
                origin: (origin != id).then(|| origin.clone()),
                standing: match standing {
                    Standing::Current => SavedStanding::Current,
                    Standing::Outdated => SavedStanding::Outdated,
                    Standing::Outside(_) => SavedStanding::Outside,
                    Standing::Old { key, retired } => SavedStanding::Old { key: key.clone(), retired: *retired },
                },
                progress: progress.as_deref().cloned(),
                first_target: first_target.clone(),
                lifecycle: lifecycle.as_deref().cloned(),
                former_id: former_id.clone(),
                values,
            });
        }
        SavedGraph { revision, entities }
    }

    fn run(&mut self, graph: &CellGraph, task: &Task) -> SavedRun {
        let Task {
            handler: id,
            run,
            rollout,
            pinned,
            last,
            is_immediate,
            firing,
            frames,
            step,
            stage,
            workflow,
            payload,
            locks,
            // Its place in the save says whether it has begun.
            next: _,
            // These hold nothing while it waits.
            writes: _,
            answered: _,
            // Only a simulation needs these.
            cause: _,
            depth: _,
            seen: _,
        } = task;
        SavedRun {
            run: *run,
            handler: handler(graph, *id),
            payload: self.fields(payload),
            rollout: *rollout,
            pinned: pinned.as_ref().map(|target| self.datum(target)),
            last: last.as_ref().map(|last| last.iter().map(|(id, it)| (cell(graph, *id), self.datum(it))).collect()),
            immediate: *is_immediate,
            firing: firing.map(|firing| (handler(graph, firing.timer), firing.clock_ms)),
            step: *step,
            stage: stage.map(|stage| (stage.wave, stage.part)),
            workflow: workflow.clone(),
            frames: frames.iter().map(|frame| self.frame(frame)).collect(),
            locks: locks.clone(),
        }
    }

    fn frame(&mut self, frame: &Frame) -> SavedFrame {
        match frame {
            Frame::Condition => SavedFrame::Condition,
            Frame::Action(at) => SavedFrame::Action(*at),
            Frame::OnFailure(at) => SavedFrame::OnFailure(*at),
            Frame::Workflow(run) => {
                let WorkflowRun { name, inputs, steps, task, activity } = &**run;
                let NamedProgress { running, begun, failed } = steps.named();
                SavedFrame::Workflow(SavedWorkflow {
                    name: name.clone(),
                    inputs: self.fields(inputs),
                    step: running,
                    task: *task,
                    activity: *activity,
                    begun,
                    failed,
                })
            }
        }
    }

    fn rollout(&mut self, graph: &CellGraph, rollout: &Rollout) -> SavedRollout {
        let Rollout { id, runs, released, due_ms, is_late, failed, gone, template: _, rule: _, content: _ } = rollout;
        SavedRollout {
            id: *id,
            runs: runs.iter().map(|runs| runs.iter().map(|task| self.run(graph, task)).collect()).collect(),
            released: *released,
            due_ms: *due_ms,
            late: *is_late,
            failed: failed.iter().copied().collect(),
            gone: gone.iter().copied().collect(),
        }
    }

    fn flight(&mut self, graph: &CellGraph, flight: &Flight) -> SavedFlight {
        let Invocation { from, call, is_delegated, inputs } = &flight.invocation;
        let parked = flight.parked.iter();
        SavedFlight {
            from: *from,
            call: call.clone(),
            delegated: *is_delegated,
            inputs: self.fields(inputs),
            caller: match &flight.caller {
                Caller::Run(task) => SavedCaller::Run(Box::new(self.run(graph, task))),
                Caller::Step(at) => SavedCaller::Step(*at),
            },
            parked: parked.map(|it| SavedParked { run: self.run(graph, &it.task), in_line: it.is_in_line }).collect(),
        }
    }

    fn update_state(&mut self, machine: &Machine, state: &UpdateState) -> SavedUpdateState {
        match state {
            UpdateState::Requested(Goal { revision, inputs, lifecycles }) => {
                let is_secret = |name| {
                    let is_defined_so =
                        revision.ir().inputs.get(name).is_some_and(|it| revision.secrets().is_secret(it));
                    is_defined_so || machine.input(name).is_some_and(|present| present.secret)
                };
                let inputs = inputs.iter().map(|(name, it)| (name.clone(), Datum::new(it.clone(), is_secret(name))));
                SavedUpdateState::Requested {
                    revision: self.revision(revision),
                    inputs: self.fields(&inputs.collect()),
                    lifecycles: lifecycles.iter().map(|(id, it)| (id.clone(), (**it).clone())).collect(),
                }
            }
            UpdateState::Running(update) => SavedUpdateState::Running(Box::new(self.update(machine, update))),
            UpdateState::Ending(Ending { unmade, is_ok, follows_counts, cause: _ }) => {
                SavedUpdateState::Ending { unmade: unmade.clone(), ok: *is_ok, follows_counts: *follows_counts }
            }
        }
    }

    fn update(&mut self, machine: &Machine, update: &Update) -> SavedUpdate {
        let Update { before, schedule, predecessor, has_same_types, subjects, due, prepared, stale_links, cause: _ } =
            update;
        let steps = schedule.steps.iter().enumerate().map(|(at, step)| SavedStep {
            step: step.clone(),
            subject: subjects[at],
            status: schedule.status[at],
            failures: schedule.failures[at],
            run: machine.running.get(&at).map(|run| self.step_run(run)),
        });
        SavedUpdate {
            steps: steps.collect(),
            before: self.graph(&before.graph, &before.store),
            predecessor: predecessor.clone(),
            same_types: *has_same_types,
            announced: schedule.announced.clone(),
            due: due.iter().map(|(entity, op)| (*entity, *op)).collect(),
            prepared: prepared.iter().copied().collect(),
            stale_links: stale_links.iter().copied().collect(),
        }
    }

    fn step_run(&mut self, run: &StepRun) -> SavedStepRun {
        let StepRun { kind, phase, done, has_failed, owed, stale, entity: _, cause: _ } = run;
        SavedStepRun {
            kind: *kind,
            phase: *phase,
            done: done.clone(),
            failed: *has_failed,
            owed: owed.iter().map(|(name, old)| (name.clone(), self.datum(old))).collect(),
            stale: stale.iter().map(|(link, old)| (*link, self.datum(old))).collect(),
        }
    }
}
