//! Internal to Scarpia: the `scarpia` command. Nothing here is API, and all of it changes without notice.
//!
//! A command is one file under `commands/`. It flattens [`Shared`] into its arguments, gets an IR from
//! [`service::load`], writes through [`output`], and returns a [`Failure`] for any exit status but 0.
#![doc(hidden)]

mod commands;
mod compiled;
mod discover;
mod failure;
mod files;
pub mod output;
mod pack;
mod package;
pub mod project;
mod report;
pub mod service;
mod shared;
mod template_schema;

use std::io::{self, Write};

use clap::Parser;

pub use self::commands::Cli;
pub use self::failure::{Failure, exit};
pub use self::shared::Shared;

/// Runs the command line, and ends the process.
pub fn main() -> ! {
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        if !error.use_stderr() {
            // clap's own exit would hide a failure to write the help.
            exit(output::write(None, |_| error.print()));
        }
        // clap quotes a bad argument, which may hold credentials or control characters.
        let text = error.to_string();
        let shown: String = text.lines().map(|line| report::printable(line) + "\n").collect();
        if shown == text {
            error.exit();
        }
        let _ = io::stderr().write_all(shown.as_bytes());
        std::process::exit(error.exit_code())
    });
    exit(cli.run())
}
