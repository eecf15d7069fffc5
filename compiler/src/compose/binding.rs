//! Works out what an outer node gives to its substituting template: input values, and the targets of requirements.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::{fold_call, gives_list};
use scarpia_ir::{Builtin, Expr, Ir, Mutability, Node, Ref, Slot, Text};

use super::composition::Composition;
use crate::binding::{Binding, Given};

/// All that the outer node passes to its substituting template.
#[derive(Default)]
pub struct Arguments {
    pub binding: Binding,
    /// The inputs that only run time knows, in the terms of the outer service.
    pub live: FxHashMap<Text, Expr>,
    /// The ids of the outer relationships whose targets each takes.
    pub relationships: BTreeMap<Recipient, Vec<Text>>,
}

/// What in the substituting template takes the targets of an outer requirement.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipient {
    pub template: Text,
    /// `None` for a selected node, which the target replaces.
    pub requirement: Option<Text>,
}

/// A value on its way from one service to another.
#[derive(Clone, Default)]
pub struct MappedValue {
    pub expr: Expr,
    pub is_mutable: bool,
    pub is_sensitive: bool,
}

impl From<&Slot> for MappedValue {
    fn from(slot: &Slot) -> Self {
        let expr = slot.value.clone().map(Expr::Literal).or_else(|| slot.expr.clone()).unwrap_or_default();
        let is_mutable = slot.expr.is_some() && slot.mutability == Some(Mutability::Mutable);
        Self { expr, is_mutable, is_sensitive: slot.sensitive }
    }
}

impl MappedValue {
    /// Unset leaves the slot as it is.
    pub fn store(self, slot: &mut Slot) {
        match self.expr {
            Expr::Literal(value) if value.is_null() => return,
            Expr::Literal(value) => {
                slot.value = Some(value);
                slot.expr = None;
            }
            expr => {
                slot.value = None;
                slot.expr = Some(expr);
            }
        }
        slot.sensitive |= self.is_sensitive;
    }
}

impl Composition {
    /// The slots that a reference with no entity names, starting at the outer node.
    pub fn outer_slots(&self, node: &Node, outer: &Ref) -> Vec<Ref> {
        let mut reference = outer.clone();
        reference.entity = Some(node.id.clone());
        self.shorten(&reference).into_iter().map(|it| it.reference).collect()
    }

    pub fn outer_value(&self, node: &Node, outer: &Ref) -> MappedValue {
        let mut whole = MappedValue::default();
        let parts = self.outer_slots(node, outer).into_iter().map(|reference| {
            let part = match self.slot(&reference) {
                Some(found) if found.is_property => MappedValue::from(found.slot),
                None if reference.via.is_empty() => MappedValue::default(),
                _ => MappedValue { expr: Expr::Ref(Arc::new(reference)), is_mutable: true, is_sensitive: false },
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
pub fn arguments(composition: &Composition, node: &Node, inner: &Ir) -> Arguments {
    let mut arguments = Arguments::default();
    let Some(substitution) = &inner.substitution else { return arguments };
    for mapping in &substitution.properties {
        let Some(name) = &mapping.parameter else { continue };
        let MappedValue { expr, is_mutable, is_sensitive } = composition.outer_value(node, &mapping.outer);
        let input = &inner.inputs[name.as_str()];
        let given = match expr {
            // An unset property leaves the input its default, or else open if it is required.
            Expr::Literal(value) if value.is_null() && (input.required || input.default.is_some()) => continue,
            Expr::Literal(value) => Given::Value(value),
            expr => {
                arguments.live.insert(name.clone(), expr);
                Given::Live { is_mutable, is_sensitive }
            }
        };
        arguments.binding.inputs.insert(name.clone(), given);
    }
    // Several mappings of one requirement share out its relationships, in order.
    let mut left: FxHashMap<&Text, Vec<Text>> = FxHashMap::default();
    for mapping in &substitution.requirements {
        let left = left
            .entry(&mapping.requirement)
            .or_insert_with(|| composition.relationships_of(&node.id, &mapping.requirement));
        let count = mapping.count.map_or(left.len(), |count| left.len().min(count as usize));
        let taken: Vec<Text> = left.drain(..count).collect();
        for target in &mapping.targets {
            let recipient = Recipient { template: target.template.clone(), requirement: target.name.clone() };
            arguments.relationships.entry(recipient).or_default().extend(taken.clone());
        }
    }
    for (Recipient { template, requirement }, relationships) in &arguments.relationships {
        if let Some(requirement) = requirement {
            arguments.binding.targets.insert((template.clone(), requirement.clone()), relationships.len());
        }
    }
    arguments
}
