//! Searches the interleavings of `together` blocks for one in which the scenario fails.
//!
//! In each state it tries only a persistent set of runs: the default one, and those that can conflict with the set's
//! next turns. That reaches every final state and every fault. Equal states are visited once. Schedules are tried in
//! the order of how often they depart from the default order, so the first that fails is a shortest one.

use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::rc::Rc;
use std::str::FromStr;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_engine::{Engine, Footprints};
use serde::Serialize;

use crate::run::Simulation;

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
    /// Whether it went through every interleaving. It stops at the first that fails.
    pub complete: bool,
    /// How many schedules it followed, to their end or to a state that it had seen.
    pub schedules: usize,
    pub states: usize,
    pub bound: usize,
    /// The shortest schedule that fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
}

/// A state, and a run other than the default one that may go next in it.
struct Branch<'s> {
    state: Rc<Simulation<'s>>,
    position: Option<usize>,
    schedule: Rc<Schedule>,
}

struct Search<'s> {
    branches: VecDeque<Branch<'s>>,
    seen: FxHashSet<(usize, u128)>,
    /// By the address of the graph, which each entry keeps alive.
    footprints: FxHashMap<usize, Footprints>,
    states: usize,
    bound: usize,
}

enum Path {
    Passes,
    Fails,
    IsCut,
}

pub(crate) fn explore(start: Simulation<'_>, bound: usize) -> Exploration {
    let first = Branch { state: Rc::new(start), position: None, schedule: Rc::default() };
    let mut search = Search {
        branches: [first].into(),
        seen: FxHashSet::default(),
        footprints: FxHashMap::default(),
        states: 0,
        bound,
    };
    let mut result = Exploration { complete: false, schedules: 0, states: 0, bound, schedule: None };
    while let Some(Branch { state, position, schedule }) = search.branches.pop_front() {
        let simulation = Rc::unwrap_or_clone(state);
        let mut schedule = Rc::unwrap_or_clone(schedule);
        schedule.0.extend(position.map(|at| (simulation.turns + 1, simulation.engine.queue[at].run)));
        let schedule = Rc::new(schedule);
        let path = search.follow(simulation, position, &schedule);
        result.schedules += 1;
        result.states = search.states.min(bound);
        match path {
            Path::Passes => {}
            Path::Fails => return Exploration { schedule: Some(Rc::unwrap_or_clone(schedule)), ..result },
            Path::IsCut => return result,
        }
    }
    Exploration { complete: true, ..result }
}

impl<'s> Search<'s> {
    /// Goes on in the default order after one departure, and notes the other runs that could go at each turn.
    fn follow(&mut self, mut simulation: Simulation<'s>, mut position: Option<usize>, schedule: &Rc<Schedule>) -> Path {
        loop {
            if let Some(at) = position {
                self.states += 1 + simulation.engine.queue.len() / (STATE_WEIGHT * STATE_WEIGHT);
                if self.states > self.bound {
                    return Path::IsCut;
                }
                if simulation.take_turn(at).is_err() {
                    return Path::Fails;
                }
                if simulation.engine.queue.is_empty() && !self.is_new(&simulation) {
                    return Path::Passes;
                }
            }
            match simulation.advance() {
                Ok(true) if simulation.failures.is_empty() => {}
                Ok(false) if simulation.failures.is_empty() => return Path::Passes,
                _ => return Path::Fails,
            }
            let first = simulation.first_ready();
            let others = self.persistent_set(&simulation.engine, first);
            position = Some(first);
            if others.is_empty() {
                continue;
            }
            if !self.is_new(&simulation) {
                return Path::Passes;
            }
            self.states += simulation.engine.weight() / STATE_WEIGHT;
            let state = Rc::new(simulation.clone());
            let branch = |at| Branch { state: state.clone(), position: Some(at), schedule: schedule.clone() };
            self.branches.extend(others.into_iter().map(branch));
        }
    }

    fn is_new(&mut self, simulation: &Simulation) -> bool {
        self.seen.insert((simulation.next_step, simulation.engine.fingerprint()))
    }

    /// The runs besides `first` that have to be tried in this state.
    fn persistent_set(&mut self, engine: &Engine, first: usize) -> Vec<usize> {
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
