//! Checks all files of the workspace, as `check` does a folder: takes snapshots of the buffers, and reports findings.
//!
//! Invariants: it shares nothing with the worker but texts, so no keystroke waits for it. It rests while the user types.
//! It checks again only what has read a file that changed, and it downloads nothing.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use scarpia_compiler::{Code, Location};

use crate::Host;
use crate::board::Report;
use crate::features::catch_panic;
use crate::worker::Reporter;
use crate::workspace::{Changes, Entry, Role, Snapshot, Workspace};

/// How long after a keystroke typing counts as paused.
pub(crate) const PAUSE: Duration = Duration::from_millis(200);
/// How often it looks for changes on disk when it has nothing to do.
const POLL: Duration = Duration::from_secs(1);

/// What a thread needs to run a [`Surveyor`].
pub struct Survey {
    pub(crate) host: Arc<dyn Host>,
    pub(crate) snapshots: Receiver<Snapshot>,
    pub(crate) worker: Reporter,
}

/// What is remembered of the latest check of a file.
#[derive(Default)]
struct Record {
    inputs: BTreeSet<Location>,
    /// The imports whose faults it has only summed up.
    summarized: BTreeSet<Location>,
    has_findings: bool,
    is_stale: bool,
}

/// One pass over the files.
#[derive(Default)]
struct Round {
    waiting: VecDeque<Arc<Entry>>,
    /// The files of types that have been checked as part of another, by their real names.
    covered: HashSet<Location>,
    summarized: HashSet<Location>,
    passed_over: Vec<Arc<Entry>>,
}

pub struct Surveyor {
    survey: Survey,
    workspace: Workspace,
    /// Whether the worker may download what the survey finds missing.
    may_download: bool,
    /// The files and the profiles that there were at the start of the round.
    listed: Vec<(Location, Option<String>)>,
    records: BTreeMap<Location, Record>,
    round: Round,
    checks: usize,
}

impl Surveyor {
    pub fn new(survey: Survey) -> Self {
        let workspace = Workspace::new(survey.host.clone());
        let (listed, records, round) = Default::default();
        Self { survey, workspace, may_download: false, listed, records, round, checks: 0 }
    }

    /// How many files it has checked so far.
    pub fn checks(&self) -> usize {
        self.checks
    }

    /// Works until the worker is dropped.
    pub(crate) fn run(&mut self) {
        let mut latest = None;
        loop {
            let rest = if self.round.waiting.is_empty() { POLL } else { Duration::ZERO };
            match self.survey.snapshots.recv_timeout(if latest.is_some() { PAUSE } else { rest }) {
                Ok(snapshot) => latest = Some(snapshot),
                Err(RecvTimeoutError::Timeout) => self.step(latest.take()),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Does all that there is to do now, for tests that run the server on one thread.
    pub fn catch_up(&mut self) {
        self.step(self.survey.snapshots.try_iter().last());
        while !self.round.waiting.is_empty() {
            self.step(None);
        }
    }

    fn step(&mut self, snapshot: Option<Snapshot>) {
        let outcome = catch_panic(|| match self.round.waiting.pop_front() {
            Some(entry) if snapshot.is_none() => self.visit(entry),
            _ => self.look_around(snapshot),
        });
        if let Err(bug) = outcome {
            self.survey.worker.report(|board| board.note_bug(bug));
        }
    }

    fn look_around(&mut self, snapshot: Option<Snapshot>) {
        let in_editor = snapshot.map(|mut snapshot| {
            self.may_download = std::mem::take(&mut snapshot.editor.allows_network);
            self.workspace.follow(snapshot)
        });
        let changes: Vec<Changes> = in_editor.into_iter().chain(self.workspace.changes_on_disk()).collect();
        if changes.is_empty() {
            return;
        }
        let mut entries = self.workspace.entries(None);
        let listed: Vec<_> = entries.iter().map(|entry| (entry.file.clone(), entry.profile.clone())).collect();
        let is_total = listed != self.listed || changes.iter().any(|own| own.is_total);
        for record in self.records.values_mut() {
            record.is_stale |= is_total || changes.iter().any(|own| !own.files.is_disjoint(&record.inputs));
        }
        self.listed = listed;

        let outermost: HashSet<Location> = Entry::outermost(&entries).into_iter().cloned().collect();
        entries.retain(|entry| entry.role != Role::Other);
        entries.sort_by_key(|entry| (entry.role, !outermost.contains(&entry.file)));
        let present: HashSet<&Location> = entries.iter().map(|entry| &entry.file).collect();
        let gone: Vec<Location> = self.records.keys().filter(|file| !present.contains(file)).cloned().collect();
        gone.iter().for_each(|file| self.forget(file));
        self.round = Round { waiting: entries.into(), ..Round::default() };
    }

    /// Alone, a file of types may lack what its importer brings. So it has a check of its own only if it needs one.
    fn visit(&mut self, entry: Arc<Entry>) {
        let round = &self.round;
        if entry.role == Role::Types && round.covered.contains(&entry.real) && !round.summarized.contains(&entry.real) {
            self.forget(&entry.file);
            return self.round.passed_over.push(entry);
        }
        if self.records.get(&entry.file).is_none_or(|record| record.is_stale) {
            self.check(&entry.file);
        }
        let Some(record) = self.records.get(&entry.file).filter(|_| entry.role.is_tosca()) else { return };
        let Round { waiting, covered, summarized, passed_over } = &mut self.round;
        covered.extend(record.inputs.iter().cloned());
        summarized.extend(record.summarized.iter().cloned());
        waiting.extend(passed_over.extract_if(.., |own| record.summarized.contains(&own.real)));
    }

    fn check(&mut self, file: &Location) {
        self.checks += 1;
        let mut checked = self.workspace.check(file);
        checked.diagnostics.retain(|found| !self.may_download || found.code != Code::ImportFailed);
        let summaries = checked.diagnostics.iter().filter(|found| found.code == Code::UnreachedFaults);
        let summarized = summaries.map(|found| self.workspace.real(&Location::local(found.span.file.name()))).collect();
        let has_findings = !checked.diagnostics.is_empty();
        let record = Record { inputs: checked.inputs, summarized, has_findings, is_stale: false };
        let before = self.records.insert(file.clone(), record);
        if has_findings || before.is_some_and(|before| before.has_findings) {
            self.report(file, Report::of(&self.workspace, checked.diagnostics));
        }
    }

    fn forget(&mut self, file: &Location) {
        if self.records.remove(file).is_some_and(|record| record.has_findings) {
            self.report(file, Report::default());
        }
    }

    fn report(&self, file: &Location, report: Report) {
        let file = file.clone();
        self.survey.worker.report(move |board| board.note_survey(file, report));
    }
}
