//! The slips within one line: takes a line, and gives the ways to mend its colons, dashes, brackets and quotes.

use std::ops::Range;

use super::lines::{Lines, is_block_header};
use super::{Change, Mark, Slip};
use crate::yaml::SIMPLE_PROFILE_FUNCTIONS;

/// A longer line was not typed by hand.
const MAX_LENGTH: usize = 1_000;
/// How many places of one line are tried for one kind of mark.
const MAX_PLACES: usize = 6;
/// How many commas and brackets of one line may have a missing mark before them.
const MAX_MARKS: usize = 32;
const OPENERS: [char; 4] = ['[', '{', '"', '\''];

/// How the brackets and quotes of a value pair up, within its line.
#[derive(Default)]
pub(super) struct Brackets {
    /// Of the value, with no comment.
    pub length: usize,
    /// What is still open at its end, the outermost first, with its position.
    open: Vec<(usize, char)>,
    /// The first closing bracket that fits nothing.
    stray: Option<usize>,
    /// Whether more text follows the bracket or quote that closes the first one.
    has_tail: bool,
}

impl Brackets {
    pub fn of(text: &str) -> Self {
        if !text.starts_with(OPENERS) {
            let comment = if text.starts_with('#') { Some(0) } else { text.find(" #") };
            return Self { length: text[..comment.unwrap_or(text.len())].trim_end().len(), ..Self::default() };
        }
        let mut found = Self { length: text.trim_end().len(), ..Self::default() };
        let mut previous = '[';
        let mut characters = text.char_indices().peekable();
        while let Some((at, c)) = characters.next() {
            match (found.open.last().map(|&(_, opener)| opener), c) {
                (Some('"'), '\\') => _ = characters.next(),
                (Some('\''), '\'') if characters.next_if(|&(_, next)| next == '\'').is_some() => {}
                (Some(opener), _) if c == closer(opener) => _ = found.open.pop(),
                (Some('"' | '\''), _) => {}
                (_, ' ') => continue,
                (_, '#') if text[..at].ends_with(' ') => {
                    found.length = text[..at].trim_end().len();
                    break;
                }
                (_, ']' | '}') => _ = found.stray.get_or_insert(at),
                (None, _) if at > 0 => found.has_tail = true,
                (_, '[' | '{') if found.open.len() < MAX_LENGTH => found.open.push((at, c)),
                // A quote inside a plain word, as in `it's`, opens nothing.
                (_, '"' | '\'') if "[{,:".contains(previous) => found.open.push((at, c)),
                _ => {}
            }
            previous = c;
        }
        found
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    fn is_balanced(&self) -> bool {
        !self.is_open() && self.stray.is_none() && !self.has_tail
    }
}

fn closer(opener: char) -> char {
    match opener {
        '[' => ']',
        '{' => '}',
        quote => quote,
    }
}

/// The length of the key that a text starts with, up to its colon.
pub(super) fn key_length(text: &str) -> Option<usize> {
    let from = match text.chars().next()? {
        '[' | '{' | '#' => return None,
        quote @ ('"' | '\'') => text[1..].find(quote)? + 2,
        _ => 0,
    };
    let mut colons = text[from..].match_indices(':').map(|(at, _)| from + at);
    let colon = colons.find(|&at| text[at + 1..].chars().next().is_none_or(|next| next == ' ' || next == '\t'))?;
    (!text[from..colon].contains(" #")).then_some(colon)
}

/// The length of the name that a text starts with.
pub(super) fn name_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && !"_-./$".contains(c)).unwrap_or(text.len())
}

/// One way to mend a line. Its positions count from the start of the text that was looked at.
struct Mend {
    mark: Mark,
    at: Range<usize>,
    range: Range<usize>,
    text: String,
}

impl Mend {
    fn insert(mark: Mark, at: Range<usize>, position: usize, text: impl Into<String>) -> Self {
        Self { mark, at, range: position..position, text: text.into() }
    }

    fn replace(mark: Mark, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { mark, at: range.clone(), range, text: text.into() }
    }

    fn on(self, line: usize, offset: usize) -> Slip {
        let moved = |range: Range<usize>| range.start + offset..range.end + offset;
        let change = Change::Replace { mark: self.mark, at: moved(self.at), range: moved(self.range), text: self.text };
        Slip { line, change }
    }
}

