//! Guards the values of a scenario that has errors: takes its document, and gives the places that no excerpt may show.
//!
//! A value is known to be harmless only once its definition is found, which a wrong name prevents.
//! So all is hidden but names, and a key that is not listed here counts as holding a secret.

use std::ops::Range;
use std::sync::Arc;

use scarpia_grammar::yaml::{Document, Kind, Node};
use scarpia_grammar::{Code, Diagnostic, Withheld};

/// The keys whose scalar is a name or a setting.
const HARMLESS: [&str; 18] = [
    "count",
    "create",
    "delete",
    "deploy",
    "description",
    "event",
    "expect_fault",
    "fail",
    "inputs_file",
    "length",
    "node",
    "operation",
    "replace",
    "start",
    "template",
    "to",
    "wait",
    "workflow",
];
/// The keys under which the scenario's own keys go on.
const STRUCTURE: [&str; 10] =
    ["any", "expect_calls", "expect_plan", "of", "operations", "run", "send", "steps", "together", "update"];

#[derive(Default)]
struct Unchecked {
    values: Vec<Range<usize>>,
    /// The keys that may hold a value, as `password:hunter2` does.
    keys: Vec<Range<usize>>,
}

/// Also takes out of the diagnostics' own words each key that may hold a value.
pub(super) fn hide_unchecked(
    document: &Document,
    diagnostics: &mut [Diagnostic],
    withheld: &Withheld,
) -> Vec<Range<usize>> {
    let Some(root) = document.root().filter(|_| diagnostics.iter().any(Diagnostic::is_error)) else {
        return Vec::new();
    };
    let mut unchecked = Unchecked::default();
    unchecked.structure(root);
    for diagnostic in diagnostics.iter_mut().filter(|it| Arc::ptr_eq(&it.span.file, document.source())) {
        if unchecked.keys.contains(&diagnostic.span.range) {
            *diagnostic = withheld.without_text(diagnostic.clone());
        } else if is_unquoted_operand(diagnostic) {
            let error = Diagnostic::new(Code::InvalidPath, diagnostic.span.clone(), "a path cannot start at this word");
            *diagnostic = error.help("a path starts at `self`, `nodes`, `inputs` or `outputs`; a string needs quotes");
            unchecked.values.push(diagnostic.span.range.clone());
        }
    }
    [unchecked.values, unchecked.keys].concat()
}

/// Whether the error is at a bare word after `==` or `!=`, which is most often a value that lacks its quotes.
fn is_unquoted_operand(diagnostic: &Diagnostic) -> bool {
    let text = diagnostic.span.file.text();
    let before = text[..diagnostic.span.range.start].trim_end();
    let after = &text[diagnostic.span.range.end..];
    let is_compared = before.ends_with("==") || before.ends_with("!=");
    diagnostic.code == Code::InvalidPath && is_compared && diagnostic.span.text() != "self" && !after.starts_with('.')
}

impl Unchecked {
    fn structure(&mut self, node: Node) {
        if node.is_scalar() {
            return self.data(node);
        }
        node.items().iter().for_each(|item| self.structure(item));
        for (key, value) in node.entries() {
            self.key(key);
            match key.text() {
                "expect" if value.kind() == Kind::String => self.expression(value),
                name if HARMLESS.contains(&name) && value.is_scalar() => {}
                name if STRUCTURE.contains(&name) => self.structure(value),
                _ => self.data(value),
            }
        }
    }

    fn data(&mut self, node: Node) {
        self.values.extend(node.is_scalar().then(|| node.range()));
        node.items().iter().for_each(|item| self.data(item));
        for (key, value) in node.entries() {
            self.key(key);
            self.data(value);
        }
    }

    fn key(&mut self, key: Node) {
        if Withheld::may_hold_value(key.text()) || key.lacks_colon() {
            self.keys.push(key.range());
        }
    }

    /// From its first literal to the end of its line, since YAML may have taken the rest for a comment.
    fn expression(&mut self, node: Node) {
        let text = node.document().source().text();
        let range = node.range();
        let end = text[range.end..].find(['\n', '\r']).map_or(text.len(), |length| range.end + length);
        let start = text[range.start..end].find("$(").map_or(range.start, |at| range.start + at);
        let starts_literal = |&at: &usize| {
            matches!(&text.as_bytes()[at - 1..=at], [_, b'"' | b'\''] | [b' ' | b'=' | b'(' | b',', b'0'..=b'9'])
        };
        self.values.extend((start + 1..end).find(starts_literal).map(|first| first..end));
    }
}
