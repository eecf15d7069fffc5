//! Times `scarpia.check` beside tosca-parser's library, in one Python process, on one ETSI package of the corpus.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::markdown::{self, middle_half, time};
use crate::ratio::quartiles;
use crate::{Outcome, checkout};

/// A VNF package of OpenStack Tacker, with ETSI's SOL001 types. Both libraries accept it.
pub const PACKAGE: &str = "../shared/corpus/etsi-nfv/functional";

/// The seconds that one round took for each library.
struct Round {
    scarpia: f64,
    peer: f64,
}

/// With no wheel, pip makes a release build of this checkout.
pub fn report(wheel: Option<&Path>) -> Outcome<()> {
    let root = checkout(".")?;
    let recipes = root.join("testsuite/peers");
    let package = checkout(PACKAGE)?;

    let environment = root.join("target/peers/in-process");
    let python = environment.join("bin/python");
    output(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    output(Command::new(&python).args(install).arg("-r").arg(recipes.join("tosca-parser.txt")))?;
    output(Command::new(&python).args(install).arg("--force-reinstall").arg(wheel.unwrap_or(&root)))?;

    let mut timing = Command::new("unshare");
    timing.args(["-r", "-n"]).arg(&python).arg(recipes.join("in_process.py")).arg(package);
    let pairs: Vec<[f64; 2]> = serde_json::from_slice(&output(&mut timing)?)?;
    let rounds: Vec<Round> = pairs.into_iter().map(|[scarpia, peer]| Round { scarpia, peer }).collect();
    let [first, later @ ..] = rounds.as_slice() else { return Err("no round was timed".into()) };

    markdown::heading(&["In one Python process", "`scarpia.check`", "`ToscaTemplate`", "Times", "Middle half"]);
    let ratio = format!("{:.1}", first.peer / first.scarpia);
    markdown::row(&["The import and the first call", &time(first.scarpia), &time(first.peer), &ratio, ""]);
    let ratios = quartiles(later, |round| round.peer / round.scarpia);
    markdown::row(&[
        format!("Each later call, the median of {}", later.len()),
        time(quartiles(later, |round| round.scarpia).median),
        time(quartiles(later, |round| round.peer).median),
        format!("{:.1}", ratios.median),
        middle_half(&ratios),
    ]);
    Ok(())
}

/// The standard output of a command that must succeed.
fn output(command: &mut Command) -> Outcome<Vec<u8>> {
    let output =
        command.stderr(Stdio::inherit()).output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if output.status.success() { Ok(output.stdout) } else { Err(format!("{command:?} has failed").into()) }
}
