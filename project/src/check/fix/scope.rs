//! Decides which files a fix may edit: takes what a check was given and what it read.
//!
//! They are the TOSCA files on disk that lie in a given folder, or in the folder or package of a given file. What lies
//! elsewhere may have importers that the check does not see. A link counts as the file that it leads to.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use scarpia_compiler::{Code, Diagnostic, Location};

use super::Drafts;
use crate::check::Checker;
use crate::{disk, package};

pub struct Scope {
    /// Of each TOSCA file on disk that the check read.
    real_paths: HashMap<Location, PathBuf>,
    /// The real paths of those that may be edited.
    editable: HashSet<PathBuf>,
}

impl Scope {
    pub fn new(checker: &Checker, read: &HashSet<Location>, diagnostics: &[Diagnostic]) -> Self {
        let real_paths: HashMap<_, _> = read.iter().filter_map(|file| Some((file.clone(), real(file)?))).collect();
        let given: Vec<Location> = checker.paths.iter().filter_map(|path| disk::locate(path).ok()).collect();
        let named: Vec<PathBuf> = given.iter().filter_map(real).collect();
        let around = |file: &Location| package::root_above(&file.folder()).unwrap_or_else(|| file.folder());
        let given_files = given.iter().filter(|place| real_paths.contains_key(place));
        let nearby: Vec<PathBuf> = given_files.filter_map(|file| real(&around(file))).collect();
        let searched = checker.groups.iter().flat_map(|group| group.project.searched());
        // A folder that options name holds what others have written, unless it holds a given file too.
        let borrowed = searched.filter_map(real).filter(|folder| !named.iter().any(|path| path.starts_with(folder)));
        let borrowed: Vec<PathBuf> = borrowed.collect();

        let is_in = |file: &PathBuf, places: &[PathBuf]| places.iter().any(|place| file.starts_with(place));
        let is_own = |file: &&PathBuf| is_in(file, &named) || (is_in(file, &nearby) && !is_in(file, &borrowed));
        let mut editable: HashSet<PathBuf> = real_paths.values().filter(is_own).cloned().collect();
        let unparsed = diagnostics.iter().filter(|it| matches!(it.code, Code::YamlSyntax | Code::InvalidEncoding));
        for path in unparsed.filter_map(|error| real_paths.get(&checker.local_file(&error.span))) {
            editable.remove(path);
        }
        Self { real_paths, editable }
    }

    pub fn real_path(&self, file: &Location) -> Option<&PathBuf> {
        self.real_paths.get(file)
    }

    /// The real path of the file that a diagnostic's fix edits, if it has a fix and that may be applied.
    pub fn file_to_edit(&self, diagnostic: &Diagnostic) -> Option<&PathBuf> {
        let source = &diagnostic.span.file;
        let edits = &diagnostic.fix.as_ref()?.edits;
        // The name of a download is its URL, also where `--map` leads to a local file.
        let is_local = Location::from_url(source.name()).is_none();
        let is_in_one_file = edits.iter().all(|edit| Arc::ptr_eq(&edit.span.file, source));
        let path = self.real_path(&Location::local(source.name()))?;
        (is_local && is_in_one_file && self.editable.contains(path)).then_some(path)
    }

    /// The bytes of each draft, under every name that its file has.
    pub fn contents(&self, drafts: &Drafts) -> Vec<(Location, Vec<u8>)> {
        self.real_paths.iter().filter_map(|(file, path)| Some((file.clone(), drafts.get(path)?.bytes()))).collect()
    }
}

fn real(place: &Location) -> Option<PathBuf> {
    place.as_local()?;
    let path = disk::path(place);
    fs::canonicalize(path).ok().filter(|_| !disk::is_descriptor(path))
}
