//! A view of one node. Every accessor is quiet about a node of the wrong kind: the shape check reported it.

use std::ops::Range;

use super::{Document, Kind, Raw, flag};
use crate::keynames::Key;
use crate::{Dialect, Lowered, Span};

/// The functions of Simple Profile, which have no `$`.
pub const SIMPLE_PROFILE_FUNCTIONS: [&str; 9] = [
    "get_input",
    "get_property",
    "get_attribute",
    "get_operation_output",
    "get_nodes_of_type",
    "get_artifact",
    "concat",
    "join",
    "token",
];

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) document: &'a Document,
    pub(crate) id: u32,
}

/// Some nodes of one document, in order.
#[derive(Clone, Copy)]
pub struct Nodes<'a> {
    document: &'a Document,
    pub(super) ids: &'a [u32],
}

/// A function call, however it was written.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub node: Node<'a>,
    /// Without `$` and without the suffix that keeps map keys distinct. Empty for a [`Lowered`] call.
    pub name: &'a str,
    pub name_node: Node<'a>,
    pub args: Nodes<'a>,
}

impl Call<'_> {
    /// What it calls, unless that is a function with a name.
    #[inline]
    pub fn lowered(self) -> Option<Lowered> {
        self.name_node.raw().lowered
    }

    #[inline]
    pub fn is(self, lowered: Lowered) -> bool {
        self.lowered() == Some(lowered)
    }

    /// Whether it is `and`, in any dialect.
    pub fn is_conjunction(self) -> bool {
        self.name == "and" || self.is(Lowered::AllOf)
    }

    /// Whether it is a path, or a function that reads a property or an attribute.
    pub fn reads_member(self) -> bool {
        matches!(self.name, "get_property" | "get_attribute")
            || matches!(self.lowered(), Some(Lowered::Path | Lowered::Candidate))
    }

    /// Whether it is `valid_values` or `in`, which both look for their first argument in their second.
    pub fn is_membership(self) -> bool {
        self.name == "valid_values" || self.is(Lowered::In)
    }
}

