"""Values in the IR's forms: their text, their equality and their order. Unset is `None`."""

import re
from datetime import datetime
from decimal import Decimal
from typing import Any

import rfc8785

MAX_SAFE_INTEGER = 2**53 - 1
# The calendar repeats every 400 years. That reaches the year 0, which `datetime` lacks.
CYCLE_SECONDS = 146097 * 86400
_VERSION = re.compile(r"([0-9]+)\.([0-9]+)(?:\.([0-9]+)(?:\.(\w+)(?:-([0-9]+))?)?)?")
_TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d):(\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d))?")


class Fault(Exception):
    """A call cannot be carried out."""


class Unknown(Exception):
    """The snapshot does not say."""


def is_scalar(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"value", "unit"}


def number(value: Any) -> int | float:
    """The number of a value, also of a scalar and of a string that stands for one."""
    match value:
        case int() | float() if not isinstance(value, bool):
            return value
        case "NaN" | "Infinity" | "-Infinity":
            return float(value)
        case str() if re.fullmatch(r"-?[0-9]{16,19}", value) and abs(int(value)) > MAX_SAFE_INTEGER:
            return int(value)
        case dict() if is_scalar(value):
            return number(value["value"])
    raise Fault("not a number")


def text(value: Any) -> str:
    match value:
        case str():
            return value
        case float():
            return format(Decimal(repr(value + 0.0)).normalize(), "f")
        case dict() if is_scalar(value):
            return f"{text(value['value'])} {value['unit']}"
    return rfc8785.dumps(value).decode()


def identity(value: Any, kind: str | None) -> object:
    """What equal values have in common. `kind` is a call's `as`."""
    if isinstance(value, list):
        return tuple(identity(entry, kind) for entry in value)
    if isinstance(value, str) and kind in ("version", "timestamp"):
        return _version(value) if kind == "version" else instant(value)
    return rfc8785.dumps(value)


def compare(a: Any, b: Any, kind: str | None) -> int | None:
    """-1, 0 or 1, or `None` if the two have no order."""
    if kind == "version":
        a, b = _version(a), _version(b)
        if a[:2] == b[:2] and a[2] != b[2]:
            return None
    elif kind == "timestamp":
        a, b = instant(a), instant(b)
    elif kind is not None or not (isinstance(a, str) and isinstance(b, str)):
        if (is_scalar(a) and a["unit"]) != (is_scalar(b) and b["unit"]):
            raise Fault("the units differ")
        a, b = number(a), number(b)
    return -1 if a < b else 1 if a > b else 0 if a == b else None


def _version(value: str) -> tuple[tuple[int, ...], bool, str, int]:
    if not (parts := _VERSION.fullmatch(value)):
        raise Fault("not a version")
    return tuple(int(part or 0) for part in parts.group(1, 2, 3)), not parts[4], parts[4] or "", int(parts[5] or 0)


def instant(value: str) -> tuple[int, int]:
    """The minute in Unix time, and the nanoseconds into it: `datetime` has neither nanoseconds nor leap seconds."""
    if not (parts := _TIMESTAMP.fullmatch(value.upper())):
        raise Fault("not a timestamp")
    cycles, year = divmod(int(parts[1][:4]) - 2000, 400)
    minute = datetime.fromisoformat(f"{2000 + year}{parts[1][4:]}T{parts[2] or '00:00'}{parts[5] or 'Z'}")
    nanoseconds = int((parts[3] or "0") + (parts[4] or "").ljust(9, "0")[:9])
    return int(minute.timestamp()) + cycles * CYCLE_SECONDS, nanoseconds
