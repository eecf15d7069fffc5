//! The names under which files are shown: from the working folder, where that is how the user thinks of them.

use std::path::{Component, Path};

use scarpia_compiler::{Location, SourceFile, Span};
use scarpia_project::redact::redact;
use scarpia_project::{Imports, disk};

use crate::text::printable;

pub struct Names {
    /// The working folder, and the highest folder that a relative argument reaches.
    folders: Option<(Location, Location)>,
    pub imports: Imports,
    /// The start of the first path on the command line.
    first_given: Span,
}

impl Names {
    pub fn new(given: &[impl AsRef<Path>]) -> Self {
        let relative = || given.iter().map(AsRef::as_ref).filter(|path| path.is_relative());
        let climb = |path: &Path| path.components().filter(|part| *part == Component::ParentDir).count();
        let working = disk::locate(Path::new(".")).ok();
        // Everything lies under the root, so working there says nothing.
        let working = working.filter(|folder| folder.folder() != *folder || relative().next().is_some());
        let steps = relative().map(climb).max().unwrap_or(0);
        let folders = working.map(|working| (working.clone(), (0..steps).fold(working, |top, _| top.folder())));
        let first = given.first().and_then(|path| disk::locate(path.as_ref()).ok());
        let first_given = SourceFile::new(first.map_or(".".into(), |file| file.to_string()), "").span(0..0);
        Self { folders, imports: Imports::new(), first_given }
    }

    /// For a span in a file that is remote or built in: the local place that stands in for it, which is its import.
    pub fn stand_in(&self, span: &Span) -> Option<&Span> {
        let name = span.file.name();
        let is_elsewhere = name.starts_with("builtin:") || Location::from_url(name).is_some();
        is_elsewhere.then(|| self.imports.get(name).unwrap_or(&self.first_given))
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
