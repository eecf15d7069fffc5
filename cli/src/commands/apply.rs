//! `scarpia apply`: shows the plan from a Kubernetes cluster to a service, asks, and carries it out.

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use scarpia_ir::internal::DURATION_UNITS;
use scarpia_ir::internal::display::counted;
use scarpia_kubernetes::{Console, Error, Problem, Settings};
use scarpia_plan::Plan;

use super::kubernetes::{Cluster, Printer, as_error, inputs, load, print, say};
use crate::{Failure, Shared, output};

/// Change a Kubernetes cluster to match a service
///
/// It observes the cluster, shows the plan and asks. It changes and deletes only the objects that this instance of the
/// service owns. A secret comes from the environment variable SCARPIA_INPUT_<name>.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, a CSAR or a compiled IR
    path: PathBuf,
    /// Do not ask for confirmation
    #[arg(short, long)]
    yes: bool,
    /// Delete all that the service owns
    #[arg(long)]
    destroy: bool,
    /// The most steps that may run together
    #[arg(long, value_name = "N")]
    parallel: Option<NonZeroUsize>,
    /// How long one step may wait for a value, for its object to be ready, or for it to be gone
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = duration)]
    timeout: Duration,
    /// Do not wait for objects to be ready; a step still waits for the values that it needs
    #[arg(long)]
    no_wait: bool,
    /// Take over the fields that another field manager owns, such as an autoscaler
    #[arg(long)]
    force_conflicts: bool,
    /// Let the plan delete or replace this protected template or node; may be repeated
    #[arg(long, value_name = "NAME")]
    unprotect: Vec<String>,
    #[command(flatten)]
    cluster: Cluster,
    #[command(flatten)]
    shared: Shared,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let size = DURATION_UNITS.iter().find(|(known, _)| *known == unit.trim()).map(|(_, size)| size.unsigned_abs());
    let ms = number.parse::<u64>().ok().zip(size).and_then(|(number, size)| number.checked_mul(size));
    ms.map(Duration::from_millis).ok_or("write a whole number and a unit, such as 30s, 5m or 1h")
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { path, shared, .. } = &arguments;
    let printer = Printer { path, shared };
    let ir = load(None, path, shared)?;
    let connection = arguments.cluster.connection(&ir, path)?;
    let settings = Settings {
        destroy: arguments.destroy,
        parallel: arguments.parallel,
        timeout: arguments.timeout,
        waits: !arguments.no_wait,
        force_conflicts: arguments.force_conflicts,
        unprotect: arguments.unprotect.clone(),
    };
    let applied =
        inputs(&ir).and_then(|inputs| scarpia_kubernetes::apply(ir, inputs, &connection, &settings, &arguments));
    let Some(outcome) = applied.map_err(|error| printer.fail(error))? else {
        say("Nothing was changed. To go ahead, answer `yes` or give `--yes`.");
        return Err(Failure::Reported);
    };
    let made = counted(outcome.changed, "change");
    if outcome.is_success() {
        say(&format!("Done: {made} made."));
        return Ok(());
    }
    say(&format!(
        "Not done: {made} made, {} failed, {} held back.",
        counted(outcome.failed, "step"),
        outcome.held_back
    ));
    Err(Failure::Reported)
}

impl Console for Arguments {
    fn show(&self, plan: &Plan) -> Result<(), Error> {
        output::print(&plan.to_text(self.shared.reporting.color.is_on(&io::stdout()))).map_err(as_error)
    }

    fn confirm(&self, question: &str) -> bool {
        if self.yes {
            return true;
        }
        say(&format!("{question} Only `yes` goes ahead."));
        io::stdin().lines().next().is_some_and(|answer| answer.is_ok_and(|answer| answer.trim() == "yes"))
    }

    fn progress(&self, line: &str) {
        say(line);
    }

    fn problem(&self, problem: &Problem) {
        print("error", problem, &self.path);
    }
}
