//! Words the parser's error, with a hint from its line alone. For a TOSCA file, `slips` then searches for the cause.

use std::sync::Arc;

use granit_parser::ScanError;

use crate::{Code, Diagnostic, SourceFile};

pub(super) fn explain(error: &ScanError, source: &Arc<SourceFile>, text: &str) -> Diagnostic {
    let at = error.marker().byte_offset().unwrap_or(text.len());
    let span = source.span(at..at + 1);
    let (before, rest) = text.split_at(source.line_starts()[span.start().0 - 1]);
    let line = rest.lines().next().unwrap_or("");
    // Such a key reads as plain text, so the parser often stops only at the next one.
    let previous = before.lines().rfind(|line| !line.trim().is_empty());
    let has_pasted_space = previous.into_iter().chain([line]).any(|line| line.contains(":\u{a0}"));
    let indentation = &line[..line.len() - line.trim_start().len()];
    let diagnostic = Diagnostic::new(Code::YamlSyntax, span, format!("this is not valid YAML: {}", error.info()));
    match indentation.chars().find(|c| *c != ' ') {
        Some('\t') => diagnostic.help("this line is indented with a tab, and YAML takes only spaces"),
        Some(_) => diagnostic.help("this line is indented with a no-break space, and YAML takes only plain spaces"),
        None if has_pasted_space => diagnostic
            .help("a no-break space follows a colon on this line or the one before, and YAML takes only a plain space"),
        None if previous.is_some_and(lacks_space_after_key) => {
            diagnostic.help("the line before needs a space after its colon")
        }
        None if line.matches(": ").count() > 1 && !line.contains('{') => {
            diagnostic.help("text that holds `: ` needs quotes")
        }
        None => diagnostic,
    }
}

/// As in `mode:prod`, which YAML reads as one word.
fn lacks_space_after_key(line: &str) -> bool {
    line.trim().split_once(':').is_some_and(|(key, value)| {
        key.chars().all(|c| c.is_alphanumeric() || c == '_') && value.starts_with(|c: char| c != ' ' && c != '/')
    })
}
