//! What a requirement assignment asks for.

use super::template::Bodies;
use crate::declare::Layout;
use crate::declare::TypeId;
use crate::declare::Wanted;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use std::sync::Arc;

/// What one requirement assignment asks for, with all that its definition adds.
#[derive(Clone)]
pub struct Assignment<'a> {
    /// The requirement's position in the node's layout.
    pub requirement: u32,
    pub key: Node<'a>,
    /// `None` if it is implicit.
    pub body: Option<Node<'a>>,
    pub target: Target<'a>,
    pub node_type: Option<TypeId>,
    pub capability: Wanted<'a>,
    /// The relationship's layout, its values, and the key of its template.
    pub layout: Arc<Layout<'a>>,
    pub bodies: Bodies<'a>,
    pub template: Option<Node<'a>>,
    pub is_optional: bool,
    pub scope: Scope,
    /// In Simple Profile: how many relationships its `occurrences` ask for.
    pub occurrences: Option<u64>,
}

/// Where the other end of a relationship may be, as `directives` say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Internal,
    /// Also where there are no directives.
    InternalFirst,
    ExternalFirst,
    External,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// The resolver chooses.
    Any,
    Template {
        template: u32,
        name: Node<'a>,
        index: Option<Node<'a>>,
    },
    /// It has been reported.
    Broken,
}

impl<'a> Assignment<'a> {
    #[inline]
    pub fn field(&self, key: Key) -> Option<Node<'a>> {
        self.body?.field(key)
    }

    /// Whether the resolver chooses among all nodes, and not among the instances of a named template.
    pub fn is_searched(&self) -> bool {
        matches!(self.target, Target::Any)
    }

    /// Whether it is an error to leave it open, if it is not optional.
    pub fn must_be_met(&self) -> bool {
        !self.is_searched() || self.scope == Scope::Internal
    }

    /// Whether it looks for its target inside the service first, and so takes none from the outer node.
    pub fn is_internal(&self) -> bool {
        self.directives().next() == Some("internal")
    }

    pub fn directives(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.field(Key::Directives).into_iter().flat_map(Node::one_or_many).map(Node::text)
    }
}
