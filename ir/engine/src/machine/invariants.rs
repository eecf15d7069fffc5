//! Checks the invariants once events have settled: only those that read something that has changed since the last time.

use scarpia_ir::Value;

use super::{Engine, Fault};
use crate::fault::FaultKind;
use crate::graph::{CellId, Rule};

impl Engine {
    pub(super) fn check_invariants(&mut self) -> Result<(), Fault> {
        while let Some(cell) = self.unchecked.pop_first() {
            self.check_invariant(cell).map_err(|fault| Fault { cause: self.step, ..fault })?;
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
