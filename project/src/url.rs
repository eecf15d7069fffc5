//! Says which characters to escape in a URL.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};

/// All characters but those that are safe anywhere in a URL, and the ASCII characters in `kept`.
pub const fn all_but(kept: &[u8]) -> AsciiSet {
    let mut set = NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    // A `const fn` cannot use an iterator.
    let mut at = 0;
    while at < kept.len() {
        set = set.remove(kept[at]);
        at += 1;
    }
    set
}
