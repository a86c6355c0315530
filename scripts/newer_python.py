"""Moves a script to a Python that is new enough. Written so that any Python can read it, even 2.7."""

import os
import subprocess
import sys

OLDEST = (3, 11)
_NAMES = ["python3." + str(minor) for minor in range(19, OLDEST[1] - 1, -1)]


def insist():
    """Returns only on a Python that Sixes runs on. A Mac often has one beside its older `python3`."""
    if sys.version_info >= OLDEST:
        return
    for name in _NAMES:
        if _runs(name):
            os.execvp(name, [name] + sys.argv)  # noqa: RUF005
    sys.exit(
        "Sixes needs Python 3.11 or newer, and this is Python " + sys.version.split()[0] + ".\n"
        "Install one from https://www.python.org/downloads/ or your package manager, and try again."
    )


def _runs(name):
    try:
        with open(os.devnull, "w") as nowhere:
            return subprocess.call([name, "-c", ""], stdout=nowhere, stderr=nowhere) == 0
    except OSError:
        return False
