//! Gives a template the macros of macros.j2 that it calls, and those that they call.

use std::sync::LazyLock;

struct Macro {
    /// Its name and the opening bracket.
    call: String,
    /// On one line, since white space between tags would become a part of its value.
    code: String,
}

static MACROS: LazyLock<Vec<Macro>> = LazyLock::new(|| {
    let mut macros: Vec<Macro> = Vec::new();
    for line in include_str!("macros.j2").lines().map(str::trim).filter(|line| !line.starts_with("{#")) {
        if let Some((name, _)) = line.strip_prefix("{% macro ").and_then(|rest| rest.split_once('(')) {
            macros.push(Macro { call: format!("{name}("), code: String::new() });
        }
        if let Some(last) = macros.last_mut() {
            last.code.push_str(line);
        }
    }
    macros
});

/// The definitions that some code needs.
pub(crate) fn needed_by(code: &str) -> String {
    let mut definitions = String::new();
    let mut unused: Vec<&Macro> = MACROS.iter().collect();
    while let Some(at) = unused.iter().position(|it| code.contains(&it.call) || definitions.contains(&it.call)) {
        definitions.push_str(&unused.remove(at).code);
    }
    definitions
}
