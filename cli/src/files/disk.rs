//! Files on disk. Only regular files are opened, so a pipe or a device cannot make the command wait.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use scarpia_compiler::{Location, SourceError};
use scarpia_grammar::{Limit, Limits};
use walkdir::{DirEntry, WalkDir};

use super::read_within;
use crate::Failure;
use crate::failure::describe;

/// The location of a path, which need not exist.
pub fn locate(path: &Path) -> io::Result<Location> {
    // After a symbolic link, only the disk knows where `..` leads.
    let mut after_name = path.components().skip_while(|part| !matches!(part, Component::Normal(_)));
    let climbs = after_name.any(|part| part == Component::ParentDir);
    let absolute = if climbs { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    absolute.to_str().map(Location::local).ok_or_else(|| io::Error::other("its name is not UTF-8"))
}

/// The location of a path that the user gave, which must exist.
pub fn argument(path: &Path) -> Result<Location, Failure> {
    fs::metadata(path).and_then(|_| locate(path)).map_err(|error| Failure::cannot("read", path.display(), &error))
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

/// Reads `/dev/stdin` or the like, up to one byte past `most`. A pipe gives its bytes only once, so they are kept.
pub fn read_descriptor(path: &Path, most: usize) -> io::Result<Arc<[u8]>> {
    static READ: Mutex<BTreeMap<PathBuf, Arc<[u8]>>> = Mutex::new(BTreeMap::new());
    let mut read = super::locked(&READ);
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

/// The files in a folder, sorted, and the subfolders that cannot be read. Hidden files and `node_modules` are passed
/// over. A link to a folder is followed unless it leads to one that the walk covers anyway.
pub fn walk(folder: &Path, deep: bool) -> (Vec<Location>, Vec<Failure>) {
    let root = fs::canonicalize(folder).unwrap_or_default();
    let mut followed = HashSet::new();
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        let is_linked_folder = entry.path_is_symlink() && entry.file_type().is_dir();
        let mut is_new = |real: PathBuf| !real.starts_with(&root) && !root.starts_with(&real) && followed.insert(real);
        let is_passed_over = name.starts_with(b".") || name == b"node_modules";
        entry.depth() == 0
            || (!is_passed_over && (!is_linked_folder || fs::canonicalize(entry.path()).is_ok_and(&mut is_new)))
    };
    let walk = WalkDir::new(folder).follow_links(true).max_depth(if deep { usize::MAX } else { 1 }).sort_by_file_name();
    let (mut files, mut failures) = (Vec::new(), Vec::new());
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.extend(entry.path().to_str().map(Location::local)),
            Ok(_) => {}
            // The other errors are links that lead nowhere, or in a circle.
            Err(error) => failures.extend(
                error
                    .path()
                    .zip(error.io_error().filter(|cause| cause.kind() == ErrorKind::PermissionDenied))
                    .map(|(path, cause)| Failure::cannot("read", path.display(), cause)),
            ),
        }
    }
    files.sort();
    (files, failures)
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| a.is_file() && fs::canonicalize(b).is_ok_and(|b| a == b))
}

/// Whether a file is a template or an archive, by its first bytes.
pub fn holds_service(file: &Path) -> bool {
    let head = if file.is_file() { head(file, 64 << 10).unwrap_or_default() } else { Vec::new() };
    super::archive::Format::of_bytes(&head).is_some() || scarpia_compiler::internal::is_tosca(&head)
}
