//! `scarpia check`: checks files, CSARs and folders in parallel. What it prints does not depend on the thread count.

mod merge;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;
use scarpia_compiler::internal::{Checked, Session};
use scarpia_compiler::{Code, Diagnostic, Location};
use scarpia_grammar::Limit;

use self::merge::{Outcome, local_file, merge};
use crate::discover::{Group, discover, members_of};
use crate::files::{Files, disk};
use crate::package::{self, Entry};
use crate::project::Project;
use crate::report::Reporter;
use crate::service::Target;
use crate::{Failure, Shared, compiled};

/// The most files of types that are checked at once, not knowing whether they import each other.
const MAX_BATCH: usize = 16;

/// Report every problem in files, CSARs or folders
///
/// It needs no input values. In a folder it finds the TOSCA files and the CSARs, and passes over other YAML. The
/// formats json, sarif and github go to standard output.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, a CSAR, a compiled IR, or a folder
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(Arguments { paths, shared }: Arguments) -> Result<(), Failure> {
    let groups = discover(&paths, &shared)?;
    let diagnostics = merge(&groups, &each(&groups, check_group));
    let limits = groups.iter().map(|group| group.project.options.limits).max_by_key(|it| it.get(Limit::Diagnostics));
    crate::exit(Reporter::new(&shared.reporting, &paths).with_stdout().print(&diagnostics, &limits.unwrap_or_default()))
}

/// In parallel and in order. One item starts no threads.
fn each<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    if items.len() < 2 { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}

fn check_group(Group { project, targets, type_files, .. }: &Group) -> Outcome {
    if !project.errors.is_empty() {
        return Outcome { diagnostics: project.errors.clone(), ..Outcome::default() };
    }
    let (mut diagnostics, mut shipped, mut entries) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for (target, (opened, found)) in targets.iter().zip(each(&Vec::from_iter(targets), |target| open(target, project)))
    {
        diagnostics.extend(project.judge(found));
        let kind = if matches!(target, Target::Package(_)) { &mut shipped } else { &mut entries };
        kind.extend(opened.into_iter().map(|(entry, takes_inputs)| (entry.file.clone(), (entry, takes_inputs))));
    }
    // It is never freed: the process is about to end.
    let session: &Session = Box::leak(Box::default());
    let check = |entry: &Entry, takes_inputs: bool| {
        let mut options = entry.options(&project.options);
        if !takes_inputs {
            (options.inputs, options.input_files, options.defer, options.substitutes) = Default::default();
        }
        let mut checked = session.check(&entry.file, &project.files, &options);
        // A file that was read under its URL is the same file as the one in the folder.
        let mapped = checked.files.iter().filter(|file| file.is_remote()).filter_map(|url| project.files.mapped(url));
        checked.files.extend(mapped.collect::<Vec<_>>());
        checked
    };
    // A package has one verdict, packed or not: what it imports is checked as part of it, and the rest by itself.
    let mut covered = HashSet::new();
    let mut type_files = type_files.clone();
    let packages = Vec::from_iter(shipped.values());
    let roots: BTreeSet<&Location> = packages.iter().filter_map(|(entry, _)| entry.root.as_ref()).collect();
    for root in roots.into_iter().filter(|root| root.as_member().is_some()) {
        let members = members_of(root, project);
        type_files.extend(members.type_files);
        entries.extend(members.templates.into_iter().map(|file| (file.clone(), (Entry::of_file(file), false))));
    }
    for ((entry, _), checked) in
        packages.iter().zip(each(&packages, |(entry, takes_inputs)| check(entry, *takes_inputs)))
    {
        let is_inside = |file: &Location| entry.root.as_ref().is_some_and(|root| file.is_within(root));
        for file in checked.files.iter().filter(|file| is_inside(file)) {
            entries.remove(file);
            type_files.remove(file);
        }
        covered.extend(checked.files);
        diagnostics.extend(checked.diagnostics);
    }
    for checked in each(&Vec::from_iter(entries.values()), |(entry, takes_inputs)| check(entry, *takes_inputs)) {
        covered.extend(checked.files);
        diagnostics.extend(checked.diagnostics);
    }
    let rest = type_files.iter().filter(|file| !covered.contains(*file) && !entries.contains_key(*file)).collect();
    let check_alone = |file: &Location| check(&Entry::of_file(file.clone()), false);
    let mut checked_alone: HashSet<&Location> = entries.keys().chain(shipped.keys()).collect();
    for (file, checked) in check_types(rest, check_alone) {
        checked_alone.insert(file);
        covered.extend(checked.files);
        diagnostics.extend(checked.diagnostics);
    }
    // An importer only sums up the faults that it does not reach. A file of the folder must show them all.
    let mut summed_up = summed_up_files(&diagnostics, &project.files);
    while let Some(file) = summed_up.pop_first() {
        if let Some(file) = type_files.get(&file)
            && checked_alone.insert(file)
        {
            let found = check_alone(file).diagnostics;
            // With no version of its own, it can be read only through its importer.
            if found.iter().any(|it| it.code == Code::MissingVersion && local_file(&it.span, &project.files) == *file) {
                checked_alone.remove(file);
                continue;
            }
            summed_up.extend(summed_up_files(&found, &project.files));
            diagnostics.extend(found);
        }
    }
    project.save_lock(&diagnostics);
    Outcome { diagnostics, read: covered, entries: checked_alone.into_iter().cloned().collect() }
}

