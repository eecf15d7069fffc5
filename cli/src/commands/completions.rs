//! `scarpia completions`: prints a shell's completion script.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::{Cli, Failure, output};

/// Print a script that completes commands and options in a shell
#[derive(Args)]
pub struct Arguments {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(Arguments { shell }: Arguments) -> Result<(), Failure> {
    // The generator panics if it cannot write, as on a closed pipe.
    let mut script = Vec::new();
    // `help` lists the commands with their descriptions, which each has only once it is built.
    let mut command = Cli::command().mut_subcommands(|inner| {
        let mut built = inner.clone();
        built.build();
        inner.about(built.get_about().cloned().unwrap_or_default())
    });
    clap_complete::generate(shell, &mut command, "scarpia", &mut script);
    output::write(None, |out| out.write_all(&script))
}
