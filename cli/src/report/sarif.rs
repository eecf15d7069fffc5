//! The `sarif` format: one SARIF 2.1.0 log, with a rule for each code that it uses.
//!
//! Invariant: each place is a local file, since GitHub refuses a whole log for one URI of another scheme.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, utf8_percent_encode};
use scarpia_compiler::{Code, Diagnostic, Fix, Span};
use scarpia_grammar::Level;
use scarpia_project::redact::redact;
use scarpia_project::url;
use serde_json::{Value, json};

use super::json::{showable_fix, write_escaped};
use super::{Names, full_text, printable, severity};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

// What to escape in each kind of name. `!` ends the name of an archive, and a `:` in a relative path would end a scheme.
const IN_ABSOLUTE_PATH: &AsciiSet = &url::all_but(b"/!:");
const IN_RELATIVE_PATH: &AsciiSet = &url::all_but(b"/!");

pub fn write(out: &mut dyn Write, diagnostics: &[&Diagnostic], names: &Names) -> io::Result<()> {
    let codes = Vec::from_iter(diagnostics.iter().map(|diagnostic| diagnostic.code).collect::<BTreeSet<_>>());
    let rules = codes.iter().copied().map(rule).collect();
    let results = diagnostics.iter().map(|diagnostic| result(diagnostic, &codes, names)).collect();
    write_log(out, rules, results, json!({ "executionSuccessful": true }))
}

/// The log of a check that could not run.
pub fn write_failure(out: &mut dyn Write, reason: &str) -> io::Result<()> {
    let notification = json!({ "level": "error", "message": message(&printable(reason)) });
    let invocation = json!({ "executionSuccessful": false, "toolExecutionNotifications": [notification] });
    write_log(out, json!([]), json!([]), invocation)
}

fn write_log(out: &mut dyn Write, rules: Value, results: Value, invocation: Value) -> io::Result<()> {
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "scarpia", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "invocations": [invocation],
            "results": results,
        }],
    });
    write_escaped(out, &format!("{log:#}"))
}

fn rule(code: Code) -> Value {
    json!({
        "id": code.name(),
        "shortDescription": { "text": code.summary() },
        "fullDescription": { "text": code.summary() },
        "help": { "text": code.explanation(), "markdown": code.explanation() },
        "defaultConfiguration": { "level": if code.level() == Level::Error { "error" } else { "warning" } },
    })
}

fn result(diagnostic: &Diagnostic, codes: &[Code], names: &Names) -> Value {
    let location = |span: &Span| {
        let span = names.stand_in(span).unwrap_or(span);
        json!({ "artifactLocation": { "uri": uri(span, names) }, "region": region(span) })
    };
    let message_at = |span: &Span, text: &str| match names.stand_in(span) {
        Some(_) => message(&format!("{}: {text}", names.place(span))),
        None => message(text),
    };
    let mut result = json!({
        "ruleId": diagnostic.code.name(),
        "ruleIndex": codes.partition_point(|code| *code < diagnostic.code),
        "level": severity(diagnostic),
        "message": message_at(&diagnostic.span, &full_text(diagnostic, std::iter::empty())),
        "locations": [{ "physicalLocation": location(&diagnostic.span) }],
    });
    if !diagnostic.related.is_empty() {
        let related = diagnostic.related.iter().enumerate();
        result["relatedLocations"] = related
            .map(
                |(id, it)| json!({ "id": id, "message": message_at(&it.span, &it.message), "physicalLocation": location(&it.span) }),
            )
            .collect();
    }
    let is_local = |fix: &&Fix| fix.edits.iter().all(|edit| names.stand_in(&edit.span).is_none());
    if let Some(found) = showable_fix(diagnostic).filter(|fix| !fix.edits.is_empty()).filter(is_local) {
        result["fixes"] = json!([fix(found, names)]);
    }
    result
}

/// In a SARIF message, `[text](target)` is a link.
fn message(text: &str) -> Value {
    let text = redact(text);
    json!({ "text": if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text.into_owned() } })
}

fn fix(fix: &Fix, names: &Names) -> Value {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for edit in &fix.edits {
        let replacement = json!({ "deletedRegion": region(&edit.span), "insertedContent": { "text": edit.text } });
        by_file.entry(uri(&edit.span, names)).or_default().push(replacement);
    }
    let changes =
        by_file.iter().map(|(uri, edits)| json!({ "artifactLocation": { "uri": uri }, "replacements": edits }));
    json!({ "description": message(&fix.title), "artifactChanges": changes.collect::<Value>() })
}

fn region(span: &Span) -> Value {
    let ((line, column), (end_line, end_column)) = (span.start(), span.end());
    json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column })
}

fn uri(span: &Span, names: &Names) -> String {
    let name = names.file(span);
    if Path::new(&name).is_absolute() {
        // The server of a Windows share is the URI's host.
        let start = if name.starts_with("//") { "file://" } else { "file:///" };
        format!("{start}{}", utf8_percent_encode(name.trim_start_matches('/'), IN_ABSOLUTE_PATH))
    } else {
        utf8_percent_encode(&name, IN_RELATIVE_PATH).to_string()
    }
}
