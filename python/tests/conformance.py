"""The conformance kit's adapter, with `scarpia.Engine` as its transport.

usage: testsuite/conformance/run.py -- python python/tests/conformance.py
"""

import runpy
import sys
from contextlib import nullcontext
from pathlib import Path

import scarpia

ADAPTER = Path(__file__).resolve().parents[2] / "testsuite/conformance/adapter.py"

if __name__ == "__main__":
    print_trace = runpy.run_path(str(ADAPTER))["print_trace"]
    print_trace(Path(sys.argv[1]), lambda ir: nullcontext(scarpia.Engine(ir).handle))
