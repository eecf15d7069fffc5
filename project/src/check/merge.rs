//! Joins the outcomes of many checks: takes those of each group of files, and returns each finding once, in order.
//!
//! One file may be checked by itself, as an import, and under a URL that `--map` leads to it.

use std::collections::{HashMap, HashSet};

use scarpia_compiler::{Code, Diagnostic, Location};

use super::discover::Group;
use super::group::{Outcome, local_file};

pub fn merge(groups: &[Group], outcomes: &[Outcome]) -> Vec<Diagnostic> {
    let read: HashSet<&Location> = outcomes.iter().flat_map(|outcome| &outcome.read).collect();
    let entries: HashSet<&Location> = outcomes.iter().flat_map(|outcome| &outcome.entries).collect();
    let mut found = Vec::new();
    for (group, outcome) in groups.iter().zip(outcomes) {
        let unread = group.passed_over.iter().filter(|(file, _)| !read.contains(file));
        let warnings = group.project.judge(unread.map(|(_, warning)| warning.clone()).collect());
        for diagnostic in outcome.diagnostics.iter().cloned().chain(warnings) {
            let file = local_file(&diagnostic.span, &group.project.files);
            // A file's own check shows each of the faults that an importer sums up.
            let is_redundant = diagnostic.code == Code::UnreachedFaults && entries.contains(&file);
            if !is_redundant {
                found.push((file, diagnostic));
            }
        }
    }
    // A finding stays under one of its file's names, and a path goes before a URL.
    found.sort_by_cached_key(|(_, diagnostic)| Location::from_url(diagnostic.span.file.name()).is_some());
    let mut names = HashMap::new();
    let mut diagnostics = Vec::new();
    for (file, diagnostic) in found {
        let name = diagnostic.span.file.name();
        let finding = (file, diagnostic.span.range.clone(), diagnostic.code, diagnostic.severity);
        if names.entry(finding).or_insert_with(|| name.to_owned()) == name {
            diagnostics.push(diagnostic);
        }
    }
    diagnostics.sort_by(|a, b| (a.span.file.name(), a.span.range.start).cmp(&(b.span.file.name(), b.span.range.start)));
    diagnostics
}
