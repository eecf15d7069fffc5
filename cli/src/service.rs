//! Loads the service that a command is given, under its options, and prints what the user should know of that.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use scarpia_compiler::Diagnostic;
use scarpia_grammar::Limits;
use scarpia_ir::Ir;
use scarpia_project::service::{Attempt, Service, UnusedInput};
use scarpia_project::{Error, Project, overwrite};

use crate::failure::Failure;
use crate::report::{Reporter, warn_of};
use crate::shared::Shared;

/// Gives the IR and prints any warnings, or prints the errors and fails.
pub fn load(path: &Path, shared: &Shared) -> Result<Ir, Failure> {
    load_sparing(None, path, shared)
}

/// Like [`load`], but also fails if writing the output would destroy a file of the service.
pub fn load_sparing(output: Option<&Path>, path: &Path, shared: &Shared) -> Result<Ir, Failure> {
    let attempt = attempt(path, shared, |_| {})?;
    spare_sources(output, path, &attempt)?;
    report(path, shared, attempt)
}

/// Like [`load`], but also fails if the command line gives inputs that a compiled service can no longer take.
pub fn load_with_all_inputs(path: &Path, shared: &Shared) -> Result<Ir, Failure> {
    let attempt = attempt(path, shared, |_| {})?;
    if attempt.was_compiled {
        refuse_inputs(path, shared)?;
    }
    report(path, shared, attempt)
}

/// Like [`report`], for a command that runs the service: it fails if the caller gave an input value that the run would
/// never see. `remedy` says how to give the open input of that name.
pub fn report_for_running(
    path: &Path,
    shared: &Shared,
    mut attempt: Attempt,
    remedy: impl Fn(&str) -> String,
) -> Result<Ir, Failure> {
    if attempt.was_compiled {
        refuse_inputs(path, shared)?;
    }
    let unused_inputs = std::mem::take(&mut attempt.unused_inputs);
    let ir = report(path, shared, attempt)?;
    for UnusedInput { name, is_configured } in unused_inputs {
        let advice = format!("the input `{name}` stays open, so {}", remedy(&name));
        if !is_configured {
            return Err(Failure::CannotRun(advice));
        }
        // Other commands may need that value, and no option takes it away.
        warn([&Error::new(format!("{advice}: the one from scarpia.toml is not used"))], shared);
    }
    Ok(ir)
}

/// The IR of an attempt, once its diagnostics are printed.
pub fn report(path: &Path, shared: &Shared, attempt: Attempt) -> Result<Ir, Failure> {
    if !attempt.diagnostics.is_empty() {
        let reporter = Reporter::new(&shared.reporting, &[path]).with_imports(attempt.imports);
        tell(&reporter, &attempt.diagnostics, &attempt.limits, shared)?;
    }
    attempt.ir.ok_or(Failure::Reported)
}

/// Like [`load`], but prints no diagnostics. `adjust` may first change the options, or add inputs.
/// It fails only with [`Failure::CannotRun`].
pub fn attempt(path: &Path, shared: &Shared, adjust: impl FnOnce(&mut Project)) -> Result<Attempt, Failure> {
    let mut service = Service::open(path, shared.into())?;
    adjust(&mut service.project);
    let attempt = service.load();
    warn(&attempt.lock_error, shared);
    Ok(attempt)
}

/// Prints diagnostics, or adds them to a host program's transcript. It fails if one is an error.
pub fn tell(reporter: &Reporter, diagnostics: &[Diagnostic], limits: &Limits, shared: &Shared) -> Result<(), Failure> {
    let Some(transcript) = &shared.transcript else { return reporter.print(diagnostics, limits) };
    let mut transcript = transcript.lock().unwrap_or_else(PoisonError::into_inner);
    let written = reporter.write(&mut transcript.diagnostics, diagnostics, limits);
    written.map_err(|error| Failure::cannot("write", "diagnostics", &error))?;
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
}

/// Like [`tell`], for trouble that does not stop the command.
pub fn warn<'e>(errors: impl IntoIterator<Item = &'e Error>, shared: &Shared) {
    let Some(transcript) = &shared.transcript else { return warn_of(errors) };
    let mut transcript = transcript.lock().unwrap_or_else(PoisonError::into_inner);
    transcript.warnings.extend(errors.into_iter().map(Error::to_string));
}

/// Fails if writing the output would destroy any service, any snapshot, or a file that the command line names.
pub fn spare_arguments<'p>(output: Option<&Path>, paths: impl IntoIterator<Item = &'p PathBuf>) -> Result<(), Failure> {
    let Some(output) = output else { return Ok(()) };
    overwrite::spare_services(output)?;
    overwrite::spare_snapshot(output)?;
    Ok(paths.into_iter().try_for_each(|path| overwrite::spare_sources(output, path, &[path]))?)
}

/// Fails if writing the output would destroy a file that the service at `path` reads.
pub fn spare_sources(output: Option<&Path>, path: &Path, attempt: &Attempt) -> Result<(), Failure> {
    let Some(output) = output else { return Ok(()) };
    overwrite::spare_sources(output, path, &attempt.sources)?;
    if let Some(ir) = attempt.ir.as_ref().filter(|_| attempt.was_compiled) {
        overwrite::spare_files_of(output, path, ir)?;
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
