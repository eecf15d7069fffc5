//! Searches the sequences of `any` steps and the interleavings of `together` blocks for a way to fail the scenario.
//!
//! In each state it tries only a persistent set of runs: the default one, and those that can conflict with the set's
//! next turns. That reaches every final state and every fault. Equal states are visited once. Shorter sequences are
//! tried first, and for each length the schedules that depart less often from the default order. So the first that
//! fails is a shortest one.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::ops::Range;
use std::rc::Rc;
use std::str::FromStr;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_engine::internal::{Footprints, Machine, fingerprint};
use serde::Serialize;

use crate::run::{Pause, Simulation};
use crate::scenario::{Any, Choice};

/// The most states that a search visits, unless it is told otherwise.
pub const DEFAULT_BOUND: usize = 250_000;

/// A state counts once more against the bound for each time that it holds this many values and runs.
const STATE_WEIGHT: usize = 32;

/// The departures from the default order: at this turn, this run goes next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule(pub(crate) Vec<(u64, u64)>);

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let departures: Vec<String> = self.0.iter().map(|(turn, run)| format!("{turn}:{run}")).collect();
        if departures.is_empty() { f.write_str("default") } else { f.write_str(&departures.join(",")) }
    }
}

impl FromStr for Schedule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let departure = |text: &str| {
            text.trim().split_once(':').and_then(|(turn, run)| Some((turn.parse().ok()?, run.parse().ok()?)))
        };
        let departures: Option<Vec<(u64, u64)>> =
            if text == "default" { Some(Vec::new()) } else { text.split(',').map(departure).collect() };
        let departures = departures.filter(|all| all.is_sorted_by(|a, b| a.0 < b.0));
        departures.map(Self).ok_or_else(|| "a schedule is what `--explore` printed, such as `4:2,9:1`".to_owned())
    }
}

impl Serialize for Schedule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How a search ended.
#[derive(Clone, Debug, Serialize)]
pub struct Exploration {
    /// Whether it went through every interleaving and sequence. It stops at the first that fails.
    pub complete: bool,
    /// How many schedules it followed, to their end or to a state that it had seen.
    pub schedules: usize,
    pub states: usize,
    pub bound: usize,
    /// The shortest schedule that fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
    /// The scenario with the shortest sequence that fails in place of each `any`. The schedule is one of this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    /// Whether the scenario has an `any` step.
    #[serde(skip)]
    pub(crate) has_sequences: bool,
    /// Of a complete search: where the steps of an `any` stand that no sequence could take.
    #[serde(skip)]
    pub(crate) untaken: Vec<Range<usize>>,
}

/// What is decided in a state.
#[derive(Clone, Copy)]
enum Move<'s> {
    /// The scenario goes on with its next step.
    Proceed,
    /// The run at this position of the queue takes a turn.
    Turn(usize),
    /// The step at this position of an `any` is taken.
    Take(&'s Any, usize),
}

/// A state, and a move other than the default one that may be made in it.
struct Branch<'s> {
    state: Rc<Simulation<'s>>,
    next: Move<'s>,
    schedule: Rc<Schedule>,
}

/// How far a branch is from the plain run.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    steps: usize,
    departures: usize,
}

/// All that the rest of a scenario depends on.
#[derive(PartialEq, Eq, Hash)]
struct StateKey {
    next_step: usize,
    engine: u128,
    answers: Vec<Choice>,
    /// Whether the step before has settled.
    is_settled: bool,
}

struct Search<'s> {
    branches: BTreeMap<Distance, VecDeque<Branch<'s>>>,
    /// By state, the fewest steps of its `any` with which it was reached.
    seen: FxHashMap<StateKey, usize>,
    /// By the address of the graph, which each entry keeps alive.
    footprints: FxHashMap<usize, Footprints>,
    /// The steps of `any` that it has taken.
    taken: FxHashSet<Choice>,
    states: usize,
    bound: usize,
}

enum Path {
    Passes,
    Fails,
    IsCut,
}

/// Also gives the sequence that fails, if one does.
pub(crate) fn explore(start: Simulation<'_>, bound: usize) -> (Exploration, Vec<Choice>) {
    let mut search = Search {
        branches: BTreeMap::new(),
        seen: FxHashMap::default(),
        footprints: FxHashMap::default(),
        taken: FxHashSet::default(),
        states: 0,
        bound,
    };
    let choices = start.choices();
    search.add(Branch { state: Rc::new(start), next: Move::Proceed, schedule: Rc::default() });
    let mut result = Exploration {
        complete: false,
        schedules: 0,
        states: 0,
        bound,
        schedule: None,
        scenario: None,
        has_sequences: false,
        untaken: Vec::new(),
    };
    while let Some(Branch { state, next, mut schedule }) = search.nearest() {
        let mut simulation = Rc::unwrap_or_clone(state);
        if let Move::Turn(at) = next {
            Rc::make_mut(&mut schedule).0.push((simulation.turns + 1, simulation.engine.queue[at].run));
        }
        let path = search.follow(&mut simulation, next, &schedule);
        search.taken.extend(simulation.sequence.last());
        result.schedules += 1;
        result.states = search.states.min(bound);
        match path {
            Path::Passes => {}
            Path::Fails => {
                return (Exploration { schedule: Some(Rc::unwrap_or_clone(schedule)), ..result }, simulation.sequence);
            }
            Path::IsCut => return (result, Vec::new()),
        }
    }
    let untaken = choices.into_iter().filter(|(choice, _)| !search.taken.contains(choice));
    let untaken = untaken.map(|(_, step)| step.range.clone()).collect();
    (Exploration { complete: true, untaken, ..result }, Vec::new())
}

