//! Cells: one for each value that a run holds, with the rule that gives it and the order in which to compute them.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_ir::internal::{Target, Topology, artifact_value};
use scarpia_ir::{Expr, Part, Slot, Text};
use serde::{Deserialize, Serialize};

use super::listeners::timer_key;
use super::shared::share;
use super::{CellGraph, CellId, Def, EntityId, Instance, SERVICE};

/// What holds a cell within its entity. Unlike a [`Part`], it owns its name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Holder {
    Whole,
    Capability(Text),
    Interface(Text),
}

impl Holder {
    pub fn of(part: Part<'_>) -> Self {
        match part {
            Part::Capability(name) => Self::Capability(name.into()),
            Part::Interface(name) => Self::Interface(name.into()),
            _ => Self::Whole,
        }
    }

    pub fn as_part(&self) -> Part<'_> {
        match self {
            Self::Whole => Part::Whole,
            Self::Capability(name) => Part::Capability(name),
            Self::Interface(name) => Part::Interface(name),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CellKind {
    Presence,
    Input,
    Property,
    Attribute,
    Artifact,
    /// What is left of a capability's property after all allocations.
    Remaining,
    /// The subject of the handler of this name, where that lies past an open requirement.
    Watch,
    /// The value of a node's `exists`.
    Wanted,
    /// How far the creation of an entity that comes and goes has come. It is unset once that is finished.
    Unfinished,
    /// The timestamp or condition of the timer of the handler of this name.
    Trigger,
    /// How far the timer of a handler has come.
    Timer,
    Invariant,
    /// A part that the expressions of several cells have in common.
    Shared,
}

/// Names a cell within its entity, in every revision. A save has these names, and those of `Holder` and `CellKind`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct CellKey {
    pub part: Holder,
    pub member: CellKind,
    pub name: Text,
}

impl CellKey {
    /// Of a cell that is in no capability or interface.
    pub fn own(member: CellKind, name: Text) -> Self {
        Self { part: Holder::Whole, member, name }
    }

