//! The timers of `every`, `at` and `when`.
//!
//! How far each has come is the value of a cell, so an update carries it over and a search compares it.
//! Invariant: `Machine::agenda` lists exactly the timers that have a due time, so nothing ticks and nothing scans.

use scarpia_ir::internal::Timestamp;
use scarpia_ir::{EventKind, Map, Text, TimerState, Value, build};

use super::{Fault, Machine, Spent};
use crate::datum::{Datum, Fields};
use crate::fault::FaultKind;
use crate::graph::{EntityId, HandlerId, timer_word};
use crate::trace::{Cause, What};

/// The default limit on the timers that fire in one step. A year has half a million minutes.
const MAX_FIRINGS: usize = 2_000_000;

const NANOSECONDS_PER_MILLISECOND: i128 = 1_000_000;

/// The end of the year 9999, after which a timestamp cannot be written.
pub(crate) const LAST_MS: i64 = 253_402_300_799_999;

/// The milliseconds from the start of 1970 to a timestamp, rounded up so that nothing fires early.
pub fn unix_ms(timestamp: &str) -> Option<i64> {
    let nanoseconds = Timestamp::parse(timestamp)?.unix_nanoseconds();
    (nanoseconds + NANOSECONDS_PER_MILLISECOND - 1).div_euclid(NANOSECONDS_PER_MILLISECOND).try_into().ok()
}

pub(super) fn timestamp(unix_ms: i64) -> Option<Text> {
    Timestamp::text_of(i128::from(unix_ms) * NANOSECONDS_PER_MILLISECOND).map(Text::from)
}

/// As a snapshot has it, where a time that never comes is the last one.
pub(super) fn saved_timestamp(unix_ms: i64) -> Option<Text> {
    timestamp(unix_ms.min(LAST_MS))
}

/// Which timer has fired, and when.
#[derive(Clone, Copy, Hash)]
pub(super) struct Firing {
    pub timer: HandlerId,
    pub clock_ms: u64,
}

/// Its times are milliseconds from the start of 1970.
#[derive(Clone, Copy, Default, PartialEq)]
struct Timer {
    due: Option<i64>,
    /// Of `at`: the time for which it fired last. Of `when`: 0, once it has fired.
    fired: Option<i64>,
}

impl Timer {
    fn of(value: &Value) -> Self {
        let field = |at: usize| value.as_list()?.get(at)?.as_i64();
        Self { due: field(0), fired: field(1) }
    }

    fn to_value(self) -> Value {
        if self == Self::default() {
            return Value::Null;
        }
        [self.due, self.fired].into_iter().map(|time| time.map_or(Value::Null, Value::from)).collect()
    }
}

impl Machine {
    fn timer(&self, handler: HandlerId) -> Timer {
        self.graph.handlers[handler].timer.map(|cell| Timer::of(&self.store.get(cell).value)).unwrap_or_default()
    }

    fn set_timer(&mut self, handler: HandlerId, timer: Timer) {
        let Some(cell) = self.graph.handlers[handler].timer else { return };
        let old = self.timer(handler);
        if old == timer {
            return;
        }
        if let Some(due) = old.due {
            self.agenda.remove(&(due, handler));
        }
        self.agenda.extend(timer.due.map(|due| (due, handler)));
        self.store.set(cell, Datum::plain(timer.to_value()));
    }

    fn trigger_of(&self, handler: HandlerId) -> Datum {
        self.graph.handlers[handler].trigger.map(|cell| self.store.get(cell).clone()).unwrap_or_default()
    }

    fn length_ms(&self, handler: HandlerId) -> i64 {
        self.graph.handler(handler).event.duration_ms.unwrap_or(0).try_into().unwrap_or(i64::MAX)
    }

    /// Starts, moves or stops a timer, as its entity and its expression are now.
    fn adjust_timer(&mut self, handler: HandlerId) {
        let old = self.timer(handler);
        let trigger = self.trigger_of(handler).value;
        // A revision that shortens the duration brings the timer forward.
        let after = |length: i64| self.now_ms().saturating_add(length).min(old.due.unwrap_or(i64::MAX));
        let new = match self.graph.handler(handler).event.kind {
            _ if !self.is_live(self.graph.handlers[handler].owner) => Timer::default(),
            EventKind::Every => Timer { due: Some(after(self.length_ms(handler).max(1))), fired: None },
            EventKind::At => {
                let time = trigger.as_str().and_then(unix_ms);
                Timer { due: time.filter(|_| time != old.fired), ..old }
            }
            _ if trigger != Value::Bool(true) => Timer::default(),
            _ if old.fired.is_some() => old,
            _ => Timer { due: Some(after(self.length_ms(handler))), fired: None },
        };
        self.set_timer(handler, new);
    }

    /// As `adjust_timer`. A timer that this makes due fires at once, as a part of the present action.
    pub(super) fn follow_trigger(&mut self, handler: HandlerId, cause: Cause) {
        let before = self.timer(handler).due;
        self.adjust_timer(handler);
        let due = self.timer(handler).due;
        if due != before && due.is_some_and(|due| due <= self.now_ms()) {
            self.fire(handler, cause);
        }
    }

