//! The command's `Sources`: the disk, archives read in place, mapped URLs, and the network behind a cache and a lock.

pub mod archive;
mod cache;
pub mod disk;
mod http;
pub mod lock;
pub mod remote;
mod tarball;

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use scarpia_compiler::{Location, SourceError, Sources};
use scarpia_grammar::{Limit, Limits};
use sha2::{Digest, Sha256};

use self::archive::{Archive, ArchiveError, Backing};
pub(crate) use self::cache::cache_folder;
use self::remote::Remote;

/// Archives and downloads are kept for as long as it lives. Files on disk are read again each time.
pub struct Files {
    limits: Limits,
    /// URL prefixes with no final `/`, longest first, and the folder of each.
    maps: Vec<(String, Location)>,
    pub(crate) remote: Remote,
    archives: Memo<Result<Arc<Archive>, ArchiveError>>,
    in_memory: HashMap<Location, Arc<[u8]>>,
    touched: Mutex<BTreeSet<Location>>,
}

impl Files {
    /// Of two equal prefixes, the first wins.
    pub(crate) fn new(limits: Limits, maps: Vec<(Location, Location)>, remote: Remote) -> Self {
        let prefix = |url: Location| url.to_string().trim_end_matches('/').to_owned();
        let mut maps: Vec<_> = maps.into_iter().map(|(url, folder)| (prefix(url), folder)).collect();
        maps.sort_by_key(|(prefix, _)| std::cmp::Reverse(prefix.len()));
        Self { limits, maps, remote, archives: Memo::default(), in_memory: HashMap::new(), touched: Mutex::default() }
    }

    /// Makes these the bytes of a file, whatever is on disk.
    pub fn insert(&mut self, file: Location, bytes: impl Into<Arc<[u8]>>) {
        self.in_memory.insert(file, bytes.into());
    }

    /// Every file and folder on disk that was asked for, whether or not it exists.
    pub fn touched(&self) -> Vec<Location> {
        locked(&self.touched).iter().cloned().collect()
    }

    pub(crate) fn touch<'l>(&self, file: &'l Location) -> &'l std::path::Path {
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

    pub(crate) fn read_up_to(&self, file: &Location, limit: Limit) -> Result<Vec<u8>, SourceError> {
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

    fn mapped(&self, url: &Location) -> Option<Location> {
        let url = url.to_string();
        self.maps.iter().find_map(|(prefix, folder)| {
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
        match folder.as_member() {
            Some((file, path)) => self.archive(file).map_or_else(
                |_| Vec::new(),
                |archive| {
                    let inside = archive.inside(path).filter(|(_, rest)| deep || !rest.contains('/'));
                    inside.filter_map(|(name, _)| file.member(name)).collect()
                },
            ),
            None if folder.as_local().is_some() && self.touch(folder).is_dir() => {
                disk::walk(disk::path(folder), deep).0
            }
            None => Vec::new(),
        }
    }

    fn exists(&self, file: &Location) -> bool {
        match file.as_member() {
            Some((archive, path)) => self.archive(archive).is_ok_and(|archive| archive.has(path)),
            None => self.in_memory.contains_key(file) || (file.as_local().is_some() && self.touch(file).exists()),
        }
    }

    fn sha256(&self, file: &Location) -> Result<[u8; 32], SourceError> {
        match file.as_member() {
            Some((archive, path)) => self.archive(archive)?.sha256(path),
            None => disk::open(self.touch(file)).and_then(sha256).map_err(disk::source_error),
        }
    }
}

/// Does the work for each location once, however many threads ask. The work must not use the thread pool.
struct Memo<V>(Mutex<HashMap<Location, Arc<OnceLock<V>>>>);

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<V: Clone> Memo<V> {
    fn get(&self, key: &Location, work: impl FnOnce() -> V) -> V {
        let cell = locked(&self.0).entry(key.clone()).or_default().clone();
        cell.get_or_init(work).clone()
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reads to the end. The size that the source claims is checked first, and is not trusted.
pub(crate) fn read_within(
    reader: impl Read,
    claimed: u64,
    limit: Limit,
    limits: &Limits,
) -> Result<Vec<u8>, SourceError> {
    let most = limits.get(limit) as u64;
    if claimed > most {
        return Err(SourceError::TooLarge(limit));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(claimed as usize).map_err(|_| SourceError::Failed("it does not fit in memory".into()))?;
    let read = reader.take(most.saturating_add(1)).read_to_end(&mut bytes);
    let length = read.map_err(|error| SourceError::Failed(crate::failure::describe(&error)))?;
    if length as u64 > most { Err(SourceError::TooLarge(limit)) } else { Ok(bytes) }
}

fn sha256(mut reader: impl Read) -> io::Result<[u8; 32]> {
    let (mut hash, mut buffer) = (Sha256::new(), vec![0; 64 << 10]);
    loop {
        match reader.read(&mut buffer) {
            Ok(0) => return Ok(hash.finalize().into()),
            Ok(length) => hash.update(&buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

pub fn hex_sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Escapes all but the characters that are safe anywhere in a URL, and those in `kept`.
pub(crate) fn percent_encode(text: &str, kept: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) || kept.as_bytes().contains(&byte) {
            encoded.push(char::from(byte));
        } else {
            let _ = write!(encoded, "%{byte:02X}");
        }
    }
    encoded
}
