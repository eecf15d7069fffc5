//! Finds the word at the cursor, and makes a text that parses with the mark in its place.

use std::ops::Range;

use scarpia_grammar::Dialect;

use super::scope::{Clause, clauses_around, compared_path, enclose};
use crate::editor::repair::{Draft, closing_parenthesis, line_at, lines_up, parse, repair, skeleton};
use crate::report::MARK;

/// How many lines up the start of an expression is looked for.
const EXPRESSION_LINES: usize = 12;

pub struct Word<'t> {
    text: &'t str,
    offset: usize,
    pub range: Range<usize>,
    /// Whether it starts its line and has no colon yet, so that it may become a key.
    pub is_alone: bool,
    /// In an expression: the part of the path that is before the word, such as `self.requirements.`.
    pub path: Option<&'t str>,
    /// The offset just inside the `$(` that it is in, or inside the `[` of an entry's key.
    expression: Option<usize>,
    /// Whether the expression is the key of an entry, as in `members[event.name]`.
    is_in_entry_key: bool,
}

pub struct Marked {
    pub draft: Draft,
    /// An offset inside the mark.
    pub offset: usize,
}

pub fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || "[]{},\"'".contains(c)
}

/// What closes the quotes and brackets that a line leaves open. `None` if it ends in a comment.
fn closers(line: &str) -> Option<String> {
    let mut open = Vec::new();
    let mut previous = ' ';
    let mut is_escaped = false;
    for c in line.chars() {
        let starts_token = previous.is_whitespace() || "[{,:".contains(previous);
        match (open.last().copied(), c) {
            (Some('"'), _) if is_escaped || c == '\\' => is_escaped = !is_escaped,
            (Some(closer), _) if c == closer => _ = open.pop(),
            (Some('"' | '\''), _) => {}
            (_, '#') if previous.is_whitespace() => return None,
            (_, '"' | '\'') if starts_token => open.push(c),
            (_, '[') if starts_token => open.push(']'),
            (_, '{') if starts_token => open.push('}'),
            _ => {}
        }
        previous = c;
    }
    Some(open.into_iter().rev().collect())
}

/// Whether an expression that has its `$(` at an offset may go on in a later line.
fn continues(text: &str, opening: usize, later: &Range<usize>) -> bool {
    let margin = |line: &Range<usize>| line.len() - text[line.clone()].trim_start().len();
    let first = line_at(text, opening);
    let starts_block = text[first.start..opening].trim().is_empty();
    margin(later) > margin(&first) || (starts_block && margin(later) == margin(&first))
}

/// The offset just inside a `$(` that is still open at the cursor.
fn open_expression(text: &str, offset: usize) -> Option<usize> {
    let own = line_at(text, offset);
    for line in lines_up(text, offset).take(EXPRESSION_LINES) {
        let content = &text[line.start..line.end.min(offset)];
        if let Some(at) = content.rfind("$(") {
            let is_continued = line == own || continues(text, line.start + at, &own);
            let start = line.start + at + 2;
            return (is_continued && closing_parenthesis(&text[start..offset]).is_none()).then_some(start);
        }
        if content.contains(": ") || content.ends_with(':') {
            return None;
        }
    }
    None
}

/// The path that a text ends in.
pub fn path_ending(text: &str) -> &str {
    let mut depth = 0;
    let is_outside = |c: char| {
        depth += i32::from(c == ']') - i32::from(c == '[');
        depth < 0 || (depth == 0 && !is_name_character(c) && c != '.' && c != '[')
    };
    text.rsplit(is_outside).next().unwrap_or(text)
}

