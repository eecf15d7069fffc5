//! Works out what an outer node gives to its substituting template: input values, and the targets of requirements.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::fold_call;
use scarpia_ir::{Builtin, Expr, Ir, Mutability, Node, Ref, Slot, Text};

use super::graph::Graph;
use crate::binding::{Binding, Given};
use crate::resolve::gives_list;

/// All that the outer node hands over.
#[derive(Default)]
pub struct Handover {
    pub binding: Binding,
    /// The inputs that only run time knows, in the terms of the outer service.
    pub live: FxHashMap<Text, Expr>,
    /// By inner template and requirement, the outer relationships whose targets it takes. A selected node has no requirement.
    pub links: BTreeMap<(Text, Option<Text>), Vec<Text>>,
}

/// A value on its way from one service to another.
#[derive(Clone, Default)]
pub struct Carried {
    pub expr: Expr,
    pub is_mutable: bool,
    pub is_sensitive: bool,
}

impl From<&Slot> for Carried {
    fn from(slot: &Slot) -> Self {
        let expr = slot.value.clone().map(Expr::Literal).or_else(|| slot.expr.clone()).unwrap_or_default();
        let is_mutable = slot.expr.is_some() && slot.mutability == Some(Mutability::Mutable);
        Self { expr, is_mutable, is_sensitive: slot.sensitive }
    }
}

impl Carried {
    /// Unset leaves the slot as it is.
    pub fn store(self, slot: &mut Slot) {
        (slot.value, slot.expr) = match self.expr {
            Expr::Literal(value) if value.is_null() => return,
            Expr::Literal(value) => (Some(value), None),
            expr => (None, Some(expr)),
        };
        slot.sensitive |= self.is_sensitive;
    }
}

impl Graph {
    /// The slots that a reference with no entity names, starting at the outer node.
    pub fn outer_slots(&self, node: &Node, outer: &Ref) -> Vec<Ref> {
        let mut reference = outer.clone();
        reference.entity = Some(node.id.clone());
        self.follow(&reference).0
    }

    pub fn outer_value(&self, node: &Node, outer: &Ref) -> Carried {
        let mut whole = Carried::default();
        let parts = self.outer_slots(node, outer).into_iter().map(|reference| {
            let part = match self.slot(&reference) {
                Some((slot, true)) => Carried::from(slot),
                None if reference.via.is_empty() => Carried::default(),
                _ => Carried { expr: Expr::Ref(Arc::new(reference)), is_mutable: true, is_sensitive: false },
            };
            whole.is_mutable |= part.is_mutable;
            whole.is_sensitive |= part.is_sensitive;
            part.expr
        });
        let mut parts: Vec<Expr> = parts.collect();
        whole.expr = if gives_list(outer) {
            parts.retain(|part| *part != Expr::default());
            fold_call(Builtin::List, None, &mut parts).unwrap_or_default()
        } else {
            parts.pop().unwrap_or_default()
        };
        whole
    }
}

/// `inner` is the substituting template, compiled by itself.
pub fn give(graph: &Graph, node: &Node, inner: &Ir) -> Handover {
    let mut handover = Handover::default();
    let Some(substitution) = &inner.substitution else { return handover };
    for mapping in &substitution.properties {
        let Some(name) = &mapping.parameter else { continue };
        let (Carried { expr, is_mutable, is_sensitive }, input) =
            (graph.outer_value(node, &mapping.outer), &inner.inputs[name.as_str()]);
        let given = match expr {
            // An unset property leaves the input its default, or else open if it is required.
            Expr::Literal(value) if value.is_null() && (input.required || input.default.is_some()) => continue,
            Expr::Literal(value) => Given::Value(value),
            expr => {
                handover.live.insert(name.clone(), expr);
                Given::Live { is_mutable, is_sensitive }
            }
        };
        handover.binding.inputs.insert(name.clone(), given);
    }
    let mut left: FxHashMap<&Text, Vec<Text>> = FxHashMap::default();
    for mapping in &substitution.requirements {
        let left = left.entry(&mapping.requirement).or_insert_with(|| graph.links_of(&node.id, &mapping.requirement));
        let count = mapping.count.map_or(left.len(), |count| left.len().min(count as usize));
        let taken: Vec<Text> = left.drain(..count).collect();
        for target in &mapping.targets {
            handover.links.entry((target.template.clone(), target.name.clone())).or_default().extend(taken.clone());
        }
    }
    let counts = handover
        .links
        .iter()
        .filter_map(|((template, name), links)| Some(((template.clone(), name.clone()?), links.len())));
    handover.binding.targets = counts.collect();
    handover
}
