//! scarpia.lock: the digest of each remote file that a project imports. It holds no credentials.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use percent_encoding::{AsciiSet, utf8_percent_encode};
use scarpia_compiler::{Code, Diagnostic, Location, SourceFile};
use toml::de::DeValue;

use crate::digest::hex_sha256;
use crate::{atomic, disk, toml_file, url};

pub const FILE_NAME: &str = "scarpia.lock";
const VERSION: &str = "1";
/// All that a URL may not hold, and the `?` that starts the hash of a query in a key.
const ESCAPED: &AsciiSet = &url::all_but(b"%!$&'()*+,/:;=@[]");
/// A query parameter whose name holds one of these is taken for a credential, which may change while the file does not.
const CREDENTIAL_WORDS: [&str; 10] =
    ["auth", "credential", "expires", "key", "pass", "secret", "sig", "token", "x-amz-", "x-goog-"];

/// Hexadecimal SHA-256 digests, by [`key`].
pub type Digests = BTreeMap<String, String>;

/// The name of a URL in the lock and the cache. A query can choose the file or hold a secret, so only a hash of it shows.
pub fn key(url: &Location) -> String {
    let whole = url.as_url().unwrap_or_default();
    let is_credential = |name: &str| CREDENTIAL_WORDS.iter().any(|word| name.to_ascii_lowercase().contains(word));
    let parameters = whole.split_once('?').map_or("", |(_, query)| query).split('&');
    let kept: Vec<_> =
        parameters.filter(|it| !it.is_empty() && !is_credential(it.split('=').next().unwrap_or(it))).collect();
    let name = utf8_percent_encode(&url.to_string(), ESCAPED).to_string();
    if kept.is_empty() { name } else { format!("{name}?{}", &hex_sha256(kept.join("&").as_bytes())[..16]) }
}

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

/// Adds entries to the lock as it is now, since another command may have written it meanwhile.
pub fn add(file: &Location, new: Digests) -> io::Result<()> {
    let mut digests = read(file).map_err(|error| io::Error::other(error.message))?;
    digests.extend(new);
    atomic::write(disk::path(file), |out| {
        writeln!(out, "# Written by Scarpia: the digest of each remote import. Keep it under version control.")?;
        writeln!(out, "version = {VERSION}\n\n[files]")?;
        digests
            .iter()
            .try_for_each(|(url, hex)| writeln!(out, "{} = \"sha256:{hex}\"", serde_json::Value::from(url.as_str())))
    })
}
