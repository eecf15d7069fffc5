//! Takes a machine between two requests and gives a save, or the other way round.
//!
//! Each of the two texts starts with a line that has the version and the digest of the rest. In `state`, a line with
//! the machine follows, and then a line for each IR. Invariant: reading any text gives a sound machine or an error.

mod format;
mod read;
mod write;

use scarpia_ir::internal::display::sha256_digest;
use scarpia_ir::{Ir, Text, Value};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use self::read::Reader;
use self::write::Writer;
use super::Machine;
use crate::graph::{Revision, index};
use crate::lines::without_value;
use crate::protocol::Saved;

/// A minor version only adds fields that a reader may skip.
const VERSION: &str = "1.0";

#[derive(Serialize, Deserialize)]
struct Header {
    engine_version: Text,
    digest: Text,
}

#[derive(Serialize, Deserialize)]
struct Secrets {
    /// The digest of the state that names these by their positions.
    state: Text,
    values: Vec<Value>,
}

fn digest(text: &str) -> Text {
    sha256_digest(&Sha256::digest(text))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key of a save is a string")
}

fn parse<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    serde_json::from_str(line).map_err(|error| without_value(&error))
}

/// The text with its header.
pub fn seal_save(content: &str) -> String {
    format!("{}\n{content}", json(&Header { engine_version: VERSION.into(), digest: digest(content) }))
}

/// What follows the header, and its digest.
fn unseal<'t>(text: &'t str, name: &str) -> Result<(&'t str, Text), String> {
    let (header, content) = text.split_once('\n').unwrap_or((text, ""));
    let header: Header = parse(header).map_err(|_| format!("`{name}` does not start as a save does"))?;
    if !header.engine_version.starts_with("1.") {
        let version = header.engine_version.escape_debug();
        return Err(format!("`{name}` has the version {version}, and this engine reads versions 1.x"));
    }
    if header.digest != digest(content) {
        return Err(format!("`{name}` was changed or cut short after it was saved"));
    }
    Ok((content, header.digest))
}

fn revision(line: &str) -> Result<Revision, String> {
    let ir = Ir::from_json(line.as_bytes()).map_err(|error| error.to_string())?;
    match ir.verify().first() {
        Some(finding) => Err(finding.to_string()),
        None => Ok(index(ir)),
    }
}

impl Machine {
    /// No run may be queued. It fails on a value that nests too deep to be read again.
    pub(crate) fn save(&self) -> Result<Saved, String> {
        let mut writer = Writer::default();
        let mut content = json(&writer.machine(self));
        if writer.is_too_deep {
            return Err("a value nests too deep to be saved".to_owned());
        }
        for revision in &writer.revisions {
            content.push('\n');
            content.push_str(&json(revision.ir()));
        }
        let has_secrets = !writer.secrets.is_empty();
        let secrets =
            has_secrets.then(|| seal_save(&json(&Secrets { state: digest(&content), values: writer.secrets })));
        Ok(Saved::new(seal_save(&content), secrets))
    }

    pub(crate) fn restore(saved: &Saved) -> Result<Self, String> {
        let (content, digest) = unseal(&saved.state, "state")?;
        let mut secrets = Vec::new();
        if let Some(text) = &saved.secrets {
            let Secrets { state, values } = parse(unseal(text, "secrets")?.0)?;
            if state != digest {
                return Err("`secrets` belongs to another save".to_owned());
            }
            secrets = values;
        }
        let mut lines = content.split('\n');
        let machine = parse(lines.next().unwrap_or_default())?;
        let revisions = lines.map(revision).collect::<Result<_, _>>()?;
        Reader::new(revisions, secrets).machine(machine)
    }
}
