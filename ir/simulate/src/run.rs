//! Takes the steps of a scenario: in the default order, in a given schedule, or in every interleaving and sequence.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use scarpia_engine::internal::{Cause, Contested, Footprints, Lifecycles, Machine, Mock, Record, What, index};
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::internal::display::counted;
use scarpia_ir::{Ir, Map};
use serde::Serialize;

use crate::explore::{Exploration, Schedule, explore};
use crate::failure::Failure;
use crate::scenario::{Action, Any, Choice, Message, Scenario, Step};
use crate::update::{Summary, update};

#[derive(Clone, Debug, Default)]
pub enum Mode {
    /// Each handler runs from start to end, in the order of the queue.
    #[default]
    Plain,
    /// Searches the interleavings of `together` blocks and the sequences of `any` steps, up to this many states.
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
    /// The bound cut the search short, or a step of an `any` was never tried, and nothing failed up to there.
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
    let steps: Rc<[&Step]> = scenario.steps.iter().collect();
    let any = steps.iter().find(|step| matches!(step.action, Action::Any(_)));
    let Mode::Explore(bound) = settings.mode else {
        let mut outcome = follow(scenario, steps.clone(), settings)?;
        if let Some(any) = any.filter(|_| outcome.verdict == Verdict::Passed) {
            let message = "no sequence of this `any` step was tried";
            let error = Diagnostic::new(Code::SearchIncomplete, scenario.span(any.range.clone()), message);
            outcome.diagnostics.push(error.help("run the scenario with `--explore`"));
            outcome.verdict = Verdict::Inconclusive;
        }
        return Ok(outcome);
    };
    let (mut exploration, sequence) = explore(Simulation::new(scenario, steps.clone(), settings), bound);
    exploration.has_sequences = any.is_some();
    let mode = exploration.schedule.clone().map_or(Mode::Plain, Mode::Replay);
    let taken = if exploration.schedule.is_some() { with_sequence(&steps, &sequence) } else { steps.clone() };
    let mut outcome = follow(scenario, taken, &Settings { mode, ..settings.clone() })?;
    if let Some(schedule) = &exploration.schedule {
        let note = match any {
            None => format!("to see it again, run the scenario with `--replay {schedule}`"),
            Some(_) => format!("it takes {} of `any`", counted(sequence.len(), "step")),
        };
        outcome.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.notes.push(note.clone()));
        exploration.scenario = any.map(|_| scenario.script.with(&sequence));
    } else if let Some(any) = any.filter(|_| !exploration.complete && outcome.verdict == Verdict::Passed) {
        let message = format!("the search stopped at its bound of {bound} states, so some sequences were not tried");
        let error = Diagnostic::new(Code::SearchIncomplete, scenario.span(any.range.clone()), message);
        outcome.diagnostics.push(error.help("raise `--bound`, or give `any` a lower `length` or fewer steps"));
        outcome.verdict = Verdict::Inconclusive;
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
    } else if !exploration.untaken.is_empty() && outcome.verdict == Verdict::Passed {
        for range in &exploration.untaken {
            let error =
                Diagnostic::new(Code::SearchIncomplete, scenario.span(range.clone()), "no sequence can take this step");
            let error = error.note("a `send` needs a receiver that exists, and a `run` a precondition that is true");
            outcome.diagnostics.push(error.help("add the steps that lead to it, raise `length`, or remove it"));
        }
        outcome.verdict = Verdict::Inconclusive;
    }
    Ok(Outcome { exploration: Some(exploration), ..outcome })
}

/// The steps, with those of a sequence in place of each `any`.
fn with_sequence<'s>(steps: &[&'s Step], sequence: &[Choice]) -> Rc<[&'s Step]> {
    let mut taken = Vec::new();
    for (at, &step) in steps.iter().enumerate() {
        match &step.action {
            Action::Any(any) => taken.extend(sequence.iter().filter(|it| it.step == at).map(|it| &any.of[it.option])),
            _ => taken.push(step),
        }
    }
    taken.into()
}

