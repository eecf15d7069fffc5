//! The virtual clock. It stands still while a handler is queued, and then jumps to the next timer or batch.
//!
//! A step has a horizon: the end of its wait, or of the last pause of its rollouts. Timers fire up to there. A rollout
//! that a timer has started is finished too, but does not move the horizon, or the step might never end.

use super::{Engine, Fault};

/// The start of the year 2000, in milliseconds from the start of 1970.
pub(super) const DEFAULT_DATE_MS: i64 = 946_684_800_000;

impl Engine {
    /// The present time, in milliseconds from the start of 1970.
    pub(super) fn now_ms(&self) -> i64 {
        self.date_of(self.clock_ms)
    }

    fn date_of(&self, clock_ms: u64) -> i64 {
        self.start_date_ms.saturating_add_unsigned(clock_ms)
    }

    /// The clock never goes back.
    pub(super) fn move_clock_to(&mut self, date_ms: i64) {
        let clock_ms = date_ms.saturating_sub(self.start_date_ms).try_into().unwrap_or(0);
        self.clock_ms = self.clock_ms.max(clock_ms);
    }

    /// Has the present step last this much longer. The time passes as the engine settles.
    pub fn wait(&mut self, ms: u64) {
        self.horizon_ms = self.now_ms().saturating_add_unsigned(ms);
    }

    /// Whether a handler waits to run. With none in the queue, it checks the invariants and moves the clock on.
    pub fn has_work(&mut self) -> Result<bool, Fault> {
        while self.queue.is_empty() {
            self.end_rollouts();
            let next_batch = self.rollouts.iter().map(|rollout| rollout.due_ms).min();
            if next_batch.is_none() && !self.is_updating {
                self.check_invariants()?;
            }
            if let Some(awaited) = self.rollouts.iter().filter(|it| !it.is_timed).map(|it| it.due_ms).min() {
                self.horizon_ms = self.horizon_ms.max(self.date_of(awaited));
            }
            let limit = next_batch.map_or(self.horizon_ms, |due| self.date_of(due).min(self.horizon_ms));
            if self.agenda.first().is_some_and(|(due, _)| *due <= limit) {
                self.fire_next_timers()?;
            } else if let Some(due_ms) = next_batch {
                self.clock_ms = self.clock_ms.max(due_ms);
                self.release_batches(due_ms);
            } else {
                self.move_clock_to(self.horizon_ms);
                return Ok(false);
            }
        }
        Ok(true)
    }
}
