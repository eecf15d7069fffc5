"""Takes today's binary and a copy of a release's files, and fails if something that the release offered is broken.

All that is expected comes from the release: its man page, its manual, its examples and its test data.
usage: behaviour.py BINARY RELEASE_FOLDER
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

# The test cases that a release accepted by mistake, each with the reason. To correct a wrong result is no break.
CORRECTED: dict[str, str] = {}


class Broken(Exception):
    """Something of the release no longer works."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Broken(problem)


def at_least_one(items: Iterable[T], what: str) -> list[T]:
    """Guards against a check that passes because it found nothing to try."""
    found = list(items)
    require(found, f"found no {what}")
    return found


@dataclass
class Release:
    binary: str
    root: Path
    scratch: Path

    def run(self, *arguments: str | Path, status: int = 0, folder: Path | None = None) -> str:
        """Runs today's binary, requires that exit status, and returns the standard output."""
        words = [str(argument) for argument in arguments]
        environment = {"SCARPIA_CACHE_DIR": str(self.scratch / "cache"), "PATH": os.environ["PATH"]}
        result = subprocess.run(
            [self.binary, *words], cwd=folder or self.root, env=environment, capture_output=True, text=True, timeout=600
        )
        said = result.stderr or result.stdout
        require(result.returncode == status, f"`scarpia {' '.join(words)}` exits with {result.returncode}:\n{said}")
        return result.stdout

    def files(self, pattern: str) -> list[Path]:
        return at_least_one(sorted(self.root.glob(pattern)), pattern)

    def section(self, page: str, heading: str) -> str:
        """The text under a heading of the manual."""
        sections = (self.root / "docs" / page).read_text().split("\n## ")
        return at_least_one((text for text in sections if text.startswith(f"{heading}\n")), f"{page}: {heading}")[0]

    def sample(self, page: str, heading: str) -> str:
        """The first block of code under a heading of the manual."""
        blocks: list[str] = re.findall(r"```\w+\n(.*?)```", self.section(page, heading), re.DOTALL)
        return at_least_one(blocks, f"sample in {page}: {heading}")[0]


def commands_and_options(release: Release) -> str:
    """Each command of the man page still lists its options in `--help`, with their fixed values."""
    page = (release.root / "docs/scarpia.1").read_text()
    page = re.sub(r"\\f[BIR]", "", page).replace("\\-", "-")
    sections = {section.split("\n")[0]: section for section in page.split("\n.SH ")}
    shared = man_entries(sections["SHARED OPTIONS"])
    commands = at_least_one(sections["COMMANDS"].split("\n.SS scarpia ")[1:], "command")
    count = 0
    for text in commands:
        command = re.split(r" [\[<-]|\n", text)[0]
        options = man_entries(text)
        if "It also takes the shared options." in text:
            options |= shared
        for names in re.findall(r"Of the shared options, it takes (.*)\.", text):
            options |= {name: shared[name] for name in names.split(", ")}

        offered = help_entries(release.run(*command.split(), "--help"))
        for name, values in options.items():
            require(name in offered, f"`scarpia {command}` has lost {name}")
            for value in values:
                require(value in offered[name], f"{name} of `scarpia {command}` has lost the value `{value}`")
        count += len(options)
    return f"{len(commands)} commands with {count} options and arguments"


def entry_names(heading: str) -> list[str]:
    """The names in a heading such as `-o, --output <FILE>`. An argument may be renamed, so all go by one name."""
    return re.findall(r"(?:^|, )(--?[\w-]+)", heading) or ["an argument"]


def man_entries(text: str) -> dict[str, list[str]]:
    """By the name of each option in a part of the man page, its fixed values."""
    entries = {}
    for entry in text.split("\n.TP\n")[1:]:
        for name in entry_names(entry.split("\n")[0]):
            entries[name] = re.findall(r"^\.IP .*\n([\w-]+)", entry, re.MULTILINE)
    return entries


