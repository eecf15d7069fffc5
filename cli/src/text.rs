//! Makes users' text fit to show: no credentials, and nothing that a terminal would obey.

use scarpia_project::redact::redact;

/// The text on one line, with credentials masked and control characters spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    redact(text).chars().for_each(|c| push_visible(&mut shown, c));
    shown
}

pub fn push_visible(text: &mut String, c: char) {
    if is_control(c) { text.extend(c.escape_default()) } else { text.push(c) }
}

/// Also the characters that break a line or turn the direction of writing.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_out_what_a_terminal_would_obey() {
        assert_eq!(printable("é\u{1b}[2J\n\u{9b}\u{202e}"), r"é\u{1b}[2J\n\u{9b}\u{202e}");
    }
}
