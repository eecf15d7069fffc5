//! Reads a zip, tar or tar.gz archive in place. Nothing is ever extracted.
//!
//! Invariant: no more is unpacked than the limits allow, and no name or link in an archive that opens leads outside.

mod tarball;

use std::collections::{BTreeMap, HashSet};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use scarpia_compiler::internal::Algorithm;
use scarpia_compiler::{Location, SourceError};
use scarpia_grammar::{Limit, Limits};
use zip::ZipArchive;
use zip::result::ZipError;

use self::tarball::Tarball;
use crate::disk;
use crate::limited::read_within;
use crate::sync::locked;

/// The most links that one path may go through.
const MAX_LINKS: usize = 40;
const MAX_LINK_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Zip,
    Tar,
    TarGz,
}

impl Format {
    /// How many bytes `of_bytes` needs.
    pub const HEAD_BYTES: usize = 512;

    pub fn of_bytes(head: &[u8]) -> Option<Self> {
        match head {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            [0x1F, 0x8B, ..] => Some(Self::TarGz),
            _ => matches!(head.get(257..265), Some(b"ustar\x0000" | b"ustar  \0")).then_some(Self::Tar),
        }
    }

    pub fn of_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let ends = [
            (".csar", Self::Zip),
            (".zip", Self::Zip),
            (".tar", Self::Tar),
            (".tar.gz", Self::TarGz),
            (".tgz", Self::TarGz),
        ];
        ends.into_iter().find(|(end, _)| name.ends_with(end)).map(|(_, format)| format)
    }
}

#[derive(Clone, Debug)]
pub enum ArchiveError {
    /// Its bytes cannot be had, or it is past a limit.
    Source(SourceError),
    /// What is wrong with its bytes.
    Invalid(String),
}

impl ArchiveError {
    fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Invalid(format!("the archive is damaged or cut off ({cause})"))
    }
}

impl From<ArchiveError> for SourceError {
    fn from(error: ArchiveError) -> Self {
        match error {
            ArchiveError::Source(error) => error,
            ArchiveError::Invalid(reason) => Self::Damaged(reason),
        }
    }
}

pub trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

/// Where an archive's bytes are.
pub enum Backing {
    Disk(PathBuf),
    Memory(Arc<[u8]>),
}

impl Backing {
    fn open(&self) -> io::Result<Box<dyn Seekable>> {
        Ok(match self {
            Self::Disk(path) => Box::new(BufReader::with_capacity(32 << 10, disk::open(path)?)),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }
}

enum Entry {
    /// Its position in the archive, and its size.
    File(usize, u64),
    /// The path that it stands for, from the root.
    Link(String),
}

/// The names in an archive, gathered within the limits.
struct Index<'l> {
    entries: BTreeMap<String, Entry>,
    count: usize,
    size: u64,
    limits: &'l Limits,
}

impl Index<'_> {
    /// Counts an entry of any kind, with the bytes that listing it unpacks, and gives its path from the root.
    pub fn admit(&mut self, name: &str, size: u64) -> Result<String, ArchiveError> {
        self.count += 1;
        self.size = self.size.saturating_add(size);
        for (limit, used) in [(Limit::ArchiveEntries, self.count as u64), (Limit::ArchiveSize, self.size)] {
            if used > self.limits.get(limit) as u64 {
                return Err(ArchiveError::Source(SourceError::TooLarge(limit)));
            }
        }
        // Some tools write an entry for the root folder.
        if name == "/" {
            return Ok(String::new());
        }
        resolve("", name).ok_or_else(|| ArchiveError::Invalid(format!("the path `{name}` leads out of the archive")))
    }

    pub fn add_file(&mut self, path: String, position: usize, size: u64) -> Option<Entry> {
        self.entries.insert(path, Entry::File(position, size))
    }

