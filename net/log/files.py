"""Writes whole files so that a crash leaves the old one or the new one, never half of either."""

import contextlib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """Replace `path` with a file that only its owner can read."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        # A pipe or a device such as /dev/null must be written to, not replaced.
        with path.open("wb") as file:
            file.writelines(chunks)
        return
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".sixes-", suffix=".part")
    try:
        with os.fdopen(handle, "wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(handle)
        os.replace(draft, path)
    except OSError:
        Path(draft).unlink(missing_ok=True)
        raise
    # The new name lasts only once its folder is on disk. Windows cannot open a folder, and needs no help.
    with contextlib.suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
