//! What a machine needs next, and its clock. The driver moves that, at the earliest when no handler is queued.
//!
//! A step of a simulation has a horizon: the end of its wait, or of the last pause of its own rollouts. It also finishes the rollouts
//! that timers have started, and timers fire in every pause. Rollouts may overlap without end, so beyond the horizon
//! a timer that keeps starting them is postponed to the next step. In real time the horizon is the present,
//! except while an update waits for rollouts.

use super::steps::Advance;
use super::{CallId, Fault, Machine};
use crate::graph::HandlerId;
use crate::trace::What;

/// How many rollouts that last beyond the horizon one timer may start. With one, a probe that has started a single
/// rollout would stop probing.
const MAX_LATE_ROLLOUTS: usize = 2;

/// The start of the year 2000, in milliseconds from the start of 1970.
pub(super) const DEFAULT_DATE_MS: i64 = 946_684_800_000;

/// What a machine asks of its driver.
pub enum Need {
    /// A run is queued.
    Turn,
    /// A step of a plan has made this call.
    Result(CallId),
    /// Nothing can happen before this date, unless a result comes.
    Time(i64),
    /// Nothing is due up to the horizon.
    Nothing,
}

impl Machine {
    /// The present time, in milliseconds from the start of 1970.
    pub(crate) fn now_ms(&self) -> i64 {
        self.date_of(self.clock_ms)
    }

    pub(super) fn date_of(&self, clock_ms: u64) -> i64 {
        self.start_date_ms.saturating_add_unsigned(clock_ms)
    }

    /// The clock never goes back.
    pub(crate) fn move_clock_to(&mut self, date_ms: i64) {
        let clock_ms = date_ms.max(self.start_date_ms).abs_diff(self.start_date_ms);
        self.clock_ms = self.clock_ms.max(clock_ms);
    }

    /// Has the present step last this much longer. The time passes as the machine settles.
    pub fn wait(&mut self, ms: u64) {
        self.horizon_ms = self.now_ms().saturating_add_unsigned(ms);
    }

    /// Goes on until it needs the driver. With no run in the queue, it checks the invariants, does what has fallen
    /// due, and goes on with an update.
    pub fn poll(&mut self) -> Result<Need, Fault> {
        while self.queue.is_empty() {
            self.end_rollouts();
            if !self.is_updating {
                self.check_invariants()?;
            }
            let next_batch = self.pausing_rollouts().map(|rollout| rollout.due_ms).min();
            let next_timer = self.next_timer_before(next_batch);
            let next_date = next_timer.or(next_batch.map(|due_ms| self.date_of(due_ms)));
            let is_due = next_date.is_some_and(|date_ms| date_ms <= self.now_ms());
            match (next_date, next_batch) {
                _ if is_due && next_timer.is_some() => self.fire_due_timers()?,
                (_, Some(due_ms)) if is_due => self.release_batches(due_ms),
                (Some(date_ms), Some(_)) => return Ok(Need::Time(date_ms)),
                _ => {
                    let is_at_horizon = self.horizon_ms <= self.now_ms();
                    if is_at_horizon {
                        self.report_postponed();
                    }
                    match self.proceed_with_update()? {
                        Advance::Made => {}
                        Advance::Calls(id) => return Ok(Need::Result(id)),
                        Advance::Blocked if is_at_horizon => return Ok(Need::Nothing),
                        Advance::Blocked => return Ok(Need::Time(next_timer.unwrap_or(self.horizon_ms))),
                    }
                }
            }
        }
        Ok(Need::Turn)
    }

    /// Brings the horizon up to date, and gives the date of the first timer up to the next batch, or else up to there.
    fn next_timer_before(&mut self, next_batch: Option<u64>) -> Option<i64> {
        let follows_clock = self.is_embedded() && !(self.has_update() && next_batch.is_some());
        if follows_clock {
            self.horizon_ms = self.horizon_ms.max(self.now_ms());
        }
        if let Some(awaited) = self.pausing_rollouts().filter(|it| it.fired_ms().is_none()).map(|it| it.due_ms).min() {
            self.horizon_ms = self.horizon_ms.max(self.date_of(awaited));
        }
        let limit = next_batch.map_or(self.horizon_ms, |due| self.date_of(due));
        if limit > self.horizon_ms && !follows_clock {
            self.count_late_rollouts();
        }
        if next_batch.is_none() && self.is_draining() {
            return None;
        }
        self.timers_due_by(limit).next().map(|(date_ms, _)| date_ms)
    }

    /// The date of the first timer, once the machine needs nothing.
    pub(crate) fn next_timer(&self) -> Option<i64> {
        self.agenda.first().filter(|_| !self.is_draining()).map(|(date_ms, _)| *date_ms)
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
