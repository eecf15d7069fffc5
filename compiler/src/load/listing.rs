//! Looks through a folder: takes its location, and returns its TOSCA files and all that could not be read.

use rayon::prelude::*;
use scarpia_grammar::{Code, Diagnostic, SourceFile, VERSION_KEY, has_types, top_level_value};

use crate::{Location, SourceError, Sources};

/// From this many files on, the thread pool is worth starting.
const MANY_FILES: usize = 17;

#[derive(Default)]
pub struct Listing {
    files: Vec<Listed>,
    /// Files that define types, and state no version.
    pub unversioned: Vec<Location>,
    /// The CSARs, which are not looked into.
    pub packages: Vec<Location>,
    unreadable: Vec<(Location, SourceError)>,
}

pub struct Listed {
    pub location: Location,
    pub profile: Option<String>,
}

enum Content {
    Tosca { profile: Option<String> },
    UnversionedTypes,
    Other,
}

/// Whether a file says that it is TOSCA, even if it does not parse.
pub fn is_tosca(bytes: &[u8]) -> bool {
    top_level_value(SourceFile::decode("", bytes.to_vec()).0.text(), VERSION_KEY).is_some()
}

fn has_ending(file: &Location, endings: &[&str]) -> bool {
    let name = file.file_name().to_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}

fn is_yaml(file: &Location) -> bool {
    has_ending(file, &[".yaml", ".yml", ".tosca"])
}

fn content_of(bytes: Vec<u8>) -> Content {
    let (source, _) = SourceFile::decode("", bytes);
    let text = source.text();
    match top_level_value(text, VERSION_KEY) {
        Some(_) => Content::Tosca { profile: top_level_value(text, "profile").map(str::to_owned) },
        None if has_types(text) => Content::UnversionedTypes,
        None => Content::Other,
    }
}

impl Listing {
    /// Of a folder, or of one file if the location is a file.
    pub(super) fn of(place: &Location, deep: bool, sources: &dyn Sources) -> Self {
        let contents = sources.contents(place, deep);
        let mut listing = Self { unreadable: contents.unreadable, ..Self::default() };
        let mut files = contents.files;
        files.sort();
        listing.packages = files.iter().filter(|file| has_ending(file, &[".csar"])).cloned().collect();
        files.retain(is_yaml);
        if files.is_empty() && listing.unreadable.is_empty() {
            files.push(place.clone());
        }
        let read = |file: &Location| sources.read(file).map(content_of);
        let results: Vec<_> = if files.len() < MANY_FILES {
            files.iter().map(read).collect()
        } else {
            files.par_iter().map(read).collect()
        };
        for (location, result) in files.into_iter().zip(results) {
            match result {
                Ok(Content::Tosca { profile }) => listing.files.push(Listed { location, profile }),
                Ok(Content::UnversionedTypes) => listing.unversioned.push(location),
                Ok(Content::Other) => {}
                // The place was a folder after all, with no YAML in it.
                Err(_) if !is_yaml(&location) => {}
                Err(error) => listing.unreadable.push((location, error)),
            }
        }
        listing
    }

    /// The TOSCA files, in the order of their paths.
    pub fn iter(&self) -> impl Iterator<Item = &Listed> {
        self.files.iter()
    }

    /// The main file of a profile.
    pub(super) fn profile(&self, name: &str) -> Option<&Location> {
        let matches = self.iter().filter(|listed| listed.profile.as_deref() == Some(name));
        // Every file of a profile may carry its name: the one that imports the others is usually called so.
        matches.map(|listed| &listed.location).min_by_key(|file| !file.file_name().starts_with("profile."))
    }

    /// One for each place that could not be read, since it may hold the `sought` thing.
    pub(super) fn faults(&self, sought: &str) -> impl Iterator<Item = Diagnostic> {
        self.unreadable.iter().map(move |(location, error)| unsearched(location, error, sought))
    }
}

/// Damage to an archive is an error. Any other file may well have nothing to do with the service.
pub(super) fn unsearched(location: &Location, error: &SourceError, sought: &str) -> Diagnostic {
    let span = SourceFile::new(location.to_string(), "").span(0..0);
    let message = format!("cannot look for {sought} here: {}", error.reason());
    let diagnostic = Diagnostic::new(Code::InvalidPackage, span, message);
    if matches!(error, SourceError::Damaged(_)) { diagnostic } else { diagnostic.tolerated(Code::ImportFailed) }
}
