//! Regular expressions: compiled once for each thread, and bounded in what they cost to build and to match.
//!
//! A pattern is in Perl's syntax. It is translated, and compiled, for each kind of text that it meets.

mod class;
mod cursor;
mod perl;
mod tally;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use regex_automata::meta::Regex;
use regex_syntax::hir::{Hir, HirKind, Look};

use self::perl::{Engine, Reads, Subject, Translation, translate};
use self::tally::{CHEAP_MATCH, Outcome};
use super::{EvalError, fault};

const DEFAULT_PATTERN_COST: usize = 100_000_000;
/// What a byte of a compiled pattern and a step of backtracking cost, if a step of an automaton costs 1.
const BYTE_COST: usize = 3;
const BACKTRACKING_COST: usize = 100;
/// A byte of a translation takes about ten in its syntax tree.
const TRANSLATED_BYTE_COST: usize = 10 * BYTE_COST;
/// A long-lived process, such as an editor, sees every pattern that an author types on the way.
const MAX_CACHED_BYTES: usize = 256 << 20;
const SMALLEST_BYTES: usize = 4 << 10;
/// The fault of a pattern that goes past the limit on its cost.
pub const TOO_COSTLY: &str = "the pattern goes past the limit `pattern-cost`";

struct Pattern {
    matcher: Matcher,
    reads: Reads,
}

enum Matcher {
    /// With the most states that one byte of a text can visit.
    Linear(Regex, usize),
    /// The library does not say how many steps a match took. So there are several forms, each allowed more of them.
    Backtracking(Vec<Attempt>),
}

struct Attempt {
    cost: usize,
    pattern: Rc<str>,
    regex: OnceCell<Result<fancy_regex::Regex, EvalError>>,
}

type Compiled = Rc<Result<Pattern, EvalError>>;

#[derive(Default)]
struct Cache {
    /// The cost under which these were compiled.
    limit: usize,
    patterns: HashMap<Subject, HashMap<String, Compiled>>,
    bytes: usize,
}

thread_local! {
    static LIMIT: Cell<usize> = const { Cell::new(DEFAULT_PATTERN_COST) };
    static CACHE: RefCell<Cache> = RefCell::default();
}

/// Runs something with another limit on the cost of the patterns that it evaluates on this thread, and adds up its matches.
pub fn with_pattern_cost<T>(limit: usize, run: impl FnOnce() -> T) -> T {
    let outer = LIMIT.replace(limit);
    let result = tally::counting(limit, run);
    LIMIT.set(outer);
    result
}

/// Whether a pattern went past the limit on its cost.
pub fn is_too_costly(error: &EvalError) -> bool {
    matches!(error, EvalError::Fault(message) if message == TOO_COSTLY)
}

/// Says what is wrong with a regular expression, if anything is.
pub fn check_pattern(pattern: &str) -> Result<(), EvalError> {
    pattern_size(pattern).map(drop)
}

/// About how many bytes a regular expression compiles to, or what is wrong with it.
pub fn pattern_size(pattern: &str) -> Result<usize, EvalError> {
    compiled(pattern, Subject::default()).as_ref().as_ref().map(Pattern::bytes).map_err(EvalError::clone)
}

/// The same regular expression for Python's `re`, which Ansible uses.
pub fn python_pattern(pattern: &str) -> Result<String, EvalError> {
    translated(pattern, Engine::Python, LIMIT.get()).map(|translation| translation.text)
}

pub(super) fn is_match(text: &str, pattern: &str) -> Result<bool, EvalError> {
    let mut found = compiled(pattern, Subject::default());
    if let Ok(general) = &*found {
        let subject = subject_of(text, general.reads);
        if subject != Subject::default() {
            found = compiled(pattern, subject);
        }
    }
    match found.as_ref().as_ref().map(|pattern| &pattern.matcher) {
        Ok(Matcher::Linear(_, width)) if width.saturating_mul(text.len()) > LIMIT.get() => fault(TOO_COSTLY),
        Ok(Matcher::Linear(regex, width)) => {
            match tally::charge(width * text.len(), pattern, text, || Some(regex.is_match(text))) {
                Outcome::Found(is_match) => Ok(is_match),
                Outcome::Unfinished | Outcome::NothingLeft => fault(TOO_COSTLY),
            }
        }
        Ok(Matcher::Backtracking(attempts)) => backtrack(attempts, pattern, text),
        Err(error) if is_too_costly(error) => Err(error.clone()),
        Err(problem) => fault(format!("the pattern is not valid: {problem}")),
    }
}

fn backtrack(attempts: &[Attempt], pattern: &str, text: &str) -> Result<bool, EvalError> {
    for attempt in attempts {
        let regex = attempt.regex(LIMIT.get())?;
        match tally::charge(attempt.cost, pattern, text, || regex.is_match(text).ok()) {
            Outcome::Found(is_match) => return Ok(is_match),
            Outcome::Unfinished => {}
            Outcome::NothingLeft => break,
        }
    }
    fault(TOO_COSTLY)
}

