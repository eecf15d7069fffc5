//! Reads a stream of unknown length: gives all its bytes, or says which limit it is past.

use std::io::Read;

use scarpia_compiler::SourceError;
use scarpia_grammar::{Limit, Limits};

use crate::error::describe;

/// Reads to the end. The size that the source claims is checked first, and is not trusted.
pub fn read_within(reader: impl Read, claimed: u64, limit: Limit, limits: &Limits) -> Result<Vec<u8>, SourceError> {
    let most = limits.get(limit) as u64;
    if claimed > most {
        return Err(SourceError::TooLarge(limit));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(claimed as usize).map_err(|_| SourceError::Failed("it does not fit in memory".into()))?;
    let read = reader.take(most.saturating_add(1)).read_to_end(&mut bytes);
    let length = read.map_err(|error| SourceError::Failed(describe(&error)))?;
    if length as u64 > most { Err(SourceError::TooLarge(limit)) } else { Ok(bytes) }
}
