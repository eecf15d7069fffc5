//! Adds the relationships of a substituting template, and gives its mapped requirements the outer node's targets.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::{Rewrite, Visit, fold_call};
use scarpia_ir::{Builtin, Candidate, Entity, Expr, Ir, OpenReason, OpenRequirement, Ref, Relationship, Text, build};

use super::Unit;
use super::binding::{Arguments, Recipient};
use super::composition::{Composition, Endpoint};
use super::constraints::{Constraint, WantedCapability};
use super::inline::Qualifier;

/// Makes what reads through one open requirement read through another.
struct Redirect<'r> {
    from: &'r Text,
    to: &'r Text,
}

impl Rewrite for Redirect<'_> {
    fn read(&mut self, reference: &Ref) -> Option<Expr> {
        let mut reference = Some(reference).filter(|it| it.requirement.as_ref() == Some(self.from))?.clone();
        // The relationship's own values stay those of the outer one.
        if !reference.via.is_empty() {
            reference.requirement = Some(self.to.clone());
        }
        Some(Expr::Ref(Arc::new(reference)))
    }
}

/// An outer requirement that is itself open passes on what it asks for.
fn narrow(open: &mut OpenRequirement, outer: &OpenRequirement) {
    let mut filter = outer.filter.clone();
    filter.visit(&mut Redirect { from: &outer.id, to: &open.id });
    let mut filters: Vec<Expr> = filter.into_iter().chain(open.filter.take()).collect();
    open.filter = (!filters.is_empty()).then(|| fold_call(Builtin::And, None, &mut filters).unwrap_or_default());
    open.reads = open.filter.iter().flat_map(Expr::refs).cloned().collect();
    if open.reason != OpenReason::Mutable {
        open.reason = outer.reason;
    }
    open.candidates.clone_from(&outer.candidates);
    open.optional &= outer.optional;
    if open.node_type.is_none() {
        open.node_type.clone_from(&outer.node_type);
    }
}

/// By the id of an inner open requirement: the outer relationship whose target it takes.
fn pair_up<'i>(inner: &'i Ir, arguments: &'i Arguments) -> FxHashMap<&'i Text, &'i Text> {
    let templates: FxHashMap<&Text, &Text> = inner.nodes.iter().map(|node| (&node.id, &node.template)).collect();
    let mut dangling: FxHashMap<(&Text, &Text), Vec<&OpenRequirement>> = FxHashMap::default();
    for open in inner.open_requirements.iter().filter(|open| open.candidates.is_empty()) {
        dangling.entry((&open.source, &open.requirement)).or_default().push(open);
    }
    let mut pairs = FxHashMap::default();
    for ((source, requirement), mut requirements) in dangling {
        let recipient = Recipient { template: templates[source].clone(), requirement: Some(requirement.clone()) };
        let Some(outer) = arguments.relationships.get(&recipient) else { continue };
        // If there are too few targets, the optional ones go without.
        requirements.sort_by_key(|open| open.optional);
        requirements.truncate(outer.len());
        requirements.sort_by_key(|open| open.index);
        pairs.extend(requirements.into_iter().map(|open| &open.id).zip(outer));
    }
    pairs
}

impl Composition {
    pub(super) fn add_relationships(&mut self, unit: &Unit, arguments: &Arguments, qualifier: &mut Qualifier<'_>) {
        let inner = &unit.ir;
        let selected = inner.nodes.iter().filter(|node| qualifier.ids.aliases.contains_key(&node.id));
        let selected: FxHashMap<&Text, _> = selected.map(|node| (&node.id, node)).collect();
        for own in inner.relationships.iter().filter(|link| !selected.contains_key(&link.source)) {
            let mut link = qualifier.qualified(own);
            if let Some(node) = selected.get(&own.target) {
                // The node that replaces a selected one may have another name for the capability.
                let capability = own.capability.as_ref().and_then(|name| node.capabilities.get(name));
                let type_id = capability.map(|capability| qualifier.qualified(capability).type_id);
                let wanted = WantedCapability { name: None, type_id };
                link.capability = self.matching_capability(&link.target, &wanted, own.capability.as_ref());
                let target = Endpoint::of(&link);
                let mut constraint = Constraint::new(link.source.clone(), link.id.clone(), target);
                constraint.filter = unit.filters.get(&own.id).map(|filter| qualifier.qualified(filter));
                self.constraints.push(constraint);
            }
            self.ir_mut().relationships.push(link);
        }
        let pairs = pair_up(inner, arguments);
        for own in inner.open_requirements.iter().filter(|open| !selected.contains_key(&open.source)) {
            let mut open = qualifier.qualified(own);
            match pairs.get(&own.id).and_then(|outer| self.entity(outer)) {
                Some(Entity::Relationship(outer)) => self.fulfil(open, Endpoint::of(outer)),
                Some(Entity::Open(outer)) => {
                    narrow(&mut open, outer);
                    self.ir_mut().open_requirements.push(open);
                }
                _ => self.ir_mut().open_requirements.push(open),
            }
        }
    }

    /// Makes a relationship with the target of the outer one, and with its capability unless another fits better.
    fn fulfil(&mut self, mut open: OpenRequirement, outer: Endpoint) {
        let Endpoint { node: target, capability } = outer;
        let wanted = WantedCapability { name: open.capability.clone(), type_id: open.capability_type.clone() };
        let capability = self.matching_capability(&target, &wanted, capability.as_ref()).or(capability);
        let endpoint = Endpoint { node: target.clone(), capability: capability.clone() };
        let mut constraint = Constraint::new(open.source.clone(), open.id.clone(), endpoint);
        constraint.capability = wanted;
        // Run time decides on a filter that reads what can change, as it does inside one service.
        if open.reason == OpenReason::Mutable {
            constraint.node_type = open.node_type.clone();
            self.constraints.push(constraint);
            open.candidates = vec![build!(Candidate { node: target, capability })];
            self.ir_mut().open_requirements.push(open);
            return;
        }
        constraint.filter = open.filter;
        constraint.allocation = open.allocation;
        self.constraints.push(constraint);
        if let Some(wanted) = open.node_type {
            self.wanted.insert(open.id.clone(), wanted);
        }
        self.ir_mut().relationships.push(build!(Relationship {
            id: open.id,
            source: open.source,
            requirement: open.requirement,
            index: Some(open.index),
            target,
            capability,
            type_id: open.type_id,
            hosting: open.hosting,
            properties: open.properties,
            attributes: open.attributes,
            interfaces: open.interfaces,
            handlers: open.handlers,
        }));
    }
}
