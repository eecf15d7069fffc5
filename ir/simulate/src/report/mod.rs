//! Tells what happened: as a story for people, as JSON lines, and as JUnit XML.

mod junit;
mod passage;
mod story;

use std::io::{self, Write};

use scarpia_ir::internal::escape::visible;
use serde_json::json;

pub use self::junit::write_junit;
pub use self::story::{story_of, summary, write_text};
use crate::{Outcome, What};

/// The lowest version that says everything about this trace.
fn trace_version(outcome: &Outcome) -> &'static str {
    let has_new_kind =
        outcome.trace.iter().any(|it| matches!(it.what, What::Timer { .. } | What::Scale { .. } | What::Drop { .. }));
    let has_new_field = outcome.exploration.as_ref().is_some_and(|it| it.scenario.is_some());
    if has_new_kind || has_new_field { "1.1" } else { "1.0" }
}

/// One line that names the scenario, one for each record, and one with the result.
pub fn write_json(out: &mut dyn Write, name: &str, outcome: &Outcome) -> io::Result<()> {
    writeln!(out, "{}", json!({ "kind": "scenario", "scenario": name, "trace_version": trace_version(outcome) }))?;
    for record in &outcome.trace {
        serde_json::to_writer(&mut *out, record)?;
        writeln!(out)?;
    }
    let mut result = json!({ "kind": "result", "scenario": name, "verdict": outcome.verdict });
    if let Some(exploration) = &outcome.exploration {
        result["exploration"] = json!(exploration);
    }
    writeln!(out, "{result}")
}
