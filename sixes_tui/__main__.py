"""The `sixes` command as a whole process, which `python -m sixes_tui` is too."""

import atexit
import os
import sys
import threading
from contextlib import suppress

from sixes_tui.cli import main


def run() -> int:
    codes: list[int] = []
    atexit.register(_skip_teardown, codes)  # Before `main`, so that it runs after what `main` registers.
    codes.append(main())
    return codes[0]


def _skip_teardown(codes: list[int]) -> None:
    """Before 3.14, Python ends a daemon thread by unwinding it. Inside Rust code, such as that of
    `cryptography`, this aborts the process."""
    if codes and threading.active_count() > 1:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(codes[0])


if __name__ == "__main__":
    sys.exit(run())
