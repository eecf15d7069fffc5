//! In Simple Profile, an imported template may use types that only its importer has.
//! Takes the entry's files, and gives those that such a template may take types from when it is compiled by itself.

use rustc_hash::FxHashSet;
use scarpia_grammar::keynames::{Key, TypeKind};

use crate::Location;
use crate::load::Program;

#[derive(Default)]
pub struct ImporterTypes {
    /// The imported files in Simple Profile.
    imported: FxHashSet<Location>,
    /// The files that declare any type.
    with_types: Vec<Location>,
}

impl ImporterTypes {
    pub fn of(program: &Program) -> Self {
        let mut files = Self::default();
        for file in program.files.iter().filter(|file| !file.location.is_builtin()) {
            let Some(root) = file.root() else { continue };
            if root.is_simple_profile() && file.importer.is_some() {
                files.imported.insert(file.location.clone());
            }
            if TypeKind::ALL.into_iter().any(|kind| root.field(Key::Types(kind)).is_some()) {
                files.with_types.push(file.location.clone());
            }
        }
        files
    }

    pub fn for_template(&self, template: &Location) -> Vec<Location> {
        if !self.imported.contains(template) {
            return Vec::new();
        }
        self.with_types.iter().filter(|file| *file != template).cloned().collect()
    }
}