/// Holds only what the pattern reads, so that most texts share one compiled form.
fn subject_of(text: &str, reads: Reads) -> Subject {
    let mut others = Vec::new();
    if reads.others {
        others.extend(text.chars().filter(|c| !c.is_ascii()));
        others.sort_unstable();
        others.dedup();
    }
    Subject { others, ends_with_newline: reads.last_newline && text.ends_with('\n') }
}

impl Pattern {
    fn bytes(&self) -> usize {
        SMALLEST_BYTES + if let Matcher::Linear(regex, _) = &self.matcher { regex.memory_usage() } else { 0 }
    }
}

fn compiled(pattern: &str, subject: Subject) -> Compiled {
    CACHE.with_borrow_mut(|cache| {
        let limit = LIMIT.get();
        if cache.limit != limit || cache.bytes > MAX_CACHED_BYTES {
            *cache = Cache { limit, ..Cache::default() };
        }
        if let Some(found) = cache.patterns.get(&subject).and_then(|patterns| patterns.get(pattern)) {
            return found.clone();
        }
        let compiled = translated(pattern, Engine::Own(&subject), limit).and_then(|it| compile(&it, limit));
        cache.bytes += pattern.len() + size_of_val(&subject.others[..]);
        cache.bytes += compiled.as_ref().map_or(SMALLEST_BYTES, Pattern::bytes);
        let compiled = Rc::new(compiled);
        cache.patterns.entry(subject).or_default().insert(pattern.to_owned(), compiled.clone());
        compiled
    })
}

fn translated(pattern: &str, engine: Engine<'_>, limit: usize) -> Result<Translation, EvalError> {
    match translate(pattern, engine, limit / TRANSLATED_BYTE_COST) {
        Ok(Some(translation)) => Ok(translation),
        Ok(None) => fault(TOO_COSTLY),
        Err(problem) => fault(problem),
    }
}

fn compile(translation: &Translation, limit: usize) -> Result<Pattern, EvalError> {
    let compile = if translation.needs_backtracking { compile_backtracking } else { compile_linear };
    Ok(Pattern { matcher: compile(&translation.text, limit)?, reads: translation.reads })
}

fn compile_linear(pattern: &str, limit: usize) -> Result<Matcher, EvalError> {
    // The last line of the message has the reason. The others quote the translation, which nobody wrote.
    let tree = regex_syntax::parse(pattern)
        .or_else(|error| fault(error.to_string().rsplit("error: ").next().unwrap_or_default()))?;
    let regex = Regex::builder()
        .configure(Regex::config().nfa_size_limit(Some(limit / BYTE_COST)))
        .build_from_hir(&tree)
        .or_else(|_| fault(TOO_COSTLY))?;
    let mut is_adrift = !tree.properties().look_set_prefix().contains(Look::Start);
    Ok(Matcher::Linear(regex, width(&tree, &mut is_adrift)))
}

fn compile_backtracking(pattern: &str, limit: usize) -> Result<Matcher, EvalError> {
    let more = |&cost: &usize| (cost < limit).then(|| cost.saturating_mul(4).min(limit));
    let costs = std::iter::successors(Some(CHEAP_MATCH.min(limit)), more);
    let pattern = Rc::<str>::from(pattern);
    let attempts: Vec<_> =
        costs.map(|cost| Attempt { cost, pattern: pattern.clone(), regex: OnceCell::new() }).collect();
    attempts[0].regex(limit)?;
    Ok(Matcher::Backtracking(attempts))
}

impl Attempt {
    fn regex(&self, limit: usize) -> Result<&fancy_regex::Regex, EvalError> {
        self.regex.get_or_init(|| self.build(limit)).as_ref().map_err(EvalError::clone)
    }

    fn build(&self, limit: usize) -> Result<fancy_regex::Regex, EvalError> {
        let built = fancy_regex::RegexBuilder::new(&self.pattern)
            .backtrack_limit(self.cost / BACKTRACKING_COST)
            .delegate_size_limit(limit / BYTE_COST)
            .build();
        built.or_else(|error| match error {
            fancy_regex::Error::ParseError(_, problem) => fault(problem.to_string()),
            fancy_regex::Error::CompileError(problem)
                if !matches!(*problem, fancy_regex::CompileError::InnerError(_)) =>
            {
                fault(problem.to_string())
            }
            _ => fault(TOO_COSTLY),
        })
    }
}

/// At most how many characters of a pattern can wait for the same byte of a text. `is_adrift` says that this part
/// can start at several places, so that each round of a counted repetition may be under way at once.
fn width(tree: &Hir, is_adrift: &mut bool) -> usize {
    match tree.kind() {
        HirKind::Literal(literal) => {
            if *is_adrift {
                literal.0.len()
            } else {
                1
            }
        }
        HirKind::Class(_) => 1,
        HirKind::Repetition(repeat) => {
            let once = width(&repeat.sub, is_adrift);
            let rounds = if *is_adrift { repeat.max.unwrap_or(repeat.min).max(1) } else { 1 };
            *is_adrift |= repeat.max != Some(repeat.min);
            once.saturating_mul(rounds as usize)
        }
        other => {
            let sum = other.subs().iter().map(|part| width(part, is_adrift)).fold(0, usize::saturating_add);
            *is_adrift |= matches!(other, HirKind::Alternation(_));
            sum
        }
    }
}
