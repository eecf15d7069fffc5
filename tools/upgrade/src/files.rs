//! Decides which files go into the result and under which names, and shows them to the compiler as they will be.

use std::collections::{BTreeMap, BTreeSet};

use scarpia_compiler::internal::survey::{ENTRY, Program};
use scarpia_compiler::internal::{Algorithm, Contents};
use scarpia_compiler::{Location, Options, SourceError, Sources};

const SUPPORT_NAME: &str = "tosca_simple_types";

/// Whether a path can lead from the entry's folder to a file.
pub fn is_near(entry: &Location, file: &Location) -> bool {
    entry.join("/").is_some_and(|top| file.is_within(&top))
}

pub struct Places {
    entry: Location,
    /// The profiles that options name. They are not the service's own.
    profile_paths: Vec<Location>,
    /// The root of the package, or else the entry's folder.
    pub root: Location,
    /// Where the file with Simple Profile's own types goes, if there is one.
    pub support: Location,
}

impl Places {
    pub fn new(program: &Program, sources: &dyn Sources, options: &Options) -> Self {
        let entry = program.files[ENTRY].location.clone();
        let folder = entry.folder();
        let names = (1..).map(|number| match number {
            1 => format!("{SUPPORT_NAME}.yaml"),
            _ => format!("{SUPPORT_NAME}_{number}.yaml"),
        });
        // A folder that claims to hold every name gets an error from the compiler, and no endless search.
        let support = names.take(100).filter_map(|name| folder.join(&name)).find(|file| !sources.exists(file));
        let mut profile_paths = options.profile_paths.clone();
        profile_paths.retain(|place| !entry.is_within(place) && !place.is_within(&program.root));
        Self { support: support.unwrap_or(folder), entry, profile_paths, root: program.root.clone() }
    }

    /// Whether a file goes into the result. A URL stays what it is.
    pub fn is_moved(&self, file: &Location) -> bool {
        is_near(&self.entry, file) && !self.profile_paths.iter().any(|place| file.is_within(place))
    }

    /// The files that an artifact's path may mean: it starts at its file or at the root, and may name a folder.
    pub fn artifact_files(&self, folder: &Location, path: &str, sources: &dyn Sources) -> Vec<Location> {
        let relative = path.trim_start_matches('/');
        if Location::from_url(path).is_some() || relative.is_empty() {
            return Vec::new();
        }
        let beside = folder.join(path).filter(|_| !path.starts_with('/'));
        let mut places = beside.into_iter().chain(self.root.join(relative));
        let Some(place) = places.find(|place| self.is_moved(place) && sources.exists(place)) else { return Vec::new() };
        match sources.digest(&place, Algorithm::Sha256) {
            Ok(None) => sources.list(&place, true),
            _ => vec![place],
        }
    }

    /// The folder that the result stands for: the nearest that holds the root and all these files.
    pub fn base<'l>(&self, files: impl Iterator<Item = &'l Location>) -> Location {
        let mut base = self.root.clone();
        for file in files {
            while !file.is_within(&base) && base.folder() != base {
                base = base.folder();
            }
        }
        base
    }
}

/// The result, in the place of the original. A local file that it lacks is not found, as it will not be in its folder.
pub struct Overlay<'o> {
    pub places: &'o Places,
    pub sources: &'o dyn Sources,
    pub texts: &'o BTreeMap<Location, String>,
    pub copies: &'o BTreeSet<Location>,
    /// They are the caller's, and no part of the service.
    pub input_files: &'o [Location],
}

impl Overlay<'_> {
    fn is_unchanged(&self, file: &Location) -> bool {
        !self.texts.contains_key(file)
            && (!self.places.is_moved(file) || self.copies.contains(file) || self.input_files.contains(file))
    }

    fn files(&self) -> impl Iterator<Item = &Location> {
        self.texts.keys().chain(self.copies.iter().filter(|file| !self.texts.contains_key(file)))
    }
}

impl Sources for Overlay<'_> {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        if self.is_unchanged(file) {
            return self.sources.read(file);
        }
        self.texts.get(file).map(|text| text.clone().into_bytes()).ok_or(SourceError::NotFound)
    }

    fn list(&self, folder: &Location, deep: bool) -> Vec<Location> {
        self.contents(folder, deep).files
    }

    fn contents(&self, folder: &Location, deep: bool) -> Contents {
        if !self.places.is_moved(folder) {
            return self.sources.contents(folder, deep);
        }
        let is_listed =
            |file: &&Location| if deep { *file != folder && file.is_within(folder) } else { file.folder() == *folder };
        let mut files: Vec<Location> = self.files().filter(is_listed).cloned().collect();
        files.sort();
        Contents { files, ..Contents::default() }
    }

    fn exists(&self, file: &Location) -> bool {
        match self.is_unchanged(file) {
            true => self.sources.exists(file),
            false => self.files().any(|inner| inner.is_within(file)),
        }
    }

    fn digest(&self, file: &Location, algorithm: Algorithm) -> Result<Option<Vec<u8>>, SourceError> {
        match self.texts.get(file) {
            _ if self.is_unchanged(file) => self.sources.digest(file, algorithm),
            Some(text) => BTreeMap::from([(file.clone(), text.clone().into_bytes())]).digest(file, algorithm),
            None if self.exists(file) => Ok(None),
            None => Err(SourceError::NotFound),
        }
    }
}
