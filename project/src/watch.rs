//! Notices that files on disk have changed, by polling: takes the files that a result depends on, and tells when one
//! of them is no longer as it was. A folder changes when a file in it comes or goes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use scarpia_compiler::Location;

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// A file's time can lag the clock by this much.
const CLOCK_SLACK: Duration = Duration::from_millis(20);

/// Changes whenever a file does. A file that does not exist has the default.
#[derive(Clone, Copy, Default, PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    fn of(path: &Path) -> Self {
        let Ok(metadata) = fs::metadata(path) else { return Self::default() };
        Self { modified: metadata.modified().ok(), created: metadata.created().ok(), length: metadata.len() }
    }
}

/// Files and folders, each as it was when it was read.
#[derive(Default)]
pub struct Watch {
    stamps: HashMap<PathBuf, Stamp>,
}

impl Watch {
    /// Like [`Self::add_path`]. What is not on disk is passed over.
    pub fn add(&mut self, location: &Location) {
        if let Some(path) = location.as_local() {
            self.add_path(Path::new(path));
        }
    }

    /// Remembers how a file or folder is now, or that it is not there, unless it is watched already.
    pub fn add_path(&mut self, path: &Path) {
        if !self.stamps.contains_key(path) {
            self.stamps.insert(path.to_owned(), Stamp::of(path));
        }
    }

    /// Takes all watched files as they are now. Call it just before reading them again, and pass the time that it
    /// returns to [`Self::add_read_since`].
    pub fn refresh(&mut self) -> SystemTime {
        let started = SystemTime::now();
        self.stamps = self.look();
        started
    }

    /// Adds files that have been read already. One that was written since `started` counts as changed, since the
    /// reader may have seen it either way.
    pub fn add_read_since(&mut self, started: SystemTime, files: &[Location]) {
        for path in files.iter().filter_map(Location::as_local) {
            self.stamps.entry(path.into()).or_insert_with_key(|path| {
                let stamp = Stamp::of(path);
                let meanwhile = started - CLOCK_SLACK..=SystemTime::now();
                let is_fresh = stamp.modified.is_some_and(|time| meanwhile.contains(&time));
                if is_fresh { Stamp::default() } else { stamp }
            });
        }
    }

    pub fn has_changed(&self) -> bool {
        self.stamps.iter().any(|(path, known)| Stamp::of(path) != *known)
    }

    /// The files and folders that have changed, which from now on count as they are.
    pub fn take_changes(&mut self) -> Vec<PathBuf> {
        let has_changed = |(path, known): (&PathBuf, &mut Stamp)| {
            let now = Stamp::of(path);
            (std::mem::replace(known, now) != now).then(|| path.clone())
        };
        self.stamps.iter_mut().filter_map(has_changed).collect()
    }

    /// Blocks until something has changed and then come to rest. Half of a template can be a valid one, so a file
    /// that is still being written is left alone.
    pub fn wait_for_change(&self) {
        let mut before = self.stamps.clone();
        loop {
            thread::sleep(POLL_INTERVAL);
            let now = self.look();
            if now != self.stamps && now == before {
                return;
            }
            before = now;
        }
    }

    fn look(&self) -> HashMap<PathBuf, Stamp> {
        self.stamps.keys().map(|path| (path.clone(), Stamp::of(path))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn location(path: &Path) -> Location {
        Location::local(path.to_str().unwrap())
    }

    #[test]
    fn a_file_that_comes_changes_or_goes_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.yaml");
        let mut watch = Watch::default();
        watch.add(&location(&file));
        for text in [Some(""), Some("longer"), None] {
            assert!(!watch.has_changed());
            match text {
                Some(text) => fs::write(&file, text).unwrap(),
                None => fs::remove_file(&file).unwrap(),
            }
            // Adding it again must not hide the change.
            watch.add(&location(&file));
            assert!(watch.has_changed(), "{text:?}");
            watch.refresh();
        }
    }

    #[test]
    fn a_file_written_while_it_was_read_counts_as_changed() {
        let folder = tempfile::tempdir().unwrap();
        let old = folder.path().join("old.yaml");
        let fresh = folder.path().join("fresh.yaml");
        let mut watch = Watch::default();
        let started = watch.refresh();

        fs::File::create(&old).unwrap().set_modified(started - Duration::from_secs(60)).unwrap();
        watch.add_read_since(started, &[location(&old)]);
        assert!(!watch.has_changed());

        fs::File::create(&fresh).unwrap().set_modified(started).unwrap();
        watch.add_read_since(started, &[location(&fresh)]);
        assert!(watch.has_changed());
        watch.wait_for_change();
    }
}
