//! Tells roughly how many bytes a value takes, for the limits on what an expression builds.

use crate::Value;

/// What one entry of a list or a map counts as.
const ENTRY_BYTES: u64 = 32;

/// The size of a value without that of its parts, which it shares with others.
pub(super) fn own_bytes(value: &Value) -> u64 {
    match value {
        Value::String(text) => text.len() as u64,
        Value::List(items) => items.len() as u64 * ENTRY_BYTES,
        Value::Map(map) => map.len() as u64 * ENTRY_BYTES,
        _ => 0,
    }
}

/// The size of a value with all its parts, or `most` if that is less. It looks at no more of the value than that.
pub fn bytes_up_to(value: &Value, most: u64) -> u64 {
    let items = value.as_list().into_iter().flatten().map(|item| (0, item));
    let entries = value.as_map().into_iter().flat_map(|map| map.iter()).map(|(key, entry)| (key.len(), entry));
    let mut total = own_bytes(value);
    for (key_bytes, part) in items.chain(entries) {
        if total >= most {
            break;
        }
        total += key_bytes as u64 + bytes_up_to(part, most - total);
    }
    total.min(most)
}
