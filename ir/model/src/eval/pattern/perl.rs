//! Translates a pattern from Perl's syntax to that of the engine that will run it.
//!
//! Engines give the same text different meanings, so nothing is passed on unread: a construct is either written
//! out in a form that means what it does in Perl, or refused by name.

use super::class::{self, Class, Item, push_char};
use super::cursor::{Cursor, Problem, unsupported};

/// Who will run the translation.
#[derive(Clone, Copy)]
pub(super) enum Engine<'s> {
    /// Our own, on texts of this kind only.
    Own(&'s Subject),
    /// Python's `re`, on any text.
    Python,
}

/// What a translation needs to know of a text. A pattern that is cut down to it is far smaller and quicker.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Subject {
    /// The characters beyond ASCII, sorted, and each once.
    pub others: Vec<char>,
    pub ends_with_newline: bool,
}

/// The parts of a [`Subject`] that a pattern depends on.
#[derive(Clone, Copy, Default)]
pub(super) struct Reads {
    pub others: bool,
    pub last_newline: bool,
}

#[derive(Default)]
pub(super) struct Translation {
    pub text: String,
    pub needs_backtracking: bool,
    pub reads: Reads,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    is_multiline: bool,
    dot_takes_newline: bool,
    ignores_space: bool,
    captures_only_names: bool,
    /// Not Perl's: whether this is inside a look-behind, where everything must have a fixed length.
    looks_behind: bool,
}

/// What a quantifier would apply to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    Nothing,
    Atom,
    Quantifier,
}

struct Translator<'p, 's> {
    cursor: Cursor<'p>,
    engine: Engine<'s>,
    out: Translation,
    flags: Flags,
    /// The flags to go back to at the end of each open group.
    outer_flags: Vec<Flags>,
    previous: Previous,
    captures: usize,
    /// The number of each named group, or `None` if several have the name.
    names: std::collections::HashMap<&'p str, Option<usize>>,
}

/// Gives `None` if the translation would have more than `max_bytes`.
pub(super) fn translate(pattern: &str, engine: Engine<'_>, max_bytes: usize) -> Result<Option<Translation>, Problem> {
    let mut translator = Translator {
        cursor: Cursor::new(pattern),
        engine,
        out: Translation::default(),
        flags: Flags::default(),
        outer_flags: Vec::new(),
        previous: Previous::Nothing,
        captures: 0,
        names: Default::default(),
    };
    while let Some(c) = translator.cursor.take() {
        translator.construct(c)?;
        if translator.out.text.len() > max_bytes {
            return Ok(None);
        }
    }
    if !translator.outer_flags.is_empty() {
        return Err("unclosed group".into());
    }
    Ok(Some(translator.out))
}

