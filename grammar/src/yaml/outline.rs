//! Takes the file of a diagnostic, which may have asterisks over its secrets, and tells under which keys a place lies.

use std::sync::Arc;

use super::{Document, Kind, Node};
use crate::{Limits, SourceFile, VERSION_KEY, has_service, has_types};

impl Document {
    /// The structure of a TOSCA file, in which an alias is a mere word. `None` for other text, or if it does not parse.
    pub fn outline(source: &Arc<SourceFile>) -> Option<Self> {
        let text = source.text();
        if !(text.contains(VERSION_KEY) || has_service(text) || has_types(text)) {
            return None;
        }
        // A masked secret would be read as an alias, and its further lines as keys in the first column.
        let mut unmasked = String::with_capacity(text.len());
        for line in text.split_inclusive(['\r', '\n']) {
            let rest = line.trim_start_matches('*');
            unmasked.extend(std::iter::repeat_n(' ', line.len() - rest.len()));
            unmasked.push_str(&rest.replace('*', "x"));
        }
        let (document, _) = Self::parse_masked(source, &unmasked, &Limits::default());
        document.root.is_some().then_some(document)
    }

    /// The keys that lead to a byte offset, from the top. A position in a list is no part of it.
    pub fn keys_to(&self, offset: usize) -> Vec<&str> {
        let mut keys = Vec::new();
        let mut next = self.root();
        while let Some(node) = next {
            let Some(position) = last_child_at(node, offset) else { break };
            let children = node.children();
            if node.kind() == Kind::Map {
                keys.extend(children.get(position - position % 2).map(Node::text));
            }
            next = children.get(position);
        }
        keys
    }
}

/// The position of the last child that starts at or before the offset.
fn last_child_at(node: Node<'_>, offset: usize) -> Option<usize> {
    let document = node.document;
    node.children().ids.partition_point(|id| document.node(*id).range().start <= offset).checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_named_by_its_keys_also_beside_a_masked_secret() {
        let text = "node_types:\n  a: *****\n********\n  b:\n  - x\n  - { c: here, d: *e }\n";
        let document = Document::outline(&SourceFile::new("", text)).unwrap();
        assert_eq!(document.keys_to(text.find("here").unwrap()), ["node_types", "b", "c"]);
        assert_eq!(document.keys_to(text.find("b:").unwrap()), ["node_types", "b"]);
        assert!(Document::outline(&SourceFile::new("", "password: hunter2\n")).is_none());
    }
}
