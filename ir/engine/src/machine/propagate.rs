//! Brings computed cells up to date after a change, each after its sources.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use crate::fault::FaultKind;
use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::Expr;
use scarpia_ir::internal::{MisfitKind, Topology};

use super::{Fault, Machine, Waiting};
use crate::datum::Datum;
use crate::graph::{CellId, CellKind, EntityId, Rule, SERVICE};

/// A cell that changes this often in one go is part of a cycle that never comes to rest.
const MAX_CHANGES: usize = 100;

/// One atomic change of the state, with all that follows from it.
#[derive(Default)]
pub(super) struct Wave {
    /// By cell, the value that it had before.
    pub old: BTreeMap<CellId, Datum>,
    /// The nodes that a count has added or taken away.
    pub scaled: BTreeSet<EntityId>,
    due: BinaryHeap<Reverse<(usize, CellId)>>,
    is_due: FxHashSet<CellId>,
    /// The attributes that take their initial value.
    resets: FxHashSet<CellId>,
}

impl Machine {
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

    /// What the cell of a shared expression holds.
    pub(super) fn shared_value(&self, expr: &Expr) -> Datum {
        let listed = |it: Datum| Datum::new([it.value].into_iter().collect(), it.secret);
        self.view(SERVICE).evaluate(expr).map(listed).unwrap_or_default()
    }

    /// A fault undoes the whole wave.
    pub(super) fn propagate(&mut self, wave: &mut Wave) -> Result<(), Fault> {
        self.compute_due(wave).inspect_err(|_| {
            for (cell, old) in std::mem::take(wave).old {
                self.store.set(cell, old);
            }
        })
    }

    fn compute_due(&mut self, wave: &mut Wave) -> Result<(), Fault> {
        let graph = self.graph.clone();
        let mut changes = FxHashMap::<CellId, usize>::default();
        let mut computed = Vec::new();
        while let Some(Reverse((_, id))) = wave.due.pop() {
            wave.is_due.remove(&id);
            let cell = &graph.cells[id];
            let holder =
                if graph.entities[cell.owner].open().is_some() { graph.source(cell.owner) } else { Some(cell.owner) };
            let waiting = holder.and_then(|holder| self.waiting.get(&holder));
            let always_follows = matches!(cell.key.member, CellKind::Watch | CellKind::Trigger | CellKind::Wanted);
            if matches!(waiting, Some(Waiting::Frozen | Waiting::Uncreated)) && !always_follows {
                continue;
            }
            let datum = match &cell.rule {
                Rule::Given => continue,
                Rule::Invariant(_) => {
                    self.unchecked.insert(id);
                    continue;
                }
                Rule::Initial(_) if !wave.resets.remove(&id) => continue,
                _ if cell.key.member != CellKind::Wanted && self.is_absent(cell.owner) => Ok(Datum::default()),
                Rule::Shared(expr) => Ok(self.shared_value(expr)),
                Rule::Live(expr) | Rule::Initial(expr) => self.view(cell.owner).evaluate(expr).map_err(Fault::from),
                Rule::Link => self.choose_target(cell.owner).map(Datum::plain),
                Rule::Remaining => self.remaining(id, None),
            };
            let datum = datum.map_err(|fault| fault.within(format_args!("cannot compute `{}`", graph.describe(id))))?;
            if !self.put(wave, id, datum) {
                continue;
            }
            match &cell.rule {
                _ if cell.key.member == CellKind::Wanted && !self.is_updating => self.follow_count(wave, cell.owner),
                Rule::Link => graph.cells_in(cell.owner).skip(1).for_each(|own| self.reset(wave, own)),
                Rule::Live(expr) | Rule::Initial(expr) if expr.as_literal().is_none() => computed.push(id),
                _ => continue,
            }
            let count = changes.entry(id).or_default();
            *count += 1;
            if *count > MAX_CHANGES {
                let message = format!("`{}` depends on itself, and comes to no rest", graph.describe(id));
                return Err(Fault::new(FaultKind::ValueCycle, message));
            }
        }
        // A validation may read other slots, so it waits until all have their values.
        for cell in computed {
            let datum = self.store.get(cell);
            match self.fitted(cell, &datum.value) {
                // The compiler saw every required field given, so one that is missing only waits for its source.
                Err(misfit) if misfit.kind != MisfitKind::MissingField => return Err(misfit.into()),
                _ => {}
            }
            if matches!(graph.cells[cell].rule, Rule::Initial(_)) {
                self.check_transition(cell, &Datum::default(), datum)?;
            }
        }
        Ok(())
    }
}
