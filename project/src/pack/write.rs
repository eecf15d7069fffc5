//! Writes files as a CSAR whose bytes depend only on the files' names, contents and whether they are executable.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::archive::Format;
use crate::names::META_PATHS;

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

/// A member's bytes, with what its header says of them.
struct Stream<'c> {
    reader: Box<dyn Read + 'c>,
    size: u64,
    mode: u32,
}

impl Content {
    fn open(&self) -> io::Result<Stream<'_>> {
        match self {
            Self::Text(text) => Ok(Stream { reader: Box::new(text.as_bytes()), size: text.len() as u64, mode: 0o644 }),
            Self::File(path) => {
                let file = File::open(path)?;
                let metadata = file.metadata()?;
                #[cfg(unix)]
                let is_executable = std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 != 0;
                #[cfg(not(unix))]
                let is_executable = false;
                let mode = if is_executable { 0o755 } else { 0o644 };
                let size = metadata.len();
                // A file that grows meanwhile must not outgrow its header.
                Ok(Stream { reader: Box::new(file.take(size)), size, mode })
            }
        }
    }
}

fn write_zip(out: &mut dyn Write, members: &[(&str, &Content)]) -> io::Result<()> {
    let mut zip = ZipWriter::new(tempfile::spooled_tempfile(SPOOL_BYTES));
    for (name, content) in members {
        let Stream { mut reader, size, mode } = content.open()?;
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
        let Stream { reader, size, mode } = content.open()?;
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
