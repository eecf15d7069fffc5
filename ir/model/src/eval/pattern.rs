//! Regular expressions: compiled once for each thread, and bounded in what they cost to build and to match.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use regex_automata::meta::Regex;
use regex_syntax::hir::{Hir, HirKind, Look};

use super::{EvalError, fault};

const DEFAULT_PATTERN_COST: usize = 100_000_000;
/// What a byte of a compiled pattern and a step of backtracking cost, if a step of an automaton costs 1.
const BYTE_COST: usize = 3;
const BACKTRACKING_COST: usize = 100;
/// A long-lived process, such as an editor, sees every pattern that an author types on the way.
const MAX_CACHED_BYTES: usize = 256 << 20;
const SMALLEST_BYTES: usize = 4 << 10;
/// The fault of a pattern that goes past the limit on its cost.
pub const TOO_COSTLY: &str = "the pattern goes past the limit `pattern-cost`";

enum Pattern {
    /// With the most states that one byte of a text can visit.
    Linear(Regex, usize),
    Backtracking(fancy_regex::Regex),
}

type Compiled = Rc<Result<Pattern, EvalError>>;

#[derive(Default)]
struct Cache {
    /// The cost under which these were compiled.
    limit: usize,
    patterns: HashMap<String, Compiled>,
    bytes: usize,
}

thread_local! {
    static LIMIT: Cell<usize> = const { Cell::new(DEFAULT_PATTERN_COST) };
    static CACHE: RefCell<Cache> = RefCell::default();
}

/// Runs something with another limit on the cost of the patterns that it evaluates on this thread.
pub fn with_pattern_cost<T>(limit: usize, run: impl FnOnce() -> T) -> T {
    let outer = LIMIT.replace(limit);
    let result = run();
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
    compiled(pattern).as_ref().as_ref().map(Pattern::bytes).map_err(EvalError::clone)
}

pub(super) fn is_match(text: &str, pattern: &str) -> Result<bool, EvalError> {
    match &*compiled(pattern) {
        Ok(Pattern::Linear(_, width)) if width.saturating_mul(text.len()) > LIMIT.get() => fault(TOO_COSTLY),
        Ok(Pattern::Linear(regex, _)) => Ok(regex.is_match(text)),
        Ok(Pattern::Backtracking(regex)) => regex.is_match(text).or_else(|_| fault(TOO_COSTLY)),
        Err(error) if is_too_costly(error) => Err(error.clone()),
        Err(problem) => fault(format!("the pattern is not valid: {problem}")),
    }
}

impl Pattern {
    fn bytes(&self) -> usize {
        SMALLEST_BYTES + if let Self::Linear(regex, _) = self { regex.memory_usage() } else { 0 }
    }
}

fn compiled(pattern: &str) -> Compiled {
    CACHE.with_borrow_mut(|cache| {
        let limit = LIMIT.get();
        if cache.limit != limit || cache.bytes > MAX_CACHED_BYTES {
            *cache = Cache { limit, ..Cache::default() };
        }
        if let Some(found) = cache.patterns.get(pattern) {
            return found.clone();
        }
        let compiled = compile(&escape_classes(pattern), limit);
        cache.bytes += pattern.len() + compiled.as_ref().map_or(SMALLEST_BYTES, Pattern::bytes);
        cache.patterns.entry(pattern.to_owned()).or_insert(Rc::new(compiled)).clone()
    })
}

fn compile(pattern: &str, limit: usize) -> Result<Pattern, EvalError> {
    match regex_syntax::parse(pattern) {
        Ok(tree) => Regex::builder()
            .configure(Regex::config().nfa_size_limit(Some(limit / BYTE_COST)))
            .build_from_hir(&tree)
            .map(|regex| {
                Pattern::Linear(regex, width(&tree, &mut !tree.properties().look_set_prefix().contains(Look::Start)))
            })
            .or_else(|_| fault(TOO_COSTLY)),
        // Look-around and back-references need backtracking.
        Err(first) => fancy_regex::RegexBuilder::new(pattern)
            .backtrack_limit(limit / BACKTRACKING_COST)
            .build()
            .map(Pattern::Backtracking)
            .or_else(|_| fault(first.to_string().rsplit("error: ").next().unwrap_or_default())),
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

/// Inside a class, other engines read `[`, `&` and `~` as plain characters, and this one as set operations.
fn escape_classes(pattern: &str) -> String {
    let mut escaped = String::with_capacity(pattern.len());
    let mut class_start = None;
    let mut rest = pattern;
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        match (c, class_start) {
            ('\\', _) => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            ('[', None) => class_start = Some(escaped.len() + if rest.starts_with("[^") { 2 } else { 1 }),
            ('[', Some(_)) if let Some(named) = posix_class_length(rest) => length = named,
            ('[' | '&' | '~', Some(_)) => escaped.push('\\'),
            (']', Some(start)) if escaped.len() > start => class_start = None,
            _ => {}
        }
        escaped.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    escaped
}

fn posix_class_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix("[:")?.split_once(":]")?.0;
    name.bytes().all(|byte| byte.is_ascii_lowercase()).then_some(name.len() + 4)
}
