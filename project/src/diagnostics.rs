//! Diagnostics about a file as a whole, and the record in which a check returns all that it found.

use std::collections::BTreeMap;

use scarpia_compiler::{Code, Diagnostic, Location, SourceError, SourceFile, Span};
use scarpia_grammar::Limits;

use crate::error::Error;

/// By the name of a file that is remote or built in: the import in a local file that leads to it.
pub type Imports = BTreeMap<String, Span>;

/// The outcome of a check.
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    pub imports: Imports,
    /// The limits that applied. One of them says how many diagnostics to show.
    pub limits: Limits,
    /// Why a scarpia.lock could not be written. A checkout that is read-only is no reason to fail.
    pub lock_errors: Vec<Error>,
}

/// The place of a finding about a whole file, archive or folder.
pub(crate) fn whole(location: &Location) -> Span {
    SourceFile::new(location.to_string(), "").span(0..0)
}

/// The error for a file whose bytes could not be had.
pub fn unreadable(code: Code, file: &Location, error: SourceError, limits: &Limits) -> Diagnostic {
    match error {
        SourceError::TooLarge(limit) => limits.exceeded(limit, whole(file)),
        SourceError::Failed(reason) | SourceError::Damaged(reason) => {
            Diagnostic::new(code, whole(file), format!("cannot read this file: {reason}"))
        }
        _ => Diagnostic::new(code, whole(file), "this file does not exist"),
    }
}
