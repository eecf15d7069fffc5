"""`compile` and `plan` give the documents that the commands write."""

import json
import math
import pickle
from typing import Any

import yaml
from support import EXAMPLES, MISSPELLED, WARNED, Sandbox

import scarpia


class Compile(Sandbox):
    def given(self, name: str, value: object) -> Any:
        return scarpia.compile("service.yaml", inputs={name: value})["inputs"][name]["value"]

    def test_the_ir_is_that_of_the_command(self) -> None:
        for name in ("replicated", "website", "consumers"):
            path = EXAMPLES / name / "service.yaml"
            self.assertEqual(scarpia.compile(path), self.program_json("compile", path))

    def test_pyyaml_reads_the_same_data(self) -> None:
        path = EXAMPLES / "consumers/service.yaml"
        self.assertEqual(yaml.safe_load(self.program("compile", path, "--format=yaml").stdout), scarpia.compile(path))

    def test_inputs_win_over_files_and_scarpia_toml(self) -> None:
        self.write("scarpia.toml", '[input]\ndisks = 2\nlabel = "toml"\nratio = 2.5')
        self.write("values.yaml", "{ disks: 3, label: file }")
        ir = scarpia.compile("service.yaml", inputs={"disks": 4}, input_files="values.yaml")
        self.assertEqual([ir["inputs"][name]["value"] for name in ("disks", "label", "ratio")], [4, "file", 2.5])
        self.assertEqual(ir, self.program_json("compile", "service.yaml", "--input=disks=4", "--inputs=values.yaml"))

    def test_text_stays_text(self) -> None:
        texts = ["", "null", "5", "a: b # c", "$(1 + 1)", '"\\', "\0\t\n\x7f\x85\u2028\ufeff\uffff", "é\U0001f600"]
        for text in texts:
            self.assertEqual(self.given("label", text), text)
        self.assertEqual(self.given("anything", texts), texts)
        keys = dict.fromkeys([*texts, "<<", "long" * 1000], "a")
        self.assertEqual(self.given("ports", keys), keys)

    def test_numbers_take_their_form_in_the_ir(self) -> None:
        self.assertEqual(self.given("disks", 2**53 + 1), "9007199254740993")
        self.assertEqual(self.given("anything", [{80: "http"}, (True, None)]), [{"80": "http"}, [True, None]])
        floats = [math.nan, math.inf, -math.inf, 1e300, 1e-7, 0.1]
        expected = ["NaN", "Infinity", "-Infinity", 1e300, 1e-7, 0.1]
        self.assertEqual([self.given("ratio", number) for number in floats], expected)

    def test_a_document_with_large_floats_still_verifies(self) -> None:
        for number in (1.2345678901234567e18, 1e20):
            ir = scarpia.compile("service.yaml", inputs={"ratio": number})
            self.assertEqual(scarpia.Graph(json.loads(json.dumps(ir))).nodes(), ["store[0]"])
            self.assertEqual(scarpia.Graph(ir).nodes(), ["store[0]"])

    def test_errors_raise(self) -> None:
        with self.assertRaises(scarpia.CompileError) as caught:
            scarpia.compile(self.write("typo.yaml", MISSPELLED))
        for error in (caught.exception, pickle.loads(pickle.dumps(caught.exception))):
            self.assertEqual(error.diagnostics, scarpia.check("typo.yaml"))
            self.assertIn("typo.yaml:30:20: error[unknown-type]", str(error))

    def test_warnings_are_logged(self) -> None:
        with self.assertLogs("scarpia") as logs:
            scarpia.compile(self.write("warned.yaml", WARNED))
        self.assertEqual([record.getMessage() for record in logs.records], [str(*scarpia.check("warned.yaml"))])

    def test_no_error_shows_a_secret(self) -> None:
        with self.assertRaises(scarpia.CompileError) as caught:
            scarpia.compile("service.yaml", inputs={"password": ["hunter2"], "pasword": "hunter2", "disks": "x"})
        self.assertNotIn("hunter2", f"{caught.exception} {caught.exception.diagnostics}")

    def test_a_compiled_service_takes_no_inputs(self) -> None:
        self.write("ir.json", json.dumps(scarpia.compile("service.yaml")))
        with self.assertRaisesRegex(scarpia.Error, "is compiled already"):
            scarpia.compile("ir.json", inputs={"disks": 2})


class Plan(Sandbox):
    def test_the_plan_is_that_of_the_command(self) -> None:
        path = EXAMPLES / "replicated/service.yaml"
        self.assertEqual(
            scarpia.plan(path, parallel=2), self.program_json("plan", path, "--parallel=2", "--format=json")
        )

    def test_either_side_may_be_data(self) -> None:
        old = scarpia.compile("service.yaml")
        self.write("old.json", json.dumps(old))
        expected = self.program_json("plan", "service.yaml", "--from=old.json", "--input=disks=2", "--format=json")
        self.assertEqual(expected["summary"]["update"], 1)
        self.assertEqual(scarpia.plan("service.yaml", old=old, inputs={"disks": 2}), expected)
        new = scarpia.compile("service.yaml", inputs={"disks": 2})
        # A document is in no folder, so the settings of the working folder do not touch it.
        self.write("scarpia.toml", "broken")
        self.assertEqual(scarpia.plan(new, old=old), expected)

    def test_drift_in_a_snapshot(self) -> None:
        snapshot = scarpia.compile("service.yaml") | {"state": {"store[0]": {"missing": True}}}
        self.assertEqual([step["op"] for step in scarpia.plan(old=snapshot)["steps"]], ["create"])

    def test_a_protected_node_is_not_deleted(self) -> None:
        with self.assertRaises(scarpia.PlanError) as caught:
            scarpia.plan("service.yaml", destroy=True)
        printed = self.program("plan", "service.yaml", "--destroy", "--message-format=short").stderr
        self.assertEqual([str(found) for found in caught.exception.diagnostics], printed.splitlines())
        self.assertEqual(caught.exception.diagnostics[0].code, "protected-node")
        self.assertEqual(scarpia.plan("service.yaml", destroy=True, unprotect="store")["summary"]["delete"], 1)
        with self.assertRaisesRegex(scarpia.Error, "no node or template `stoer`"):
            scarpia.plan("service.yaml", destroy=True, unprotect=["stoer"])

    def test_a_label_needs_a_secret(self) -> None:
        self.assertEqual(scarpia.plan("service.yaml", input_version={"password": "2"})["summary"]["create"], 1)
        with self.assertRaisesRegex(scarpia.Error, "no sensitive input `label`"):
            scarpia.plan("service.yaml", input_version={"label": "2"})

    def test_an_edited_document_is_refused(self) -> None:
        ir = scarpia.compile("service.yaml")
        ir["nodes"][0]["properties"]["disks"]["value"] = 9
        with self.assertRaisesRegex(scarpia.CompileError, r"<old>:1:\d+: error\[invalid-ir\].*digest"):
            scarpia.plan("service.yaml", old=ir)
