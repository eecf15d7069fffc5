//! Writes a file whole or not at all: takes a path and a function that gives the bytes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::disk::is_descriptor;

const BUFFER_BYTES: usize = 64 << 10;
const MAX_LINKS: usize = 40;

/// Fills a stream through a buffer, and flushes it.
pub fn buffered(out: impl Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    fill(&mut out)?;
    out.flush()
}

/// Replaces a file in one step, keeping its permissions and any link to it. A device or pipe is written as it is.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let target = follow_links(path)?;
    let old = fs::metadata(&target).ok();
    if is_descriptor(&target) || old.as_ref().is_some_and(|old| !old.is_file()) {
        return buffered(File::options().append(true).open(&target)?, fill);
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opening it here gives it the usual permissions, and keeps its random name out of an error.
    let temporary = tempfile::Builder::new().prefix(".scarpia-").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    buffered(temporary.as_file(), fill)?;
    temporary.persist(&target).map(drop).map_err(|error| error.error)
}

/// Unlike `canonicalize`, it also follows a link to a file that does not exist yet.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path.set_file_name(target),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_halfway_leaves_the_earlier_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("ir.json");
        fs::write(&file, "earlier").unwrap();
        let result = write(&file, |out| {
            out.write_all(&vec![b' '; 1 << 20])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(result.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read_to_string(&file).unwrap(), "earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
