//! What a caller asks for, as plain data, and the parsers of the words that it shares with scarpia.toml.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use scarpia_compiler::{Code, Location};
use scarpia_grammar::{Limit, nearest};

/// The caller's own settings, which win over scarpia.toml. A relative path starts at the working folder.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The names of inputs, each with the text of its value.
    pub inputs: Vec<(String, String)>,
    /// YAML or JSON maps of input values.
    pub input_files: Vec<PathBuf>,
    /// Inputs files and compiled IRs that are not on disk, each by the path that stands for it.
    pub in_memory: BTreeMap<PathBuf, Arc<[u8]>>,
    /// The inputs to leave open, even if they have a default.
    pub defer: Vec<String>,
    /// Where to look for profiles first.
    pub profile_paths: Vec<PathBuf>,
    /// Where to look for a relative import that is found nowhere else.
    pub import_paths: Vec<PathBuf>,
    /// Trees of files whose types are visible with no import.
    pub libraries: Vec<PathBuf>,
    /// URL prefixes, each with the folder that stands in for it.
    pub maps: Vec<(Location, PathBuf)>,
    /// Whether only `maps` and the cache may answer for a URL.
    pub offline: bool,
    pub lock: LockMode,
    /// Where to look for templates that stand in for nodes.
    pub catalogs: Vec<PathBuf>,
    /// The names of nodes, each with the template that stands in for it.
    pub substitutes: Vec<(String, PathBuf)>,
    /// Whether the departures from the standard that are otherwise tolerated are errors.
    pub strict: bool,
    /// The codes whose warnings are left out.
    pub allow: Vec<Code>,
    /// The warnings that are errors.
    pub deny: Vec<Denial>,
    pub limits: Vec<(Limit, usize)>,
}

/// What may happen to scarpia.lock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LockMode {
    /// New URLs are added, unless scarpia.toml says `locked`.
    #[default]
    Extend,
    /// A new URL is an error.
    Frozen,
    /// Each URL is fetched again, and its digest replaced.
    Update,
}

/// What one entry of `deny` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denial {
    Code(Code),
    Warnings,
}

pub fn parse_url_prefix(text: &str) -> Result<Location, String> {
    let prefix = Location::from_url(text).filter(Location::is_remote);
    prefix.ok_or_else(|| "the prefix must be the start of a URL, such as `https://example.com/types/`".into())
}

pub fn parse_code(name: &str) -> Result<Code, String> {
    Code::from_name(name).ok_or_else(|| {
        let hint = match nearest(name, Code::ALL.iter().map(|code| code.name()).chain(["warnings"])) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`scarpia explain` lists them".into(),
        };
        format!("no diagnostic has the code `{name}`; {hint}")
    })
}

pub fn parse_denial(name: &str) -> Result<Denial, String> {
    if name == "warnings" { Ok(Denial::Warnings) } else { parse_code(name).map(Denial::Code) }
}

pub fn parse_limit(name: &str) -> Result<Limit, String> {
    Limit::from_name(name).ok_or_else(|| {
        let names: Vec<_> = Limit::ALL.iter().map(|limit| limit.name()).collect();
        format!("no limit has the name `{name}`; the limits are {}", names.join(", "))
    })
}
