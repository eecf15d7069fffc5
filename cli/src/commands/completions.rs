//! `scarpia completions`: prints a shell's completion script.

use clap::Args;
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
    clap_complete::generate(shell, &mut Cli::described_command(), "scarpia", &mut script);
    output::write(None, |out| out.write_all(&script))
}
