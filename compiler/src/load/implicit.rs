//! Adds the files that nothing imports: those of libraries, and the normative types of Simple Profile.
//! Of both, only what the service mentions is loaded.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::{Dialect, Limits, ToscaFile};
use scarpia_stdlib::{SimpleVersion, Standing};

use super::listing::unsearched;
use super::{ENTRY, File, Loader, Origin};
use crate::Location;

pub fn simple_version(dialect: Dialect) -> Option<SimpleVersion> {
    match dialect {
        Dialect::Simple1_0 => Some(SimpleVersion::V1_0),
        Dialect::Nfv1_0 => Some(SimpleVersion::Nfv),
        Dialect::Simple1_1 => Some(SimpleVersion::V1_1),
        Dialect::Simple1_2 => Some(SimpleVersion::V1_2),
        Dialect::Simple1_3 => Some(SimpleVersion::V1_3),
        Dialect::Tosca2_0 | Dialect::Scarpia1_0 | Dialect::Scarpia1_1 => None,
    }
}

pub(super) fn defined_types(file: &ToscaFile) -> impl Iterator<Item = (TypeKind, &str)> {
    let sections = file.root().into_iter().flat_map(|root| TypeKind::ALL.map(|kind| (kind, root)));
    sections.flat_map(|(kind, root)| root.section(Key::Types(kind)).map(move |(name, _)| (kind, name.text())))
}

struct LibraryFile {
    location: Location,
    parsed: Arc<ToscaFile>,
    origin: Origin,
}

impl Loader<'_> {
    /// One set of normative types serves all files: that of the entry's version, or else of the newest.
    fn normative_version(&self) -> Option<SimpleVersion> {
        let dialect = |file: &File| file.parsed.document.dialect().filter(|dialect| dialect.is_simple_profile());
        let dialects = self.program.files.iter().filter_map(dialect);
        let nfv = dialects.clone().find(|dialect| *dialect == Dialect::Nfv1_0);
        simple_version(nfv.or(dialect(&self.program.files[ENTRY])).or(dialects.max())?)
    }

    /// The files of all libraries. Of two that define one type, the earlier is used.
    fn read_libraries(&mut self) -> Vec<LibraryFile> {
        let mut listed = Vec::new();
        let mut unversioned = Vec::new();
        for (index, folder) in self.options.libraries.iter().enumerate() {
            let listing = self.cache.list(folder, true, self.sources);
            self.program.diagnostics.extend(listing.faults("types"));
            let origin = Origin::library(index, folder);
            listed.extend(listing.iter().map(|file| (file.location.clone(), origin.clone())));
            unversioned.extend(listing.unversioned.iter().map(|file| (file.clone(), origin.clone())));
        }
        listed.append(&mut unversioned);
        let dialect = self.program.files[ENTRY].parsed.document.dialect();
        let parse = |(location, _): &(Location, Origin)| {
            self.cache.parse_for(dialect, location, self.sources, &self.options.limits)
        };
        let results: Vec<_> = listed.par_iter().map(parse).collect();
        let mut files = Vec::new();
        for ((location, origin), result) in listed.into_iter().zip(results) {
            match result {
                Ok(parsed) => files.push(LibraryFile { location, parsed, origin }),
                Err(error) => self.program.diagnostics.push(unsearched(&location, &error, "types")),
            }
        }
        files
    }

    pub(super) fn add_extra_files(&mut self) {
        for location in &self.options.extra_files {
            if self.known.contains_key(location) {
                continue;
            }
            match self.cache.parse(location, self.sources, &self.options.limits) {
                Ok(parsed) => _ = self.add(location.clone(), parsed, None, None),
                Err(error) => self.program.diagnostics.push(unsearched(location, &error, "substitutes")),
            }
            self.follow_imports();
        }
    }

    pub(super) fn add_library_files(&mut self) {
        if self.options.libraries.is_empty() {
            return;
        }
        let library = self.read_libraries();
        let mut homes: FxHashMap<(TypeKind, &str), usize> = FxHashMap::default();
        for (position, file) in library.iter().enumerate().rev() {
            homes.extend(defined_types(&file.parsed).map(|name| (name, position)));
        }
        let mut defined: FxHashSet<(TypeKind, String)> = FxHashSet::default();
        let mut scanned = 0;
        while scanned < self.program.files.len() {
            let new = &self.program.files[std::mem::replace(&mut scanned, self.program.files.len())..];
            defined.extend(
                new.iter().flat_map(|file| defined_types(&file.parsed)).map(|(kind, name)| (kind, name.to_owned())),
            );
            let version = self.normative_version();
            let is_normative = |kind: TypeKind, name| {
                version
                    .and_then(|version| version.find(kind.section(), name))
                    .is_some_and(|found| found.standing == Standing::Normative)
            };
            let mentions = new.iter().flat_map(|file| &file.parsed.type_mentions);
            let missing = mentions.filter(|mention| !defined.contains(mention) && !is_normative(mention.0, &mention.1));
            let mut wanted: Vec<usize> =
                missing.filter_map(|(kind, name)| homes.get(&(*kind, name.as_str())).copied()).collect();
            wanted.sort_unstable();
            for LibraryFile { location, parsed, origin } in wanted.into_iter().map(|position| &library[position]) {
                if !self.known.contains_key(location) {
                    self.add(location.clone(), parsed.clone(), None, Some(origin.clone()));
                }
            }
            self.follow_imports();
        }
        for file in &mut self.program.files {
            file.is_library = self.options.libraries.iter().any(|folder| file.location.is_within(folder));
        }
    }

    pub(super) fn add_normative_types(&mut self) {
        let Some(version) = self.normative_version() else { return };
        let text = self.normative_text(version);
        let location = Location::builtin(version.file_name());
        let parsed = self.cache.parse_bytes(&location, text.into_bytes(), &Limits::default());
        let id = self.add(location, parsed, None, None);
        self.program.files[id].profile = Some("org.oasis-open.simple".to_owned());
        self.program.normative = Some((id, version));
    }

    fn normative_text(&self, version: SimpleVersion) -> String {
        let files = self.mentioning_files().filter(|file| file.root().is_some_and(|root| root.is_simple_profile()));
        // That function names a type inside a value, where the shape check does not look.
        if self.options.loads_all_builtins
            || files.clone().any(|file| file.document.source().text().contains("get_nodes_of_type"))
        {
            version.text()
        } else {
            let mentions =
                files.clone().flat_map(|file| &file.type_mentions).map(|(kind, name)| (kind.section(), name.as_str()));
            let roots = files.flat_map(defined_types).map(|(kind, _)| (kind.section(), "Root"));
            version.text_for(mentions.chain(roots))
        }
    }
}