def help_entries(text: str) -> dict[str, set[str]]:
    """By the name of each option in the output of `--help`, its fixed values."""
    entries = {}
    for entry in re.split(r"\n {2,6}(?=[-<\[])", text)[1:]:
        values = set(re.findall(r"^ +- ([\w-]+)", entry, re.MULTILINE))
        for listed in re.findall(r"\[possible values: (.*?)\]", entry):
            values.update(listed.split(", "))
        for name in entry_names(entry.split("\n")[0]):
            entries[name] = values
    return entries


def codes(release: Release) -> str:
    """Each diagnostic code of the manual is still explained."""
    page = (release.root / "docs/diagnostics.md").read_text()
    names = at_least_one(re.findall(r"^\| \[`([a-z-]+)`\]", page, re.MULTILINE), "code")
    for name in names:
        release.run("explain", name)
    return f"{len(names)} diagnostic codes"


def limits(release: Release) -> str:
    """Each limit of the manual can still be set."""
    rows = re.findall(r"^\| `([a-z-]+)` \| (\d+) \|", release.section("cli.md", "Limits"), re.MULTILINE)
    options = [f"--limit={name}={number}" for name, number in at_least_one(rows, "limit")]
    release.run("check", "--offline", "examples/website/service.yaml", *options)
    return f"{len(rows)} limits"


def examples(release: Release) -> str:
    """Each example compiles to a sound IR and can be planned, and each of its scenarios passes."""
    services = release.files("examples/*/service.yaml")
    ir = release.scratch / "example.json"
    for service in services:
        release.run("compile", "--offline", service, "-o", ir)
        release.run("verify", ir)
        release.run("plan", ir)
    scenarios = release.files("examples/*/scenarios/*.yaml")
    release.run("simulate", "--offline", "--quiet", *scenarios)
    return f"{len(services)} examples with {len(scenarios)} scenarios"


def stored_irs(release: Release) -> str:
    """Each stored IR and snapshot verifies, and can be queried and planned from."""
    files = release.files("testsuite/ir/*/*") + release.files("ir/model/examples/*.json")
    for file in files:
        release.run("verify", file)
        release.run("query", file)
        release.run("plan", "--from", file, "--destroy")
    return f"{len(files)} stored IRs and snapshots"


def conformance_kit(release: Release) -> str:
    """Each stored IR of the kit gives its stored trace, and its source, compiled today, plans no change from it."""
    kit = release.root / "testsuite/conformance"
    runner = [sys.executable, str(kit / "run.py"), "--timeout", "600"]
    result = subprocess.run(
        [*runner, "--", release.binary, "simulate", "--format", "json"], capture_output=True, text=True
    )
    require(result.returncode == 0, f"the conformance kit fails:\n{result.stdout}{result.stderr}")
    irs = release.files("testsuite/conformance/cases/*/ir.json")
    for ir in irs:
        release.run("plan", "--offline", ir.with_name("service.yaml"), "--from", ir, "--detailed-exitcode")
    return f"{len(irs)} conformance cases with their IRs and traces"


@dataclass
class Case:
    """A test case of the compiler, written out as files."""

    name: str
    folder: Path
    options: list[str]


def valid_cases_under(root: Path, scratch: Path) -> list[Case]:
    """Writes out each test case of a tree that expects no error."""
    cases = []
    for file in sorted(root.glob("testsuite/cases/**/*.yaml")):
        name = file.relative_to(root / "testsuite/cases").as_posix()
        header, *parts = re.split(r"^-- (.+) --\n", file.read_text(), flags=re.MULTILINE)
        files = dict(zip(parts[::2], parts[1::2], strict=True))
        expects_error = any(re.search(r"^ *#[ ^.<]*error: ", text, re.MULTILINE) for text in files.values())
        # Only the test runner can give a file a URL or an absolute path.
        needs_runner = any("://" in path or path.startswith("/") for path in files)
        if expects_error or needs_runner:
            continue
        folder = scratch / "cases" / name
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        options = " ".join(re.findall(r"^options: (.*)", header, re.MULTILINE)).split()
        options += [f"--input={value}" for value in re.findall(r"^input: (.*)", header, re.MULTILINE)]
        cases.append(Case(name, folder, options))
    return at_least_one(cases, "valid case")


