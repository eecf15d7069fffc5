//! Checks the files under one scarpia.toml: takes a group, and returns its diagnostics and the files that it read.
//!
//! Packages come first, then the other services, and last the files of types that none of those has imported.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rayon::prelude::*;
use scarpia_compiler::internal::Checked;
use scarpia_compiler::{Code, Diagnostic, Location, Options, Span};

use super::discover::{Group, examine_members};
use crate::files::Files;
use crate::package::{self, Entry};
use crate::project::Project;
use crate::service::Target;
use crate::{compiled, disk};

/// The most files of types that are checked at once, not knowing whether they import each other.
const MAX_BATCH: usize = 16;

/// What became of one group.
#[derive(Default)]
pub struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that a check read.
    pub read: HashSet<Location>,
    /// The files at which a check started.
    pub entries: HashSet<Location>,
}

impl Outcome {
    fn add(&mut self, entry: &Location, checked: Checked) {
        self.entries.insert(entry.clone());
        self.read.extend(checked.files);
        self.diagnostics.extend(checked.diagnostics);
    }
}

/// One run of the compiler.
pub struct Job {
    pub entry: Entry,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// A service that the input values and the substitutes are meant for.
    Main,
    /// A file that only comes with one, and has inputs of its own if any.
    Accompanying,
}

impl Job {
    fn of_file(file: &Location, role: Role) -> Self {
        Self { entry: Entry::of_file(file.clone()), role }
    }

    pub fn options(&self, project: &Project) -> Options {
        let mut options = self.entry.options(&project.options);
        if self.role == Role::Accompanying {
            options.inputs.clear();
            options.input_files.clear();
            options.defer.clear();
            options.substitutes.clear();
        }
        options
    }
}

/// By entry file.
type Jobs = BTreeMap<Location, Job>;

/// In parallel and in order. One item starts no threads.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    if items.len() < 2 { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}

pub fn check_group(group: &Group) -> Outcome {
    if !group.project.errors.is_empty() {
        return Outcome { diagnostics: group.project.errors.clone(), ..Outcome::default() };
    }
    let mut progress = Progress {
        group,
        packages: Jobs::new(),
        templates: Jobs::new(),
        type_files: group.type_files.clone(),
        outcome: Outcome::default(),
    };
    progress.open_targets();
    progress.look_into_archives();
    progress.check_packages();
    progress.check_templates();
    progress.check_type_files();
    progress.check_summarized_files();
    progress.outcome
}

/// What is to be checked in a group, and what has been found so far.
struct Progress<'g> {
    group: &'g Group,
    /// The files that packages name as their services.
    packages: Jobs,
    /// The other services.
    templates: Jobs,
    type_files: BTreeSet<Location>,
    outcome: Outcome,
}

impl Progress<'_> {
    fn open_targets(&mut self) {
        let project = &self.group.project;
        let mut targets = Vec::new();
        let mut roots = HashMap::new();
        for target in &self.group.targets {
            let Target::Template(file) = target else {
                targets.push(target);
                continue;
            };
            // Finding the package around a file asks the disk, so it is done once for each folder.
            let root = roots.entry(file.folder()).or_insert_with(|| Entry::of_file(file.clone()).root);
            let entry = Entry { file: file.clone(), root: root.clone(), others: Vec::new() };
            self.templates.insert(file.clone(), Job { entry, role: Role::Main });
        }
        let opened = in_parallel(&targets, |target| open(target, project));
        for (target, (jobs, diagnostics)) in targets.into_iter().zip(opened) {
            self.outcome.diagnostics.extend(project.judge(diagnostics));
            let queue = if matches!(target, Target::Package(_)) { &mut self.packages } else { &mut self.templates };
            for job in jobs {
                queue.insert(job.entry.file.clone(), job);
            }
        }
    }

    /// A package has the same findings, packed or not, so all files of an archive are checked, as in a folder.
    fn look_into_archives(&mut self) {
        let roots: BTreeSet<&Location> = self.packages.values().filter_map(|job| job.entry.root.as_ref()).collect();
        for root in roots.into_iter().filter(|root| root.as_member().is_some()) {
            let members = examine_members(root, &self.group.project);
            self.type_files.extend(members.type_files);
            for file in members.templates {
                let job = Job::of_file(&file, Role::Accompanying);
                self.templates.insert(file, job);
            }
        }
    }

    /// What a package imports of its own files is checked as part of it, and not by itself.
    fn check_packages(&mut self) {
        for (job, checked) in run_all(&self.packages, self.group) {
            let is_inside = |file: &&Location| job.entry.root.as_ref().is_some_and(|root| file.is_within(root));
            for file in checked.files.iter().filter(is_inside) {
                self.templates.remove(file);
                self.type_files.remove(file);
            }
            self.outcome.add(&job.entry.file, checked);
        }
    }

    /// Those that have the same options go to the compiler together, so that they can share their imports.
    fn check_templates(&mut self) {
        let mut by_options: BTreeMap<_, Vec<&Job>> = BTreeMap::new();
        for job in self.templates.values() {
            by_options.entry((&job.entry.root, &job.entry.others, job.role)).or_default().push(job);
        }
        let batches = Vec::from_iter(by_options.into_values());
        let results = in_parallel(&batches, |jobs| run_together(jobs, self.group));
        for (job, checked) in batches.iter().flatten().zip(results.into_iter().flatten()) {
            self.outcome.add(&job.entry.file, checked);
        }
    }

    fn check_type_files(&mut self) {
        let is_left = |file: &&Location| !self.outcome.read.contains(*file) && !self.templates.contains_key(*file);
        let left = self.type_files.iter().filter(is_left).collect();
        for (file, checked) in check_outermost(left, self.group) {
            self.outcome.add(file, checked);
        }
    }

    /// An importer only sums up the faults that it does not reach. A file of the folder must show them all.
    fn check_summarized_files(&mut self) {
        let files = &self.group.project.files;
        let mut waiting = summarized_files(&self.outcome.diagnostics, files);
        while let Some(file) = waiting.pop_first() {
            if !self.type_files.contains(&file) || self.outcome.entries.contains(&file) {
                continue;
            }
            let found = run(&Job::of_file(&file, Role::Accompanying), self.group).diagnostics;
            // With no version of its own, it can be read only through its importer.
            let lacks_version =
                |it: &Diagnostic| it.code == Code::MissingVersion && local_file(&it.span, files) == file;
            if found.iter().any(lacks_version) {
                continue;
            }
            waiting.extend(summarized_files(&found, files));
            self.outcome.diagnostics.extend(found);
            self.outcome.entries.insert(file);
        }
    }
}

