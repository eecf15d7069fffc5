//! Walks a folder, and gives the files that its archive is to hold, or the first that cannot be packed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::write::{Content, Members};
use crate::atomic::TEMPORARY_PREFIX;
use crate::error::Error;

/// What version control and file managers leave in a folder.
const LEFT_OUT: [&str; 6] = [".git", ".hg", ".svn", ".jj", ".DS_Store", "Thumbs.db"];

/// The files under a folder, but for the archive itself. A link is packed as what it leads to, which must be inside.
pub fn gather(folder: &Path, archive: &Path) -> Result<Members, Error> {
    let root = real_path(folder)?;
    let archive = real_path(archive).ok();
    let is_packed = |entry: &DirEntry| entry.depth() == 0 || !is_left_out(entry);
    let mut members = Members::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_packed) {
        let entry = entry.map_err(|error| walk_error(&error, folder))?;
        let path = entry.path();
        let target = real_path(path)?;
        if !target.starts_with(&root) {
            return Err(refusal(path, "it is a link that leads out of the folder"));
        }
        if entry.file_type().is_dir() || Some(&target) == archive.as_ref() {
            continue;
        }
        if !entry.file_type().is_file() {
            return Err(refusal(path, "it is not a regular file"));
        }
        // Later, while the archive is being written, the error could not name the file.
        File::open(path).map_err(|error| Error::cannot("read", path.display(), &error))?;
        let name =
            member_name(path, folder).ok_or_else(|| refusal(path, "its name is not UTF-8, or has a backslash"))?;
        members.insert(name, Content::File(target));
    }
    Ok(members)
}

/// A run that was killed outright, or that is still going on, may have left a temporary file.
fn is_left_out(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    LEFT_OUT.contains(&&*name) || (name.starts_with(TEMPORARY_PREFIX) && entry.file_type().is_file())
}

fn member_name(path: &Path, folder: &Path) -> Option<String> {
    let relative = path.strip_prefix(folder).unwrap_or(path);
    let parts = relative.iter().map(|part| part.to_str().filter(|part| !part.contains('\\')));
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

fn real_path(path: &Path) -> Result<PathBuf, Error> {
    fs::canonicalize(path).map_err(|error| Error::cannot("read", path.display(), &error))
}

fn walk_error(error: &walkdir::Error, folder: &Path) -> Error {
    let path = error.path().unwrap_or(folder);
    match error.io_error() {
        Some(cause) => Error::cannot("read", path.display(), cause),
        None => refusal(path, "it is a link to a folder above it"),
    }
}

pub fn refusal(path: &Path, reason: &str) -> Error {
    Error::new(format!("cannot pack `{}`: {reason}", path.display()))
}
