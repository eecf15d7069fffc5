//! Names the files that an option brings in from outside the package, and finds them again by those names.
//!
//! Invariant: a name does not depend on where the option's folder lies, so neither does the IR.

use super::Cache;
use crate::{Location, Options, Sources};

const PROFILE: &str = "profile:";
const LIBRARY: &str = "library:";
const IMPORT_PATH: &str = "import-path:";
/// Between the name of an origin and a path from its folder.
const SEPARATOR: &str = "!/";

/// The folder through which a file was found: that of a profile, a library or an import path.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Origin {
    name: String,
    folder: Location,
}

impl Origin {
    pub(super) fn profile(name: &str, main_file: &Location) -> Self {
        Self { name: format!("{PROFILE}{name}"), folder: main_file.folder() }
    }

    pub(super) fn library(index: usize, folder: &Location) -> Self {
        Self { name: format!("{LIBRARY}{}", index + 1), folder: folder.clone() }
    }

    pub(super) fn import_path(index: usize, folder: &Location) -> Self {
        Self { name: format!("{IMPORT_PATH}{}", index + 1), folder: folder.clone() }
    }

    /// The name of a file that is reached from this origin. `None` if no path leads there, as for a URL.
    pub(super) fn name_of(&self, file: &Location) -> Option<String> {
        let is_reachable = self.folder.join("/").is_some_and(|top| file.is_within(&top));
        is_reachable.then(|| format!("{}{SEPARATOR}{}", self.name, file.relative_to(&self.folder)))
    }
}

/// Finds the files that an IR names by their origin.
pub struct OutsideFiles<'a> {
    sources: &'a dyn Sources,
    options: &'a Options,
    cache: Cache,
}

impl<'a> OutsideFiles<'a> {
    pub fn new(sources: &'a dyn Sources, options: &'a Options) -> Self {
        Self { sources, options, cache: Cache::default() }
    }

    /// Whether a path in an IR starts with an origin.
    pub fn is_outside(path: &str) -> bool {
        [PROFILE, LIBRARY, IMPORT_PATH].iter().any(|kind| path.starts_with(kind)) && path.contains(SEPARATOR)
    }

    /// `None` if the options do not give the path's origin.
    pub fn locate(&self, path: &str) -> Option<Location> {
        let (origin, rest) = path.split_once(SEPARATOR)?;
        let numbered = |folders: &[Location], number: &str| {
            let index = number.parse::<usize>().ok()?.checked_sub(1)?;
            folders.get(index).cloned()
        };
        let folder = if let Some(name) = origin.strip_prefix(PROFILE) {
            let main_file = |place| self.cache.list(place, true, self.sources).profile(name).cloned();
            self.options.profile_paths.iter().find_map(main_file)?.folder()
        } else if let Some(number) = origin.strip_prefix(LIBRARY) {
            numbered(&self.options.libraries, number)?
        } else {
            numbered(&self.options.import_paths, origin.strip_prefix(IMPORT_PATH)?)?
        };
        folder.join(rest)
    }
}
