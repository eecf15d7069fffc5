//! Keeps what all checks found, each finding under the file that it is about, and tells the editor what has changed.
//!
//! Invariant: an open file is shown no finding that was made in another text than the one that it has.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use scarpia_compiler::internal::Patience;
use scarpia_compiler::{Code, Diagnostic, Location};

use crate::features::catch_panic;
use crate::lsp::{self, DiagnosticSeverity};
use crate::text::Text;
use crate::workspace::{Role, Workspace};

/// The findings of one check, by the real name of the file that they are about.
#[derive(Default)]
pub struct Report(BTreeMap<Location, Findings>);

struct Findings {
    /// Of the text in which they were made.
    fingerprint: Option<u64>,
    all: Vec<Diagnostic>,
}

impl Report {
    pub fn of(workspace: &Workspace, diagnostics: Vec<Diagnostic>) -> Self {
        let mut by_name: BTreeMap<String, Vec<Diagnostic>> = BTreeMap::new();
        for diagnostic in diagnostics {
            by_name.entry(diagnostic.span.file.name().to_owned()).or_default().push(diagnostic);
        }
        let mut report = Self::default();
        for all in by_name.into_values() {
            let Some(file) = workspace.file_of(&all[0].span.file) else { continue };
            let fingerprint = workspace.text_of(&all[0].span).as_ref().map(Text::fingerprint);
            report.0.entry(file).or_insert(Findings { fingerprint, all: Vec::new() }).all.extend(all);
        }
        report
    }

    fn has_errors(&self) -> bool {
        self.0.values().flat_map(|findings| &findings.all).any(Diagnostic::is_error)
    }
}

#[derive(Default)]
pub struct Board {
    /// By the open file whose check made them.
    open: BTreeMap<Location, Report>,
    /// By the file whose check made them. Those of an open file wait here until it is closed.
    surveyed: BTreeMap<Location, Report>,
    /// The files whose findings may differ from what the editor shows.
    unpublished: BTreeSet<Location>,
    /// Those among them that the check of an open file is about. The editor hears of them even if nothing differs.
    awaited: BTreeSet<Location>,
    /// What the editor shows for each file, under each of its URIs. No list is empty.
    shown: BTreeMap<Location, BTreeMap<String, Vec<lsp::Diagnostic>>>,
    /// The open files whose checks found errors, and had no time to search for the slips behind them.
    hasty: BTreeSet<Location>,
    /// The panics of checks, until they are logged.
    bugs: Vec<String>,
}

fn check(workspace: &mut Workspace, file: &Location) -> Report {
    let Some(buffer) = workspace.buffers.get(file).filter(|_| !workspace.is_copy(file)).cloned() else {
        return Report::default();
    };
    let diagnostics = workspace.check_open(file);
    let mut report = Report::of(workspace, diagnostics);
    if workspace.role(file, &buffer.text) != Role::Other {
        report.0.entry(buffer.real).or_insert(Findings { fingerprint: None, all: Vec::new() });
    }
    report
}

