"""The calls on timestamps and durations. They count in whole nanoseconds, so nothing is rounded."""

from datetime import UTC, datetime, timedelta
from typing import Any

from values import CYCLE_SECONDS, Fault, instant, is_scalar, number

_SECOND = 10**9
_MILLISECOND = 10**6


def shift(timestamp: str, duration: Any) -> str:
    if not is_scalar(duration) or duration["unit"] != "ms" or not isinstance(length := number(duration), int):
        raise Fault("not a duration")
    seconds, fraction = divmod(_nanoseconds(timestamp) + length * _MILLISECOND, _SECOND)
    cycles, seconds = divmod(seconds, CYCLE_SECONDS)
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    year = moment.year + 400 * cycles
    if not 0 <= year <= 9999:
        raise Fault("the year is out of range")
    digits = f".{fraction:09}".rstrip("0") if fraction else ""
    return f"{year:04}-{moment:%m-%dT%H:%M:%S}{digits}Z"


def elapsed(later: str, earlier: str) -> dict[str, Any]:
    difference = _nanoseconds(later) - _nanoseconds(earlier)
    length = abs(difference) // _MILLISECOND
    return {"value": -length if difference < 0 else length, "unit": "ms"}


def _nanoseconds(timestamp: str) -> int:
    minute, rest = instant(timestamp)
    return minute * _SECOND + rest
