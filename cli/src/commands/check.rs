//! `scarpia check`: reports every problem in files, CSARs and folders.

use std::path::PathBuf;

use clap::Args;
use scarpia_project::check::Checker;

use super::simulate::check::with_scenarios;
use crate::failure::{Failure, exit};
use crate::report::Reporter;
use crate::shared::Shared;

/// Report every problem in files, CSARs or folders
///
/// It needs no input values. In a folder it finds the TOSCA files and the CSARs, and passes over other YAML. The
/// formats json, sarif and github go to standard output.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, a CSAR, a compiled IR, or a folder
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(Arguments { paths, shared }: Arguments) -> Result<(), Failure> {
    let reporter = Reporter::new(&shared.reporting, &paths).with_stdout();
    match Checker::open(&paths, (&shared).into()) {
        Ok(checker) => exit(reporter.print_findings(&with_scenarios(checker.run(), &paths, &shared))),
        Err(error) => reporter.print_failure(&error.to_string()).and(Err(error.into())),
    }
}
