//! Parses the process's arguments, runs the command that they name, and ends the process with its status.

use std::io::{self, Write};

use clap::Parser;

use crate::commands::Cli;
use crate::failure::exit;
use crate::output;
use crate::text::printable;

/// Runs the command line, and ends the process.
pub fn main() -> ! {
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        if !error.use_stderr() {
            // clap's own exit would hide a failure to write the help.
            exit(output::write(None, |_| error.print()));
        }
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
