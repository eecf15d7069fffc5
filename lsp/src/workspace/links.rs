//! Symbolic links give one file several names. The compiler keeps them apart, since imports start at the name's folder.
//! The editor has one text for them all, and so each file has one name here: its real one.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use scarpia_compiler::Location;

use super::{Buffer, Workspace};
use crate::{lsp, uri};

#[derive(Default)]
pub struct RealNames(Mutex<HashMap<Location, Location>>);

/// A file that does not exist yet has the real name of its folder before its own.
fn resolve(file: &Location) -> Option<Location> {
    match std::fs::canonicalize(file.as_local()?) {
        Ok(path) => path.to_str().map(Location::local),
        Err(_) => resolve(&Some(file.folder()).filter(|folder| folder != file)?)?.join(file.file_name()),
    }
}

impl RealNames {
    pub fn of(&self, file: &Location) -> Location {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(real) = known.get(file) {
            return real.clone();
        }
        let real = resolve(file).unwrap_or_else(|| file.clone());
        known.insert(file.clone(), real.clone());
        real
    }
}

impl Workspace {
    pub fn real(&self, file: &Location) -> Location {
        self.names.of(file)
    }

    /// The buffer that is open under this name, or else under another name of the file.
    pub fn buffer(&self, file: &Location) -> Option<&Buffer> {
        self.buffers.get(file).or_else(|| {
            let real = self.real(file);
            self.buffers.values().find(|buffer| buffer.real == real)
        })
    }

    /// The editor's own folders may be behind links, and it knows their files by those names.
    pub fn uri_of_file(&self, file: &Location) -> lsp::Uri {
        if let Some(buffer) = self.buffer(file) {
            return buffer.uri.clone();
        }
        let real = self.real(file);
        let mut folders = self.editor.folders.iter().cloned().chain(self.buffers.keys().map(Location::folder));
        let inside = |folder: Location| {
            let real_folder = self.real(&folder);
            real.is_within(&real_folder).then(|| folder.join(&real.relative_to(&real_folder)))?
        };
        uri::of_path(&folders.find_map(inside).as_ref().unwrap_or(&real).to_string())
    }
}
