//! What several runs share: parsed files, and what folders hold.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use scarpia_grammar::{Limits, SourceFile, ToscaFile, top_level_value};

use crate::{Location, SourceError, Sources};

/// The TOSCA files of one folder, in the order of their paths.
pub type Listing = Arc<[Listed]>;

pub struct Listed {
    pub location: Location,
    pub profile: Option<String>,
}

#[derive(Default)]
pub struct Cache {
    files: Mutex<FxHashMap<Location, (Limits, Arc<ToscaFile>)>>,
    folders: Mutex<FxHashMap<(Location, bool), Listing>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a file says that it is TOSCA, even if it does not parse.
pub fn is_tosca(bytes: &[u8]) -> bool {
    top_level_value(SourceFile::decode("", bytes.to_vec()).0.text(), "tosca_definitions_version").is_some()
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

    pub fn parse_bytes(&self, location: &Location, bytes: Vec<u8>, limits: &Limits) -> Arc<ToscaFile> {
        let known = lock(&self.files).get(location).cloned();
        let text = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes);
        if let Some((_, file)) =
            known.filter(|(old, file)| old == limits && file.document.source().text().as_bytes() == text)
        {
            return file;
        }
        let file = Arc::new(ToscaFile::parse(location.to_string(), bytes, limits));
        lock(&self.files).insert(location.clone(), (*limits, file.clone()));
        file
    }

    pub fn forget_folders(&self) {
        lock(&self.folders).clear();
    }

    /// The TOSCA files in a folder, or the file itself if the location is one.
    pub fn list(&self, place: &Location, deep: bool, sources: &dyn Sources) -> Listing {
        let key = (place.clone(), deep);
        if let Some(listing) = lock(&self.folders).get(&key) {
            return listing.clone();
        }
        let mut files = sources.list(place, deep);
        files.retain(|file| {
            [".yaml", ".yml", ".tosca"].iter().any(|ending| file.file_name().to_lowercase().ends_with(ending))
        });
        files.extend(files.is_empty().then(|| place.clone()));
        files.sort();
        let look = |location: &Location| {
            let (source, _) = SourceFile::decode("", sources.read(location).ok()?);
            top_level_value(source.text(), "tosca_definitions_version")?;
            Some(Listed {
                location: location.clone(),
                profile: top_level_value(source.text(), "profile").map(str::to_owned),
            })
        };
        let listed: Vec<Listed> = if files.len() > 16 {
            files.par_iter().filter_map(look).collect()
        } else {
            files.iter().filter_map(look).collect()
        };
        lock(&self.folders).entry(key).or_insert(listed.into()).clone()
    }
}

fn builtin_profile(location: &Location) -> Result<Vec<u8>, SourceError> {
    let mut profiles = scarpia_stdlib::profile_names().filter_map(scarpia_stdlib::profile);
    profiles
        .find(|profile| profile.file_name == location.file_name())
        .map(|profile| profile.text.into())
        .ok_or(SourceError::NotFound)
}
