"""The `scarpia` command: puts the process as a native program would find it, and hands it over for good."""

import os
import signal
import sys
from typing import NoReturn

from . import _native

LAST_STANDARD_STREAM = 2


def main() -> NoReturn:
    # Python's handler only sets a flag, which no native code looks at. If there is none, SIGINT came ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        fill_closed_streams()
    _native.main(["scarpia", *sys.argv[1:]])


def fill_closed_streams() -> None:
    """Otherwise the next file to be opened would take a stream's number, and get its output."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= LAST_STANDARD_STREAM:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


if __name__ == "__main__":
    main()
