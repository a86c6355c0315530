"""Someone who comes back after the others have finished can only finish alone, to a result of their own. When
the others' record of that game turns up, history takes it instead."""

import contextlib
import logging
from pathlib import Path

from net.files import write_whole
from net.log.entries import Entry
from net.log.evidence import Logged
from net.log.record import read_record
from sixes_tui.table.api.client import PastGame
from sixes_tui.table.api.failures import Failure
from sixes_tui.table.state.game_state import GameState
from sixes_tui.table.storage.record_file import open_record_file
from sixes_tui.table.storage.store import ID_LENGTH, UNREADABLE, Store, game_of
from sixes_tui.table.storage.summary import cheats_in, write_summary
from sixes_tui.table.storage.verify import verify

log = logging.getLogger(__name__)


def prefer(store: Store, record: Path) -> bool:
    """Says whether this record has taken the place of a game finished alone."""
    game = _game_in(record)
    past = store.history(game[:ID_LENGTH]) if game else []
    replaced = [own for own in past if own.alone and _replace(own, record)]
    return bool(replaced)


def history(store: Store) -> list[PastGame]:
    """Looks in the games folder too: for another seat's record, or one that was copied there."""
    past = store.history()
    alone = {game_of(game.record) for game in past if game.alone}
    if not alone:
        return past
    ruled_out = {game.record for game in past if game.alone or game_of(game.record) not in alone}
    preferred = [
        record
        for record in sorted(store.folder.glob("*.sixes"))
        if record not in ruled_out and prefer(store, record)
    ]
    return store.history() if preferred else past


def _replace(own: PastGame, record: Path) -> bool:
    """Our own record stays beside the new one, as `.alone`."""
    states: list[GameState] = []

    def keep(game_state: GameState) -> None:
        states[:] = [game_state]

    try:
        verdict = verify(record, keep)
        whole = verdict.sound and verdict.game_id == _game_in(own.record)
        if not whole or verdict.ending is None or len(verdict.signers) < 2:
            return False
        if not (aside := own.record.with_suffix(".alone")).exists():
            write_whole(aside, [own.record.read_bytes()])
        with open_record_file(record) as file:
            write_whole(own.record, [file.read()])
        own.record.with_suffix(".review").unlink(missing_ok=True)
        summary, game = own.record.with_suffix(".summary"), bytes.fromhex(verdict.game_id)
        write_summary(
            summary, game, states[0], verdict.ending, own.you, own.ended, cheats_in(verdict, states[0])
        )
    except (Failure, OSError) as error:
        log.warning("cannot take %s into the history: %s", record.name, type(error).__name__)
        return False
    return True


def _game_in(record: Path) -> str | None:
    """The first entry's id. A pipe cannot be read a second time, so it is left alone."""
    with contextlib.suppress(Failure, *UNREADABLE):
        if record.is_file():
            with open_record_file(record) as file:
                first = next(read_record(file), None)
            return Entry.read(first.entry).id.hex() if isinstance(first, Logged) else None
    return None
