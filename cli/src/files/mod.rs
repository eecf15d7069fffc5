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
use std::hash::Hash;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use scarpia_compiler::internal::{Algorithm, Contents};
use scarpia_compiler::{Location, SourceError, Sources};
use scarpia_grammar::{Limit, Limits};
use sha2::{Digest, Sha256};

use self::archive::{Archive, ArchiveError, Backing};
pub(crate) use self::cache::cache_folder;
use self::remote::Remote;

/// A folder has no digest.
type DigestResult = Result<Option<Vec<u8>>, SourceError>;

/// Archives, downloads and digests are kept for as long as it lives. Files on disk are read again each time.
pub struct Files {
    limits: Limits,
    /// URL prefixes with no final `/`, longest first, and the folder of each.
    maps: Vec<(String, Location)>,
    pub(crate) remote: Remote,
    archives: Memo<Location, Result<Arc<Archive>, ArchiveError>>,
    digests: Memo<(Location, Algorithm), DigestResult>,
    in_memory: HashMap<Location, Arc<[u8]>>,
    touched: Mutex<BTreeSet<Location>>,
}

impl Files {
    /// Of two equal prefixes, the first wins.
    pub(crate) fn new(limits: Limits, maps: Vec<(Location, Location)>, remote: Remote) -> Self {
        let prefix = |url: Location| url.to_string().trim_end_matches('/').to_owned();
        let mut maps: Vec<_> = maps.into_iter().map(|(url, folder)| (prefix(url), folder)).collect();
        maps.sort_by_key(|(prefix, _)| std::cmp::Reverse(prefix.len()));
        Self {
            limits,
            maps,
            remote,
            archives: Memo::default(),
            digests: Memo::default(),
            in_memory: HashMap::new(),
            touched: Mutex::default(),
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

    /// The local file that `--map` gives for a URL.
    pub(crate) fn mapped(&self, url: &Location) -> Option<Location> {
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
            None if folder.as_local().is_some() && self.touch(folder).is_dir() => disk::walk(folder, deep),
            None => Contents::default(),
        }
    }

    fn exists(&self, file: &Location) -> bool {
        match file.as_member() {
            // In an archive that cannot be opened it may well exist, and reading it will say what is wrong.
            Some((archive, path)) => self.archive(archive).map_or(true, |archive| archive.has(path)),
            None => {
                self.in_memory.contains_key(file) || (file.as_local().is_some() && disk::may_exist(self.touch(file)))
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

/// Does the work for each key once, however many threads ask. The work must not use the thread pool.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    fn get(&self, key: &K, work: impl FnOnce() -> V) -> V {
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
