//! Files on disk. Only regular files are opened, so a pipe or a device cannot make a caller wait.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use scarpia_compiler::internal::Contents;
use scarpia_compiler::{Location, SourceError};
use scarpia_grammar::{Limit, Limits};
use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, describe};
use crate::limited::read_within;
use crate::names::{has_extension, has_tosca_extension};
use crate::sync::locked;

/// The location of a path, which need not exist.
pub fn locate(path: &Path) -> io::Result<Location> {
    // After a symbolic link, only the disk knows where `..` leads.
    let mut after_name = path.components().skip_while(|part| !matches!(part, Component::Normal(_)));
    let climbs = after_name.any(|part| part == Component::ParentDir);
    let absolute = if climbs { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    absolute.to_str().map(Location::local).ok_or_else(|| io::Error::other("its name is not UTF-8"))
}

/// The location of a path that the user gave, which must exist.
pub fn argument(path: &Path) -> Result<Location, Error> {
    fs::metadata(path).and_then(|_| locate(path)).map_err(|error| Error::cannot("read", path.display(), &error))
}

/// The path of a location on disk. Any other gives a path that does not exist.
pub fn path(location: &Location) -> &Path {
    Path::new(location.as_local().unwrap_or_default())
}

/// A folder, and each one above it.
pub fn upwards(folder: Location) -> impl Iterator<Item = Location> {
    std::iter::successors(Some(folder), |folder| Some(folder.folder()).filter(|parent| parent != folder))
}

pub fn open(path: &Path) -> io::Result<File> {
    match fs::metadata(path)? {
        kind if kind.is_file() => File::open(path),
        kind if kind.is_dir() => Err(io::Error::other("it is a folder")),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

pub fn read(path: &Path, limit: Limit, limits: &Limits) -> Result<Vec<u8>, SourceError> {
    let file = open(path).map_err(source_error)?;
    let size = file.metadata().map_err(source_error)?.len();
    read_within(file, size, limit, limits)
}

/// Whether the path stands for something that the process already has open.
pub fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start))
}

/// Reads `/dev/stdin` or the like, up to one byte past `most`. A pipe gives its bytes only once, so they are kept.
pub fn read_descriptor(path: &Path, most: usize) -> io::Result<Arc<[u8]>> {
    static READ: Mutex<BTreeMap<PathBuf, Arc<[u8]>>> = Mutex::new(BTreeMap::new());
    let mut read = locked(&READ);
    if !read.contains_key(path) {
        let stream: Box<dyn Read> =
            if path == Path::new("/dev/stdin") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        stream.take((most as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        read.insert(path.to_owned(), bytes.into());
    }
    Ok(read[path].clone())
}

/// The first bytes of a file.
pub fn head(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length);
    open(path)?.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn source_error(error: io::Error) -> SourceError {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => SourceError::NotFound,
        _ => SourceError::Failed(describe(&error)),
    }
}

/// Also true where permission is lacking to tell, so that the attempt to read it says so.
pub fn may_exist(path: &Path) -> bool {
    path.try_exists().unwrap_or_else(|error| error.kind() == ErrorKind::PermissionDenied)
}

fn is_passed_over(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "node_modules"
}

/// How far a walk goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Only the files in the folder itself.
    Top,
    All,
}

/// The files in a folder, sorted, and what cannot be read. Hidden files and `node_modules` are passed over.
/// A link to a folder is followed unless it leads to one that the walk covers anyway.
pub fn walk(location: &Location, depth: Depth) -> Contents {
    let folder = path(location);
    let mut contents = Contents::default();
    let root = match fs::canonicalize(folder) {
        Ok(root) => root,
        Err(error) => return Contents { unreadable: vec![(location.clone(), source_error(error))], ..contents },
    };
    let mut followed = HashSet::new();
    let is_wanted = |entry: &DirEntry| {
        let is_linked_folder = entry.path_is_symlink() && entry.file_type().is_dir();
        let mut is_new = |real: PathBuf| !real.starts_with(&root) && !root.starts_with(&real) && followed.insert(real);
        entry.depth() == 0
            || (!is_passed_over(entry.file_name())
                && (!is_linked_folder || fs::canonicalize(entry.path()).is_ok_and(&mut is_new)))
    };
    let levels = if depth == Depth::All { usize::MAX } else { 1 };
    let walk = WalkDir::new(folder).follow_links(true).max_depth(levels).sort_by_file_name();
    let locate = |path: &Path| Location::local(&path.to_string_lossy());
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if !entry.file_type().is_file() => {}
            Ok(entry) if entry.path().to_str().is_some() => contents.files.push(locate(entry.path())),
            Ok(entry) if may_hold_tosca(entry.path()) => {
                let error = SourceError::Failed("its name is not UTF-8".into());
                contents.unreadable.push((locate(entry.path()), error));
            }
            Ok(_) => {}
            Err(error) => {
                let place = error.path().unwrap_or(folder).to_owned();
                // An error with no cause is a link to a folder above, which the walk covers anyway.
                let Some(cause) = error.into_io_error() else { continue };
                let is_broken_link = place.is_symlink() && cause.kind() != ErrorKind::PermissionDenied;
                let is_hidden = place != folder && place.file_name().is_some_and(is_passed_over);
                if is_hidden || (is_broken_link && !may_hold_tosca(&place)) {
                    continue;
                }
                let error = if is_broken_link { SourceError::NotFound } else { SourceError::Failed(describe(&cause)) };
                contents.unreadable.push((locate(&place), error));
            }
        }
    }
    contents.files.sort();
    contents
}

fn may_hold_tosca(file: &Path) -> bool {
    let name = file.to_string_lossy();
    has_tosca_extension(&name) || has_extension(&name, "csar")
}
