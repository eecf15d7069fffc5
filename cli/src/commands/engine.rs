//! `scarpia engine`: takes one request a line on standard input, and gives one answer a line on standard output.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use scarpia_engine::Engine;
use scarpia_engine::internal::line_too_long;
use scarpia_grammar::Limit;
use scarpia_ir::Ir;
use scarpia_project::service::Attempt;

use crate::{Failure, Shared, output, service};

const EXAMPLES: &str = r#"Examples:
  echo '{"kind": "deploy", "time_ms": 1900000000000}' | scarpia engine service.yaml"#;

/// Run the event engine for an orchestrator, as JSON lines on standard input and output
///
/// Each line gets one answer, which says what operations to call. `scarpia schema engine` describes the lines.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A TOSCA file, a CSAR, a compiled IR or a snapshot
    path: PathBuf,
    #[command(flatten)]
    shared: Shared,
}

pub fn run(Arguments { path, shared }: Arguments) -> Result<(), Failure> {
    let attempt = service::attempt(&path, &shared, |_| {})?;
    // A line may hold an IR.
    let max_length = attempt.limits.get(Limit::IrSize);
    let ir = accept(&path, &shared, attempt)?;
    let mut engine = Engine::new(ir).map_err(|error| Failure::CannotRun(error.message))?;

    let mut input = io::stdin().lock();
    let cannot_read = |error| Failure::cannot("read", "standard input", &error);
    while let Some(line) = read_line(&mut input, max_length).map_err(cannot_read)? {
        let mut answer = match line {
            Line::Whole(request) => engine.handle_json(&request),
            Line::TooLong => {
                line_too_long(format!("the line has more than {max_length} bytes: raise `--limit ir-size`"))
            }
        };
        answer.push('\n');
        output::print(&answer)?;
    }
    Ok(())
}

/// The IR of an attempt, unless the caller gave an input value that the engine would never see.
pub(crate) fn accept(path: &Path, shared: &Shared, attempt: Attempt) -> Result<Ir, Failure> {
    service::report_for_running(path, shared, attempt, |_| "give its value under `inputs` in the first request".into())
}

enum Line {
    Whole(Vec<u8>),
    TooLong,
}

/// `None` at the end of the input. Of a line that is too long, no more than the limit is ever held.
fn read_line(input: &mut impl BufRead, max_length: usize) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    if input.by_ref().take((max_length as u64).saturating_add(1)).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.pop_if(|last| *last == b'\n').is_some() || line.len() <= max_length {
        return Ok(Some(Line::Whole(line)));
    }
    input.skip_until(b'\n')?;
    Ok(Some(Line::TooLong))
}
