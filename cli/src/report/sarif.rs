//! The `sarif` format: one SARIF 2.1.0 log, with a rule for each code that it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, utf8_percent_encode};
use scarpia_compiler::{Code, Diagnostic, Fix, Location, Span};
use scarpia_grammar::Level;
use scarpia_project::redact::redact;
use scarpia_project::url;
use serde_json::{Value, json};

use super::json::{showable_fix, write_escaped};
use super::{Names, full_text, severity};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

// What to escape in each kind of name. `!` ends the name of an archive, and a `:` in a relative path would end a scheme.
const IN_ABSOLUTE_PATH: &AsciiSet = &url::all_but(b"/!:");
const IN_RELATIVE_PATH: &AsciiSet = &url::all_but(b"/!");
const IN_URL: &AsciiSet = &url::all_but(b"/!:%@*[]");

pub fn write(out: &mut dyn Write, diagnostics: &[&Diagnostic], names: &Names) -> io::Result<()> {
    let codes = Vec::from_iter(diagnostics.iter().map(|diagnostic| diagnostic.code).collect::<BTreeSet<_>>());
    let rules: Value = codes.iter().copied().map(rule).collect();
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "scarpia", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "results": diagnostics.iter().map(|diagnostic| result(diagnostic, &codes, names)).collect::<Value>(),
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
    let location = |span: &Span| json!({ "artifactLocation": { "uri": uri(span, names) }, "region": region(span) });
    let mut result = json!({
        "ruleId": diagnostic.code.name(),
        "ruleIndex": codes.partition_point(|code| *code < diagnostic.code),
        "level": severity(diagnostic),
        "message": message(&full_text(diagnostic, std::iter::empty())),
        "locations": [{ "physicalLocation": location(&diagnostic.span) }],
    });
    if !diagnostic.related.is_empty() {
        let related = diagnostic.related.iter().enumerate();
        result["relatedLocations"] = related
            .map(
                |(id, it)| json!({ "id": id, "message": message(&it.message), "physicalLocation": location(&it.span) }),
            )
            .collect();
    }
    if let Some(found) = showable_fix(diagnostic).filter(|fix| !fix.edits.is_empty()) {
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
        format!("file:///{}", utf8_percent_encode(name.trim_start_matches('/'), IN_ABSOLUTE_PATH))
    } else if Location::from_url(&name).is_some() || span.file.name().starts_with("builtin:") {
        utf8_percent_encode(&name, IN_URL).to_string()
    } else {
        utf8_percent_encode(&name, IN_RELATIVE_PATH).to_string()
    }
}
