//! Why a job could not be done at all. What is wrong inside a file is a diagnostic instead.

use std::fmt::{self, Display};
use std::io;

use scarpia_compiler::{Location, SourceError};

/// A reason for the user to read. It may quote a path as it was given, with any control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    /// "cannot ACTION `WHAT`: CAUSE".
    pub fn cannot(action: &str, what: impl Display, cause: &io::Error) -> Self {
        Self(format!("cannot {action} `{what}`: {}", describe(cause)))
    }

    pub(crate) fn unreadable(file: &Location, error: &SourceError) -> Self {
        Self(format!("cannot read `{file}`: {}", error.reason()))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The system's words for an error, without its number, and fit for the middle of a sentence.
pub fn describe(error: &io::Error) -> String {
    let mut text = error.to_string();
    if let Some(end) = text.find(" (os error ") {
        text.truncate(end);
    }
    if error.raw_os_error().is_some()
        && let Some(first) = text.get_mut(..1)
    {
        first.make_ascii_lowercase();
    }
    text
}
