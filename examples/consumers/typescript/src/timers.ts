// When the timers of a snapshot fire next.

import type { Event, Expr, TimerState } from "./ir-types.js";
import type { Snapshot } from "./snapshot.js";
import { Unknown, identity } from "./values.js";

export const TIMER_KINDS = ["every", "at", "when"];

/** A timestamp, which may have passed, or `null` if the timer is not running. */
export function due(snapshot: Snapshot, event: Event, timer: TimerState): unknown {
  if (event.kind === "at") {
    const time = snapshot.evaluate(event.expr as Expr);
    return identity(time, "timestamp") === identity(timer.fired ?? null, "timestamp") ? null : time;
  }
  if (event.kind === "when" && (snapshot.evaluate(event.expr as Expr) !== true || timer.fired === true)) return null;
  if (timer.due === undefined) throw new Unknown();
  return timer.due;
}
