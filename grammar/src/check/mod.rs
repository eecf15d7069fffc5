//! The shape check: walks a file along the keyname tables, marks each key with its keyname, lowers
//! the small languages, and replaces each value of the wrong shape with an `Invalid` node.

mod entity;
mod leaf;
mod operation_inputs;
mod triggers;
mod unread;

use rustc_hash::FxHashSet;

use crate::keynames::{Entity, Referent, Shape, TypeKind};
use crate::yaml::{Document, Kind, Node};
use crate::{Code, Diagnostic, Dialect};

pub(crate) struct Checker<'d> {
    pub document: &'d mut Document,
    pub dialect: Dialect,
    pub diagnostics: &'d mut Vec<Diagnostic>,
    mentions: FxHashSet<(TypeKind, String)>,
    last_mention: (TypeKind, String),
}

/// Returns the names that may be those of types.
pub(crate) fn check_file(
    document: &mut Document,
    dialect: Dialect,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(TypeKind, String)> {
    let Some(root) = document.root else { return Vec::new() };
    let last_mention = (TypeKind::Data, String::new());
    let mut checker = Checker { document, dialect, diagnostics, mentions: FxHashSet::default(), last_mention };
    checker.entity(root, Entity::File, root);
    checker.mentions.into_iter().collect()
}

impl Checker<'_> {
    #[inline]
    pub fn node(&self, id: u32) -> Node<'_> {
        self.document.node(id)
    }

    /// Where a collection's children are in the document's list of them.
    #[inline]
    pub fn slots(&self, id: u32) -> std::ops::Range<usize> {
        let raw = self.document.nodes[id as usize];
        raw.first as usize..(raw.first + raw.len) as usize
    }

    pub fn is_strict(&self) -> bool {
        !self.dialect.is_simple_profile()
    }

    /// Checks the child in that slot, and puts what it was lowered to in its place. `owner` is the key above it.
    #[inline]
    fn child(&mut self, slot: usize, shape: &Shape, owner: u32) {
        let checked = self.shape(self.document.children[slot], shape, owner);
        self.document.children[slot] = checked;
    }

    fn shape(&mut self, id: u32, shape: &Shape, owner: u32) -> u32 {
        let kind = self.node(id).kind();
        match (*shape, kind) {
            // A node that an alias shares may have been here before.
            (_, Kind::Invalid | Kind::Call) | (Shape::Data, _) => id,
            (Shape::Value, _) if self.dialect.is_scarpia() => self.lower_expressions(id),
            (Shape::Value, _) => id,
            (Shape::Entity(entity), _) => self.entity(id, entity, owner),
            (
                Shape::List(_) | Shape::OneOrList(_) | Shape::Map(_) | Shape::NamedList(_) | Shape::Legacy(_),
                Kind::Null,
            ) => id,
            (Shape::Legacy(language), _) => self.lower_legacy(id, language),
            (Shape::List(entry) | Shape::OneOrList(entry), Kind::List) => {
                self.slots(id).for_each(|slot| self.child(slot, entry, owner));
                id
            }
            (Shape::OneOrList(entry), _) => self.shape(id, entry, owner),
            (Shape::List(entry), _) => self.lone_entry(id, entry, owner),
            (Shape::Map(value), Kind::Map) => self.named_values(id, value),
            (Shape::NamedList(value), Kind::List) => self.named_list(id, value, owner),
            (Shape::NamedList(value), Kind::Map) => {
                self.other_collection(id, owner, "a list", "start each entry with `- `");
                self.named_values(id, value)
            }
            (Shape::Map(value), Kind::List) if self.node(id).items().iter().all(|item| item.entries().len() == 1) => {
                self.other_collection(id, owner, "a map", "remove the `- ` before each entry");
                self.named_list(id, value, owner)
            }
            (Shape::Map(_), _) => self.wrong_shape(id, owner, "a map"),
            (Shape::NamedList(_), _) => self.wrong_shape(id, owner, "a list"),
            _ => self.leaf(id, *shape, owner),
        }
    }

    fn named_values(&mut self, id: u32, value: &Shape) -> u32 {
        for slot in self.slots(id).step_by(2) {
            let name = self.document.children[slot];
            if self.node(name).as_str().is_none_or(str::is_empty) {
                self.document.children[slot] = self.odd_name(name);
            }
            if matches!(value, Shape::Entity(Entity::InterfaceDefinition | Entity::InterfaceAssignment)) {
                // Simple Profile files name an interface after its type, and leave the type out.
                self.mention(name, Referent::Type(TypeKind::Interface));
            }
            self.child(slot + 1, value, name);
        }
        id
    }

    fn odd_name(&mut self, id: u32) -> u32 {
        let node = self.node(id);
        let is_usable = node.as_name().is_some_and(|name| !name.is_empty());
        let span = node.span();
        if node.kind() == Kind::Invalid || (is_usable && !self.is_strict()) {
            return id;
        }
        let what = if node.kind() == Kind::String { "empty" } else { node.describe() };
        let diagnostic =
            Diagnostic::new(Code::WrongShape, span, format!("a name must be a string, but this is {what}"));
        if is_usable {
            let quoted = format!("\"{}\"", node.text());
            self.diagnostics.push(diagnostic.replace("put it in quotes", quoted).safe());
            return id;
        }
        self.reject(id, diagnostic)
    }

    fn named_list(&mut self, id: u32, value: &Shape, owner: u32) -> u32 {
        for slot in self.slots(id) {
            let item = self.document.children[slot];
            let count = self.node(item).entries().len();
            self.document.children[slot] = match (self.node(item).kind(), count) {
                (Kind::Invalid, _) => item,
                (_, 1) => self.named_values(item, value),
                (_, 2..) => self.crowded_entry(item, value, owner),
                _ => self.wrong_shape(item, owner, "entries of the form `- NAME: …`"),
            };
        }
        id
    }

    /// An entry of a named list that has several keys: either its body is not indented, or dashes are missing.
    fn crowded_entry(&mut self, id: u32, value: &Shape, owner: u32) -> u32 {
        let mut entries = self.node(id).entries();
        let (Some((name, body)), Some((second, _))) = (entries.next(), entries.next()) else { return id };
        drop(entries);
        let message = format!("each entry of `{}` has one name, but this one has several", self.node(owner).text());
        if body.is_null() {
            let help = format!("indent what belongs to `{}` further than its name", name.text());
            return self.reject(id, Diagnostic::new(Code::WrongShape, second.span(), message).help(help));
        }
        let diagnostic = Diagnostic::new(Code::NonstandardShape, second.span(), message).help("start each with `- `");
        self.diagnostics.push(diagnostic.error_if(self.is_strict()));
        self.named_values(id, value)
    }

    /// A list was wanted, and this is something else.
    fn lone_entry(&mut self, id: u32, entry: &Shape, owner: u32) -> u32 {
        let node = self.node(id);
        match (node.kind(), entry) {
            _ if self.is_strict() => self.wrong_shape(id, owner, "a list"),
            (Kind::String, _) => {
                self.other_collection(id, owner, "a list", "put it in brackets");
                self.shape(id, entry, owner)
            }
            (Kind::Map, Shape::Entity(Entity::Activity | Entity::Import)) => {
                // Before 1.3 the standard itself writes a trigger's action as a map.
                if *entry != Shape::Entity(Entity::Activity) {
                    self.other_collection(id, owner, "a list", "start each entry with `- `");
                }
                let list = self.split_entries(id);
                self.slots(list).for_each(|slot| self.child(slot, entry, owner));
                list
            }
            _ => self.wrong_shape(id, owner, "a list"),
        }
    }

    /// Turns a map into a list of maps with one key each.
    fn split_entries(&mut self, id: u32) -> u32 {
        let entries: Vec<_> =
            self.node(id).entries().map(|(k, v)| ([k.id, v.id], k.range().start..v.range().end)).collect();
        let items: Vec<u32> = entries
            .into_iter()
            .map(|(pair, range)| self.document.push_collection(Kind::Map, 0, range, &pair))
            .collect();
        self.document.push_collection(Kind::List, 0, self.node(id).range(), &items)
    }

    pub fn other_collection(&mut self, id: u32, owner: u32, wanted: &str, help: &str) {
        let owner = self.node(owner);
        let found = self.node(id).describe();
        let message = format!("`{}` needs {wanted}, but this is {found}", owner.text());
        let diagnostic = Diagnostic::new(Code::NonstandardShape, owner.span(), message).help(help);
        self.diagnostics.push(diagnostic.error_if(self.is_strict()));
    }

    pub fn wrong_shape(&mut self, id: u32, owner: u32, wanted: &str) -> u32 {
        let node = self.node(id);
        let owner = self.node(owner);
        let found = if node.as_str() == Some("") { "an empty string" } else { node.describe() };
        let message = format!("`{}` needs {wanted}, but this is {found}", owner.text());
        let span = if node.is_omitted() { owner.span() } else { node.span() };
        self.reject(id, Diagnostic::new(Code::WrongShape, span, message))
    }

    /// Reports, and gives the node that stands in for the faulty one.
    pub fn reject(&mut self, id: u32, diagnostic: Diagnostic) -> u32 {
        self.diagnostics.push(diagnostic);
        self.document.push(Kind::Invalid, 0, self.node(id).range(), 0, 0)
    }

    /// Notes a name that may be that of a type, so that only the built-in and library types in use are loaded.
    #[inline]
    pub fn mention(&mut self, id: u32, referent: Referent) {
        let name = self.document.node(id).text();
        let kinds: &[TypeKind] = match &referent {
            _ if !name.contains(|c: char| c.is_ascii_uppercase() || c == '.' || c == ':')
                && !matches!(referent, Referent::Type(_)) =>
            {
                &[]
            }
            Referent::Type(kind) => std::slice::from_ref(kind),
            Referent::NodeOrGroupType => &[TypeKind::Node, TypeKind::Group],
            Referent::Capability => &[TypeKind::Capability],
            Referent::Relationship => &[TypeKind::Relationship],
            Referent::Template => &[TypeKind::Node],
            _ => &[],
        };
        for &kind in kinds {
            if (kind, name) != (self.last_mention.0, self.last_mention.1.as_str()) {
                self.last_mention.0 = kind;
                name.clone_into(&mut self.last_mention.1);
                if !self.mentions.contains(&self.last_mention) {
                    self.mentions.insert(self.last_mention.clone());
                }
            }
        }
    }
}
