//! Reads the small parts of a Perl pattern: takes its text, and gives characters, names and counts.

/// What is wrong with a pattern, in words.
pub(super) type Problem = String;

pub(super) fn unsupported<T>(what: &str, written: &str) -> Result<T, Problem> {
    let closing_comma = if what.contains(',') { "," } else { "" };
    Err(format!("{what} `{written}`{closing_comma} is not supported"))
}

/// The part of a pattern that is still to be read.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'p> {
    rest: &'p str,
}

impl<'p> Cursor<'p> {
    pub fn new(pattern: &'p str) -> Self {
        Self { rest: pattern }
    }

    pub fn rest(&self) -> &'p str {
        self.rest
    }

    pub fn take(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    /// Skips `text`, if it comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text) else { return false };
        self.rest = rest;
        true
    }

    /// Takes at most `most` of the ASCII characters that `wanted` accepts.
    pub fn take_while(&mut self, most: usize, wanted: impl Fn(&u8) -> bool) -> &'p str {
        let length = self.rest.bytes().take(most).take_while(wanted).count();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub fn digits(&mut self) -> &'p str {
        self.take_while(usize::MAX, u8::is_ascii_digit)
    }

    /// Takes the text before `closer`, and skips that.
    pub fn until(&mut self, closer: char) -> Result<&'p str, Problem> {
        let (taken, rest) = self.rest.split_once(closer).ok_or_else(|| format!("a closing `{closer}` is missing"))?;
        self.rest = rest;
        Ok(taken)
    }

    /// Goes on past `end`, or to the end of the pattern.
    pub fn skip_past(&mut self, end: &str) {
        self.rest = self.rest.split_once(end).map_or("", |(_, rest)| rest);
    }

    /// After `\Q`: the text up to `\E`, or to the end of the pattern.
    pub fn quotation(&mut self) -> &'p str {
        let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
        self.rest = rest;
        quoted
    }

    /// After `\g` or `\k`: the name or number of a group.
    pub fn group_name(&mut self) -> Result<&'p str, Problem> {
        for (opener, closer) in [("{", '}'), ("<", '>'), ("'", '\'')] {
            if self.eat(opener) {
                return self.until(closer).map(str::trim);
            }
        }
        let start = self.rest;
        let sign = usize::from(self.eat("-"));
        Ok(&start[..sign + self.digits().len()])
    }

    /// After `\N`: whether braces follow that are no quantifier.
    pub fn starts_character_name(&self) -> bool {
        let mut ahead = *self;
        ahead.eat("{") && ahead.counts() == Ok(None)
    }

    /// After `{`: the quantifier, in a form that all engines read. `None` if the brace is a plain character.
    pub fn counts(&mut self) -> Result<Option<String>, Problem> {
        let mut ahead = *self;
        let least = ahead.count();
        let most = if ahead.eat(",") { ahead.count() } else { least };
        if !ahead.eat("}") || (least.is_empty() && most.is_empty()) {
            return Ok(None);
        }
        *self = ahead;
        let number = |digits: &str| digits.parse::<u32>().map_err(|_| "a quantifier's count is too large");
        let least = if least.is_empty() { 0 } else { number(least)? };
        if most.is_empty() {
            return Ok(Some(format!("{{{least},}}")));
        }
        let most = number(most)?;
        if most < least {
            return Err(format!("the quantifier `{{{least},{most}}}` starts above its end"));
        }
        Ok(Some(if most == least { format!("{{{least}}}") } else { format!("{{{least},{most}}}") }))
    }

    /// Digits, with any blanks around them.
    fn count(&mut self) -> &'p str {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        let digits = self.digits();
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        digits
    }
}
