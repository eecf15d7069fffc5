//! Names the one slip behind several errors: takes the diagnostics of a file that is valid YAML, and gives them with
//! those of each slip as one, on the slip's line and with its fix.
//!
//! A slip is believed if a whole check, with the slip undone, loses an error and gains none.
//! Invariant: there are errors after it exactly if there were before, and its cost has a fixed bound.

mod trial;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::yaml::slips::{Lines, Mended, Slip, Suspicion, line_of, trial_limits};
use scarpia_grammar::{Code, Diagnostic, SourceFile, ToscaFile};

use self::trial::Trials;
use crate::load::{Cache, File};
use crate::resolve::Request;

/// How many files with errors are searched.
const MAX_FILES: usize = 8;
/// How many errors of one file are followed up, and how many warnings.
const MAX_LEADS: usize = 6;

/// What tells one finding from another, wherever its line has moved to.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Finding {
    code: Code,
    file: String,
    /// From 0.
    line: usize,
    message: String,
}

impl Finding {
    fn of(diagnostic: &Diagnostic) -> Self {
        let file = diagnostic.span.file.name().to_owned();
        Self { code: diagnostic.code, file, line: line_of(&diagnostic.span), message: diagnostic.message.clone() }
    }

    /// For a finding of a run in which `file` had the mended text.
    fn before_mending(diagnostic: &Diagnostic, file: &File, mended: &Mended) -> Self {
        let mut finding = Self::of(diagnostic);
        if finding.file == source_of(file).name() {
            finding.line = mended.origins.get(finding.line).copied().unwrap_or(finding.line);
        }
        finding
    }
}

fn source_of(file: &File) -> &Arc<SourceFile> {
    file.parsed.document.source()
}

/// A slip, with the findings that go when it is undone.
struct Cause {
    slip: Slip,
    effects: FxHashSet<Finding>,
    leaves_errors: bool,
    /// Whether more keys are keynames without it, which is a strong sign.
    hides_keynames: bool,
}

pub fn name_causes(request: Request<'_>, cache: &Cache, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let errors = found.iter().filter(|it| it.is_error());
    let faulty: FxHashSet<&str> = errors.map(|it| it.span.file.name()).collect();
    if faulty.is_empty() || cache.patience.is_spent() {
        return found;
    }
    let Some(mut trials) = Trials::new(request, cache) else { return found };
    let files = request.program.files.iter().filter(|file| faulty.contains(source_of(file).name()) && can_mend(file));
    for file in files.take(MAX_FILES).collect::<Vec<_>>() {
        let Some(lines) = Lines::of(source_of(file)) else { continue };
        let leads = leads(file, &lines, &found);
        let mut causes = Search { file, lines: &lines, request, trials: &mut trials }.causes(&leads);
        causes.sort_by_key(|cause| std::cmp::Reverse(cause.effects.len()));
        let mut explained = FxHashSet::default();
        for cause in causes {
            if cause.effects.is_disjoint(&explained) {
                report(&cause, file, &lines, &mut found);
                explained.extend(cause.effects);
            }
        }
    }
    found
}

fn can_mend(file: &File) -> bool {
    // A trial reads the decoded text, in which bytes that are not text seem mended.
    let is_garbled = file.parsed.diagnostics.iter().any(|it| it.code == Code::InvalidEncoding);
    !file.location.is_builtin() && file.root().is_some() && !is_garbled
}

