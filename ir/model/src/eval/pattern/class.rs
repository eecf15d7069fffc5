//! Perl's character classes and escapes: takes their text, and gives the characters that they stand for.

use std::fmt::{self, Write};

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{self, ClassUnicode, ClassUnicodeRange, HirKind};

use super::cursor::{Cursor, Problem, unsupported};

const HORIZONTAL_SPACE: &str = r"\t\p{Zs}";
const VERTICAL_SPACE: &str = r"\n-\r\x85\u2028\u2029";
/// A class with no more ranges than this compiles to little.
const FEW_RANGES: usize = 16;

/// One member of a class.
pub(super) enum Item {
    /// A single character is a range too.
    Range(char, char),
    /// The letter of `\d`, `\s`, `\w` or their opposites.
    Shorthand(char),
    /// Any other set, as a class in the syntax of `regex_syntax`.
    Set(String),
}

pub(super) struct Class {
    is_negated: bool,
    items: Vec<Item>,
}

impl Item {
    fn single(c: char) -> Self {
        Self::Range(c, c)
    }

    fn set(members: &str, is_negated: bool) -> Self {
        Self::Set(format!("[{}{members}]", if is_negated { "^" } else { "" }))
    }

    /// Reads what follows a backslash.
    pub fn escaped(cursor: &mut Cursor<'_>) -> Result<Self, Problem> {
        let octal = cursor.take_while(3, |byte| matches!(byte, b'0'..=b'7'));
        if !octal.is_empty() {
            return code_point(octal, 8);
        }
        Ok(match cursor.take().ok_or("the pattern ends with a backslash")? {
            'a' => Self::single('\x07'),
            // Outside a class, the caller has taken this as a boundary.
            'b' => Self::single('\x08'),
            'e' => Self::single('\x1B'),
            'f' => Self::single('\x0C'),
            'n' => Self::single('\n'),
            'r' => Self::single('\r'),
            't' => Self::single('\t'),
            'c' => {
                let c = cursor.take().filter(char::is_ascii_graphic).ok_or(r"`\c` needs an ASCII character")?;
                Self::single(char::from(c.to_ascii_uppercase() as u8 ^ 0x40))
            }
            'o' if cursor.eat("{") => code_point(cursor.until('}')?, 8)?,
            'x' | 'u' if cursor.eat("{") => code_point(cursor.until('}')?, 16)?,
            'x' => code_point(&format!("0{}", cursor.take_while(2, u8::is_ascii_hexdigit)), 16)?,
            // Perl lacks this, but patterns that were written for Java, JavaScript or Python have it.
            'u' => match cursor.take_while(4, u8::is_ascii_hexdigit) {
                digits if digits.len() == 4 => code_point(digits, 16)?,
                _ => return Err(r"`\u` needs four hexadecimal digits".into()),
            },
            'N' if cursor.eat("{U+") => code_point(cursor.until('}')?, 16)?,
            'N' => return unsupported("the named character", r"\N{…}"),
            c @ ('d' | 'D' | 's' | 'S' | 'w' | 'W') => Self::Shorthand(c),
            c @ ('h' | 'H') => Self::set(HORIZONTAL_SPACE, c == 'H'),
            c @ ('v' | 'V') => Self::set(VERTICAL_SPACE, c == 'V'),
            c @ ('p' | 'P') => Self::property(cursor, c == 'P')?,
            c if c.is_ascii_alphabetic() => return unsupported("the escape", &format!(r"\{c}")),
            c => Self::single(c),
        })
    }

    /// Reads what follows `\p` or `\P`.
    fn property(cursor: &mut Cursor<'_>, is_negated: bool) -> Result<Self, Problem> {
        let written = if cursor.eat("{") { cursor.until('}')? } else { cursor.take_while(1, u8::is_ascii_alphabetic) };
        let is_negated = is_negated != written.starts_with('^');
        let name = written.trim_start_matches('^');
        let lower = name.to_ascii_lowercase();
        // `\p{Punct}` is Unicode's category, which lacks the symbols that `[:punct:]` has.
        if let Some(members) = posix_members(lower.trim_start_matches("is")).filter(|_| !lower.ends_with("punct")) {
            return Ok(Self::set(members, is_negated));
        }
        // For Perl, the bare name of a script takes in the characters that it shares with others.
        for members in [format!(r"\p{{scx={name}}}"), format!(r"\p{{{name}}}")] {
            if regex_syntax::parse(&members).is_ok() {
                return Ok(Self::set(&members, is_negated));
            }
        }
        unsupported("the property", &format!(r"\p{{{name}}}"))
    }

    /// Reads what follows a `[` inside a class: a set such as `[:alpha:]`, or else nothing.
    fn posix(cursor: &mut Cursor<'_>) -> Result<Self, Problem> {
        let mut ahead = *cursor;
        let has_colon = ahead.eat(":");
        let is_negated = ahead.eat("^");
        let name = ahead.take_while(usize::MAX, u8::is_ascii_lowercase);
        if !has_colon || name.is_empty() || !ahead.eat(":]") {
            return Ok(Self::single('['));
        }
        *cursor = ahead;
        let members = posix_members(name).ok_or_else(|| format!("`[:{name}:]` is no POSIX class"))?;
        Ok(Self::set(members, is_negated))
    }

    /// Reads the next member of a class.
    fn parse(cursor: &mut Cursor<'_>) -> Result<Self, Problem> {
        match cursor.take().ok_or("unclosed character class")? {
            '\\' => Self::escaped(cursor),
            '[' => Self::posix(cursor),
            c => Ok(Self::single(c)),
        }
    }
}

