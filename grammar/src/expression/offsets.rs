//! Maps byte offsets of a YAML scalar's decoded text to byte offsets in its source text.
//!
//! Folding and indentation change only white space, so the visible characters of both texts pair up in order.

use std::ops::Range;

/// Where the characters of a scalar stand in its source: plain, quoted (with its quotes), literal or folded (with or
/// without its header).
#[derive(Clone, Debug)]
pub struct ScalarOffsets(Mapping);

#[derive(Clone, Debug)]
enum Mapping {
    /// The decoded text stands unchanged in these bytes.
    Verbatim(Range<usize>),
    /// One pair for each visible character. Never empty.
    Characters(Vec<Pair>),
    /// The texts do not match, so every range is the whole source, of this length.
    Unknown(usize),
}

#[derive(Clone, Debug)]
struct Pair {
    decoded: Range<usize>,
    source: Range<usize>,
}

impl ScalarOffsets {
    pub fn new(source: &str, decoded: &str) -> Self {
        let quote = source.chars().next().filter(|c| matches!(c, '"' | '\'') && source[1..].ends_with(*c));
        if source == decoded {
            return Self(Mapping::Verbatim(0..source.len()));
        }
        if quote.is_some() && &source[1..source.len() - 1] == decoded {
            return Self(Mapping::Verbatim(1..source.len() - 1));
        }
        // A block without its header may start with any character, so each reading is tried in turn.
        let quoted = || pair(&source[..source.len() - 1], 1, quote, decoded);
        let after_header = || pair(source, source.find(['\n', '\r'])?, None, decoded);
        let pairs = quote.and_then(|_| quoted()).or_else(|| pair(source, 0, None, decoded)).or_else(after_header);
        Self(pairs.map_or(Mapping::Unknown(source.len()), Mapping::Characters))
    }

    /// The bytes of the source that spell that range. White space at its ends may be left out.
    pub fn source_range(&self, decoded: Range<usize>) -> Range<usize> {
        match &self.0 {
            Mapping::Verbatim(source) => {
                let shift = |offset: usize| source.start.saturating_add(offset).min(source.end);
                shift(decoded.start)..shift(decoded.end.max(decoded.start))
            }
            Mapping::Unknown(length) => 0..*length,
            Mapping::Characters(pairs) => {
                let first = pairs.partition_point(|pair| pair.decoded.end <= decoded.start);
                let end = pairs.partition_point(|pair| pair.decoded.start < decoded.end);
                if first < end {
                    return pairs[first].source.start..pairs[end - 1].source.end;
                }
                let at = match pairs.get(first) {
                    Some(next) if first == 0 || next.decoded.start == decoded.start => next.source.start,
                    _ => pairs[first - 1].source.end,
                };
                at..at
            }
        }
    }
}

/// Pairs the visible characters of `source[start..]` with those of `decoded`, if they are the same.
fn pair(source: &str, start: usize, quote: Option<char>, decoded: &str) -> Option<Vec<Pair>> {
    let mut visible = decoded.char_indices().filter(|(_, c)| !c.is_whitespace());
    let mut pairs = Vec::new();
    let mut offset = start;
    while offset < source.len() {
        let (c, length) = read(&source[offset..], quote)?;
        if !c.is_whitespace() {
            let (at, _) = visible.next().filter(|(_, expected)| *expected == c)?;
            pairs.push(Pair { decoded: at..at + c.len_utf8(), source: offset..offset + length });
        }
        offset += length;
    }
    (visible.next().is_none() && !pairs.is_empty()).then_some(pairs)
}

/// The first character that `text` spells, and how many bytes spell it.
fn read(text: &str, quote: Option<char>) -> Option<(char, usize)> {
    let mut characters = text.chars();
    match (quote, characters.next()?) {
        (Some('\''), '\'') => Some(('\'', 2)).filter(|_| characters.next() == Some('\'')),
        (Some('"'), '\\') => {
            let code = |at: usize, digits: usize| u32::from_str_radix(text.get(at..at + digits)?, 16).ok();
            let numbered = |digits: usize| Some((char::from_u32(code(2, digits)?)?, 2 + digits));
            let surrogates = || Some((char::decode_utf16([code(2, 4)? as u16, code(8, 4)? as u16]).next()?.ok()?, 12));
            match characters.next()? {
                'x' => numbered(2),
                'u' => numbered(4).or_else(surrogates),
                'U' => numbered(8),
                '0' => Some(('\0', 2)),
                'a' => Some(('\x07', 2)),
                'b' => Some(('\x08', 2)),
                'e' => Some(('\x1b', 2)),
                't' | 'n' | 'v' | 'f' | 'r' | 'N' | '_' | 'L' | 'P' => Some((' ', 2)),
                c => Some((c, 1 + c.len_utf8())),
            }
        }
        (_, c) => Some((c, c.len_utf8())),
    }
}