/// The findings in a file that are worth following up, the most telling first.
fn leads(file: &File, lines: &Lines<'_>, found: &[Diagnostic]) -> Vec<(Finding, Suspicion)> {
    let own = found.iter().filter(|it| it.span.file.name() == source_of(file).name());
    let suspected = own.map(|it| {
        // An unknown name in a value, as in `$(self.port)`, is the effect of a slip elsewhere.
        let is_in_value = names_unknown_key(it.code) && !lines.has_key_at(line_of(&it.span), it.span.range.start);
        (it, if is_in_value { Suspicion::Faint } else { suspicion(it.code) })
    });
    let mut leads: Vec<_> = suspected.filter(|(it, suspicion)| it.is_error() || *suspicion == Suspicion::Key).collect();
    leads.sort_by_key(|(_, suspicion)| *suspicion as u8);
    let (errors, warnings): (Vec<_>, Vec<_>) = leads.into_iter().partition(|(it, _)| it.is_error());
    let followed = errors.into_iter().take(MAX_LEADS).chain(warnings.into_iter().take(MAX_LEADS));
    followed.map(|(it, suspicion)| (Finding::of(it), suspicion)).collect()
}

fn suspicion(code: Code) -> Suspicion {
    match code {
        _ if names_unknown_key(code) => Suspicion::Key,
        Code::MissingKeyname | Code::ForeignKeyname | Code::MisplacedKeyname | Code::DuplicateKey => Suspicion::Key,
        Code::WrongShape | Code::NonstandardShape | Code::EmptySection => Suspicion::Key,
        Code::TypeMismatch | Code::InvalidCall | Code::InvalidDefinition | Code::InvalidTransition => Suspicion::Value,
        _ => Suspicion::Faint,
    }
}

fn names_unknown_key(code: Code) -> bool {
    matches!(
        code,
        Code::UnknownKeyname
            | Code::UnknownProperty
            | Code::UnknownAttribute
            | Code::UnknownCapability
            | Code::UnknownRequirement
            | Code::UnknownInterface
            | Code::UnknownOperation
    )
}

struct Search<'s, 'a> {
    file: &'a File,
    lines: &'s Lines<'a>,
    request: Request<'a>,
    trials: &'s mut Trials<'a>,
}

impl Search<'_, '_> {
    fn causes(&mut self, leads: &[(Finding, Suspicion)]) -> Vec<Cause> {
        let of_shape: FxHashSet<Finding> = self.file.parsed.diagnostics.iter().map(Finding::of).collect();
        let mut causes = Vec::new();
        let mut tried: Vec<Slip> = Vec::new();
        // These leave an error of shape, so they are checked only if nothing mends the whole file.
        let mut partial = Vec::new();
        let mut guesses = Vec::new();
        for (lead, suspicion) in leads {
            let slips = self.lines.slips_near(lead.line, *suspicion).into_iter();
            guesses.extend(slips.enumerate().map(|(rank, slip)| (rank, lead, slip)));
        }
        // The leads take turns, so that a false one does not use up the budget.
        guesses.sort_by_key(|(rank, ..)| *rank);
        for (_, lead, slip) in guesses {
            if tried.contains(&slip) || !self.trials.may_parse(source_of(self.file).text().len()) {
                continue;
            }
            let mended = self.lines.mended(&slip);
            let parsed = self.parse(&mended);
            let left = parsed.diagnostics.iter().map(|it| Finding::before_mending(it, self.file, &mended));
            let left: Vec<Finding> = left.collect();
            let keynames = parsed.document.keyname_count();
            // Errors also go when what has them is moved to a place that takes anything, such as `metadata`.
            let loses_keynames = keynames < self.file.parsed.document.keyname_count();
            let adds_name = mended.added_key.is_some_and(|at| !parsed.document.has_keyname_at(at));
            let is_worse = loses_keynames || adds_name || !left.iter().all(|finding| of_shape.contains(finding));
            if left.contains(lead) && !is_worse {
                continue;
            }
            tried.push(slip.clone());
            if is_worse {
                continue;
            }
            if parsed.diagnostics.iter().any(Diagnostic::is_error) {
                partial.push((left.len(), slip, keynames));
                continue;
            }
            match self.confirm(slip, &mended, keynames) {
                Some(cause) if !cause.leaves_errors => return vec![cause],
                cause => causes.extend(cause),
            }
        }
        partial.sort_by_key(|(left, ..)| *left);
        for (_, slip, keynames) in partial {
            let mended = self.lines.mended(&slip);
            causes.extend(self.confirm(slip, &mended, keynames));
        }
        causes
    }

