"""Holds `fmt` against the corpus: takes a binary and the corpus folder, and prints what it compared.

A second run must change nothing, every comment must stay, and each service must compile to the graph that it had.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from corpus import Copy, compare_graphs, copies, differing, listed_services, source_digest

# Fewer than these mean that the comparison has stopped seeing them.
LEAST_FILES = 1000
LEAST_GRAPHS = 250


def comments(file: Path) -> list[bytes]:
    """Also what only looks like one, inside a string."""
    return [found.rstrip() for found in re.findall(rb"(?:^|(?<=\s))#[^\r\n]*", file.read_bytes())]


def format_all(copy: Copy, *flags: str) -> subprocess.CompletedProcess[str]:
    command = [copy.binary, "fmt", ".", *flags, "--message-format", "short"]
    return subprocess.run(command, cwd=copy.folder, capture_output=True, text=True, check=False)


def main(binary: str, corpus: Path, work: Path) -> None:
    original, formatted = copies(binary, corpus, work, "original", "formatted")
    refusals = format_all(formatted).stderr.splitlines()
    faults = [line for line in refusals if "error[yaml-syntax]" not in line]
    faults += [f"{file}: a second run changes it" for file in format_all(formatted, "--check").stdout.splitlines()]
    changed = differing(original.folder, formatted.folder)
    lost = [file for file in changed if comments(original.folder / file) != comments(formatted.folder / file)]
    faults += [f"{file}: its comments differ" for file in lost]
    digests = {source_digest(original.folder / file) for file in changed}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = listed_services(corpus, changed)
        graphs = sum(pool.map(lambda row: compare_graphs(original, formatted, row, digests, faults), rows))

    print(f"{len(changed)} files change and {len(refusals)} do not parse; {graphs} graphs are made from those files")
    if len(changed) < LEAST_FILES or graphs < LEAST_GRAPHS:
        faults.append(f"expected at least {LEAST_FILES} files and {LEAST_GRAPHS} graphs")
    if faults:
        sys.exit("\n".join(sorted(faults)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]), Path(temporary))
