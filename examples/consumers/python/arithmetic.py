"""Arithmetic: exact on integers, and in doubles on all else."""

import math
import operator
from functools import reduce
from typing import Any

from values import MAX_SAFE_INTEGER, Fault, is_scalar, number


def arithmetic(call: str, kind: str | None, args: list[Any]) -> Any:
    units = {arg["unit"] for arg in args if is_scalar(arg)}
    if len(units) > 1:
        raise Fault("the units differ")
    is_whole = bool(units) and kind == "integer"
    result = _compute(call, [float(number(arg)) if kind == "float" else number(arg) for arg in args], is_whole)
    value = _as_value(math.trunc(result) if is_whole else result)
    return {"value": value, "unit": units.pop()} if units else value


def _compute(call: str, numbers: list[Any], is_whole: bool) -> Any:
    is_exact = all(isinstance(each, int) for each in numbers)
    match call, numbers:
        case "sum", _:
            # Since Python 3.12, `sum` makes up for rounding, and so differs from adding doubles one by one.
            return reduce(operator.add, numbers, 0)
        case "product", _:
            return math.prod(numbers)
        case "difference", [a, b]:
            return a - b
        case "quotient", [a, b]:
            return (a - _compute("remainder", numbers, is_whole)) // b if is_whole and is_exact else a / b
        case "remainder", [a, b]:
            return abs(a) % abs(b) * (-1 if a < 0 else 1)
        case "round", [a]:
            return math.ceil(a) if a - math.floor(a) > 0.5 else math.floor(a)
        case "floor", [a]:
            return math.floor(a)
        case "ceil", [a]:
            return math.ceil(a)
    raise Fault(f"`{call}` cannot take this number of arguments")


def _as_value(result: int | float) -> int | float | str:
    if isinstance(result, float):
        return result if math.isfinite(result) else {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}[str(result)]
    if not -(2**63) <= result < 2**63:
        raise Fault("the result does not fit 64 bits")
    return result if abs(result) <= MAX_SAFE_INTEGER else str(result)