    fn parse(&self, mended: &Mended) -> ToscaFile {
        let source = SourceFile::new(source_of(self.file).name(), mended.text.as_str());
        let limits = trial_limits(&self.request.options.limits);
        ToscaFile::parse_unexplained(&source, self.file.parsed.document.dialect(), &limits)
    }

    fn confirm(&mut self, slip: Slip, mended: &Mended, keynames: usize) -> Option<Cause> {
        let after = self.trials.check_with(self.file, &mended.text)?;
        let before = self.trials.baseline()?;
        let mut effects = before.clone();
        for diagnostic in &after {
            let finding = Finding::before_mending(diagnostic, self.file, mended);
            // An error may have hidden a warning elsewhere.
            let is_on_slip = finding.file == source_of(self.file).name() && slip.lines().contains(&finding.line);
            if !before.contains(&finding) && (diagnostic.is_error() || is_on_slip) {
                return None;
            }
            effects.remove(&finding);
        }
        let leaves_errors = after.iter().any(Diagnostic::is_error);
        let hides_keynames = keynames > self.file.parsed.document.keyname_count();
        (!effects.is_empty()).then_some(Cause { slip, effects, leaves_errors, hides_keynames })
    }
}

/// Puts one error in the place of a slip's effects.
fn report(cause: &Cause, file: &File, lines: &Lines<'_>, found: &mut Vec<Diagnostic>) {
    let is_effect = |diagnostic: &Diagnostic| cause.effects.contains(&Finding::of(diagnostic));
    let is_in_file = |diagnostic: &Diagnostic| diagnostic.span.file.name() == source_of(file).name();
    let is_on_line = |diagnostic: &Diagnostic| line_of(&diagnostic.span) == cause.slip.line;
    let errors = found.iter().enumerate().filter(|(_, it)| it.is_error() && is_in_file(it) && is_effect(it));
    let Some((position, effect)) = errors.min_by_key(|(_, it)| (!is_on_line(it), suspicion(it.code) as u8)) else {
        return;
    };
    let is_alone = cause.effects.len() == 1;
    let wording = lines.wording(&cause.slip);
    // The check has its own reasons for a cure, such as a near spelling. That a key fits elsewhere says less.
    let is_about_shape = matches!(effect.code, Code::WrongShape | Code::NonstandardShape);
    if is_alone && wording.is_move && (effect.fix.is_some() || (effect.help.is_some() && !is_about_shape)) {
        return;
    }
    // Nor does it prove much that one error goes when a whole block around it moves.
    let is_inside = !is_on_line(effect) && cause.slip.lines().contains(&line_of(&effect.span));
    if is_alone && is_inside && !cause.hides_keynames {
        return;
    }
    // This copy of the file has asterisks over its secrets.
    let source = effect.span.file.clone();
    if source.text().get(wording.at.clone()) != source_of(file).text().get(wording.at.clone()) {
        return;
    }
    let mut error = effect.clone();
    if !(wording.is_move && is_on_line(effect) && (is_alone || names_unknown_key(effect.code))) {
        error = Diagnostic::new(effect.code, source.span(wording.at.clone()), &wording.cause).error_if(true);
        error.notes.push(format!("as it stands, {}", effect.message));
        error.notes.extend(effect.notes.iter().cloned());
    }
    let mut error = wording.cure(error, &source);
    // A fix that copies text could carry a secret out.
    let is_spacing = |text: &str| text.trim().len() <= 1;
    let has_secrets = source.text() != source_of(file).text();
    error.fix = error.fix.filter(|fix| !has_secrets || fix.edits.iter().all(|edit| is_spacing(&edit.text)));
    let later = found.split_off(position);
    found.retain(|it| !is_effect(it));
    found.push(error);
    found.extend(later.into_iter().filter(|it| !is_effect(it)));
}
