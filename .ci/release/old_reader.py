"""Gives the IR that today's binary writes to a release's verifier, and fails if that release would misread it.

A service that uses nothing newer than the release must verify there. One with a timer must be refused for its version.
usage: old_reader.py BINARY VERIFIER
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from behaviour import Case, at_least_one, require, run_checks, valid_cases_under

ROOT = Path(__file__).resolve().parents[2]
NEWER_DIALECT = "scarpia_1_1"


def compiled(binary: str, case: Case) -> Path | None:
    """The file with the IR of a case. A case that is a library, or that lacks an input, has none."""
    command = [binary, "compile", "--offline", "main.yaml", "-o", "compiled.json", *case.options]
    result = subprocess.run(command, cwd=case.folder, capture_output=True, text=True, timeout=600)
    require(result.returncode in (0, 1), f"{case.name}: `compile` exits with {result.returncode}:\n{result.stderr}")
    return case.folder / "compiled.json" if result.returncode == 0 else None


def findings(verifier: str, files: list[Path]) -> str:
    return subprocess.run([verifier, *files], capture_output=True, text=True, check=True).stdout


def is_newer(case: Case) -> bool:
    return any(NEWER_DIALECT in file.read_text() for file in case.folder.rglob("*.yaml") if file.is_file())


def older_services_verify(binary: str, verifier: str, scratch: Path) -> str:
    cases = [case for case in valid_cases_under(ROOT, scratch) if not is_newer(case)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(partial(compiled, binary), cases)
    files = at_least_one((file for file in results if file), "case that compiles")
    for file in files:
        version = json.loads(file.read_text())["ir_version"]
        require(version.startswith("1."), f"{file} has version {version}")
    found = findings(verifier, files)
    require(not found, found)
    return f"it verifies the IR of {len(files)} services, out of {len(cases)} valid cases in older dialects"


def a_timer_is_refused(binary: str, verifier: str, scratch: Path) -> str:
    file = scratch / "timer.json"
    service = ROOT / "testsuite/conformance/cases/timer-every/service.yaml"
    subprocess.run([binary, "compile", "--offline", service, "-o", file], check=True)
    found = findings(verifier, [file])
    require(found.startswith(f"{file}\tVersion\t"), f"it does not refuse the version of an IR with a timer: {found}")
    return "it refuses an IR that has a timer"


def main() -> int:
    binary, verifier = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        print("The release's verifier, with today's IR:")
        return run_checks((older_services_verify, a_timer_is_refused), binary, verifier, Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
