//! Finds handlers whose overlap can lose a write.

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::insertion;
use scarpia_grammar::{Code, Diagnostic, Span};

use super::cells::{CellId, Cells};
use super::{Analysis, Findings, SHOWN};
use crate::report::{at, listed};
use crate::resolve::{Site, Write};

/// How many live values are followed back from one write, which keeps long chains linear.
const FOLLOWED_READS: usize = 64;

type Writer<'r, 'a> = (&'r Site<'a>, &'r Write<'a>);

fn serial_edit(site: &Site<'_>) -> Option<(Span, String)> {
    match site.declared.body.field(Key::Concurrency) {
        Some(word) => (!word.is_shared()).then(|| (word.span(), "serial".to_owned())),
        None => insertion(site.declared.body, &[], &[("concurrency", "serial".to_owned())]),
    }
}

/// The read through which a value depends on `written`. `earlier` has what the handler's earlier `set`s read.
fn read_of(
    written: CellId,
    reads: &[CellId],
    earlier: &FxHashMap<CellId, Vec<CellId>>,
    cells: &mut Cells<'_, '_>,
) -> Option<CellId> {
    if reads.contains(&written) {
        return Some(written);
    }
    let mut reached: Vec<(CellId, CellId)> = reads.iter().take(FOLLOWED_READS).map(|read| (*read, *read)).collect();
    let mut next = 0;
    while let Some(&(cell, through)) = reached.get(next) {
        if cell == written {
            return Some(through);
        }
        let sources = cells.sources(cell).iter().chain(earlier.get(&cell).into_iter().flatten());
        for source in sources.take(FOLLOWED_READS - reached.len()) {
            if reached.iter().all(|(known, _)| known != source) {
                reached.push((*source, through));
            }
        }
        next += 1;
    }
    None
}

impl<'r, 'a> Analysis<'r, 'a> {
    pub(super) fn find_lost_updates(&mut self, findings: &mut Findings<'a>) {
        for actor in self.actors.iter().filter(|actor| actor.site.is_declared && !actor.site.is_serial) {
            let mut earlier: FxHashMap<CellId, Vec<CellId>> = FxHashMap::default();
            // All values of one `set` are evaluated before any is written.
            for set in actor.writes.chunk_by(|a, b| a.1.activity == b.1.activity) {
                let reads: Vec<_> =
                    set.iter().map(|(_, write)| self.cells.read_by(&write.value, actor.owner)).collect();
                for (&(cell, write), reads) in set.iter().zip(&reads) {
                    if let Some(through) = read_of(cell, reads, &earlier, &mut self.cells) {
                        let through = (through != cell).then(|| self.cells[through].name());
                        let word = || lost_update((actor.site, write), self.cells[cell].name(), through);
                        findings.add(Code::LostUpdate, write.at, word);
                    }
                }
                earlier.extend(set.iter().map(|(cell, _)| *cell).zip(reads));
            }
        }
    }

    pub(super) fn find_conflicts(&self, findings: &mut Findings<'a>) {
        let writes = self.actors.iter().flat_map(|it| it.writes.iter().map(|&(cell, write)| (cell, (it.site, write))));
        let mut all: Vec<(CellId, Writer<'r, 'a>)> = writes.collect();
        all.sort_by_key(|(cell, _)| *cell);
        all.dedup_by(|(cell, (site, _)), (other_cell, (other, _))| cell == other_cell && site.is_same_handler(other));
        for group in all.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
            let cell = group[0].0;
            let writers = group.iter().map(|(_, writer)| *writer);
            // A second source of an immutable attribute has its own error.
            if writers.clone().all(|(site, _)| site.is_serial) || self.cells.immutable_at(cell).is_some() {
                continue;
            }
            let declared = writers.clone().filter(|(site, _)| site.is_declared);
            let Some(blamed) = declared.max_by_key(|(site, _)| (self.is_editable(site), !site.is_serial)) else {
                continue;
            };
            let is_one_handler = writers.clone().all(|(site, _)| site.declared.key == blamed.0.declared.key);
            if !(is_one_handler && findings.seen.contains(&(Code::LostUpdate, blamed.1.at))) {
                let word = || self.conflict(self.cells[cell].name(), blamed, &writers.collect::<Vec<_>>());
                findings.add(Code::ConflictingWrites, blamed.1.at, word);
            }
        }
    }

    fn conflict(&self, name: &str, (site, write): Writer<'r, 'a>, writers: &[Writer<'r, 'a>]) -> Diagnostic {
        let mut keys = FxHashSet::from_iter([site.declared.key]);
        let others: Vec<_> = writers.iter().filter(|(other, _)| keys.insert(other.declared.key)).collect();
        let message = match others[..] {
            [] => format!(
                "{} writes `{name}` from each of {} instances, and they may overlap",
                site.title(),
                writers.len()
            ),
            [(other, _)] => format!("{} and {} both write `{name}`, and may overlap", other.title(), site.title()),
            _ => format!("{} handlers write `{name}`, and may overlap", others.len() + 1),
        };
        let mut diagnostic = at(Code::ConflictingWrites, write.at, message)
            .label(format!("{} writes it here", site.title()))
            .note("the steps of one can then fall between those of another");
        for (other, write) in others.iter().take(SHOWN) {
            diagnostic = diagnostic.related(write.at.span(), format!("{} writes it here", other.title()));
        }
        let all = others.iter().map(|(other, _)| *other).chain([site]);
        let concurrent: Vec<&Site<'a>> = all.filter(|site| !site.is_serial).collect();
        if let Some(standard) = concurrent.iter().find(|site| !site.is_declared) {
            let help =
                format!("{} cannot be serial: do its work in a handler with `concurrency: serial`", standard.title());
            return diagnostic.help(help);
        }
        make_serial(diagnostic, &concurrent)
    }
}

fn make_serial(diagnostic: Diagnostic, sites: &[&Site<'_>]) -> Diagnostic {
    let title = format!("give {} `concurrency: serial`", listed(sites.iter().map(|site| site.declared.key.text())));
    match sites.iter().map(|site| serial_edit(site)).collect::<Option<Vec<_>>>() {
        Some(edits) => diagnostic.fix(title, edits),
        None => diagnostic.help(title),
    }
}

fn lost_update((site, write): Writer<'_, '_>, name: &str, through: Option<&str>) -> Diagnostic {
    let message = format!("{} computes `{name}` from itself, so an update can be lost", site.title());
    let label = match through {
        Some(other) => format!("the new value reads `{other}`, which comes from the old one"),
        None => "the new value reads the old one".to_owned(),
    };
    let diagnostic = at(Code::LostUpdate, write.at, message)
        .label(label)
        .related(site.declared.key.span(), "this handler may overlap with itself")
        .note("two runs can read the same value, and the later write then hides the earlier one");
    make_serial(diagnostic, &[site])
}
