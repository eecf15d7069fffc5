//! Lets the survey's workspace follow the worker's, and tells it what has changed, in the editor or on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, PoisonError};

use scarpia_compiler::Location;

use super::{Buffer, SETTINGS, Workspace, listed_as};
use crate::editor::Editor;

/// What the editor has said so far. The texts are shared, not copied.
pub struct Snapshot {
    pub editor: Editor,
    buffers: BTreeMap<Location, Buffer>,
}

#[derive(Default)]
pub struct Changes {
    /// By their real names.
    pub files: BTreeSet<Location>,
    /// Whether any check may now come out differently, whatever it has read.
    pub is_total: bool,
}

impl Changes {
    fn add(&mut self, file: &Location, real: Location) {
        self.is_total |= [SETTINGS, "scarpia.lock", "TOSCA.meta"].contains(&file.file_name());
        self.files.insert(real);
    }
}

impl Workspace {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { editor: self.editor.clone(), buffers: self.buffers.clone() }
    }

    pub fn follow(&mut self, snapshot: Snapshot) -> Changes {
        let files: BTreeSet<Location> = self.buffers.keys().chain(snapshot.buffers.keys()).cloned().collect();
        let before: Vec<_> = files.iter().map(|file| self.text(file)).collect();
        (self.editor, self.buffers) = (snapshot.editor, snapshot.buffers);
        let mut changes = Changes::default();
        for (file, before) in files.iter().zip(before) {
            // Once it is closed, it counts as it is on disk.
            self.watch(file);
            let now = self.text(file);
            let is_same = match (&before, &now) {
                (Some(before), Some(now)) => {
                    Arc::ptr_eq(&before.source, &now.source) || before.as_str() == now.as_str()
                }
                (before, now) => before.is_none() && now.is_none(),
            };
            if !is_same {
                changes.add(file, self.real(file));
                changes.is_total |= before.as_ref().map(listed_as) != now.as_ref().map(listed_as);
            }
        }
        if changes.is_total {
            self.forget_disk();
        }
        changes
    }

    /// `None` if nothing has changed there since the last call.
    pub fn changes_on_disk(&mut self) -> Option<Changes> {
        let paths: Vec<PathBuf> = self.watch.get_mut().unwrap_or_else(PoisonError::into_inner).take_changes();
        if !self.index.drop_outdated() && paths.is_empty() {
            return None;
        }
        let mut changes = Changes::default();
        for path in paths {
            let file = Location::local(&path.to_string_lossy());
            // The index tells what has come and gone in the editor's own folders.
            changes.is_total |= path.is_dir() && !self.editor.folders.iter().any(|folder| file.is_within(folder));
            if self.buffer(&file).is_none() {
                changes.add(&file, self.real(&file));
            }
        }
        self.forget_disk();
        Some(changes)
    }
}
