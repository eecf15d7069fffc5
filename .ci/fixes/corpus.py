"""Holds the safe fixes against the corpus: takes a binary and the corpus folder, and prints what they did.

`check --fix` refuses a fix that does harm, so it would hide a wrong mark of safety. This program therefore applies the
edits of the JSON output itself, with no guard, and compares errors and graphs. `--fix` must then give the same bytes
in all but the largest collections.
"""

import csv
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# What each collection needs to be checked as one folder. The rest need nothing.
OPTIONS = {
    "indigo": ["--map", "https://raw.githubusercontent.com/indigo-dc/tosca-types/master/=indigo/"],
    "oasis": ["--profile-path", "oasis/profiles"],
    "onap-policy": ["--library", "onap-policy/policytypes"],
    "radon": ["--library", "radon"],
}
# `--fix` checks a collection several times, which takes too long for these in a debug build.
LARGE = {"indigo", "oasis", "radon"}
# Fewer than these mean that the comparison has stopped seeing them.
LEAST_FIXES = 500
LEAST_GRAPHS = 50
MAX_ROUNDS = 20
BASELINE = "empty-baseline.json"

Json = dict[str, Any]


@dataclass
class Graph:
    """An IR without its places and its manifest, and the digests of its sources."""

    ir: Json
    sources: set[str]


@dataclass
class Copy:
    """One copy of the corpus, and the binary to run in it."""

    binary: str
    folder: Path

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, "SCARPIA_CACHE_DIR": str(self.folder.parent / "cache")}
        command = [self.binary, *arguments, "--offline", "--limit", "diagnostics=1000000"]
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"{' '.join(arguments)} ended with {done.returncode}: {done.stderr}")
        return done

    def findings(self, collection: str, *flags: str) -> list[Json]:
        # With a baseline, even an empty one, every warning of an imported file is listed.
        options = [*OPTIONS.get(collection, []), "--baseline", str(self.folder.parent / BASELINE)]
        done = self.run("check", collection, *options, *flags, "--message-format", "json")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def graph(self, row: dict[str, str]) -> Graph | None:
        """None if the row does not compile."""
        options = [word for word in (row["args"] or "").split() if word != "--strict"]
        done = self.run("compile", row["path"], *options)
        if done.returncode != 0:
            return None
        ir = json.loads(done.stdout, object_hook=without_place)
        manifest = ir.pop("manifest")
        return Graph(ir, {source["digest"] for source in manifest["sources"]})


def without_place(value: Json) -> Json:
    return {} if value.keys() == {"path", "line", "column"} else value


def copies(binary: str, corpus: Path, work: Path, *names: str) -> list[Copy]:
    return [Copy(binary, shutil.copytree(corpus, work / name, copy_function=shutil.copyfile)) for name in names]


def errors(findings: list[Json]) -> Counter[tuple[str, str]]:
    return Counter((found["file"], found["code"]) for found in findings if found["severity"] == "error")


def apply_safe_fixes(folder: Path, findings: list[Json]) -> Counter[str]:
    """Applies each safe fix to a file on disk, unless it touches another. Returns how many, by code."""
    by_file: dict[str, list[Json]] = {}
    for found in findings:
        if found["fix"] and found["fix"]["safe"] and (folder / found["file"]).is_file():
            by_file.setdefault(found["file"], []).append(found)
    applied: Counter[str] = Counter()
    for name, fixable in by_file.items():
        content = (folder / name).read_bytes().decode()
        text = content.removeprefix("\ufeff")
        starts = [0, *(end.end() for end in re.finditer("\r\n|\r|\n", text))]
        taken: list[tuple[int, int, str]] = []
        for found in fixable:
            edits = [
                (
                    starts[it["line"] - 1] + it["column"] - 1,
                    starts[it["end_line"] - 1] + it["end_column"] - 1,
                    it["text"],
                )
                for it in found["fix"]["edits"]
            ]
            if all(end < other[0] or other[1] < start for start, end, _ in edits for other in taken):
                taken += edits
                applied[found["code"]] += 1
        mark = content.removesuffix(text)
        for start, end, new in sorted(taken, reverse=True):
            text = text[:start] + new + text[end:]
        (folder / name).write_bytes((mark + text).encode())
    return applied


