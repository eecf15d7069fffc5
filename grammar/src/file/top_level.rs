//! Finds a top-level key without parsing: takes a file's text, and returns the text of that key's value.
//!
//! It works in a broken file or on a file's first bytes, and costs little. So it is how files are told apart.

const QUOTES: [char; 2] = ['"', '\''];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The value of a top-level key, up to the end of its line.
pub fn top_level_value<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    let mut mentions = memchr::memmem::find_iter(text.as_bytes(), key).peekable();
    mentions.peek()?;
    let content = skip_preamble(text)?;
    let indented = content.trim_start();
    if indented.starts_with('{') {
        return value_in_flow(indented, key);
    }
    let margin = &content[..content.len() - indented.len()];
    let is_line_start = |before: &str| before.is_empty() || before.ends_with(LINE_ENDS);
    mentions.find_map(|at| {
        let before = text[..at].trim_end_matches(QUOTES);
        // The first line may be indented by mistake, so the first column always counts.
        let is_top_level = is_line_start(before) || before.strip_suffix(margin).is_some_and(is_line_start);
        value_after(&text[at + key.len()..]).filter(|_| is_top_level)
    })
}

/// Whether the document is a list whose entries start with dashes, and whose first is a map.
pub fn is_block_list(text: &str) -> bool {
    let first = skip_preamble(text).and_then(|content| content.trim_start().strip_prefix("- "));
    let key = first.and_then(|entry| entry.split_once(':')).map(|(key, _)| key.trim_start());
    key.is_some_and(|key| !key.contains(char::is_whitespace))
}

/// The text from the first line that is not blank, a comment, a directive or `---`.
fn skip_preamble(text: &str) -> Option<&str> {
    let mut offset = 0;
    for line in text.split_inclusive(LINE_ENDS) {
        let marker = if line.starts_with("---") { line.len() - line.trim_start_matches('-').len() } else { 0 };
        let words = line[marker..].trim();
        if !words.is_empty() && !words.starts_with(['#', '%']) {
            return Some(&text[offset + marker..]);
        }
        offset += line.len();
    }
    None
}

/// `rest` starts where the name of a key ends.
fn value_after(rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches(['"', '\'', ' ', '\t']).strip_prefix(':')?;
    let value = rest.trim_start().split(['\n', '\r', '#', ',', '}']).next()?;
    Some(value.trim().trim_matches(QUOTES))
}

/// In JSON and in flow style, only the brackets tell how deep a key is.
fn value_in_flow<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    let bytes = text.as_bytes();
    let mut depth = 0_usize;
    // The latest byte that is neither space nor in a comment.
    let mut previous = b' ';
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let is_after_space = at > 0 && bytes[at - 1].is_ascii_whitespace();
        if byte == b'#' && is_after_space {
            at += memchr::memchr2(b'\n', b'\r', &bytes[at..])?;
            continue;
        }
        if byte.is_ascii_whitespace() {
            at += 1;
            continue;
        }
        if depth == 1
            && matches!(previous, b'{' | b',')
            && let Some(rest) = text.get(at..)
            && let Some(value) = rest.strip_prefix(QUOTES).unwrap_or(rest).strip_prefix(key).and_then(value_after)
        {
            return Some(value);
        }
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            // A quote inside a plain word, as in `it's`, opens nothing.
            b'"' | b'\'' if matches!(previous, b'{' | b'[' | b',' | b':') => at = closing_quote(bytes, at)?,
            _ => {}
        }
        previous = byte;
        at += 1;
    }
    None
}

fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let quote = bytes[opening];
    let mut at = opening + 1;
    loop {
        match (quote, *bytes.get(at)?) {
            (b'"', b'\\') => at += 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 2,
            (_, byte) if byte == quote => return Some(at),
            _ => at += 1,
        }
    }
}
