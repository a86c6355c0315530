"""A person's wins over their finished games."""

from collections.abc import Sequence
from dataclasses import dataclass

from sixes_tui.table.api.client import PastGame


@dataclass(frozen=True)
class Tally:
    games: int
    games_won: int
    """A shared win counts."""
    rounds: int
    rounds_won: int

    @classmethod
    def of(cls, past: Sequence[PastGame]) -> "Tally":
        return cls(
            games=len(past),
            games_won=sum(game.you in game.winners for game in past),
            rounds=sum(len(game.round_winners) for game in past),
            rounds_won=sum(game.round_winners.count(game.you) for game in past),
        )
