//! The benchmark: `bench BINARY` prints how a `scarpia` binary compares with a bare scan of the
//! same file by its YAML parser, and how its time and memory grow along each axis.
//!
//! Every figure is the best of several whole processes, run in turn with those that it is compared to.

mod shapes;

use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};

type Outcome<T> = Result<T, Box<dyn Error>>;
type Shape = fn(usize) -> shapes::Files;

const RUNS: usize = 5;

/// Each axis with its larger size, and the exit status that `check` has on it.
const AXES: &[(&str, Shape, usize, i32)] = &[
    ("nodes", shapes::nodes, 100_000, 0),
    ("nodes found by filter", shapes::filters, 100_000, 0),
    ("`count`", shapes::count, 100_000, 0),
    ("instances with handlers", shapes::handlers, 100_000, 0),
    ("types", shapes::types, 100_000, 0),
    ("depth of inheritance", shapes::depth, 100_000, 0),
    ("files and namespaces", shapes::files, 10_000, 0),
    ("length of a value chain", shapes::chain, 100_000, 0),
    ("errors", shapes::errors, 100_000, 1),
];

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    bytes: f64,
}

fn main() -> Outcome<()> {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    match args.as_slice() {
        [mode, file] if mode == "--scan" => {
            println!("{}", scarpia_grammar::yaml::scan(&std::fs::read_to_string(file)?))
        }
        [mode, program, rest @ ..] if mode == "--measure" => {
            let start = Instant::now();
            let status = Command::new(program).args(rest).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
            let kibibytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss();
            println!("{} {} {}", status.code().unwrap_or(-1), start.elapsed().as_secs_f64(), kibibytes * 1024);
        }
        [binary] => report(Path::new(binary))?,
        _ => return Err("usage: bench BINARY".into()),
    }
    Ok(())
}

fn report(binary: &Path) -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let entry = write(&folder.path().join("headline"), shapes::nodes(100_000))?;
    let size = std::fs::metadata(&entry)?.len() as f64;
    let this = std::env::current_exe()?;
    let [scan, check, compile] =
        best([(&this, "--scan", &entry), (binary, "check", &entry), (binary, "compile", &entry)], 0)?;
    println!(
        "| 100,000 nodes, {:.1} MB | Time | Times the scan | Peak memory, times the file |\n|---|---|---|---|",
        size / 1e6
    );
    for (name, cost) in [("bare scan", scan), ("`check`", check), ("`compile`", compile)] {
        println!("| {name} | {:.3} s | {:.2} | {:.1} |", cost.seconds, cost.seconds / scan.seconds, cost.bytes / size);
    }
    println!(
        "\n| Axis | Larger size | Its `check` | Time, times that of a tenth | Memory, likewise |\n|---|---|---|---|---|"
    );
    for (position, &(name, shape, size, status)) in AXES.iter().enumerate() {
        let small = write(&folder.path().join(format!("small-{position}")), shape(size / 10))?;
        let large = write(&folder.path().join(format!("large-{position}")), shape(size))?;
        let [small, large] = best([(binary, "check", &small), (binary, "check", &large)], status)?;
        println!(
            "| {name} | {size} | {:.3} s | {:.1} | {:.1} |",
            large.seconds,
            large.seconds / small.seconds,
            large.bytes / small.bytes
        );
    }
    Ok(())
}

fn write(folder: &Path, files: shapes::Files) -> Outcome<PathBuf> {
    std::fs::create_dir(folder)?;
    files.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text))?;
    Ok(folder.join(&files[0].0))
}

/// The lowest cost of each command. Each must end with that status.
fn best<const N: usize>(commands: [(&Path, &str, &Path); N], status: i32) -> Outcome<[Cost; N]> {
    let mut best = [Cost { seconds: f64::INFINITY, bytes: f64::INFINITY }; N];
    for _ in 0..RUNS {
        for ((program, command, file), best) in commands.iter().zip(&mut best) {
            // A process of its own, because the kernel keeps one peak for all children.
            let output =
                Command::new(std::env::current_exe()?).arg("--measure").arg(program).arg(command).arg(file).output()?;
            let figures = String::from_utf8(output.stdout)?
                .split_whitespace()
                .map(str::parse)
                .collect::<Result<Vec<f64>, _>>()?;
            match figures[..] {
                [ended, seconds, bytes] if ended == f64::from(status) => {
                    *best = Cost { seconds: best.seconds.min(seconds), bytes: best.bytes.min(bytes) }
                }
                _ => return Err(format!("`{command} {}` did not end with status {status}", file.display()).into()),
            }
        }
    }
    Ok(best)
}
