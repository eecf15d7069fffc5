//! A YAML document with nothing left of its style, and a writer that picks one at random.

use fastrand::Rng;
use scarpia_grammar::yaml::{Document, Kind, Node};
use scarpia_grammar::{Limits, SourceFile};

#[derive(Clone, PartialEq)]
pub enum Tree {
    /// A scalar that quotes could give another meaning, such as a number or `yes`.
    Plain(String),
    Quoted(String),
    List(Vec<Tree>),
    Map(Vec<(Tree, Tree)>),
}

struct Writer<'t, 'r> {
    rng: &'r mut Rng,
    step: usize,
    anchored: Vec<&'t Tree>,
}

impl Tree {
    pub fn parse(bytes: &[u8]) -> Self {
        let (document, _) = Document::parse(SourceFile::decode("", bytes.to_vec()).0, &Limits::default());
        Self::of(document.root().unwrap())
    }

    fn of(node: Node<'_>) -> Self {
        let text = node.text();
        let is_word = |word: &&str| word.eq_ignore_ascii_case(text);
        let may_be_more = ["yes", "no", "on", "off"].iter().any(is_word)
            || (text.starts_with(|it: char| it.is_ascii_digit()) && !text.contains([' ', ',']));
        match node.kind() {
            Kind::Map => Self::Map(node.entries().map(|(key, value)| (Self::of(key), Self::of(value))).collect()),
            Kind::List => Self::List(node.items().iter().map(Self::of).collect()),
            Kind::Null if node.is_omitted() => Self::Plain(String::new()),
            Kind::String if !(node.is_plain() && may_be_more) => Self::Quoted(text.into()),
            _ => Self::Plain(text.into()),
        }
    }

    pub fn text(&self) -> &str {
        if let Self::Plain(text) | Self::Quoted(text) = self { text } else { "" }
    }

    pub fn shuffle(&mut self, rng: &mut Rng) {
        match self {
            Self::Map(entries) => {
                // Computed keys may turn out equal, and then the last one wins.
                if entries.iter().all(|(key, _)| !matches!(key, Self::Map(_))) {
                    rng.shuffle(entries);
                }
                entries.iter_mut().for_each(|(_, value)| value.shuffle(rng));
            }
            Self::List(items) => items.iter_mut().for_each(|item| item.shuffle(rng)),
            _ => {}
        }
    }

    pub fn write(&self, rng: &mut Rng) -> String {
        let (start, end) = (["", "\u{feff}", "---\n", "# café\n"][rng.usize(..4)], ["\n", "\r\n"][rng.usize(..2)]);
        let body = Writer { step: rng.usize(1..5), rng, anchored: Vec::new() }.block(self, 0);
        format!("{start}{body}\n").replace('\n', end)
    }
}

impl<'t> Writer<'t, '_> {
    fn block(&mut self, tree: &'t Tree, indent: usize) -> String {
        let mut line = |lead: Option<&'t Tree>, value| {
            let lead = lead.map_or("-".to_owned(), |key| format!("{} :", self.flow(key)));
            let comment = if self.rng.u8(..8) == 0 { "\n\n# a: [comment" } else { "" };
            format!("{comment}\n{}{lead} {}", " ".repeat(indent), self.value(value, indent + self.step))
        };
        match tree {
            Tree::Map(entries) if !entries.is_empty() => entries.iter().map(|(key, it)| line(Some(key), it)).collect(),
            Tree::List(items) if !items.is_empty() => items.iter().map(|item| line(None, item)).collect(),
            _ => self.flow(tree),
        }
    }

    /// A value that came before is written as an alias of it.
    fn value(&mut self, tree: &'t Tree, indent: usize) -> String {
        if let Some(number) = self.anchored.iter().position(|earlier| *earlier == tree) {
            return format!("*a{number}");
        }
        let text = if self.rng.u8(..4) == 0 { self.flow(tree) } else { self.block(tree, indent) };
        if text.is_empty() || self.rng.bool() {
            return text;
        }
        self.anchored.push(tree);
        format!("&a{} {text}", self.anchored.len() - 1)
    }

    fn flow(&mut self, tree: &Tree) -> String {
        match tree {
            Tree::Plain(text) => text.clone(),
            Tree::Quoted(text) if self.rng.bool() && text.chars().all(|it| it.is_ascii_graphic() || it == ' ') => {
                format!("'{}'", text.replace('\'', "''"))
            }
            Tree::Quoted(text) => serde_json::Value::from(text.as_str()).to_string(),
            Tree::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(|it| self.flow(it))).join(", ")),
            Tree::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| format!("{}: {}", self.flow(key), self.flow(value)));
                format!("{{{}}}", Vec::from_iter(entries).join(", "))
            }
        }
    }
}
