"""Holds the evaluator to the table that Scarpia's own is tested with, and to expressions that it has no room for."""

import json
import unittest
from functools import partial
from pathlib import Path
from typing import Any

from read_ir import outcome
from snapshot import Snapshot
from values import Fault, identity

TABLE = Path(__file__).parents[3] / "ir/model/tests/model/calls.txt"
EXPRESSIONS = Path(__file__).parents[1] / "expressions.json"


class Calls(unittest.TestCase):
    def test_every_call_gives_what_the_table_says(self) -> None:
        snapshot = Snapshot({"ir_version": "1.0", "manifest": {"compiler": "none"}})
        lines = [line for line in TABLE.read_text().splitlines() if line and not line.startswith("#")]
        self.assertGreater(len(lines), 100)
        for line in lines:
            with self.subTest(line):
                head, rest = line.split(" ", 1)
                args, expected = rest.split(" -> ")
                call: Any = dict(zip(["call", "as"], head.split(":"), strict=False))
                call["args"] = [{"literal": arg} for arg in json.loads(args)]
                if expected == "fault":
                    self.assertRaises(Fault, snapshot.evaluate, call)
                else:
                    self.assertEqual(identity(snapshot.evaluate(call), None), identity(json.loads(expected), None))

    def test_lazy_calls_and_nodes_that_come_and_go(self) -> None:
        sample = json.loads(EXPRESSIONS.read_text())
        snapshot = Snapshot(sample["snapshot"])
        self.assertGreater(len(sample["cases"]), 10)
        for case in sample["cases"]:
            with self.subTest(case["name"]):
                given = outcome(partial(snapshot.evaluate, case["expr"]))
                self.assertEqual(identity(given, None), identity(case["gives"], None))
