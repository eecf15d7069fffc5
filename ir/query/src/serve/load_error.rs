//! Takes a diagnostic, and gives what a client may know of it: its place and its kind.
//!
//! Invariant: no text of a source file is passed on. A message may quote a value, and in a broken file nobody can tell
//! which values are sensitive.

use scarpia_grammar::Diagnostic;
use schemars::JsonSchema;
use serde::Serialize;

/// An error that keeps the service from being loaded. The server prints the full message.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct LoadError {
    /// The diagnostic code, such as `unknown-type`.
    code: &'static str,
    /// What the code means.
    summary: &'static str,
    /// A path from the folder of the service, or a URL.
    file: String,
    /// From 1.
    line: usize,
    /// In characters, from 1.
    column: usize,
}

impl LoadError {
    /// `file` is the name under which to show the diagnostic's file.
    pub fn new(diagnostic: &Diagnostic, file: String) -> Self {
        let (line, column) = diagnostic.span.start();
        Self { code: diagnostic.code.name(), summary: diagnostic.code.summary(), file, line, column }
    }
}
