//! Loads the imports of many entry files once: takes entries that import the same files, and gives each its program.
//!
//! Invariant: such a program has the files that the entry would have loaded by itself, under the same numbers.
//! Only the built-in profiles differ. They hold the types that any of the entries mentions.

use std::sync::Arc;

use scarpia_grammar::keynames::Key;
use scarpia_grammar::{Dialect, ToscaFile};

use super::imports::Located;
use super::{Cache, Detail, ENTRY, File, Loader, Origin, Program};
use crate::{Location, Options, Sources};

/// An entry file whose imports are located, and not yet read.
pub struct Head {
    /// It has only that file.
    program: Program,
    pub imports: ImportList,
}

/// Entries for which this is equal are siblings.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ImportList {
    dialect: Dialect,
    imports: Vec<LocatedImport>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct LocatedImport {
    prefix: Option<String>,
    location: Location,
    origin: Option<Origin>,
}

impl Head {
    /// `None` if more than its list of imports decides what the entry loads, or if that list has a fault.
    pub fn load(entry: &Location, sources: &dyn Sources, options: &Options, cache: &Cache) -> Option<Self> {
        let mut loader = Loader::start(entry, sources, options, cache);
        let root = loader.program.files[ENTRY].root()?;
        let dialect = root.dialect()?;
        let guides_imports = root.entry(Key::Profile).is_some() || root.entry(Key::Repositories).is_some();
        if guides_imports || !options.libraries.is_empty() {
            return None;
        }
        let mut imports = Vec::new();
        for (_, position) in loader.list_imports(ENTRY) {
            let Located::At(target) = loader.locate(ENTRY, position, true) else { return None };
            let prefix = loader.program.files[ENTRY].imports[position].prefix.clone();
            imports.push(LocatedImport { prefix, location: target.location, origin: target.origin });
        }
        loader.report_unreadable_catalogs();
        loader.read_inputs();
        let program = loader.program;
        program.diagnostics.is_empty().then_some(Self { program, imports: ImportList { dialect, imports } })
    }

    pub fn location(&self) -> &Location {
        &self.program.files[ENTRY].location
    }

    /// Its whole program, from that of a sibling. `None` if it would have loaded something else.
    pub fn complete(self, shared: &Shared) -> Option<Program> {
        let Self { mut program, .. } = self;
        let first = &shared.program.files[ENTRY];
        let others = &shared.program.files[1..];
        let location = &program.files[ENTRY].location;
        let is_elsewhere = program.root != shared.program.root || location.folder() != first.location.folder();
        // A file has no origin if it lies under the root.
        let is_under_a_root =
            |file: &File| file.location.is_within(&program.root) || file.location.is_within(&shared.program.root);
        let depends_on_place = || shared.depends_on_place || (shared.has_origins && others.iter().any(is_under_a_root));
        if others.iter().any(|file| file.location == *location) || (is_elsewhere && depends_on_place()) {
            return None;
        }

        program.files.extend_from_slice(others);
        // Backwards, so that the first import of a file is the one that reached it.
        for (position, import) in first.imports.iter().enumerate().rev() {
            let own = &mut program.files[ENTRY].imports[position];
            own.target = import.target;
            let span = own.span.clone();
            program.files[import.target?].importer = Some((ENTRY, span));
        }
        program.normative = shared.program.normative;
        program.diagnostics.clone_from(&shared.program.diagnostics);
        Some(program)
    }
}

/// What the first of some siblings has loaded for all of them.
pub struct Shared {
    program: Program,
    /// Whether an import was looked for from the package's root, or from the entry's folder.
    depends_on_place: bool,
    /// Whether a file may have been found through a profile path.
    has_origins: bool,
}

impl Shared {
    /// `None` if an import leads back to the first entry, or if a finding of the loader points into it.
    pub fn load(siblings: &[Head], sources: &dyn Sources, options: &Options, cache: &Cache) -> Option<Self> {
        let mut loader = Loader::start(siblings.first()?.location(), sources, options, cache);
        loader.siblings = siblings[1..].iter().map(|head| head.program.files[ENTRY].parsed.clone()).collect();
        loader.add_imports(Detail::Findings);
        let program = loader.program;

        let entry = program.files[ENTRY].parsed.document.source();
        if !program.is_separable() || program.diagnostics.iter().any(|found| Arc::ptr_eq(&found.span.file, entry)) {
            return None;
        }
        // Any other search from there ends in a diagnostic, whether it finds the file or not.
        let mut paths = program.files[1..].iter().flat_map(|file| &file.imports).map(|import| import.span.text());
        let has_absolute_path =
            paths.any(|path| path.trim_start_matches(['"', '\'', ' ']).starts_with(['/', '\\', '*']));
        let depends_on_place = has_absolute_path || !program.diagnostics.is_empty() || !options.import_paths.is_empty();
        Some(Self { program, depends_on_place, has_origins: !options.profile_paths.is_empty() })
    }

    /// The imports alone, to be declared.
    pub fn imports(&self) -> Program {
        let Program { files, normative, root, omits_locations, .. } = &self.program;
        Program {
            files: files.clone(),
            normative: *normative,
            root: root.clone(),
            inputs: Vec::new(),
            diagnostics: Vec::new(),
            omits_locations: *omits_locations,
        }
    }
}

impl Loader<'_> {
    /// The files whose mentions decide which built-in types are loaded.
    pub(super) fn mentioning_files(&self) -> impl Iterator<Item = &ToscaFile> + Clone {
        let own = self.program.files.iter().filter(|file| !file.location.is_builtin());
        own.map(|file| &file.parsed).chain(&self.siblings).map(Arc::as_ref)
    }
}
