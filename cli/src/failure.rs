//! How a command ends, and the exit status of each way.

use std::fmt::Display;
use std::io::{self, Write};

use scarpia_project::Error;

use crate::text::printable;

/// Why a command did not succeed.
#[derive(Debug)]
pub enum Failure {
    /// The input has errors, or an expectation failed, and the user was told. Exit status 1.
    Reported,
    /// The command could not run, for this reason. Exit status 2.
    CannotRun(String),
}

impl Failure {
    /// "cannot ACTION `WHAT`: CAUSE".
    pub fn cannot(action: &str, what: impl Display, cause: &io::Error) -> Self {
        Error::cannot(action, what, cause).into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::CannotRun(error.to_string())
    }
}

/// Ends the process at once. Freeing a large graph first would only cost time.
pub fn exit(result: Result<(), Failure>) -> ! {
    std::process::exit(match result {
        Ok(()) => 0,
        Err(Failure::Reported) => 1,
        Err(Failure::CannotRun(reason)) => {
            let _ = writeln!(io::stderr(), "error: {}", printable(&reason));
            2
        }
    })
}
