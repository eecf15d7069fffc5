"""The calls of version 2.0 on a whole list or map. Those on a list skip its unset entries."""

from functools import cmp_to_key
from typing import Any

from arithmetic import arithmetic
from values import Fault, compare, is_scalar, text


def aggregate(call: str, kind: str | None, args: list[Any]) -> Any:
    match call, *args:
        case "total", list(entries), zero:
            return arithmetic("sum", kind, [zero, *_present(entries)])
        case "avg", list(entries):
            return _average(_present(entries), kind)
        case "sort", list(entries):
            return sorted(_present(entries), key=_order(kind))
        case "any" | "all", list(entries) if all(isinstance(entry, bool) for entry in _present(entries)):
            return True in entries if call == "any" else False not in entries
        case "keys", dict(whole):
            return sorted(whole)
        case "values", dict(whole):
            return [whole[key] for key in sorted(whole)]
        case "merge", *_ if all(isinstance(each, dict) for each in args):
            return {key: value for each in args for key, value in each.items()}
        case "without", dict(whole), *keys:
            gone = {text(key) for each in keys for key in (_present(each) if isinstance(each, list) else [each])}
            return {key: value for key, value in whole.items() if key not in gone}
    raise Fault(f"`{call}` cannot take these arguments")


def extreme(call: str, kind: str | None, args: list[Any]) -> Any:
    """`min` or `max`, which also take arguments that are unset."""
    entries = args[0] if len(args) == 1 else args
    if entries is None:
        return None
    if not isinstance(entries, list):
        raise Fault("not a list")
    pick = min if call == "min" else max
    return pick(_present(entries), key=_order(kind), default=None)


def _present(entries: list[Any]) -> list[Any]:
    return [entry for entry in entries if entry is not None]


def _average(entries: list[Any], kind: str | None) -> Any:
    if not entries:
        return None
    kind = kind if is_scalar(entries[0]) else "float"
    return arithmetic("quotient", kind, [arithmetic("sum", kind, entries), len(entries)])


def _order(kind: str | None) -> Any:
    """A key to sort by."""

    def strictly(a: Any, b: Any) -> int:
        order = compare(a, b, kind)
        if order is None:
            raise Fault("the values have no order")
        return order

    return cmp_to_key(strictly)
