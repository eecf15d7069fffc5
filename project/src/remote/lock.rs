//! scarpia.lock: the digest of each remote file that a project imports. It holds no credentials.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use scarpia_compiler::{Code, Diagnostic, Location, SourceFile};
use toml::de::DeValue;

use crate::{atomic, disk, toml_file};

pub const FILE_NAME: &str = "scarpia.lock";
const VERSION: &str = "1";

/// Hexadecimal SHA-256 digests, by one of a URL's [keys](super::keys::Keys).
pub type Digests = BTreeMap<String, String>;

/// A lock that does not exist is empty.
pub fn read(file: &Location) -> Result<Digests, Box<Diagnostic>> {
    match toml_file::read(file)? {
        Some(source) => parse(&source),
        None => Ok(Digests::new()),
    }
}

fn parse(source: &Arc<SourceFile>) -> Result<Digests, Box<Diagnostic>> {
    let restore = "restore the file, or delete it to record each digest anew";
    let error = |range, message: &str, help| {
        Box::new(Diagnostic::new(Code::InvalidConfig, source.span(range), message).help(help))
    };
    let table = toml_file::parse(source).map_err(|error| Box::new(error.help(restore)))?;
    match table.get("version") {
        Some(version) if version.get_ref().as_integer().is_some_and(|number| number.as_str() == VERSION) => {}
        Some(version) => {
            return Err(error(version.span(), "this version of scarpia.lock is not known", "use a newer Scarpia"));
        }
        None => return Err(error(0..0, "scarpia.lock has no `version`", restore)),
    }
    let Some(files) = table.get("files") else { return Ok(Digests::new()) };
    let DeValue::Table(entries) = files.get_ref() else {
        return Err(error(files.span(), "`files` must be a table", restore));
    };
    let is_digest = |hex: &&str| hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
    entries
        .iter()
        .map(|(url, digest)| {
            match digest.get_ref().as_str().and_then(|text| text.strip_prefix("sha256:")).filter(is_digest) {
                Some(hex) => Ok((url.get_ref().to_string(), hex.to_ascii_lowercase())),
                None => Err(error(digest.span(), "a digest is `sha256:` and 64 hexadecimal digits", restore)),
            }
        })
        .collect()
}

/// Adds entries to the lock as it is now. `earlier` is how it was when this run read it.
///
/// A line that another run has written meanwhile stays, and it is an error if this run got other bytes.
pub fn add(file: &Location, earlier: &Digests, new: Digests) -> io::Result<()> {
    let target = atomic::follow_links(disk::path(file))?;
    atomic::exclusively(target.parent().unwrap_or(Path::new(".")), || {
        let mut digests = read(file).map_err(|error| io::Error::other(error.message))?;
        let mut conflict = None;
        for (key, digest) in new {
            match digests.get(&key) {
                Some(now) if *now != digest && earlier.get(&key) != Some(now) => conflict = Some(key),
                _ => _ = digests.insert(key, digest),
            }
        }
        write(&target, &digests)?;
        conflict.map_or(Ok(()), |key| Err(io::Error::other(format!("another run has locked other bytes for `{key}`"))))
    })
}

fn write(file: &Path, digests: &Digests) -> io::Result<()> {
    atomic::write(file, |out| {
        writeln!(out, "# Written by Scarpia: the digest of each remote import. Keep it under version control.")?;
        writeln!(out, "version = {VERSION}\n\n[files]")?;
        digests
            .iter()
            .try_for_each(|(url, hex)| writeln!(out, "{} = \"sha256:{hex}\"", serde_json::Value::from(url.as_str())))
    })
}
