"""Prints the waves in which the nodes of an IR or snapshot can be created, and the present values of its
live properties and its outputs.

usage: python read_ir.py FILE
"""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from document import Refused, load, waves
from ir_types import Ir, Slot
from snapshot import Snapshot
from values import Fault, Unknown


def outcome(slot: Slot, read: Callable[[], Any]) -> Any:
    if slot.get("sensitive"):
        return "sensitive"
    try:
        return {"value": read()}
    except Unknown:
        return "unknown"
    except Fault:
        return "fault"


def report(ir: Ir) -> dict[str, Any]:
    snapshot = Snapshot(ir)
    live: dict[str, dict[str, Any]] = {}
    for node in ir.get("nodes", []):
        for name, slot in node.get("properties", {}).items():
            if "expr" in slot:
                read = partial(snapshot.read, {"entity": node["id"], "property": name})
                live.setdefault(node["id"], {})[name] = outcome(slot, read)
    outputs = {name: outcome(slot, partial(snapshot.present, slot)) for name, slot in ir.get("outputs", {}).items()}
    return {"waves": waves(ir), "live": live, "outputs": outputs}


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
