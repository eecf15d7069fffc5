//! Writes a file whole or not at all: takes a path and a function that gives the bytes.
//!
//! Invariant: each file that it makes for its own use is gone when the call ends, or when [`abandon`] has run.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use same_file::Handle;

use crate::disk::is_descriptor;
use crate::sync::locked;

/// How the name of each file starts that exists only while another is written.
pub(crate) const TEMPORARY_PREFIX: &str = ".scarpia-";
const BUFFER_BYTES: usize = 64 << 10;
const MAX_LINKS: usize = 40;

/// The temporary files of this process. One is made, renamed or removed only while this is held.
static TEMPORARY: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// What has yet to be done before the first temporary file is made.
static PREPARATION: Mutex<Option<Preparation>> = Mutex::new(None);

type Preparation = fn() -> io::Result<()>;

/// Has `prepare` called before the first temporary file is made. If it fails, so does the write.
pub fn before_first_write(prepare: Preparation) {
    *locked(&PREPARATION) = Some(prepare);
}

fn prepare() -> io::Result<()> {
    let mut pending = locked(&PREPARATION);
    pending.map_or(Ok(()), |prepare| prepare())?;
    *pending = None;
    Ok(())
}

/// Removes all temporary files, and then calls `end`, which is to end the process. No new one is made meanwhile.
pub fn abandon<T>(end: impl FnOnce() -> T) -> T {
    let files = locked(&TEMPORARY);
    for file in files.iter() {
        // The process is ending, and nothing better can be done with a file that stays.
        let _ = fs::remove_file(file);
    }
    end()
}

/// Does the work while no other thread or process does such work in that folder.
///
/// The lock is on a file of its own, since one on a file that is replaced would go with it.
pub(crate) fn exclusively<T>(folder: &Path, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    prepare()?;
    let path = folder.join(format!("{TEMPORARY_PREFIX}lock"));
    let _held = loop {
        let file = File::options().create(true).append(true).read(true).open(&path)?;
        file.lock()?;
        let held = Handle::from_file(file)?;
        // The holder before has removed the file that this one waited for.
        match Handle::from_path(&path) {
            Ok(current) if current == held => break held,
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    };
    locked(&TEMPORARY).insert(path.clone());
    let result = work();
    let mut files = locked(&TEMPORARY);
    files.remove(&path);
    fs::remove_file(&path).and(result)
}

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
    prepare()?;
    let mut files = locked(&TEMPORARY);
    // Opening it here gives it the usual permissions, and keeps its random name out of an error.
    let temporary = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, |path| File::create_new(path))?;
    files.insert(temporary.path().to_owned());
    drop(files);

    let permitted = old.map_or(Ok(()), |old| temporary.as_file().set_permissions(old.permissions()));
    let written = permitted.and_then(|()| buffered(temporary.as_file(), fill));

    let mut files = locked(&TEMPORARY);
    files.remove(temporary.path());
    written.and_then(|()| temporary.persist(&target).map(drop).map_err(|error| error.error))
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
    fn exclusive_work_loses_no_update_and_leaves_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("count");
        fs::write(&file, "").unwrap();
        let add_one = || {
            let before = fs::read_to_string(&file)?;
            write(&file, |out| write!(out, "{before}."))
        };
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| (0..25).for_each(|_| exclusively(folder.path(), add_one).unwrap()));
            }
        });
        assert_eq!(fs::read_to_string(&file).unwrap().len(), 200);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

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
