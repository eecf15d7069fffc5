//! YAML that is to be written: takes a small tree, and lays it out in one line or as an indented block.

use scarpia_grammar::yaml::{Kind, plain_kind};

/// A collection that would reach past this column is written as a block.
const WIDTH: usize = 100;

#[derive(Clone)]
enum Form {
    /// It can stand between brackets as it is.
    Text(String),
    List(Vec<Term>),
    Map(Vec<(String, Term)>),
}

#[derive(Clone)]
pub struct Term {
    form: Form,
    /// The offset of what it stands for in the original. Comments follow it.
    origin: Option<usize>,
    anchor: Option<String>,
    /// Whether it reads better as a block, however short it is.
    is_tall: bool,
}

pub(super) struct Line {
    pub margin: usize,
    pub text: String,
    pub origin: Option<usize>,
}

/// A string in quotes.
pub fn quoted(text: &str) -> String {
    if text.contains(['\\', '"']) && !text.contains(char::is_control) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    serde_json::Value::from(text).to_string()
}

impl Term {
    fn of(form: Form) -> Self {
        Self { form, origin: None, anchor: None, is_tall: false }
    }

    /// YAML as it is to be written.
    pub fn text(text: impl Into<String>) -> Self {
        Self::of(Form::Text(text.into()))
    }

    /// A string, in quotes if it needs them.
    pub fn string(text: &str) -> Self {
        let is_plain = plain_kind(text) == Kind::String
            && text.starts_with(|c: char| c.is_alphanumeric() || "_./$".contains(c))
            && text.chars().all(|c| c.is_alphanumeric() || "_./$-:@+ ".contains(c))
            && !text.ends_with([':', ' '])
            && !text.contains(": ");
        Self::text(if is_plain { text.to_owned() } else { quoted(text) })
    }

    pub fn list(items: impl IntoIterator<Item = Term>) -> Self {
        Self::of(Form::List(items.into_iter().collect()))
    }

    /// The keys are YAML as it is to be written.
    pub fn map(entries: impl IntoIterator<Item = (String, Term)>) -> Self {
        Self::of(Form::Map(entries.into_iter().collect()))
    }

    /// A map with one key.
    pub fn entry(name: &str, value: Term) -> Self {
        Self::map([(Self::string(name).in_one_line(), value)])
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Term>) -> Self {
        Self::entry(&format!("${function}"), Self::list(arguments))
    }

    pub fn at(self, origin: usize) -> Self {
        Self { origin: Some(origin), ..self }
    }

    pub fn anchored(self, anchor: Option<&str>) -> Self {
        Self { anchor: anchor.map(str::to_owned).or(self.anchor), ..self }
    }

    pub fn tall(self) -> Self {
        Self { is_tall: true, ..self }
    }

    pub fn in_one_line(&self) -> String {
        let enclose = |open: char, parts: Vec<String>, close: char| match parts.is_empty() {
            true => format!("{open}{close}"),
            false => format!("{open} {} {close}", parts.join(", ")),
        };
        let entry = |(key, value): &(String, Term)| format!("{key}: {}", value.in_one_line());
        let text = match &self.form {
            Form::Text(text) => text.clone(),
            Form::List(items) => enclose('[', items.iter().map(Self::in_one_line).collect(), ']'),
            Form::Map(entries) => enclose('{', entries.iter().map(entry).collect(), '}'),
        };
        match &self.anchor {
            Some(anchor) => format!("{anchor} {text}"),
            None => text,
        }
    }

    fn has_parts(&self) -> bool {
        match &self.form {
            Form::Text(_) => false,
            Form::List(items) => !items.is_empty(),
            Form::Map(entries) => !entries.is_empty(),
        }
    }

    fn has_tall_part(&self) -> bool {
        self.is_tall
            || match &self.form {
                Form::Text(_) => false,
                Form::List(items) => items.iter().any(Self::has_tall_part),
                Form::Map(entries) => entries.iter().any(|(_, value)| value.has_tall_part()),
            }
    }

    fn fits_from(&self, column: usize) -> bool {
        !self.has_parts() || (!self.has_tall_part() && column + self.in_one_line().len() <= WIDTH)
    }

    /// The lines of this term after `head`, which is a key with its colon, or a dash.
    pub(super) fn after(&self, head: &str, margin: usize, step: usize) -> Vec<Line> {
        let line = |text| Line { margin, text, origin: self.origin };
        let is_item = head == "-";
        let is_bare_entry = is_item && self.has_parts() && matches!(self.form, Form::Map(_));
        if !is_bare_entry && self.fits_from(margin + head.len() + 1) {
            return vec![line(format!("{head} {}", self.in_one_line()))];
        }
        let mut lines = self.as_block(margin + if is_item { 2 } else { step }, step);
        match (&self.anchor, lines.first_mut()) {
            (Some(anchor), _) => lines.insert(0, line(format!("{head} {anchor}"))),
            (None, Some(first)) if is_item => {
                first.text.insert_str(0, "- ");
                first.margin = margin;
            }
            _ => lines.insert(0, Line { origin: None, ..line(head.to_owned()) }),
        }
        lines
    }

    /// Its entries or items, one below the other.
    pub(super) fn as_block(&self, margin: usize, step: usize) -> Vec<Line> {
        let mut lines: Vec<Line> = match &self.form {
            Form::Text(text) => vec![Line { margin, text: text.clone(), origin: None }],
            Form::List(items) => items.iter().flat_map(|item| item.after("-", margin, step)).collect(),
            Form::Map(entries) => {
                entries.iter().flat_map(|(key, value)| value.after(&format!("{key}:"), margin, step)).collect()
            }
        };
        if let Some(first) = lines.first_mut() {
            first.origin = first.origin.or(self.origin);
        }
        lines
    }
}
