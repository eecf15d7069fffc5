//! Finds the cause of a syntax error: takes the parser's error, and gives one for the slip that explains it.
//!
//! A slip explains it if the text parses with the slip undone. Of several, the one that suits the keyname tables wins.

use std::sync::Arc;

use super::{Lines, Slip, Suspicion, line_of};
use crate::{Code, Diagnostic, SourceFile, ToscaFile};

/// How many texts may be parsed for one error.
const MAX_TRIES: usize = 120;
/// How many bytes they may have together.
const MAX_BYTES: usize = 1 << 20;
/// How many keynames a guess may lose for each finding that it removes.
const KEYNAMES_PER_FINDING: usize = 4;

/// Reads a text as the file was read, with no search of its own. It gives `None` to end the search.
type Parse<'p> = &'p dyn Fn(&Arc<SourceFile>) -> Option<ToscaFile>;

struct Search<'s> {
    lines: &'s Lines<'s>,
    parse: Parse<'s>,
    tries: usize,
    bytes: usize,
}

/// How a text suits the keyname tables.
#[derive(Clone, Copy, PartialEq)]
struct Fit {
    findings: usize,
    keynames: usize,
}

impl Fit {
    /// Less is better. Keynames count, since a wrong guess can lose findings by making a whole section into text.
    fn misfit(self) -> isize {
        (KEYNAMES_PER_FINDING * self.findings) as isize - self.keynames as isize
    }
}

/// What comes of parsing a text.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    /// The parser stops on this line of the original.
    Stops(usize),
    Parses(Fit),
    /// It is YAML, but the line that was mended makes no sense.
    Nonsense,
}

pub(crate) fn explain(error: &Diagnostic, parse: Parse<'_>) -> Option<Diagnostic> {
    let source = &error.span.file;
    let lines = Lines::of(source)?;
    let stop = line_of(&error.span);
    let slip = Search { lines: &lines, parse, tries: 0, bytes: 0 }.find(stop)?;
    let wording = lines.wording(&slip);
    let mut diagnostic = Diagnostic::new(Code::YamlSyntax, source.span(wording.at.clone()), &wording.cause);
    if slip.line != stop {
        diagnostic = diagnostic.note(format!("so YAML cannot read line {}", stop + 1));
    }
    Some(wording.cure(diagnostic, source))
}

impl Search<'_> {
    fn find(&mut self, stop: usize) -> Option<Slip> {
        if let Some(conflict) = self.lines.conflict(stop) {
            return Some(conflict);
        }
        let excerpt = self.lines.excerpt(stop);
        if !matches!(self.outcome(None, &excerpt)?, Outcome::Stops(_)) {
            return None;
        }
        let guesses = self.lines.guesses(stop, Suspicion::Syntax);
        let mut best: Option<(Fit, &Slip)> = None;
        let mut advancing = Vec::new();
        for (position, slip) in guesses.likely.iter().chain(&guesses.others).enumerate() {
            if position >= guesses.likely.len() && best.is_some_and(|(fit, _)| fit.findings == 0) {
                break;
            }
            match self.outcome(Some(slip), &excerpt) {
                Some(Outcome::Parses(fit)) if best.is_none_or(|(least, _)| fit.misfit() < least.misfit()) => {
                    best = Some((fit, slip));
                }
                Some(Outcome::Stops(next)) if next > stop + 1 => advancing.push((next, slip)),
                Some(_) => {}
                None => break,
            }
        }
        best.map(|(_, slip)| slip).or_else(|| self.first_of_several(stop, &excerpt, advancing)).cloned()
    }

    /// In a text with another slip further down, nothing parses. So the guesses that get farthest are judged by
    /// the text up to there.
    fn first_of_several<'g>(
        &mut self,
        stop: usize,
        excerpt: &[usize],
        advancing: Vec<(usize, &'g Slip)>,
    ) -> Option<&'g Slip> {
        let farthest = advancing.iter().map(|(next, _)| *next).max()?;
        // The next slip may be on the line before the one where the parser stops.
        let end = self.lines.above(farthest).next()?.max(stop + 1);
        let kept = &excerpt[..excerpt.partition_point(|&line| line < end)];
        (self.tries, self.bytes) = (0, 0);
        let judged = advancing.into_iter().filter(|(next, _)| *next == farthest).filter_map(|(_, slip)| {
            let Outcome::Parses(fit) = self.outcome(Some(slip), kept)? else { return None };
            Some((fit, slip))
        });
        judged.min_by_key(|(fit, _)| fit.misfit()).map(|(_, slip)| slip)
    }

    /// `None` when the search has cost too much.
    fn outcome(&mut self, slip: Option<&Slip>, kept: &[usize]) -> Option<Outcome> {
        self.tries += 1;
        self.bytes += kept.iter().map(|&line| self.lines.whole(line).len()).sum::<usize>();
        if self.tries > MAX_TRIES || self.bytes > MAX_BYTES {
            return None;
        }
        let mended = self.lines.rewritten(slip, kept.iter().copied());
        let file = (self.parse)(&SourceFile::new("", mended.text))?;
        let origin = |found: &Diagnostic| {
            mended.origins.get(line_of(&found.span)).or(mended.origins.last()).copied().unwrap_or_default()
        };
        if let Some(error) = file.syntax_error() {
            return Some(Outcome::Stops(origin(error)));
        }
        let is_nonsense = |found: &Diagnostic| {
            let is_misplaced = found.code == Code::UnknownKeyname && found.fix.is_none();
            let is_on_line = slip.is_some_and(|slip| slip.line == origin(found));
            found.code == Code::LimitExceeded || (is_on_line && (is_misplaced || found.code == Code::WrongShape))
        };
        if file.diagnostics.iter().any(is_nonsense) {
            return Some(Outcome::Nonsense);
        }
        Some(Outcome::Parses(Fit { findings: file.diagnostics.len(), keynames: file.document.keyname_count() }))
    }
}
