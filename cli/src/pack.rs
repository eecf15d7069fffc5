//! Writes a folder as a CSAR whose bytes depend only on the files' names, contents and whether they are executable.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use walkdir::{DirEntry, WalkDir};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::Failure;
use crate::files::archive::Format;
use crate::package::META_PATHS;

/// What version control and file managers leave in a folder.
const LEFT_OUT: [&str; 6] = [".git", ".hg", ".svn", ".jj", ".DS_Store", "Thumbs.db"];
/// 1980-01-01, the earliest that a zip can say. Some tools take a tar's time of zero for a fault.
const TIME: u64 = 315_532_800;
/// A zip is built in memory up to this size, since its writer goes back to mend each header.
const SPOOL_BYTES: usize = 32 << 20;

pub enum Content {
    File(PathBuf),
    Text(String),
}

/// By path in the archive.
pub type Members = BTreeMap<String, Content>;

/// The files under a folder, but for the archive itself. A link is packed as what it leads to, which must be inside.
pub fn members(folder: &Path, archive: &Path) -> Result<Members, Failure> {
    let refuse = |path: &Path, reason: &str| Failure::CannotRun(format!("cannot pack `{}`: {reason}", path.display()));
    let real = |path: &Path| fs::canonicalize(path).map_err(|error| Failure::cannot("read", path.display(), &error));
    let (root, archive) = (real(folder)?, real(archive).ok());
    let is_packed = |entry: &DirEntry| entry.depth() == 0 || !LEFT_OUT.iter().any(|name| entry.file_name() == *name);
    let mut members = Members::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_packed) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder);
            error.io_error().map_or(refuse(path, "it is a link to a folder above it"), |it| {
                Failure::cannot("read", path.display(), it)
            })
        })?;
        let (path, target) = (entry.path(), real(entry.path())?);
        if !target.starts_with(&root) {
            return Err(refuse(path, "it is a link that leads out of the folder"));
        }
        if entry.file_type().is_dir() || Some(&target) == archive.as_ref() {
            continue;
        }
        if !entry.file_type().is_file() {
            return Err(refuse(path, "it is not a regular file"));
        }
        File::open(path).map_err(|error| Failure::cannot("read", path.display(), &error))?;
        let parts =
            path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_str().filter(|it| !it.contains('\\')));
        let parts: Option<Vec<_>> = parts.collect();
        let name = parts.ok_or_else(|| refuse(path, "its name is not UTF-8, or has a backslash"))?.join("/");
        members.insert(name, Content::File(target));
    }
    Ok(members)
}

pub fn write(out: &mut dyn Write, format: Format, members: &Members) -> io::Result<()> {
    // TOSCA.meta comes first, for those who read a tarball as a stream.
    let mut members: Vec<_> = members.iter().map(|(name, content)| (name.as_str(), content)).collect();
    members.sort_by_key(|(name, _)| !META_PATHS.contains(name));
    match format {
        Format::Zip => write_zip(out, &members),
        Format::Tar => write_tar(out, &members).map(drop),
        Format::TarGz => write_tar(GzEncoder::new(out, Compression::default()), &members)?.finish().map(drop),
    }
}

impl Content {
    /// Its bytes, size and mode.
    fn open(&self) -> io::Result<(Box<dyn Read + '_>, u64, u32)> {
        match self {
            Self::Text(text) => Ok((Box::new(text.as_bytes()), text.len() as u64, 0o644)),
            Self::File(path) => {
                let file = File::open(path)?;
                let metadata = file.metadata()?;
                #[cfg(unix)]
                let is_executable = std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 != 0;
                #[cfg(not(unix))]
                let is_executable = false;
                Ok((Box::new(file.take(metadata.len())), metadata.len(), if is_executable { 0o755 } else { 0o644 }))
            }
        }
    }
}

fn write_zip(out: &mut dyn Write, members: &[(&str, &Content)]) -> io::Result<()> {
    let mut zip = ZipWriter::new(tempfile::spooled_tempfile(SPOOL_BYTES));
    for (name, content) in members {
        let (mut reader, size, mode) = content.open()?;
        let options = SimpleFileOptions::DEFAULT
            .compression_method(CompressionMethod::Deflated)
            .system(System::Unix)
            .last_modified_time(DateTime::DEFAULT)
            .unix_permissions(mode)
            .large_file(size > u64::from(u32::MAX / 2));
        zip.start_file(name, options)?;
        io::copy(&mut reader, &mut zip)?;
    }
    let mut spool = zip.finish()?;
    spool.rewind()?;
    io::copy(&mut spool, out).map(drop)
}

fn write_tar<W: Write>(out: W, members: &[(&str, &Content)]) -> io::Result<W> {
    let mut tar = tar::Builder::new(out);
    for (name, content) in members {
        let (reader, size, mode) = content.open()?;
        let mut header = tar::Header::new_ustar();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(size);
        header.set_mode(mode);
        header.set_mtime(TIME);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, name, reader)?;
    }
    tar.into_inner()
}