fn code_point(digits: &str, radix: u32) -> Result<Item, Problem> {
    let c = u32::from_str_radix(digits.trim(), radix).ok().and_then(char::from_u32);
    c.map(Item::single).ok_or_else(|| format!("`{digits}` is not the number of a character"))
}

/// Perl's POSIX classes cover all of Unicode.
fn posix_members(name: &str) -> Option<&'static str> {
    Some(match name {
        "alnum" => r"\p{Alphabetic}\d",
        "alpha" => r"\p{Alphabetic}",
        "ascii" => r"\x00-\x7F",
        "blank" => HORIZONTAL_SPACE,
        "cntrl" => r"\p{Cc}",
        "digit" => r"\d",
        "graph" => r"[^\s\p{Cc}\p{Cn}]",
        "lower" => r"\p{Lowercase}",
        "print" => r"[^\p{Cc}\p{Cn}\u2028\u2029]",
        "punct" => r"\p{P}[:punct:]",
        "space" => r"\s",
        "upper" => r"\p{Uppercase}",
        "word" => r"\w",
        "xdigit" => r"\p{Hex_Digit}",
        _ => return None,
    })
}

impl Class {
    pub fn of(item: Item) -> Self {
        Self { is_negated: false, items: vec![item] }
    }

    /// Reads what follows `[`.
    pub fn parse(cursor: &mut Cursor<'_>) -> Result<Self, Problem> {
        let is_negated = cursor.eat("^");
        let mut items = Vec::new();
        // A `]` that comes first is a member.
        while items.is_empty() || !cursor.eat("]") {
            if cursor.eat(r"\Q") {
                items.extend(cursor.quotation().chars().map(Item::single));
                continue;
            }
            let first = Item::parse(cursor)?;
            if cursor.rest().starts_with("-]") || !cursor.eat("-") {
                items.push(first);
            } else if let Item::Range(start, _) = first {
                match Item::parse(cursor)? {
                    Item::Range(end, _) if end < start => return Err("a range in a class starts above its end".into()),
                    Item::Range(end, _) => items.push(Item::Range(start, end)),
                    set => items.extend([first, Item::single('-'), set]),
                }
            } else {
                // Beside a set, as in `[\w-.]`, a hyphen is itself.
                items.extend([first, Item::single('-')]);
            }
        }
        Ok(Self { is_negated, items })
    }

    pub fn is_known_to_python(&self) -> bool {
        !self.items.iter().any(|item| matches!(item, Item::Set(_)))
    }

    pub fn characters(&self, ignores_case: bool) -> Result<ClassUnicode, Problem> {
        let parsed = ParserBuilder::new().case_insensitive(ignores_case).build().parse(&self.to_string());
        Ok(match parsed.map_err(|_| "a character class is not valid")?.into_kind() {
            HirKind::Class(hir::Class::Unicode(characters)) => characters,
            HirKind::Literal(bytes) => ClassUnicode::new(String::from_utf8_lossy(&bytes.0).chars().map(only)),
            _ => ClassUnicode::empty(),
        })
    }
}

/// In the syntax of `regex_syntax`, which is also Python's if there is no [`Item::Set`].
impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (false, [Item::Shorthand(letter)]) = (self.is_negated, &self.items[..]) {
            return write!(f, r"\{letter}");
        }
        let mut members = String::new();
        for item in &self.items {
            match item {
                Item::Range(start, end) => push_range(&mut members, *start, *end),
                Item::Shorthand(letter) => members.extend(['\\', *letter]),
                Item::Set(set) => members.push_str(set),
            }
        }
        write!(f, "[{}{members}]", if self.is_negated { "^" } else { "" })
    }
}

fn only(c: char) -> ClassUnicodeRange {
    ClassUnicodeRange::new(c, c)
}

/// Leaves only ASCII and `others` in a large class, and says whether it was large. All of `\w` compiles to tens of
/// kilobytes, and `\w{1,700}` has it 700 times.
pub(super) fn cut_down(characters: &mut ClassUnicode, others: &[char]) -> bool {
    let beyond_ascii = characters.ranges().iter().filter(|range| !range.end().is_ascii());
    if beyond_ascii.count() <= FEW_RANGES {
        return false;
    }
    let ascii = ClassUnicodeRange::new('\0', '\x7F');
    characters.intersect(&ClassUnicode::new(others.iter().copied().map(only).chain([ascii])));
    true
}

/// A class of plain ranges, which all engines read alike.
pub(super) fn write_out(characters: &ClassUnicode) -> String {
    if characters.ranges().is_empty() {
        return r"[^\x00-\U0010FFFF]".into();
    }
    let mut text = String::from("[");
    for range in characters.ranges() {
        push_range(&mut text, range.start(), range.end());
    }
    text + "]"
}

fn push_range(out: &mut String, start: char, end: char) {
    push_char(out, start);
    if end != start {
        out.push('-');
        push_char(out, end);
    }
}

/// Writes a character so that it means itself to all engines, inside a class or outside.
pub(super) fn push_char(out: &mut String, c: char) {
    if regex_syntax::is_meta_character(c) {
        out.extend(['\\', c]);
    } else if c.is_ascii_graphic() || c == ' ' {
        out.push(c);
    } else {
        _ = write!(out, r"\U{:08X}", u32::from(c));
    }
}
