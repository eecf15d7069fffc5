//! JUnit XML: one test case for each scenario, with its story as the output.

use std::io::{self, Write};

use scarpia_ir::internal::escape::{visible, xml};

use super::write_text;
use crate::{Outcome, Verdict};

/// `clean` takes out of a diagnostic's text what must not be shown.
pub fn write_junit(out: &mut dyn Write, outcomes: &[(String, Outcome)], clean: fn(&str) -> String) -> io::Result<()> {
    let errors = outcomes.iter().filter(|(_, outcome)| outcome.verdict == Verdict::Invalid).count();
    let failures = outcomes.iter().filter(|(_, outcome)| outcome.verdict != Verdict::Passed).count() - errors;
    let counts = format!(r#"tests="{}" failures="{failures}" errors="{errors}""#, outcomes.len());
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, "<testsuites {counts}>\n  <testsuite name=\"scarpia simulate\" {counts}>")?;
    for (name, outcome) in outcomes {
        let shown = xml(&visible(name));
        writeln!(out, r#"    <testcase name="{shown}" classname="scenarios" file="{shown}">"#)?;
        let errors = outcome.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        if let Some(first) = errors.clone().next() {
            let lines = errors.flat_map(|error| {
                let (line, column) = error.span.start();
                let file = error.span.file.name().rsplit('/').next().unwrap_or_default();
                let head = format!("{file}:{line}:{column}: {}: {}", error.code, error.message);
                [head].into_iter().chain(error.notes.iter().map(|note| format!("  {note}")))
            });
            let details = xml(&lines.map(|line| clean(&line)).collect::<Vec<_>>().join("\n"));
            let element = if outcome.verdict == Verdict::Invalid { "error" } else { "failure" };
            let message = xml(&clean(&first.message));
            writeln!(out, r#"      <{element} type="{}" message="{message}">{details}</{element}>"#, first.code)?;
        }
        let mut story = Vec::new();
        write_text(&mut story, name, outcome, true)?;
        writeln!(out, "      <system-out>{}</system-out>\n    </testcase>", xml(&String::from_utf8_lossy(&story)))?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}