impl Lines<'_> {
    pub(super) fn marks(&self, index: usize) -> Vec<Slip> {
        let line = &self.all[index];
        if line.end - line.start > MAX_LENGTH {
            return Vec::new();
        }
        let value = &self.text[line.value.clone()];
        let of_key = key_mend(&self.text[line.body..line.end]).map(|mend| mend.on(index, line.body));
        let of_value = value_mends(value).into_iter().map(|mend| mend.on(index, line.value.start));
        of_key.into_iter().chain(of_value).chain(self.closed_below(index)).collect()
    }

    /// A bracket or a quote whose text goes on over the deeper lines, and is not closed on the last of them.
    fn closed_below(&self, index: usize) -> Option<Slip> {
        let value = self.all[index].value.clone();
        let &(at, opener) = Brackets::of(&self.text[value.clone()]).open.first()?;
        let end = self.all[self.inside(index).last()?].value.end;
        let at = value.start + at;
        Some(Mend::insert(Mark::Unclosed, at..at + 1, end, closer(opener)).on(index, 0))
    }

    /// An entry of a list with no dash, or an entry of a map with one.
    pub(super) fn dash_marks(&self, index: usize) -> Vec<Slip> {
        let line = &self.all[index];
        if line.has_dash() {
            return vec![Mend::replace(Mark::StrayDash, line.first..line.body, "").on(index, 0)];
        }
        let earlier = self.above(index).find(|&other| self.all[other].indent <= line.indent);
        let later = self.below(index).find(|&other| self.all[other].indent <= line.indent);
        let neighbours = earlier.into_iter().chain(later).map(|other| &self.all[other]);
        let mut columns: Vec<usize> = neighbours.filter(|other| other.has_dash()).map(|other| other.indent).collect();
        columns.extend(self.ancestors(index).next().map(|outer| self.all[outer].body_column() + self.dash_step));
        columns.dedup();
        let with_dash = |column: usize| {
            let at = line.key.clone().unwrap_or(line.value.clone());
            Mend { mark: Mark::NoDash, at, range: line.margin(), text: " ".repeat(column) + "- " }.on(index, 0)
        };
        columns.into_iter().map(with_dash).collect()
    }
}

/// `body` is a line after its indentation and dashes.
fn key_mend(body: &str) -> Option<Mend> {
    if body.starts_with("//") {
        return Some(Mend::replace(Mark::Slashes, 0..2, "#"));
    }
    let length = name_length(body);
    let (name, rest) = body.split_at(length);
    if name.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '$')) {
        return Some(Mend::insert(Mark::NoSpaceAfterDash, 0..1, 1, " "));
    }
    if name.is_empty() {
        return None;
    }
    if let Some(after) = rest.trim_start_matches(' ').strip_prefix(':') {
        let position = body.len() - after.len();
        return match after.chars().next()? {
            ' ' | '\t' => None,
            _ if after.starts_with("//") => None,
            ':' => Some(Mend::replace(Mark::OtherSignForColon, position - 1..position + 1, ":")),
            c if c.is_whitespace() => {
                Some(Mend::replace(Mark::OddSpaceAfterColon, position..position + c.len_utf8(), " "))
            }
            _ => Some(Mend::insert(Mark::NoSpaceAfterColon, 0..position, position, " ")),
        };
    }
    if let Some(after) = rest.trim_start().strip_prefix(['=', ';', '\u{ff1a}']) {
        let text = if after.trim().is_empty() { ":" } else { ": " };
        return Some(Mend::replace(Mark::OtherSignForColon, length..body.len() - after.trim_start().len(), text));
    }
    (rest.is_empty() || rest.starts_with(' ')).then(|| Mend::insert(Mark::NoColon, 0..length, length, ":"))
}

fn value_mends(value: &str) -> Vec<Mend> {
    if !value.starts_with(OPENERS) {
        return plain_mends(value);
    }
    let brackets = Brackets::of(value);
    let whole = 0..value.len();
    let mut mends = Vec::new();
    if let Some(at) = brackets.stray {
        mends.push(Mend::replace(Mark::Unopened, value[..at].trim_end().len()..at + 1, ""));
    }
    if brackets.is_open() || brackets.stray.is_some() {
        mends.splice(0..0, closings(value, &brackets));
    }
    if let (Some(at), Some(&(_, opener))) = (brackets.stray, brackets.open.last()) {
        mends.push(Mend::replace(Mark::WrongCloser, at..at + 1, closer(opener)));
    }
    let quoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    match quoted {
        Some(inner) if brackets.has_tail || inner.contains('\\') => {
            mends.push(Mend::replace(Mark::WrongQuotes, whole, single_quoted(inner)));
        }
        Some(_) => {}
        None if brackets.has_tail || value.starts_with("{{") => {
            mends.push(Mend::replace(Mark::NoQuotes, whole, single_quoted(value)));
        }
        None if value.starts_with(['[', '{']) => mends.extend(separators(value)),
        None => {}
    }
    mends
}