pub fn convert(workspace: &Workspace, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let label = diagnostic.label.iter().cloned();
    let notes = diagnostic.notes.iter().map(|note| format!("note: {note}"));
    let help = diagnostic.help.iter().map(|help| format!("help: {help}"));
    let lines: Vec<String> = [diagnostic.message.clone()].into_iter().chain(label).chain(notes).chain(help).collect();
    let related = diagnostic.related.iter().filter_map(|related| {
        let location = workspace.location_of(&related.span)?;
        Some(lsp::DiagnosticRelatedInformation { location, message: related.message.clone() })
    });
    lsp::Diagnostic {
        range: workspace.range_of(&diagnostic.span),
        severity: Some(if diagnostic.is_error() { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
        code: Some(lsp::Code::String(diagnostic.code.name().to_owned())),
        source: Some("scarpia".to_owned()),
        message: lsp::Message::String(lines.join("\n")),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

impl Board {
    /// Checks a file that is open, or forgets its check if it no longer is.
    pub fn check(&mut self, workspace: &mut Workspace, file: &Location) {
        self.await_report(file);
        self.renew(workspace, file);
        self.await_report(file);
    }

    fn await_report(&mut self, file: &Location) {
        self.awaited.extend(self.open.get(file).into_iter().flat_map(|report| report.0.keys()).cloned());
    }

    pub fn has_hasty_checks(&self) -> bool {
        !self.hasty.is_empty()
    }

    /// Does the hasty checks again, with the search for slips. The editor hears only of what comes out differently.
    pub fn name_causes(&mut self, workspace: &mut Workspace, patience: &Patience) {
        let before = workspace.set_patience(patience.clone());
        for file in self.hasty.clone().iter().take_while(|_| !patience.is_spent()) {
            self.renew(workspace, file);
        }
        workspace.set_patience(before);
    }

    fn renew(&mut self, workspace: &mut Workspace, file: &Location) {
        let new = catch_panic(|| check(workspace, file)).unwrap_or_else(|bug| {
            self.bugs.push(bug);
            Report::default()
        });
        let old = self.open.remove(file).unwrap_or_default();
        self.hasty.remove(file);
        if workspace.is_hurried() && new.has_errors() {
            self.hasty.insert(file.clone());
        }
        self.unpublished.extend(old.0.keys().chain(new.0.keys()).cloned());
        self.unpublished.extend(self.surveyed.get(file).into_iter().flat_map(|report| report.0.keys()).cloned());
        // Other checks may have findings about it, which do not fit its new text.
        self.unpublished.insert(workspace.real(file));
        if !new.0.is_empty() {
            self.open.insert(file.clone(), new);
        }
    }

    /// Checks one stale file after the other. Those that are left when it should stop stay stale.
    pub fn check_stale_files(&mut self, workspace: &mut Workspace, should_stop: &dyn Fn() -> bool) {
        while !should_stop()
            && let Some(file) = workspace.stale.pop_first()
        {
            self.check(workspace, &file);
        }
    }

    pub fn note_survey(&mut self, file: Location, new: Report) {
        let old = self.surveyed.remove(&file).unwrap_or_default();
        self.unpublished.extend(old.0.keys().chain(new.0.keys()).cloned());
        if !new.0.is_empty() {
            self.surveyed.insert(file, new);
        }
    }

    pub fn note_bug(&mut self, bug: String) {
        self.bugs.push(bug);
    }

    pub fn take_bugs(&mut self) -> Vec<String> {
        std::mem::take(&mut self.bugs)
    }

    pub fn has_unpublished(&self) -> bool {
        !self.unpublished.is_empty()
    }

    pub fn next_unpublished(&self) -> Option<Location> {
        self.unpublished.first().cloned()
    }

    /// What the editor must be told of a file, given by its real name.
    pub fn publish(&mut self, workspace: &Workspace, file: &Location) -> Vec<lsp::PublishDiagnosticsParams> {
        self.unpublished.remove(file);
        let is_awaited = self.awaited.remove(file);
        let buffers = workspace.buffers.iter().filter(|(_, buffer)| buffer.real == *file);
        let mut views: Vec<_> =
            buffers.map(|(name, buffer)| (name, buffer.uri.clone(), Some(buffer.version))).collect();
        if views.is_empty() {
            views.push((file, workspace.uri_of_file(file), None));
        }
        let mut before = self.shown.remove(file).unwrap_or_default();
        let mut publications = Vec::new();
        for (name, uri, version) in views {
            let diagnostics: Vec<_> =
                self.about(workspace, name).into_iter().map(|own| convert(workspace, own)).collect();
            let is_news = before.remove(&uri.0).unwrap_or_default() != diagnostics;
            if !diagnostics.is_empty() {
                self.shown.entry(file.clone()).or_default().insert(uri.0.clone(), diagnostics.clone());
            }
            publications.extend((is_news || is_awaited).then_some(lsp::PublishDiagnosticsParams {
                uri,
                version,
                diagnostics,
            }));
        }
        let cleared =
            |uri| lsp::PublishDiagnosticsParams { uri: lsp::Uri(uri), version: None, diagnostics: Vec::new() };
        publications.extend(before.into_keys().map(cleared));
        publications
    }

    /// Each finding once, however many files import this one. Those of its own check come first.
    pub fn about(&self, workspace: &Workspace, file: &Location) -> Vec<&Diagnostic> {
        let real = workspace.real(file);
        let closed = self.surveyed.iter().filter(|(entry, _)| !workspace.buffers.contains_key(*entry));
        let mut checks: Vec<(&Location, &Findings)> =
            self.open.iter().chain(closed).filter_map(|(entry, report)| Some((entry, report.0.get(&real)?))).collect();
        checks.retain(|(entry, findings)| !findings.all.is_empty() || *entry == file);
        if let Some(buffer) = workspace.buffers.get(file).filter(|_| checks.iter().any(|(entry, _)| *entry != file)) {
            let fingerprint = Some(buffer.text.fingerprint());
            checks.retain(|(entry, findings)| *entry == file || findings.fingerprint == fingerprint);
        }
        checks.sort_by_cached_key(|(entry, _)| workspace.real(entry) != real);
        // A file's own check shows each of the faults that an importer sums up.
        let has_own_check = checks.first().is_some_and(|(entry, _)| workspace.real(entry) == real);
        let mut seen = HashSet::new();
        let all = checks.into_iter().flat_map(|(_, findings)| &findings.all);
        let all = all.filter(|found| !has_own_check || found.code != Code::UnreachedFaults);
        all.filter(|found| seen.insert((found.code, found.span.range.clone(), &found.message))).collect()
    }
}
