//! Guards against a slip in the name of an output: takes that name, and fails if writing there would destroy a source.

use std::fs;
use std::path::Path;

use scarpia_compiler::internal::is_tosca;

use crate::archive::Format;
use crate::disk;
use crate::error::Error;

/// How much of a file is read to tell whether it holds a service.
const HEAD_BYTES: usize = 64 << 10;

/// Fails if the file is a template, a package, or one of the other sources.
pub fn spare_sources(file: &Path, sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Error> {
    let what = if holds_service(file) {
        "holds a service"
    } else if sources.into_iter().any(|source| is_same_file(source.as_ref(), file)) {
        "this command reads"
    } else {
        return Ok(());
    };
    Err(Error::new(format!("will not write over `{}`, which {what}", file.display())))
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| a.is_file() && fs::canonicalize(b).is_ok_and(|b| a == b))
}

fn holds_service(file: &Path) -> bool {
    let head = disk::head(file, HEAD_BYTES).unwrap_or_default();
    Format::of_bytes(&head).is_some() || is_tosca(&head)
}