impl<'a> Node<'a> {
    #[inline]
    fn raw(self) -> &'a Raw {
        &self.document.nodes[self.id as usize]
    }

    #[inline]
    fn has(self, flag: u8) -> bool {
        self.raw().flags & flag != 0
    }

    #[inline]
    pub fn document(self) -> &'a Document {
        self.document
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.raw().kind
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self.kind() == Kind::Null
    }

    /// Whether a key has nothing after its colon.
    pub fn is_omitted(self) -> bool {
        self.is_null() && self.raw().len == 0
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        matches!(self.kind(), Kind::Null | Kind::Bool | Kind::Integer | Kind::Float | Kind::String)
    }

    /// Whether it has no quotes or block indicator.
    pub fn is_plain(self) -> bool {
        self.has(flag::PLAIN)
    }

    /// Whether it is a collection in brackets or braces.
    pub fn is_flow(self) -> bool {
        self.has(flag::FLOW)
    }

    /// Whether it is a definition in its short notation.
    #[inline]
    pub fn is_short(self) -> bool {
        self.has(flag::SHORT)
    }

    /// Whether it is a number with a unit, in an expression.
    pub fn is_quantity(self) -> bool {
        self.has(flag::QUANTITY)
    }

    /// Whether it is an alias or has an anchor.
    pub fn is_shared(self) -> bool {
        self.has(flag::SHARED)
    }

    /// The dialect of its file. Plain data has none.
    #[inline]
    pub fn dialect(self) -> Option<Dialect> {
        self.document.dialect
    }

    #[inline]
    pub fn is_simple_profile(self) -> bool {
        self.dialect().is_some_and(Dialect::is_simple_profile)
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.raw().start as usize..self.raw().end as usize
    }

    pub fn span(self) -> Span {
        self.document.source.span(self.range())
    }

    /// A scalar's text, with escapes and folding undone. Empty for anything else.
    #[inline]
    pub fn text(self) -> &'a str {
        let raw = self.raw();
        if !self.is_scalar() {
            return "";
        }
        let buffer = if self.has(flag::DECODED) { &self.document.decoded } else { self.document.source.text() };
        &buffer[raw.first as usize..(raw.first + raw.len) as usize]
    }

    #[inline]
    pub fn plain_text(self) -> Option<&'a str> {
        self.is_plain().then(|| self.text())
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        (self.kind() == Kind::String).then(|| self.text())
    }

    /// The text of any scalar but null.
    #[inline]
    pub fn as_name(self) -> Option<&'a str> {
        (self.is_scalar() && !self.is_null()).then(|| self.text())
    }

    /// Also takes the spellings that the shape check tolerates.
    pub fn as_bool(self) -> Option<bool> {
        let is_any = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(self.text()));
        if is_any(["true", "yes", "on"]) { Some(true) } else { is_any(["false", "no", "off"]).then_some(false) }
    }

    pub fn as_integer(self) -> Option<i64> {
        if self.kind() == Kind::Integer { super::parse_integer(self.text()) } else { None }
    }

    /// Whether a leading `$` in this string starts a call or an escape.
    #[inline]
    fn reads_dollars(self) -> bool {
        !self.has(flag::VERBATIM) && self.dialect().is_some_and(|dialect| !dialect.is_simple_profile())
    }

    /// A scalar's text where a value is expected: `$$` at the start stands for `$`.
    #[inline]
    pub fn value_text(self) -> &'a str {
        let text = self.text();
        if text.starts_with("$$") && self.reads_dollars() { &text[1..] } else { text }
    }

    /// The name of the function that this string calls, as a value or as a key.
    #[inline]
    pub fn function_name(self) -> Option<&'a str> {
        let name = self.as_str()?.strip_prefix('$').filter(|name| !name.starts_with('$') && self.reads_dollars())?;
        name.split('$').next()
    }

    #[inline]
    pub(crate) fn children(self) -> Nodes<'a> {
        let raw = self.raw();
        let ids = match raw.kind {
            Kind::List | Kind::Map | Kind::Call => &self.document.children[raw.first as usize..][..raw.len as usize],
            _ => &[],
        };
        Nodes { document: self.document, ids }
    }

    #[inline]
    fn children_if(self, kind: Kind) -> Nodes<'a> {
        if self.kind() == kind { self.children() } else { Nodes { document: self.document, ids: &[] } }
    }

    /// A list's entries.
    #[inline]
    pub fn items(self) -> Nodes<'a> {
        self.children_if(Kind::List)
    }

    /// A list's entries, or else the node itself, unless it is null.
    pub fn one_or_many(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.items().iter().chain((!matches!(self.kind(), Kind::List | Kind::Null)).then_some(self))
    }

    /// A map's keys and values.
    #[inline]
    pub fn entries(self) -> impl ExactSizeIterator<Item = (Node<'a>, Node<'a>)> + Clone {
        let document = self.document;
        self.children_if(Kind::Map).ids.chunks_exact(2).map(|pair| (document.node(pair[0]), document.node(pair[1])))
    }

    /// The entries of a list of one-key maps, or of a map.
    #[inline]
    pub fn named_items(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> + Clone {
        self.items().iter().flat_map(Node::entries).chain(self.entries())
    }

    /// The value under a key of that text.
    pub fn get(self, name: &str) -> Option<Node<'a>> {
        self.entries().find(|(key, _)| key.text() == name).map(|(_, value)| value)
    }

    /// The keyname that this map key was recognized as.
    #[inline]
    pub fn key(self) -> Option<Key> {
        self.raw().key
    }

    /// The key and the value of a keyname, even if the value is null.
    #[inline]
    pub fn entry(self, wanted: Key) -> Option<(Node<'a>, Node<'a>)> {
        if self.is_short() { None } else { self.entries().find(|(key, _)| key.key() == Some(wanted)) }
    }

    /// The value of a keyname, unless it is null or was reported as wrong.
    #[inline]
    pub fn field(self, wanted: Key) -> Option<Node<'a>> {
        self.entry(wanted).map(|(_, value)| value).filter(|value| !matches!(value.kind(), Kind::Null | Kind::Invalid))
    }

    /// The value of the keyname that the short notation of this definition stands for.
    #[inline]
    pub fn field_or_short(self, wanted: Key) -> Option<Node<'a>> {
        if self.is_short() { Some(self).filter(|node| node.kind() != Kind::Invalid) } else { self.field(wanted) }
    }

    /// The text of a keyname's value.
    pub fn field_text(self, wanted: Key) -> Option<&'a str> {
        self.field(wanted)?.as_name()
    }

    /// The named definitions under a keyname, whether they form a map or a list.
    #[inline]
    pub fn section(self, wanted: Key) -> impl Iterator<Item = (Node<'a>, Node<'a>)> + Clone {
        self.field(wanted).into_iter().flat_map(Node::named_items)
    }

    /// The entries of the list under a keyname, or its one value.
    pub fn list(self, wanted: Key) -> impl Iterator<Item = Node<'a>> + Clone {
        self.field(wanted).into_iter().flat_map(Node::one_or_many)
    }

    /// The call that this value is, if it is one.
    #[inline]
    pub fn call(self) -> Option<Call<'a>> {
        let children = self.children();
        let (name, name_node, args) = match (self.kind(), children.ids) {
            (Kind::String, _) => (self.function_name()?, self, children),
            (Kind::Call, _) => (children.get(0)?.text(), children.get(0)?, children.skip(1)),
            (Kind::Map, &[key, value]) => {
                let key = self.document.node(key);
                let value = self.document.node(value);
                let name =
                    if self.is_simple_profile() { simple_profile_function(key, value) } else { key.function_name() };
                let is_list = matches!(value.kind(), Kind::List) || value.is_omitted();
                (name?, key, if is_list { value.items() } else { children.skip(1) })
            }
            _ => return None,
        };
        Some(Call { node: self, name, name_node, args })
    }

    /// The call that this map would be in Simple Profile, where a function has no `$`.
    pub fn call_without_dollar(self) -> Option<Call<'a>> {
        let children = self.children_if(Kind::Map);
        let [key, value] = children.exactly()?;
        let name = simple_profile_function(key, value)?;
        let args = if value.kind() == Kind::List { value.items() } else { children.skip(1) };
        Some(Call { node: self, name, name_node: key, args })
    }

    /// Whether it is written inside the other node.
    pub fn is_inside(self, outer: Node<'a>) -> bool {
        std::ptr::eq(self.document, outer.document) && outer.range().contains(&self.range().start)
    }

    /// What it is, as a message says it.
    pub fn describe(self) -> &'static str {
        match self.kind() {
            Kind::Null if self.is_omitted() => "empty",
            Kind::Null => "null",
            Kind::Bool => "a boolean",
            Kind::Integer => "an integer",
            Kind::Float => "a float",
            Kind::String => "a string",
            Kind::List => "a list",
            Kind::Map => "a map",
            Kind::Call | Kind::Invalid => "an expression",
        }
    }
}

/// `token`, `join` and `concat` are also names of fields, so they are calls only with a list.
fn simple_profile_function<'a>(key: Node<'a>, value: Node<'a>) -> Option<&'a str> {
    let name = key.text();
    (SIMPLE_PROFILE_FUNCTIONS.contains(&name) && (name.starts_with("get_") || value.kind() == Kind::List))
        .then_some(name)
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.document, other.document)
    }
}

impl Eq for Node<'_> {}

impl std::hash::Hash for Node<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.document), self.id).hash(state);
    }
}

impl<'a> Nodes<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.ids.is_empty()
    }

    #[inline]
    pub fn get(self, at: usize) -> Option<Node<'a>> {
        self.ids.get(at).map(|&id| self.document.node(id))
    }

    /// All but the first `count`.
    #[inline]
    pub fn skip(self, count: usize) -> Self {
        Self { ids: &self.ids[count.min(self.len())..], ..self }
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator + Clone {
        self.ids.iter().map(move |&id| self.document.node(id))
    }

    /// The nodes, if there are exactly that many.
    pub fn exactly<const N: usize>(self) -> Option<[Node<'a>; N]> {
        Some(<[u32; N]>::try_from(self.ids).ok()?.map(|id| self.document.node(id)))
    }
}