impl<'t> Word<'t> {
    /// `None` in a comment.
    pub fn at(text: &'t str, offset: usize, dialect: Option<Dialect>) -> Option<Self> {
        let line = line_at(text, offset);
        let before = &text[line.start..offset];
        let after = &text[offset..line.end];
        let start = line.start + before.trim_end_matches(|c| !ends_word(c)).len();
        let rest = after.split(ends_word).next().unwrap_or_default();
        let end = offset + rest.strip_suffix(':').unwrap_or(rest).len();
        let mut word = Self {
            text,
            offset,
            range: start..end,
            is_alone: false,
            path: None,
            expression: None,
            is_in_entry_key: false,
        };
        word.expression = open_expression(text, offset).filter(|_| dialect.is_some_and(Dialect::is_scarpia));
        if word.expression.is_some() && !before.trim_start().starts_with('#') {
            word.narrow_to_segment();
            return Some(word);
        }
        closers(before)?;
        let is_first = text[line.start..start].split_whitespace().all(|token| token == "-");
        let rest = text[end..line.end].trim_start();
        word.is_alone = is_first && (rest.is_empty() || rest.starts_with('#'));
        // Right after a colon or a dash, the space comes first.
        (!(is_first && (word.typed().ends_with(':') || word.typed() == "-"))).then_some(word)
    }

    /// The same word as a part of an expression, if it follows a `NAME[` that is still open.
    pub fn in_entry_key(&self) -> Option<Self> {
        let line = line_at(self.text, self.offset);
        let mut open = Vec::new();
        for (at, sign) in self.text[line.start..self.offset].match_indices(['[', ']']) {
            if sign == "[" {
                open.push(line.start + at);
            } else {
                open.pop();
            }
        }
        let bracket = open.into_iter().find(|at| self.text[..*at].ends_with(is_name_character));
        let expression = Some(bracket.filter(|_| self.expression.is_none())? + 1);
        let mut word = Self { range: self.range.clone(), is_alone: false, expression, is_in_entry_key: true, ..*self };
        word.narrow_to_segment();
        Some(word)
    }

    /// Makes it the last name of a path.
    pub fn narrow_to_segment(&mut self) {
        let line = line_at(self.text, self.offset);
        let before = self.text[line.start..self.offset].trim_end_matches(is_name_character);
        let after = self.text[self.offset..line.end].trim_start_matches(is_name_character);
        self.range = line.start + before.len()..line.end - after.len();
        self.path = Some(if before.ends_with('.') { path_ending(before) } else { "" });
    }

