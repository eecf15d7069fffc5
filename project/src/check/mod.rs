//! Checks files, CSARs and folders in parallel: takes paths, and returns each finding once, in the order of the files.
//!
//! Invariant: the findings do not depend on the number of threads.

mod baseline;
mod discover;
pub mod fix;
mod graphs;
mod group;
mod merge;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;

use scarpia_compiler::{Code, Diagnostic, Location, Span};
use scarpia_grammar::{Limit, Limits};

pub use self::baseline::Baseline;
pub use self::discover::IsScenario;
use self::discover::{Group, discover};
pub use self::group::in_parallel;
use self::group::{Outcome, check_group};
use self::merge::merge;
use crate::diagnostics::Findings;
use crate::error::Error;
use crate::settings::Settings;
use crate::sync::locked;

/// What there is to check. It keeps the files that it has parsed, so a process that is about to end need not free them.
pub struct Checker {
    paths: Vec<PathBuf>,
    settings: Settings,
    is_scenario: IsScenario,
    groups: Vec<Group>,
    lists_all_warnings: bool,
    /// The TOSCA files that the latest run has read.
    read: Mutex<HashSet<Location>>,
}

/// One check of everything.
struct Run {
    diagnostics: Vec<Diagnostic>,
    /// Every TOSCA file that it read.
    read: HashSet<Location>,
    outcomes: Vec<Outcome>,
}

impl Checker {
    /// In a folder it finds the TOSCA files and the CSARs, and passes over other YAML.
    /// A scenario is left to the caller, who finds it among the [other files](Self::other_files).
    pub fn open(paths: &[PathBuf], settings: Settings, is_scenario: IsScenario) -> Result<Self, Error> {
        let groups = discover(paths, &settings, is_scenario, Vec::new())?;
        Ok(Self {
            paths: paths.to_vec(),
            settings,
            is_scenario,
            groups,
            lists_all_warnings: false,
            read: Mutex::default(),
        })
    }

    /// Without this, only the first few warnings of each code are listed for a file that is only imported.
    pub fn set_lists_all_warnings(&mut self, lists_all: bool) {
        self.lists_all_warnings = lists_all;
        for group in &mut self.groups {
            group.project.options.lists_all_warnings = lists_all;
        }
    }

    pub fn run(&self) -> Findings {
        let Run { diagnostics, read, outcomes } = self.check();
        *locked(&self.read) = read;
        let save_lock = |(group, outcome): (&Group, &Outcome)| group.project.save_lock(&outcome.diagnostics).err();
        Findings {
            diagnostics,
            imports: self.groups.iter().rev().flat_map(|group| group.project.files.imports()).collect(),
            limits: self.limits(),
            lock_errors: self.groups.iter().zip(&outcomes).filter_map(save_lock).collect(),
        }
    }

    /// The files that may be text of another kind, such as scenarios.
    pub fn other_files(&self) -> Vec<&Location> {
        self.groups.iter().flat_map(|group| &group.other_files).collect()
    }

    /// Those of the group that shows the most diagnostics.
    pub fn limits(&self) -> Limits {
        let limits = self.groups.iter().map(|group| group.project.options.limits);
        limits.max_by_key(|limits| limits.get(Limit::Diagnostics)).unwrap_or_default()
    }

    /// Unlike `run`, it writes no lock.
    fn check(&self) -> Run {
        let outcomes = in_parallel(&self.groups, check_group);
        let read = outcomes.iter().flat_map(|outcome| &outcome.read).cloned().collect();
        Run { diagnostics: merge(&self.groups, &outcomes), read, outcomes }
    }

    fn files_read(&self) -> HashSet<Location> {
        locked(&self.read).clone()
    }

    /// Makes these the bytes of their files. What a file is may change with them, so each is looked at anew.
    fn read_from_memory(&mut self, contents: &[(Location, Vec<u8>)]) -> Result<(), Error> {
        let mut projects: Vec<_> = self.groups.drain(..).map(|group| group.project).collect();
        for project in &mut projects {
            project.files.forget_imports();
            contents.iter().for_each(|(file, bytes)| project.files.insert(file.clone(), bytes.as_slice()));
        }
        self.groups = discover(&self.paths, &self.settings, self.is_scenario, projects)?;
        Ok(())
    }

    /// The file on disk that holds a span, also if it was read under a URL.
    fn local_file(&self, span: &Span) -> Location {
        let name = span.file.name();
        let mapped = |url| self.groups.iter().find_map(|group| group.project.files.mapped(&url));
        Location::from_url(name).and_then(mapped).unwrap_or_else(|| Location::local(name))
    }

    /// Whether the options make errors of the warnings with this code.
    fn denies(&self, code: Code) -> bool {
        self.groups.iter().any(|group| group.project.options.denies(code))
    }
}
