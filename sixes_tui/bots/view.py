"""What a bot is, and all that it may know."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from sixes_tui.rules import Card, Game


@dataclass(frozen=True, slots=True)
class SeatView:
    """What a person in the seat sees. `history` is this round's moves as (seat, card or None)."""

    game: Game
    seat: int
    hand: Collection[Card]
    history: tuple[tuple[int, Card | None], ...] = ()

    @property
    def legal(self) -> tuple[Card, ...]:
        """The cards that this seat may play, in deck order."""
        return self.game.legal(self.hand)


class Bot(Protocol):
    def choose(self, view: SeatView) -> Card:
        """One of `view.legal`, which is never empty: passing needs no decision."""
