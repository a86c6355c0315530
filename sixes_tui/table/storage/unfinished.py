"""What a list of unfinished games shows, read from a journal without resuming it."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from net.crypto.errors import Refused
from net.log.frames import BadFile, CutShort, open_frames
from net.log.journal import JOURNAL_VERSION
from net.log.wire import Malformed, leading_items
from net.session.chain import Chain
from sixes_tui.rules import Game
from sixes_tui.table.api.client import SavedGame
from sixes_tui.table.play.saved import JOURNAL_ITEM, Saved, Scores, Ticket, read_head
from sixes_tui.table.state.game_state import GameState


@dataclass(frozen=True)
class Unfinished:
    path: Path
    game: bytes
    ticket: Ticket
    shown: SavedGame


def scores_in(chain: Chain[GameState]) -> Scores:
    game_state = chain.ledger.game_state
    game = game_state.before
    return Scores(len(game_state.results) + (not game.over), game.chips, game.wins, game.walkouts)


def read_unfinished(path: Path) -> Unfinished:
    with path.open("rb") as file:
        frames = open_frames(file, "journal", JOURNAL_VERSION)[1]
        ticket, first = read_head(frames)
        chain = Chain(first, GameState.begin)
        setup, peer = chain.ledger.game_state.setup, ticket.peer_in(chain)
        scores = _latest_scores(chain, frames)
    game = Game.new(setup.rules)
    if {len(scores.chips), len(scores.wins), len(scores.walkouts)} == {setup.rules.players}:
        game = replace(
            game, round=scores.round, chips=scores.chips, wins=scores.wins, walkouts=scores.walkouts
        )
    saved, solo = datetime.fromtimestamp(path.stat().st_mtime), ticket.port == 0
    shown = SavedGame(path.stem, saved, setup.seat_of(peer), setup.names, solo, ticket.name, game)
    return Unfinished(path, chain.id, ticket, shown)


def _latest_scores(chain: Chain[GameState], frames: Iterator[bytes]) -> Scores:
    """As far as the journal is whole. One of the first release has none, and is played through."""
    scores, unread = None, []
    with contextlib.suppress(BadFile, CutShort, Malformed):
        for frame in frames:
            if leading_items(frame[:16], 1) == [Scores.TAG] and isinstance(
                item := JOURNAL_ITEM.decode(frame), Scores
            ):
                scores = item
            elif scores is None and chain.ledger.game_state.setup.version == 1:
                unread.append(frame)
    if scores is None:
        saved = Saved(chain)
        with contextlib.suppress(BadFile, Malformed, Refused):
            for frame in unread:
                saved.take(JOURNAL_ITEM.decode(frame))
    return scores or scores_in(chain)
