//! Turns the arguments of `check` into the things to check, grouped by the scarpia.toml and scarpia.lock over them.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use scarpia_compiler::internal::is_tosca;
use scarpia_compiler::{Location, SourceError, SourceFile, Sources};

use crate::files::archive::Format;
use crate::files::{Files, disk};
use crate::package::{self, META_PATHS};
use crate::project::{Home, Project};
use crate::service::{self, Target};
use crate::{Failure, Shared};

/// How much of a file past the size limit is read, to tell whether it is TOSCA.
const HEAD_BYTES: usize = 64 << 10;

/// What is checked with one set of options.
pub struct Group {
    pub project: Project,
    /// Each is checked.
    pub targets: BTreeSet<Target>,
    /// Files of types that were found in a folder. One that another file imports is checked as part of that file.
    pub type_files: BTreeSet<Location>,
}

enum Found {
    Target(Target),
    Types(Location),
}

pub fn discover(paths: &[PathBuf], shared: &Shared) -> Result<Vec<Group>, Failure> {
    let mut groups = BTreeMap::new();
    for path in paths {
        let location = disk::argument(path)?;
        if path.is_dir() {
            add_folder(path, &location, shared, &mut groups)?;
        } else {
            let group = group(&mut groups, Home::of(&location), shared)?;
            group.targets.insert(service::identify(path, location, &mut group.project)?);
        }
    }
    Ok(groups.into_values().collect())
}

fn group<'g>(groups: &'g mut BTreeMap<Home, Group>, home: Home, shared: &Shared) -> Result<&'g mut Group, Failure> {
    Ok(match groups.entry(home.clone()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(Group {
            project: Project::open(home, shared)?,
            targets: BTreeSet::new(),
            type_files: BTreeSet::new(),
        }),
    })
}

fn add_folder(
    path: &Path,
    folder: &Location,
    shared: &Shared,
    groups: &mut BTreeMap<Home, Group>,
) -> Result<(), Failure> {
    let (files, failures) = disk::walk(disk::path(folder), true);
    if let Some(failure) = failures.into_iter().next() {
        return Err(failure);
    }
    let fallback = package::root_above(folder).unwrap_or_else(|| folder.clone());
    let (mut homes, mut by_home) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
    for file in files {
        let name = file.file_name();
        if package::has_tosca_extension(name) || Format::of_name(name).is_some() || unpacked_root(&file).is_some() {
            let parent = unpacked_root(&file).unwrap_or_else(|| file.folder());
            let home = homes.entry(parent).or_insert_with_key(|parent| Home::find(parent, &fallback));
            by_home.entry(home.clone()).or_default().push(file);
        }
    }
    let mut is_empty = true;
    for (home, files) in by_home {
        let group = group(groups, home, shared)?;
        let sources = &group.project.files;
        let found: Vec<_> = files.into_par_iter().map(|file| examine(file, sources)).collect();
        for found in found {
            let Some(found) = found? else { continue };
            is_empty = false;
            match found {
                Found::Target(target) => group.targets.insert(target),
                Found::Types(file) => group.type_files.insert(file),
            };
        }
    }
    if is_empty {
        Err(Failure::CannotRun(format!("the folder `{}` has no TOSCA file or CSAR", path.display())))
    } else {
        Ok(())
    }
}

/// The folder of which this file is the TOSCA.meta.
fn unpacked_root(file: &Location) -> Option<Location> {
    let path = file.as_local()?;
    META_PATHS.iter().find_map(|end| path.strip_suffix(end).filter(|root| root.ends_with('/'))).map(Location::local)
}

fn examine(file: Location, files: &Files) -> Result<Option<Found>, Failure> {
    if let Some(root) = unpacked_root(&file) {
        return Ok(Some(Found::Target(Target::Package(root))));
    }
    if Format::of_name(file.file_name()).is_some() {
        return Ok(package::is_meant_as_csar(&file, files).then_some(Found::Target(Target::Package(file))));
    }
    let bytes = match files.read(&file) {
        Ok(bytes) => bytes,
        Err(SourceError::Failed(reason)) => return Err(Failure::CannotRun(format!("cannot read `{file}`: {reason}"))),
        Err(_) => files.head(&file, HEAD_BYTES).unwrap_or_default(),
    };
    Ok(is_tosca(&bytes).then(|| match package::has_service(SourceFile::decode("", bytes).0.text()) {
        true => Found::Target(Target::Template(file)),
        false => Found::Types(file),
    }))
}