def valid_cases(release: Release) -> str:
    """Each test case of the compiler that expects no error still has none."""
    cases = [case for case in valid_cases_under(release.root, release.scratch) if case.name not in CORRECTED]
    problems = []
    for case in cases:
        try:
            release.run("check", "--offline", "--message-format=short", "main.yaml", *case.options, folder=case.folder)
        except Broken as problem:
            problems.append(f"{case.name}: {problem}")
    require(not problems, "\n".join(problems))
    return f"{len(cases)} valid test cases"


def plan(release: Release) -> str:
    """The step that the manual shows is still in the JSON plan for that change, perhaps with more fields."""
    step = json.loads(release.sample("plan.md", "JSON"))
    service = "examples/website/service.yaml"
    before = release.scratch / "website.json"
    release.run("compile", "--offline", service, "-o", before)
    output = release.run("plan", "--offline", service, "--from", before, "--input=title=Hello", "--format=json")
    found = [it for it in json.loads(output)["steps"] if it["id"] == step["id"]]
    require(includes(found, [step]), f"the plan has\n{json.dumps(found)}\nin place of\n{json.dumps(step)}")
    return "the manual's step of a plan"


def includes(actual: Any, expected: Any) -> bool:
    """Whether two JSON values are equal, but for fields that only `actual` has."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return all(key in actual and includes(actual[key], value) for key, value in expected.items())
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(map(includes, actual, expected))
    return bool(actual == expected)


def config(release: Release) -> str:
    """The manual's scarpia.toml still sets up the project beside this script, which needs its paths and inputs."""
    project = release.scratch / "project"
    shutil.copytree(Path(__file__).with_name("project"), project)
    (project / "scarpia.toml").write_text(release.sample("cli.md", "scarpia.toml"))
    ir = json.loads(release.run("compile", "--offline", project / "service.yaml"))
    nodes = {node["id"]: node for node in ir["nodes"]}
    require("db[0]/postgres[0]" in nodes, "`[substitute]` has no effect")
    values = {name: slot.get("value") for name, slot in nodes["web[0]"]["properties"].items()}
    expected = {"region": "eu-west", "zones": ["a", "b"], "size": 3, "password": None}
    require(values == expected, f"scarpia.toml gives the inputs {values} in place of {expected}")
    return "the manual's scarpia.toml"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: Any) -> None:
        """Keeps requests out of the output."""


def lock(release: Release) -> str:
    """The manual's scarpia.lock, pointed at a server on loopback, admits the bytes that it lists and no others."""
    folder = release.scratch / "locked"
    folder.mkdir()
    types = "tosca_definitions_version: tosca_2_0\n"
    (folder / "types.yaml").write_text(types)
    with HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/types.yaml"
        service = folder / "service.yaml"
        service.write_text(f"{types}imports: ['{url}']\n")
        wrong = re.sub(r'https://[^"]+', url, release.sample("packages.md", "The lock file"))
        right = re.sub(r"sha256:\w+", f"sha256:{hashlib.sha256(types.encode()).hexdigest()}", wrong)

        (folder / "scarpia.lock").write_text(wrong)
        release.run("check", "--locked", service, status=1)
        (folder / "scarpia.lock").write_text(right)
        release.run("check", "--locked", service)
        server.shutdown()
    return "the manual's scarpia.lock"


CHECKS = (commands_and_options, codes, limits, examples, valid_cases, stored_irs, conformance_kit, plan, config, lock)


def run_checks(checks: Iterable[Callable[..., str]], *arguments: object) -> int:
    """Prints the outcome of each check, also after one has failed, and returns the exit status."""
    status = 0
    for check in checks:
        try:
            print(f"ok   {check(*arguments)}", flush=True)
        except Broken as problem:
            print(f"FAIL {check.__name__}: {problem}", flush=True)
            status = 1
    return status


def main() -> int:
    binary, folder = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        release = Release(binary, Path(folder).resolve(), Path(scratch))
        print(f"Release {release.root.name}, with today's binary:")
        return run_checks(CHECKS, release)


if __name__ == "__main__":
    sys.exit(main())