    /// The part before the cursor.
    pub fn typed(&self) -> &'t str {
        &self.text[self.range.start..self.offset]
    }

    pub fn has_colon(&self) -> bool {
        self.text[self.range.end..].trim_start_matches([' ', '"', '\'']).starts_with(':')
    }

    pub fn is_quoted(&self) -> bool {
        self.text[..self.range.start].ends_with(['"', '\''])
    }

    /// Whether a number and a space are before it, so that it is a unit.
    pub fn follows_number(&self) -> bool {
        let before = self.text[..self.range.start].strip_suffix(' ').unwrap_or_default();
        let token = before.rsplit(|c| ends_word(c) || c == '(').next().unwrap_or_default();
        token.ends_with(|c: char| c.is_ascii_digit()) && token.parse::<f64>().is_ok()
    }

    /// The part of its expression that is before it.
    pub fn expression_before(&self) -> &'t str {
        self.expression.and_then(|start| self.text.get(start..self.range.start)).unwrap_or_default()
    }

    /// Whether the file holds nothing else but comments.
    pub fn is_all_of_the_file(&self) -> bool {
        let others = self.text[..self.range.start].lines().chain(self.text[self.range.end..].lines());
        others.map(str::trim).all(|line| line.is_empty() || line.starts_with('#') || line == "---")
    }

    /// Whether it is inside the quotes of a string in an expression.
    pub fn is_in_string(&self) -> bool {
        self.expression.is_some_and(|start| {
            let inner = &self.text[start..self.offset];
            ['"', '\''].into_iter().any(|quote| inner.matches(quote).count() % 2 == 1)
        })
    }

    /// The quote that a string in its expression can have, given those of YAML around that.
    pub fn free_quote(&self) -> &'static str {
        if self.expression.is_some_and(|start| self.text[..start].ends_with("\"$(")) { "'" } else { "\"" }
    }

    /// The offset of the bracket that closes the expression which starts at `start`.
    fn closing_bracket(&self, start: usize) -> Option<usize> {
        let text = self.text;
        let line = line_at(text, self.offset);
        if self.is_in_entry_key {
            let mut depth = 0;
            let closes = |byte: u8| {
                depth += i32::from(byte == b'[') - i32::from(byte == b']');
                depth < 0
            };
            return text[start..line.end].bytes().position(closes).map(|at| start + at);
        }
        let next = |line: &Range<usize>| (line.end < text.len()).then(|| line_at(text, line.end + 1));
        let later = std::iter::successors(next(&line), next).filter(|line| !line.is_empty());
        let last = later.take(EXPRESSION_LINES).take_while(|line| continues(text, start - "$(".len(), line)).last();
        closing_parenthesis(&text[start..last.unwrap_or(line).end]).map(|at| start + at)
    }

    /// The clauses of the comprehensions whose variables it can use. The innermost is first.
    pub fn clauses(&self) -> Vec<Clause<'t>> {
        let Some(start) = self.expression else { return Vec::new() };
        let end = self.closing_bracket(start).unwrap_or(line_at(self.text, self.offset).end);
        clauses_around(&self.text[start..end], self.range.start.saturating_sub(start))
    }

    /// The text up to the end of the expression, with the mark, and the offset at which the old text goes on.
    ///
    /// Only the path or the comparison is kept, with its variables, since the rest may be unfinished.
    fn marked_expression(&self, start: usize, path: &str) -> (String, usize) {
        let text = self.text;
        let line = line_at(text, self.offset);
        // A comparison gets its values also where their quote is not typed yet.
        let opening = if self.is_in_string() { "" } else { self.free_quote() };
        let before = format!("{}{opening}", self.expression_before());
        let kept = match compared_path(&before) {
            Some((subject, quote)) => format!("{subject} == {quote}{MARK}{quote}"),
            _ => format!("{path}{MARK}"),
        };
        let head = format!("{}{}", &text[..start], enclose(kept, &self.clauses()));
        let end = self.closing_bracket(start).map_or(line.end, |at| at + 1).max(self.offset);
        if !self.is_in_entry_key {
            return (head + ")", end);
        }
        if text[end..line.end].trim_start_matches([' ', '"', '\'']).starts_with(':') {
            return (head + "]", end);
        }
        // The checker reads a key only if it has a value.
        let quote = closers(&text[line.start..start]).unwrap_or_default().replace([']', '}'], "");
        (format!("{head}]{quote}: 0"), line.end)
    }

    pub fn mark(&self) -> Option<Marked> {
        let text = self.text;
        let (head, end) = match (self.expression, self.path) {
            (Some(start), Some(path)) => self.marked_expression(start, path),
            (None, Some(_)) => (format!("{}{MARK}", &text[..self.range.start]), self.range.end),
            _ => {
                (format!("{}{MARK}{}", &text[..self.range.start], if self.is_alone { ":" } else { "" }), self.range.end)
            }
        };
        let offset = head.rfind(MARK)? + 1;
        let own = &head[line_at(&head, offset).start..];
        let (rest, tail) = text[end..].split_at(line_at(text, end).end - end);
        let closed = format!("{rest}{}", closers(&format!("{own}{rest}")).unwrap_or_default());
        let mut endings = vec![closed, rest.to_owned(), closers(own).unwrap_or_default()];
        endings.dedup();
        let texts: Vec<String> = endings.iter().map(|ending| format!("{head}{ending}{tail}")).collect();
        let last = texts.last()?;
        let draft = texts
            .iter()
            .find_map(|text| parse(text.clone()).ok())
            .or_else(|| repair(&texts[0], Some(offset)))
            .or_else(|| repair(&last[..line_at(last, offset).end], Some(offset)))
            .or_else(|| parse(skeleton(last, offset)).ok())?;
        Some(Marked { draft, offset })
    }
}