    /// The entity has come, has gone, or is another relationship than it was.
    pub(super) fn restart_timers(&mut self, entity: EntityId, cause: Cause) {
        let graph = self.graph.clone();
        for handler in graph.timers_of(entity) {
            self.set_timer(handler, Timer::default());
            self.follow_trigger(handler, cause);
        }
    }

    pub(super) fn follow_all_triggers(&mut self, cause: Cause) {
        let graph = self.graph.clone();
        graph.timers().for_each(|handler| self.follow_trigger(handler, cause));
    }

    /// Makes the agenda of a new graph.
    pub(super) fn list_timers(&mut self) {
        self.agenda = self.graph.timers().filter_map(|handler| Some((self.timer(handler).due?, handler))).collect();
    }

    fn fire(&mut self, handler: HandlerId, cause: Cause) {
        let graph = self.graph.clone();
        let listener = &graph.handlers[handler];
        let event = &graph.handler(handler).event;
        let Some(due) = self.timer(handler).due.filter(|_| self.is_live(listener.owner)) else {
            return self.set_timer(handler, Timer::default());
        };
        let next = match event.kind {
            EventKind::Every => {
                // The periods that were missed fire as one, and the later ones keep their times.
                let period = self.length_ms(handler).max(1);
                let periods = self.now_ms().saturating_sub(due) / period + 1;
                Timer { due: Some(due.saturating_add(periods.saturating_mul(period))), fired: None }
            }
            EventKind::At => Timer { due: None, fired: Some(due) },
            _ => Timer { due: None, fired: Some(0) },
        };
        self.set_timer(handler, next);
        let cause = self.record(cause, || What::Timer {
            entity: graph.entities[listener.owner].id.clone(),
            handler: listener.name.clone(),
            timer: timer_word(event).unwrap_or_default(),
            duration_ms: event.duration_ms,
        });
        self.trigger(handler, &Fields::default(), cause);
    }

    /// The timers that are due by a date and not postponed, the earliest first, each with its own date.
    pub(super) fn timers_due_by(&self, date_ms: i64) -> impl Iterator<Item = (i64, HandlerId)> {
        let due = self.agenda.range(..=(date_ms, HandlerId::MAX)).copied();
        due.filter(|(due, timer)| !self.is_postponed(*due, *timer))
    }

    /// Fires all the timers whose time has come, as one action.
    pub fn fire_due_timers(&mut self) -> Result<(), Fault> {
        let due: Vec<HandlerId> = self.timers_due_by(self.now_ms()).map(|(_, timer)| timer).collect();
        if due.is_empty() {
            return Ok(());
        }
        // Time has passed, so what follows is no loop of what came before.
        self.spent = Spent { firings: self.spent.firings, first_record: self.trace.records.len(), ..Spent::default() };
        let limit = MAX_FIRINGS.max(self.max_runs.unwrap_or(0));
        self.spent.firings += due.len();
        if self.spent.firings > limit && !self.is_embedded() {
            let message = format!("more than {limit} timers fire in this step: wait less long, or raise `--max-runs`");
            return Err(Fault { cause: self.step, ..Fault::new(FaultKind::LimitExceeded, message) });
        }
        // What fires in the pauses of a step's rollout is a part of that step.
        let step = self.pausing_rollouts().find_map(|rollout| rollout.runs[0][0].step);
        self.acting = step;
        for timer in due {
            let first = self.burst.len();
            self.fire(timer, self.step);
            let firing = Firing { timer, clock_ms: self.clock_ms };
            self.burst[first..].iter_mut().for_each(|task| task.firing = Some(firing));
        }
        self.acting = None;
        self.flush(None);
        Ok(())
    }

    /// The timers of an entity, as a snapshot has them.
    pub(super) fn saved_timers(&self, entity: EntityId) -> Map<TimerState> {
        let mut saved = Map::new();
        for handler in self.graph.timers_of(entity) {
            let Timer { due, fired } = self.timer(handler);
            let state = match self.graph.handler(handler).event.kind {
                // The compiler allows no secret time, but an IR may come from elsewhere.
                EventKind::At if self.trigger_of(handler).secret => continue,
                EventKind::At => build!(TimerState { fired: fired.and_then(saved_timestamp).map(Value::from) }),
                _ => build!(TimerState { due: due.and_then(saved_timestamp), fired: fired.map(|_| true.into()) }),
            };
            if state != TimerState::default() {
                saved.insert(self.graph.handlers[handler].name.clone(), state);
            }
        }
        saved
    }

    /// Takes the timers from the snapshot, and starts those that it lacks. None fires yet.
    pub(super) fn restore_timers(&mut self) {
        let graph = self.graph.clone();
        for handler in graph.timers() {
            let listener = &graph.handlers[handler];
            let state = graph.revision.state().get(graph.entities[listener.owner].state_key());
            if let Some(saved) = state.and_then(|state| state.timers.get(&listener.name)) {
                let fired = match (graph.handler(handler).event.kind, &saved.fired) {
                    (EventKind::At, Some(time)) => time.as_str().and_then(unix_ms),
                    (EventKind::When, Some(Value::Bool(true))) => Some(0),
                    _ => None,
                };
                let due = saved.due.as_deref().and_then(unix_ms).filter(|_| fired.is_none());
                self.set_timer(handler, Timer { due, fired });
            }
            self.adjust_timer(handler);
        }
    }
}
