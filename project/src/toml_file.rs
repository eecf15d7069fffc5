//! Reads scarpia.toml or scarpia.lock as a TOML table with spans, or gives the diagnostic that says why it cannot.
//!
//! Invariant: no diagnostic shows a line, which may hold the value of a sensitive input.

use std::sync::Arc;

use scarpia_compiler::{Code, Diagnostic, Location, SourceError, SourceFile};
use scarpia_grammar::{Limit, Limits, Withheld};
use toml::Spanned;
use toml::de::DeTable;

use crate::diagnostics::unreadable;
use crate::disk;

/// `None` if there is no such file.
pub fn read(file: &Location) -> Result<Option<Arc<SourceFile>>, Box<Diagnostic>> {
    // The project's own limits are not known before these files are read.
    let limits = Limits::default();
    let bytes = match disk::read(disk::path(file), Limit::FileSize, &limits) {
        Ok(bytes) => bytes,
        Err(SourceError::NotFound) => return Ok(None),
        Err(error) => return Err(Box::new(unreadable(Code::InvalidConfig, file, error, &limits))),
    };
    match SourceFile::decode(file.to_string(), bytes) {
        (source, None) => Ok(Some(source)),
        (source, Some(error)) => Err(Box::new(Withheld::new(&source).without_excerpt(error))),
    }
}

pub fn parse(source: &Arc<SourceFile>) -> Result<DeTable<'_>, Box<Diagnostic>> {
    DeTable::parse(source.text()).map(Spanned::into_inner).map_err(|error| {
        let message = format!("this is not valid TOML: {}", error.message());
        let error = Diagnostic::new(Code::InvalidConfig, source.span(error.span().unwrap_or(0..0)), message);
        Box::new(Withheld::new(source).without_excerpt(error))
    })
}
