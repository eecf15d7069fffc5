//! Checks a service again with one file's text changed, within a budget.
//!
//! Invariant: a trial fetches nothing, and leaves the caller's cache as it is.

use rustc_hash::FxHashSet;
use scarpia_grammar::yaml::slips::trial_limits;
use scarpia_grammar::{Code, Diagnostic};

use super::{Finding, source_of};
use crate::declare::Model;
use crate::load::{Cache, Detail, ENTRY, File, Program};
use crate::report::Report;
use crate::resolve::{Goal, Request};
use crate::service::Service;
use crate::sources::Contents;
use crate::{Location, Options, SourceError, Sources};

/// How many mended texts may be parsed, and how many bytes they may have together.
const PARSES: Budget = Budget { times: 60, bytes: 1 << 20 };
/// How many times the service may be checked, and how many bytes all its files may come to.
const CHECKS: Budget = Budget { times: 10, bytes: 1 << 20 };

struct Budget {
    times: usize,
    bytes: usize,
}

impl Budget {
    /// Whether there was enough left.
    fn spend(&mut self, bytes: usize) -> bool {
        if self.times == 0 || bytes > self.bytes {
            self.times = 0;
            return false;
        }
        self.times -= 1;
        self.bytes -= bytes;
        true
    }
}

pub struct Trials<'a> {
    request: Request<'a>,
    shared_cache: &'a Cache,
    /// Made for the first check, since most errors lead to none.
    own_cache: Option<Cache>,
    /// Of all the service's own files.
    size: usize,
    parses: Budget,
    checks: Budget,
    baseline: Option<FxHashSet<Finding>>,
}

impl<'a> Trials<'a> {
    /// `None` if the service is too large to check twice more.
    pub fn new(request: Request<'a>, shared_cache: &'a Cache) -> Option<Self> {
        let files = request.program.files.iter().filter(|file| !file.location.is_builtin());
        let size: usize = files.map(|file| source_of(file).text().len()).sum();
        (size <= CHECKS.bytes / 2).then_some(Self {
            request,
            shared_cache,
            own_cache: None,
            size,
            parses: PARSES,
            checks: CHECKS,
            baseline: None,
        })
    }

    pub fn is_spent(&self) -> bool {
        self.parses.times == 0 || self.checks.times == 0 || self.shared_cache.patience.is_spent()
    }

    pub fn may_parse(&mut self, bytes: usize) -> bool {
        !self.is_spent() && self.parses.spend(bytes)
    }

    /// What a trial finds with nothing changed. It differs from the real run, which may also compile.
    pub fn baseline(&mut self) -> Option<&FxHashSet<Finding>> {
        if self.baseline.is_none() {
            let entry = &self.request.program.files[ENTRY];
            self.baseline = Some(self.check(entry, source_of(entry).text())?.iter().map(Finding::of).collect());
        }
        self.baseline.as_ref()
    }

    /// `None` if the budget is spent.
    pub fn check_with(&mut self, file: &File, text: &str) -> Option<Vec<Diagnostic>> {
        if self.checks.spend(self.size) { self.check(file, text) } else { None }
    }

    fn check(&mut self, file: &File, text: &str) -> Option<Vec<Diagnostic>> {
        if self.shared_cache.patience.is_spent() {
            return None;
        }
        let Request { program, sources, options, .. } = self.request;
        let options = Options { limits: trial_limits(&options.limits), loads_all_builtins: false, ..options.clone() };
        let cache = self.own_cache.get_or_insert_with(|| self.shared_cache.copy_for(program, &options.limits));
        let sources = Changed { program, file: &file.location, text, others: sources };
        let trial = Program::load_for(Detail::Findings, &program.files[ENTRY].location, &sources, &options, cache);
        let mut report = Report::default();
        let model = Model::declare(&trial, &mut report);
        let (_, report) = Service::check(Request::new(&trial, &model, &sources, &options, Goal::Check), report);
        let found = report.finish(&trial, &options);
        // A run that is cut short proves nothing, and the next would be cut short too.
        if found.iter().any(|it| it.code == Code::LimitExceeded) {
            self.checks.times = 0;
            return None;
        }
        Some(found)
    }
}

/// The files as they were read, but for one.
struct Changed<'c> {
    program: &'c Program,
    file: &'c Location,
    text: &'c str,
    others: &'c dyn Sources,
}

impl Sources for Changed<'_> {
    fn read(&self, location: &Location) -> Result<Vec<u8>, SourceError> {
        match self.program.files.iter().find(|file| file.location == *location) {
            _ if location == self.file => Ok(self.text.into()),
            Some(file) => Ok(source_of(file).text().into()),
            None if location.is_remote() => Err(SourceError::NotFound),
            None => self.others.read(location),
        }
    }

    fn list(&self, folder: &Location, deep: bool) -> Vec<Location> {
        if folder.is_remote() { Vec::new() } else { self.others.list(folder, deep) }
    }

    fn contents(&self, folder: &Location, deep: bool) -> Contents {
        if folder.is_remote() { Contents::default() } else { self.others.contents(folder, deep) }
    }

    fn exists(&self, location: &Location) -> bool {
        let is_loaded = || self.program.files.iter().any(|file| file.location == *location);
        if location.is_remote() { is_loaded() } else { self.others.exists(location) }
    }

    /// No slip changes an artifact, and one may be large.
    fn sha256(&self, _: &Location) -> Result<[u8; 32], SourceError> {
        Ok([0; 32])
    }

    fn digest(&self, _: &Location, _: crate::sources::Algorithm) -> Result<Option<Vec<u8>>, SourceError> {
        Ok(None)
    }
}
