//! Brings computed cells up to date after a change, each after its sources, and resolves open requirements again.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::Code;
use scarpia_ir::internal::apply;
use scarpia_ir::{Builtin, OpenReason, OpenRequirement, Text, Value};

use super::{Fault, Waiting, World};
use crate::datum::Datum;
use crate::graph::{CellId, Def, EntityId, Key, Member, Rule, Target};

/// A cell that changes this often in one go is part of a cycle that never comes to rest.
const MAX_CHANGES: usize = 100;

/// One atomic change of the world, with all that follows from it.
#[derive(Default)]
pub(super) struct Wave {
    /// By cell, the value that it had before.
    pub old: BTreeMap<CellId, Datum>,
    due: BinaryHeap<Reverse<(usize, CellId)>>,
    is_due: FxHashSet<CellId>,
    /// The attributes that take their initial value.
    resets: FxHashSet<CellId>,
}

impl World {
    /// Has a cell computed again.
    pub(super) fn refresh(&self, wave: &mut Wave, cell: CellId) {
        if wave.is_due.insert(cell) {
            wave.due.push(Reverse((self.graph.rank[cell], cell)));
        }
    }

    /// As `refresh`, and an attribute takes its initial value.
    pub(super) fn reset(&self, wave: &mut Wave, cell: CellId) {
        wave.resets.insert(cell);
        self.refresh(wave, cell);
    }

    /// Whether the value is another than before.
    pub(super) fn put(&mut self, wave: &mut Wave, cell: CellId, datum: Datum) -> bool {
        let datum = datum.hidden_if(self.graph.cells[cell].secret);
        // A value that was secret once stays so while it lasts.
        let datum = match self.store.get(cell) {
            present if present.value == datum.value && (present.secret || !datum.secret) => return false,
            _ => datum,
        };
        let old = self.store.set(cell, datum);
        wave.old.entry(cell).or_insert(old);
        self.graph.readers[cell].iter().for_each(|reader| self.refresh(wave, *reader));
        true
    }

    pub(super) fn propagate(&mut self, wave: &mut Wave) -> Result<(), Fault> {
        let graph = self.graph.clone();
        let mut changes = FxHashMap::<CellId, usize>::default();
        let mut computed = Vec::new();
        while let Some(Reverse((_, id))) = wave.due.pop() {
            wave.is_due.remove(&id);
            let cell = &graph.cells[id];
            let holder =
                if graph.entities[cell.owner].open().is_some() { graph.source(cell.owner) } else { Some(cell.owner) };
            let waiting = holder.and_then(|holder| self.waiting.get(&holder));
            if matches!(waiting, Some(Waiting::Frozen | Waiting::Unborn)) && cell.key.member != Member::Watch {
                continue;
            }
            let datum = match &cell.rule {
                Rule::Given => continue,
                Rule::Initial(_) if !wave.resets.remove(&id) => continue,
                Rule::Live(expr) | Rule::Initial(expr) => self.view(cell.owner).evaluate(expr).map_err(Fault::from),
                Rule::Link => self.choose_target(cell.owner).map(Datum::plain),
                Rule::Remaining => self.remaining(id, None),
            };
            let datum = datum.map_err(|fault| fault.within(format_args!("cannot compute `{}`", graph.describe(id))))?;
            if !self.put(wave, id, datum) {
                continue;
            }
            match &cell.rule {
                Rule::Link => graph.cells_in(cell.owner).skip(1).for_each(|own| self.reset(wave, own)),
                Rule::Live(expr) | Rule::Initial(expr) if expr.as_literal().is_none() => computed.push(id),
                _ => continue,
            }
            let count = changes.entry(id).or_default();
            *count += 1;
            if *count > MAX_CHANGES {
                let message = format!("`{}` depends on itself, and comes to no rest", graph.describe(id));
                return Err(Fault::new(Code::ValueCycle, message));
            }
        }
        // A validation may read other slots, so it waits until all have their values.
        computed.into_iter().try_for_each(|cell| match self.fitted(cell, &self.store.get(cell).value) {
            // The compiler saw every required field given, so this one only waits for its source.
            Err(fault) if fault.code == Code::TypeMismatch && fault.message.ends_with("has no value") => Ok(()),
            result => result.map(drop),
        })
    }

    /// The present target stays while it fits. Otherwise the first candidate that fits is taken.
    fn choose_target(&self, link: EntityId) -> Result<Value, Fault> {
        let graph = &*self.graph;
        let (Some(open), Some(source)) = (graph.entities[link].open(), graph.source(link)) else {
            return Ok(Value::Null);
        };
        if !self.exists(source) && self.waiting.get(&source) != Some(&Waiting::Newborn) {
            return Ok(Value::Null);
        }
        let present = &self.store.get(graph.presence(link)).value;
        let mut taken = FxHashSet::default();
        for &sibling in graph.links(source, &open.requirement).iter().filter(|sibling| **sibling != link) {
            taken.extend(match &graph.entities[sibling].def {
                Def::Relationship(it) => Some(it.target.clone()),
                _ => Target::parts(&self.store.get(graph.presence(sibling)).value).map(|(node, _)| node),
            });
        }
        let offers = open.candidates.iter().map(|it| (&it.node, it.capability.as_ref().or(open.capability.as_ref())));
        let is_there = |node: &Text| graph.current(node).is_some_and(|node| self.exists(node));
        if let Some((node, _)) = Target::parts(present) {
            if open.reason == OpenReason::External && graph.find(&node, link).is_none() {
                return Ok(present.clone());
            }
            let offer = offers.clone().find(|(offered, _)| **offered == node);
            let is_final = open.reason != OpenReason::Mutable;
            if is_there(&node)
                && (offer.is_some() || open.reason == OpenReason::External)
                && (is_final || self.fits(link, open, present)?)
            {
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

    /// What is left of a capability's property after the allocations of all relationships but one.
    fn remaining(&self, cell: CellId, except: Option<EntityId>) -> Result<Datum, Fault> {
        let graph = &*self.graph;
        let (node, key) = (graph.cells[cell].owner, &graph.cells[cell].key);
        let property = graph.cell(node, &Key { member: Member::Property, ..key.clone() });
        let mut left = property.map(|cell| self.store.get(cell).clone()).unwrap_or_default();
        for &link in graph.incoming[node].iter().filter(|link| Some(**link) != except) {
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
                id == graph.entities[node].id
                    && capability.map(crate::graph::Part::Capability).as_ref() == Some(&key.part)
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
