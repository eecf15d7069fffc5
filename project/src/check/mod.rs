//! Checks files, CSARs and folders in parallel: takes paths, and returns each finding once, in the order of the files.
//!
//! Invariant: the findings do not depend on the number of threads.

mod discover;
mod group;
mod merge;

use std::path::PathBuf;

use scarpia_grammar::Limit;

use self::discover::{Group, discover};
use self::group::{check_group, in_parallel};
use self::merge::merge;
use crate::diagnostics::Findings;
use crate::error::Error;
use crate::settings::Settings;

/// What there is to check. It keeps the files that it has parsed, so a process that is about to end need not free them.
pub struct Checker {
    groups: Vec<Group>,
}

impl Checker {
    /// In a folder it finds the TOSCA files and the CSARs, and passes over other YAML.
    pub fn open(paths: &[PathBuf], settings: Settings) -> Result<Self, Error> {
        Ok(Self { groups: discover(paths, &settings)? })
    }

    pub fn run(&self) -> Findings {
        let outcomes = in_parallel(&self.groups, check_group);
        let limits = self.groups.iter().map(|group| group.project.options.limits);
        Findings {
            diagnostics: merge(&self.groups, &outcomes),
            imports: self.groups.iter().rev().flat_map(|group| group.project.files.imports()).collect(),
            limits: limits.max_by_key(|limits| limits.get(Limit::Diagnostics)).unwrap_or_default(),
            lock_errors: outcomes.iter().filter_map(|outcome| outcome.lock_error.clone()).collect(),
        }
    }
}
