"""Zips a package, validates it with both libraries in turn, and prints each round's seconds as [Scarpia, peer].

The first round includes the imports. `bench BINARY python` runs this.
usage: in_process.py FOLDER
"""

import importlib
import json
import logging
import shutil
import sys
import tempfile
import time
from collections.abc import Callable

ROUNDS = 31


def with_scarpia(archive: str) -> None:
    import scarpia

    if errors := [found for found in scarpia.check(archive, offline=True) if found.severity == "error"]:
        sys.exit(f"Scarpia refuses the package: {errors[0]}")


def with_tosca_parser(archive: str) -> None:
    """It raises if it refuses the package."""
    if not importlib.import_module("toscaparser.tosca_template").ToscaTemplate(archive).nodetemplates:
        sys.exit("tosca-parser finds no node in the package")


def seconds(validate: Callable[[str], None], archive: str) -> float:
    start = time.perf_counter()
    validate(archive)
    return time.perf_counter() - start


def main(package: str) -> None:
    # tosca-parser logs each input that has no value, and printing is no part of validating.
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        # It also unpacks each archive, and need not clean up.
        tempfile.tempdir = folder
        archive = shutil.make_archive(f"{folder}/package", "zip", package)
        rounds = [[seconds(with_scarpia, archive), seconds(with_tosca_parser, archive)] for _ in range(ROUNDS)]
    print(json.dumps(rounds))


if __name__ == "__main__":
    main(sys.argv[1])
