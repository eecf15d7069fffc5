//! The virtual clock. It stands still while a handler is queued, and then jumps to the next timer or batch.
//!
//! A step has a horizon: the end of its wait, or of the last pause of its own rollouts. It also finishes the rollouts
//! that timers have started, and timers fire in every pause. Rollouts may overlap without end, so beyond the horizon
//! a timer that keeps starting them is postponed to the next step.

use super::{Fault, Machine};
use crate::graph::HandlerId;
use crate::trace::What;

/// How many rollouts that last beyond the horizon one timer may start. With one, a probe that has started a single
/// rollout would stop probing.
const MAX_LATE_ROLLOUTS: usize = 2;

/// The start of the year 2000, in milliseconds from the start of 1970.
pub(super) const DEFAULT_DATE_MS: i64 = 946_684_800_000;

impl Machine {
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
            if !self.is_updating {
                self.check_invariants()?;
            }
            if let Some(awaited) = self.rollouts.iter().filter(|it| it.fired_ms().is_none()).map(|it| it.due_ms).min() {
                self.horizon_ms = self.horizon_ms.max(self.date_of(awaited));
            }
            let limit = next_batch.map_or(self.horizon_ms, |due| self.date_of(due));
            if limit > self.horizon_ms {
                self.count_late_rollouts();
            }
            let next_timer = self.timers_due_by(limit).next();
            if let Some((date_ms, _)) = next_timer {
                self.move_clock_to(date_ms);
                self.fire_due_timers()?;
            } else if let Some(due_ms) = next_batch {
                self.clock_ms = self.clock_ms.max(due_ms);
                self.release_batches(due_ms);
            } else {
                self.move_clock_to(self.horizon_ms);
                self.report_postponed();
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Every rollout that is under way lasts beyond the horizon.
    fn count_late_rollouts(&mut self) {
        for rollout in self.rollouts.iter_mut().filter(|it| !it.is_late) {
            rollout.is_late = true;
            for timer in rollout.timers() {
                *self.late_rollouts.entry(timer).or_default() += 1;
            }
        }
    }

    pub(super) fn is_postponed(&self, due_ms: i64, timer: HandlerId) -> bool {
        due_ms > self.horizon_ms && self.late_rollouts.get(&timer).is_some_and(|count| *count >= MAX_LATE_ROLLOUTS)
    }

    /// Records the timers that have missed their time, and lets them fire again.
    fn report_postponed(&mut self) {
        if self.late_rollouts.is_empty() {
            return;
        }
        let graph = self.graph.clone();
        let overdue = self.agenda.range(..=(self.now_ms(), HandlerId::MAX)).copied();
        for (_, timer) in overdue.filter(|(due, timer)| self.is_postponed(*due, *timer)).collect::<Vec<_>>() {
            let listener = &graph.handlers[timer];
            let entity = graph.entities[listener.owner].id.clone();
            self.record(self.step, || What::Postpone { entity, handler: listener.name.clone() });
        }
        self.late_rollouts.clear();
    }
}
