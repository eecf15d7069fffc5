//! Readies an IR for a playbook: takes one that names scripts by their profile, library or import path, and gives
//! them the paths at which they lie on this machine.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use scarpia_compiler::internal::OutsideFiles;
use scarpia_compiler::{Location, Sources};
use scarpia_ir::{Artifact, Interface, Ir, Map, Text};
use scarpia_project::{Home, Project, disk};

use crate::{Failure, Shared};

/// `service` is what the IR was loaded from, and `package` is where the playbook's paths start.
/// Returns the files that were not found, which keep their names.
pub fn place_files(
    ir: &mut Ir,
    service: &Path,
    package: Option<&str>,
    shared: &Shared,
) -> Result<Vec<String>, Failure> {
    if !ir.manifest.sources.iter().any(|source| OutsideFiles::is_outside(&source.path)) {
        return Ok(Vec::new());
    }
    let project = Project::open(Home::of(&disk::argument(service)?), shared)?;
    let outside = OutsideFiles::new(&project.files, &project.options);
    let path_of = |name: &str| {
        let file = outside.locate(name).filter(|file| project.files.exists(file))?;
        let absolute = file.as_local()?;
        // A relative path still holds when the package and its surroundings move together. A CSAR has none.
        Some(match package.filter(|package| Path::new(package).is_dir()) {
            Some(folder) => Text::from(file.relative_to(&Location::local(folder))),
            None => Text::from(absolute),
        })
    };
    let mut paths: BTreeMap<Text, Option<Text>> = BTreeMap::new();
    let mut place = |artifact: &mut Artifact| {
        // With no digest there is no file to run, and a later plan compares the name.
        if artifact.digest.is_some()
            && OutsideFiles::is_outside(&artifact.file)
            && let Some(path) = paths.entry(artifact.file.clone()).or_insert_with_key(|name| path_of(name))
        {
            artifact.file = path.clone();
        }
    };
    for node in &mut ir.nodes {
        node.artifacts.iter_mut().for_each(|(_, artifact)| place(artifact));
        visit_implementations(&mut node.interfaces, &mut place);
    }
    for relationship in &mut ir.relationships {
        visit_implementations(&mut relationship.interfaces, &mut place);
    }
    Ok(paths.into_iter().filter(|(_, path)| path.is_none()).map(|(name, _)| name.to_string()).collect())
}

fn visit_implementations(interfaces: &mut Map<Interface>, visit: &mut impl FnMut(&mut Artifact)) {
    for (_, interface) in interfaces.iter_mut() {
        for (_, operation) in interface.operations.iter_mut() {
            let Some(implementation) = operation.implementation.as_mut().map(Arc::make_mut) else { continue };
            implementation.primary.iter_mut().chain(&mut implementation.dependencies).for_each(&mut *visit);
        }
    }
}
