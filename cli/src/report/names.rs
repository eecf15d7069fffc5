//! The names under which files are shown: from the working folder, where that is how the user thinks of them.

use std::path::{Component, Path};

use scarpia_compiler::{Location, Span};
use scarpia_project::disk;
use scarpia_project::redact::redact;

use crate::text::printable;

pub struct Names {
    /// The working folder, and the highest folder that a relative argument reaches.
    folders: Option<(Location, Location)>,
}

impl Names {
    pub fn new(given: &[impl AsRef<Path>]) -> Self {
        let relative = || given.iter().map(AsRef::as_ref).filter(|path| path.is_relative());
        let climb = |path: &Path| path.components().filter(|part| *part == Component::ParentDir).count();
        let working = disk::locate(Path::new(".")).ok();
        // Everything lies under the root, so working there says nothing.
        let working = working.filter(|folder| folder.folder() != *folder || relative().next().is_some());
        let steps = relative().map(climb).max().unwrap_or(0);
        Self { folders: working.map(|working| (working.clone(), (0..steps).fold(working, |top, _| top.folder()))) }
    }

    /// The name of a span's file, for a program to read.
    pub fn file(&self, span: &Span) -> String {
        let name = span.file.name();
        if !Path::new(name).is_absolute() {
            return redact(name).into_owned();
        }
        let file = Location::local(name);
        match &self.folders {
            Some((working, _)) if file == *working => ".".into(),
            Some((working, top)) if file.is_within(top) => file.relative_to(working),
            _ => name.to_owned(),
        }
    }

    /// `FILE:LINE:COLUMN`, for a person to read.
    pub fn place(&self, span: &Span) -> String {
        let (line, column) = span.start();
        format!("{}:{line}:{column}", printable(&self.file(span)))
    }
}
