//! Takes in what a platform reports of a node: whether it exists, and its values.
//!
//! A report is the truth, so no rule about writes can refuse it. It is one atomic change, and raises the usual events.

use scarpia_ir::EntityState;

use super::propagate::Wave;
use super::{Fault, Machine};
use crate::datum::{Datum, Fields};
use crate::graph::{CellKey, CellKind, Signal};
use crate::trace::Cause;

impl Machine {
    /// Only the properties and attributes that `report` lists change. A count still decides which instances it has.
    pub(crate) fn observe(&mut self, id: &str, report: &EntityState, cause: Cause) -> Result<(), Fault> {
        let graph = self.graph.clone();
        let Some(entity) = graph.current(id).filter(|entity| !self.is_absent(*entity)) else { return Ok(()) };
        let comes_or_goes = !graph.comes_and_goes(entity) && self.exists(entity) == report.missing;
        let mut wave = Wave::default();
        if comes_or_goes {
            let presence = if report.missing { Datum::default() } else { Datum::plain(true) };
            self.put(&mut wave, graph.presence(entity), presence);
        }
        for (member, values) in [(CellKind::Property, &report.properties), (CellKind::Attribute, &report.attributes)] {
            for (name, value) in values.iter() {
                if let Some(cell) = graph.cell(entity, &CellKey::own(member, name.clone())) {
                    self.put(&mut wave, cell, Datum::plain(value.clone()));
                }
            }
        }
        self.propagate(&mut wave)?;
        if comes_or_goes {
            let signal = if report.missing { Signal::Deleted } else { Signal::Created };
            self.raise(entity, &signal, &Fields::default(), cause);
        }
        self.announce(wave, None, cause);
        self.flush(None);
        Ok(())
    }

    /// Has the present step last until this date, unless the pauses of a rollout have taken the clock past it.
    pub(crate) fn wait_until(&mut self, date_ms: i64) {
        self.wait(date_ms.saturating_sub(self.now_ms()).try_into().unwrap_or(0));
    }
}
