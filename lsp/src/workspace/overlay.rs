//! The files as the compiler reads them in an editor, with a note of each that it has asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use scarpia_compiler::internal::{Algorithm, Contents};
use scarpia_compiler::{Location, SourceError, Sources};
use scarpia_project::Watch;

use super::{Buffer, SETTINGS, Texts};

/// Unsaved text wins over the disk.
pub struct Overlay<'w> {
    pub files: &'w dyn Sources,
    pub buffers: &'w BTreeMap<Location, Buffer>,
    pub trial: &'w Texts,
    pub watch: &'w Mutex<Watch>,
    pub read: Mutex<BTreeSet<Location>>,
    pub allows_network: bool,
}

impl Overlay<'_> {
    pub fn watch(&self, location: &Location) {
        self.watch.lock().unwrap_or_else(PoisonError::into_inner).add(location);
    }
}

impl Sources for Overlay<'_> {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(file.clone());
        // Under the name of the settings, the compiler reads only their input values, as YAML.
        let buffer = self.buffers.get(file).filter(|_| file.file_name() != SETTINGS);
        match self.trial.get(&file.to_string()).or(buffer.map(|buffer| &buffer.text)) {
            Some(text) => Ok(text.as_str().into()),
            None => {
                self.watch(file);
                self.files.read(file).map_err(|error| match error {
                    SourceError::Failed(reason) if file.is_remote() && !self.allows_network => {
                        SourceError::Failed(format!("{reason}, or turn on the editor's setting `allowNetwork`"))
                    }
                    other => other,
                })
            }
        }
    }

    fn list(&self, folder: &Location, deep: bool) -> Vec<Location> {
        self.contents(folder, deep).files
    }

    fn contents(&self, folder: &Location, deep: bool) -> Contents {
        self.watch(folder);
        let Contents { files, unreadable } = self.files.contents(folder, deep);
        let mut files: BTreeSet<Location> = files.into_iter().collect();
        files.iter().filter(|_| deep).for_each(|file| self.watch(&file.folder()));
        let is_inside =
            |file: &&Location| if deep { *file != folder && file.is_within(folder) } else { file.folder() == *folder };
        files.extend(self.buffers.keys().filter(is_inside).cloned());
        Contents { files: files.into_iter().collect(), unreadable }
    }

    /// A checksum is of the saved bytes, which a buffer's text need not equal even when it is unchanged.
    fn digest(&self, file: &Location, algorithm: Algorithm) -> Result<Option<Vec<u8>>, SourceError> {
        self.files.digest(file, algorithm)
    }

    fn exists(&self, file: &Location) -> bool {
        self.buffers.contains_key(file) || self.files.exists(file)
    }
}
