//! How a command ends, and the exit status of each way.

use std::fmt::Display;
use std::io::{self, Write};

use scarpia_compiler::{Location, SourceError};

use crate::report::printable;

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
        Self::CannotRun(format!("cannot {action} `{what}`: {}", describe(cause)))
    }

    pub(crate) fn unreadable(file: &Location, error: &SourceError) -> Self {
        Self::CannotRun(format!("cannot read `{file}`: {}", error.reason()))
    }
}

/// The system's words for an error, without its number.
pub fn describe(error: &io::Error) -> String {
    let mut text = error.to_string();
    text.truncate(text.find(" (os error ").unwrap_or(text.len()));
    if let (Some(first), Some(_)) = (text.get_mut(..1), error.raw_os_error()) {
        first.make_ascii_lowercase();
    }
    text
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
