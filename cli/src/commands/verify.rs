//! `scarpia verify`: checks a compiled IR or a snapshot.

use std::path::PathBuf;

use clap::Args;
use scarpia_compiler::internal::is_tosca;
use scarpia_compiler::{Code, Diagnostic, Sources};

use crate::project::whole;
use crate::report::Reporter;
use crate::service::{self, Target};
use crate::shared::Reporting;
use crate::{Failure, Shared, compiled};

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

pub fn run(Arguments { file: path, offline, reporting }: Arguments) -> Result<(), Failure> {
    if path.is_dir() {
        return Err(Failure::CannotRun(format!("cannot read `{}`: it is a folder", path.display())));
    }
    let shared = Shared { offline, reporting, ..Shared::default() };
    let (project, target) = service::open(&path, &shared)?;
    let (files, limits) = (&project.files, &project.options.limits);
    let not_compiled = |file, what: &str| {
        let error = Diagnostic::new(Code::InvalidIr, whole(file), format!("this is {what}, not an IR"));
        vec![error.help("`scarpia check` checks it, and `scarpia compile` makes its IR")]
    };
    let diagnostics = match &target {
        _ if !project.errors.is_empty() => project.errors.clone(),
        Target::Package(file) => not_compiled(file, "an archive"),
        Target::Template(file) if files.read(file).is_ok_and(|bytes| is_tosca(&bytes)) => {
            not_compiled(file, "a TOSCA file")
        }
        Target::Template(file) | Target::Compiled(file) => {
            compiled::read(file, files, limits).err().unwrap_or_default()
        }
    };
    Reporter::new(&shared.reporting, &[&path]).print(&diagnostics, limits)
}
