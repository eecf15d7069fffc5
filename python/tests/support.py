"""What the tests share. They run the installed package, and compare it with the program that SCARPIA_PROGRAM names."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
PROGRAM = os.environ["SCARPIA_PROGRAM"]
CONSOLE_SCRIPT = str(Path(sys.executable).with_name("scarpia"))

# No test waits for this. It only turns a hang into a failure.
PATIENCE_SECONDS = 300

SERVICE = """\
tosca_definitions_version: scarpia_1_1
interface_types:
  Backup:
    operations:
      dump: {}
node_types:
  Store:
    protect: true
    properties:
      disks: { type: integer }
    attributes:
      size: { type: integer }
    interfaces:
      Backup:
        type: Backup
        operations: { dump: { outputs: { size: { type: integer, mapping: [ SELF, size ] } } } }
    events:
      due: {}
    handlers:
      back_up: { event: due, action: [ call_operation: Backup.dump ] }
service_template:
  inputs:
    disks: { type: integer, default: 1 }
    ratio: { type: float, default: 0.5 }
    label: { type: string, default: plain }
    ports: { type: map, entry_schema: string, default: {} }
    anything: { type: list, default: [] }
    password: { type: string, sensitive: true, required: false }
  node_templates:
    store: { type: Store, properties: { disks: $(inputs.disks) } }
"""

MISSPELLED = SERVICE.replace("type: Store,", "type: Stoer,")
WARNED = SERVICE + "    spare: { type: Store, properties: { disks: 1 }, artifacts: { a: { type: A, file: a.sh } } }\n"
WARNED += "artifact_types:\n  A: {}\n"


def nested(depth: int) -> list[Any]:
    data: list[Any] = []
    for _ in range(depth - 1):
        data = [data]
    return data


class Sandbox(unittest.TestCase):
    """Each test works in an empty folder of its own, which holds service.yaml."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.write("service.yaml", SERVICE)

    def write(self, name: str, text: str) -> Path:
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def program(self, *words: str | Path, stdin: str = "") -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            [PROGRAM, *words], input=stdin, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS, check=False
        )

    def program_json(self, *words: str | Path) -> Any:
        run = self.program(*words)
        self.assertEqual(run.returncode, 0, run.stderr)
        return json.loads(run.stdout)

    def in_new_python(self, code: str) -> str:
        """The output of code that could crash or hang its process."""
        words = [sys.executable, "-W", "error", "-c", textwrap.dedent(code)]
        run = subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE_SECONDS, check=False)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        return run.stdout
