//! Checks many entry files at once: takes their locations, and returns what a check of each by itself would.
//!
//! Entries that import the same files share them, so an import is loaded, declared and checked once.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use scarpia_grammar::Code;

use super::{Checked, Session};
use crate::load::{Head, Shared};
use crate::resolve::{Goal, Request};
use crate::reuse::{Imports, References};
use crate::service::Service;
use crate::{Location, Options, Sources};

/// Entries with the same imports, and the position of each among all entries.
#[derive(Default)]
struct Siblings {
    heads: Vec<Head>,
    positions: Vec<usize>,
}

impl Session {
    /// The results are in the order of the entries. The files must not change meanwhile.
    pub fn check_many(&self, entries: &[&Location], sources: &dyn Sources, options: &Options) -> Vec<Checked> {
        // One entry starts no threads.
        if let [entry] = entries {
            return vec![self.check(entry, sources, options)];
        }
        let load = |entry: &&Location| Head::load(entry, sources, options, &self.cache);
        // The first goes ahead, or each thread would look through the same folders for profiles.
        let mut heads = Vec::from_iter(entries.first().map(load));
        heads.par_extend(entries.par_iter().skip(1).map(load));
        let mut by_imports: FxHashMap<_, Siblings> = FxHashMap::default();
        for (position, head) in heads.into_iter().enumerate() {
            let Some(head) = head else { continue };
            let siblings = by_imports.entry(head.imports.clone()).or_default();
            siblings.heads.push(head);
            siblings.positions.push(position);
        }

        let groups: Vec<Siblings> = by_imports.into_values().filter(|siblings| siblings.heads.len() > 1).collect();
        let check = |siblings: Siblings| (siblings.positions, self.check_siblings(siblings.heads, sources, options));
        let mut results: Vec<Option<Checked>> = entries.iter().map(|_| None).collect();
        for (positions, checked) in groups.into_par_iter().map(check).collect::<Vec<_>>() {
            for (position, checked) in positions.into_iter().zip(checked) {
                results[position] = checked;
            }
        }
        let or_alone = |(checked, entry): (Option<Checked>, &&Location)| {
            checked.unwrap_or_else(|| self.check(entry, sources, options))
        };
        results.into_par_iter().zip(entries).map(or_alone).collect()
    }

    /// There is no result for an entry that cannot share after all.
    fn check_siblings(&self, heads: Vec<Head>, sources: &dyn Sources, options: &Options) -> Vec<Option<Checked>> {
        let Some(shared) = Shared::load(&heads, sources, options, &self.cache) else { return Vec::new() };
        let imports = Imports::new(shared.imports(), options, References::Dropped);
        let check = |head: Head| {
            let program = head.complete(&shared)?;
            let (model, report) = imports.under(&program, References::Dropped)?;
            let request = Request::new(&program, &model, sources, options, Goal::Check);
            let (service, report) = Service::check(Request { types: imports.checked_types(), ..request }, report);
            // Siblings load more built-in types than one entry does. Those could be suggested, or supply a member.
            let suggests_types = report.found().iter().any(|found| found.code == Code::UnknownType);
            let may_differ = report.relies_on_loaded_builtins || (suggests_types && program.uses_kubernetes_profile());
            (!may_differ).then(|| Self::conclude(service, report, &self.cache))
        };
        heads.into_par_iter().map(check).collect()
    }
}