/// An `any` among the steps does nothing.
fn follow<'s>(scenario: &'s Scenario, steps: Rc<[&'s Step]>, settings: &'s Settings) -> Result<Outcome, String> {
    let mut simulation = Simulation::new(scenario, steps, settings);
    simulation.engine.trace.is_on = true;
    let departures = if let Mode::Replay(schedule) = &settings.mode { &schedule.0[..] } else { &[] };
    let mut departures = departures.iter().peekable();
    let misfit = |(turn, run): &(u64, u64)| {
        format!("the schedule does not fit the scenario: run {run} cannot go at turn {turn}")
    };
    let mut turn_takers = BTreeSet::new();
    let result = loop {
        match simulation.advance() {
            Ok(Pause::Turn) => {}
            Ok(Pause::Choice(_)) => {
                simulation.leave_any();
                continue;
            }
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
    let snapshot =
        (settings.keeps_snapshot && result.is_ok() && !simulation.has_ended).then(|| simulation.engine.snapshot());
    if let Err(fault) = result {
        simulation.report(fault);
    }
    let verdict = if simulation.failures.is_empty() { Verdict::Passed } else { Verdict::Failed };
    let trace = simulation.engine.trace.records;
    Ok(Outcome { verdict, trace, diagnostics: simulation.failures, exploration: None, snapshot, turn_takers })
}

/// Why a simulation has stopped.
pub(crate) enum Pause<'s> {
    /// A handler is to take a turn.
    Turn,
    /// It is at an `any` step, which the caller goes on with or leaves.
    Choice(&'s Any),
    End,
}

/// A scenario, part of the way through.
#[derive(Clone)]
pub(crate) struct Simulation<'s> {
    scenario: &'s Scenario,
    steps: Rc<[&'s Step]>,
    mode: &'s Mode,
    pub engine: Machine,
    pub mock: Mock,
    /// The position of the next step, where the start is the first. Within an `any`, it is that of the `any`.
    pub next_step: usize,
    /// The steps that it has taken for `any` steps.
    pub sequence: Vec<Choice>,
    /// How many turns have been taken in all.
    pub turns: u64,
    pub failures: Vec<Diagnostic>,
    /// That of the last plan.
    summary: Summary,
    /// Whether it has had the fault that it expects.
    pub has_ended: bool,
}

impl<'s> Simulation<'s> {
    fn new(scenario: &'s Scenario, steps: Rc<[&'s Step]>, settings: &'s Settings) -> Self {
        // A deployment is an update from nothing.
        let mut engine = if scenario.deploys {
            Machine::new(&index(Ir::default()), &Lifecycles::default())
        } else {
            Machine::new(&scenario.start.revision, &scenario.start.lifecycles)
        };
        engine.max_runs = settings.max_runs;
        let calls = steps.iter().any(|step| matches!(step.action, Action::ExpectCalls(_))).then(Default::default);
        Self {
            scenario,
            steps,
            mode: &settings.mode,
            engine,
            mock: Mock { answers: scenario.answers.clone(), calls },
            next_step: 0,
            sequence: Vec::new(),
            turns: 0,
            failures: Vec::new(),
            summary: Summary::new(),
            has_ended: false,
        }
    }

    /// The step at a position, where the start is the first and is no step.
    fn step_at(&self, number: usize) -> Option<&'s Step> {
        self.steps.get(number.checked_sub(1)?).copied()
    }

    /// Goes on until there is something to decide, or to the end.
    pub fn advance(&mut self) -> Result<Pause<'s>, Failure> {
        self.advance_to_fault().or_else(|fault| self.excuse(fault).map(|()| Pause::End))
    }

    fn advance_to_fault(&mut self) -> Result<Pause<'s>, Failure> {
        while !self.has_ended {
            if self.engine.contested.is_some() && self.mock.has_work(&mut self.engine)? {
                return Ok(Pause::Turn);
            }
            self.engine.contested = None;
            if self.next_step > self.steps.len() {
                break;
            }
            let step = self.step_at(self.next_step);
            if let Some(Action::Any(any)) = step.map(|step| &step.action) {
                return Ok(Pause::Choice(any));
            }
            self.next_step += 1;
            self.take_step(self.next_step - 1, step)?;
        }
        Ok(Pause::End)
    }

    /// Ends the scenario well if the next step expects this fault. Any other fault is handed back.
    fn excuse(&mut self, fault: Failure) -> Result<(), Failure> {
        let number = self.next_step;
        if !matches!(self.step_at(number).map(|it| &it.action), Some(Action::ExpectFault(code)) if *code == fault.code)
        {
            return Err(fault);
        }
        self.has_ended = true;
        self.engine.record(fault.cause, || What::Fault { code: fault.code.name(), message: fault.message });
        let cause = self.engine.record(None, || What::Step { step: number, text: "expect".to_owned() });
        self.record_expected_fault(fault.code, true, cause);
        Ok(())
    }

    fn record_expected_fault(&mut self, code: Code, ok: bool, cause: Cause) {
        let expression = format!("the fault {}", code.name());
        self.engine.record(cause, || What::Expect { expression, ok, values: Vec::new() });
    }

    /// Every step that an `any` of the scenario offers.
    pub fn choices(&self) -> Vec<(Choice, &'s Step)> {
        let mut choices = Vec::new();
        for (step, &whole) in self.steps.iter().enumerate() {
            if let Action::Any(any) = &whole.action {
                choices.extend(any.of.iter().enumerate().map(|(option, it)| (Choice { step, option }, it)));
            }
        }
        choices
    }

    /// How many steps of the present `any` it has taken.
    pub fn length(&self) -> usize {
        self.sequence.iter().filter(|choice| choice.step + 1 == self.next_step).count()
    }

    /// Of the `operations` that it has chosen, the last time of each: what operations answer depends on no more.
    pub fn chosen_answers(&self) -> Vec<Choice> {
        let answers = |choice: &&Choice| match &self.steps[choice.step].action {
            Action::Any(any) => matches!(any.of[choice.option].action, Action::Operations(_)),
            _ => false,
        };
        let mut chosen = Vec::new();
        for choice in self.sequence.iter().rev().filter(answers) {
            if !chosen.contains(choice) {
                chosen.push(*choice);
            }
        }
        chosen
    }

    /// Whether a step of an `any` can be taken now. One that sends to an instance that does not exist cannot.
    pub fn can_take(&self, step: &Step) -> bool {
        let is_received = |message: &Message| message.to.iter().any(|id| self.engine.has(id));
        match &step.action {
            Action::Send(message) => is_received(message),
            Action::Together(messages) => messages.iter().all(is_received),
            Action::Run { workflow, inputs } => {
                self.engine.clone().start_workflow(workflow, inputs, None).unwrap_or(true)
            }
            _ => true,
        }
    }

    /// Takes one step of the present `any`.
    pub fn choose(&mut self, any: &'s Any, option: usize) -> Result<(), Failure> {
        self.sequence.push(Choice { step: self.next_step - 1, option });
        self.take_step(self.next_step, Some(&any.of[option]))
    }

    pub fn leave_any(&mut self) {
        let number = self.next_step;
        if let Some(step) = self.step_at(number) {
            self.engine.record(None, || What::Step { step: number, text: step.text.clone() });
        }
        self.next_step += 1;
    }

    /// The run that goes next unless a schedule says otherwise: the one that has just gone, or else the oldest.
    pub fn first_ready(&self) -> usize {
        (0..self.engine.queue.len()).find(|at| self.engine.blockers(*at).is_empty()).unwrap_or(0)
    }

    pub fn take_turn(&mut self, at: usize) -> Result<(), Failure> {
        self.turns += 1;
        self.mock.take_turn(&mut self.engine, at).or_else(|fault| self.excuse(fault.into()))
    }

    fn take_step(&mut self, number: usize, step: Option<&'s Step>) -> Result<(), Failure> {
        let scenario = self.scenario;
        let text = || step.map_or(&scenario.start_text, |step| &step.text).clone();
        let cause = self.engine.record(None, || What::Step { step: number, text: text() });
        let engine = &mut self.engine;
        let is_expectation = step.is_some_and(|step| step.action.is_expectation());
        if !is_expectation {
            engine.begin_step(cause);
            self.mock.calls.iter_mut().for_each(BTreeMap::clear);
        }
        let Some(step) = step else {
            if scenario.deploys {
                engine.start(&Map::new(), scenario.date_ms, cause)?;
                self.summary = update(engine, &mut self.mock, &scenario.start, cause)?;
                return Ok(());
            }
            engine.start(&scenario.start.inputs, scenario.date_ms, cause)?;
            return self.settle(None);
        };
        let span = || scenario.span(step.range.clone());
        // No event overtakes a timer that the step before has postponed.
        if matches!(step.action, Action::Send(_) | Action::Together(_) | Action::Run { .. }) {
            engine.fire_due_timers()?;
        }
        match &step.action {
            Action::Send(message) => send(engine, message, cause)?,
            Action::Together(messages) => messages.iter().try_for_each(|message| send(engine, message, cause))?,
            Action::Update(next) => self.summary = update(engine, &mut self.mock, next, cause)?,
            Action::Wait(ms) => engine.wait(*ms),
            Action::Operations(answers) => Arc::make_mut(&mut self.mock.answers).extend(answers.iter().cloned()),
            Action::Run { workflow, inputs } => {
                if !engine.start_workflow(workflow, inputs, cause)? {
                    let expression = format!("the precondition of {workflow}");
                    engine.record(cause, || What::Expect { expression, ok: false, values: Vec::new() });
                    let message = format!("workflow `{workflow}` does not start, since its precondition is not true");
                    self.failures.push(Diagnostic::new(Code::ExpectationFailed, span(), message));
                }
            }
            Action::Expect(expectation) => self.failures.extend(expectation.check(scenario, engine, cause)),
            Action::ExpectCalls(expectation) => {
                self.failures.extend(expectation.check(span(), &self.mock, engine, cause))
            }
            Action::ExpectPlan(counts) => self.failures.extend(counts.check(span(), &self.summary, engine, cause)),
            Action::ExpectFault(code) => {
                self.record_expected_fault(*code, false, cause);
                let message = format!("expected the fault `{}`, but the step before has none", code.name());
                self.failures.push(Diagnostic::new(Code::ExpectationFailed, span(), message));
            }
            Action::Any(_) => unreachable!("`advance` stops at an `any`, and none is inside another"),
        }
        if is_expectation { Ok(()) } else { self.settle(Some(&step.action)) }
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
            _ => return Ok(self.mock.settle(engine)?),
        };
        engine.contested = Some(Arc::new(contested));
        Ok(())
    }

    /// Where the step that is running stands in the scenario.
    fn place(&self) -> Range<usize> {
        let step = self.step_at(self.next_step.saturating_sub(1));
        step.map_or(&self.scenario.start_range, |step| &step.range).clone()
    }

    fn report(&mut self, Failure { code, message, cause, location }: Failure) {
        self.engine.record(cause, || What::Fault { code: code.name(), message: message.clone() });
        let what = if message.starts_with("in handler") { "handler" } else { "invariant" };
        let diagnostic =
            Diagnostic::new(code, self.scenario.span(self.place()), message).error_if(true).label("in this step");
        let notes = location.map(|it| format!("the {what} is declared at {}:{}:{}", it.path, it.line, it.column));
        self.failures.push(notes.into_iter().fold(diagnostic, Diagnostic::note));
    }
}

fn send(engine: &mut Machine, message: &Message, cause: Cause) -> Result<(), Failure> {
    if !message.to.iter().any(|id| engine.has(id)) {
        let message = format!("cannot send `{}`: `{}` does not exist at this point", message.event, message.written_to);
        return Err(Failure::new(Code::UnknownTemplate, message));
    }
    Ok(engine.send(&message.to, &message.event, &message.payload, &message.definitions, cause)?)
}
