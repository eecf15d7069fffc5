//! `scarpia upgrade`: rewrites a Simple Profile service as TOSCA 2.0, into a new folder.

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use scarpia_grammar::Dialect;
use scarpia_ir::internal::display::counted;
use scarpia_project::export::{self, NewFile};
use scarpia_project::service::Service;
use scarpia_upgrade::{Request, upgrade};

use crate::failure::Failure;
use crate::output;
use crate::report::{Reporter, printable};
use crate::shared::Shared;

/// Rewrite a Simple Profile 1.x service as TOSCA 2.0
///
/// The service, its local imports and its artifacts go under DIR, with their names, comments and layout. The result is
/// compiled and compared with the original. If a node, value, link or operation differs, nothing is written, unless
/// that is accepted with `--allow changed-graph`. A definition that has to change gets a warning.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, or a CSAR (packed or not)
    path: PathBuf,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: PathBuf,
    /// The dialect of the result
    #[arg(long, value_name = "DIALECT", value_enum, default_value_t)]
    to: Target,
    #[command(flatten)]
    shared: Shared,
}

#[derive(ValueEnum, Clone, Copy, Default)]
enum Target {
    #[default]
    #[value(name = "tosca_2_0")]
    Tosca,
    #[value(name = "scarpia_1_1")]
    Scarpia,
}

pub fn run(Arguments { path, output, to, shared }: Arguments) -> Result<(), Failure> {
    let service = Service::open(&path, (&shared).into())?;
    export::require_vacant(&output)?;
    let project = &service.project;
    let found = export::find(&service)?;
    let mut diagnostics = found.diagnostics;
    let mut upgraded = None;
    if let Some(entry) = &found.entry {
        let outcome = upgrade(&Request {
            entry: &entry.file,
            sources: &project.files,
            options: &entry.options(&project.options),
            dialect: match to {
                Target::Tosca => Dialect::Tosca2_0,
                Target::Scarpia => Dialect::Scarpia1_1,
            },
            meta: found.meta.as_ref(),
            members: &found.members,
        });
        diagnostics.extend(outcome.diagnostics);
        upgraded = outcome.upgraded;
    }
    let reporter = Reporter::new(&shared.reporting, &[&path]).with_imports(project.files.imports());
    reporter.print(&diagnostics, &project.options.limits)?;
    let upgraded = upgraded.ok_or(Failure::Reported)?;

    let files = upgraded.files.iter();
    let new = files.clone().map(|it| NewFile { path: &it.path, origin: it.origin.as_ref(), text: it.text.as_deref() });
    export::write(&output, new, &project.files)?;
    let count = counted(files.len() as u64, "file");
    let entry = printable(&output.join(&upgraded.entry).to_string_lossy());
    output::print(&format!("Wrote {count}. The service starts at {entry}\n"))
}
