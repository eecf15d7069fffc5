//! What the server needs from the program around it, so that the editor and the command line read the same files.

use std::path::PathBuf;

use scarpia_compiler::{Diagnostic, Location, Options, Sources};

pub trait Host {
    /// The settings and the files that govern an entry file, which need not exist.
    fn project(&self, entry: &Location, allows_network: bool) -> Project;

    /// Where to keep copies of the files that an editor cannot open: built-in, remote and archived ones.
    fn cache_folder(&self) -> Option<PathBuf>;
}

pub struct Project {
    pub options: Options,
    pub files: Box<dyn Files>,
    /// What is wrong with the settings.
    pub errors: Vec<Diagnostic>,
}

pub trait Files: Sources {
    /// Every file and folder on disk that a result may depend on so far, whether or not it exists.
    fn touched(&self) -> Vec<Location>;
}
