"""Writes whole files so that a crash leaves the old one or the new one, never half of either."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

DRAFTS = ".sixes-*.part"
"""What a file is called until it is whole."""


def sync_to_disk(descriptor: int) -> None:
    """Return only once the file would outlast a power cut."""
    if sys.platform == "darwin":
        import fcntl

        # There fsync stops at the drive's cache. Some network file systems offer nothing better.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def write_whole(path: Path, chunks: Iterable[bytes], mode: int = 0o600) -> None:
    """Replace `path`, or what it links to, with a file that by default only its owner can read."""
    if path.exists() and not path.is_file():
        # A pipe or a device such as /dev/null must be written to, not replaced.
        with path.open("wb") as file:
            file.writelines(chunks)
        return
    path = path.resolve()
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".sixes-", suffix=".part")
    try:
        with os.fdopen(handle, "wb") as file:
            file.writelines(chunks)
            file.flush()
            sync_to_disk(handle)
        if mode != 0o600:
            os.chmod(draft, mode)
        os.replace(draft, path)
    except BaseException:
        Path(draft).unlink(missing_ok=True)
        raise
    sync_name(path)


def sync_name(path: Path) -> None:
    """A new name lasts only once its folder is on disk. Windows cannot open a folder, and needs no help."""
    with contextlib.suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            sync_to_disk(folder)
        finally:
            os.close(folder)
