//! The compiler's `Sources`: takes a location, and gives its bytes from the disk, an archive, a mapped folder or the
//! network. It remembers what it asked the disk for, so that a caller can watch those files.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use scarpia_compiler::internal::{Algorithm, Contents};
use scarpia_compiler::{Location, SourceError, Sources, Span};
use scarpia_grammar::{Limit, Limits};

use crate::archive::{Archive, ArchiveError, Backing};
use crate::diagnostics::Imports;
pub use crate::digest::hex_sha256;
use crate::disk::{self, Depth};
use crate::limited::read_within;
use crate::remote::Remote;
use crate::sync::{Memo, locked};

/// Reads the URLs that start with a prefix from a folder.
pub(crate) struct Mapping {
    /// It has no final `/`.
    prefix: String,
    folder: Location,
}

impl Mapping {
    pub fn new(prefix: &Location, folder: Location) -> Self {
        Self { prefix: prefix.to_string().trim_end_matches('/').to_owned(), folder }
    }
}

/// A folder has no digest.
type DigestResult = Result<Option<Vec<u8>>, SourceError>;

/// Archives, downloads and digests are kept for as long as it lives. Files on disk are read again each time.
pub struct Files {
    limits: Limits,
    /// The longest prefix comes first.
    maps: Vec<Mapping>,
    pub remote: Remote,
    archives: Memo<Location, Result<Arc<Archive>, ArchiveError>>,
    digests: Memo<(Location, Algorithm), DigestResult>,
    in_memory: HashMap<Location, Arc<[u8]>>,
    touched: Mutex<BTreeSet<Location>>,
    /// What a service asked for by name. A search also reads files that are no part of it.
    named: Mutex<BTreeSet<Location>>,
    imports: Mutex<Imports>,
}

impl Files {
    /// Of two equal prefixes, the first wins.
    pub(crate) fn new(limits: Limits, mut maps: Vec<Mapping>, remote: Remote) -> Self {
        maps.sort_by_key(|mapping| Reverse(mapping.prefix.len()));
        Self {
            limits,
            maps,
            remote,
            archives: Memo::default(),
            digests: Memo::default(),
            in_memory: HashMap::new(),
            touched: Mutex::default(),
            named: Mutex::default(),
            imports: Mutex::default(),
        }
    }

    /// Makes these the bytes of a file, whatever is on disk.
    pub fn insert(&mut self, file: Location, bytes: impl Into<Arc<[u8]>>) {
        self.in_memory.insert(file, bytes.into());
    }

    /// Every file and folder on disk that was asked for, whether or not it exists.
    pub fn touched(&self) -> Vec<Location> {
        locked(&self.touched).iter().cloned().collect()
    }

    /// Each import, artifact and TOSCA.meta that was asked for, whether or not it exists.
    pub(crate) fn named(&self) -> Vec<Location> {
        locked(&self.named).iter().cloned().collect()
    }

    pub fn imports(&self) -> Imports {
        locked(&self.imports).clone()
    }

    /// For when the text that they point into has changed.
    pub(crate) fn forget_imports(&self) {
        locked(&self.imports).clear();
    }