/// The jobs that a target asks for, and what is wrong with it before any of them runs.
pub fn open(target: &Target, project: &Project) -> (Vec<Job>, Vec<Diagnostic>) {
    let files = &project.files;
    let limits = &project.options.limits;
    match target {
        Target::Template(file) => (vec![Job::of_file(file, Role::Main)], Vec::new()),
        Target::Compiled(file) => (Vec::new(), compiled::read(file, files, limits).err().unwrap_or_default()),
        Target::Package(package) => {
            let is_packed = !disk::path(package).is_dir();
            let damaged = if is_packed { package::damaged_members(package, files, limits) } else { Vec::new() };
            if !damaged.is_empty() {
                return (Vec::new(), damaged);
            }
            let (entry, diagnostics) = package::open(package, files, limits);
            (entry.map(jobs_of_package).unwrap_or_default(), diagnostics)
        }
    }
}

/// The main file comes last, so that it keeps its role if `Other-Definitions` names it too.
fn jobs_of_package(main: Entry) -> Vec<Job> {
    let mut jobs = Vec::new();
    for file in &main.others {
        let entry = Entry { file: file.clone(), root: main.root.clone(), others: Vec::new() };
        jobs.push(Job { entry, role: Role::Accompanying });
    }
    jobs.push(Job { entry: main, role: Role::Main });
    jobs
}

fn run_all<'j>(jobs: &'j Jobs, group: &Group) -> Vec<(&'j Job, Checked)> {
    in_parallel(&Vec::from_iter(jobs.values()), |job| (*job, run(job, group)))
}

fn run(job: &Job, group: &Group) -> Checked {
    let files = &group.project.files;
    with_mapped_files(group.session.check(&job.entry.file, files, &job.options(&group.project)), files)
}

/// The jobs must have the same options.
fn run_together(jobs: &[&Job], group: &Group) -> Vec<Checked> {
    let files = &group.project.files;
    let entries: Vec<&Location> = jobs.iter().map(|job| &job.entry.file).collect();
    let results = group.session.check_many(&entries, files, &jobs[0].options(&group.project));
    results.into_iter().map(|checked| with_mapped_files(checked, files)).collect()
}

/// A file that was read under its URL is the same file as the one in the folder.
fn with_mapped_files(mut checked: Checked, files: &Files) -> Checked {
    let urls = checked.files.iter().filter(|file| file.is_remote());
    let mapped: Vec<_> = urls.filter_map(|url| files.mapped(url)).collect();
    checked.files.extend(mapped);
    checked
}

/// Checks the files that no other imports, and with them the rest. Alone, a file may lack what its importer brings.
fn check_outermost<'f>(mut waiting: Vec<&'f Location>, group: &Group) -> Vec<(&'f Location, Checked)> {
    let mut results = Vec::new();
    let mut read = HashSet::new();
    let mut batch_size = 1;
    while !waiting.is_empty() {
        let batch: Vec<_> = waiting.drain(..batch_size.min(waiting.len())).collect();
        for (file, checked) in in_parallel(&batch, |file| (*file, run(&Job::of_file(file, Role::Accompanying), group)))
        {
            read.extend(checked.files.iter().cloned());
            results.push((file, checked));
        }
        let before = waiting.len();
        waiting.retain(|file| !read.contains(*file));
        // Where files import each other, a large batch would check many of them for nothing.
        batch_size = if waiting.len() < before { 1 } else { (batch_size * 2).min(MAX_BATCH) };
    }

    // A file may have had its turn before its importer. The importer read more files, so it comes first here.
    results.sort_by_key(|(_, checked)| Reverse(checked.files.len()));
    let mut covered = HashSet::new();
    let mut outermost = Vec::new();
    for (file, checked) in results {
        if !covered.contains(file) {
            covered.extend(checked.files.iter().cloned());
            outermost.push((file, checked));
        }
    }
    outermost
}

/// The imported files whose faults are only summed up.
fn summarized_files(diagnostics: &[Diagnostic], files: &Files) -> BTreeSet<Location> {
    let summaries = diagnostics.iter().filter(|diagnostic| diagnostic.code == Code::UnreachedFaults);
    summaries.map(|summary| local_file(&summary.span, files)).collect()
}

/// The file on disk that holds a span, also if it was read under a URL.
pub fn local_file(span: &Span, files: &Files) -> Location {
    let name = span.file.name();
    Location::from_url(name).and_then(|url| files.mapped(&url)).unwrap_or_else(|| Location::local(name))
}
