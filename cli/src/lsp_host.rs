//! A project in a type of this crate, for which the command can implement the language server's traits.

use std::ops::{Deref, DerefMut};

use scarpia_compiler::internal::{Algorithm, Contents};
use scarpia_compiler::{Diagnostic, Location, Options, SourceError, Sources};

pub struct Project {
    pub options: Options,
    pub files: Files,
    pub errors: Vec<Diagnostic>,
}

impl Project {
    pub fn for_entry(entry: &Location) -> Self {
        let scarpia_project::Project { options, files, errors, .. } = scarpia_project::Project::for_entry(entry);
        Self { options, files: Files(files), errors }
    }
}

pub struct Files(scarpia_project::Files);

impl Files {
    pub fn touched(&self) -> Vec<Location> {
        self.0.touched()
    }
}

impl Deref for Files {
    type Target = scarpia_project::Files;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Files {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Sources for Files {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        self.0.read(file)
    }

    fn list(&self, folder: &Location, deep: bool) -> Vec<Location> {
        self.0.list(folder, deep)
    }

    fn contents(&self, folder: &Location, deep: bool) -> Contents {
        self.0.contents(folder, deep)
    }

    fn exists(&self, file: &Location) -> bool {
        self.0.exists(file)
    }

    fn sha256(&self, file: &Location) -> Result<[u8; 32], SourceError> {
        self.0.sha256(file)
    }

    fn digest(&self, file: &Location, algorithm: Algorithm) -> Result<Option<Vec<u8>>, SourceError> {
        self.0.digest(file, algorithm)
    }
}
