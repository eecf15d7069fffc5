//! One file while it is being fixed: takes its bytes and rounds of edits, and gives its new text.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use scarpia_compiler::{Edit, Location, SourceFile};
use scarpia_grammar::{Limit, Limits};

use crate::disk;
use crate::error::Error;
use crate::rewrite::Original;

/// The text of a file with the fixes so far.
#[derive(Clone)]
pub struct Draft {
    path: PathBuf,
    original: Arc<Original>,
    limits: Limits,
    source: Arc<SourceFile>,
    /// The original as diagnostics quote it, with asterisks over its secrets.
    masked: Arc<SourceFile>,
    /// The copies of the text that have been found to match it.
    admitted: Vec<Arc<SourceFile>>,
    rounds: Vec<Arc<[Replacement]>>,
}

/// One edit of a round. Those of one round are in order.
struct Replacement {
    old: Range<usize>,
    new: Range<usize>,
    text: String,
}

impl Draft {
    /// `None` for a file that could not be written back byte for byte. `quoted` is a diagnostic's copy of it.
    pub(super) fn open(path: &Path, quoted: &Arc<SourceFile>, limits: &Limits) -> Result<Option<Self>, Error> {
        let bytes = read(path, limits)?;
        let Ok(original) = Original::decode(quoted.name(), bytes.clone()) else { return Ok(None) };
        let source = original.source.clone();
        let is_lossless = original.encode(source.text()) == bytes;
        Ok(is_lossless.then(|| Self {
            path: path.to_owned(),
            original: Arc::new(original),
            limits: *limits,
            masked: source.clone(),
            source,
            admitted: Vec::new(),
            rounds: Vec::new(),
        }))
    }

    /// Whether a diagnostic's copy of the file is this text, but for masked secrets. It notes where those are.
    pub(super) fn admit(&mut self, quoted: &Arc<SourceFile>) -> bool {
        if self.admitted.iter().any(|known| Arc::ptr_eq(known, quoted)) {
            return true;
        }
        let mut pairs = quoted.text().bytes().zip(self.source.text().bytes());
        if quoted.text().len() != self.source.text().len() || !pairs.all(|(its, own)| its == own || its == b'*') {
            return false;
        }
        if self.rounds.is_empty() {
            let pairs = quoted.text().bytes().zip(self.masked.text().bytes());
            let masked: Vec<u8> = pairs.map(|(its, own)| if its == b'*' { its } else { own }).collect();
            self.masked = SourceFile::new(self.masked.name(), String::from_utf8_lossy(&masked));
        }
        self.admitted.push(quoted.clone());
        true
    }

    /// `None` if two edits overlap.
    pub(super) fn edited(&self, mut edits: Vec<&Edit>) -> Option<Self> {
        if edits.is_empty() {
            return Some(self.clone());
        }
        edits.sort_by_key(|edit| (edit.span.range.start, edit.span.range.end));
        let mut round: Vec<Replacement> = Vec::new();
        for edit in edits {
            let old = edit.span.range.clone();
            let start = match round.last() {
                Some(last) => last.new.end + old.start.checked_sub(last.old.end)?,
                None => old.start,
            };
            round.push(Replacement { old, new: start..start + edit.text.len(), text: edit.text.clone() });
        }
        let mut draft = Self { source: apply(&self.source, &round)?, admitted: Vec::new(), ..self.clone() };
        draft.rounds.push(round.into());
        Some(draft)
    }

    /// Where a place was before any fix. All of a new text stands where the text that it replaced started.
    pub(super) fn original_offset(&self, offset: usize) -> usize {
        self.rounds.iter().rev().fold(offset, |offset, round| {
            match round[..round.partition_point(|edit| edit.new.start <= offset)].last() {
                Some(edit) if offset < edit.new.end => edit.old.start,
                Some(edit) => edit.old.end + (offset - edit.new.end),
                None => offset,
            }
        })
    }

    /// For a place in the text of `earlier`: itself, or the start of the edit that has replaced it since.
    pub(super) fn start_of_edit(&self, earlier: &Self, offset: usize) -> usize {
        let round = self.rounds.get(earlier.rounds.len()).map_or(&[][..], |round| round);
        let edit = round[..round.partition_point(|edit| edit.old.start <= offset)].last();
        edit.filter(|edit| offset < edit.old.end).map_or(offset, |edit| edit.old.start)
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        self.original.encode(self.source.text())
    }

    pub(super) fn is_changed(&self) -> bool {
        self.source.text() != self.original.source.text()
    }

    /// The file before and after, to show: with asterisks over the values that are known to be secret.
    pub fn before_and_after(&self) -> (Arc<SourceFile>, Arc<SourceFile>) {
        let after = self.rounds.iter().try_fold(self.masked.clone(), |source, round| apply(&source, round));
        (self.masked.clone(), after.expect("a mask keeps the offsets of the text that these edits fitted"))
    }

    pub(super) fn ensure_untouched(&self) -> Result<(), Error> {
        if read(&self.path, &self.limits)? == self.original.encode(self.original.source.text()) {
            return Ok(());
        }
        Err(Error::new(format!("`{}` has changed while it was checked, so nothing is fixed", self.path.display())))
    }

    pub(super) fn write(&self) -> Result<(), Error> {
        self.original.write(&self.path, self.source.text())
    }
}

fn apply(source: &SourceFile, round: &[Replacement]) -> Option<Arc<SourceFile>> {
    let text = source.edited(round.iter().map(|edit| (edit.old.clone(), edit.text.as_str())))?;
    Some(SourceFile::new(source.name(), text))
}

fn read(path: &Path, limits: &Limits) -> Result<Vec<u8>, Error> {
    let unreadable = |error| Error::unreadable(&Location::local(&path.to_string_lossy()), &error);
    disk::read(path, Limit::FileSize, limits).map_err(unreadable)
}
