"""The games folder: a journal for each unfinished game, and a record and a summary for each finished one."""

import contextlib
import logging
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

from net.crypto.errors import Refused
from net.files import write_whole
from net.log.frames import BadFile, CutShort, first_line, pack, read_frames
from net.log.journal import JOURNAL_VERSION, InUse, Journal, in_use
from net.log.record import record_chunks
from net.log.wire import Count, Malformed, Schema, Within, encode
from net.session.chain import Chain
from sixes_tui.table.api.client import PastGame, SavedGame
from sixes_tui.table.api.failures import Failure, Trouble, system_reason
from sixes_tui.table.play.live_game import LiveGame
from sixes_tui.table.play.saved import Saved, Ticket, read_head, restore
from sixes_tui.table.state.game_state import GameState
from sixes_tui.table.state.setup import Setup

log = logging.getLogger(__name__)

SUMMARY_VERSION = 1
_NO_WINNER = 255
_UNREADABLE = (OSError, BadFile, CutShort, Malformed, Refused)


@dataclass(frozen=True)
class Summary:
    """What `sixes history` shows, so that it need not verify every record."""

    ended: Annotated[int, Within(0, 2**34)]
    you: Count
    setup: Setup
    chips: tuple[int, ...]
    winners: tuple[Count, ...]
    round_winners: bytes

    def __post_init__(self) -> None:
        seats = {self.you, *self.winners, *set(self.round_winners) - {_NO_WINNER}}
        if len(self.chips) != self.setup.rules.players or not seats <= set(range(len(self.chips))):
            raise ValueError("the seats do not match the rules")


_SUMMARY: Schema[Summary] = Schema(Summary)


@dataclass(frozen=True)
class Unfinished:
    path: Path
    game: bytes
    ticket: Ticket
    shown: SavedGame


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(Trouble.CANNOT_WRITE, system_reason(path, error)) from error


def write_record(path: Path, chain: Chain[GameState]) -> None:
    with writing(path):
        write_whole(path, record_chunks(chain.record()))


class Store:
    def __init__(self, root: Path) -> None:
        self.folder = root / "games"

    def prepare(self) -> None:
        """Fail now, before anyone has sat down, if nothing can be saved."""
        with writing(self.folder):
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            probe = self.folder / f".writable-{secrets.token_hex(8)}"  # Others may be starting here too.
            write_whole(probe, [b"\n"])
            probe.unlink(missing_ok=True)

    def begin(self, live: LiveGame, frames: list[bytes]) -> Journal:
        """The seat is part of the name, since several players may share a home."""
        path = self.folder / f"{live.chain.id.hex()[:12]}-{live.seat}.journal"
        with writing(path):
            journal = Journal(path)
            journal.create(frames)
        return journal

    def reopen(self, path: Path) -> tuple[Journal, Ticket, Saved]:
        try:
            with writing(path):
                journal = Journal(path)
        except InUse:
            raise Failure(Trouble.GAME_IN_USE, path.stem) from None
        try:
            with writing(path):
                return journal, *restore(journal.load())
        except (Failure, BadFile, Malformed, Refused) as error:
            journal.close()
            raise (
                error if isinstance(error, Failure) else Failure(Trouble.BAD_FILE, f"{path}: {error}")
            ) from None

    def finish(self, live: LiveGame, journal: Journal) -> None:
        """The journal, with its secrets, goes only once the record is safe."""
        assert live.seat is not None
        game_state = live.chain.ledger.game_state
        winners = bytes(
            _NO_WINNER if result.winner is None else result.winner for result in game_state.results
        )
        ended = int(datetime.now().timestamp())
        summary = Summary(
            ended, live.seat, game_state.setup, game_state.game.chips, game_state.game.winners, winners
        )
        write_record(journal.path.with_suffix(".sixes"), live.chain)
        with writing(journal.path):
            chunks = [first_line("summary", SUMMARY_VERSION), pack(encode(summary))]
            write_whole(journal.path.with_suffix(".summary"), chunks)
            journal.delete()

    def journals(self) -> list[Path]:
        """The latest first."""
        times = {}
        for path in self.folder.glob("*.journal"):
            with contextlib.suppress(OSError):
                times[path] = path.stat().st_mtime
        return sorted(times, key=times.__getitem__, reverse=True)

    def unfinished(self) -> list[Unfinished]:
        games = []
        for path in self.journals():
            try:
                if not in_use(path):
                    games.append(_peek(path))
            except _UNREADABLE as error:
                log.warning("cannot list the journal %s: %s", path.name, type(error).__name__)
        return games

    def newer(self) -> list[Path]:
        return []

    def history(self) -> list[PastGame]:
        games = []
        for path in self.folder.glob("*.summary"):
            try:
                with path.open("rb") as file:
                    summary = _SUMMARY.decode(next(read_frames(file, "summary", SUMMARY_VERSION), b""))
            except _UNREADABLE as error:
                log.warning("cannot list the summary %s: %s", path.name, type(error).__name__)
                continue
            games.append(
                PastGame(
                    record=path.with_suffix(".sixes"),
                    ended=datetime.fromtimestamp(summary.ended),
                    you=summary.you,
                    names=summary.setup.names,
                    rules=summary.setup.rules,
                    chips=summary.chips,
                    winners=summary.winners,
                    round_winners=tuple(
                        None if seat == _NO_WINNER else seat for seat in summary.round_winners
                    ),
                )
            )
        return sorted(games, key=lambda game: game.ended, reverse=True)


def _peek(path: Path) -> Unfinished:
    with path.open("rb") as file:
        ticket, first = read_head(read_frames(file, "journal", JOURNAL_VERSION))
    chain = Chain(first, GameState.begin)
    setup = chain.ledger.game_state.setup
    you = setup.seat_of(ticket.peer_in(chain))
    saved = datetime.fromtimestamp(path.stat().st_mtime)
    return Unfinished(path, chain.id, ticket, SavedGame(path.stem, saved, you, setup.names, ticket.port == 0))
