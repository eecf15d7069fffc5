//! Finds all mentions of a name in the workspace. A definition, its refinements and all their uses count as one name.
//!
//! Only files that can see a mention are checked. One of those may join further definitions, whose readers come next.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use petgraph::unionfind::UnionFind;
use scarpia_compiler::internal::editor::Occurrence;
use scarpia_compiler::{Location, Span};
use serde::{Deserialize, Serialize};
use tower_lsp_server::jsonrpc::Result;

use super::Query;
use crate::uri;
use crate::workspace::{Entry, Role};

/// Where a span starts. It tells names apart across analyses.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub(super) struct Place {
    pub file: String,
    pub offset: usize,
}

impl Place {
    pub fn of(span: &Span) -> Self {
        Self { file: span.file.name().to_owned(), offset: span.range.start }
    }
}

pub(super) struct Search {
    pub mentions: Vec<Mention>,
    /// The files that can see one of them.
    pub readers: Vec<Arc<Entry>>,
}

pub(super) struct Mention {
    pub span: Span,
    pub is_definition: bool,
}

/// What each mention of a name has in its text. A normative type is also known by the end of its name.
pub(super) fn word_of(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or_default()
}

/// Every place that is joined to `start` by some chain of uses, in the order of files and offsets.
pub(super) fn connected(start: &Occurrence, all: &[Occurrence], place_of: impl Fn(&Span) -> Place) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    let mut numbers: HashMap<Place, usize> = HashMap::new();
    let mut sets = UnionFind::new(2 * all.len() + 2);
    for Occurrence { usage, definition, .. } in [start].into_iter().chain(all) {
        let [usage, definition] = [usage, definition].map(|span| {
            *numbers.entry(place_of(span)).or_insert_with(|| {
                mentions.push(Mention { span: span.clone(), is_definition: true });
                mentions.len() - 1
            })
        });
        mentions[usage].is_definition &= usage == definition;
        sets.union(usage, definition);
    }
    let joined = mentions.into_iter().enumerate().filter(|(number, _)| sets.equiv(0, *number));
    let sorted: BTreeMap<_, _> = joined.map(|(_, mention)| (place_of(&mention.span), mention)).collect();
    sorted.into_values().collect()
}

impl Query<'_> {
    /// The same for all names of a file.
    pub(super) fn place_of(&self, span: &Span) -> Place {
        if !uri::is_path(span.file.name()) {
            return Place::of(span);
        }
        Place { file: self.workspace.real(&Location::local(span.file.name())).to_string(), offset: span.range.start }
    }

    /// What one file's check shows of a name, also in the files that give it values.
    fn occurrences_in(&mut self, entry: &Entry, name: &str) -> Vec<Occurrence> {
        let word = word_of(name);
        let mut all = match entry.role {
            Role::Scenario if entry.may_use(word) => self.scenario_names(&entry.file, &entry.text),
            Role::Service | Role::Types => vec![self.given_names(entry)],
            _ => Vec::new(),
        };
        let mut found = Vec::new();
        for names in &mut all {
            names.mentions.retain(|mention| mention.name.contains(word));
            if names.mentions.is_empty() && !(entry.role.is_tosca() && entry.may_use(word)) {
                continue;
            }
            found.extend(self.inspect(&names.service, |inspection| {
                let elsewhere = names.mentions.iter().flat_map(|mention| inspection.follow(mention));
                elsewhere.filter(|own| own.name == name).chain(inspection.occurrences_of(name)).collect::<Vec<_>>()
            }));
        }
        found
    }

    /// `start` is a mention in `file`.
    pub(super) fn search(&mut self, file: &Location, start: &Occurrence) -> Result<Search> {
        let entries = self.workspace.entries(Some(file));
        let mut searched = BTreeSet::new();
        let mut occurrences = Vec::new();
        // The copy of a built-in file is no part of the workspace.
        if self.workspace.is_copy(file) {
            occurrences = self.inspect(file, |inspection| inspection.occurrences_of(&start.name));
        }
        loop {
            let mentions = connected(start, &occurrences, |span| self.place_of(span));
            let names: BTreeSet<&str> = mentions.iter().map(|mention| mention.span.file.name()).collect();
            let files = names.into_iter().map(|name| self.workspace.real(&Location::local(name))).collect();
            let readers = self.workspace.readers(&entries, file, files);
            let new: Vec<&Arc<Entry>> = readers.iter().filter(|entry| searched.insert(entry.file.clone())).collect();
            if new.is_empty() {
                return Ok(Search { mentions, readers });
            }
            for entry in new {
                self.stop_if_cancelled()?;
                occurrences.extend(self.occurrences_in(entry, &start.name));
            }
        }
    }
}
