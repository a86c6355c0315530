"""The games folder: a journal for each unfinished game, and a record and a summary for each finished one."""

import contextlib
import logging
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from net.crypto.errors import Refused
from net.files import DRAFTS, write_whole
from net.log.frames import BadFile, CutShort, NewerFormat
from net.log.journal import InUse, Journal, in_use
from net.log.record import record_chunks
from net.log.wire import Malformed
from net.session.chain import Chain
from sixes_tui.table.api.client import PastGame, Progress
from sixes_tui.table.api.failures import Failure, Trouble, system_reason
from sixes_tui.table.play.ending import ending_of
from sixes_tui.table.play.live_game import LiveGame
from sixes_tui.table.play.saved import Saved, Ticket, restore
from sixes_tui.table.state.game_state import GameState
from sixes_tui.table.state.version2 import NeedsNewer
from sixes_tui.table.storage.summary import read_summary, write_summary
from sixes_tui.table.storage.unfinished import Unfinished, read_unfinished

log = logging.getLogger(__name__)

T = TypeVar("T")

ID_LENGTH = 12
STALE_DRAFT = 600
"""Seconds, far more than any write takes."""

_GAME_FILES = (".journal", ".sixes", ".summary", ".alone", ".practice", ".review")
_NEWER = (NewerFormat, NeedsNewer)
UNREADABLE = (OSError, BadFile, CutShort, Malformed, Refused)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(Trouble.CANNOT_WRITE, system_reason(path, error)) from error


def latest_first(folder: Path, pattern: str) -> dict[Path, float]:
    """Each file with the time of its last change."""
    times = {}
    for path in folder.glob(pattern):
        with contextlib.suppress(OSError):
            times[path] = path.stat().st_mtime
    return dict(sorted(times.items(), key=lambda item: item[1], reverse=True))


def game_of(path: Path) -> str:
    """What the names of all the files of one game start with."""
    return path.stem.partition("-")[0]


def may_belong_to(journal: Path, name: str | None) -> bool:
    """A journal that cannot be read may be anyone's, so that opening it tells what is wrong."""
    try:
        seat = read_unfinished(journal).shown if name else None
    except UNREADABLE:
        return True
    return seat is None or name in (seat.owner, seat.names[seat.you])


def write_record(path: Path, chain: Chain[GameState]) -> None:
    with writing(path):
        write_whole(path, record_chunks(chain.record(), chain.ledger.game_state.setup.version))


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / "games"

    def prepare(self) -> None:
        """Fail now, before anyone has sat down, if nothing can be saved."""
        with writing(self.folder):
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            probe = self.folder / f".writable-{secrets.token_hex(8)}"  # Others may be starting here too.
            write_whole(probe, [b"\n"])
            probe.unlink(missing_ok=True)
        # A process that was killed in mid-write leaves a draft, which may hold its keys.
        for draft, changed in latest_first(self.folder, DRAFTS).items():
            if changed < time.time() - STALE_DRAFT:
                with contextlib.suppress(OSError):
                    draft.unlink()

    def begin(self, live: LiveGame, frames: list[bytes], ticket: Journal | None = None) -> Journal:
        """It takes the place of the `ticket`'s file, for with both the seat could be played from two places.
        The seat is part of the name, since several players may share a home."""
        path = self.folder / f"{live.chain.id.hex()[:ID_LENGTH]}-{live.seat}.journal"
        with writing(path):
            journal = Journal(path)
            if ticket:
                journal.replace(ticket, frames)
            else:
                journal.create(frames)
        return journal

    def reopen(self, path: Path, progress: Progress | None = None) -> tuple[Journal, Ticket, Saved]:
        try:
            with writing(path):
                journal = Journal(path)
        except InUse:
            raise Failure(Trouble.GAME_IN_USE, path.stem) from None
        try:
            with writing(path):
                return journal, *restore(journal.load(), progress)
        except _NEWER:
            journal.close()
            raise Failure(Trouble.NEWER_FILE, str(path)) from None
        except (Failure, BadFile, Malformed, Refused) as error:
            journal.close()
            raise (
                error if isinstance(error, Failure) else Failure(Trouble.BAD_FILE, f"{path}: {error}")
            ) from None

    def finish(self, live: LiveGame, journal: Journal) -> Path:
        """Returns the record. The journal, with its secrets, goes only once that is safe."""
        assert live.seat is not None
        write_record(journal.path.with_suffix(".sixes"), live.chain)
        with writing(journal.path):
            path, chain = journal.path.with_suffix(".summary"), live.chain
            cheats = map(live.setup.seat_of, live.session.cheats)
            write_summary(
                path, chain.id, chain.ledger.game_state, ending_of(chain), live.seat, datetime.now(), cheats
            )
            journal.delete()
        return journal.path.with_suffix(".sixes")

    def journals(self) -> list[Path]:
        """The latest first."""
        return list(latest_first(self.folder, "*.journal"))

    def unfinished(self) -> list[Unfinished]:
        return readable(self.journals(), lambda path: None if in_use(path) else read_unfinished(path))

    def history(self, prefix: str = "") -> list[PastGame]:
        games = readable(self.folder.glob(f"{prefix}*.summary"), read_summary)
        return sorted(games, key=lambda game: game.ended, reverse=True)

    def forget(self, game: str) -> list[Path]:
        paths = [path for path in sorted(self.folder.glob("*")) if path.suffix in _GAME_FILES]
        ids = sorted({path.stem for path in paths if game and path.stem.startswith(game)})
        if game not in ids and len(ids) != 1:
            raise (
                Failure(Trouble.SEVERAL_GAMES, ", ".join(ids)) if ids else Failure(Trouble.NO_SUCH_GAME, game)
            )
        files = [path for path in paths if path.stem == (game if game in ids else ids[0])]
        try:
            with writing(files[0]):
                journal = Journal(files[0].with_suffix(".journal"))
                try:
                    for path in files:
                        path.unlink(missing_ok=True)
                finally:
                    journal.delete()
        except InUse:
            raise Failure(Trouble.GAME_IN_USE, files[0].stem) from None
        return files

    def newer(self) -> list[Path]:
        """The journals and the records of the games that a newer Sixes made."""
        journals = [path for path in self.journals() if is_newer(path, read_unfinished)]
        summaries = [path for path in sorted(self.folder.glob("*.summary")) if is_newer(path, read_summary)]
        return journals + [path.with_suffix(".sixes") for path in summaries]


def readable(paths: Iterable[Path], read: Callable[[Path], T | None]) -> list[T]:
    found = []
    for path in paths:
        try:
            if game := read(path):
                found.append(game)
        except UNREADABLE as error:
            log.warning("cannot list %s: %s", path.name, type(error).__name__)
    return found


def is_newer(path: Path, read: Callable[[Path], object]) -> bool:
    try:
        read(path)
    except UNREADABLE as error:
        return isinstance(error, _NEWER)
    return False
