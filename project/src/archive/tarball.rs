//! The content of a tar or tar.gz archive, which can be read only from start to end.
//!
//! One pass lists the files and keeps those that may be definitions. Large artifacts take one more pass between them.

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::OnceLock;

use flate2::read::MultiGzDecoder;
use scarpia_compiler::SourceError;
use scarpia_compiler::internal::Algorithm;
use scarpia_grammar::{Limit, Limits};

use super::{ArchiveError, Backing, Format, Index};
use crate::error::describe;
use crate::names::has_tosca_extension;

const BLOCK: u64 = 512;
/// A file up to this size is kept whatever its name.
const SMALL_BYTES: u64 = 256 << 10;
/// The most that is kept of one archive.
const KEPT_BYTES: u64 = 256 << 20;
/// Room for each entry's headers and padding, beyond the limit on the files' sizes.
const HEADER_BYTES: u64 = 2048;

type Stream = tar::Archive<io::Take<Box<dyn Read>>>;

pub struct Tarball {
    backing: Backing,
    format: Format,
    /// The most that is unpacked in one pass.
    most: u64,
    /// By position in the archive.
    kept: HashMap<usize, Vec<u8>>,
    digests: OnceLock<Result<HashMap<usize, Vec<u8>>, ArchiveError>>,
}

impl Tarball {
    pub(super) fn open(
        backing: Backing,
        format: Format,
        index: &mut Index<'_>,
        limits: &Limits,
    ) -> Result<Self, ArchiveError> {
        let headers = HEADER_BYTES.saturating_mul((limits.get(Limit::ArchiveEntries) as u64).saturating_add(16));
        let most = headers.saturating_add(limits.get(Limit::ArchiveSize) as u64);
        let mut tarball = Self { backing, format, most, kept: HashMap::new(), digests: OnceLock::new() };
        let mut stream = tarball.stream()?;
        let listed = tarball.list(&mut stream, index);
        let mut rest = stream.into_inner();
        // Reading on to the end checks gzip's checksum.
        let ended = listed.and_then(|end| match io::copy(&mut rest, &mut io::sink()) {
            Ok(_) if most - rest.limit() >= end + BLOCK => Ok(()),
            Ok(_) => Err(ArchiveError::damaged("it has no end mark")),
            Err(error) => Err(damaged(error)),
        });
        if rest.limit() == 0 {
            return Err(ArchiveError::Source(SourceError::TooLarge(Limit::ArchiveSize)));
        }
        ended.map(|()| tarball)
    }

    fn stream(&self) -> Result<Stream, ArchiveError> {
        let reader = self.backing.open().map_err(damaged)?;
        let reader: Box<dyn Read> =
            if self.format == Format::TarGz { Box::new(MultiGzDecoder::new(reader)) } else { reader };
        Ok(tar::Archive::new(reader.take(self.most)))
    }

    /// Gives the offset at which the last entry ends. Of two files of one name, the later counts, as it does for `tar`.
    fn list(&mut self, stream: &mut Stream, index: &mut Index<'_>) -> Result<u64, ArchiveError> {
        let (mut room, mut end) = (KEPT_BYTES, 0);
        for (position, entry) in stream.entries().map_err(damaged)?.enumerate() {
            let mut entry = entry.map_err(damaged)?;
            let (kind, size) = (entry.header().entry_type(), entry.size());
            let name = if kind.is_pax_global_extensions() { ".".into() } else { entry.path_bytes().into_owned() };
            let path = index.admit(&String::from_utf8_lossy(&name), size)?;
            end = entry.raw_file_position() + if kind.is_gnu_sparse() { 0 } else { size.next_multiple_of(BLOCK) };
            if kind.is_symlink() || kind.is_hard_link() {
                let target = entry.link_name_bytes().unwrap_or_default();
                index.add_link(path, &String::from_utf8_lossy(&target), kind.is_symlink())?;
            } else if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                if size <= room && (size <= SMALL_BYTES || has_tosca_extension(&path)) {
                    let mut bytes = Vec::new();
                    entry.read_to_end(&mut bytes).map_err(damaged)?;
                    self.kept.insert(position, bytes);
                    room -= size;
                }
                index.add_file(path, position, size);
            }
        }
        Ok(end)
    }

    pub fn with_reader<T>(
        &self,
        position: usize,
        consume: impl FnOnce(&mut dyn Read) -> Result<T, SourceError>,
    ) -> Result<T, SourceError> {
        if let Some(bytes) = self.kept.get(&position) {
            return consume(&mut bytes.as_slice());
        }
        let mut stream = self.stream()?;
        let entry = stream.entries().map_err(damaged)?.nth(position).ok_or(SourceError::NotFound)?;
        consume(&mut entry.map_err(damaged)?)
    }

    pub fn sha256(&self, position: usize) -> Result<Vec<u8>, SourceError> {
        if let Some(bytes) = self.kept.get(&position) {
            return Ok(Algorithm::Sha256.digest(bytes.as_slice()).map_err(damaged)?);
        }
        let digests = self.digests.get_or_init(|| {
            let mut stream = self.stream()?;
            let entries = stream.entries().map_err(damaged)?.enumerate().filter(|(at, _)| !self.kept.contains_key(at));
            entries
                .map(|(at, entry)| Ok((at, entry.and_then(|entry| Algorithm::Sha256.digest(entry)).map_err(damaged)?)))
                .collect()
        });
        digests.as_ref().map_err(Clone::clone)?.get(&position).cloned().ok_or(SourceError::NotFound)
    }
}

/// The tar crate quotes a bad header, which is binary, after a colon.
fn damaged(error: io::Error) -> ArchiveError {
    ArchiveError::damaged(describe(&error).split(':').next().unwrap_or_default())
}
