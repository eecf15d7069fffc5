//! What the checker sees on its way through the entry file, when an editor asks for it, or through all files.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_grammar::Code;
use scarpia_grammar::yaml::{Document, Node};

use super::Evaluator;
use super::comprehension::Binding;
use super::context::Context;
use crate::Options;
use crate::declare::{Layout, Schema, TypeId};
use crate::report::MARK;
use crate::resolve::instances::{Cursor, TargetPart, Typed};

#[derive(Clone, Default)]
pub struct Observations<'a> {
    /// `None` stands for all.
    document: Option<&'a Document>,
    pub values: FxHashMap<Node<'a>, Observed<'a>>,
    /// The type that each call gives, before it is fitted to its place.
    pub results: FxHashMap<Node<'a>, TypeId>,
    /// By a name in a Simple Profile path: each different way in which the path has come to it.
    pub implied: FxHashMap<Node<'a>, Vec<Implied<'a>>>,
    /// Where a path was when it came to the mark, and what it looked for there.
    pub reached: Option<(Cursor<'a>, Code)>,
    /// By the name after the `for`.
    pub variables: FxHashMap<Node<'a>, Variable<'a>>,
}

/// Steps that a Simple Profile path takes without naming them.
#[derive(Clone, PartialEq)]
pub struct Implied<'a> {
    /// What TOSCA 2.0 writes in the place of the name. Empty if it has no way to say it.
    pub words: Vec<&'a str>,
    /// Whether the path started at an instance, which knows more than a type does.
    pub is_of_instance: bool,
}

/// What the variable of a comprehension has stood for.
#[derive(Clone, Default)]
pub struct Variable<'a> {
    /// Over a list of values: the type of an entry.
    pub schema: Option<Arc<Schema<'a>>>,
    /// Over instances or targets: each type that one of them has.
    pub entity_types: Vec<TypeId>,
    /// Over a requirement: what leads to the target.
    pub relationship: Option<Arc<Layout<'a>>>,
}

#[derive(Clone)]
pub struct Observed<'a> {
    pub expected: Arc<Schema<'a>>,
    pub typed: Typed<'a>,
    /// Whether another instance has another value.
    pub varies: bool,
}

impl<'a> Observations<'a> {
    pub fn of(entry: &'a Document, options: &Options) -> Self {
        Self { document: Some(entry).filter(|_| !options.observes_all_files), ..Self::default() }
    }

    #[cold]
    pub fn value(&mut self, node: Node<'a>, expected: &Arc<Schema<'a>>, typed: &Typed<'a>) {
        if self.document.is_some_and(|document| !std::ptr::eq(document, node.document())) {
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

impl<'a> Evaluator<'a> {
    /// Notes that TOSCA 2.0 has these words where a path has that name.
    pub(super) fn observe_steps(&mut self, name: Node<'a>, words: &[&'a str], cx: Context<'_, 'a>) {
        let Some(observed) = &mut self.observed else { return };
        let implied = Implied { words: words.to_vec(), is_of_instance: !matches!(cx.this, Cursor::Sketch(_)) };
        let known = observed.implied.entry(name).or_default();
        if !known.contains(&implied) {
            known.push(implied);
        }
    }

    pub(super) fn observe_variable(&mut self, name: Node<'a>, binding: &Binding<'a>) {
        let Some(observed) = &mut self.observed else { return };
        let variable = observed.variables.entry(name).or_default();
        let entity = match binding {
            Binding::Value(item) => {
                variable.schema.get_or_insert_with(|| item.schema.clone());
                return;
            }
            Binding::Entity(link) if self.graph.is_link(link) => {
                variable.relationship = self.graph.layout_at(link);
                self.graph.target_of(link, TargetPart::Node)
            }
            Binding::Entity(entity) => entity.clone(),
        };
        let type_id = self.graph.layout_at(&entity).and_then(|layout| layout.type_id);
        let new = type_id.filter(|id| !variable.entity_types.contains(id));
        variable.entity_types.extend(new);
    }
}
