//! YAML as a flat tree with spans. Aliases share their anchor's children, and merge keys are applied.
//! No other module knows the parser.
//!
//! Invariant: a map has no key twice, and the tree is no deeper than the `nesting` limit.

mod build;
mod comments;
mod edit;
mod node;
mod outline;
mod pieces;
mod scalar;
pub mod slips;
mod split;
mod syntax_error;
pub mod written;

use std::ops::Range;
use std::sync::Arc;

pub use build::{Findings, scan};
pub use edit::{insertion, key_text};
pub use node::{Call, Node, Nodes, SIMPLE_PROFILE_FUNCTIONS};
pub use scalar::{parse_float, parse_integer, plain_kind};

use crate::keynames::Key;
use crate::lower::Callee;
use crate::{Code, Diagnostic, Dialect, Limits, Lowered, SourceFile};

/// What a node is, by YAML 1.2's core schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Integer,
    Float,
    String,
    List,
    Map,
    /// A call that was lowered from an expression, a constraint or a 1.x filter. Its first child is its name.
    Call,
    /// Something that was already reported.
    Invalid,
}

pub(crate) mod flag {
    /// Written with no quotes or block indicator.
    pub const PLAIN: u8 = 1;
    /// The text is in the document's side buffer, since the source spells it differently.
    pub const DECODED: u8 = 2;
    /// A string of an expression: a leading `$` means nothing.
    pub const VERBATIM: u8 = 4;
    /// A definition in its short notation.
    pub const SHORT: u8 = 8;
    /// A collection in brackets or braces.
    pub const FLOW: u8 = 16;
    /// A number with a unit, in an expression.
    pub const QUANTITY: u8 = 32;
    /// An alias stands for it, or it has an anchor.
    pub const SHARED: u8 = 64;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Raw {
    pub start: u32,
    pub end: u32,
    /// With `len`: a scalar's text, or a collection's children. A map's children alternate between key and value.
    pub first: u32,
    pub len: u32,
    pub kind: Kind,
    pub flags: u8,
    /// Of a map key: the keyname that it was recognized as.
    pub key: Option<Key>,
    /// Of the first child of a call: what it calls, if that has no name.
    pub lowered: Option<Lowered>,
}

/// One parsed file.
pub struct Document {
    pub(crate) source: Arc<SourceFile>,
    pub(crate) nodes: Vec<Raw>,
    pub(crate) children: Vec<u32>,
    pub(crate) decoded: String,
    pub(crate) comments: Vec<Range<usize>>,
    pub(crate) root: Option<u32>,
    pub(crate) dialect: Option<Dialect>,
    has_anchors: bool,
}

impl Document {
    /// With room for `capacity` nodes.
    fn empty(source: Arc<SourceFile>, capacity: usize) -> Self {
        Self {
            source,
            nodes: Vec::with_capacity(capacity),
            children: Vec::with_capacity(capacity),
            decoded: String::new(),
            comments: Vec::new(),
            root: None,
            dialect: None,
            has_anchors: false,
        }
    }

    /// Parses plain data, such as an inputs file: nothing in it is a function call.
    pub fn parse(source: Arc<SourceFile>, limits: &Limits) -> (Self, Vec<Diagnostic>) {
        let (document, findings) = Self::parse_with_unique_keys(&source, limits);
        (document, findings.errors)
    }

    /// As [`Self::parse`], for a file of values. A tag is an error there, since `password: !abc` would lose its text.
    pub fn parse_values(source: Arc<SourceFile>, limits: &Limits) -> (Self, Vec<Diagnostic>) {
        let (document, Findings { mut errors, tags, .. }) = Self::parse_with_unique_keys(&source, limits);
        for (range, _) in tags.into_iter().filter(|(_, tag)| !matches!(tag.as_str(), "!!binary" | "!!timestamp")) {
            let diagnostic = Diagnostic::new(
                Code::UnknownTag,
                source.span(range),
                "this value has a YAML tag, which means nothing here",
            );
            errors.push(
                diagnostic
                    .help("remove the tag, or put text that starts with an exclamation mark in quotes")
                    .error_if(true),
            );
        }
        (document, errors)
    }

