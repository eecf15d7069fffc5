"""When the timers of a snapshot fire next."""

from typing import Any

from ir_types import Event, TimerState
from snapshot import Snapshot
from values import Unknown, identity

TIMER_KINDS = ("every", "at", "when")


def due(snapshot: Snapshot, event: Event, timer: TimerState) -> Any:
    """A timestamp, which may have passed, or `None` if the timer is not running."""
    if event["kind"] == "at":
        time = snapshot.evaluate(event["expr"])
        return None if identity(time, "timestamp") == identity(timer.get("fired"), "timestamp") else time
    if event["kind"] == "when" and (snapshot.evaluate(event["expr"]) is not True or timer.get("fired") is True):
        return None
    if "due" not in timer:
        raise Unknown
    return timer["due"]
