//! The cursor in YAML that is not TOSCA: takes a half-typed text, and returns a tree with the mark in place of the word.

use std::ops::Range;

use scarpia_grammar::Dialect;
use scarpia_grammar::yaml::{Document, Node};

use super::draft::Word;

pub struct Cursor {
    /// The word that a completion replaces.
    pub range: Range<usize>,
    pub document: Document,
    /// An offset inside the mark.
    pub offset: usize,
    /// Whether the word is a key with no colon yet.
    pub needs_colon: bool,
    /// Whether a string's own quotes are around the word.
    pub is_quoted: bool,
    /// The map that has the word as a key, by its other keys.
    pub siblings: Vec<String>,
}

fn map_with_key_at(node: Node<'_>, offset: usize) -> Option<Node<'_>> {
    if node.entries().any(|(key, _)| key.range().contains(&offset)) {
        return Some(node);
    }
    let mut children = node.entries().map(|(_, value)| value).chain(node.items().iter());
    map_with_key_at(children.find(|child| child.range().contains(&offset))?, offset)
}

impl Cursor {
    /// `None` in a comment. Expressions are read as in the latest dialect.
    pub fn at(text: &str, offset: usize) -> Option<Self> {
        let word = Word::at(text, text.floor_char_boundary(offset), Dialect::ALL.into_iter().max())?;
        let marked = word.mark()?;
        let map = marked.draft.document.root().and_then(|root| map_with_key_at(root, marked.offset));
        let siblings = map.into_iter().flat_map(Node::entries).map(|(key, _)| key.text().to_owned()).collect();
        Some(Self {
            needs_colon: map.is_some() && !word.has_colon() && !word.is_quoted(),
            is_quoted: word.is_quoted(),
            siblings,
            range: word.range,
            offset: marked.offset,
            document: marked.draft.document,
        })
    }
}
