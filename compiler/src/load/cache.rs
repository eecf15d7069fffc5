//! What several runs share: parsed files, and what folders hold.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use scarpia_grammar::{Code, Dialect, Limits, ToscaFile};

use super::listing::Listing;
use super::{Patience, Program};
use crate::{Location, SourceError, Sources};

/// A file, and the version that is assumed for it. One text is read differently under importers of two versions.
type FileKey = (Location, Option<Dialect>);

#[derive(Clone)]
struct Known {
    file: Arc<ToscaFile>,
    limits: Limits,
    /// Whether it has a syntax error whose cause there was no time to look for.
    is_hasty: bool,
}

#[derive(Default)]
pub struct Cache {
    pub patience: Patience,
    files: Mutex<FxHashMap<FileKey, Known>>,
    folders: Mutex<FxHashMap<(Location, bool), Arc<Listing>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Cache {
    /// Reads the file, and parses it unless its text is the same as last time.
    pub fn parse(
        &self,
        location: &Location,
        sources: &dyn Sources,
        limits: &Limits,
    ) -> Result<Arc<ToscaFile>, SourceError> {
        let bytes = if location.is_builtin() { builtin_profile(location)? } else { sources.read(location)? };
        Ok(self.parse_bytes(location, bytes, limits))
    }

    /// Like `parse`, but a file that states no version is read in that of the Simple Profile file that needs it.
    pub(super) fn parse_for(
        &self,
        importer: Option<Dialect>,
        location: &Location,
        sources: &dyn Sources,
        limits: &Limits,
    ) -> Result<Arc<ToscaFile>, SourceError> {
        let file = self.parse(location, sources, limits)?;
        if !file.lacks_version() || !importer.is_some_and(Dialect::is_simple_profile) {
            return Ok(file);
        }
        Ok(self.parse_once((location.clone(), importer), sources.read(location)?, limits))
    }

    pub fn parse_bytes(&self, location: &Location, bytes: Vec<u8>, limits: &Limits) -> Arc<ToscaFile> {
        self.parse_once((location.clone(), None), bytes, limits)
    }

    fn parse_once(&self, key: FileKey, bytes: Vec<u8>, limits: &Limits) -> Arc<ToscaFile> {
        let known = lock(&self.files).get(&key).cloned();
        let text = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes);
        let is_same = |known: &Known| known.limits == *limits && known.file.document.source().text().as_bytes() == text;
        let should_stop = || self.patience.is_spent();
        if let Some(known) = known.filter(|known| is_same(known) && (!known.is_hasty || should_stop())) {
            return known.file;
        }
        let (location, assumed) = &key;
        let file = Arc::new(ToscaFile::parse_assuming(location.to_string(), bytes, *assumed, limits, &should_stop));
        let is_hasty = should_stop() && file.diagnostics.iter().any(|found| found.code == Code::YamlSyntax);
        lock(&self.files).insert(key, Known { file: file.clone(), limits: *limits, is_hasty });
        file
    }

    /// A cache of its own for more runs on a program's files, which need not be parsed again under those limits.
    pub fn copy_for(&self, program: &Program, limits: &Limits) -> Self {
        let files = program.files.iter().map(|file| {
            ((file.location.clone(), None), Known { file: file.parsed.clone(), limits: *limits, is_hasty: false })
        });
        let folders = Mutex::new(lock(&self.folders).clone());
        Self { patience: self.patience.clone(), files: Mutex::new(files.collect()), folders }
    }

    pub fn forget_folders(&self) {
        lock(&self.folders).clear();
    }

    /// The TOSCA files in a folder, or the file itself if the location is one.
    pub fn list(&self, place: &Location, deep: bool, sources: &dyn Sources) -> Arc<Listing> {
        let key = (place.clone(), deep);
        if let Some(listing) = lock(&self.folders).get(&key) {
            return listing.clone();
        }
        let listing = Arc::new(Listing::of(place, deep, sources));
        lock(&self.folders).entry(key).or_insert(listing).clone()
    }
}

fn builtin_profile(location: &Location) -> Result<Vec<u8>, SourceError> {
    let mut profiles = scarpia_stdlib::profile_names().filter_map(scarpia_stdlib::profile);
    profiles
        .find(|profile| profile.file_name == location.file_name())
        .map(|profile| profile.text.into())
        .ok_or(SourceError::NotFound)
}
