//! Checks the invariants when no handler is queued: those that read something that has changed since the last time.
//!
//! One may be false only while a run that waits, for its batch or for a result, can still change it.

use scarpia_ir::Value;

use super::{Fault, Machine};
use crate::fault::FaultKind;
use crate::footprint::Footprints;
use crate::graph::{CellId, Rule};

impl Machine {
    pub(super) fn check_invariants(&mut self) -> Result<(), Fault> {
        let mut unsettled = None;
        let mut next = 0;
        // After a fault, the others are still to be checked.
        while let Some(&cell) = self.unchecked.range(next..).next() {
            next = cell + 1;
            self.unchecked.remove(&cell);
            let since = self.false_since.remove(&cell).unwrap_or(self.clock_ms);
            let Err(fault) = self.check_invariant(cell) else { continue };
            let fault = Fault { cause: self.step, ..fault };
            let unsettled = unsettled.get_or_insert_with(|| Footprints::new(self.graph.clone()).unsettled(self));
            if !unsettled.contains(&cell) && !unsettled.contains(&self.graph.presence(self.graph.cells[cell].owner)) {
                return Err(fault);
            }
            // Timers that keep starting rollouts must not excuse it for ever.
            let are_all_later = self.rollouts.iter().all(|it| it.fired_ms().is_some_and(|fired| fired > since));
            if are_all_later && self.flights.is_empty() {
                let message = format!("{} from one rollout into the next, and they overlap", fault.message);
                return Err(Fault { kind: FaultKind::NotSettled, message, ..fault });
            }
            self.false_since.insert(cell, since);
            self.unchecked.insert(cell);
        }
        Ok(())
    }

    /// Has every invariant checked the next time.
    pub(super) fn doubt_invariants(&mut self) {
        let cells = &self.graph.cells;
        self.unchecked = (0..cells.len()).filter(|cell| matches!(cells[*cell].rule, Rule::Invariant(_))).collect();
    }

    fn check_invariant(&self, id: CellId) -> Result<(), Fault> {
        let cell = &self.graph.cells[id];
        let entity = self.graph.owner(id);
        let Rule::Invariant(condition) = &cell.rule else { return Ok(()) };
        if !self.exists(cell.owner) {
            return Ok(());
        }
        let name = &cell.key.name;
        let what = || match entity.node() {
            Some(_) => format!("the invariant `{name}` of {}", entity.id),
            None => format!("the invariant `{name}`"),
        };
        let fault = match self.view(cell.owner).evaluate(condition) {
            Ok(result) if result.value != Value::Bool(false) => return Ok(()),
            Ok(_) => Fault::new(FaultKind::InvariantBroken, format!("{} is false", what())),
            Err(stop) => Fault::from(stop).within(format_args!("cannot compute {}", what())),
        };
        Err(Fault { location: entity.invariants().get(name).and_then(|it| it.location.clone()), ..fault })
    }
}
