//! Notices that files on disk have changed, also under an editor that does not say so.

use std::collections::HashMap;
use std::time::SystemTime;

use scarpia_compiler::Location;

type Stamp = Option<(Option<SystemTime>, u64)>;

#[derive(Default)]
pub struct Watch(HashMap<Location, Stamp>);

fn stamp(location: &Location) -> Stamp {
    std::fs::metadata(location.as_local()?).ok().map(|metadata| (metadata.modified().ok(), metadata.len()))
}

impl Watch {
    /// Remembers how a file or folder is now, or that it is not there, unless it is watched already.
    pub fn add(&mut self, location: &Location) {
        if !self.0.contains_key(location) {
            self.0.insert(location.clone(), stamp(location));
        }
    }

    pub fn has_changed(&self) -> bool {
        self.0.iter().any(|(location, known)| stamp(location) != *known)
    }
}
