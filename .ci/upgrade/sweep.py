"""Upgrades the corpus's Simple Profile services, and judges each result from outside the upgrade.

usage: sweep.py BINARY [PART_OF_A_PATH ...]

A result must compile in its new folder, have the nodes, values, links and operations of its original, and keep
every comment. One that the upgrade calls standard must pass `--strict` if its original does. A refusal must give a
place and a reason, and write nothing. With parts of paths, it sweeps only the services that have one.
"""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"
LEAST_SHARE = 0.9
# It upgrades with no changed definition.
MUST_BE_SAME = "xopera/misc/nginx-openstack/service.yaml"
# The tables name the files of ETSI's packages. This one is also upgraded as a whole.
PACKAGE = "etsi-nfv/functional"
STARTS_AT = "The service starts at "


class Verdict(Enum):
    SKIPPED = "is no clean Simple Profile service"
    SAME = "upgraded"
    LOOSENED = "upgraded with a changed definition"
    REFUSED = "refused"
    WRONG = "WRONG"


@dataclass
class Service:
    path: str
    options: list[str]


@dataclass
class Result:
    service: Service
    verdict: Verdict
    reason: str = ""
    uses_profile: bool = False


def run(binary: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [binary, *arguments, "--offline", "--message-format", "json"]
    return subprocess.run(command, cwd=CORPUS, capture_output=True, text=True, timeout=300, check=False)


def services() -> list[Service]:
    found = [Service(PACKAGE, [])]
    for table in ["cases.tsv", "field.tsv"]:
        with (CORPUS / table).open() as rows:
            for row in csv.DictReader(rows, delimiter="\t"):
                if row["expect"] != "invalid" and "2.0" not in row["set"] and may_be_a_service(CORPUS / row["path"]):
                    options = [option for option in shlex.split(row["args"]) if option != "--strict"]
                    found.append(Service(row["path"], options))
    return found


def text_of(file: Path) -> str:
    content = file.read_bytes()
    return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")


def texts_in(folder: Path) -> list[str]:
    return [text_of(file) for file in folder.rglob("*.*") if file.is_file()]


def may_be_a_service(path: Path) -> bool:
    return path.suffix not in (".yaml", ".yml", ".tosca", ".json") or "topology_template" in text_of(path)


def graph(ir: dict[str, Any]) -> dict[str, Any]:
    """The values, links and operations of each entity, with no name of a type."""

    def values(slots: dict[str, Any]) -> dict[str, Any]:
        return {name: slot.get("value", reads(slot)) for name, slot in slots.items() if {"value", "expr"} & set(slot)}

    def reads(slot: dict[str, Any]) -> list[str]:
        return re.findall(r'"(?:input|entity|requirement|property|attribute)": "[^"]*"', json.dumps(slot.get("expr")))

    def operations(owner: dict[str, Any]) -> dict[str, Any]:
        return {
            f"{interface}.{name}": (operation["implementation"].get("primary", {}).get("digest"), values(inputs))
            for interface, body in owner.get("interfaces", {}).items()
            for name, operation in body.get("operations", {}).items()
            for inputs in [operation.get("inputs", {})]
            if "implementation" in operation
        }

    # It repeats the name of the template, and the profile for TOSCA 2.0 does not have it.
    for node in ir.get("nodes", []):
        node.get("attributes", {}).pop("tosca_name", None)

    facts: dict[str, Any] = {"outputs": values(ir.get("outputs", {}))}
    for section in ["nodes", "relationships", "open_requirements", "groups", "policies"]:
        for entity in ir.get(section, []):
            facts[entity["id"]] = [
                [entity.get(field) for field in ["source", "target", "capability", "members", "targets"]],
                [values(entity.get(kind, {})) for kind in ["properties", "attributes"]],
                {name: values(part.get("properties", {})) for name, part in entity.get("capabilities", {}).items()},
                operations(entity),
            ]
    return facts


def lost_comment(service: Service, ir: dict[str, Any], folder: Path) -> str | None:
    """A comment of the original's local files that no file of the result has as often."""
    entry = CORPUS / service.path
    root = (
        entry
        if entry.is_dir()
        else next((up for up in entry.parents if (up / "TOSCA-Metadata").is_dir()), entry.parent)
    )
    for source in ir["manifest"]["sources"]:
        path = source["path"]
        if path.startswith("library:1!/"):
            original = CORPUS / service.options[service.options.index("--library") + 1] / path.split("!/")[1]
        else:
            original = root / path
        if not original.is_file():
            continue
        results = [text_of(file) for file in folder.rglob(original.name)]
        # This also takes a `#` in a string for a comment, which is no less to be kept.
        comments = Counter(found.strip() for found in re.findall(r"(?:^|[ \t])(#.*)", text_of(original), re.MULTILINE))
        for comment, count in comments.items():
            if not any(result.count(comment) >= count for result in results):
                return f"{path} lost `{comment}`"
    return None


def judge(binary: str, service: Service) -> Result:
    # The corpus has no count that needs an input, so a service checks clean just if it compiles.
    original = run(binary, "compile", service.path, *service.options)
    if original.returncode != 0:
        return Result(service, Verdict.SKIPPED)
    with tempfile.TemporaryDirectory() as work:
        folder = Path(work) / "result"
        done = run(binary, "upgrade", service.path, "-o", str(folder), *service.options)
        if done.returncode not in (0, 1):
            return Result(service, Verdict.WRONG, f"exit status {done.returncode}: {done.stderr[-300:]}")
        said = [json.loads(line) for line in done.stderr.splitlines()]
        if done.returncode == 1:
            return judge_refusal(service, said, Path(work))
        fault = fault_of_result(binary, service, json.loads(original.stdout), done.stdout, folder, said)
        if fault:
            return Result(service, Verdict.WRONG, fault)
        is_loosened = any(found["code"] == "changed-definition" for found in said)
        uses_profile = any("profile: org.oasis-open.simple:2.0" in text for text in texts_in(folder))
        return Result(service, Verdict.LOOSENED if is_loosened else Verdict.SAME, uses_profile=uses_profile)


def judge_refusal(service: Service, said: list[dict[str, Any]], work: Path) -> Result:
    errors = [found for found in said if found["severity"] == "error"]
    if not errors or any(work.iterdir()):
        return Result(service, Verdict.WRONG, "it was refused with no reason, or left a file")
    if "already" in errors[0]["message"] and "only Simple Profile" in errors[0]["message"]:
        return Result(service, Verdict.SKIPPED)
    notes = "".join(f"; {note}" for note in errors[0].get("notes", [])[:1])
    return Result(service, Verdict.REFUSED, "{file}:{line}: {message}".format(**errors[0]) + notes)


def fault_of_result(
    binary: str, service: Service, old: dict[str, Any], printed: str, folder: Path, said: list[dict[str, Any]]
) -> str | None:
    is_file = (CORPUS / service.path).suffix in (".yaml", ".yml", ".tosca", ".json")
    entry = printed.split(STARTS_AT)[1].strip() if is_file else str(folder)
    # The result imports what a library gave the original.
    options = service.options if "--map" in service.options else []
    # A result that passes `--strict` needs no second run without it, and no such run of its original.
    is_called_standard = not any("not standard in the result" in found["message"] for found in said)
    is_strict = is_called_standard
    if is_strict:
        result = run(binary, "compile", entry, "--strict", *options)
        is_strict = result.returncode == 0
    if not is_strict:
        result = run(binary, "compile", entry, *options)
    if result.returncode != 0:
        return f"the result does not compile: {result.stderr[-300:]}"
    # Only `check` reads the other templates of a package.
    if not is_file or sum("service_template" in text for text in texts_in(folder)) > 1:
        is_strict = is_strict and run(binary, "check", entry, "--strict", *options).returncode == 0
        if not is_strict and run(binary, "check", entry, *options).returncode != 0:
            return "the result does not check"
    before, after = graph(old), graph(json.loads(result.stdout))
    if before != after:
        return f"the graphs differ at {[key for key in before | after if before.get(key) != after.get(key)]}"
    is_in_doubt = is_called_standard and not is_strict
    if is_in_doubt and run(binary, "check", service.path, "--strict", *service.options).returncode == 0:
        return "the original passes --strict, and the result does not"
    return lost_comment(service, old, folder)


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    binary = os.path.abspath(sys.argv[1])
    parts = sys.argv[2:]
    chosen = [service for service in services() if not parts or any(part in service.path for part in parts)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda service: judge(binary, service), chosen))
    results = [result for result in results if result.verdict != Verdict.SKIPPED]
    for result in results:
        if result.reason:
            print(f"{result.verdict.value}: {result.service.path}: {result.reason}")
    counts = Counter(result.verdict for result in results)
    for verdict in list(Verdict)[1:]:
        print(f"{counts[verdict]:4} of {len(results)} {verdict.value}")
    print(f"{sum(result.uses_profile for result in results):4} results import the Simple Profile for TOSCA 2.0")

    faults = ["a result is wrong"] if counts[Verdict.WRONG] else []
    if not results:
        faults.append("there is no service to upgrade")
    if not parts:
        if counts[Verdict.SAME] + counts[Verdict.LOOSENED] < LEAST_SHARE * len(results):
            faults.append(f"fewer than {LEAST_SHARE:.0%} upgrade")
        verdicts = {result.service.path: result.verdict for result in results}
        if verdicts.get(MUST_BE_SAME) != Verdict.SAME:
            faults.append(f"{MUST_BE_SAME} does not upgrade as it is")
        if verdicts.get(PACKAGE) not in (Verdict.SAME, Verdict.LOOSENED):
            faults.append(f"{PACKAGE} does not upgrade")
    for fault in faults:
        print(f"error: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
