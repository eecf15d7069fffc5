//! Adds the relationships of a substituting template, and gives its mapped requirements the outer node's targets.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::fold_call;
use scarpia_ir::{Builtin, Candidate, Expr, Ir, OpenReason, OpenRequirement, Ref, Relationship, Text, build};

use super::Unit;
use super::binding::Handover;
use super::demands::{Demand, WantedCapability};
use super::graft::Adoption;
use super::graph::{Entity, Graph};
use super::walk::{Rewrite, Walk};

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
    filter.walk(&mut Redirect { from: &outer.id, to: &open.id });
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
fn pair_up<'i>(inner: &'i Ir, handover: &'i Handover) -> FxHashMap<&'i Text, &'i Text> {
    let templates: FxHashMap<&Text, &Text> = inner.nodes.iter().map(|node| (&node.id, &node.template)).collect();
    let mut dangling: FxHashMap<(&Text, &Text), Vec<&OpenRequirement>> = FxHashMap::default();
    for open in inner.open_requirements.iter().filter(|open| open.candidates.is_empty()) {
        dangling.entry((&open.source, &open.requirement)).or_default().push(open);
    }
    let mut pairs = FxHashMap::default();
    for ((source, requirement), mut takers) in dangling {
        let Some(links) = handover.links.get(&(templates[source].clone(), Some(requirement.clone()))) else { continue };
        // If there are too few targets, the optional ones go without.
        takers.sort_by_key(|open| open.optional);
        takers.truncate(links.len());
        takers.sort_by_key(|open| open.index);
        pairs.extend(takers.into_iter().map(|open| &open.id).zip(links));
    }
    pairs
}

impl Graph {
    pub(super) fn add_links(&mut self, unit: &Unit, handover: &Handover, adoption: &mut Adoption<'_>) {
        let inner = &unit.ir;
        let selected = inner.nodes.iter().filter(|node| adoption.aliases.contains_key(&node.id));
        let selected: FxHashMap<&Text, _> = selected.map(|node| (&node.id, node)).collect();
        for own in inner.relationships.iter().filter(|link| !selected.contains_key(&link.source)) {
            let mut link = adoption.adopted(own);
            if let Some(node) = selected.get(&own.target) {
                // The node that replaces a selected one may have another name for the capability.
                let capability = own.capability.as_ref().and_then(|name| node.capabilities.get(name));
                let type_id = capability.map(|capability| adoption.adopted(capability).type_id);
                let wanted = WantedCapability { name: None, type_id };
                link.capability = self.fitting_capability(&link.target, &wanted, own.capability.as_ref());
                let target = (link.target.clone(), link.capability.clone());
                let mut demand = Demand::new(link.source.clone(), link.id.clone(), target);
                demand.filter = unit.filters.get(&own.id).map(|filter| adoption.adopted(filter));
                self.demands.push(demand);
            }
            self.ir.relationships.push(link);
        }
        let pairs = pair_up(inner, handover);
        for own in inner.open_requirements.iter().filter(|open| !selected.contains_key(&open.source)) {
            let mut open = adoption.adopted(own);
            match pairs.get(&own.id).and_then(|outer| self.entity(outer)) {
                Some(Entity::Relationship(at)) => self.fulfil(open, at),
                Some(Entity::Open(at)) => {
                    narrow(&mut open, &self.ir.open_requirements[at]);
                    self.ir.open_requirements.push(open);
                }
                _ => self.ir.open_requirements.push(open),
            }
        }
    }

    /// Makes a relationship with the target of the outer one, and with its capability unless another fits better.
    fn fulfil(&mut self, mut open: OpenRequirement, outer: usize) {
        let Relationship { target, capability, .. } = self.ir.relationships[outer].clone();
        let wanted = WantedCapability { name: open.capability.clone(), type_id: open.capability_type.clone() };
        let capability = self.fitting_capability(&target, &wanted, capability.as_ref()).or(capability);
        let mut demand = Demand::new(open.source.clone(), open.id.clone(), (target.clone(), capability.clone()));
        demand.capability = wanted;
        // Run time decides on a filter that reads what can change, as it does inside one service.
        if open.reason == OpenReason::Mutable {
            demand.node_type = open.node_type.clone();
            self.demands.push(demand);
            open.candidates = vec![build!(Candidate { node: target, capability })];
            self.ir.open_requirements.push(open);
            return;
        }
        demand.filter = open.filter;
        demand.allocation = open.allocation;
        self.demands.push(demand);
        self.wanted.extend(open.node_type.map(|wanted| (open.id.clone(), wanted)));
        self.ir.relationships.push(build!(Relationship {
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
