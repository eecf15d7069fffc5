//! Regular expressions: compiled once for each thread, and bounded in size and in backtracking.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::{EvalError, fault};

const MAX_COMPILED_BYTES: usize = 32 << 20;
const MAX_BACKTRACKING_STEPS: usize = 1_000_000;
/// A long-lived process, such as an editor, sees every pattern that an author types on the way.
const MAX_CACHED: usize = 1024;

enum Pattern {
    Linear(regex::Regex),
    Backtracking(fancy_regex::Regex),
}

type Compiled = Rc<Result<Pattern, String>>;

thread_local! {
    static CACHE: RefCell<HashMap<String, Compiled>> = RefCell::default();
}

/// Says what is wrong with a regular expression, if anything is.
pub fn check_pattern(pattern: &str) -> Result<(), String> {
    compiled(pattern).as_ref().as_ref().map(|_| ()).map_err(String::clone)
}

pub(super) fn is_match(text: &str, pattern: &str) -> Result<bool, EvalError> {
    match &*compiled(pattern) {
        Ok(Pattern::Linear(regex)) => Ok(regex.is_match(text)),
        Ok(Pattern::Backtracking(regex)) => regex.is_match(text).or_else(|_| {
            fault(format!("the pattern takes more than {MAX_BACKTRACKING_STEPS} backtracking steps on this value"))
        }),
        Err(problem) => fault(format!("the pattern is not valid: {problem}")),
    }
}

fn compiled(pattern: &str) -> Compiled {
    CACHE.with_borrow_mut(|cache| {
        if let Some(found) = cache.get(pattern) {
            return found.clone();
        }
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        cache.entry(pattern.to_owned()).or_insert(Rc::new(compile(&escape_classes(pattern)))).clone()
    })
}

fn compile(pattern: &str) -> Result<Pattern, String> {
    match regex::RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build() {
        Ok(regex) => Ok(Pattern::Linear(regex)),
        Err(regex::Error::CompiledTooBig(_)) => Err(format!("it compiles to more than {MAX_COMPILED_BYTES} bytes")),
        Err(first) => fancy_regex::RegexBuilder::new(pattern)
            .backtrack_limit(MAX_BACKTRACKING_STEPS)
            .build()
            .map(Pattern::Backtracking)
            .map_err(|_| first.to_string().rsplit("error: ").next().unwrap_or_default().to_owned()),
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
