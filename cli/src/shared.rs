//! The options that every command takes which reads a service.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use clap::{Args, ValueEnum, ValueHint};
use scarpia_compiler::{Code, Location};
use scarpia_grammar::Limit;
use scarpia_project::settings::{Denial, LockMode, Settings, parse_code, parse_denial, parse_limit, parse_url_prefix};

/// Most have a key of the same name in scarpia.toml.
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct Shared {
    /// Give an input a value
    #[arg(long, value_name = "NAME=VALUE", value_parser = input, help_heading = "Inputs")]
    pub input: Vec<(String, String)>,
    /// Read input values from a YAML or JSON map
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    pub inputs: Vec<PathBuf>,
    /// Leave an input open in the IR, even if it has a default
    #[arg(long, value_name = "NAME", help_heading = "Inputs")]
    pub defer: Vec<String>,

    /// Look for profiles here first
    #[arg(long, value_name = "FILE_OR_DIR", help_heading = "Imports")]
    pub profile_path: Vec<PathBuf>,
    /// Look here for a relative import that is found nowhere else
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Imports")]
    pub import_path: Vec<PathBuf>,
    /// Make the types in a tree of files visible with no import
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Imports")]
    pub library: Vec<PathBuf>,
    /// Read the URLs that start with a prefix from a folder
    #[arg(long, value_name = "URL_PREFIX=DIR", value_parser = mapping, help_heading = "Imports")]
    pub map: Vec<(Location, PathBuf)>,
    /// Use only --map and the cache for URLs (also SCARPIA_OFFLINE=1)
    #[arg(long, help_heading = "Imports")]
    pub offline: bool,
    /// Refuse a URL that scarpia.lock does not list
    #[arg(long, help_heading = "Imports")]
    pub locked: bool,
    /// Fetch each URL again, and record its new digest in scarpia.lock
    #[arg(long, conflicts_with_all = ["locked", "offline"], help_heading = "Imports")]
    pub update_lock: bool,

    /// Look here for templates that stand in for nodes with the `substitute` directive
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Composition")]
    pub catalog: Vec<PathBuf>,
    /// Pick the template that stands in for a node
    #[arg(long, value_name = "NODE=FILE", value_parser = substitute, help_heading = "Composition")]
    pub substitute: Vec<(String, PathBuf)>,

    /// Make errors of the departures from the standard that are otherwise tolerated
    #[arg(long, help_heading = "Diagnostics")]
    pub strict: bool,
    /// Leave out the warnings with this code
    #[arg(long, value_name = "CODE", value_parser = parse_code, value_delimiter = ',', help_heading = "Diagnostics")]
    pub allow: Vec<Code>,
    /// Make errors of the warnings with this code, or of all warnings
    #[arg(long, value_name = "CODE|warnings", value_parser = parse_denial, value_delimiter = ',', help_heading = "Diagnostics")]
    pub deny: Vec<Denial>,
    #[command(flatten)]
    pub reporting: Reporting,

    /// Inputs files and compiled IRs that a host program holds, each by the path that stands for it.
    #[arg(skip)]
    pub in_memory: BTreeMap<PathBuf, Arc<[u8]>>,
    /// Where a host program takes what would go to standard error.
    #[arg(skip)]
    pub transcript: Option<Arc<Mutex<Transcript>>>,
}

/// What a command tells its user, kept for a host program.
#[derive(Debug, Default)]
pub struct Transcript {
    /// In the chosen message format.
    pub diagnostics: Vec<u8>,
    /// Trouble that did not stop the command, and has no place in a file.
    pub warnings: Vec<String>,
}

/// The part of the shared options that also applies where nothing is compiled.
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct Reporting {
    /// How to print diagnostics
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t, help_heading = "Diagnostics")]
    pub message_format: MessageFormat,
    /// When to use colour; `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", value_enum, default_value_t, help_heading = "Diagnostics")]
    pub color: Color,
    /// Change a limit on the size of input, such as file-size or diagnostics
    #[arg(long, value_name = "NAME=NUMBER", value_parser = limit, help_heading = "Diagnostics")]
    pub limit: Vec<(Limit, usize)>,
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MessageFormat {
    #[default]
    Human,
    Short,
    Json,
    Sarif,
    Github,
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

impl Color {
    /// Whether to colour what goes to this stream.
    pub fn is_on(self, stream: &impl std::io::IsTerminal) -> bool {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        self == Self::Always || (self == Self::Auto && stream.is_terminal() && !is_refused)
    }
}

impl From<&Shared> for Settings {
    fn from(shared: &Shared) -> Self {
        let lock = if shared.update_lock {
            LockMode::Update
        } else if shared.locked {
            LockMode::Frozen
        } else {
            LockMode::Extend
        };
        Self {
            inputs: shared.input.clone(),
            input_files: shared.inputs.clone(),
            in_memory: shared.in_memory.clone(),
            defer: shared.defer.clone(),
            profile_paths: shared.profile_path.clone(),
            import_paths: shared.import_path.clone(),
            libraries: shared.library.clone(),
            maps: shared.map.clone(),
            offline: shared.offline,
            lock,
            catalogs: shared.catalog.clone(),
            substitutes: shared.substitute.clone(),
            strict: shared.strict,
            allow: shared.allow.clone(),
            deny: shared.deny.clone(),
            limits: shared.reporting.limit.clone(),
        }
    }
}

fn input(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or("write NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn substitute(text: &str) -> Result<(String, PathBuf), String> {
    let (node, file) = input(text).ok().filter(|(_, file)| !file.is_empty()).ok_or("write NODE=FILE")?;
    Ok((node, file.into()))
}

fn mapping(text: &str) -> Result<(Location, PathBuf), String> {
    // A query has `=` signs of its own.
    let parts = if text.contains('?') { text.rsplit_once('=') } else { text.split_once('=') };
    let (prefix, folder) = parts.filter(|(_, folder)| !folder.is_empty()).ok_or("write URL_PREFIX=DIR")?;
    Ok((parse_url_prefix(prefix)?, folder.into()))
}

fn limit(text: &str) -> Result<(Limit, usize), String> {
    let (name, number) = text.split_once('=').ok_or("write NAME=NUMBER")?;
    let number = number.replace('_', "").parse().ok().filter(|number| *number > 0);
    Ok((parse_limit(name)?, number.ok_or("a limit is a whole number above 0")?))
}
