//! Prints diagnostics in one of the five message formats: each once, and no more of them than the limit.

mod diff;
mod excerpt;
mod github;
mod human;
mod json;
mod names;
mod sarif;
mod strangers;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use scarpia_compiler::Diagnostic;
use scarpia_grammar::{Limit, Limits};
use scarpia_project::check::fix::Draft;
use scarpia_project::{Error, Findings, Imports};

use self::names::Names;
use crate::failure::Failure;
use crate::output;
use crate::shared::{MessageFormat, Reporting};
pub use crate::text::printable;

/// Prints the diagnostics of one command.
pub struct Reporter {
    format: MessageFormat,
    has_color: bool,
    names: Names,
    uses_stdout: bool,
    remarks: Vec<String>,
}

impl Reporter {
    /// Prints to standard error. `given` are the paths on the command line, which decide how files are named.
    pub fn new(options: &Reporting, given: &[impl AsRef<Path>]) -> Self {
        let has_color = options.color.is_on(&io::stderr());
        Self {
            format: options.message_format,
            has_color,
            names: Names::new(given),
            uses_stdout: false,
            remarks: Vec::new(),
        }
    }

    /// For a command whose result is the diagnostics: the machine formats go to standard output.
    pub fn with_stdout(self) -> Self {
        Self { uses_stdout: !matches!(self.format, MessageFormat::Human | MessageFormat::Short), ..self }
    }

    /// Says where each remote file is imported, for the formats that can point only into the repository.
    pub fn with_imports(mut self, imports: Imports) -> Self {
        self.names.imports = imports;
        self
    }

    /// The name under which diagnostics show a span's file.
    pub fn name_of(&self, span: &scarpia_compiler::Span) -> String {
        self.names.file(span)
    }

    /// Sentences with which the format for people ends.
    pub fn with_remarks(self, remarks: &[String]) -> Self {
        Self { remarks: remarks.to_vec(), ..self }
    }

    /// Prints to standard output what fixes would change.
    pub fn print_diff(&self, drafts: &[Draft]) -> Result<(), Failure> {
        let reader = if io::stdout().is_terminal() { diff::Reader::Terminal } else { diff::Reader::Program };
        output::write(None, |out| drafts.iter().try_for_each(|draft| diff::write(out, draft, &self.names, reader)))
    }

    /// For a command that could not run. A pipeline uploads the SARIF log all the same, so there must be one.
    pub fn print_failure(&self, reason: &str) -> Result<(), Failure> {
        if self.format == MessageFormat::Sarif {
            output::write(None, |out| sarif::write_failure(out, reason))?;
        }
        Ok(())
    }

    /// Prints them in the order given, and fails if one is an error. A SARIF log is one call's diagnostics.
    pub fn print(&self, diagnostics: &[Diagnostic], limits: &Limits) -> Result<(), Failure> {
        let fill = |out: &mut dyn Write| self.write(out, diagnostics, limits);
        if self.uses_stdout {
            output::write(None, fill)?
        } else {
            output::to_stream(io::stderr(), "standard error", fill)?
        }
        if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
    }

    /// Prints all that a check found, and fails if there is an error among the diagnostics.
    pub fn print_findings(self, findings: &Findings) -> Result<(), Failure> {
        warn_of(&findings.lock_errors);
        self.with_imports(findings.imports.clone()).print(&findings.diagnostics, &findings.limits)
    }

    pub(crate) fn write(&self, out: &mut dyn Write, diagnostics: &[Diagnostic], limits: &Limits) -> io::Result<()> {
        let diagnostics = strangers::withhold(diagnostics);
        let mut seen = HashSet::new();
        let all = diagnostics
            .iter()
            .filter(|it| seen.insert((it.span.file.name(), &it.span.range, it.code, it.severity, &it.message)));
        let all: Vec<_> = all.collect();
        let (mut shown, notice) = within_limit(&all, limits);
        shown.extend(&notice);
        let (mut each, names) = (shown.iter(), &self.names);
        match self.format {
            MessageFormat::Human => {
                each.try_for_each(|diagnostic| human::write(out, diagnostic, names, self.has_color))?;
                human::write_summary(out, &all, self.has_color)?;
                self.remarks.iter().try_for_each(|remark| writeln!(out, "{}", printable(remark)))
            }
            MessageFormat::Short => {
                each.try_for_each(|diagnostic| human::write_short(out, diagnostic, names, self.has_color))
            }
            MessageFormat::Json => each.try_for_each(|diagnostic| json::write(out, diagnostic, names)),
            MessageFormat::Github => each.try_for_each(|diagnostic| github::write(out, diagnostic, names)),
            MessageFormat::Sarif => sarif::write(out, &shown, names),
        }
    }
}

/// Tells of trouble that does not stop the command.
pub fn warn_of<'e>(errors: impl IntoIterator<Item = &'e Error>) {
    for error in errors {
        let _ = writeln!(io::stderr(), "warning: {}", printable(&error.to_string()));
    }
}

/// Those to print, and one more that tells of the rest. No warning takes the place of an error.
fn within_limit<'d>(all: &[&'d Diagnostic], limits: &Limits) -> (Vec<&'d Diagnostic>, Option<Diagnostic>) {
    let limit = limits.get(Limit::Diagnostics);
    let errors = all.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let (mut error_room, mut warning_room) = (limit, limit.saturating_sub(errors));
    let (shown, rest): (Vec<_>, Vec<_>) = all.iter().copied().partition(|diagnostic| {
        let room = if diagnostic.is_error() { &mut error_room } else { &mut warning_room };
        room.checked_sub(1).map(|left| *room = left).is_some()
    });
    let notice = rest.first().map(|first| {
        let mut notice = limits.exceeded(Limit::Diagnostics, first.span.clone());
        notice.message = format!("{} more not shown, past the limit `diagnostics` of {limit}", rest.len());
        notice.severity = rest.iter().map(|diagnostic| diagnostic.severity).max().unwrap_or(first.severity);
        notice.label("the first of them is here")
    });
    (shown, notice)
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error() { "error" } else { "warning" }
}

/// The message and all that explains it, for a format that has room for one text only.
fn full_text(diagnostic: &Diagnostic, related: impl Iterator<Item = String>) -> String {
    let notes = diagnostic.notes.iter().map(|note| format!("note: {note}"));
    let help = diagnostic.help.iter().map(|help| format!("help: {help}"));
    let lines = [diagnostic.message.clone()]
        .into_iter()
        .chain(diagnostic.label.clone())
        .chain(related)
        .chain(notes)
        .chain(help);
    lines.map(|line| printable(&line)).collect::<Vec<_>>().join("\n")
}
