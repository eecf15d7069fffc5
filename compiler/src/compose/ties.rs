//! Adds the relationships of a substituting template, and gives its mapped requirements the outer node's targets.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::fold_call;
use scarpia_ir::{Builtin, Expr, Ir, OpenReason, OpenRequirement, Ref, Relationship, Text, build};

use super::binding::Handover;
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
    (open.reason, open.candidates, open.optional) =
        (outer.reason, outer.candidates.clone(), open.optional && outer.optional);
    if open.node_type.is_none() {
        open.node_type.clone_from(&outer.node_type);
    }
}

impl Graph {
    pub(super) fn add_links(&mut self, inner: &Ir, handover: &Handover, adoption: &mut Adoption<'_>) {
        for link in inner.relationships.iter() {
            if !adoption.aliases.contains_key(&link.source) {
                let (mut link, is_handed) = (link.clone(), adoption.aliases.contains_key(&link.target));
                link.walk(adoption);
                let has_it = |name: &Text| self.node(&link.target).is_some_and(|it| it.capabilities.contains_key(name));
                link.capability = link.capability.clone().filter(|name| !is_handed || has_it(name));
                self.ir.relationships.push(link);
            }
        }
        let templates: FxHashMap<&Text, &Text> = inner.nodes.iter().map(|node| (&node.id, &node.template)).collect();
        let mut taken: FxHashMap<(&Text, &Text), usize> = FxHashMap::default();
        for own in &inner.open_requirements {
            if adoption.aliases.contains_key(&own.source) {
                continue;
            }
            let handed = handover.links.get(&(templates[&own.source].clone(), Some(own.requirement.clone())));
            let outer = handed.filter(|_| own.reason == OpenReason::External).and_then(|links| {
                let next = taken.entry((&own.source, &own.requirement)).or_default();
                *next += 1;
                self.entity(links.get(*next - 1)?)
            });
            let mut open = own.clone();
            open.walk(adoption);
            match outer {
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
    fn fulfil(&mut self, open: OpenRequirement, outer: usize) {
        let Relationship { target, capability, .. } = self.ir.relationships[outer].clone();
        let fits = |name: &Text, type_id: &Text| {
            let ancestors = self.ir.types.capability.get(type_id).into_iter().flat_map(|own| &own.ancestors);
            open.capability.as_ref() == Some(name)
                || ancestors.chain([type_id]).any(|id| open.capability_type.as_ref() == Some(id))
        };
        let all = self.node(&target).into_iter().flat_map(|node| node.capabilities.iter());
        let fitting = all.filter(|(name, it)| fits(name, &it.type_id)).map(|(name, _)| name);
        let capability = fitting.min_by_key(|name| Some(*name) != capability.as_ref()).cloned().or(capability);
        self.wanted.extend(open.node_type.map(|wanted| (open.id.clone(), wanted)));
        let allocation = open.allocation.iter().filter_map(|(name, it)| Some((name.clone(), it.as_literal()?.clone())));
        self.ir.relationships.push(build!(Relationship {
            id: open.id,
            source: open.source,
            requirement: open.requirement,
            index: Some(open.index),
            target,
            capability,
            type_id: open.type_id,
            hosting: open.hosting,
            allocation: allocation.collect(),
            properties: open.properties,
            attributes: open.attributes,
            interfaces: open.interfaces,
            handlers: open.handlers,
        }));
    }
}
