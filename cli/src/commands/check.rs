//! `scarpia check`: reports every problem in files, CSARs and folders, and mends those that have a fix.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use scarpia_compiler::{Code, Diagnostic};
use scarpia_grammar::fixes::Include;
use scarpia_ir::internal::display::counted;
use scarpia_project::check::fix::{Fixable, Fixed, MAX_ROUNDS};
use scarpia_project::check::{Baseline, Checker};
use scarpia_project::{Error, Findings};

use super::simulate::check::{is_scenario, with_scenarios};
use crate::failure::{Failure, exit};
use crate::report::Reporter;
use crate::shared::Shared;

/// Report every problem in files, CSARs or folders
///
/// It needs no input values. In a folder it finds the TOSCA files, the CSARs and the scenarios, and passes over other
/// YAML. Scenarios are checked against their services, and not run. The message formats json, sarif and github go to
/// standard output.
#[derive(Args)]
#[command(group = ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true))]
pub struct Arguments {
    /// A TOSCA file, a CSAR, a compiled IR, a scenario, or a folder
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Apply the fixes that keep the meaning, and report what is left
    #[arg(long)]
    fix: bool,
    /// With --fix or --diff, also apply guesses and placeholders, unless they add an error
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// Print the fixes as a diff and change nothing; exit with 1 if there are any
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline"])]
    diff: bool,
    /// Report only the findings that are not recorded in this file
    #[arg(long, value_name = "FILE", conflicts_with = "write_baseline")]
    baseline: Option<PathBuf>,
    /// Record the findings in this file, for --baseline
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let reporter = Reporter::new(&arguments.shared.reporting, &arguments.paths);
    // A diff has standard output to itself.
    let reporter = if arguments.diff { reporter } else { reporter.with_stdout() };
    let checked = Checker::open(&arguments.paths, (&arguments.shared).into(), is_scenario)
        .and_then(|mut checker| Ok((check(&mut checker, &arguments)?, checker)));
    match checked {
        Ok((outcome, _checker)) => exit(print(&outcome, reporter)),
        Err(error) => reporter.print_failure(&error.to_string()).and(Err(error.into())),
    }
}

/// What there is to print.
struct Outcome {
    findings: Findings,
    /// The fixes to show, which have not been written.
    diff: Option<Fixed>,
    /// Sentences for a person, to end with.
    remarks: Vec<String>,
}

fn check(checker: &mut Checker, arguments: &Arguments) -> Result<Outcome, Error> {
    let include = if arguments.unsafe_fixes { Include::Unsafe } else { Include::Safe };
    if arguments.diff {
        return preview(checker, include, &arguments.shared);
    }
    // Whatever can go wrong with a baseline does so before any file is fixed.
    arguments.write_baseline.as_deref().map(Baseline::ensure_replaceable).transpose()?;
    let limits = checker.limits();
    let baseline = match arguments.baseline.as_deref().map(|path| Baseline::read(path, &limits)).transpose()? {
        Some(Ok(baseline)) => Some(baseline),
        Some(Err(error)) => {
            let findings =
                Findings { diagnostics: vec![*error], imports: Default::default(), limits, lock_errors: Vec::new() };
            return Ok(Outcome { findings, diff: None, remarks: Vec::new() });
        }
        None => None,
    };

    let mut remarks = Vec::new();
    if arguments.fix {
        let fixed = checker.fix(include)?;
        fixed.write()?;
        remarks.extend(describe(&fixed, "Fixed"));
    }
    checker.set_lists_all_warnings(baseline.is_some() || arguments.write_baseline.is_some());
    let mut findings = with_scenarios(checker, &arguments.shared);
    if let Some(baseline) = baseline {
        findings.diagnostics = baseline.new_findings(&findings.diagnostics, checker);
    }
    if let Some(path) = &arguments.write_baseline {
        remarks.push(record(&mut findings.diagnostics, path)?);
    }
    let fixable = checker.fixable(&findings.diagnostics);
    remarks.extend(match (arguments.fix, include) {
        (false, _) => offer(fixable),
        // The safe ones that are left have been refused.
        (true, Include::Safe) => offer(Fixable { safe: 0, ..fixable }),
        (true, Include::Unsafe) => None,
    });
    Ok(Outcome { findings, diff: None, remarks })
}

/// The errors are those of the files as they are, so that their lines are right.
fn preview(checker: &mut Checker, include: Include, shared: &Shared) -> Result<Outcome, Error> {
    let mut findings = with_scenarios(checker, shared);
    findings.diagnostics.retain(Diagnostic::is_error);
    let fixed = checker.fix(include)?;
    Ok(Outcome { findings, remarks: describe(&fixed, "Would fix"), diff: Some(fixed) })
}

/// Moves the findings into a baseline, and says so.
fn record(diagnostics: &mut Vec<Diagnostic>, path: &Path) -> Result<String, Error> {
    // Nothing under a faulty scarpia.toml has been checked, so its findings would be lost.
    if diagnostics.iter().any(|diagnostic| diagnostic.code == Code::InvalidConfig) {
        return Ok("No baseline was written.".to_owned());
    }
    let baseline = Baseline::of(&std::mem::take(diagnostics), path)?;
    baseline.write(path)?;
    Ok(format!("Recorded {} in `{}`.", counted(baseline.count() as u64, "finding"), path.display()))
}

fn describe(fixed: &Fixed, verb: &str) -> Vec<String> {
    let findings = |count: usize| counted(count as u64, "finding");
    let mut remarks = Vec::new();
    if fixed.applied > 0 {
        remarks.push(format!("{verb} {} in {}.", findings(fixed.applied), counted(fixed.drafts.len() as u64, "file")));
    }
    if fixed.refused > 0 {
        let reason = "it would add an error, change a graph or not help";
        remarks.push(format!("Left out the fix of {}, since {reason}.", findings(fixed.refused)));
    }
    if fixed.is_cut_short {
        remarks.push(format!("Stopped after {MAX_ROUNDS} rounds of fixes. Run `--fix` again for the rest."));
    }
    remarks
}

fn offer(fixable: Fixable) -> Option<String> {
    match (fixable.safe, fixable.others) {
        (0, 0) => None,
        (safe, 0) => Some(format!("{safe} can be fixed with `--fix`.")),
        (0, others) => Some(format!("{others} may be fixed with `--fix --unsafe-fixes`.")),
        (safe, others) => Some(format!("{safe} can be fixed with `--fix`, and {others} more with `--unsafe-fixes`.")),
    }
}

fn print(outcome: &Outcome, reporter: Reporter) -> Result<(), Failure> {
    let drafts = outcome.diff.as_ref().map_or(&[][..], |fixed| &fixed.drafts);
    reporter.print_diff(drafts)?;
    reporter.with_remarks(&outcome.remarks).print_findings(&outcome.findings)?;
    if drafts.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