    pub(crate) fn touch<'l>(&self, file: &'l Location) -> &'l Path {
        locked(&self.touched).insert(file.clone());
        disk::path(file)
    }

    pub(crate) fn archive(&self, file: &Location) -> Result<Arc<Archive>, ArchiveError> {
        self.archives.get(file, || {
            let backing = if file.as_local().is_some() && !self.in_memory.contains_key(file) {
                Backing::Disk(self.touch(file).to_owned())
            } else {
                Backing::Memory(self.read_up_to(file, Limit::ArchiveSize).map_err(ArchiveError::Source)?.into())
            };
            Archive::open(backing, &self.limits).map(Arc::new)
        })
    }

    /// The first bytes of a file on disk, or of one that was inserted.
    pub(crate) fn head(&self, file: &Location, length: usize) -> io::Result<Vec<u8>> {
        match self.in_memory.get(file) {
            Some(bytes) => Ok(bytes[..length.min(bytes.len())].to_vec()),
            None => disk::head(self.touch(file), length),
        }
    }

    /// Like `read`, under another limit than that on the size of a TOSCA file.
    pub fn read_up_to(&self, file: &Location, limit: Limit) -> Result<Vec<u8>, SourceError> {
        if let Some(bytes) = self.in_memory.get(file) {
            read_within(&**bytes, bytes.len() as u64, limit, &self.limits)
        } else if let Some((archive, path)) = file.as_member() {
            self.archive(archive)?.read(path, limit, &self.limits)
        } else if file.as_local().is_some() {
            disk::read(self.touch(file), limit, &self.limits)
        } else if let Some(mapped) = self.mapped(file) {
            self.read_up_to(&mapped, limit).map_err(|error| match error {
                SourceError::NotFound => {
                    SourceError::Failed(format!("it is mapped to `{mapped}`, which does not exist"))
                }
                _ => error,
            })
        } else {
            self.remote.read(file, limit, &self.limits)
        }
    }

    /// The names under which diagnostics know what lies in a file or folder on disk: its path, and URLs that lead there.
    pub(crate) fn names_of(&self, place: &Location) -> Vec<String> {
        let urls = self.maps.iter().filter_map(|Mapping { prefix, folder }| {
            if folder.is_within(place) {
                return Some(prefix.clone());
            }
            place.is_within(folder).then(|| format!("{prefix}/{}", place.relative_to(folder)))
        });
        urls.chain([place.to_string()]).collect()
    }

    /// The local file that `--map` gives for a URL.
    pub(crate) fn mapped(&self, url: &Location) -> Option<Location> {
        let url = url.to_string();
        self.maps.iter().find_map(|Mapping { prefix, folder }| {
            let rest = url.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            // As a `file:` URL its escapes are decoded, and no `..` can climb out of the folder.
            folder.join(Location::from_url(&format!("file://{rest}"))?.as_local()?.trim_start_matches('/'))
        })
    }
}

impl Sources for Files {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        self.read_up_to(file, Limit::FileSize)
    }

    fn list(&self, folder: &Location, deep: bool) -> Vec<Location> {
        self.contents(folder, deep).files
    }

    fn contents(&self, folder: &Location, deep: bool) -> Contents {
        match folder.as_member() {
            Some((file, path)) => match self.archive(file) {
                Ok(archive) => {
                    let inside = archive.inside(path).filter(|(_, rest)| deep || !rest.contains('/'));
                    Contents {
                        files: inside.filter_map(|(name, _)| file.member(name)).collect(),
                        ..Contents::default()
                    }
                }
                Err(error) => Contents { unreadable: vec![(file.clone(), error.into())], ..Contents::default() },
            },
            None if folder.as_local().is_some() && self.touch(folder).is_dir() => {
                disk::walk(folder, if deep { Depth::All } else { Depth::Top })
            }
            None => Contents::default(),
        }
    }

    fn exists(&self, file: &Location) -> bool {
        match file.as_member() {
            // In an archive that cannot be opened it may well exist, and reading it will say what is wrong.
            Some((archive, path)) => self.archive(archive).map_or(true, |archive| archive.has(path)),
            None => {
                locked(&self.named).insert(file.clone());
                self.in_memory.contains_key(file) || (file.as_local().is_some() && disk::may_exist(self.touch(file)))
            }
        }
    }

    fn note_import(&self, file: &Location, import: &Span) {
        locked(&self.named).insert(self.mapped(file).filter(|_| file.is_remote()).unwrap_or_else(|| file.clone()));
        if file.is_remote() || file.is_builtin() {
            let mut imports = locked(&self.imports);
            let first = imports.entry(file.to_string()).or_insert_with(|| import.clone());
            // The first by its place, and not by the order in which threads come.
            if (import.file.name(), import.range.start) < (first.file.name(), first.range.start) {
                first.clone_from(import);
            }
        }
    }

    fn sha256(&self, file: &Location) -> Result<[u8; 32], SourceError> {
        let digest = self.digest(file, Algorithm::Sha256)?.ok_or(SourceError::Failed("it is a folder".into()))?;
        Ok(digest.try_into().expect("a SHA-256 has 32 bytes"))
    }

    fn digest(&self, file: &Location, algorithm: Algorithm) -> DigestResult {
        self.digests.get(&(file.clone(), algorithm), || match file.as_member() {
            Some((archive, path)) => self.archive(archive)?.digest(path, algorithm),
            None if self.touch(file).is_dir() => Ok(None),
            None => {
                let digest = disk::open(disk::path(file)).and_then(|reader| algorithm.digest(reader));
                digest.map(Some).map_err(disk::source_error)
            }
        })
    }
}
