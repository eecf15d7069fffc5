//! Groups steps into rounds. A round is one play, in which the steps that have actions run side by side.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use scarpia_ir::Text;
use scarpia_plan::Op;
use scarpia_plan::backend::{RaisedEvent, Reaction};
use serde_json::{Value as Json, json};

use crate::jobs::Action;
use crate::tables::{Mark, Uses, Writer};

/// The longest name of a step's host, which is there to be read in Ansible's output.
const MAX_HOST_NAME: usize = 60;

#[derive(Default)]
pub(crate) struct Round {
    /// For books.py: the steps to settle before the play, then those that the play runs.
    pub entries: Vec<Json>,
    /// By host, the actions of each step that the play runs.
    pub jobs: Vec<(String, Vec<Action>)>,
}

/// The rounds so far. The last one is still open, and has no jobs.
struct Rounds {
    all: Vec<Round>,
    /// The first round of the present wave.
    first: usize,
    /// By cell.
    used: FxHashMap<String, LastUse>,
    hosts: usize,
}

/// The last rounds of the present wave that read a cell and that write it.
#[derive(Default)]
struct LastUse {
    read: Option<usize>,
    written: Option<usize>,
}

impl Rounds {
    /// Adds a step. Steps that write one attribute take turns, so that none loses the other's write.
    fn add(&mut self, mut entry: Json, name: &str, actions: Vec<Action>, uses: Uses) {
        if actions.is_empty() {
            return self.all[self.first].entries.push(entry);
        }
        let mut last_clash = None;
        for used in uses.reads.iter().filter_map(|cell| self.used.get(cell)) {
            last_clash = last_clash.max(used.written);
        }
        for used in uses.writes.iter().filter_map(|cell| self.used.get(cell)) {
            last_clash = last_clash.max(used.written).max(used.read);
        }
        let round = last_clash.map_or(self.first, |round| round + 1);
        for cell in uses.reads {
            let used = self.used.entry(cell).or_default();
            used.read = used.read.max(Some(round));
        }
        for cell in uses.writes {
            let used = self.used.entry(cell).or_default();
            used.written = used.written.max(Some(round));
        }
        self.hosts += 1;
        let words =
            name.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').filter(|it| !it.is_empty());
        let mut host = format!("{}.{}", self.hosts, words.collect::<Vec<_>>().join("."));
        host.truncate(MAX_HOST_NAME);
        entry["host"] = json!(host);
        self.all.resize_with(self.all.len().max(round + 1), Round::default);
        self.all[round].entries.push(entry);
        self.all[round].jobs.push((host, actions));
    }

    fn end_wave(&mut self) {
        if !self.all[self.first].jobs.is_empty() {
            self.first = self.all.len();
            self.all.push(Round::default());
            self.used.clear();
        }
    }
}

fn done(steps: impl IntoIterator<Item = usize>) -> Vec<String> {
    steps.into_iter().map(|step| Mark::Done(step).to_string()).collect()
}

/// A handler that listens to another entity, and the step that raises its event.
#[derive(Clone, Copy)]
struct Heard<'h, 'a> {
    step: usize,
    raised: &'h RaisedEvent<'a>,
    reaction: Reaction<'a>,
}

