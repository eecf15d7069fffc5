//! Keeps a folder of generated files up to date: takes the files of this run, and leaves no others of an earlier one.
//!
//! Invariant: it replaces or removes only a regular file that has, near its start, the mark for its own name.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::error::Error;
use crate::{atomic, disk};

/// How far into a file its mark may lie.
const HEAD_BYTES: usize = 1 << 10;

/// `files` are names with no folder, each with its text. `mark` gives the words by which such a file is known again.
/// If one of the names is taken by something else, nothing is written.
pub fn write_folder(folder: &Path, files: &[(&str, &str)], mark: fn(&str) -> String) -> Result<(), Error> {
    for (name, _) in files {
        let path = folder.join(name);
        match is_marked(&path, &mark(name)) {
            Ok(true) => {}
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => return Err(Error::cannot("read", path.display(), &error)),
            Ok(false) => {
                let path = path.display();
                return Err(Error::new(format!(
                    "`{path}` was not written by this command; move it, or name another folder"
                )));
            }
        }
    }
    fs::create_dir_all(folder).map_err(|error| Error::cannot("make the folder", folder.display(), &error))?;
    for (name, text) in files {
        let path = folder.join(name);
        atomic::write(&path, |out| out.write_all(text.as_bytes()))
            .map_err(|error| Error::cannot("write", path.display(), &error))?;
    }
    remove_stale(folder, &files.iter().map(|(name, _)| *name).collect(), mark)
}

fn remove_stale(folder: &Path, current: &BTreeSet<&str>, mark: fn(&str) -> String) -> Result<(), Error> {
    let cannot_list = |error| Error::cannot("list", folder.display(), &error);
    for entry in fs::read_dir(folder).map_err(cannot_list)? {
        let path = entry.map_err(cannot_list)?.path();
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else { continue };
        // A file that cannot be read is someone else's.
        if !current.contains(name) && is_marked(&path, &mark(name)).unwrap_or(false) {
            fs::remove_file(&path).map_err(|error| Error::cannot("remove", path.display(), &error))?;
        }
    }
    Ok(())
}

/// A link is never marked, so that nothing is written through one.
fn is_marked(path: &Path, mark: &str) -> io::Result<bool> {
    if !fs::symlink_metadata(path)?.is_file() {
        return Ok(false);
    }
    Ok(String::from_utf8_lossy(&disk::head(path, HEAD_BYTES)?).contains(mark))
}
