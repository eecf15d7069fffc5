"""The wrapper for the OASIS harness gives the harness's statuses and JSON, when it is run as the harness runs it."""

import json
import os
import shutil
import subprocess
import sys

from support import CONSOLE_SCRIPT, MISSPELLED, ROOT, SERVICE, Sandbox


class Wrapper(Sandbox):
    def wrap(self, *words: str, path: str = os.path.dirname(CONSOLE_SCRIPT)) -> "subprocess.CompletedProcess[str]":
        command = [sys.executable, str(ROOT / "tools/oasis/wrapper.py"), *words]
        return subprocess.run(command, env={"PATH": path}, capture_output=True, text=True, check=False)

    def verdict(self, file: str, **how: str) -> tuple[int, str]:
        run = self.wrap(file, **how)
        response = json.loads(run.stdout)
        summary = response["wrapper"]
        self.assertEqual((summary["success"], summary["error"]), (run.returncode == 0, run.returncode != 0))
        self.assertEqual(summary["executedCommand"][-1], file)
        self.assertEqual(set(response["processor"]), {"stdout", "stderr", "return_code"})
        self.assertEqual(response["processorResult"], response["processor"])
        return run.returncode, summary["errorReason"]

    def test_valid_files(self) -> None:
        self.write("package/main.yaml", SERVICE)
        shutil.make_archive("package", "zip", "package")
        self.assertEqual(self.verdict("service.yaml"), (0, ""))
        self.assertEqual(self.verdict("package.zip"), (0, ""))

    def test_invalid_files(self) -> None:
        self.write("typo.yaml", MISSPELLED)
        self.write("empty.yaml", "")
        self.write("tolerated.yaml", SERVICE.replace("type: map,", "type: map, key_schema: integer,"))
        self.assertEqual(self.program("check", "tolerated.yaml").returncode, 0)
        for file in ("typo.yaml", "empty.yaml", "tolerated.yaml"):
            self.assertEqual(self.verdict(file), (1, "InvalidTOSCA"))

    def test_a_broken_processor_passes_no_test(self) -> None:
        self.assertEqual(self.verdict("service.yaml", path="nowhere"), (99, "Unknown"))
        for status, expected in ((1, (99, "Unknown")), (101, (99, "Unknown")), (2, (3, "CannotReadFile"))):
            self.write("mock/scarpia", f"#!/bin/sh\necho Traceback\nexit {status}\n").chmod(0o755)
            self.assertEqual(self.verdict("service.yaml", path="mock"), expected)

    def test_wrong_arguments(self) -> None:
        self.assertEqual([self.wrap(*words).returncode for words in ([], ["a", "b"], ["gone"])], [101, 101, 102])
