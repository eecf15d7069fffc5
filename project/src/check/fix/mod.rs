//! Applies fixes until none is left: takes a checker, and returns the new text of each file. It writes only when asked.
//!
//! Each round tries its fixes in memory and checks everything again. If they fail together, it tries each half.
//! Invariant: no fix is kept that adds an error or leaves its own finding in place, and no safe one that changes a graph.

mod draft;
mod scope;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use scarpia_compiler::{Code, Diagnostic};
use scarpia_grammar::fixes::{Include, choose};

pub use self::draft::Draft;
use self::scope::Scope;
use super::graphs::{Graphs, graphs};
use super::{Checker, Run};
use crate::error::Error;

/// One fix can uncover another, or stand in its way. Real files need two or three rounds.
pub const MAX_ROUNDS: usize = 20;

/// The outcome of [`Checker::fix`].
pub struct Fixed {
    /// The files whose text has changed, in order.
    pub drafts: Vec<Draft>,
    /// How many fixes were applied.
    pub applied: usize,
    /// How many were tried and not kept.
    pub refused: usize,
    /// Whether it stopped at [`MAX_ROUNDS`], with fixes left to try.
    pub is_cut_short: bool,
}

impl Fixed {
    /// Writes nothing if a file has changed since it was read.
    pub fn write(&self) -> Result<(), Error> {
        self.drafts.iter().try_for_each(Draft::ensure_untouched)?;
        self.drafts.iter().try_for_each(Draft::write)
    }
}

/// How many findings have a fix that [`Checker::fix`] would try.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fixable {
    pub safe: usize,
    /// Those that only [`Include::Unsafe`] takes.
    pub others: usize,
}

impl Checker {
    /// From now on the checker reads the fixed text, whether or not that is written.
    pub fn fix(&mut self, include: Include) -> Result<Fixed, Error> {
        let was_listing_all = self.lists_all_warnings;
        self.set_lists_all_warnings(true);
        let run = self.check();
        let scope = Scope::new(self, &run.read, &run.diagnostics);
        let mut fixer =
            Fixer { checker: self, scope, drafts: BTreeMap::new(), refused: HashSet::new(), run, graphs: None };
        let fixed = fixer.run_rounds(include).map(|(applied, is_cut_short)| {
            let drafts = fixer.drafts.into_values().filter(Draft::is_changed).collect();
            Fixed { drafts, applied, refused: fixer.refused.len(), is_cut_short }
        });
        self.set_lists_all_warnings(was_listing_all);
        fixed
    }

    /// `diagnostics` are some of those of the latest [`Checker::run`].
    pub fn fixable(&self, diagnostics: &[Diagnostic]) -> Fixable {
        let mut fixable = Fixable::default();
        if diagnostics.iter().all(|diagnostic| diagnostic.fix.is_none()) {
            return fixable;
        }
        let scope = Scope::new(self, &self.files_read(), diagnostics);
        let mut seen = HashSet::new();
        for diagnostic in diagnostics.iter().filter(|diagnostic| scope.file_to_edit(diagnostic).is_some()) {
            let span = &diagnostic.span;
            if seen.insert((span.file.name(), &span.range, diagnostic.code, &diagnostic.message)) {
                *(if is_safe(diagnostic) { &mut fixable.safe } else { &mut fixable.others }) += 1;
            }
        }
        fixable
    }
}

fn is_safe(diagnostic: &Diagnostic) -> bool {
    diagnostic.fix.as_ref().is_some_and(|fix| fix.is_safe)
}

/// Where a finding is, in terms that no edit changes.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    file: String,
    /// In the text before any fix.
    offset: usize,
    code: Code,
}

/// A place, with the message that tells apart two findings there.
type Finding = (Place, String);

/// A fix to try.
struct Candidate {
    diagnostic: Diagnostic,
    finding: Finding,
    /// The real path of the file that it edits.
    file: PathBuf,
}

/// By real path.
type Drafts = BTreeMap<PathBuf, Draft>;

struct Fixer<'c> {
    checker: &'c mut Checker,
    scope: Scope,
    drafts: Drafts,
    refused: HashSet<Finding>,
    /// What a check of the drafts finds.
    run: Run,
    /// The graphs of the drafts, if they have been asked for.
    graphs: Option<Graphs>,
}

/// Drafts that have passed, and what is known of them.
struct Passed {
    drafts: Drafts,
    run: Run,
    graphs: Option<Graphs>,
}

