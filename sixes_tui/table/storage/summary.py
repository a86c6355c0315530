"""The summary: what `sixes history` shows of a finished game, so that it need not verify every record."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

from net.files import write_whole
from net.log.frames import first_line, open_frames, pack
from net.log.wire import Bytes32, Count, Malformed, Schema, Within, encode
from sixes_tui.table.api.client import PastGame, Verdict
from sixes_tui.table.api.events import GameEnded
from sixes_tui.table.state.game_state import GameState
from sixes_tui.table.state.setup import Setup
from sixes_tui.table.state.version1 import TermsV1

SUMMARY_VERSION = 2
_NO_WINNER = 255
_UNDATED = 2 * 86_400
"""For a record, which does not say when it ended. Windows has no local time for the very first days."""
_Time = Annotated[int, Within(0, 2**34)]


@dataclass(frozen=True)
class SummaryV1:
    ended: _Time
    you: Count
    terms: TermsV1
    chips: tuple[int, ...]
    winners: tuple[Count, ...]
    round_winners: bytes

    def migrated(self) -> "SummaryV2":
        terms = encode(self.terms)
        return SummaryV2(self.ended, self.you, terms, self.chips, self.winners, self.round_winners)


@dataclass(frozen=True)
class SummaryV2:
    ended: _Time
    you: Count
    terms: bytes
    """As in the game's first entry."""
    chips: tuple[int, ...]
    winners: tuple[Count, ...]
    round_winners: bytes
    walkouts: tuple[Count, ...] = ()
    alone: bool = False
    game: Bytes32 | None = None
    signers: tuple[Count, ...] = ()
    cheats: tuple[Count, ...] = ()


_V1: Schema[SummaryV1] = Schema(SummaryV1)
SUMMARY: Schema[SummaryV2] = Schema(SummaryV2)


def write_summary(
    path: Path,
    game_id: bytes,
    game_state: GameState,
    ending: GameEnded,
    you: int,
    ended: datetime,
    cheats: Iterable[int] = (),
) -> None:
    summary = summarize(game_id, game_state, ending, cheats, you, int(ended.timestamp()))
    write_whole(path, [first_line("summary", SUMMARY_VERSION), pack(encode(summary))])


def cheats_in(verdict: Verdict, game_state: GameState) -> set[int]:
    """The seats of those whom a record proves to have cheated in its game."""
    if verdict.code is None:
        # Not everyone accepted this table, so it may name a stranger to it, with evidence from another game.
        return set()
    named = {fault.seat for fault in (*verdict.evidence, *verdict.steered) if fault.seat is not None}
    return named | set(map(game_state.setup.seat_of, game_state.liars))


def summarize(
    game_id: bytes,
    game_state: GameState,
    ending: GameEnded,
    cheats: Iterable[int],
    you: int = 0,
    ended: int = _UNDATED,
) -> SummaryV2:
    game, terms = game_state.game, game_state.setup.encode()
    rounds = bytes(_NO_WINNER if result.winner is None else result.winner for result in game_state.results)
    return SummaryV2(
        ended,
        you,
        terms,
        game.chips,
        game.winners,
        rounds,
        game.walkouts,
        ending.alone,
        game_id,
        ending.signers,
        tuple(sorted(cheats)),
    )


def read_summary(path: Path) -> PastGame:
    with path.open("rb") as file:
        version, frames = open_frames(file, "summary", SUMMARY_VERSION)
        frame = next(frames, b"")
    summary = _V1.decode(frame).migrated() if version == 1 else SUMMARY.decode(frame)
    return past_game(summary, path.with_suffix(".sixes"))


def past_game(summary: SummaryV2, record: Path) -> PastGame:
    setup = Setup.decode(summary.terms)
    players = setup.rules.players
    seats = {
        summary.you,
        *summary.winners,
        *summary.signers,
        *summary.cheats,
        *set(summary.round_winners) - {_NO_WINNER},
        len(setup.people) - 1,
    }
    if len(summary.chips) != players or len(summary.walkouts) not in (0, players) or max(seats) >= players:
        raise Malformed("the seats do not match the rules")
    keys = {setup.seat_of(peer): setup.player_of(peer) for peer in range(len(setup.people))}
    return PastGame(
        record=record,
        ended=datetime.fromtimestamp(summary.ended),
        you=summary.you,
        names=setup.names,
        rules=setup.rules,
        chips=summary.chips,
        winners=summary.winners,
        round_winners=tuple(None if seat == _NO_WINNER else seat for seat in summary.round_winners),
        walkouts=summary.walkouts,
        alone=summary.alone,
        game_id=summary.game.hex() if summary.game else "",
        signers=summary.signers,
        players=tuple(key.hex() if (key := keys.get(seat)) else None for seat in range(players)),
        people=tuple(sorted(keys)),
        started=setup.started,
        cheats=summary.cheats,
    )
