"""The port that the door had at a table, so that resuming the game opens it again."""

import contextlib
import hashlib
import logging
from pathlib import Path

from net.files import write_whole

MAX_TABLES = 50

_log = logging.getLogger(__name__)


class RememberedPort:
    """`secret` is that of the host's seat. Nothing here is worth stopping a game for."""

    def __init__(self, door_folder: Path, secret: bytes) -> None:
        self._path = door_folder / "ports" / hashlib.sha256(b"sixes door" + secret).hexdigest()[:16]

    def load(self) -> int | None:
        try:
            port = int(self._path.read_bytes())
        except (OSError, ValueError):
            return None
        return port if 0 < port < 2**16 else None

    def save(self, port: int) -> None:
        try:
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            write_whole(self._path, [b"%d\n" % port])
        except OSError as error:
            _log.warning("cannot remember the door's port: %s", type(error).__name__)
        with contextlib.suppress(OSError):
            latest_last = sorted(self._path.parent.iterdir(), key=lambda path: path.stat().st_mtime)
            for path in latest_last[:-MAX_TABLES]:
                path.unlink()
