//! Takes the steps of a scenario: in the default order, in a given schedule, or in every interleaving.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use scarpia_engine::{Cause, Contested, Engine, Footprints, Record, What, index};
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::{Ir, Map};
use serde::Serialize;

use crate::explore::{Exploration, Schedule, explore};
use crate::failure::Failure;
use crate::scenario::{Action, Message, Scenario};
use crate::update::update;

#[derive(Clone, Debug, Default)]
pub enum Mode {
    /// Each handler runs from start to end, in the order of the queue.
    #[default]
    Plain,
    /// Searches the interleavings of `together` blocks, up to this many states.
    Explore(usize),
    Replay(Schedule),
    /// As `Plain`, with every read in the trace.
    TraceReads,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub mode: Mode,
    pub max_runs: Option<usize>,
    pub keeps_snapshot: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    /// An expectation is not met, or there was a fault.
    Failed,
    /// The bound cut the search short, and nothing failed up to there.
    Inconclusive,
    /// The scenario or a template has errors, so nothing ran.
    Invalid,
}

pub struct Outcome {
    pub verdict: Verdict,
    pub trace: Vec<Record>,
    /// One for each expectation that failed, and for what ended the run.
    pub diagnostics: Vec<Diagnostic>,
    pub exploration: Option<Exploration>,
    /// Present if it was asked for, and the run reached its end.
    pub snapshot: Option<Ir>,
    /// The runs that a schedule names, or interrupts.
    pub(crate) turn_takers: BTreeSet<u64>,
}

impl Outcome {
    /// Of a scenario that did not run.
    pub fn invalid(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            verdict: Verdict::Invalid,
            trace: Vec::new(),
            diagnostics,
            exploration: None,
            snapshot: None,
            turn_takers: BTreeSet::new(),
        }
    }
}

/// Runs a scenario. It fails only if the schedule to replay does not fit the scenario.
pub fn run(scenario: &Scenario, settings: &Settings) -> Result<Outcome, String> {
    let Mode::Explore(bound) = settings.mode else { return follow(scenario, settings) };
    let exploration = explore(Simulation::new(scenario, settings), bound);
    let mode = exploration.schedule.clone().map_or(Mode::Plain, Mode::Replay);
    let mut outcome = follow(scenario, &Settings { mode, ..settings.clone() })?;
    if let Some(schedule) = &exploration.schedule {
        let note = format!("to see it again, run the scenario with `--replay {schedule}`");
        outcome.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.notes.push(note.clone()));
    } else if !exploration.complete && outcome.verdict == Verdict::Passed {
        let block = scenario.steps.iter().find(|step| matches!(step.action, Action::Together(_)));
        let span = scenario.span(block.map_or(0..0, |step| step.range.clone()));
        let message =
            format!("the search stopped at its bound of {bound} states, so some interleavings were not tried");
        outcome.diagnostics.push(
            Diagnostic::new(Code::SearchIncomplete, span, message)
                .help("raise `--bound`, or send fewer events together"),
        );
        outcome.verdict = Verdict::Inconclusive;
    }
    Ok(Outcome { exploration: Some(exploration), ..outcome })
}

fn follow(scenario: &Scenario, settings: &Settings) -> Result<Outcome, String> {
    let mut simulation = Simulation::new(scenario, settings);
    simulation.engine.trace.is_on = true;
    let departures = if let Mode::Replay(schedule) = &settings.mode { &schedule.0[..] } else { &[] };
    let mut departures = departures.iter().peekable();
    let misfit = |(turn, run): &(u64, u64)| {
        format!("the schedule does not fit the scenario: run {run} cannot go at turn {turn}")
    };
    let mut turn_takers = BTreeSet::new();
    let result = loop {
        match simulation.advance() {
            Ok(true) => {}
            ended => break ended.map(drop),
        }
        let at = match departures.next_if(|(turn, _)| *turn == simulation.turns + 1) {
            Some(departure) => {
                turn_takers.extend([departure.1, simulation.engine.queue[simulation.first_ready()].run]);
                let at = simulation.engine.queue.iter().position(|task| task.run == departure.1);
                at.filter(|at| simulation.engine.blockers(*at).is_empty()).ok_or_else(|| misfit(departure))?
            }
            None => simulation.first_ready(),
        };
        if let Err(fault) = simulation.take_turn(at) {
            break Err(fault);
        }
    };
    if let Some(departure) = departures.next().filter(|_| result.is_ok()) {
        return Err(misfit(departure));
    }
    let snapshot = (settings.keeps_snapshot && result.is_ok()).then(|| simulation.engine.snapshot());
    if let Err(fault) = result {
        simulation.report(fault);
    }
    let verdict = if simulation.failures.is_empty() { Verdict::Passed } else { Verdict::Failed };
    let trace = simulation.engine.trace.records;
    Ok(Outcome { verdict, trace, diagnostics: simulation.failures, exploration: None, snapshot, turn_takers })
}