def fix_unguarded(copy: Copy, collection: str, faults: list[str]) -> Counter[str]:
    findings = copy.findings(collection)
    before = errors(findings)
    applied: Counter[str] = Counter()
    for _ in range(MAX_ROUNDS):
        latest = apply_safe_fixes(copy.folder, findings)
        if not latest:
            break
        applied += latest
        findings = copy.findings(collection)
    else:
        faults.append(f"{collection}: the fixes do not come to an end")
    faults.extend(f"{file}: the fixes add the error {code}" for file, code in errors(findings) - before)
    return applied


def differing(one: Path, other: Path) -> list[str]:
    files = [path.relative_to(one) for path in sorted(one.rglob("*")) if path.is_file()]
    return [str(file) for file in files if (one / file).read_bytes() != (other / file).read_bytes()]


def listed_services(corpus: Path, changed: list[str]) -> list[dict[str, str]]:
    """The rows of the manifests that have a service, and may read a file that has changed."""
    rows: list[dict[str, str]] = []
    for manifest in ("cases.tsv", "field.tsv"):
        rows += csv.DictReader((corpus / manifest).read_text().splitlines(), delimiter="\t")
    collections = {file.split("/")[0] for file in changed}

    def may_differ(row: dict[str, str]) -> bool:
        path = corpus / row["path"]
        if path.is_dir():
            return True
        text = path.read_bytes()
        reads_others = b"imports" in text or "--library" in (row["args"] or "")
        return re.search(b"(topology|service)_template", text) is not None and (reads_others or row["path"] in changed)

    return [row for row in rows if row["path"].split("/")[0] in collections and may_differ(row)]


def source_digest(file: Path) -> str:
    """As the manifest of an IR has it."""
    return "sha256:" + hashlib.sha256(file.read_text(encoding="utf-8-sig").encode()).hexdigest()


def compare_graphs(original: Copy, fixed: Copy, row: dict[str, str], changed: set[str], faults: list[str]) -> bool:
    """Whether the row has a graph that is made from a file with one of the `changed` digests."""
    before = original.graph(row)
    if before is None or before.sources.isdisjoint(changed):
        return False
    after = fixed.graph(row)
    if after is None or after.ir != before.ir:
        faults.append(f"{row['path']}: its graph changes")
    return True


def main(binary: str, corpus: Path, work: Path) -> None:
    original, unguarded, guarded = copies(binary, corpus, work, "original", "unguarded", "guarded")
    (work / BASELINE).write_text('{"baseline_version": 1, "findings": []}')
    faults: list[str] = []
    collections = sorted(path.name for path in corpus.iterdir() if path.is_dir())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        applied = sum(pool.map(lambda name: fix_unguarded(unguarded, name, faults), collections), Counter[str]())
        changed = differing(original.folder, unguarded.folder)
        digests = {source_digest(original.folder / file) for file in changed}
        rows = listed_services(corpus, changed)
        graphs = sum(pool.map(lambda row: compare_graphs(original, unguarded, row, digests, faults), rows))
        small = {file.split("/")[0] for file in changed} - LARGE
        list(pool.map(lambda name: guarded.findings(name, "--fix"), small))
    for name in small:
        others = differing(unguarded.folder / name, guarded.folder / name)
        faults.extend(f"{name}/{file}: `--fix` gives other text" for file in others)

    print(f"{applied.total()} safe fixes in {len(changed)} files; {graphs} graphs are made from those files")
    print(", ".join(f"{code} {count}" for code, count in applied.most_common()))
    if applied.total() < LEAST_FIXES or graphs < LEAST_GRAPHS:
        faults.append(f"expected at least {LEAST_FIXES} fixes and {LEAST_GRAPHS} graphs")
    if faults:
        sys.exit("\n".join(sorted(faults)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]), Path(temporary))
