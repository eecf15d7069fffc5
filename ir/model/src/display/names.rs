//! Prints ids, keys, counts and digests.

use std::fmt::{self, Write};

use crate::{Text, Value};

/// How many runs of indexes a folded name has.
const MAX_RUNS: usize = 8;

/// Such as `1 node` and `2 nodes`. The noun is one whose plural adds `s`.
pub fn counted<N: fmt::Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    if count == N::from(1) { format!("{count} {noun}") } else { format!("{count} {noun}s") }
}

/// The text, or its first `max_chars` characters and `…` if it has more.
pub fn shortened(mut text: String, max_chars: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(max_chars) {
        text.replace_range(end.., "…");
    }
    text
}

/// Two lower-case hexadecimal digits for each byte.
pub fn hex(bytes: &[u8]) -> String {
    base16ct::lower::encode_string(bytes)
}

/// A finished SHA-256 hash as the IR writes a digest: `sha256:` and its hexadecimal digits.
pub fn sha256_digest(hash: &[u8]) -> Text {
    format!("sha256:{}", hex(hash)).into()
}

/// An id without its last index, and that index.
pub fn split_index(id: &str) -> (&str, Option<u64>) {
    if let Some((stem, index)) = id.strip_suffix(']').and_then(|id| id.rsplit_once('['))
        && let Ok(index) = index.parse()
    {
        return (stem, Some(index));
    }
    (id, None)
}

/// Ids that differ only in their last index, as one name such as `worker[0..3, 7]`.
pub fn folded<'i>(ids: impl IntoIterator<Item = &'i str>) -> String {
    let mut ids = ids.into_iter().map(split_index).peekable();
    let stem = ids.peek().map_or("", |(stem, _)| *stem);
    let mut indexes: Vec<u64> = ids.filter_map(|(_, index)| index).collect();
    if indexes.is_empty() {
        return stem.into();
    }
    indexes.sort_unstable();
    indexes.dedup();
    let mut runs = Vec::new();
    for run in indexes.chunk_by(|a, b| a + 1 == *b) {
        if runs.len() == MAX_RUNS {
            runs.push(format!("… {} in all", indexes.len()));
            break;
        }
        runs.push(match run {
            [first, .., last] => format!("{first}..{last}"),
            _ => run[0].to_string(),
        });
    }
    format!("{stem}[{}]", runs.join(", "))
}

/// One more key of a path: `.name`, or `["a.b"]` where the dot would mislead.
pub struct Key<'a>(pub &'a str);

impl Key<'_> {
    /// Whether it needs no quotes.
    pub(super) fn is_plain(&self) -> bool {
        !self.0.is_empty() && self.0.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_plain() {
            f.write_char('.')?;
            f.write_str(self.0)
        } else {
            write!(f, "[{}]", Value::from(self.0))
        }
    }
}
