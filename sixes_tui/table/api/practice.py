"""What marks a practice game. Its deals are no secret, so it has no proofs and counts for nothing."""

from dataclasses import dataclass
from datetime import date

from sixes_tui.rules import Game


@dataclass(frozen=True)
class Outcome:
    """How one seat finished a game."""

    place: int
    chips: int
    rounds_won: int

    @classmethod
    def of(cls, game: Game, seat: int) -> "Outcome":
        return cls(game.places[seat], game.chips[seat], game.wins[seat])


@dataclass(frozen=True)
class Practice:
    code: str | None
    """The text that fixes the deals, as it was typed. None in a past game that is tried again."""
    day: date | None = None
    """Set for the daily deal."""
    par: Outcome | None = None
    """What `hard` makes of your seat or, in a game tried again, what came of it the first time. None until
    it is worked out, and for a very long game."""
    again: bool = False
    """You had played these cards before."""
    auto: bool = False
    """A bot has played a card for you."""
    streak: int = 0
    """At the end of a daily deal: the days in a row, up to that one, whose deal you finished yourself."""
