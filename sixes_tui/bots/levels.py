"""The built-in bots, by level."""

import random

from sixes_tui.bots.view import Bot, SeatView
from sixes_tui.rules import Card

LEVELS = ("easy", "normal", "hard")


class Easy:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng

    def choose(self, view: SeatView) -> Card:
        return self._rng.choice(view.legal)


class Normal:
    def choose(self, view: SeatView) -> Card:
        rules = view.game.rules

        def score(card: Card) -> int:
            at, total = rules.ranks.index(card.rank), 0
            down, up = rules.ranks[:at][::-1], rules.ranks[at + 1 :]
            for way in [down] * (card.rank <= rules.opener) + [up] * (card.rank >= rules.opener):
                held = [i for i, rank in enumerate(way, 1) if Card(card.suit, rank) in view.hand]
                reach = max(held, default=0)
                total += 4 * (reach - len(held)) - (len(way) - reach)
            return total

        return max(view.legal, key=score)


def make_bot(level: str, rng: random.Random | None = None) -> Bot:
    if level not in LEVELS:
        raise ValueError(f"there is no bot {level!r}; the levels are {', '.join(LEVELS)}")
    return Easy(rng or random.Random()) if level == "easy" else Normal()
