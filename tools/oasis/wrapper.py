#!/usr/bin/env python3
"""Lets the OASIS TOSCA community's test harness run Scarpia. Copy it to tools/wrappers/wrapper.py in their repository.

It takes one file, runs the `scarpia` on the PATH, prints the harness's JSON, and exits with the harness's status.
Only an error that Scarpia reports counts as invalid TOSCA: a crash must not pass a test that expects a refusal.
"""

import json
import subprocess
import sys
from enum import IntEnum
from pathlib import Path

WRONG_ARGUMENTS = 101
NO_SUCH_FILE = 102


class Verdict(IntEnum):
    """The harness's reasons, by their exit status."""

    Valid = 0
    InvalidTOSCA = 1
    CannotReadFile = 3
    Unknown = 99


def reports_error(output: str) -> bool:
    try:
        return any(json.loads(line)["severity"] == "error" for line in output.split("\n") if line)
    except (ValueError, KeyError, TypeError):
        return False


def judge(status: int | None, output: str) -> Verdict:
    if status == 0:
        return Verdict.Valid
    if status == 1 and reports_error(output):
        return Verdict.InvalidTOSCA
    return Verdict.CannotReadFile if status == 2 else Verdict.Unknown


def main(arguments: list[str]) -> int:
    if len(arguments) != 1:
        print("usage: wrapper.py FILE", file=sys.stderr)
        return WRONG_ARGUMENTS
    if not Path(arguments[0]).is_file():
        print(f"there is no file {arguments[0]!a}", file=sys.stderr)
        return NO_SUCH_FILE

    # The harness tests the standard, so no departure from it is tolerated.
    command = ["scarpia", "check", "--strict", "--message-format", "json", "--", arguments[0]]
    status: int | None
    try:
        run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
        status, output, messages = run.returncode, run.stdout, run.stderr
    except OSError as error:
        status, output, messages = None, "", f"cannot run scarpia: {error}"

    verdict = judge(status, output)
    is_valid = verdict is Verdict.Valid
    summary = {
        "executedCommand": command,
        "success": is_valid,
        "error": not is_valid,
        "errorReason": "" if is_valid else verdict.name,
    }
    processor = {"stdout": output, "stderr": messages, "return_code": status}
    # The harness's manual has one name for this, and its example another.
    print(json.dumps({"wrapper": summary, "processor": processor, "processorResult": processor}, indent=2))
    return verdict


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
