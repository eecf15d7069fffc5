"""Prints which nodes of an IR or snapshot exist, the waves in which they can be created, the present values of its
live properties and its outputs, whether its invariants hold, and when its timers fire next.

usage: python read_ir.py FILE
"""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from document import Refused, load, waves
from ir_types import Invariant, Ir, Node, Slot
from snapshot import Snapshot
from timers import TIMER_KINDS, due
from values import Fault, Unknown


def outcome(compute: Callable[[], Any]) -> Any:
    try:
        return {"value": compute()}
    except Unknown:
        return "unknown"
    except Fault:
        return "fault"


def shown(slot: Slot, read: Callable[[], Any]) -> Any:
    return "sensitive" if slot.get("sensitive") else outcome(read)


def is_there(snapshot: Snapshot, entity_id: str) -> bool:
    return bool(outcome(partial(snapshot.exists, entity_id)) == {"value": True})


def live_properties(snapshot: Snapshot, nodes: list[Node]) -> dict[str, Any]:
    live: dict[str, dict[str, Any]] = {}
    for node in nodes:
        for name, slot in node.get("properties", {}).items():
            if "expr" in slot:
                read = partial(snapshot.read, {"entity": node["id"], "property": name})
                live.setdefault(node["id"], {})[name] = shown(slot, read)
    return live


def verdicts(snapshot: Snapshot, invariants: dict[str, Invariant]) -> dict[str, str]:
    def verdict(invariant: Invariant) -> str:
        result = outcome(partial(snapshot.evaluate, invariant["condition"]))
        if isinstance(result, str):
            return result
        return "broken" if result["value"] is False else "holds"

    return {name: verdict(invariant) for name, invariant in invariants.items()}


def timers(snapshot: Snapshot, ir: Ir) -> dict[str, Any]:
    entities: list[Any] = [*ir.get("nodes", []), *ir.get("relationships", []), *ir.get("policies", [])]
    for requirement in ir.get("open_requirements", []):
        if outcome(partial(snapshot.target, requirement["id"])) != {"value": None}:
            entities.append(requirement)
    result: dict[str, dict[str, Any]] = {}
    for entity in entities:
        running = ir.get("state", {}).get(entity["id"], {}).get("timers", {})
        for name, handler in entity.get("handlers", {}).items():
            if handler["event"]["kind"] in TIMER_KINDS and is_there(snapshot, entity["id"]):
                when = partial(due, snapshot, handler["event"], running.get(name, {}))
                result.setdefault(entity["id"], {})[name] = outcome(when)
    return result


def report(ir: Ir) -> dict[str, Any]:
    snapshot = Snapshot(ir)
    listed = ir.get("nodes", [])
    nodes = [node for node in listed if is_there(snapshot, node["id"])]
    return {
        "exists": {node["id"]: outcome(partial(snapshot.exists, node["id"])) for node in listed if "exists" in node},
        "waves": waves(nodes),
        "live": live_properties(snapshot, nodes),
        "outputs": {name: shown(slot, partial(snapshot.present, slot)) for name, slot in ir.get("outputs", {}).items()},
        "invariants": verdicts(snapshot, ir.get("invariants", {})),
        "node_invariants": {
            node["id"]: verdicts(snapshot, node["invariants"]) for node in nodes if node.get("invariants")
        },
        "timers": timers(snapshot, ir),
    }


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        ir = load(Path(sys.argv[1]).read_bytes())
    except (OSError, Refused) as error:
        sys.exit(f"{sys.argv[1]}: {error}")
    print(json.dumps(report(ir), indent=2))


if __name__ == "__main__":
    main()
