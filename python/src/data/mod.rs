//! Carries plain data between Python and JSON text.
//!
//! Invariant: nothing recurses on the stack of a Python thread, which may be tiny. Python's own `json` module would.

mod read;
mod write;

use serde::de::DeserializeOwned;

pub use self::read::Data;
pub use self::write::{Form, to_text};

/// Reads text of a bounded depth, which is more than `serde_json` allows by itself. It needs the stack of `work`.
pub fn parse<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    reader.disable_recursion_limit();
    let parsed = T::deserialize(&mut reader)?;
    reader.end().map(|()| parsed)
}
