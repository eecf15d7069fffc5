//! Writes a command's result: buffered, quiet on a closed pipe, and to a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::Failure;
use crate::files::disk;

const BUFFER_BYTES: usize = 64 << 10;
const MAX_LINKS: usize = 40;

/// Writes to the file that `-o` names, or to standard output if there is none or it is `-`.
pub fn write(path: Option<&Path>, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => {
            unless_closed(to_file(path, fill)).map_err(|error| Failure::cannot("write", path.display(), &error))
        }
        None => to_stream(io::stdout(), "standard output", fill),
    }
}

/// Fails if writing the file would destroy a template, a package, or one of the command's other sources.
pub fn spare_sources(file: Option<&Path>, sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Failure> {
    let Some(file) = file else { return Ok(()) };
    let what = if disk::holds_service(file) {
        "holds a service"
    } else if sources.into_iter().any(|source| disk::is_same_file(source.as_ref(), file)) {
        "this command reads"
    } else {
        return Ok(());
    };
    Err(Failure::CannotRun(format!("will not write over `{}`, which {what}", file.display())))
}

/// What follows the last dot of the file's name, in lower case.
pub fn ending(file: Option<&Path>) -> String {
    file.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub fn is_yaml(file: Option<&Path>) -> bool {
    matches!(ending(file).as_str(), "yaml" | "yml")
}

/// Writes a text to standard output.
pub fn print(text: &str) -> Result<(), Failure> {
    write(None, |out| out.write_all(text.as_bytes()))
}

pub(crate) fn to_stream(
    stream: impl Write,
    name: &str,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    unless_closed(buffered(stream, fill))
        .map_err(|error| Failure::CannotRun(format!("cannot write to {name}: {}", crate::failure::describe(&error))))
}

/// A reader that has gone, such as `head`, has all that it wanted.
fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

fn buffered(out: impl Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    fill(&mut out)?;
    out.flush()
}

/// Replaces a file in one step, keeping its permissions and any link to it. A device or pipe is written as it is.
pub(crate) fn to_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let target = follow_links(path)?;
    let old = fs::metadata(&target).ok();
    if target == Path::new("/dev/stdout") {
        return buffered(io::stdout(), fill);
    }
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

/// Whether the path stands for something that the process already has open.
pub(crate) fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start))
}

/// Unlike `canonicalize`, it also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path.set_file_name(target),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
