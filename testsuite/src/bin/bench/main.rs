//! The benchmarks. Each prints its tables as they stand in `docs/performance.md`, which has the method.

mod axes;
mod everyday;
mod headline;
mod kubernetes;
mod limits;
mod markdown;
mod measure;
mod peers;
mod python;
mod ratio;
mod shapes;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match run(&args.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("bench: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &[&str]) -> Outcome<()> {
    match *args {
        [headline::SCAN, ref files @ ..] => headline::scan(files),
        [measure::WATCH, program, ref args @ ..] => measure::watch(program, args),
        [binary, ..] if !Path::new(binary).is_file() => Err(format!("`{binary}` is no file\n{}", usage()).into()),
        [binary, ref part @ ..] => report(&std::path::absolute(binary)?, part),
        [] => Err(usage().into()),
    }
}

fn report(binary: &Path, part: &[&str]) -> Outcome<()> {
    match *part {
        [] => headline::report(binary).and_then(|()| axes::report(binary, axes::ALL)),
        ["everyday"] => everyday::report(binary),
        ["scan"] => headline::report(binary),
        ["kubernetes", kubeconfig] => kubernetes::report(binary, kubeconfig),
        ["kubernetes"] => kubernetes::report_beside_control_plane(binary),
        ["limits"] => limits::report(binary),
        ["peers"] => peers::report(binary),
        ["python"] => python::report(None),
        ["python", wheel] => python::report(Some(Path::new(wheel))),
        [name] if let Some(axis) = axes::ALL.iter().find(|axis| axis.name == name) => {
            axes::report(binary, std::slice::from_ref(axis))
        }
        _ => Err(usage().into()),
    }
}

/// A file or a folder that must exist, by its path from the root of the checkout.
fn checkout(path: &str) -> Outcome<PathBuf> {
    let place = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    place.canonicalize().map_err(|error| format!("cannot read `{path}`: {error}").into())
}

fn usage() -> String {
    let axes: Vec<_> = axes::ALL.iter().map(|axis| axis.name).collect();
    format!(
        "usage: bench BINARY [everyday | scan | kubernetes | limits | peers | python [WHEEL] | AXIS]\nThe axes are {}.",
        axes.join(", ")
    )
}
