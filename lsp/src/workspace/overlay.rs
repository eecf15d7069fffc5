//! The files as the compiler reads them in an editor, with a note of each that it has asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use scarpia_compiler::internal::{Algorithm, Contents};
use scarpia_compiler::{Location, SourceError, Sources};
use scarpia_project::Watch;

use super::links::RealNames;
use super::{Buffer, SETTINGS, Texts};
use crate::text::Text;

/// The texts that win over the disk.
#[derive(Clone, Copy)]
pub struct Unsaved<'w> {
    pub buffers: &'w BTreeMap<Location, Buffer>,
    pub trial: &'w Texts,
    pub names: &'w RealNames,
}

impl<'w> Unsaved<'w> {
    pub fn text(self, file: &Location) -> Option<&'w Text> {
        let real = self.names.of(file);
        let buffer = || self.buffers.get(file).or_else(|| self.buffers.values().find(|buffer| buffer.real == real));
        self.trial.get(&real).or_else(|| Some(&buffer()?.text))
    }
}

pub struct Overlay<'w> {
    pub files: &'w dyn Sources,
    pub unsaved: Unsaved<'w>,
    /// A file of input values that only a scenario has.
    pub made_up: Option<(&'w Location, &'w str)>,
    pub watch: &'w Mutex<Watch>,
    /// By their real names.
    pub read: Mutex<BTreeSet<Location>>,
    pub allows_network: bool,
}

impl Overlay<'_> {
    fn watch(&self, location: &Location) {
        self.watch.lock().unwrap_or_else(PoisonError::into_inner).add(location);
    }

    fn note(&self, file: &Location) {
        let real = self.unsaved.names.of(file);
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(real);
    }

    /// All that was read, with what the project's own files were asked for.
    pub fn finish(self, touched: &[Location]) -> BTreeSet<Location> {
        for file in touched {
            self.watch(file);
            self.note(file);
        }
        self.read.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sources for Overlay<'_> {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        if let Some((_, text)) = self.made_up.filter(|(name, _)| *name == file) {
            return Ok(text.into());
        }
        self.note(file);
        // Under the name of the settings, the compiler reads only their input values, as YAML.
        match self.unsaved.text(file).filter(|_| file.file_name() != SETTINGS) {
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
        files.extend(self.unsaved.buffers.keys().filter(is_inside).cloned());
        Contents { files: files.into_iter().collect(), unreadable }
    }

    /// A checksum is of the saved bytes, which a buffer's text need not equal even when it is unchanged.
    fn digest(&self, file: &Location, algorithm: Algorithm) -> Result<Option<Vec<u8>>, SourceError> {
        self.files.digest(file, algorithm)
    }

    fn exists(&self, file: &Location) -> bool {
        self.unsaved.buffers.contains_key(file) || self.files.exists(file)
    }
}
