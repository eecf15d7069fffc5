//! `scarpia lsp`: runs the language server on standard input and output, with the command line's settings and files.

use std::io::{self, BufReader};

use clap::Args;
use scarpia_lsp::{Ending, OnDisk};

use crate::Failure;

/// Run the language server, for an editor to talk to on standard input and output
#[derive(Args)]
pub struct Arguments {
    /// Editors add this by themselves, and it changes nothing
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: Arguments) -> Result<(), Failure> {
    match scarpia_lsp::serve(Box::new(OnDisk), BufReader::new(io::stdin()), io::stdout()) {
        Ok(Ending::AfterShutdown) => Ok(()),
        // The protocol asks for status 1 if the editor did not say `shutdown`.
        Ok(Ending::WithoutShutdown) => Err(Failure::Reported),
        Err(error) => Err(Failure::cannot("write", "standard output", &error)),
    }
}