    fn parse_with_unique_keys(source: &Arc<SourceFile>, limits: &Limits) -> (Self, Findings) {
        let (document, mut findings) = build::build(source, source.text(), limits);
        for &(first, second) in &findings.duplicates {
            findings.errors.push(document.duplicate_key(first, second).error_if(true));
        }
        (document, findings)
    }

    /// A document that is one string: the whole of the text, as it is.
    pub fn string(source: Arc<SourceFile>) -> Self {
        let length = source.text().len();
        let mut document = Self::empty(source, 0);
        document.root = Some(document.push(Kind::String, 0, 0..length, 0, length));
        document
    }

    /// Parses `text`, which has the source's length and may mask characters of plain scalars.
    pub(crate) fn parse_masked(source: &Arc<SourceFile>, text: &str, limits: &Limits) -> (Self, Findings) {
        build::build(source, text, limits)
    }

    pub(crate) fn duplicate_key(&self, first: u32, second: u32) -> Diagnostic {
        let first = self.node(first);
        let second = self.node(second);
        Diagnostic::new(Code::DuplicateKey, second.span(), format!("`{}` is in this map twice", second.text()))
            .label("this one replaces the first")
            .related(first.span(), "first here")
            .help("remove or rename one of them")
    }

    pub fn source(&self) -> &Arc<SourceFile> {
        &self.source
    }

    /// `None` if the file is empty or cannot be parsed.
    pub fn root(&self) -> Option<Node<'_>> {
        self.root.map(|id| self.node(id))
    }

    /// The bytes of each comment, from its `#` to the end of its line, in order. A file that cannot be parsed has none.
    pub fn comments(&self) -> &[Range<usize>] {
        &self.comments
    }

    pub fn has_anchors(&self) -> bool {
        self.has_anchors
    }

    /// How many of its keys were recognized as keynames.
    pub fn keyname_count(&self) -> usize {
        self.nodes.iter().filter(|raw| raw.key.is_some_and(|key| key != Key::BareOperation)).count()
    }

    /// Whether a key that was recognized as a keyname starts at that byte.
    pub fn has_keyname_at(&self, offset: usize) -> bool {
        self.nodes
            .iter()
            .any(|raw| raw.start as usize == offset && raw.key.is_some_and(|key| key != Key::BareOperation))
    }

    /// `None` unless this is a TOSCA file of a known version.
    pub fn dialect(&self) -> Option<Dialect> {
        self.dialect
    }

    #[inline]
    pub(crate) fn node(&self, id: u32) -> Node<'_> {
        Node { document: self, id }
    }

    #[inline]
    pub(crate) fn push(&mut self, kind: Kind, flags: u8, range: Range<usize>, first: usize, len: usize) -> u32 {
        let start = range.start as u32;
        let end = range.end as u32;
        self.nodes.push(Raw {
            start,
            end,
            first: first as u32,
            len: len as u32,
            kind,
            flags,
            key: None,
            lowered: None,
        });
        self.nodes.len() as u32 - 1
    }

    /// Adds a scalar whose text is not a piece of the source.
    pub(crate) fn push_text(&mut self, kind: Kind, flags: u8, range: Range<usize>, text: &str) -> u32 {
        self.decoded.push_str(text);
        self.push(kind, flags | flag::DECODED, range, self.decoded.len() - text.len(), text.len())
    }

    #[inline]
    pub(crate) fn push_collection(&mut self, kind: Kind, flags: u8, range: Range<usize>, children: &[u32]) -> u32 {
        self.children.extend_from_slice(children);
        self.push(kind, flags, range, self.children.len() - children.len(), children.len())
    }

    pub(crate) fn push_call<'n>(
        &mut self,
        callee: impl Into<Callee<'n>>,
        name_range: Range<usize>,
        range: Range<usize>,
        args: &[u32],
    ) -> u32 {
        let name = match callee.into() {
            Callee::Named(name) => self.push_text(Kind::String, flag::VERBATIM, name_range, name),
            Callee::Lowered(lowered) => {
                let nameless = self.push(Kind::String, flag::VERBATIM, name_range, 0, 0);
                self.nodes[nameless as usize].lowered = Some(lowered);
                nameless
            }
        };
        self.push_collection(Kind::Call, 0, range, &[&[name], args].concat())
    }
}
