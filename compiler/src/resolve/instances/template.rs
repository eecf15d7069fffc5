//! A node or relationship template, with the definitions that give it values.

use std::sync::Arc;

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir::{Builtin, Expr, Operand};

use super::Typed;
use crate::declare::Layout;
use crate::plain::{protection, stated};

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
    /// Present if its instances come and go.
    pub scaling: Option<Scaling<'a>>,
    /// Whether its first directive is `select`.
    pub is_selected: bool,
    /// Whether a later directive makes the node from this template, if none can be selected.
    pub has_fallback: bool,
    /// Its requirement assignments, as positions in `Graph::assignments`, ordered by requirement.
    pub assignments: std::ops::Range<u32>,
    pub instances: Instances,
}

/// How a template's count follows run time. It has every instance up to its upper bound.
#[derive(Clone)]
pub struct Scaling<'a> {
    /// So many instances always exist.
    pub fewest: u32,
    /// `None` while it is being computed.
    pub count: Option<Typed<'a>>,
}

impl Scaling<'_> {
    /// The condition under which the instance of that index exists, unless it always does.
    pub fn exists(&self, index: u32) -> Option<Expr> {
        let count = self.count.as_ref().filter(|_| index >= self.fewest)?;
        let args = vec![count.expr.clone(), Expr::Literal(i64::from(index).into())];
        Some(Expr::call(Builtin::GreaterThan, Some(Operand::Integer), args))
    }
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

    pub fn is_protected(&self) -> bool {
        self.bodies.iter().find_map(protection).unwrap_or(self.layout.is_protected)
    }

    /// The name that it had before. A copy does not take that over.
    pub fn moved_from(&self) -> Option<Node<'a>> {
        stated(self.bodies.iter().next()?, Key::MovedFrom, "scarpia.moved_from")
    }

    pub fn instance_count(&self) -> usize {
        if let Instances::Made(range) = &self.instances { range.len() } else { 0 }
    }
}