/// A scenario, part of the way through.
#[derive(Clone)]
pub(crate) struct Simulation<'s> {
    scenario: &'s Scenario,
    mode: &'s Mode,
    pub engine: Engine,
    /// The position of the next step, where the start is the first.
    pub next_step: usize,
    /// How many turns have been taken in all.
    pub turns: u64,
    pub failures: Vec<Diagnostic>,
}

impl<'s> Simulation<'s> {
    fn new(scenario: &'s Scenario, settings: &'s Settings) -> Self {
        // A deployment is an update from nothing.
        let first = if scenario.deploys { index(Ir::default()) } else { scenario.start.revision.clone() };
        let mut engine = Engine::new(&first);
        engine.max_runs = settings.max_runs;
        engine.answers = scenario.answers.clone();
        engine.calls =
            scenario.steps.iter().any(|step| matches!(step.action, Action::ExpectCalls(_))).then(Default::default);
        Self { scenario, mode: &settings.mode, engine, next_step: 0, turns: 0, failures: Vec::new() }
    }

    /// Goes on until a handler is to take a turn, which gives `true`, or to the end.
    pub fn advance(&mut self) -> Result<bool, Failure> {
        loop {
            if self.engine.contested.is_some() && self.engine.has_work() {
                return Ok(true);
            }
            self.engine.contested = None;
            if self.next_step > self.scenario.steps.len() {
                return Ok(false);
            }
            self.next_step += 1;
            self.take_step(self.next_step - 1)?;
        }
    }

    /// The run that goes next unless a schedule says otherwise: the one that has just gone, or else the oldest.
    pub fn first_ready(&self) -> usize {
        (0..self.engine.queue.len()).find(|at| self.engine.blockers(*at).is_empty()).unwrap_or(0)
    }

    pub fn take_turn(&mut self, at: usize) -> Result<(), Failure> {
        self.turns += 1;
        Ok(self.engine.take_turn(at)?)
    }

    fn take_step(&mut self, number: usize) -> Result<(), Failure> {
        let scenario = self.scenario;
        let step = number.checked_sub(1).map(|at| &scenario.steps[at]);
        let text = || step.map_or(&scenario.start_text, |step| &step.text).clone();
        let cause = self.engine.record(None, || What::Step { step: number, text: text() });
        let engine = &mut self.engine;
        if !matches!(step.map(|step| &step.action), Some(Action::Expect(_) | Action::ExpectCalls(_))) {
            engine.begin_step();
        }
        let Some(step) = step else {
            if scenario.deploys {
                engine.start(&Map::new(), cause)?;
                return Ok(update(engine, &scenario.start, cause)?);
            }
            engine.start(&scenario.start.inputs, cause)?;
            return self.settle(None);
        };
        match &step.action {
            Action::Send(message) => send(engine, message, cause)?,
            Action::Together(messages) => messages.iter().try_for_each(|message| send(engine, message, cause))?,
            Action::Update(next) => update(engine, next, cause)?,
            Action::Wait(ms) => engine.wait(*ms),
            Action::Operations(answers) => Arc::make_mut(&mut engine.answers).extend(answers.iter().cloned()),
            Action::Expect(expectation) => self.failures.extend(expectation.check(scenario, engine, cause)),
            Action::ExpectCalls(expectation) => {
                self.failures.extend(expectation.check(scenario.span(step.range.clone()), engine, cause))
            }
        }
        self.settle(Some(&step.action))
    }

    /// Runs the handlers that are pending after a step or the start, or leaves them to take turns.
    fn settle(&mut self, after: Option<&Action>) -> Result<(), Failure> {
        let may_overlap = matches!(after, Some(Action::Together(_)));
        let engine = &mut self.engine;
        let contested = match self.mode {
            Mode::TraceReads => Contested::All,
            Mode::Explore(_) | Mode::Replay(_) if may_overlap => {
                Footprints::new(engine.graph.clone()).contested(engine)
            }
            _ => return Ok(engine.settle()?),
        };
        engine.contested = Some(Arc::new(contested));
        Ok(())
    }

    /// Where the step that is running stands in the scenario.
    fn place(&self) -> Range<usize> {
        let step = self.next_step.checked_sub(2).map(|at| &self.scenario.steps[at]);
        step.map_or(&self.scenario.start_range, |step| &step.range).clone()
    }

    fn report(&mut self, Failure { code, message, cause, location }: Failure) {
        self.engine.record(cause, || What::Fault { code: code.name(), message: message.clone() });
        let diagnostic =
            Diagnostic::new(code, self.scenario.span(self.place()), message).error_if(true).label("in this step");
        let notes = location.map(|it| format!("the handler is declared at {}:{}:{}", it.path, it.line, it.column));
        self.failures.push(notes.into_iter().fold(diagnostic, Diagnostic::note));
    }
}

fn send(engine: &mut Engine, message: &Message, cause: Cause) -> Result<(), Failure> {
    if !message.to.iter().any(|id| engine.has(id)) {
        let message = format!("cannot send `{}`: `{}` does not exist at this point", message.event, message.written_to);
        return Err(Failure::new(Code::UnknownTemplate, message));
    }
    Ok(engine.send(&message.to, &message.event, &message.payload, &message.definitions, cause)?)
}