/// The imported files whose faults are only summed up.
fn summed_up_files(diagnostics: &[Diagnostic], files: &Files) -> BTreeSet<Location> {
    let summaries = diagnostics.iter().filter(|diagnostic| diagnostic.code == Code::UnreachedFaults);
    summaries.map(|summary| local_file(&summary.span, files)).collect()
}

/// The entry files of a target, each with whether the input values are meant for it.
fn open(target: &Target, project: &Project) -> (Vec<(Entry, bool)>, Vec<Diagnostic>) {
    let (files, limits) = (&project.files, &project.options.limits);
    match target {
        Target::Template(file) => (vec![(Entry::of_file(file.clone()), true)], Vec::new()),
        Target::Compiled(file) => (Vec::new(), compiled::read(file, files, limits).err().unwrap_or_default()),
        Target::Package(package) => {
            let is_packed = !disk::path(package).is_dir();
            let damaged = if is_packed { package::damaged_members(package, files, limits) } else { Vec::new() };
            if !damaged.is_empty() {
                return (Vec::new(), damaged);
            }
            let (entry, diagnostics) = package::open(package, files, limits);
            let Some(entry) = entry else { return (Vec::new(), diagnostics) };
            let other =
                |file: &Location| (Entry { file: file.clone(), root: entry.root.clone(), others: Vec::new() }, false);
            (entry.others.iter().map(other).chain([(entry.clone(), true)]).collect(), diagnostics)
        }
    }
}

/// Checks the files that no other imports, and with them the rest. Alone, a file may lack what its importer brings.
fn check_types(
    mut waiting: Vec<&Location>,
    check: impl Fn(&Location) -> Checked + Sync + Send,
) -> Vec<(&Location, Checked)> {
    let (mut results, mut covered, mut batch) = (Vec::new(), HashSet::new(), 1);
    while !waiting.is_empty() {
        let files: Vec<_> = waiting.drain(..batch.min(waiting.len())).collect();
        for (file, checked) in each(&files, |file| (*file, check(file))) {
            covered.extend(checked.files.iter().cloned());
            results.push((file, checked));
        }
        let before = waiting.len();
        waiting.retain(|file| !covered.contains(*file));
        batch = if waiting.len() < before { 1 } else { (batch * 2).min(MAX_BATCH) };
    }
    results.sort_by_key(|(_, checked)| Reverse(checked.files.len()));
    covered.clear();
    results.retain(|(file, checked)| {
        let is_new = !covered.contains(*file);
        if is_new {
            covered.extend(checked.files.iter().cloned());
        }
        is_new
    });
    results
}
