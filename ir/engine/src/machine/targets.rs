//! Chooses the targets of open requirements, within what their capabilities have left to allocate.

use crate::fault::FaultKind;
use rustc_hash::FxHashSet;
use scarpia_ir::internal::{Topology, apply};
use scarpia_ir::{Builtin, Entity, OpenReason, OpenRequirement, Part, Text, Value};

use super::{Fault, Machine, Waiting};
use crate::datum::Datum;
use crate::graph::{CellId, CellKey, CellKind, Def, EntityId, Standing, target_in, target_value};

impl Machine {
    /// The id of the target of a relationship, or of an open requirement that is fulfilled.
    pub(super) fn target(&self, link: EntityId) -> Option<Text> {
        match &self.graph.entities[link].def {
            Def::Relationship(it) => Some(it.target.clone()),
            _ => target_in(&self.store.get(self.graph.presence(link)).value).map(|target| target.id.into()),
        }
    }

    /// The present target stays while it fits. Otherwise the first candidate that fits is taken.
    pub(super) fn choose_target(&self, link: EntityId) -> Result<Value, Fault> {
        let graph = &*self.graph;
        let (Some(open), Some(source)) = (graph.entities[link].open(), graph.source(link)) else {
            return Ok(Value::Null);
        };
        if !self.exists(source) && self.waiting.get(&source) != Some(&Waiting::Creating) {
            return Ok(Value::Null);
        }
        let present = &self.store.get(graph.presence(link)).value;
        if graph.entities[link].is_old() {
            // It lasts as long as a source that goes too, and else until the step of its source.
            return Ok(if graph.entities[source].is_old() { present.clone() } else { Value::Null });
        }
        let siblings = graph.links_of(source, &open.requirement).iter().filter(|sibling| **sibling != link);
        let taken: FxHashSet<Text> = siblings.filter_map(|sibling| self.target(*sibling)).collect();
        let offers = Entity::Open(open).declared_targets();
        if let Some(target) = target_in(present) {
            let is_final = open.reason != OpenReason::Mutable;
            let found = graph.node_at(link, target).map(|it| &graph.entities[it].standing);
            let stays = if found.is_none_or(|it| matches!(it, Standing::Outside(_))) {
                // What a snapshot does not say of it is unknown, so only a filter that is false ends it.
                let filter = open.filter.as_ref().filter(|_| !is_final);
                let verdict = filter.map(|it| self.view(link).evaluate(it)).transpose()?;
                verdict.is_none_or(|it| it.value != Value::Bool(false))
            } else {
                self.has(target.id)
                    && (open.reason == OpenReason::External || offers.clone().any(|offer| offer.id == target.id))
                    && (is_final || self.fits(link, open, present)?)
            };
            if stays {
                return Ok(present.clone());
            }
        }
        for offer in offers.filter(|offer| !taken.contains(offer.id) && self.has(offer.id)) {
            let target = target_value(offer);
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
        let Some(target) = target_in(target) else { return Ok(false) };
        for (name, amount) in open.allocation.iter() {
            let Some(cell) = self.graph.remaining(link, target, name) else { continue };
            let operands = [self.remaining(cell, Some(link))?.value, view.evaluate(amount)?.value];
            if apply(Builtin::GreaterOrEqual, None, &operands) != Ok(Value::Bool(true)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether an allocation counts. An instance and its replacement count once between them.
    fn takes_room(&self, link: EntityId, node: EntityId) -> bool {
        let graph = &*self.graph;
        let entity = &self.graph.entities[link];
        let is_here =
            |it: EntityId| graph.entities[it].open().is_none() && graph.possible_nodes(it).any(|end| end == node);
        match &entity.def {
            Def::Open(_) => graph.source(link).is_none_or(|it| self.waiting.get(&it) != Some(&Waiting::Uncreated)),
            _ if entity.is_old() => self.exists(link) && !graph.current(&entity.id).is_some_and(is_here),
            // The compiler has set its room aside, so it counts before it is created.
            _ => true,
        }
    }

    /// What is left of a capability's property after the allocations of all relationships but one.
    pub(super) fn remaining(&self, cell: CellId, except: Option<EntityId>) -> Result<Datum, Fault> {
        let graph = &*self.graph;
        let node = graph.cells[cell].owner;
        let key = &graph.cells[cell].key;
        let property = graph.cell(node, &CellKey { member: CellKind::Property, ..key.clone() });
        let mut left = property.map(|cell| self.store.get(cell).clone()).unwrap_or_default();
        for &link in graph.incoming(node).iter().filter(|link| Some(**link) != except && self.takes_room(**link, node))
        {
            let (target, amount) = match &graph.entities[link].def {
                Def::Relationship(it) => {
                    (graph.possible_targets(link).next(), it.allocation.get(&key.name).cloned().map(Datum::plain))
                }
                Def::Open(it) => (
                    target_in(&self.store.get(graph.presence(link)).value),
                    it.allocation.get(&key.name).map(|amount| self.view(link).evaluate(amount)).transpose()?,
                ),
                _ => continue,
            };
            let is_here = |target: scarpia_ir::internal::Target<'_>| {
                graph.entities[node].id == target.id
                    && target.capability.map(Part::Capability) == Some(key.part.as_part())
            };
            if let Some(amount) = amount.filter(|_| target.is_some_and(is_here)) {
                let rest = apply(Builtin::Difference, None, &[left.value, amount.value]);
                let rest = rest.map_err(|error| Fault::new(FaultKind::EvaluationFailed, error.to_string()))?;
                left = Datum::new(rest, left.secret || amount.secret);
            }
        }
        Ok(left)
    }
}
