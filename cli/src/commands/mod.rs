//! The list of commands. Each is a file here, with its `Arguments` and a function `run`.

mod apply;
mod breaking;
mod check;
mod compile;
mod completions;
mod csar;
mod doc;
pub(crate) mod engine;
mod explain;
mod fmt;
mod graph;
mod import;
mod init;
mod kubernetes;
mod lsp;
mod observe;
pub(crate) mod plan;
mod query;
mod render;
mod schema;
mod serve;
pub(crate) mod simulate;
mod upgrade;
mod verify;

use clap::{CommandFactory, Parser, Subcommand};

use crate::Failure;

const EXIT_STATUS: &str = "Exit status: 0 if all is well, 1 if the input has errors, 2 if the command could not run.";

/// Check, compile, test and deploy TOSCA service templates
#[derive(Parser)]
#[command(name = "scarpia", bin_name = "scarpia", version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Building the options of every command would cost as much as checking a small file.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    Check(check::Arguments),
    Init(init::Arguments),
    Fmt(fmt::Arguments),
    Upgrade(upgrade::Arguments),
    Doc(doc::Arguments),
    Breaking(breaking::Arguments),
    Engine(engine::Arguments),
    Compile(compile::Arguments),
    Verify(verify::Arguments),
    Plan(plan::Arguments),
    Simulate(simulate::Arguments),
    Query(query::Arguments),
    Graph(graph::Arguments),
    Serve(serve::Arguments),
    Import(import::Arguments),
    Render(render::Arguments),
    Observe(observe::Arguments),
    Apply(apply::Arguments),
    Csar(csar::Arguments),
    Explain(explain::Arguments),
    Schema(schema::Arguments),
    Completions(completions::Arguments),
    Lsp(lsp::Arguments),
}

impl Cli {
    /// For whatever lists the commands. Each has its description only once it is built, which is put off until it runs.
    pub(crate) fn described_command() -> clap::Command {
        Self::command().mut_subcommands(|inner| {
            let mut built = inner.clone();
            built.build();
            inner.about(built.get_about().cloned().unwrap_or_default())
        })
    }

    pub(crate) fn run(self) -> Result<(), Failure> {
        // A server writes no output file, and goes on ignoring the signals that it was started to ignore.
        #[cfg(unix)]
        if !matches!(self.command, Command::Serve(_) | Command::Lsp(_)) {
            crate::signals::clean_up_when_stopped();
        }
        match self.command {
            Command::Check(arguments) => check::run(arguments),
            Command::Init(arguments) => init::run(arguments),
            Command::Fmt(arguments) => fmt::run(arguments),
            Command::Upgrade(arguments) => upgrade::run(arguments),
            Command::Doc(arguments) => doc::run(arguments),
            Command::Breaking(arguments) => breaking::run(arguments),
            Command::Engine(arguments) => engine::run(arguments),
            Command::Compile(arguments) => compile::run(arguments),
            Command::Verify(arguments) => verify::run(arguments),
            Command::Plan(arguments) => plan::run(arguments),
            Command::Simulate(arguments) => simulate::run(arguments),
            Command::Query(arguments) => query::run(arguments),
            Command::Graph(arguments) => graph::run(arguments),
            Command::Serve(arguments) => serve::run(arguments),
            Command::Import(arguments) => import::run(arguments),
            Command::Render(arguments) => render::run(arguments),
            Command::Observe(arguments) => observe::run(arguments),
            Command::Apply(arguments) => apply::run(arguments),
            Command::Csar(arguments) => csar::run(arguments),
            Command::Explain(arguments) => explain::run(arguments),
            Command::Schema(arguments) => schema::run(arguments),
            Command::Completions(arguments) => completions::run(arguments),
            Command::Lsp(arguments) => lsp::run(arguments),
        }
    }
}