    /// The positions of the largest files, without which the rest are within `archive-size`.
    fn oversized(&self) -> HashSet<usize> {
        let file = |entry: &Entry| if let Entry::File(position, size) = *entry { Some((size, position)) } else { None };
        let mut files: Vec<_> = self.entries.values().filter_map(file).collect();
        files.sort_unstable();
        let mut total = 0u64;
        let fits = |(size, _): &(u64, usize)| {
            total = total.saturating_add(*size);
            total <= self.limits.get(Limit::ArchiveSize) as u64
        };
        files.into_iter().skip_while(fits).map(|(_, position)| position).collect()
    }

    /// A symbolic link's target starts at the link's folder, and a hard link's at the root.
    pub fn add_link(&mut self, path: String, target: &str, is_symbolic: bool) -> Result<(), ArchiveError> {
        let folder = path.rsplit_once('/').filter(|_| is_symbolic).map_or("", |(folder, _)| folder);
        let leaves = || ArchiveError::Invalid(format!("the link `{path}` leads out of the archive, to `{target}`"));
        let target = resolve(folder, target).ok_or_else(leaves)?;
        self.entries.insert(path, Entry::Link(target));
        Ok(())
    }
}

/// The path from the root, unless it is absolute or climbs above the root. Some Windows tools write `\` for `/`.
fn resolve(folder: &str, name: &str) -> Option<String> {
    let name = name.replace('\\', "/");
    if name.starts_with('/') || name.get(1..3) == Some(":/") {
        return None;
    }
    let member = Location::local("/").member(&format!("{folder}/{name}"))?;
    member.as_member().map(|(_, path)| path.to_owned())
}

enum Content {
    Zip(Mutex<ZipArchive<Box<dyn Seekable>>>),
    Tar(Tarball),
}

pub struct Archive {
    entries: BTreeMap<String, Entry>,
    content: Content,
    /// The positions of the files that are too large to read. They do no harm while nothing needs them.
    oversized: HashSet<usize>,
}

impl Archive {
    /// Its first bytes decide its format, whatever its name.
    pub fn open(backing: Backing, limits: &Limits) -> Result<Self, ArchiveError> {
        let unreadable = |error| ArchiveError::Source(disk::source_error(error));
        let (mut reader, mut head) = (backing.open().map_err(unreadable)?, Vec::new());
        reader.by_ref().take(Format::HEAD_BYTES as u64).read_to_end(&mut head).map_err(unreadable)?;
        let mut index = Index { entries: BTreeMap::new(), count: 0, size: 0, limits };
        let content = match Format::of_bytes(&head) {
            Some(Format::Zip) => Content::Zip(Mutex::new(open_zip(reader, &mut index)?)),
            Some(format) => Content::Tar(Tarball::open(backing, format, &mut index, limits)?),
            None => return Err(ArchiveError::Invalid("this is not a zip, tar or tar.gz archive".into())),
        };
        Ok(Self { oversized: index.oversized(), entries: index.entries, content })
    }

