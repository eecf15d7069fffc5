//! `scarpia breaking`: reports what in the new version of a profile breaks the users of the old one.

use std::path::{Path, PathBuf};

use clap::Args;
use scarpia_project::profile::{self, Loaded};
use scarpia_project::{Error, Findings};
use scarpia_reference::breaking::compare;

use crate::failure::Failure;
use crate::report::Reporter;
use crate::shared::Shared;

/// Report the changes in a profile's new version that break its users
///
/// Each finding is an error, and --allow leaves out those of one code. If either version has errors, it reports them and
/// compares nothing. The message formats json, sarif and github go to standard output.
#[derive(Args)]
pub struct Arguments {
    /// The released version: a TOSCA file, a folder, a CSAR, or the name of a built-in profile
    old: PathBuf,
    /// The new version, in any of those forms
    new: PathBuf,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(Arguments { old, new, shared }: Arguments) -> Result<(), Failure> {
    // A format that needs a local file shows a finding in a built-in one at the first of these.
    let reporter = Reporter::new(&shared.reporting, &[&new, &old]).with_stdout();
    match findings(&old, &new, &shared) {
        Ok(findings) => reporter.print_findings(&findings),
        Err(error) => reporter.print_failure(&error.to_string()).and(Err(error.into())),
    }
}

fn findings(old: &Path, new: &Path, shared: &Shared) -> Result<Findings, Error> {
    let old = profile::load(old, shared.into())?;
    let Loaded { profile, mut findings, options } = profile::load(new, shared.into())?;
    findings.lock_errors.extend(old.findings.lock_errors);
    for (file, import) in old.findings.imports {
        findings.imports.entry(file).or_insert(import);
    }
    if let (Some(old), Some(new)) = (&old.profile, &profile) {
        findings.diagnostics = compare(old, new);
        // To accept a break is a decision of the author's, so here an error can be allowed.
        findings.diagnostics.retain(|found| !options.allow.contains(&found.code) || options.deny.contains(&found.code));
        return Ok(findings);
    }
    findings.diagnostics.splice(0..0, old.findings.diagnostics);
    if let Some(first) = findings.diagnostics.iter_mut().find(|found| found.is_error()) {
        first.notes.push("a version with errors cannot be compared".into());
    }
    Ok(findings)
}
