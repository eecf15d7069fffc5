//! Where the server gets its files and settings. Tests bring their own host, to put faults in the way.

use std::path::PathBuf;
use std::sync::Arc;

use scarpia_compiler::{Diagnostic, Location, Options, SourceFile, Sources};

/// Gives the text that the editor has for a scarpia.toml.
pub type Unsaved<'u> = &'u dyn Fn(&Location) -> Option<Arc<SourceFile>>;

pub trait Host: Send + Sync {
    /// The settings and the files that govern an entry file, which need not exist.
    fn project(&self, entry: &Location, allows_network: bool, unsaved: Unsaved<'_>) -> Project;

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

/// Reads projects as the command line does.
pub struct OnDisk;

impl Host for OnDisk {
    fn project(&self, entry: &Location, allows_network: bool, unsaved: Unsaved<'_>) -> Project {
        let scarpia_project::Project { options, mut files, errors, .. } =
            scarpia_project::Project::for_edited(entry, unsaved);
        if !allows_network {
            files.remote.go_offline();
        }
        Project { options, files: Box::new(files), errors }
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        scarpia_project::cache_folder()
    }
}

impl Files for scarpia_project::Files {
    fn touched(&self) -> Vec<Location> {
        scarpia_project::Files::touched(self)
    }
}
