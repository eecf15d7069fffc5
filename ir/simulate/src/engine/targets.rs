//! Chooses the targets of open requirements, within what their capabilities have left to allocate.

use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_ir::internal::apply;
use scarpia_ir::{Builtin, OpenReason, OpenRequirement, Text, Value};

use super::{Fault, Waiting, World};
use crate::datum::Datum;
use crate::graph::{CellId, Def, EntityId, Key, Member, Part, Standing, Target};

impl World {
    /// The id of the target of a relationship, or of an open requirement that is fulfilled.
    pub(super) fn target(&self, link: EntityId) -> Option<Text> {
        match &self.graph.entities[link].def {
            Def::Relationship(it) => Some(it.target.clone()),
            _ => Target::parts(&self.store.get(self.graph.presence(link)).value).map(|(node, _)| node),
        }
    }

    /// The present target stays while it fits. Otherwise the first candidate that fits is taken.
    pub(super) fn choose_target(&self, link: EntityId) -> Result<Value, Fault> {
        let graph = &*self.graph;
        let (Some(open), Some(source)) = (graph.entities[link].open(), graph.source(link)) else {
            return Ok(Value::Null);
        };
        if !self.exists(source) && self.waiting.get(&source) != Some(&Waiting::Newborn) {
            return Ok(Value::Null);
        }
        let present = &self.store.get(graph.presence(link)).value;
        if graph.entities[link].is_old() {
            // It lasts as long as a source that goes too, and else until the step of its source.
            return Ok(if graph.entities[source].is_old() { present.clone() } else { Value::Null });
        }
        let siblings = graph.links(source, &open.requirement).iter().filter(|sibling| **sibling != link);
        let taken: FxHashSet<Text> = siblings.filter_map(|sibling| self.target(*sibling)).collect();
        let offers = open.candidates.iter().map(|it| (&it.node, it.capability.as_ref().or(open.capability.as_ref())));
        let is_there = |node: &Text| graph.current(node).is_some_and(|node| self.exists(node));
        if let Some((node, _)) = Target::parts(present) {
            let is_final = open.reason != OpenReason::Mutable;
            let found = graph.find(&node, link).map(|it| &graph.entities[it].standing);
            let stays = if found.is_none_or(|it| matches!(it, Standing::Outside(_))) {
                // What a snapshot does not say of it is unknown, so only a filter that is false ends it.
                let filter = open.filter.as_ref().filter(|_| !is_final);
                let verdict = filter.map(|it| self.view(link).evaluate(it)).transpose()?;
                verdict.is_none_or(|it| it.value != Value::Bool(false))
            } else {
                is_there(&node)
                    && (open.reason == OpenReason::External || offers.clone().any(|(offered, _)| *offered == node))
                    && (is_final || self.fits(link, open, present)?)
            };
            if stays {
                return Ok(present.clone());
            }
        }
        for (node, capability) in offers.filter(|(node, _)| !taken.contains(*node) && is_there(node)) {
            let target = Target::value(node, capability);
            if self.fits(link, open, &target)? {
                return Ok(target);
            }
        }
        Ok(Value::Null)
    }

    fn fits(&self, link: EntityId, open: &OpenRequirement, target: &Value) -> Result<bool, Fault> {
        let pinned = Datum::plain(target.clone());
        let mut view = self.view(link);
        view.pinned = Some(&pinned);
        if !view.is_true(open.filter.as_ref())? {
            return Ok(false);
        }
        let Some((node, capability)) = Target::parts(target) else { return Ok(false) };
        let target = Target { node: self.graph.find(&node, link), capability };
        for (name, amount) in open.allocation.iter() {
            let Some(cell) = self.graph.remaining(&target, name) else { continue };
            let operands = [self.remaining(cell, Some(link))?.value, view.evaluate(amount)?.value];
            if apply(Builtin::GreaterOrEqual, None, &operands) != Ok(Value::Bool(true)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether an allocation counts. An instance and its replacement count once between them.
    fn takes_room(&self, link: EntityId, node: EntityId) -> bool {
        let (graph, entity) = (&*self.graph, &self.graph.entities[link]);
        let is_here = |it: EntityId| {
            graph.entities[it].open().is_none() && graph.possible_targets(it).iter().any(|it| it.node == Some(node))
        };
        match &entity.def {
            Def::Open(_) => graph.source(link).is_none_or(|it| self.waiting.get(&it) != Some(&Waiting::Unborn)),
            _ if entity.is_old() => self.exists(link) && !graph.current(&entity.id).is_some_and(is_here),
            // The compiler has set its room aside, so it counts before it is created.
            _ => true,
        }
    }

    /// What is left of a capability's property after the allocations of all relationships but one.
    pub(super) fn remaining(&self, cell: CellId, except: Option<EntityId>) -> Result<Datum, Fault> {
        let graph = &*self.graph;
        let (node, key) = (graph.cells[cell].owner, &graph.cells[cell].key);
        let property = graph.cell(node, &Key { member: Member::Property, ..key.clone() });
        let mut left = property.map(|cell| self.store.get(cell).clone()).unwrap_or_default();
        for &link in graph.incoming[node].iter().filter(|link| Some(**link) != except && self.takes_room(**link, node))
        {
            let (target, amount) = match &graph.entities[link].def {
                Def::Relationship(it) => (
                    Some((it.target.clone(), it.capability.clone())),
                    it.allocation.get(&key.name).cloned().map(Datum::plain),
                ),
                Def::Open(it) => (
                    Target::parts(&self.store.get(graph.presence(link)).value),
                    it.allocation.get(&key.name).map(|amount| self.view(link).evaluate(amount)).transpose()?,
                ),
                _ => continue,
            };
            let is_here = |(id, capability): (Text, Option<Text>)| {
                id == graph.entities[node].id && capability.map(Part::Capability).as_ref() == Some(&key.part)
            };
            if let Some(amount) = amount.filter(|_| target.is_some_and(is_here)) {
                let rest = apply(Builtin::Difference, None, &[left.value, amount.value]);
                let rest = rest.map_err(|error| Fault::new(Code::EvaluationFailed, error.to_string()))?;
                left = Datum::new(rest, left.secret || amount.secret);
            }
        }
        Ok(left)
    }
}
