//! Scores a `scarpia` binary on the corpus: `corpus BINARY SHARED_DIR [SET…]`.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use scarpia_testsuite::corpus;

fn main() -> ExitCode {
    run(&std::env::args().skip(1).collect::<Vec<_>>()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(arguments: &[String]) -> Result<ExitCode, Box<dyn Error>> {
    let [binary, shared, sets @ ..] = arguments else { return Err("usage: corpus BINARY SHARED_DIR [SET…]".into()) };
    let disputes = Path::new(env!("CARGO_MANIFEST_DIR")).join("disputes.tsv");
    let disputes = std::fs::read_to_string(&disputes).map_err(|error| format!("{}: {error}", disputes.display()))?;
    let rows = corpus::run(&std::path::absolute(binary)?, Path::new(shared), sets)
        .map_err(|error| format!("cannot read the corpus in {shared}: {error}"))?;
    if let Some(set) = sets.iter().find(|set| !rows.iter().any(|row| row.set == **set)) {
        return Err(format!("there is no set `{set}`").into());
    }
    let failures = corpus::failures(&rows, &disputes, sets.is_empty())?;
    failures.iter().chain(&corpus::scores(&rows)).for_each(|line| println!("{line}"));
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
