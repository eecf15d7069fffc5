#!/usr/bin/env python3
"""Runs an engine on every case of the conformance kit, and compares its traces with the expected ones."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Record = dict[str, Any]

# By kind of record, the fields that count. Other kinds and other fields are passed over.
COMPARED = {
    "handler": ("time_ms", "entity", "handler"),
    "write": ("time_ms", "entity", "slot", "old", "new"),
    "change": ("time_ms", "entity", "slot", "old", "new"),
    "link": ("time_ms", "entity", "slot", "old", "new"),
    "call": ("time_ms", "entity", "operation", "inputs", "failed"),
    "hold_back": ("template", "entities"),
    "fault": ("code",),
}


def normal(value: Any) -> Any:
    """One spelling for 1 and 1.0, at any depth."""
    if isinstance(value, dict):
        return {key: normal(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [normal(entry) for entry in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def observed(trace: list[Record]) -> Counter[str]:
    """What counts in a trace: the records of each step, in any order."""
    found: list[tuple[Any, Record]] = []
    step = 0
    for record in trace:
        kind = record.get("kind")
        if kind == "step":
            step = record.get("step", step)
        elif kind in COMPARED:
            if record.get("code") == "not-settled":
                # Each engine has its own limit, and so runs a loop for another while.
                found = [entry for entry in found if entry[0] != step]
            found.append((step, {"kind": kind} | {field: record.get(field) for field in COMPARED[kind]}))
    return Counter(f"step {step}: {json.dumps(normal(record), sort_keys=True)}" for step, record in found)


def differences(engine: list[str], case: Path, timeout: float) -> list[str]:
    """Why the engine fails the case; nothing if it passes."""
    try:
        result = subprocess.run(
            [*engine, str(case / "scenario.json")], capture_output=True, timeout=timeout, check=False
        )
        trace = [json.loads(line) for line in result.stdout.splitlines() if line.strip()]
    except subprocess.TimeoutExpired:
        return [f"no answer within {timeout:g} seconds"]
    except ValueError as error:
        return [f"the output is not one JSON object a line: {error}"]
    if not all(isinstance(record, dict) and isinstance(record.get("kind"), str) for record in trace):
        return ["each line must be an object with a `kind`"]
    expected, actual = observed(json.loads((case / "trace.json").read_bytes())), observed(trace)
    missing = [f"missing     {line}" for line in (expected - actual).elements()]
    return missing + [f"unexpected  {line}" for line in (actual - expected).elements()]


def features(case: Path) -> set[str]:
    """What the IR of a case requires."""
    return set(json.loads((case / "ir.json").read_bytes()).get("requires", []))


def main() -> int:
    cases = {
        path.parent.name: path.parent for path in sorted(Path(__file__).resolve().parent.glob("cases/*/trace.json"))
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=cases, metavar="NAME", help="run only this case")
    known = sorted(set().union(*map(features, cases.values())))
    parser.add_argument(
        "--without", action="append", choices=known, metavar="FEATURE", help="leave out the cases that require this"
    )
    parser.add_argument("--timeout", type=float, default=60, metavar="SECONDS", help="for one case (default: 60)")
    parser.add_argument(
        "engine", nargs="+", help="the command, after `--`; it gets a scenario's path as its last argument"
    )
    arguments = parser.parse_args()
    names: list[str] = arguments.case or list(cases)
    if not names:
        parser.error("there is no `cases` folder beside this script")
    left_out = [name for name in names if features(cases[name]) & set(arguments.without or [])]
    for name in left_out:
        print(f"skip {name}")
        names.remove(name)
    failures = 0
    for name in names:
        try:
            problems = differences(arguments.engine, cases[name], arguments.timeout)
        except OSError as error:
            parser.error(f"cannot run the engine: {error}")
        print(f"{'FAIL' if problems else 'ok  '} {name}", *problems, sep="\n       ")
        failures += bool(problems)
    print(f"{len(names) - failures} of {len(names)} cases pass")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
