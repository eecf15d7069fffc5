//! Puts a service into a new folder: takes a path to find its files by, and then the files to write, each copied or
//! with new text.
//!
//! Invariant: the folder appears whole or not at all, and no file that exists is replaced.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use scarpia_compiler::{Diagnostic, Location, Sources};
use scarpia_grammar::Limit;

use crate::atomic::{self, TEMPORARY_PREFIX};
use crate::error::Error;
use crate::pack::{Content, gather};
use crate::package::{self, Entry};
use crate::rewrite::Original;
use crate::service::{Service, Target};
use crate::{Files, disk};

/// Where a service starts, and the files that belong to it though no template names them.
#[derive(Default)]
pub struct Found {
    /// `None` if one of the diagnostics is an error.
    pub entry: Option<Entry>,
    pub meta: Option<Location>,
    /// Every file of the CSAR, if the path names one.
    pub members: Vec<Location>,
    pub diagnostics: Vec<Diagnostic>,
}

/// One file of the new folder.
pub struct NewFile<'f> {
    /// From the folder, with `/` between its parts.
    pub path: &'f str,
    /// The file that it is made from. New text gets its encoding, and a copy its permissions.
    pub origin: Option<&'f Location>,
    /// Without it, the origin is copied.
    pub text: Option<&'f str>,
}

pub fn find(service: &Service) -> Result<Found, Error> {
    let project = &service.project;
    let files = &project.files;
    if !project.errors.is_empty() {
        return Ok(Found { diagnostics: project.errors.clone(), ..Found::default() });
    }
    let (entry, diagnostics) = match &service.target {
        Target::Compiled(file) => return Err(Error::new(format!("`{file}` is a compiled IR, and not a TOSCA file"))),
        Target::Template(file) => (Some(Entry::of_file(file.clone())), Vec::new()),
        Target::Package(package) => package::open(package, files, &project.options.limits),
    };
    let diagnostics = project.judge(diagnostics);
    let entry = entry.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
    let root = entry.as_ref().and_then(|entry| entry.root.as_ref());
    let meta = root.and_then(|root| package::meta_files(root, files).pop());
    let members = match (root, &service.target) {
        (Some(root), Target::Package(_)) => members_of(root, files)?,
        _ => Vec::new(),
    };
    Ok(Found { entry, meta, members, diagnostics })
}

fn members_of(root: &Location, files: &Files) -> Result<Vec<Location>, Error> {
    if root.as_member().is_some() {
        return Ok(files.list(root, true));
    }
    let members = gather(disk::path(root), Path::new(""))?;
    let on_disk = members.iter().filter(|(_, content)| matches!(content, Content::File(_)));
    Ok(on_disk.filter_map(|(name, _)| root.join(name)).collect())
}

/// Fails unless the folder is absent or empty.
pub fn require_vacant(folder: &Path) -> Result<(), Error> {
    match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
        Ok(true) => Ok(()),
        Ok(false) => Err(Error::new(format!("`{}` is not empty; name a new folder", folder.display()))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(Error::cannot("write", folder.display(), &error)),
    }
}

/// Fills a folder beside the wanted one, and then gives it the wanted name.
pub fn write<'f>(folder: &Path, new: impl IntoIterator<Item = NewFile<'f>>, files: &Files) -> Result<(), Error> {
    let cannot_write = |error| Error::cannot("write", folder.display(), &error);
    let target = atomic::follow_links(folder).and_then(std::path::absolute).map_err(cannot_write)?;
    let parent = target.parent().unwrap_or(&target);
    fs::create_dir_all(parent).map_err(cannot_write)?;
    let holder = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(parent).map_err(cannot_write)?;
    // A folder that is made inside it has the usual permissions.
    let draft = holder.path().join("draft");
    for file in new {
        write_file(&draft.join(file.path), &file, files, &folder.join(file.path))?;
    }
    // Only an empty folder can be removed, so a file that has appeared there meanwhile is safe.
    match fs::remove_dir(&target) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(cannot_write(error)),
        _ => fs::rename(&draft, &target).map_err(cannot_write),
    }
}

/// `shown` is what an error calls the file.
fn write_file(path: &Path, file: &NewFile<'_>, files: &Files, shown: &Path) -> Result<(), Error> {
    let cannot_write = |error| Error::cannot("write", shown.display(), &error);
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(cannot_write)?;
    let Some(origin) = file.origin else {
        return fs::write(path, file.text.unwrap_or_default()).map_err(cannot_write);
    };
    if let (Some(source), None) = (origin.as_local(), file.text) {
        return fs::copy(source, path).map(drop).map_err(|error| Error::cannot("copy", origin, &error));
    }
    let mut bytes = files.read_up_to(origin, Limit::ArchiveSize).map_err(|error| Error::unreadable(origin, &error))?;
    if let Some(text) = file.text {
        let original = Original::decode(&origin.to_string(), bytes);
        bytes =
            original.map_err(|error| Error::new(format!("cannot read `{origin}`: {}", error.message)))?.encode(text);
    }
    fs::write(path, bytes).map_err(cannot_write)
}
