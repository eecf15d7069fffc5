//! The benchmarks. Each prints its tables as they stand in `docs/performance.md`, which has the method.

mod axes;
mod editor;
mod everyday;
mod headline;
mod install;
mod kubernetes;
mod limits;
mod markdown;
mod measure;
mod peers;
mod plans;
mod python;
mod ratio;
mod shapes;
mod simulation;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Some tables, and the word that asks for them alone.
struct Part {
    name: &'static str,
    report: fn(&Path) -> Outcome<()>,
}

/// In the order of the page.
const PARTS: [Part; 11] = [
    Part { name: "everyday", report: everyday::report },
    Part { name: "scan", report: headline::report },
    Part { name: "growth", report: |binary| axes::report(binary, axes::ALL) },
    Part { name: "peers", report: peers::report },
    Part { name: "python", report: |_| python::report(None) },
    Part { name: "kubernetes", report: kubernetes::report_beside_control_plane },
    Part { name: "editor", report: editor::report },
    Part { name: "plans", report: plans::report },
    Part { name: "simulation", report: simulation::report },
    Part { name: "limits", report: limits::report },
    Part { name: "install", report: |_| install::report() },
];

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
        [] => PARTS.iter().try_for_each(|part| (part.report)(binary)),
        [name] if let Some(part) = PARTS.iter().find(|part| part.name == name) => (part.report)(binary),
        ["kubernetes", kubeconfig] => kubernetes::report(binary, kubeconfig),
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
    let parts = PARTS.map(|part| part.name).join(", ");
    format!(
        "usage: bench BINARY [PART | AXIS | python WHEEL]\nThe parts are {parts}.\nThe axes are {}.",
        axes.join(", ")
    )
}