/// The places at which one more closing bracket or quote makes all of them pair up.
fn closings(value: &str, brackets: &Brackets) -> Vec<Mend> {
    let before_marks = value.match_indices([',', ']', '}', '#']).map(|(at, _)| value[..at].trim_end().len());
    let places: Vec<usize> = before_marks.take(MAX_MARKS).chain([value.len()]).collect();
    let mut mends = Vec::new();
    for &(at, opener) in brackets.open.iter().rev().take(MAX_PLACES) {
        let sign = closer(opener);
        let is_balanced = |&&place: &&usize| {
            place > at && Brackets::of(&format!("{}{sign}{}", &value[..place], &value[place..])).is_balanced()
        };
        let mut fitting: Vec<usize> = places.iter().filter(is_balanced).copied().collect();
        if sign != opener {
            // A list seldom holds keys, so one that a key follows ends before it. Otherwise, as late as it can.
            let is_before_key = |place: usize| {
                let rest = value[place..].trim_start_matches([',', ' ']);
                sign == ']' && rest[name_length(rest)..].starts_with(": ")
            };
            fitting.sort_by_key(|&place| if is_before_key(place) { place } else { usize::MAX - place });
        }
        let text = if sign != opener && value[at + 1..].starts_with(' ') { format!(" {sign}") } else { sign.into() };
        let mend = |place| Mend::insert(Mark::Unclosed, at..at + 1, place, text.clone());
        mends.extend(fitting.into_iter().take(MAX_PLACES).map(mend));
    }
    mends
}

/// Inside brackets: a key with no comma before it, no colon, or no space after its colon.
fn separators(value: &str) -> Vec<Mend> {
    let mut mends = Vec::new();
    for (at, _) in value.match_indices([' ', '{', ',']) {
        let start = at + 1;
        let end = start + name_length(&value[start..]);
        let before = value[..start].trim_end();
        let rest = &value[end..];
        match (before.ends_with(['{', ',']), rest.strip_prefix(':')) {
            _ if start == end => {}
            (false, Some(after)) if after.starts_with(' ') && !before.ends_with(['[', ':']) => {
                mends.push(Mend::insert(Mark::NoComma, start..end, before.len(), ","));
            }
            (true, Some(after)) if !after.starts_with([' ', '/']) => {
                mends.push(Mend::insert(Mark::NoSpaceAfterColon, start..end + 1, end + 1, " "));
            }
            // In a list, two words are as likely to be one text.
            (true, None) if before.rfind('{') <= before.rfind('[') => {}
            (true, None) if rest.starts_with(' ') && !rest.trim_start().starts_with([',', ']', '}', ':']) => {
                mends.push(Mend::insert(Mark::NoColon, start..end, end, ":"));
            }
            _ => {}
        }
    }
    mends.truncate(MAX_PLACES);
    mends
}

fn plain_mends(value: &str) -> Vec<Mend> {
    let whole = 0..value.len();
    let mut mends = Vec::new();
    let has_colon = value.contains(": ") || value.ends_with(':');
    if has_colon && value.ends_with('}') && !value.contains('{') {
        mends.push(Mend::insert(Mark::Unopened, value.len() - 1..value.len(), 0, "{ "));
    }
    let (name, rest) = value.split_at(name_length(value));
    let is_key = name.starts_with('$') || name == "type" || SIMPLE_PROFILE_FUNCTIONS.contains(&name);
    if is_key && rest.starts_with(": ") {
        mends.push(Mend::replace(Mark::NoBraces, whole.clone(), format!("{{ {value} }}")));
    }
    let has_odd_start = value.starts_with(['@', '`', '%', '*', ',', '|', '>']) || value.starts_with("- ");
    if has_colon || (has_odd_start && !is_block_header(value)) {
        mends.push(Mend::replace(Mark::NoQuotes, whole, single_quoted(value)));
    }
    mends
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
