//! Converts between the editor's URIs and the compiler's locations.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use scarpia_compiler::Location;

use crate::lsp::Uri;

const ESCAPED: &AsciiSet = &scarpia_project::url::all_but(b"/");

pub fn on_disk(uri: &Uri) -> Option<Location> {
    Location::from_url(&uri.0).filter(|location| location.as_local().is_some())
}

/// A buffer that has no file gets a place in a folder that does not exist.
pub fn locate(uri: &Uri) -> Location {
    on_disk(uri)
        .unwrap_or_else(|| Location::local(&format!("/(unsaved)/{}", utf8_percent_encode(&uri.0, NON_ALPHANUMERIC))))
}

pub fn of_path(path: &str) -> Uri {
    let path = if cfg!(windows) { path.replace('\\', "/") } else { path.to_owned() };
    // The server of a Windows share is the URI's host.
    let start = if cfg!(windows) && path.starts_with("//") { "file://" } else { "file:///" };
    Uri(format!("{start}{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)))
}

/// Whether a source's name is a path on disk, and not a URL, a built-in file or a file inside an archive.
pub fn is_path(name: &str) -> bool {
    Path::new(name).is_absolute() && (!name.contains("!/") || Path::new(name).exists())
}
