//! Compares the CPU time of `cargo install` with that of a debug build, each from an empty build folder.

use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::markdown::{self, Target, judged};
use crate::{Outcome, checkout};

pub fn report() -> Outcome<()> {
    let debug = cpu_seconds(&["build"])?;
    let root = tempfile::tempdir()?;
    let install = cpu_seconds(&["install", "--path", "cli", "--root", &root.path().to_string_lossy()])?;
    markdown::heading(&["CPU time of `cargo install`", "Of a clean debug build", "Ratio"]);
    markdown::row(&[format!("{install:.0} s"), format!("{debug:.0} s"), judged(install / debug, Target::AtMost(2.0))]);
    Ok(())
}

fn cpu_seconds(words: &[&str]) -> Outcome<f64> {
    let build = tempfile::tempdir()?;
    let mut cargo = Command::new("cargo");
    cargo.args(words).args(["--locked", "--quiet", "--target-dir"]).arg(build.path()).current_dir(checkout(".")?);
    let before = cpu_seconds_of_children()?;
    if !cargo.status()?.success() {
        return Err(format!("{cargo:?} has failed").into());
    }
    Ok(cpu_seconds_of_children()? - before)
}

fn cpu_seconds_of_children() -> Outcome<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_milliseconds() as f64 / 1e3)
}