impl<'s> Search<'s> {
    fn add(&mut self, branch: Branch<'s>) {
        let steps = branch.state.sequence.len() + usize::from(matches!(branch.next, Move::Take(..)));
        let departures = branch.schedule.0.len() + usize::from(matches!(branch.next, Move::Turn(_)));
        self.branches.entry(Distance { steps, departures }).or_default().push_back(branch);
    }

    fn nearest(&mut self) -> Option<Branch<'s>> {
        let mut nearest = self.branches.first_entry()?;
        let branch = nearest.get_mut().pop_front();
        if nearest.get().is_empty() {
            nearest.remove();
        }
        branch
    }

    /// Notes the other moves that could be made in a state.
    fn branch(&mut self, simulation: &Simulation<'s>, moves: Vec<Move<'s>>, schedule: &Rc<Schedule>) {
        if moves.is_empty() {
            return;
        }
        let calls = simulation.mock.calls.as_ref().map_or(0, BTreeMap::len);
        self.states += (simulation.engine.weight() + calls) / STATE_WEIGHT;
        let state = Rc::new(simulation.clone());
        for next in moves {
            self.add(Branch { state: state.clone(), next, schedule: schedule.clone() });
        }
    }

    /// Makes one move, and goes on in the default way: with the first run that is ready, and no further step of an `any`.
    fn follow(&mut self, simulation: &mut Simulation<'s>, mut next: Move<'s>, schedule: &Rc<Schedule>) -> Path {
        loop {
            if !matches!(next, Move::Proceed) {
                self.states += 1 + simulation.engine.queue.len() / (STATE_WEIGHT * STATE_WEIGHT);
                if self.states > self.bound {
                    return Path::IsCut;
                }
            }
            match next {
                Move::Proceed => {}
                Move::Take(any, option) if simulation.choose(any, option).is_err() => return Path::Fails,
                Move::Take(..) => {}
                Move::Turn(at) if simulation.take_turn(at).is_err() => return Path::Fails,
                Move::Turn(_) if simulation.has_ended => {}
                Move::Turn(_) if simulation.engine.queue.is_empty() && !self.is_new(simulation) => return Path::Passes,
                Move::Turn(_) => {}
            }
            next = match simulation.advance() {
                Ok(pause) if simulation.failures.is_empty() => match pause {
                    Pause::End => return Path::Passes,
                    Pause::Choice(_) if !self.is_new(simulation) => return Path::Passes,
                    Pause::Choice(any) => {
                        let may_go_on = simulation.length() < any.length;
                        let options = (0..any.of.len()).filter(|at| may_go_on && simulation.can_take(&any.of[*at]));
                        self.branch(simulation, options.map(|at| Move::Take(any, at)).collect(), schedule);
                        simulation.leave_any();
                        Move::Proceed
                    }
                    Pause::Turn => {
                        let first = simulation.first_ready();
                        let others = self.persistent_set(&simulation.engine, first);
                        if !others.is_empty() && !self.is_new(simulation) {
                            return Path::Passes;
                        }
                        self.branch(simulation, others.into_iter().map(Move::Turn).collect(), schedule);
                        Move::Turn(first)
                    }
                },
                _ => return Path::Fails,
            };
        }
    }

    /// A state counts as new if more steps of its `any` are left than when it was seen.
    fn is_new(&mut self, simulation: &Simulation) -> bool {
        let key = StateKey {
            next_step: simulation.next_step,
            engine: fingerprint((simulation.engine.fingerprint(), &simulation.mock.calls)),
            answers: simulation.chosen_answers(),
            is_settled: simulation.engine.contested.is_none(),
        };
        let fewest = self.seen.entry(key).or_insert(usize::MAX);
        let is_new = simulation.length() < *fewest;
        *fewest = simulation.length().min(*fewest);
        is_new
    }

    /// The runs besides `first` that have to be tried in this state.
    fn persistent_set(&mut self, engine: &Machine, first: usize) -> Vec<usize> {
        let footprints = self
            .footprints
            .entry(Arc::as_ptr(&engine.graph).addr())
            .or_insert_with(|| Footprints::new(engine.graph.clone()));
        let mut members = BTreeSet::from([first]);
        let mut pending = vec![first];
        let mut ready = Vec::new();
        while let Some(at) = pending.pop() {
            let mut needed = engine.blockers(at);
            if needed.is_empty() {
                ready.extend((at != first).then_some(at));
                // Once every run is a member, there is nothing to add.
                if members.len() < engine.queue.len() {
                    needed = footprints.conflicts(&engine.queue[at], engine.queue.iter().map(|task| &**task));
                }
            }
            pending.extend(needed.into_iter().filter(|other| members.insert(*other)));
        }
        ready.sort_unstable();
        ready
    }
}
