"""Holds the evaluator to the table that Scarpia's own is tested with."""

import json
import unittest
from pathlib import Path
from typing import Any

from snapshot import Snapshot
from values import Fault, identity

TABLE = Path(__file__).parents[3] / "ir/model/tests/model/calls.txt"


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
