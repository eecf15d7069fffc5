//! `scarpia verify`: checks a compiled IR or a snapshot.

use std::path::PathBuf;

use clap::Args;
use scarpia_project::{Settings, service};

use crate::failure::Failure;
use crate::report::Reporter;
use crate::shared::Reporting;

/// Check an IR or a snapshot
///
/// It checks the shape, the digest, the references, the order of the nodes, and the values against their types.
#[derive(Args)]
pub struct Arguments {
    /// An IR or a snapshot, in JSON or YAML
    file: PathBuf,
    /// Accepted as by the other commands: verifying never uses the network
    #[arg(long, hide = true)]
    offline: bool,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(Arguments { file, offline, reporting }: Arguments) -> Result<(), Failure> {
    let settings = Settings { offline, limits: reporting.limit.clone(), ..Settings::default() };
    let findings = service::verify(&file, settings)?;
    Reporter::new(&reporting, &[&file]).print_findings(&findings)
}
