//! Makes half-typed YAML parse, by turning lines into spaces. Invariant: every offset stays as it is.

use std::ops::Range;
use std::sync::Arc;

use scarpia_grammar::yaml::Document;
use scarpia_grammar::{Dialect, Limits, SourceFile, top_level_value};

/// How many broken places are mended before giving up.
const ROUNDS: usize = 6;
/// A parser notices a mistake late: this many lines up to the one that it names are tried.
const SUSPECTS: usize = 3;

/// A text that parses, and its plain YAML, in which nothing is lowered.
pub struct Draft {
    pub text: String,
    pub document: Document,
}

pub fn dialect_of(text: &str) -> Option<Dialect> {
    Dialect::from_version_string(top_level_value(text, "tosca_definitions_version")?).map(|(dialect, _)| dialect)
}

/// The line that holds an offset, without its ending.
pub fn line_at(text: &str, offset: usize) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    let start = text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    start..text[offset..].find(['\n', '\r']).map_or(text.len(), |at| offset + at)
}

/// The line of an offset and those above it, leaving out the empty ones and comments.
pub fn lines_up(text: &str, offset: usize) -> impl Iterator<Item = Range<usize>> {
    let lines =
        std::iter::successors(Some(line_at(text, offset)), |line| Some(line_at(text, line.start.checked_sub(1)?)));
    lines.filter(|line| !matches!(text[line.clone()].trim_start().chars().next(), None | Some('#')))
}

/// A number that is higher for a line that is inside another. A list may stand at the margin of its key.
pub fn depth(line: &str) -> usize {
    let words = line.trim_start();
    2 * (line.len() - words.len()) + usize::from(words.starts_with("- ") || words == "-")
}

/// The YAML of any file, without the lines that keep it from parsing.
pub fn readable(source: &Arc<SourceFile>) -> Document {
    let limits = Limits::default();
    let (document, _) = Document::parse(source.clone(), &limits);
    match document.root().is_none().then(|| repair(source.text(), None)).flatten() {
        Some(draft) => Document::parse(SourceFile::new(source.name(), draft.text), &limits).0,
        None => document,
    }
}

/// The offset of the parenthesis that closes one which is open where the text starts.
pub fn closing_parenthesis(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut quote = None;
    text.bytes().position(|byte| {
        match (byte, quote) {
            (_, Some(open)) => quote = (byte != open).then_some(open),
            (b'"' | b'\'', _) => quote = Some(byte),
            (b'(', _) => depth += 1,
            (b')', _) => depth -= 1,
            _ => {}
        }
        depth < 0
    })
}

/// Hides from YAML what it would cut an unquoted expression at.
fn mask_expressions(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    while let Some(start) = text[done..].find("$(").map(|at| done + at + 2) {
        let line = text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let length = closing_parenthesis(line);
        let inner = &line[..length.unwrap_or(line.len())];
        masked.push_str(&text[done..start]);
        masked.extend(inner.chars().map(|c| if length.is_some() && "[]{},:#".contains(c) { '_' } else { c }));
        done = start + inner.len();
    }
    masked + &text[done..]
}

/// The draft of a text as it is, or else the offsets that the first error names.
pub fn parse(text: String) -> Result<Draft, Vec<usize>> {
    let has_expressions = dialect_of(&text).is_some_and(Dialect::is_scarpia);
    let plain = if has_expressions { mask_expressions(&text) } else { text.clone() };
    let (document, errors) = Document::parse(SourceFile::new("", plain), &Limits::default());
    match errors.last().filter(|_| document.root().is_none()) {
        Some(error) => {
            let related = error.related.iter().map(|related| &related.span);
            Err([&error.span].into_iter().chain(related).map(|span| span.range.start).collect())
        }
        None => Ok(Draft { text, document }),
    }
}

/// Blanks the lines that keep the text from parsing, but never the one that holds `kept`.
pub fn repair(text: &str, kept: Option<usize>) -> Option<Draft> {
    let mut text = text.to_owned();
    let mut places = match parse(text.clone()) {
        Ok(draft) => return Some(draft),
        Err(places) => places,
    };
    for _ in 0..ROUNDS {
        let mut farthest: Option<(Vec<usize>, String)> = None;
        let suspects = places.iter().flat_map(|place| lines_up(&text, *place).take(SUSPECTS));
        for line in suspects.filter(|line| kept.is_none_or(|kept| !line.contains(&kept))) {
            let mut without = text.clone();
            without.replace_range(line.clone(), &" ".repeat(line.len()));
            match parse(without.clone()) {
                Ok(draft) => return Some(draft),
                Err(next) if farthest.as_ref().is_none_or(|(best, _)| next[0] > best[0]) => {
                    farthest = Some((next, without));
                }
                Err(_) => {}
            }
        }
        (places, text) = farthest?;
    }
    None
}

/// The last resort: only the line of an offset, those that it is indented under, their types, and the version.
pub fn skeleton(text: &str, offset: usize) -> String {
    let mut kept = " ".repeat(line_at(text, offset).end);
    let mut margin = usize::MAX;
    for line in lines_up(text, offset) {
        let content = &text[line.clone()];
        let words = content.trim_start();
        let depth = depth(content);
        let is_telling = words.starts_with("tosca_definitions_version:") || words.starts_with("type:");
        if depth < margin || (depth == margin && is_telling) {
            margin = depth;
            kept.replace_range(line.clone(), content);
            if let Some(before) = line.start.checked_sub(1) {
                kept.replace_range(before..line.start, "\n");
            }
        }
    }
    kept
}