impl<'a> Writer<'_, 'a> {
    /// The last round has no jobs: it settles what is left.
    pub fn rounds(&mut self) -> Vec<Round> {
        let analysis = self.analysis;
        let mut rounds = Rounds { all: vec![Round::default()], first: 0, used: FxHashMap::default(), hosts: 0 };
        for wave in analysis.waves() {
            wave.iter().for_each(|at| _ = self.later_steps.remove(at));
            for &at in wave {
                let detailed = &analysis.steps()[at];
                let entry = match detailed.step.op {
                    Op::Barrier => self.barrier(at),
                    _ => json!({ "step": Mark::Done(at).to_string(), "after": done(analysis.after(at)) }),
                };
                let actions = self.step_actions(detailed);
                rounds.add(entry, &detailed.step.id, actions, std::mem::take(&mut self.uses));
            }
            rounds.end_wave();
        }
        self.observers(&mut rounds);
        self.checks(&mut rounds);
        rounds.all
    }

    /// Counts and readers are checked whatever has failed, for the next plan. Invariants are checked only if
    /// nothing has, since the service is otherwise halfway.
    fn checks(&mut self, rounds: &mut Rounds) {
        let all_scaled = self.scaled();
        for scaled in &all_scaled {
            let entry = json!({ "step": Mark::Done(scaled.check).to_string(), "after": [] });
            let actions = vec![self.count_check(scaled)];
            rounds.add(entry, &format!("count {}", scaled.template), actions, std::mem::take(&mut self.uses));
        }
        if let Some(action) = self.surprise_check() {
            rounds.add(json!({ "step": "readers", "after": [] }), "readers", vec![action], Uses::default());
        }
        rounds.end_wave();
        if let Some(action) = self.invariant_check() {
            let after: Vec<&Json> = rounds.all.iter().flat_map(|it| &it.entries).map(|it| &it["step"]).collect();
            let check = self.analysis.steps().len() + all_scaled.len();
            let entry = json!({ "step": Mark::Done(check).to_string(), "after": after });
            rounds.add(entry, "invariants", vec![action], std::mem::take(&mut self.uses));
            rounds.end_wave();
        }
    }

    /// A barrier counts the instances of its batch that have a step that did not succeed, on top of the count of the
    /// barrier before it.
    fn barrier(&self, at: usize) -> Json {
        let analysis = self.analysis;
        let comparison = self.comparison;
        let mut units: BTreeMap<&Text, Vec<usize>> = BTreeMap::new();
        for step in analysis.after(at) {
            let Some((side, instance)) = analysis.steps()[step].subject else { continue };
            let it = &comparison.revision(side).instances[instance];
            units.entry(it.relationship().map_or(it.id, |it| &it.source)).or_default().push(step);
        }
        let step = &analysis.steps()[at].step;
        // The barriers of one rollout have consecutive numbers.
        let previous = step.batch.is_some_and(|batch| batch > 1).then(|| at - 1);
        json!({
            "step": Mark::Done(at).to_string(),
            "after": done(previous),
            "batch": units.into_values().map(done).collect::<Vec<_>>(),
            "pause_ms": step.pause_ms,
            "max_failures": step.max_failures,
        })
    }

    /// Runs the handlers that listen to other entities, once all steps are through: first those that no rollout
    /// delays, then the others in the batches of their rollouts.
    fn observers(&mut self, rounds: &mut Rounds) {
        let analysis = self.analysis;
        let comparison = self.comparison;
        let mut heard: BTreeMap<usize, Vec<Heard<'_, 'a>>> = BTreeMap::new();
        let mut at_once = heard.clone();
        for (step, detailed) in analysis.steps().iter().enumerate() {
            for raised in &detailed.raised {
                for &reaction in raised.reactions.iter().filter(|reaction| !detailed.runs(reaction)) {
                    let all = if reaction.handler.immediate { &mut at_once } else { &mut heard };
                    all.entry(reaction.instance).or_default().push(Heard { step, raised, reaction });
                }
            }
        }
        at_once.values().for_each(|heard| self.observer(heard, None, rounds));
        rounds.end_wave();
        let mut families: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for &instance in heard.keys() {
            let node = comparison.new.instances[instance].node().filter(|node| node.rollout.is_some());
            families.entry(node.map(|node| (&node.parent, &node.template))).or_default().push(instance);
        }
        for members in families.values() {
            let rollout = comparison.new.instances[members[0]].node().and_then(|node| node.rollout.as_deref());
            let size = rollout.and_then(|it| usize::try_from(it.batch.max(1)).ok()).unwrap_or(usize::MAX);
            let mut gate: Option<String> = None;
            let mut batches = members.chunks(size).peekable();
            while let Some(batch) = batches.next() {
                batch.iter().for_each(|instance| self.observer(&heard[instance], gate.clone(), rounds));
                rounds.end_wave();
                if let Some(rollout) = rollout.filter(|_| batches.peek().is_some()) {
                    let step = format!("barrier after {}", batch[0]);
                    let entry = json!({
                        "step": step,
                        "after": gate.replace(step.clone()).into_iter().collect::<Vec<_>>(),
                        "batch": batch.iter().map(|&it| [Mark::Heard(it).to_string()]).collect::<Vec<_>>(),
                        "pause_ms": rollout.pause_ms,
                        "max_failures": rollout.max_failures,
                    });
                    rounds.add(entry, "", Vec::new(), Uses::default());
                }
            }
        }
    }

    /// Adds the job that runs some handlers of one instance, once a barrier is passed.
    fn observer(&mut self, heard: &[Heard<'_, 'a>], gate: Option<String>, rounds: &mut Rounds) {
        let first = heard[0].reaction;
        let mut actions = Vec::new();
        heard.iter().for_each(|it| self.handler(it.reaction, it.raised, &[], &mut actions));
        let mut after = done(heard.iter().map(|it| it.step).chain([first.instance]));
        after.extend(gate);
        let entry = json!({ "step": Mark::heard(&first).to_string(), "after": after });
        let name = format!("handle {}", self.comparison.new.instances[first.instance].id);
        rounds.add(entry, &name, actions, std::mem::take(&mut self.uses));
    }
}
