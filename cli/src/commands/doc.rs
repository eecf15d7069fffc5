//! `scarpia doc`: shows the types of a profile on the terminal, or writes them as pages.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use scarpia_project::redact::redact;
use scarpia_project::{generated, profile};
use scarpia_reference::doc::{Reference, site};

use crate::report::{Reporter, warn_of};
use crate::shared::Shared;
use crate::{Failure, output};

/// Show a type with all that it inherits, or write a profile's reference as pages
///
/// With neither TYPE nor -o, it lists the types, each under its parent.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, a folder, a CSAR, or a built-in profile such as org.oasis-open.simple:2.0 or tosca_simple_yaml_1_3
    path: PathBuf,
    /// A type or a function; where several kinds have the name, write KIND/NAME, such as node/Compute
    #[arg(value_name = "TYPE", conflicts_with = "output")]
    name: Option<String>,
    /// Write searchable pages to this folder, replacing those of an earlier run
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(Arguments { path, name, output, shared }: Arguments) -> Result<(), Failure> {
    let loaded = profile::load(&path, (&shared).into())?;
    let Some(profile) = &loaded.profile else {
        return Reporter::new(&shared.reporting, &[&path]).print_findings(&loaded.findings);
    };
    warn_of(&loaded.findings.lock_errors);
    let reference = Reference::new(profile, &title(&path), redact);
    match (name, output) {
        (Some(name), _) => output::print(&reference.type_text(&name).map_err(Failure::CannotRun)?),
        (None, Some(folder)) => write_pages(&reference, &folder),
        (None, None) => output::print(&reference.hierarchy_text()),
    }
}

/// The name of the file or folder, so that the pages do not tell where it lies.
fn title(path: &Path) -> String {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn write_pages(reference: &Reference<'_>, folder: &Path) -> Result<(), Failure> {
    if folder == Path::new("-") {
        return Err(Failure::CannotRun("the pages are several files, so `-o` must name a folder".into()));
    }
    let files = site::files(reference);
    let files: Vec<(&str, &str)> = files.iter().map(|file| (file.name.as_str(), file.text.as_str())).collect();
    Ok(generated::write_folder(folder, &files, site::mark)?)
}
