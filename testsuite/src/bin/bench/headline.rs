//! Compares `check` and `compile` with a bare scan of the same large file by Scarpia's YAML parser.

use std::path::Path;
use std::time::Duration;

use crate::markdown::{self, Target, judged};
use crate::measure::Job;
use crate::ratio::{quartiles, rounds};
use crate::{Outcome, shapes};

/// The flag with which this program runs itself as the bare scan.
pub const SCAN: &str = "--scan";

const NODES: usize = 100_000;
const TIME: Duration = Duration::from_secs(20);
const MEMORY: Target = Target::AtMost(20.0);

pub fn scan(files: &[&str]) -> Outcome<()> {
    for file in files {
        println!("{}", scarpia_grammar::yaml::scan(&std::fs::read_to_string(file)?));
    }
    Ok(())
}

pub fn report(binary: &Path) -> Outcome<()> {
    if cfg!(debug_assertions) {
        return Err("build the benchmark with --profile dist: a slow scan would flatter the ratios".into());
    }
    let folder = tempfile::tempdir()?;
    let entry = shapes::write(folder.path(), &shapes::nodes(NODES))?;
    let size = std::fs::metadata(&entry)?.len() as f64;
    let scan = Job::new(&std::env::current_exe()?, &[SCAN], &entry);
    let [check, compile] = ["check", "compile"].map(|command| Job::new(binary, &[command], &entry));
    let rounds = rounds(TIME, || {
        // The scan runs in the middle, next to both.
        let [check, scan, compile] = [check.cost(0)?, scan.cost(0)?, compile.cost(0)?];
        Ok([scan, check, compile])
    })?;

    let subject = format!("{} nodes, {:.1} MB", markdown::count(NODES), size / 1e6);
    markdown::heading(&[&subject, "Time", "Times the scan", "Middle half", "Peak memory, times the file"]);
    for (position, (name, bound)) in [("bare scan", 1.0), ("`check`", 1.0), ("`compile`", 1.8)].into_iter().enumerate()
    {
        let ratios = quartiles(&rounds, |round| round[position].seconds / round[0].seconds);
        markdown::row(&[
            name.to_owned(),
            markdown::time(quartiles(&rounds, |round| round[position].seconds).median),
            judged(ratios.median, Target::AtMost(bound)),
            markdown::middle_half(&ratios),
            judged(quartiles(&rounds, |round| round[position].bytes / size).median, MEMORY),
        ]);
    }
    Ok(())
}
