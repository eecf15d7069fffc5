//! The scenarios' part of `scarpia check`: finds them among its files, and checks them without running them.

use std::collections::HashSet;
use std::path::Path;

use scarpia_compiler::{Diagnostic, Location, SourceFile};
use scarpia_grammar::{Limit, Limits};
use scarpia_project::check::{Checker, in_parallel};
use scarpia_project::{Findings, Home, Project, disk};
use scarpia_simulate::{INPUTS_SUFFIX, is_service, is_surely_scenario};

use super::Templates;
use crate::Shared;

/// Nearly every service says in its first bytes that it is one.
const HEAD_BYTES: usize = 4 << 10;

/// Runs the checker, and adds what is wrong with the scenarios that it has found.
pub fn with_scenarios(checker: &Checker, shared: &Shared) -> Findings {
    let mut findings = checker.run();
    let limits = findings.limits;
    let found = in_parallel(&checker.other_files(), |file| check(file, &limits, shared).unwrap_or_default());

    // A fault of a service comes back with each of its scenarios.
    let place = |found: &Diagnostic| (found.span.file.name().to_owned(), found.span.range.start, found.code);
    let known: HashSet<_> = findings.diagnostics.iter().map(place).collect();
    let before = findings.diagnostics.len();
    findings.diagnostics.extend(found.into_iter().flatten().filter(|found| !known.contains(&place(found))));
    if findings.diagnostics.len() > before {
        findings.diagnostics.sort_by_cached_key(|found| (found.span.file.name().to_owned(), found.span.range.start));
    }
    findings
}

fn starts_as_service(path: &Path) -> bool {
    disk::head(path, HEAD_BYTES).is_ok_and(|head| is_service(SourceFile::decode("", head).0.text()))
}

pub fn is_scenario(file: &Location, limits: &Limits) -> bool {
    read_scenario(file, limits).is_some()
}

/// `None` if the file is not a scenario.
fn read_scenario(file: &Location, limits: &Limits) -> Option<Vec<u8>> {
    let path = disk::path(file);
    if !super::may_be_scenario(path) || starts_as_service(path) {
        return None;
    }
    let folder = path.parent()?;
    let read = |path: &Path| disk::read(path, Limit::FileSize, limits).ok();
    let names_service = |template: &str| {
        let template = folder.join(template);
        starts_as_service(&template)
            || read(&template).is_some_and(|bytes| is_service(SourceFile::decode("", bytes).0.text()))
    };
    let bytes = read(path)?;
    is_surely_scenario(&SourceFile::decode("", bytes.clone()).0, names_service).then_some(bytes)
}

/// `None` if the file is not a scenario.
fn check(file: &Location, limits: &Limits, shared: &Shared) -> Option<Vec<Diagnostic>> {
    let bytes = read_scenario(file, limits)?;
    let folder = disk::path(file).parent()?;
    // The same settings have been opened for the TOSCA files.
    let options = Project::open(Home::of(file), shared).ok()?.options;
    let inputs = Location::local(&format!("{file}{INPUTS_SUFFIX}"));
    let mut templates = Templates { folder, inputs, shared, save: None };
    Some(scarpia_simulate::check(&file.to_string(), bytes, &options.limits, &options.allow, &mut templates))
}
