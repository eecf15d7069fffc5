//! `scarpia lsp`: runs the language server on standard input and output, with the command line's settings and files.

use std::io::{self, BufReader};
use std::path::PathBuf;

use clap::Args;
use scarpia_compiler::Location;
use scarpia_lsp::Ending;
use scarpia_project::cache_folder;

use crate::Failure;
use crate::lsp_host::{Files, Project};

/// Run the language server, for an editor to talk to on standard input and output
#[derive(Args)]
pub struct Arguments {
    /// Editors add this by themselves, and it changes nothing
    #[arg(long, hide = true)]
    stdio: bool,
}

struct Host;

impl scarpia_lsp::Host for Host {
    fn project(&self, entry: &Location, allows_network: bool) -> scarpia_lsp::Project {
        let Project { options, mut files, errors, .. } = Project::for_entry(entry);
        if !allows_network {
            files.remote.go_offline();
        }
        scarpia_lsp::Project { options, files: Box::new(files), errors }
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        cache_folder()
    }
}

impl scarpia_lsp::Files for Files {
    fn touched(&self) -> Vec<Location> {
        Files::touched(self)
    }
}

pub fn run(_: Arguments) -> Result<(), Failure> {
    match scarpia_lsp::serve(Box::new(Host), BufReader::new(io::stdin()), io::stdout()) {
        Ok(Ending::AfterShutdown) => Ok(()),
        // The protocol asks for status 1 if the editor did not say `shutdown`.
        Ok(Ending::WithoutShutdown) => Err(Failure::Reported),
        Err(error) => Err(Failure::cannot("write", "standard output", &error)),
    }
}
