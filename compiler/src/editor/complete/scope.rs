//! Reads an expression that need not parse: which comprehensions are around the cursor, and what a string is compared with.

use std::ops::Range;

use super::draft::{is_name_character, path_ending};

/// The `for NAME in LIST` of a comprehension.
pub struct Clause<'t> {
    pub name: &'t str,
    list: &'t str,
}

/// Words, whole strings and single signs. They end at a quote that nothing closes.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let length = match first {
            '"' | '\'' => match rest[1..].find(first) {
                Some(end) => end + 2,
                None => break,
            },
            _ if first != '-' && is_name_character(first) => rest.find(|c| !is_name_character(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        found.extend((!first.is_whitespace()).then_some(start..start + length));
        start += length;
    }
    found
}

/// A bracket of any kind, with the positions of tokens.
struct Bracket {
    open: usize,
    is_square: bool,
    /// Its `for`.
    clause: Option<usize>,
    /// The `if` after its list.
    condition: Option<usize>,
}

/// The clauses whose names are bound at an offset. The innermost is first.
pub fn clauses_around(text: &str, offset: usize) -> Vec<Clause<'_>> {
    let tokens = tokens(text);
    let word = |at: usize| tokens.get(at).map_or("", |range| &text[range.clone()]);
    let start_of = |at: usize| tokens.get(at).map_or(text.len(), |range| range.start);
    let mut open: Vec<Bracket> = Vec::new();
    let mut closed = Vec::new();
    for at in 0..tokens.len() {
        match word(at) {
            sign @ ("[" | "(" | "{") => {
                open.push(Bracket { open: at, is_square: sign == "[", clause: None, condition: None });
            }
            "]" | ")" | "}" => closed.extend(open.pop().map(|bracket| (bracket, at))),
            "for" if word(at + 2) == "in" => {
                // The value before it may be unfinished.
                while open.pop_if(|bracket| !bracket.is_square).is_some() {}
                if let Some(bracket) = open.last_mut() {
                    bracket.clause = Some(at);
                }
            }
            "if" if let Some(bracket) = open.last_mut() => {
                let follows_list = bracket.clause.is_some_and(|clause| at > clause + 3);
                bracket.condition = bracket.condition.or(follows_list.then_some(at));
            }
            _ => {}
        }
    }
    closed.extend(open.into_iter().rev().map(|bracket| (bracket, tokens.len())));
    let binding = |(bracket, close): (Bracket, usize)| {
        let clause = bracket.clause?;
        let list = tokens.get(clause + 3..bracket.condition.unwrap_or(close))?;
        let is_in_value = (start_of(bracket.open) + 1..=start_of(clause)).contains(&offset);
        let is_in_condition = bracket.condition.is_some_and(|at| (tokens[at].end..=start_of(close)).contains(&offset));
        let list = &text[list.first()?.start..list.last()?.end];
        (is_in_value || is_in_condition).then(|| Clause { name: word(clause + 1), list })
    };
    closed.into_iter().filter_map(binding).collect()
}

/// Puts an expression into the comprehensions that it needs. The others may be unfinished, and are left out.
pub fn enclose(mut inner: String, clauses: &[Clause<'_>]) -> String {
    for Clause { name, list } in clauses {
        let is_use = |at: Range<usize>| inner[at.clone()] == **name && !inner[..at.start].ends_with('.');
        if tokens(&inner).into_iter().any(is_use) {
            inner = format!("[{inner} for {name} in {list}]");
        }
    }
    inner
}

/// The innermost function whose call is still open at the end of a text, and how many of its arguments are complete.
pub fn open_call(text: &str) -> Option<(&str, usize)> {
    let mut open: Vec<(&str, usize)> = Vec::new();
    for token in tokens(text) {
        match &text[token.clone()] {
            "(" => {
                let name = text[..token.start].rsplit(|c| !is_name_character(c) && c != ':').next().unwrap_or_default();
                let is_keyword = matches!(name, "not" | "and" | "or" | "if" | "then" | "else" | "in");
                open.push((if is_keyword { "" } else { name.trim_start_matches(['-', ':']) }, 0));
            }
            "[" | "{" => open.push(("", 0)),
            ")" | "]" | "}" => _ = open.pop(),
            "," if let Some((_, complete)) = open.last_mut() => *complete += 1,
            _ => {}
        }
    }
    open.into_iter().rfind(|(name, _)| !name.is_empty())
}

/// The path and the quote, if a text ends in `PATH == "`, `PATH != "` or `PATH in [ …, "`.
pub fn compared_path(text: &str) -> Option<(&str, &str)> {
    // A double quote has a backslash inside YAML's own double quotes.
    let quote = ["\\\"", "\"", "'"].into_iter().find(|quote| text.ends_with(quote))?;
    let before = text.strip_suffix(quote)?.trim_end();
    let subject = if before.ends_with(['[', ',']) {
        let (outside, _) = before.rsplit_once('[').filter(|(_, items)| !items.contains(']'))?;
        outside.trim_end().strip_suffix(" in")?
    } else {
        before.strip_suffix("==").or(before.strip_suffix("!="))?
    };
    Some((path_ending(subject.trim_end()), quote)).filter(|(path, _)| !path.is_empty())
}
