//! Runs the cases whose path holds the argument, or all of them.

use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = scarpia_testsuite::case::run_all(&std::env::args().nth(1).unwrap_or_default());
    let status = if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    println!("{}", outcome.map_or_else(|report| report, |passed| format!("{passed} cases passed")));
    status
}
