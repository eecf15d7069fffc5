"""Keeps the books of a run: takes what the steps have done, says which can run next, and writes the snapshot.

The snapshot is whole at every moment, and only the run that holds its lock writes it. It never holds less than has
happened: a step counts as under way before it starts, and each operation is saved as soon as it has succeeded.
No message holds a value, and the ledger holds only those that the snapshot does.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# The keeper of a run that has just ended lets go well within this time.
LOCK_PATIENCE_SECONDS = 2.0
POLL_SECONDS = 0.1


def main(text: str) -> None:
    request = json.loads(text)
    try:
        answer = {"open": open_books, "save": save, "settle": settle}[request["do"]](request)
    except OSError as error:
        sys.exit(f"The snapshot cannot be written: {error}")
    print(json.dumps(answer))


def open_books(request: Json) -> Json:
    """Locks the snapshot for as long as ansible-playbook lives, and starts the ledger."""
    snapshot, plan = Path(request["snapshot"]), json.loads(request["plan"])
    if snapshot.exists() and not snapshot.is_file():
        sys.exit(f"{snapshot} is not a file. Set scarpia_snapshot to one.")
    lock_path = Path(f"{snapshot}.lock")
    lock = take_lock(lock_path)
    if lock is None:
        sys.exit(f"Another playbook is running on {snapshot}. Wait for it to end, and plan again.")
    folder = Path(tempfile.mkdtemp(prefix="scarpia-"))
    keep_lock(lock, lock_path, folder, int(request["process"]))
    found = digest(snapshot)
    if found not in (None, plan["snapshot_digest"]):
        sys.exit(
            f"{snapshot} is not the snapshot that this plan starts from, and would be lost. "
            "Plan again with --from and that file, or set scarpia_snapshot to another one."
        )
    fixed = {"snapshot": str(snapshot), "document": request["document"], **{k: plan[k] for k in ("rounds", "records")}}
    (folder / "plan.json").write_text(json.dumps(fixed))
    (folder / "ledger.json").write_text(json.dumps({"digest": found, "marks": {}, "cells": {}, "due": []}))
    return {"folder": str(folder)}


def take_lock(path: Path) -> int | None:
    deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
    while True:
        lock = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        with contextlib.suppress(BlockingIOError, FileNotFoundError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # The last holder removes the file, and a lock on that one would keep nobody out.
            if os.path.samestat(os.fstat(lock), path.stat()):
                return lock
        os.close(lock)
        if time.monotonic() > deadline:
            return None
        time.sleep(POLL_SECONDS)


def keep_lock(lock: int, path: Path, folder: Path, process: int) -> None:
    """Leaves a process that holds the lock until another one ends, however it does. No task lives that long."""
    os.kill(process, 0)
    if os.fork() != 0:
        return
    try:
        os.setsid()
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nothing, stream)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            while True:
                os.kill(process, 0)
                time.sleep(POLL_SECONDS)
        # A task that has outlived the run must not write after the next run has begun.
        with turn(folder):
            shutil.rmtree(folder)
        if os.path.samestat(os.fstat(lock), path.stat()):
            path.unlink()
    finally:
        os._exit(0)


@contextlib.contextmanager
def turn(folder: Path) -> Iterator[None]:
    """Steps run side by side, and take turns at the ledger."""
    with (folder / "turn").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def books(request: Json) -> Iterator[tuple[Json, Json]]:
    """Lends the plan and the ledger, and then writes the snapshot."""
    folder = Path(request["folder"])
    with turn(folder):
        plan = json.loads((folder / "plan.json").read_text())
        ledger = json.loads((folder / "ledger.json").read_text())
        yield plan, ledger
        kept = {cell for record in plan["records"] for cell, _ in record["cells"]}
        ledger["cells"] = {cell: value for cell, value in ledger["cells"].items() if cell in kept}
        snapshot = Path(plan["snapshot"])
        if digest(snapshot) != ledger["digest"]:
            sys.exit(f"Something else has changed {snapshot} during this run.")
        state = json.dumps(state_of(plan["records"], ledger), indent=2, sort_keys=True, allow_nan=False)
        replace(snapshot, plan["document"] + state.replace("\n", "\n  ") + "\n}\n")
        ledger["digest"] = digest(snapshot)
        replace(folder / "ledger.json", json.dumps(ledger))


def save(request: Json) -> Json:
    """Takes in what one step has done so far."""
    with books(request) as (_, ledger):
        take_in(ledger, request["report"])
    return {}


def take_in(ledger: Json, report: Json) -> None:
    ledger["marks"].update(dict.fromkeys(report["marks"], 0))
    ledger["marks"].update({key: 0 for key in report["writes"] if key.startswith("changed ")})
    ledger["cells"].update(report["writes"])


def settle(request: Json) -> Json:
    """Takes in the last round, settles the steps that call nothing, and finds those that can run now."""
    errors, due, pause_ms = [], [], 0
    with books(request) as (plan, ledger):
        marks = ledger["marks"]
        ledger["cells"].update(request["cells"])
        for job, report in zip(ledger["due"], request["reports"], strict=True):
            if report is None:
                errors.append(f"{job['host']} did not run to its end")
                continue
            take_in(ledger, report)
            del marks[f"underway {job['step']}"]
            if report["failed"] is None:
                marks[job["step"]] = 0
            else:
                errors.append(report["error"])
        for step in plan["rounds"][request["round"]]:
            if not all(mark in marks for mark in step["after"]):
                continue
            if "host" in step:
                due.append(step)
                marks[f"begun {step['step']}"] = marks[f"underway {step['step']}"] = 0
            elif "batch" in step:
                # A barrier's mark counts the failures of its rollout so far.
                failures = sum(not all(mark in marks for mark in unit) for unit in step["batch"])
                failures += sum(marks[barrier] for barrier in step["after"])
                if failures <= (step["max_failures"] or 0):
                    marks[step["step"]] = failures
                    pause_ms = max(pause_ms, step["pause_ms"] or 0)
            else:
                marks[step["step"]] = 0
        ledger["due"] = due
    return {"errors": errors, "due": [job["host"] for job in due], "pause_ms": pause_ms}


def state_of(records: list[Json], ledger: Json) -> Json:
    state: Json = {}
    marks, cells = ledger["marks"], ledger["cells"]
    for record in records:
        has_begun = not record["when"] or any(mark in marks for mark in record["when"])
        if not has_begun or any(mark in marks for mark in record["unless"]):
            continue
        entry = state.setdefault(record["key"], {})
        merge(entry, record["fields"])
        for cell, (*path, name) in record["cells"]:
            # An attribute that has been unset must not fall back to its initial value.
            if cell in cells and (cells[cell] is not None or path[-1:] == ["attributes"]):
                holder = entry
                for key in path:
                    holder = holder.setdefault(key, {})
                holder[name] = cells[cell]
    listed = {record["key"] for record in records if record["is_listed"]}
    return {key: entry for key, entry in state.items() if entry or key in listed}


def merge(into: Json, part: Json) -> None:
    for key, value in part.items():
        if isinstance(value, dict):
            merge(into.setdefault(key, {}), value)
        elif isinstance(value, list):
            into[key] = [entry for entry in into.get(key, []) if entry not in value] + value
        else:
            into[key] = value


def digest(path: Path) -> str | None:
    """`None` if there is nothing to lose."""
    content = path.read_bytes() if path.exists() else b""
    return hashlib.sha256(content).hexdigest() if content else None


def replace(path: Path, text: str) -> None:
    """Writes a file all at once, even if the power fails."""
    draft = Path(f"{path}.new")
    draft.unlink(missing_ok=True)
    with draft.open("xb") as file:
        if path.exists():
            shutil.copymode(path, draft)
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)
