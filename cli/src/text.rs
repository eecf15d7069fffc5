//! Makes users' text fit to show: no credentials, and nothing that a terminal would obey.

use scarpia_ir::internal::escape::{Unprintable, terminal};
use scarpia_project::redact::redact;

/// The text on one line, with credentials masked and control characters spelled out.
pub fn printable(text: &str) -> String {
    terminal(&redact(text), Unprintable::Layout)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_out_what_a_terminal_would_obey() {
        assert_eq!(printable("é\u{1b}[2J\n\u{9b}\u{202e}"), r"é\u{1b}[2J\n\u{9b}\u{202e}");
    }
}
