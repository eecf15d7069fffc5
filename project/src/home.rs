//! Finds the scarpia.toml and the scarpia.lock that govern a file or a folder.

use scarpia_compiler::Location;

use crate::remote::lock;
use crate::{config, disk, package};

/// The files that govern an entry file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    pub(crate) config: Option<Location>,
    /// It need not exist yet.
    pub(crate) lock: Location,
}

impl Home {
    /// The home of a file or a folder on disk.
    pub fn of(target: &Location) -> Self {
        let folder = if disk::path(target).is_dir() { target.clone() } else { target.folder() };
        let fallback = package::root_above(&folder).unwrap_or_else(|| folder.clone());
        Self::find(&folder, &fallback)
    }

    /// The home of a file that is in no folder, and so has no scarpia.toml and no lock.
    pub(crate) fn none(file: &Location) -> Self {
        Self { config: None, lock: file.join(lock::FILE_NAME).unwrap_or_else(|| file.clone()) }
    }

    /// The lock is in the nearest folder that has either file, or else in `fallback`.
    pub(crate) fn find(folder: &Location, fallback: &Location) -> Self {
        let config = disk::upwards(folder.clone()).find_map(|folder| existing(&folder, config::FILE_NAME));
        let config_folder = config.as_ref().map(Location::folder);
        let is_home =
            |folder: &Location| config_folder.as_ref() == Some(folder) || existing(folder, lock::FILE_NAME).is_some();
        let home = disk::upwards(folder.clone()).find(is_home).unwrap_or_else(|| fallback.clone());
        Self { config, lock: home.join(lock::FILE_NAME).unwrap_or(home) }
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Location> {
        self.config.iter().chain([&self.lock])
    }
}

/// A link that leads nowhere counts too, so that reading it says what is wrong.
fn existing(folder: &Location, name: &str) -> Option<Location> {
    folder.join(name).filter(|file| disk::path(file).symlink_metadata().is_ok())
}
