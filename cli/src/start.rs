//! Parses the process's arguments, runs the command that they name, and ends the process with its status.

use std::ffi::OsString;
use std::io::{self, Write};

use clap::FromArgMatches;
use clap::error::{ContextKind, ContextValue};
use scarpia_project::redact::MASK;

use crate::commands::Cli;
use crate::failure::exit;
use crate::text::printable;
use crate::{help, output};

/// Runs the command line, and ends the process.
pub fn main() -> ! {
    main_with(&Vec::from_iter(std::env::args_os()))
}

/// Like [`main`], for a process whose own arguments are those of an interpreter. The first word names the program.
pub fn main_with(words: &[OsString]) -> ! {
    let command = help::command(words.get(1));
    let parsed = command.try_get_matches_from(words).and_then(|mut found| Cli::from_arg_matches_mut(&mut found));
    let cli = parsed.unwrap_or_else(|mut error| {
        if !error.use_stderr() {
            // clap's own exit would hide a failure to write the help.
            exit(output::write(None, |_| error.print()));
        }
        mask_input_value(&mut error, words);
        // clap quotes a bad argument, which may hold credentials or control characters.
        let text = error.to_string();
        let shown: String = text.lines().map(|line| printable(line) + "\n").collect();
        if shown == text {
            error.exit();
        }
        let _ = io::stderr().write_all(shown.as_bytes());
        std::process::exit(error.exit_code())
    });
    exit(cli.run())
}

/// A bad `--input` may hold a secret, and so may a stray word after one, which a space has cut off.
fn mask_input_value(error: &mut clap::Error, words: &[OsString]) {
    let Some(ContextValue::String(argument)) = error.get(ContextKind::InvalidArg) else { return };
    let follows_input = |three: &[OsString]| three[0] == "--input" && three[2] == **argument;
    if argument.starts_with("--input ") {
        if error.get(ContextKind::InvalidValue).is_some_and(|value| !value.to_string().is_empty()) {
            error.insert(ContextKind::InvalidValue, ContextValue::String(MASK.into()));
        }
    } else if !argument.starts_with('-') && words.windows(3).any(follows_input) {
        error.insert(ContextKind::InvalidArg, ContextValue::String(MASK.into()));
    }
}
