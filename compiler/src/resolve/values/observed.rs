//! What the checker sees on its way through the entry file, when an editor asks for it.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_grammar::Code;
use scarpia_grammar::yaml::{Document, Node};

use crate::declare::Schema;
use crate::report::MARK;
use crate::resolve::instances::{Cursor, Typed};

#[derive(Clone, Default)]
pub struct Observations<'a> {
    document: Option<&'a Document>,
    pub values: FxHashMap<Node<'a>, Observed<'a>>,
    /// Where a path was when it came to the mark, and what it looked for there.
    pub reached: Option<(Cursor<'a>, Code)>,
}

#[derive(Clone)]
pub struct Observed<'a> {
    pub expected: Arc<Schema<'a>>,
    pub typed: Typed<'a>,
    /// Whether another instance has another value.
    pub varies: bool,
}

impl<'a> Observations<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self { document: Some(document), ..Self::default() }
    }

    #[cold]
    pub fn value(&mut self, node: Node<'a>, expected: &Arc<Schema<'a>>, typed: &Typed<'a>) {
        if !self.document.is_some_and(|document| std::ptr::eq(document, node.document())) {
            return;
        }
        match self.values.entry(node) {
            Entry::Vacant(entry) => {
                entry.insert(Observed { expected: expected.clone(), typed: typed.clone(), varies: false });
            }
            Entry::Occupied(entry) => {
                let first = entry.into_mut();
                first.varies |= first.typed.expr != typed.expr;
                first.typed.traits.join(typed.traits);
            }
        }
    }

    /// An instance knows more than its type did, so the latest one counts.
    pub fn missing_member(&mut self, code: Code, name: Node<'a>, cursor: &Cursor<'a>) {
        if name.text() == MARK {
            self.reached = Some((cursor.clone(), code));
        }
    }
}
