//! What is said about one type or function, whatever it is shown on. Nothing here is escaped.

use scarpia_compiler::internal::profile::{Function, Signature, Type, TypeIndex};
use scarpia_ir::Mutability;

use super::{Item, Reference};
use crate::wording::is_builtin;

pub struct Page<'p> {
    pub description: Option<&'p str>,
    pub facts: Vec<Fact>,
    pub sections: Vec<Section<'p>>,
    /// The types that derive from it and that use it.
    pub related: Vec<Fact>,
}

pub struct Section<'p> {
    pub title: &'static str,
    pub rows: Vec<Row<'p>>,
}

/// One member.
#[derive(Default)]
pub struct Row<'p> {
    pub name: String,
    /// Its type, or the like.
    pub summary: Phrase,
    pub tags: Vec<Tag<'p>>,
    /// Empty if the type of the page declares it.
    pub origin: Phrase,
    /// Whether the type of the page says nothing about it.
    pub is_inherited: bool,
    pub description: Option<&'p str>,
    pub facts: Vec<Fact>,
    pub sections: Vec<Section<'p>>,
}

#[derive(Clone, Copy)]
pub enum Tag<'p> {
    Required,
    Optional,
    Sensitive,
    Mutability(Mutability),
    Status(&'p str),
}

impl<'p> Tag<'p> {
    pub fn word(self) -> &'p str {
        match self {
            Self::Required => "required",
            Self::Optional => "optional",
            Self::Sensitive => "sensitive",
            Self::Mutability(mutability) => mutability.as_str(),
            Self::Status(status) => status,
        }
    }
}

pub struct Fact {
    pub label: &'static str,
    pub value: Phrase,
}

pub type Phrase = Vec<Piece>;

#[derive(Clone)]
pub enum Piece {
    Words(String),
    Code(String),
    Link(Item),
}

pub fn words(text: impl Into<String>) -> Piece {
    Piece::Words(text.into())
}

pub fn code(text: impl Into<String>) -> Piece {
    Piece::Code(text.into())
}

pub fn joined(pieces: impl IntoIterator<Item = Piece>, separator: &str) -> Phrase {
    pieces.into_iter().flat_map(|piece| [words(separator), piece]).skip(1).collect()
}

/// Adds a fact, unless it says nothing.
pub fn add(facts: &mut Vec<Fact>, label: &'static str, value: impl IntoIterator<Item = Piece>) {
    let value = Vec::from_iter(value);
    if !value.is_empty() {
        facts.push(Fact { label, value });
    }
}

impl<'p> Reference<'p> {
    pub(super) fn page(&self, item: Item) -> Page<'p> {
        let mut page = match item {
            Item::Type(index) => self.type_page(index),
            Item::Function(index) => self.function_page(&self.profile.functions[index]),
        };
        if let Some(file) = self.file(item) {
            let place = match &file.profile {
                Some(name) if is_builtin(&file.span) => code(name.as_str()),
                None if is_builtin(&file.span) => words("the normative types"),
                _ => code(&file.path),
            };
            add(&mut page.facts, "Defined in", [place]);
        }
        page
    }

    /// A link, unless the type is built in.
    pub(super) fn type_name(&self, index: TypeIndex) -> Piece {
        let item = Item::Type(index);
        if self.labels.contains_key(&item) { Piece::Link(item) } else { code(self.name(item)) }
    }

    fn type_page(&self, index: TypeIndex) -> Page<'p> {
        let own = &self.profile.types[index];
        let ancestors: Vec<TypeIndex> = self.profile.lineage(index).skip(1).collect();
        let mut facts = Vec::new();
        add(&mut facts, "Derives from", joined(ancestors.iter().map(|it| self.type_name(*it)), " → "));
        add(&mut facts, "Version", own.version.as_deref().map(code));
        self.add_data_facts(&mut facts, own);
        add(&mut facts, "Media type", own.mime_type.as_deref().map(code));
        add(&mut facts, "File extensions", joined(own.file_extensions.iter().map(|it| code(it.as_str())), ", "));
        facts.extend(self.body_facts(own.kind, &own.body));

        let mut related = Vec::new();
        let children = self.children.get(&index).into_iter().flatten();
        add(&mut related, "Derived types", joined(children.map(|child| self.type_name(*child)), ", "));
        let users = self.users.get(&index).into_iter().flatten();
        add(&mut related, "Used by", joined(users.copied().map(Piece::Link), ", "));
        let sections = self.sections(own.kind, &own.body, &ancestors);
        Page { description: own.body.description.as_deref(), facts, sections, related }
    }

    fn add_data_facts(&self, facts: &mut Vec<Fact>, own: &Type) {
        add(facts, "Keys", own.schema.key.iter().flat_map(|key| self.schema_name(key)));
        add(facts, "Entries", own.schema.entry.iter().flat_map(|entry| self.schema_name(entry)));
        self.add_validation(facts, "Validation", &own.schema);
        let Some(units) = &own.units else { return };
        let mut sizes: Vec<_> = units.sizes.iter().collect();
        sizes.sort_by(|a, b| a.1.as_f64().unwrap_or_default().total_cmp(&b.1.as_f64().unwrap_or_default()));
        add(facts, "Number", [self.type_name(units.number)]);
        add(facts, "Canonical unit", [code(units.canonical.as_str())]);
        let sizes = sizes.into_iter().map(|(unit, size)| code(format!("{unit} = {}", size.to_text())));
        add(facts, "Units", joined(sizes, ", "));
    }

    fn function_page(&self, function: &'p Function) -> Page<'p> {
        let rows = function.signatures.iter().zip(1..).map(|(signature, number): (_, usize)| Row {
            name: number.to_string(),
            ..self.signature(&function.name, signature)
        });
        let sections = vec![Section { title: "Signatures", rows: rows.collect() }];
        Page { description: function.description.as_deref(), facts: Vec::new(), sections, related: Vec::new() }
    }

    fn signature(&self, name: &str, signature: &'p Signature) -> Row<'p> {
        let mut row = Row { summary: vec![words(format!("${name}("))], ..Row::default() };
        for (position, argument) in signature.arguments.iter().enumerate() {
            row.summary.extend((position > 0).then(|| words(", ")));
            row.summary.extend((position >= signature.required).then(|| words("optional ")));
            row.summary.extend(self.schema_name(argument));
            self.add_validation(&mut row.facts, "Argument", argument);
        }
        row.summary.push(words(if signature.is_variadic { ", …)" } else { ")" }));
        if let Some(result) = &signature.result {
            row.summary.push(words(" → "));
            row.summary.extend(self.schema_name(result));
        }
        add(&mut row.facts, "Implementation", signature.implementation.iter().map(|it| code(&it.text)));
        row
    }
}
