"""`Engine` answers as `scarpia engine` does, and carries the example orchestrator."""

import json
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from support import EXAMPLES, PATIENCE_SECONDS, Sandbox

import scarpia

START = {"kind": "start", "time_ms": 0}
DUE = {"kind": "send", "to": "store", "event": "due"}


def calls(answer: dict[str, Any]) -> list[int]:
    return [effect["id"] for effect in answer["effects"] if effect["kind"] == "call"]


class Engine(Sandbox):
    def test_answers_are_those_of_the_command(self) -> None:
        new = scarpia.compile("service.yaml", inputs={"disks": 2, "ratio": 1e20})
        result = {"kind": "result", "id": 1, "outputs": {"size": 7}}
        requests: list[dict[str, Any]] = [START, DUE, result, {"kind": "update", "ir": new}, {"kind": "snapshot"}]
        engine = scarpia.Engine("service.yaml")
        answers = [engine.handle(request) for request in requests]
        printed = self.program("engine", "service.yaml", stdin="".join(f"{json.dumps(it)}\n" for it in requests))
        self.assertEqual(answers, [json.loads(line) for line in printed.stdout.splitlines()])
        graph = scarpia.Graph(answers[-1]["snapshot"])
        self.assertEqual((graph.value("store[0]", "size"), graph.value("store[0]", "disks")), (7, 2))

    def test_another_engine_takes_over_a_call_in_flight(self) -> None:
        ir = scarpia.compile("service.yaml")
        first = scarpia.Engine(ir)
        first.handle(START)
        (call,) = calls(first.handle(DUE))
        saved = json.dumps(first.handle({"kind": "save"})["saved"])

        second = scarpia.Engine(ir)
        restored = second.handle({"kind": "restore", "saved": json.loads(saved)})
        self.assertEqual([waiting["id"] for waiting in restored["in_flight"]], [call])
        answer = second.handle({"kind": "result", "id": call, "outputs": {"size": 2**53 + 1}})
        self.assertEqual(answer["effects"][-1]["new"], "9007199254740993")

    def test_a_refusal_raises_and_changes_nothing(self) -> None:
        engine = scarpia.Engine("service.yaml")
        engine.handle(START)
        (call,) = calls(engine.handle(DUE))
        before = engine.handle({"kind": "save"})
        refused: list[tuple[str, dict[str, Any]]] = [
            ("malformed", {}),
            ("malformed", {"ir": {}}),
            ("malformed", {"kind": "time", "time_ms": float("nan")}),
            ("out-of-order", START),
            ("unknown-call", {"kind": "result", "id": call + 1}),
            ("invalid-value", {"kind": "result", "id": call, "outputs": {"size": "big"}}),
        ]
        for code, request in refused:
            with self.assertRaises(scarpia.EngineError) as caught:
                engine.handle(request)
            self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).code, code)
        self.assertEqual(engine.handle({"kind": "save"}), before)

    def test_a_secret_belongs_in_the_first_request(self) -> None:
        with self.assertRaisesRegex(scarpia.Error, "`password` stays open"):
            scarpia.Engine("service.yaml", inputs={"disks": 2, "password": "hunter2"})
        self.write("secrets.yaml", "password: hunter2\n")
        with self.assertRaisesRegex(scarpia.Error, "`password` stays open"):
            scarpia.Engine("service.yaml", input_files="secrets.yaml")
        engine = scarpia.Engine("service.yaml", inputs={"disks": 2})
        engine.handle(START | {"inputs": {"password": "hunter2"}})
        self.assertNotIn("hunter2", str(engine.handle({"kind": "snapshot"})))

    def test_threads_take_turns(self) -> None:
        engine = scarpia.Engine("service.yaml")
        engine.handle(START)
        with ThreadPoolExecutor(8) as pool:
            ids = [call for answer in pool.map(engine.handle, [DUE] * 200) for call in calls(answer)]
        self.assertEqual(len(set(ids)), 200)

    def test_the_example_prints_what_its_readme_shows(self) -> None:
        def stages(text: str) -> list[list[str]]:
            """Operations overlap, so only those of one node keep their order."""
            parts = re.split(r"^(?=\S)", text, flags=re.M)
            return [sorted(part.splitlines(), key=lambda line: line.split()[0]) for part in parts if part]

        folder = EXAMPLES / "orchestrator"
        shown = (folder / "README.md").read_text().split("```text\n")[1].split("```")[0]
        words = [sys.executable, str(folder / "orchestrator.py")]
        printed = subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE_SECONDS, check=False)
        self.assertEqual((printed.returncode, printed.stderr), (0, ""))
        self.assertEqual(stages(printed.stdout), stages(shown))