    /// As an expression names it, after the entity.
    pub fn path(&self) -> Text {
        match (&self.part, self.member) {
            (Holder::Capability(part), _) => format!("capabilities.{part}.{}", self.name).into(),
            (Holder::Interface(part), _) => format!("interfaces.{part}.{}", self.name).into(),
            (Holder::Whole, CellKind::Artifact) => format!("artifacts.{}", self.name).into(),
            (Holder::Whole, _) => self.name.clone(),
        }
    }
}

pub(crate) enum Rule {
    /// The scenario or a plan sets it.
    Given,
    /// It always has the expression's value.
    Live(Expr),
    /// It starts with the expression's value, and handlers write it.
    Initial(Expr),
    /// It is the target of an open requirement.
    Link,
    Remaining,
    /// It holds nothing. The condition is checked once events have settled, if what it reads has changed.
    Invariant(Expr),
    /// It has a list with the expression's value. It is unset if there is a fault, which only a reader may raise.
    Shared(Expr),
}

pub(crate) struct Cell {
    pub owner: EntityId,
    pub key: CellKey,
    pub rule: Rule,
    pub secret: bool,
}

fn source_of(slot: &Slot) -> Expr {
    slot.expr.clone().unwrap_or_else(|| Expr::Literal(slot.value.clone().unwrap_or_default()))
}

impl CellGraph {
    pub(super) fn add_cells(&mut self) {
        let substituted: FxHashSet<&Text> = self.entities.iter().filter_map(|it| it.node()?.parent.as_ref()).collect();
        let mut cells = Vec::new();
        for (owner, entity) in self.entities.iter().enumerate() {
            let start = cells.len();
            let mut add = |key, rule, secret| cells.push(Cell { owner, key, rule, secret });
            let own = |member, name: &Text| CellKey::own(member, name.clone());
            let presence = if entity.open().is_some() { Rule::Link } else { Rule::Given };
            add(own(CellKind::Presence, &"target".into()), presence, false);
            if let Def::Service = entity.def {
                for (name, input) in entity.revision.ir().inputs.iter() {
                    add(own(CellKind::Input, name), Rule::Given, entity.revision.secrets().is_secret(input));
                }
            }
            let is_substituted = substituted.contains(&entity.id);
            for (key, slot) in entity.slots() {
                let source = source_of(slot);
                let secret = entity.revision.secrets().is_sensitive(slot);
                if key.member == CellKind::Property && matches!(key.part, Holder::Capability(_)) {
                    add(CellKey { member: CellKind::Remaining, ..key.clone() }, Rule::Remaining, secret);
                }
                let is_live = key.member == CellKind::Property || (is_substituted && self.reads_inside(owner, &source));
                add(key, if is_live { Rule::Live(source) } else { Rule::Initial(source) }, secret);
            }
            for (name, artifact) in entity.artifacts().iter() {
                add(own(CellKind::Artifact, name), Rule::Live(Expr::Literal(artifact_value(artifact))), false);
            }
            for (name, handler) in entity.handlers().iter() {
                if let Some(subject) =
                    handler.event.subject.as_ref().filter(|it| it.requirement.is_some() || !it.via.is_empty())
                {
                    add(own(CellKind::Watch, name), Rule::Live(Expr::Ref(Arc::new(subject.clone()))), false);
                }
                if let Some(key) = timer_key(name, &handler.event) {
                    add(key, Rule::Given, false);
                }
                if let Some(expr) = &handler.event.expr {
                    add(own(CellKind::Trigger, name), Rule::Live(expr.clone()), false);
                }
            }
            for (name, invariant) in entity.invariants().iter() {
                add(own(CellKind::Invariant, name), Rule::Invariant(invariant.condition.clone()), false);
            }
            if self.comes_and_goes(owner) {
                add(own(CellKind::Unfinished, &"creating".into()), Rule::Given, false);
                if let Some(exists) = entity.node().and_then(|node| node.exists.clone()) {
                    add(own(CellKind::Wanted, &"exists".into()), Rule::Live(exists), false);
                }
            }
            cells[start..].sort_by(|a, b| a.key.cmp(&b.key));
            self.first_cell.push(start);
        }
        self.first_cell.push(cells.len());
        // A document of version 1 has no aggregates.
        if !self.revision.ir().requires.is_empty() {
            let shared = share(&mut cells, &self.entities);
            let end = self.first_cell[SERVICE + 1];
            self.first_cell[SERVICE + 1..].iter_mut().for_each(|first| *first += shared.len());
            cells.splice(end..end, shared);
        }
        self.cells = cells;
    }

    /// Whether an expression reads a part of this substituted node.
    fn reads_inside(&self, outer: EntityId, expr: &Expr) -> bool {
        let node_of = |entity: EntityId| self.entities[self.source(entity).unwrap_or(entity)].node();
        let parent = |entity: &EntityId| self.lookup(node_of(*entity)?.parent.as_ref()?, outer);
        let mut starts = expr
            .refs()
            .into_iter()
            .filter_map(|it| self.lookup(it.entity.as_ref().or(it.requirement.as_ref())?, outer));
        starts
            .any(|start| std::iter::successors(parent(&start), parent).take(self.entities.len()).any(|it| it == outer))
    }

    /// Every cell that an expression may read, whichever targets the open requirements have.
    pub(crate) fn possible_reads(&self, from: EntityId, expr: &Expr, reads: &mut Vec<CellId>) {
        expr.walk(&mut |expr| match expr {
            Expr::Input(name) => reads.extend(self.input(name)),
            Expr::Ref(reference) => {
                let reach = self.reach(from, reference);
                reads.extend(reach.cells);
                reads.extend(reach.links);
            }
            _ => {}
        });
    }

