//! Writes a command's result: buffered, quiet on a closed pipe, and to a file whole or not at all.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use scarpia_project::atomic::{self, buffered};
use scarpia_project::describe;
pub(crate) use scarpia_project::disk::is_descriptor;

use crate::failure::Failure;

/// Writes to the file that `-o` names, or to standard output if there is none or it is `-`.
pub fn write(path: Option<&Path>, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => {
            unless_closed(to_file(path, fill)).map_err(|error| Failure::cannot("write", path.display(), &error))
        }
        None => to_stream(io::stdout(), "standard output", fill),
    }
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

fn to_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Opening standard output by its name fails if it is a socket.
    if atomic::follow_links(path)? == Path::new("/dev/stdout") {
        return buffered(io::stdout(), fill);
    }
    atomic::write(path, fill)
}

pub(crate) fn to_stream(
    stream: impl Write,
    name: &str,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    unless_closed(buffered(stream, fill))
        .map_err(|error| Failure::CannotRun(format!("cannot write to {name}: {}", describe(&error))))
}

/// A reader that has gone, such as `head`, has all that it wanted.
fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