impl<'p> Translator<'p, '_> {
    /// Translates the construct that starts with `c`.
    fn construct(&mut self, c: char) -> Result<(), Problem> {
        match c {
            '#' if self.flags.ignores_space => self.cursor.skip_past("\n"),
            _ if self.flags.ignores_space && is_pattern_space(c) => {}
            '\\' => self.escape()?,
            '[' => {
                let class = Class::parse(&mut self.cursor)?;
                self.class(&class)?;
            }
            '(' => self.open_group()?,
            ')' => {
                self.flags = self.outer_flags.pop().ok_or("unopened group")?;
                self.atom(")");
            }
            '|' => {
                self.out.text.push('|');
                self.previous = Previous::Nothing;
            }
            '*' | '+' | '?' => self.quantifier(&c.to_string())?,
            '{' if self.previous != Previous::Nothing
                && let Some(counts) = self.cursor.counts()? =>
            {
                self.quantifier(&counts)?;
            }
            '.' if self.flags.dot_takes_newline => self.atom("(?s:.)"),
            '.' => self.atom("."),
            '^' if self.flags.is_multiline => self.start_of_line(),
            '^' => self.atom("^"),
            '$' if self.flags.is_multiline => self.atom("(?m:$)"),
            // This is how all engines can say "the very end", and it needs no backtracking.
            '$' if self.cursor.eat(r"(?!\n)") => self.very_end(),
            '$' => self.end_or_last_newline(),
            _ => self.literal(c),
        }
        Ok(())
    }

    fn atom(&mut self, text: &str) {
        self.out.text.push_str(text);
        self.previous = Previous::Atom;
    }

    fn backtracking_atom(&mut self, text: &str) {
        self.out.needs_backtracking = true;
        self.atom(text);
    }

    /// An atom that heeds the flag `i`.
    fn cased_atom(&mut self, text: &str) {
        if self.flags.ignores_case { self.atom(&format!("(?i:{text})")) } else { self.atom(text) }
    }

    fn literal(&mut self, c: char) {
        let mut text = String::new();
        push_char(&mut text, c);
        self.cased_atom(&text);
    }

    fn class(&mut self, class: &Class) -> Result<(), Problem> {
        match self.engine {
            Engine::Python if class.is_known_to_python() => self.cased_atom(&class.to_string()),
            Engine::Python => self.atom(&class::write_out(&class.characters(self.flags.ignores_case)?)),
            Engine::Own(subject) => {
                let mut characters = class.characters(self.flags.ignores_case)?;
                self.out.reads.others |= class::cut_down(&mut characters, &subject.others);
                self.atom(&class::write_out(&characters));
            }
        }
        Ok(())
    }

    fn quantifier(&mut self, text: &str) -> Result<(), Problem> {
        match self.previous {
            Previous::Nothing => return Err(format!("the quantifier `{text}` follows nothing")),
            Previous::Quantifier => return Err(format!("the quantifier `{text}` follows another")),
            Previous::Atom => self.out.text.push_str(text),
        }
        if self.cursor.eat("?") {
            self.out.text.push('?');
        } else if self.cursor.eat("+") {
            self.backtracking_atom("+");
        }
        self.previous = Previous::Quantifier;
        Ok(())
    }

    /// Whether the text may end with a newline.
    fn reads_last_newline(&mut self) -> bool {
        self.out.reads.last_newline = true;
        match self.engine {
            Engine::Own(subject) => subject.ends_with_newline,
            Engine::Python => true,
        }
    }

    fn very_end(&mut self) {
        match self.engine {
            Engine::Own(_) => self.atom(r"\z"),
            Engine::Python => self.atom(r"\Z"),
        }
    }

    /// In Perl, no line starts after the newline that ends a text.
    fn start_of_line(&mut self) {
        let may_end_with_newline = self.reads_last_newline();
        match self.engine {
            Engine::Python => self.atom(r"(?:^|(?<=\n)(?!\Z))"),
            Engine::Own(_) if may_end_with_newline => self.backtracking_atom(r"(?:(?m:^)(?!\z))"),
            Engine::Own(_) => self.atom("(?m:^)"),
        }
    }

    fn end_or_last_newline(&mut self) {
        let may_end_with_newline = self.reads_last_newline();
        let rest = self.cursor.rest();
        let ends_a_branch = self.outer_flags.is_empty() && rest.starts_with('|');
        let is_last = ends_a_branch || rest.trim_start_matches(')').is_empty();
        match self.engine {
            Engine::Python => self.atom("$"),
            Engine::Own(_) if !may_end_with_newline => self.very_end(),
            // Where nothing follows, taking the newline is as good as looking at it.
            Engine::Own(_) if is_last && !self.flags.looks_behind => self.atom(r"(?:\n?\z)"),
            Engine::Own(_) => self.backtracking_atom(r"(?:(?=\n?\z))"),
        }
    }

    /// Translates what follows a backslash.
    fn escape(&mut self) -> Result<(), Problem> {
        let before = self.cursor;
        match self.cursor.take().ok_or("the pattern ends with a backslash")? {
            // A search starts at the start, which is where `\G` matches.
            'A' | 'G' => self.atom("^"),
            'z' => self.very_end(),
            'Z' => self.end_or_last_newline(),
            c @ ('b' | 'B') if self.cursor.rest().starts_with('{') => {
                return unsupported("the named boundary", &format!(r"\{c}{{…}}"));
            }
            'b' => self.atom(r"\b"),
            'B' => self.atom(r"\B"),
            // These change which part of the text is the match, or end a quotation, and match nothing themselves.
            'K' | 'E' => {}
            'Q' => self.cursor.quotation().chars().for_each(|c| self.literal(c)),
            'R' => self.backtracking_atom(r"(?>\r\n|[\n-\r\x85\u2028\u2029])"),
            'N' if !self.cursor.starts_character_name() => self.atom("."),
            'g' if self.cursor.rest().starts_with(['<', '\'']) => return unsupported("recursion, as in", r"\g<1>"),
            'g' | 'k' => {
                let group = self.cursor.group_name()?;
                self.back_reference(group)?;
            }
            '1'..='9' if self.is_group_number(before) => {
                self.cursor = before;
                let group = self.cursor.digits();
                self.back_reference(group)?;
            }
            _ => {
                self.cursor = before;
                match Item::escaped(&mut self.cursor)? {
                    Item::Range(c, _) => self.literal(c),
                    item => self.class(&Class::of(item))?,
                }
            }
        }
        Ok(())
    }

    /// `\12` is a back-reference after twelve groups, and an octal character otherwise.
    fn is_group_number(&self, mut at: Cursor<'_>) -> bool {
        let digits = at.digits();
        digits.len() == 1 || digits.starts_with(['8', '9']) || digits.parse().is_ok_and(|n: usize| n <= self.captures)
    }

    /// The number of an earlier group, given its name, its number, or how far back it is.
    fn group_number(&self, group: &str) -> Result<usize, Problem> {
        let number = match (self.names.get(group), group.strip_prefix('-')) {
            (Some(None), _) => return unsupported("a reference to a name that several groups have,", group),
            (Some(number), _) => *number,
            (None, Some(back)) => back.parse().ok().and_then(|back| (self.captures + 1).checked_sub(back)),
            (None, None) => group.parse().ok(),
        };
        let number = number.filter(|number| (1..=self.captures).contains(number));
        number.ok_or_else(|| format!("no group `{group}` comes before the reference to it"))
    }

    fn back_reference(&mut self, group: &str) -> Result<(), Problem> {
        let number = self.group_number(group)?;
        self.out.needs_backtracking = true;
        self.cased_atom(&format!(r"(?:\{number})"));
        Ok(())
    }

    /// Translates what follows `(`.
    fn open_group(&mut self) -> Result<(), Problem> {
        if self.cursor.eat("*") {
            return unsupported("the control verb", "(*…)");
        }
        if !self.cursor.eat("?") {
            if self.flags.captures_only_names {
                self.open("(?:")
            } else {
                self.open_capture()
            }
            return Ok(());
        }
        for kind in ["=", "!", "<=", "<!", ">"] {
            if self.cursor.eat(kind) {
                self.out.needs_backtracking = true;
                self.open(&format!("(?{kind}"));
                self.flags.looks_behind |= kind.starts_with('<');
                return Ok(());
            }
        }
        for (opener, closer) in [("<", '>'), ("P<", '>'), ("'", '\'')] {
            if self.cursor.eat(opener) {
                let name = self.cursor.until(closer)?;
                return self.open_named_capture(name);
            }
        }
        if self.cursor.eat("#") {
            self.cursor.until(')').map(drop)
        } else if self.cursor.eat("P=") {
            let name = self.cursor.until(')')?;
            self.back_reference(name)
        } else if self.cursor.eat("(") {
            self.open_condition()
        } else {
            self.refuse_special_group()?;
            self.set_flags()
        }
    }

    fn open(&mut self, text: &str) {
        self.outer_flags.push(self.flags);
        self.out.text.push_str(text);
        self.previous = Previous::Nothing;
    }

    fn open_capture(&mut self) {
        self.captures += 1;
        self.open("(");
    }

    fn open_named_capture(&mut self, name: &'p str) -> Result<(), Problem> {
        let starts_well = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        if !starts_well || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err("the name of a group is a letter, then letters, digits and `_`".into());
        }
        self.open_capture();
        self.names.entry(name).and_modify(|number| *number = None).or_insert(Some(self.captures));
        Ok(())
    }

    /// Translates what follows `(?(`.
    fn open_condition(&mut self) -> Result<(), Problem> {
        let group = self.cursor.until(')')?;
        if !group.starts_with(|c: char| c.is_ascii_digit() || c == '<' || c == '\'') {
            return unsupported("a condition on anything but a group,", "(?(…)…)");
        }
        let number = self.group_number(group.trim_matches(['<', '>', '\'']))?;
        self.out.needs_backtracking = true;
        self.open(&format!("(?({number})"));
        Ok(())
    }

    fn refuse_special_group(&self) -> Result<(), Problem> {
        match self.cursor.rest().as_bytes() {
            [b'|', ..] => unsupported("the branch reset", "(?|…)"),
            [b'{' | b'?', ..] => unsupported("embedded code,", "(?{…})"),
            [b'[', ..] => unsupported("the extended class", "(?[…])"),
            [b'R' | b'&' | b'0'..=b'9', ..] | [b'P', b'>', ..] | [b'+' | b'-', b'0'..=b'9', ..] => {
                unsupported("recursion, as in", "(?R)")
            }
            _ => Ok(()),
        }
    }

    /// Reads `flags)`, which hold to the end of the enclosing group, or `flags:`, which opens a group.
    fn set_flags(&mut self) -> Result<(), Problem> {
        let mut flags = self.flags;
        if self.cursor.eat("^") {
            flags = Flags { looks_behind: flags.looks_behind, ..Flags::default() };
        }
        let mut is_on = true;
        loop {
            match self.cursor.take().ok_or("unclosed group")? {
                ':' => {
                    self.open("(?:");
                    break;
                }
                ')' => {
                    self.previous = Previous::Nothing;
                    break;
                }
                '-' if is_on => is_on = false,
                'i' => flags.ignores_case = is_on,
                'm' => flags.is_multiline = is_on,
                's' => flags.dot_takes_newline = is_on,
                'x' if self.cursor.eat("x") => return unsupported("the flag", "xx"),
                'x' => flags.ignores_space = is_on,
                'n' => flags.captures_only_names = is_on,
                // Unicode's rules always hold.
                'u' if is_on => {}
                other => return unsupported("the flag", &other.to_string()),
            }
        }
        self.flags = flags;
        Ok(())
    }
}

/// What the flag `x` skips.
fn is_pattern_space(c: char) -> bool {
    matches!(c, '\t'..='\r' | ' ' | '\u{85}' | '\u{200E}' | '\u{200F}' | '\u{2028}' | '\u{2029}')
}