impl Fixer<'_> {
    /// Returns how many fixes it applied, and whether some were left.
    fn run_rounds(&mut self, include: Include) -> Result<(usize, bool), Error> {
        let mut applied = 0;
        for _ in 0..MAX_ROUNDS {
            let candidates = self.candidates(include)?;
            if candidates.is_empty() {
                return Ok((applied, false));
            }
            applied += self.round(&candidates)?;
        }
        Ok((applied, !self.candidates(include)?.is_empty()))
    }

    /// Either all are safe or none is, since only safe ones must keep the graphs.
    fn candidates(&mut self, include: Include) -> Result<Vec<Candidate>, Error> {
        let mut open = Vec::new();
        for diagnostic in &self.run.diagnostics {
            let Some(file) = self.scope.file_to_edit(diagnostic) else { continue };
            if !self.drafts.contains_key(file) {
                let Some(draft) = Draft::open(file, &diagnostic.span.file, &self.checker.limits())? else { continue };
                self.drafts.insert(file.clone(), draft);
            }
            let Some(draft) = self.drafts.get_mut(file) else { continue };
            if draft.admit(&diagnostic.span.file) && !self.refused.contains(&self.finding(diagnostic, &self.drafts)) {
                open.push(diagnostic.clone());
            }
        }
        let mut chosen = choose(&open, Include::Safe);
        if chosen.is_empty() {
            chosen = choose(&open, include);
        }
        // Links can give one file two names, whose fixes `choose` has not held against each other.
        let mut names = BTreeMap::new();
        let mut candidates = Vec::new();
        for diagnostic in chosen {
            let name = diagnostic.span.file.name();
            let Some(file) = self.scope.file_to_edit(diagnostic) else { continue };
            if *names.entry(file).or_insert(name) == name {
                let finding = self.finding(diagnostic, &self.drafts);
                candidates.push(Candidate { diagnostic: diagnostic.clone(), finding, file: file.clone() });
            }
        }
        Ok(candidates)
    }

    /// Keeps as many of the candidates as pass together, and says how many that is.
    fn round(&mut self, candidates: &[Candidate]) -> Result<usize, Error> {
        if !candidates.iter().all(|candidate| is_safe(&candidate.diagnostic)) {
            self.graphs = None;
        } else if self.graphs.is_none() {
            self.graphs = Some(graphs(&self.checker.groups));
        }
        let mut kept: Vec<&Candidate> = Vec::new();
        let mut best = None;
        let mut waiting = vec![candidates];
        while let Some(batch) = waiting.pop() {
            let together: Vec<&Candidate> = kept.iter().copied().chain(batch).collect();
            match (self.attempt(&together)?, batch) {
                (Some(passed), _) => {
                    kept = together;
                    best = Some(passed);
                }
                (None, [only]) => _ = self.refused.insert(only.finding.clone()),
                (None, _) => {
                    let (first, second) = batch.split_at(batch.len() / 2);
                    waiting.extend([second, first]);
                }
            }
        }
        if let Some(passed) = best {
            self.drafts = passed.drafts;
            self.run = passed.run;
            self.graphs = passed.graphs;
        }
        // The last attempt may have failed.
        self.checker.read_from_memory(&self.scope.contents(&self.drafts))?;
        Ok(kept.len())
    }

    fn attempt(&mut self, candidates: &[&Candidate]) -> Result<Option<Passed>, Error> {
        let mut drafts = self.drafts.clone();
        for (file, draft) in &mut drafts {
            let own = candidates.iter().filter(|candidate| candidate.file == *file);
            let edits = own.flat_map(|candidate| &candidate.diagnostic.fix).flat_map(|fix| &fix.edits);
            let Some(edited) = draft.edited(edits.collect()) else { return Ok(None) };
            *draft = edited;
        }
        self.checker.read_from_memory(&self.scope.contents(&drafts))?;
        let run = self.checker.check();

        let old_errors = self.run.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let old_errors: HashSet<Place> = old_errors.map(|error| self.place_after(error, &drafts)).collect();
        let mended: HashSet<&Finding> = candidates.iter().map(|candidate| &candidate.finding).collect();
        for diagnostic in &run.diagnostics {
            let finding = self.finding(diagnostic, &drafts);
            if mended.contains(&finding) || (diagnostic.is_error() && !old_errors.contains(&finding.0)) {
                return Ok(None);
            }
        }
        let Some(before) = &self.graphs else { return Ok(Some(Passed { drafts, run, graphs: None })) };
        let after = graphs(&self.checker.groups);
        let are_kept = before.iter().all(|(entry, digest)| after.get(entry) == Some(digest));
        Ok(are_kept.then_some(Passed { drafts, run, graphs: Some(after) }))
    }

    /// Where a finding of the present drafts would be in those of an attempt, which cannot tell places in one edit apart.
    fn place_after(&self, diagnostic: &Diagnostic, attempted: &Drafts) -> Place {
        let (mut place, _) = self.finding(diagnostic, &self.drafts);
        let path = self.scope.real_path(&self.checker.local_file(&diagnostic.span));
        if let Some((now, then)) = path.and_then(|path| self.drafts.get(path).zip(attempted.get(path))) {
            place.offset = now.original_offset(then.start_of_edit(now, diagnostic.span.range.start));
        }
        place
    }

    /// `drafts` are those whose check gave the diagnostic.
    fn finding(&self, diagnostic: &Diagnostic, drafts: &Drafts) -> Finding {
        let span = &diagnostic.span;
        let file = self.checker.local_file(span);
        let draft = self.scope.real_path(&file).and_then(|path| drafts.get(path));
        let offset = draft.map_or(span.range.start, |draft| draft.original_offset(span.range.start));
        (Place { file: file.to_string(), offset, code: diagnostic.code }, diagnostic.message.clone())
    }
}
