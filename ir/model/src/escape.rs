//! Takes text that came from a user's files, and returns text that a terminal, a page or an XML file only shows.

/// Which characters are written as escapes, such as `\n` and `\u{1b}`. Each set holds the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unprintable {
    /// Control characters, as in the findings of the verifier.
    Controls,
    /// Also those that break a line or turn the direction of writing, as in diagnostics.
    Layout,
    /// Also all that shows as nothing or that XML refuses, as in plans, traces, tables and pictures.
    Invisible,
}

impl Unprintable {
    /// Whether the character is in this set.
    pub fn contains(self, c: char) -> bool {
        match self {
            _ if matches!(c, ' '..='~') => false,
            Self::Controls => c.is_control(),
            Self::Layout => c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}'),
            // After a letter, `escape_debug` leaves alone the marks that combine with it.
            Self::Invisible => format!("a{c}").escape_debug().count() > 2,
        }
    }

    /// Adds the character, or its escape if it is in this set.
    pub fn push(self, out: &mut String, c: char) {
        match self {
            _ if !self.contains(c) => out.push(c),
            // The two differ in NUL, which is `\0` here and `\u{0}` below.
            Self::Invisible => out.extend(c.escape_debug()),
            Self::Controls | Self::Layout => out.extend(c.escape_default()),
        }
    }
}

/// The text on one line, with nothing that a terminal would obey.
pub fn terminal(text: &str, unprintable: Unprintable) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        unprintable.push(&mut shown, c);
    }
    shown
}

/// The text on one line, with every character visible.
pub fn visible(text: &str) -> String {
    terminal(text, Unprintable::Invisible)
}

/// The text on one line, as the content of an HTML element. It is not fit for an attribute.
pub fn html(text: &str) -> String {
    html_escape::encode_text_minimal(&visible(text)).into_owned()
}

/// The text with its lines, as the content of an XML element or of an attribute in double quotes.
pub fn xml(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(visible).collect();
    html_escape::encode_double_quoted_attribute(&lines.join("\n")).into_owned()
}
