#!/usr/bin/env python3
"""Runs one scenario of the kit on Scarpia's embedded engine (docs/engine.md), and prints the records that count.

usage: ./run.py -- ./adapter.py SCARPIA

That talks to `scarpia engine`. For another transport, import this file and hand `print_trace` your own `Connect`.
"""

import json
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

Message = dict[str, Any]
# Takes a request, and gives its answer.
Transport = Callable[[Message], Message]
# Opens an engine for the IR at a path.
Connect = Callable[[Path], AbstractContextManager[Transport]]

MILLISECONDS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}


class Fault(Exception):
    """Ends a scenario, though the engine could go on."""


class Driver:
    """An orchestrator whose operations answer as a scenario says, and whose clock jumps."""

    def __init__(self, transport: Transport, scenario: Message, folder: Path) -> None:
        self.transport = transport
        self.scenario = scenario
        self.folder = folder
        start = datetime.fromisoformat(scenario.get("start", "2000-01-01T00:00:00Z").replace("Z", "+00:00"))
        self.start_ms = round(start.timestamp() * 1000)
        self.now_ms = self.start_ms
        self.answer: Message = {}
        self.calls: deque[Message] = deque()
        self.records: list[Message] = []

    def record(self, record: Message) -> None:
        self.records.append(record | {"time_ms": self.now_ms - self.start_ms})

    def ask(self, request: Message) -> None:
        self.answer = self.transport(request)
        if "error" in self.answer:
            raise RuntimeError(f"the engine refuses `{request['kind']}`: {self.answer['error']['message']}")
        for effect in self.answer["effects"]:
            if effect["kind"] == "call":
                self.calls.append(effect)
                continue
            self.record(effect)
            if effect["kind"] == "fault":
                raise Fault

    def answer_calls(self) -> None:
        while self.calls:
            call = self.calls.popleft()
            mocks = [
                mock
                for mock in self.scenario.get("operations", [])
                if mock["operation"] == call["operation"] and mock.get("node") in (None, call["entity"])
            ]
            mock: Message = max(mocks, key=lambda mock: "node" in mock, default={})
            failed = mock.get("fail", False)
            if not call.get("delegate"):
                hidden = dict.fromkeys(call.get("sensitive", []), "(sensitive)")
                self.record(call | {"inputs": call["inputs"] | hidden, "failed": failed})
            self.ask({"kind": "result", "id": call["id"], "outputs": mock.get("outputs", {}), "failed": failed})

    def move_clock(self, time_ms: int) -> None:
        self.now_ms = time_ms
        self.ask({"kind": "time", "time_ms": time_ms})
        self.answer_calls()

    def settle(self) -> None:
        self.answer_calls()
        while self.answer["busy"]:
            self.move_clock(self.answer["wake_ms"])

    def wait(self, duration: str) -> None:
        number, unit = duration.split()
        end_ms = self.now_ms + round(float(number) * MILLISECONDS[unit])
        while self.answer["wake_ms"] is not None and self.answer["wake_ms"] < end_ms:
            self.move_clock(self.answer["wake_ms"])
        self.move_clock(end_ms)

    def take(self, step: Message) -> None:
        ((kind, value),) = step.items()
        if kind == "send":
            self.ask({"kind": "send"} | value)
        elif kind == "together":
            for part in value:
                self.take(part)
        elif kind == "wait":
            self.wait(value)
        elif kind == "update":
            ir = json.loads((self.folder / value["template"]).read_bytes())
            self.ask({"kind": "update", "ir": ir, "inputs": value.get("inputs", {})})
        elif not kind.startswith("expect"):
            raise RuntimeError(f"the kit has no step `{kind}`")

    def run(self) -> None:
        self.record({"kind": "step", "step": 0})
        self.ask({"kind": "start", "time_ms": self.start_ms, "inputs": self.scenario.get("inputs", {})})
        self.settle()
        for number, step in enumerate(self.scenario["steps"], start=1):
            self.record({"kind": "step", "step": number})
            self.take(step)
            self.settle()


def trace(path: Path, connect: Connect) -> list[Message]:
    """The records of the scenario at this path."""
    scenario = json.loads(path.read_bytes())
    with connect(path.parent / scenario["template"]) as transport:
        driver = Driver(transport, scenario, path.parent)
        try:
            driver.run()
        except Fault:
            return driver.records
        return driver.records


def print_trace(path: Path, connect: Connect) -> None:
    """A failure is printed as a fault, since the runner goes by the records alone."""
    try:
        records = trace(path, connect)
    except Exception as error:
        records = [{"kind": "fault", "code": f"the adapter has failed: {error!r}"}]
    for record in records:
        print(json.dumps(record))


def lines(scarpia: str) -> Connect:
    """JSON lines, to and from the command `scarpia engine`."""

    @contextmanager
    def connect(ir: Path) -> Iterator[Transport]:
        with subprocess.Popen([scarpia, "engine", str(ir)], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:

            def transport(request: Message) -> Message:
                assert engine.stdin and engine.stdout
                engine.stdin.write(json.dumps(request).encode() + b"\n")
                engine.stdin.flush()
                answer: Message = json.loads(engine.stdout.readline())
                return answer

            yield transport

    return connect


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print_trace(Path(sys.argv[2]), lines(sys.argv[1]))
