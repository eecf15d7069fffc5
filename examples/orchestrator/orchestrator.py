#!/usr/bin/env python3
"""An orchestrator whose nodes are local processes. It deploys service.yaml, mends a failure and scales."""

import subprocess
import sys
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import scarpia

Data = dict[str, Any]

# A node's process ends when its input does, so none outlives this program.
PROGRAM = [sys.executable, "-c", "import sys; sys.stdin.read()"]


class Platform:
    """The part that is a vendor's own: it carries out operations, and knows what is running."""

    def __init__(self) -> None:
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def run(self, call: Data) -> Data:
        """Gives the outputs of an operation, or raises. A process needs no work to be created or configured."""
        if call["operation"] == "Lifecycle.start":
            self.processes[call["entity"]] = subprocess.Popen(PROGRAM, stdin=subprocess.PIPE)
            return {"pid": self.processes[call["entity"]].pid}
        if call["operation"] == "Lifecycle.stop":
            self.processes.pop(call["entity"]).communicate()
        return {}


class Orchestrator:
    """The loop between the engine, which decides, and the platform, which acts."""

    def __init__(self, service: Path, platform: Platform) -> None:
        self.engine = scarpia.Engine(service)
        self.platform = platform
        self.pool = ThreadPoolExecutor()
        self.in_flight: dict[Future[Data], int] = {}
        self.wake_ms: int | None = None
        self.has_failed = False
        # The engine refuses a time that goes back, which that of the wall clock may.
        self.epoch = time.time() - time.monotonic()

    def now_ms(self) -> int:
        return int((self.epoch + time.monotonic()) * 1000)

    def tell(self, kind: str, **fields: Any) -> None:
        """Gives the engine one request, and starts the operations that follow from it."""
        answer = self.engine.handle({"kind": kind, **fields})
        self.wake_ms = answer["wake_ms"]
        for effect in answer["effects"]:
            if effect["kind"] == "call":
                print(f"  {effect['entity']} {effect['operation']}")
                self.in_flight[self.pool.submit(self.platform.run, effect)] = effect["id"]
            elif effect["kind"] == "fault" or effect.get("ok") is False:
                print(f"  trouble: {effect}")
                self.has_failed = True

    def report(self, kind: str, **fields: Any) -> None:
        """The engine learns the time before it learns what has happened."""
        self.tell("time", time_ms=self.now_ms())
        self.tell(kind, **fields)

    def probe(self) -> None:
        for node, process in list(self.platform.processes.items()):
            self.report("send", to=node, event="Health.probed", payload={"ok": process.poll() is None})

    def settle(self) -> None:
        """Passes on results as they come, and the time when it is due, until nothing is left to wait for."""
        while self.in_flight or self.wake_ms is not None:
            seconds = None if self.wake_ms is None else max(0, self.wake_ms - self.now_ms()) / 1000
            if not self.in_flight:
                time.sleep(seconds or 0)
            for future in wait(self.in_flight, seconds, FIRST_COMPLETED).done:
                if error := future.exception():
                    print(f"  trouble: {error!r}")
                    self.has_failed = True
                outcome = {"failed": True} if error else {"outputs": future.result()}
                self.report("result", id=self.in_flight.pop(future), **outcome)
            self.tell("time", time_ms=self.now_ms())


def main() -> int:
    platform = Platform()
    orchestrator = Orchestrator(Path(__file__).with_name("service.yaml"), platform)

    print("Deploy")
    orchestrator.tell("deploy", time_ms=orchestrator.now_ms())
    orchestrator.settle()

    print("The queue dies")
    platform.processes["queue[0]"].kill()
    platform.processes["queue[0]"].communicate()
    orchestrator.probe()
    orchestrator.settle()
    orchestrator.probe()

    for backlog in (250, 120):
        print(f"The backlog is {backlog}")
        orchestrator.report("send", to="queue[0]", event="measured", payload={"backlog": backlog})
        orchestrator.settle()

    print("Destroy")
    orchestrator.report("destroy")
    orchestrator.settle()
    return 1 if orchestrator.has_failed or platform.processes else 0


if __name__ == "__main__":
    sys.exit(main())
