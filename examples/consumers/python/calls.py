"""The built-in calls, on arguments that are known. The lazy ones are in snapshot.py."""

import base64
import re
from collections.abc import Iterable
from typing import Any

from aggregates import aggregate, extreme
from arithmetic import arithmetic
from durations import elapsed, shift
from values import Fault, compare, identity, text

_ORDERS = {"less_than": {-1}, "less_or_equal": {-1, 0}, "greater_than": {1}, "greater_or_equal": {0, 1}}
_ARITHMETIC = {"sum", "product", "difference", "quotient", "remainder", "round", "floor", "ceil"}
_AGGREGATES = {"total", "avg", "sort", "any", "all", "keys", "values", "merge", "without"}


def apply(call: str, kind: str | None, args: list[Any]) -> Any:
    """`kind` is the call's `as`."""
    try:
        if call == "list":
            return args
        if call == "map":
            return {text(k): v for k, v in zip(args[::2], args[1::2], strict=True) if k is not None and v is not None}
        if call == "equal":
            return identity(args[0], kind) == identity(args[1], kind)
        if call in ("min", "max"):
            return extreme(call, kind, args)
        if any(arg is None for arg in args):
            return None
        if call in _ARITHMETIC:
            return arithmetic(call, kind, args)
        if call in _AGGREGATES:
            return aggregate(call, kind, args)
        verdict = _test(call, kind, args)
        return _transform(call, kind, args) if verdict is None else verdict
    except (ArithmeticError, TypeError, ValueError, re.error) as error:
        raise Fault(f"`{call}` cannot take these arguments") from error


def _test(call: str, kind: str | None, args: list[Any]) -> bool | None:
    match call, *args:
        case "not", bool(a):
            return not a
        case "xor", bool(a), bool(b):
            return a != b
        case _, a, b if call in _ORDERS:
            return compare(a, b, kind) in _ORDERS[call]
        case "matches", str(whole), str(pattern):
            return re.search(pattern, whole) is not None
        case "has_prefix" | "has_suffix" | "contains", str(whole), str(part):
            return _holds(call, whole, part)
        case "has_prefix" | "has_suffix" | "contains", list(whole), list(part):
            return _holds(call, identity(whole, kind), identity(part, kind))
        case ("valid_values", value, list(whole)) | ("has_entry", list(whole) | dict(whole), value):
            return identity(value, kind) in _entries(whole, kind)
        case "has_all_entries", list(whole) | dict(whole), list(wanted):
            return _entries(wanted, kind) <= _entries(whole, kind)
        case "has_any_entry", list(whole) | dict(whole), list(wanted):
            return bool(_entries(wanted, kind) & _entries(whole, kind))
        case "has_key", dict(whole), key:
            return text(key) in whole
        case "has_all_keys", dict(whole), list(keys):
            return all(text(key) in whole for key in keys)
        case "has_any_key", dict(whole), list(keys):
            return any(text(key) in whole for key in keys)
    return None


def _transform(call: str, kind: str | None, args: list[Any]) -> Any:
    match call, *args:
        case "get", list(whole), int(index):
            return whole[index] if 0 <= index < len(whole) else None
        case "get", dict(whole), key:
            return whole.get(text(key))
        case "length", str(whole) | list(whole) | dict(whole):
            return len(base64.b64decode(str(whole)) if kind == "bytes" else whole)
        case "concat", list(), *_:
            return sum(args, [])
        case "concat", *_:
            return "".join(map(text, args))
        case "join", list(entries), *separator:
            return None if None in entries else "".join(separator).join(map(text, entries))
        case "token", str(whole), str(separators), int(index):
            parts = re.split(f"[{re.escape(separators)}]", whole) if separators else [whole]
            if 0 <= index < len(parts):
                return parts[index]
        case "union", *_:
            return _distinct(sum(args, []), kind)
        case "intersection", list(first), *others:
            common = _entries(first, kind).intersection(*(_entries(other, kind) for other in others))
            return _distinct((entry for entry in first if identity(entry, kind) in common), kind)
        case "shift", str(timestamp), duration:
            return shift(timestamp, duration)
        case "elapsed", str(later), str(earlier):
            return elapsed(later, earlier)
    raise Fault(f"`{call}` cannot take these arguments")


def _holds(call: str, whole: Any, part: Any) -> bool:
    last = len(whole) - len(part)
    starts = {"has_prefix": [0], "has_suffix": [max(last, 0)]}.get(call, range(last + 1))
    return any(whole[start : start + len(part)] == part for start in starts)


def _entries(whole: Any, kind: str | None) -> set[object]:
    return {identity(entry, kind) for entry in (whole.values() if isinstance(whole, dict) else whole)}


def _distinct(entries: Iterable[Any], kind: str | None) -> list[Any]:
    first: dict[object, Any] = {}
    for entry in entries:
        first.setdefault(identity(entry, kind), entry)
    return list(first.values())