    /// The files under a folder, in order: each one's path from the root, and from that folder.
    pub fn inside(&self, folder: &str) -> impl Iterator<Item = (&str, &str)> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.entries
            .range(prefix.clone()..)
            .map_while(move |(name, _)| Some((name.as_str(), name.strip_prefix(&prefix)?)))
    }

    /// Whether there is such a file or folder.
    pub fn has(&self, path: &str) -> bool {
        self.follow(path).is_some_and(|path| self.entries.contains_key(&path) || self.inside(&path).next().is_some())
    }

    pub fn read(&self, path: &str, limit: Limit, limits: &Limits) -> Result<Vec<u8>, SourceError> {
        let (position, size) = self.find(path)?;
        self.with_reader(position, size, |reader| read_within(reader, size, limit, limits))
    }

    /// `None` for a folder.
    pub fn digest(&self, path: &str, algorithm: Algorithm) -> Result<Option<Vec<u8>>, SourceError> {
        let (position, size) = match self.find(path) {
            Err(_) if self.has(path) => return Ok(None),
            found => found?,
        };
        let digest = match &self.content {
            Content::Tar(tarball) if algorithm == Algorithm::Sha256 => tarball.sha256(position),
            _ => self.with_reader(position, size, |reader| algorithm.digest(reader).map_err(disk::source_error)),
        };
        digest.map(Some)
    }

    /// The files whose damage shows only when they are read. A tarball is read to its end when it is opened.
    pub fn unverified_files(&self) -> impl Iterator<Item = &str> {
        let is_zip = matches!(self.content, Content::Zip(_));
        let is_readable = |entry: &Entry| matches!(entry, Entry::File(at, _) if !self.oversized.contains(at));
        let files = self.entries.iter().filter(move |(_, entry)| is_zip && is_readable(entry));
        files.map(|(name, _)| name.as_str())
    }

    fn with_reader<T>(
        &self,
        position: usize,
        size: u64,
        consume: impl FnOnce(&mut dyn Read) -> Result<T, SourceError>,
    ) -> Result<T, SourceError> {
        match &self.content {
            Content::Tar(tarball) => tarball.with_reader(position, consume),
            Content::Zip(_) if self.oversized.contains(&position) => Err(SourceError::TooLarge(Limit::ArchiveSize)),
            Content::Zip(zip) => {
                let mut zip = locked(zip);
                // The limits were checked against the size that the entry claims.
                let mut reader = zip.by_index(position).map_err(zip_error)?.take(size.saturating_add(1));
                let result = consume(&mut reader).map_err(|error| match error {
                    SourceError::Failed(cause) => ArchiveError::damaged(cause).into(),
                    _ => error,
                })?;
                if reader.limit() == 1 { Ok(result) } else { Err(ArchiveError::damaged("a size is wrong").into()) }
            }
        }
    }

    fn find(&self, path: &str) -> Result<(usize, u64), SourceError> {
        let path = self.follow(path).ok_or_else(|| SourceError::Failed("its links form a loop".into()))?;
        match self.entries.get(&path) {
            Some(&Entry::File(position, size)) => Ok((position, size)),
            _ if self.has(&path) => Err(SourceError::Failed("it is a folder".into())),
            _ => Err(SourceError::NotFound),
        }
    }

    /// The path with no link left in it.
    fn follow(&self, path: &str) -> Option<String> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let mut ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
            let followed = ends.find_map(|end| match self.entries.get(&path[..end]) {
                Some(Entry::Link(target)) => Some(format!("{target}{}", &path[end..])),
                _ => None,
            });
            match followed {
                Some(followed) => path = followed.trim_start_matches('/').to_owned(),
                None => return Some(path),
            }
        }
        None
    }
}

fn open_zip(reader: Box<dyn Seekable>, index: &mut Index<'_>) -> Result<ZipArchive<Box<dyn Seekable>>, ArchiveError> {
    let mut zip = ZipArchive::new(reader).map_err(zip_error)?;
    let twice =
        || ArchiveError::Invalid("the archive has two files of one name, and tools differ on which counts".into());
    if zip.has_duplicate_names() {
        return Err(twice());
    }
    for position in 0..zip.len() {
        let entry = zip.by_index_data(position).map_err(zip_error)?;
        // Many tools write UTF-8 names without the flag that says so.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => entry.name().map_err(zip_error)?.into_owned(),
        };
        let (size, is_link, is_folder) = (entry.size(), entry.is_symlink(), entry.is_dir());
        let path = index.admit(&name, if is_link { size } else { 0 })?;
        if is_link {
            let mut target = String::new();
            let mut reader = zip.by_index(position).map_err(zip_error)?.take(MAX_LINK_BYTES);
            reader.read_to_string(&mut target).map_err(ArchiveError::damaged)?;
            index.add_link(path, &target, true)?;
        } else if !is_folder && index.add_file(path, position, size).is_some() {
            return Err(twice());
        }
    }
    Ok(zip)
}

fn zip_error(error: ZipError) -> ArchiveError {
    match error {
        ZipError::InvalidArchive(_) | ZipError::Io(_) => ArchiveError::damaged("its list of files cannot be read"),
        _ => ArchiveError::Invalid(format!("a CSAR may use only deflate or no compression, and no password ({error})")),
    }
}
