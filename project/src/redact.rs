//! Finds the credentials in the URLs of any text, and masks them.

use std::borrow::Cow;
use std::ops::Range;

pub const MASK: &str = "***";

/// The text with the credentials of its URLs masked.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut shown = Cow::Borrowed(text);
    for secret in secrets(text).into_iter().rev() {
        shown.to_mut().replace_range(secret, MASK);
    }
    shown
}

/// The user and password, and the query, of each URL: in order, and with no overlap.
pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let mut next = 0;
    for word in text.split_inclusive(ends_url) {
        let start = next;
        next += word.len();
        let word = word.trim_end_matches(ends_url).trim_end_matches(['\'', ',', ']', '}', ')']);
        let mut at = 0;
        let mut is_url = false;
        // A query hides the rest of the word, with any URL in it.
        while let Some(scheme_end) = word[at..].find("://").filter(|end| !word[at..at + end].contains('?')) {
            at += scheme_end + "://".len();
            is_url = true;
            if let Some(length) = user_length(&word[at..]) {
                secrets.push(start + at..start + at + length);
                at += length;
            }
        }
        if let Some(mark) = word[at..].find('?').map(|mark| at + mark) {
            let query = &word[mark + 1..];
            let is_relative_url =
                word[..mark].contains('.') && query.split_once('=').is_some_and(|(name, _)| is_name(name));
            if !query.is_empty() && (is_url || is_relative_url) {
                secrets.push(start + mark + 1..start + word.len());
            }
        }
    }
    secrets
}

fn ends_url(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '`' | '<' | '>')
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

/// The length of `user:password` at the start of a URL's authority.
fn user_length(rest: &str) -> Option<usize> {
    let authority = &rest[..rest.find(['/', '?', '#']).unwrap_or(rest.len())];
    // A password with a `/` that was not escaped makes no valid URL, and so is all the more likely to be quoted.
    let has_no_port = |(_, port): (&str, &str)| !port.bytes().all(|byte| byte.is_ascii_digit());
    let is_cut = !authority.starts_with('[') && authority.rsplit_once(':').is_some_and(has_no_port);
    authority.rfind('@').or_else(|| if is_cut { rest.find('@') } else { None }).filter(|length| *length > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_credentials_and_nothing_else() {
        for (text, shown) in [
            ("- url: https://me:p@ss@host:8/a.yaml?token=x&b=c # d", "- url: https://***@host:8/a.yaml?*** # d"),
            ("['http://token@host/a','http://u:p/w@host/b']", "['http://***@host/a','http://***@host/b']"),
            ("`types.yaml?private_token=x` is missing", "`types.yaml?***` is missing"),
            ("http://host/?next=http://u:p@other/", "http://host/?***"),
        ] {
            assert_eq!(redact(text), shown);
        }
        for text in
            ["https://host:80/pkg@1.0/a.yaml", "did you mean `a`?", "me@example.com", "^a?b=c$", "is it http://a/b?"]
        {
            assert_eq!(redact(text), text);
        }
    }
}
