//! `scarpia csar create`: packs a folder, with a TOSCA.meta of its own making where the archive needs one.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueHint};
use scarpia_project::Settings;
use scarpia_project::archive::Format;
use scarpia_project::pack::{self, Folder};

use crate::failure::Failure;
use crate::output;
use crate::report::Reporter;
use crate::shared::Reporting;

/// Work with CSARs, TOSCA's packages
#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Create(Create),
}

/// Pack a folder as a reproducible CSAR
///
/// The same files always give the same bytes. A TOSCA.meta is added if the folder has none and the archive needs one.
/// The templates are not checked: run `scarpia check` on the result.
#[derive(Args)]
struct Create {
    /// The root of the package
    #[arg(value_hint = ValueHint::DirPath)]
    dir: PathBuf,
    /// The archive to write: a tarball if it ends in .tar, .tar.gz or .tgz, and otherwise a zip
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The main file, relative to DIR, if there is no TOSCA.meta to name it
    #[arg(long, value_name = "PATH")]
    entry: Option<String>,
    /// Accepted as by the other commands: packing never uses the network
    #[arg(long, hide = true)]
    offline: bool,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(Arguments { command: Command::Create(arguments) }: Arguments) -> Result<(), Failure> {
    let Create { dir, output, entry, offline, reporting } = arguments;
    let settings = Settings { offline, limits: reporting.limit.clone(), ..Settings::default() };
    let folder = Folder::open(&dir, settings)?;
    let main_file = folder.main_file(entry.as_deref())?;
    Reporter::new(&reporting, &[&dir]).print_findings(&main_file.findings)?;
    let members = folder.members(&main_file.file.ok_or(Failure::Reported)?, &output)?;
    let format = Format::of_name(&output.to_string_lossy()).unwrap_or(Format::Zip);
    output::write(Some(&output), |out| pack::write(out, format, &members))
}
