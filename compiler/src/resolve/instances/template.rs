//! A node or relationship template, with the definitions that give it values.

use crate::declare::Layout;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use std::sync::Arc;

/// The definitions that give an entity its values, the one that wins first: its own, then what it copies or names.
#[derive(Clone, Copy, Default)]
pub struct Bodies<'a>([Option<Node<'a>>; 3]);

impl<'a> Bodies<'a> {
    pub fn over(self, body: Node<'a>) -> Self {
        Self([Some(body), self.0[0], self.0[1]])
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        self.0.into_iter().flatten()
    }

    #[inline]
    pub fn field(self, key: Key) -> Option<Node<'a>> {
        self.iter().find_map(|body| body.field(key))
    }
}

#[derive(Clone)]
pub struct Template<'a> {
    pub key: Node<'a>,
    pub bodies: Bodies<'a>,
    pub layout: Arc<Layout<'a>>,
    pub count: Option<Node<'a>>,
    /// Whether only an input can settle its count. One instance then stands for all.
    pub has_open_count: bool,
    /// Whether its first directive is `select`.
    pub is_selected: bool,
    /// Whether a later directive makes the node from this template, if none can be selected.
    pub has_fallback: bool,
    /// Its requirement assignments, as positions in `Graph::assignments`, ordered by requirement.
    pub assignments: std::ops::Range<u32>,
    pub instances: Instances,
}

#[derive(Clone)]
pub enum Instances {
    Pending,
    Busy,
    Made(std::ops::Range<u32>),
}

/// The directive of TOSCA 2.0 that a word stands for.
pub fn directive(word: Node<'_>) -> Option<&'static str> {
    match word.text() {
        "create" => Some("create"),
        "select" | "selectable" => Some("select"),
        "substitute" | "substitutable" => Some("substitute"),
        _ => None,
    }
}

impl<'a> Template<'a> {
    pub fn directives(&self) -> Vec<&'static str> {
        let written = self.bodies.field(Key::Directives).into_iter().flat_map(Node::one_or_many).filter_map(directive);
        let all: Vec<&str> = written.collect();
        if all.is_empty() && self.is_selected { vec!["select"] } else { all }
    }

    pub fn instance_count(&self) -> usize {
        if let Instances::Made(range) = &self.instances { range.len() } else { 0 }
    }
}