    fn sources(&self, id: CellId) -> Vec<CellId> {
        let Cell { owner, key, rule, .. } = &self.cells[id];
        let owner = *owner;
        let entity: &Instance = &self.entities[owner];
        let mut sources = Vec::new();
        match key.member {
            CellKind::Invariant => sources.push(self.presence(owner)),
            _ if !self.comes_and_goes(owner) => {}
            CellKind::Wanted => {}
            CellKind::Presence => sources.extend(self.wanted(self.source(owner).unwrap_or(owner))),
            _ => sources.push(self.presence(owner)),
        }
        match rule {
            Rule::Given => {}
            Rule::Live(expr) | Rule::Invariant(expr) | Rule::Shared(expr) => {
                self.possible_reads(owner, expr, &mut sources);
            }
            Rule::Initial(expr) => {
                self.possible_reads(owner, expr, &mut sources);
                sources.extend(entity.open().map(|_| self.presence(owner)));
            }
            Rule::Remaining => {
                sources.extend(self.cell(owner, &CellKey { member: CellKind::Property, ..key.clone() }));
                for &link in self.incoming(owner) {
                    match &self.entities[link].def {
                        Def::Open(it) if let Some(amount) = it.allocation.get(&key.name) => {
                            self.possible_reads(link, amount, &mut sources);
                        }
                        Def::Relationship(it) if it.allocation.contains_key(&key.name) => {}
                        _ => continue,
                    }
                    sources.push(self.presence(link));
                }
            }
            Rule::Link => self.link_sources(owner, &mut sources),
        }
        sources.sort_unstable();
        sources.dedup();
        sources.retain(|source| *source != id);
        sources
    }

    fn link_sources(&self, link: EntityId, sources: &mut Vec<CellId>) {
        let (Some(open), Some(source)) = (self.entities[link].open(), self.source(link)) else { return };
        sources.push(self.presence(source));
        sources.extend(self.links_of(source, &open.requirement).iter().map(|sibling| self.presence(*sibling)));
        open.filter.iter().chain(open.allocation.values()).for_each(|expr| self.possible_reads(link, expr, sources));
        for target in self.possible_targets(link) {
            sources.extend(self.node_at(link, target).map(|node| self.presence(node)));
            sources.extend(open.allocation.keys().filter_map(|name| self.remaining(link, target, name)));
        }
    }

    /// The cell with what is left of a property of the target's capability.
    pub(crate) fn remaining(&self, link: EntityId, target: Target<'_>, name: &Text) -> Option<CellId> {
        let part = Holder::Capability(target.capability?.into());
        self.cell(self.node_at(link, target)?, &CellKey { part, member: CellKind::Remaining, name: name.clone() })
    }

    /// Ranks the cells by a depth-first walk with its own stack, since a chain can be as long as the graph.
    pub(super) fn order_cells(&mut self) {
        let count = self.cells.len();
        let sources: Vec<Vec<CellId>> = (0..count).map(|cell| self.sources(cell)).collect();
        let mut readers = vec![Vec::new(); count];
        for (id, cell) in self.cells.iter().enumerate() {
            // An attribute reads its initial value once, unless its entity can start afresh.
            let starts_afresh = self.owner(id).open().is_some() || self.comes_and_goes(cell.owner);
            if !matches!(cell.rule, Rule::Initial(_)) || starts_afresh {
                sources[id].iter().for_each(|source| readers[*source].push(id));
            }
        }
        // Within a cycle, the open requirement that comes first chooses first.
        let is_later_link = |of: CellId, source: CellId| {
            matches!(self.cells[source].rule, Rule::Link)
                && match self.cells[of].rule {
                    Rule::Link => {
                        source > of && self.source(self.cells[source].owner) == self.source(self.cells[of].owner)
                    }
                    Rule::Remaining => true,
                    _ => false,
                }
        };
        enum Visit {
            Enter(CellId),
            Leave(CellId),
        }
        let mut rank = vec![0; count];
        let mut next_rank = 0;
        let mut is_entered = vec![false; count];
        let mut stack: Vec<Visit> = (0..count).rev().map(Visit::Enter).collect();
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Enter(cell) if is_entered[cell] => {}
                Visit::Enter(cell) => {
                    is_entered[cell] = true;
                    stack.push(Visit::Leave(cell));
                    let first = sources[cell].iter().rev().filter(|source| !is_later_link(cell, **source));
                    stack.extend(first.copied().map(Visit::Enter));
                }
                Visit::Leave(cell) => {
                    rank[cell] = next_rank;
                    next_rank += 1;
                }
            }
        }
        self.readers = readers;
        self.rank = rank;
    }
}
