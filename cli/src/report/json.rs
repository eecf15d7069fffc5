//! The `json` format: one object a line. Lines and columns count from 1, columns in characters, and an end is exclusive.

use std::io::{self, Write};

use scarpia_compiler::{Diagnostic, Fix, Span};
use scarpia_ir::internal::escape::Unprintable;
use scarpia_project::redact::{redact, secrets};
use serde_json::{Value, json};

use super::{Names, severity};

pub fn write(out: &mut dyn Write, diagnostic: &Diagnostic, names: &Names) -> io::Result<()> {
    let related =
        diagnostic.related.iter().map(|it| placed(json!({ "message": redact(&it.message) }), &it.span, names));
    let fix = showable_fix(diagnostic).map(|fix| {
        let edits = fix.edits.iter().map(|edit| placed(json!({ "text": edit.text }), &edit.span, names));
        json!({ "title": redact(&fix.title), "safe": fix.is_safe, "edits": edits.collect::<Value>() })
    });
    let object = json!({
        "code": diagnostic.code.name(),
        "severity": severity(diagnostic),
        "message": redact(&diagnostic.message),
        "label": diagnostic.label.as_deref().map(redact),
        "related": related.collect::<Value>(),
        "notes": diagnostic.notes.iter().map(|note| redact(note)).collect::<Value>(),
        "help": diagnostic.help.as_deref().map(redact),
        "fix": fix,
    });
    write_escaped(out, &placed(object, &diagnostic.span, names).to_string())
}

fn placed(mut object: Value, span: &Span, names: &Names) -> Value {
    let ((line, column), (end_line, end_column)) = (span.start(), span.end());
    object["file"] = names.file(span).into();
    for (key, number) in [("line", line), ("column", column), ("end_line", end_line), ("end_column", end_column)] {
        object[key] = number.into();
    }
    object
}

/// A fix that holds credentials is left out: masking them would make it wrong.
pub fn showable_fix(diagnostic: &Diagnostic) -> Option<&Fix> {
    diagnostic.fix.as_ref().filter(|fix| fix.edits.iter().all(|edit| secrets(&edit.text).is_empty()))
}

/// Writes JSON text and a line end, escaping the control characters that JSON itself lets through.
pub fn write_escaped(out: &mut dyn Write, json: &str) -> io::Result<()> {
    let mut written = 0;
    for (at, c) in json.char_indices().filter(|&(_, c)| c != '\n' && Unprintable::Layout.contains(c)) {
        write!(out, "{}\\u{:04x}", &json[written..at], u32::from(c))?;
        written = at + c.len_utf8();
    }
    writeln!(out, "{}", &json[written..])
}
