//! In Simple Profile, an imported template may lean on types that only its importer has.
//! Takes the entry's files, and gives those that such a template may take types from when it is compiled by itself.

use rustc_hash::FxHashSet;
use scarpia_grammar::keynames::{Key, TypeKind};

use crate::Location;
use crate::load::Program;

#[derive(Default)]
pub struct Lenders {
    borrowers: FxHashSet<Location>,
    with_types: Vec<Location>,
}

impl Lenders {
    pub fn of(program: &Program) -> Self {
        let mut lenders = Self::default();
        for file in program.files.iter().filter(|file| !file.location.is_builtin()) {
            let Some(root) = file.root() else { continue };
            if root.is_simple_profile() && file.importer.is_some() {
                lenders.borrowers.insert(file.location.clone());
            }
            if TypeKind::ALL.into_iter().any(|kind| root.field(Key::Types(kind)).is_some()) {
                lenders.with_types.push(file.location.clone());
            }
        }
        lenders
    }

    pub fn for_template(&self, template: &Location) -> Vec<Location> {
        if !self.borrowers.contains(template) {
            return Vec::new();
        }
        self.with_types.iter().filter(|file| *file != template).cloned().collect()
    }
}
