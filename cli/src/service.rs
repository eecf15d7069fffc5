//! Loads the service that a command is given, under its options, and prints what the user should know of that.

use std::path::{Path, PathBuf};

use scarpia_ir::Ir;
use scarpia_project::service::{Attempt, Service};
use scarpia_project::{Home, Project, disk, overwrite};

use crate::failure::Failure;
use crate::report::{Reporter, warn_of};
use crate::shared::Shared;

/// Gives the IR and prints any warnings, or prints the errors and fails.
pub fn load(path: &Path, shared: &Shared) -> Result<Ir, Failure> {
    let attempt = attempt(path, shared, |_| {})?;
    if !attempt.diagnostics.is_empty() {
        Reporter::new(&shared.reporting, &[path]).print(&attempt.diagnostics, &attempt.limits)?;
    }
    attempt.ir.ok_or(Failure::Reported)
}

/// Like [`load`], but prints no diagnostics. `adjust` may first change the options, or add inputs.
/// It fails only with [`Failure::CannotRun`].
pub fn attempt(path: &Path, shared: &Shared, adjust: impl FnOnce(&mut Project)) -> Result<Attempt, Failure> {
    let mut service = Service::open(path, shared.into())?;
    adjust(&mut service.project);
    let attempt = service.load();
    warn_of(&attempt.lock_error);
    Ok(attempt)
}

/// Fails if writing the file would destroy a service, one of those paths, or a file that sets one of them up.
pub fn spare_sources<'p>(
    file: Option<&Path>,
    paths: impl IntoIterator<Item = &'p PathBuf>,
    shared: &Shared,
) -> Result<(), Failure> {
    let Some(file) = file else { return Ok(()) };
    for path in paths {
        let project = Project::open(Home::of(&disk::argument(path)?), shared)?;
        overwrite::spare_sources(file, project.settings_files().chain([path.as_path()]))?;
    }
    Ok(())
}

/// Fails if the command line gives inputs to a service that is compiled already.
pub fn refuse_inputs(compiled: &Path, shared: &Shared) -> Result<(), Failure> {
    if shared.input.is_empty() && shared.inputs.is_empty() && shared.defer.is_empty() {
        return Ok(());
    }
    Err(Failure::CannotRun(format!("`{}` is compiled already, so its inputs cannot change", compiled.display())))
}
