"""The built-in bots, by level."""

import random

from sixes_tui.bots.hard import Hard
from sixes_tui.bots.simple import Easy, Normal
from sixes_tui.bots.view import Bot

LEVELS = ("easy", "normal", "hard")


def make_bot(level: str, rng: random.Random | None = None) -> Bot:
    """`rng` is for `easy`. The other levels always make the same choice from the same view."""
    match level:
        case "easy":
            return Easy(rng or random.Random())
        case "normal":
            return Normal()
        case "hard":
            return Hard()
    raise ValueError(f"there is no bot {level!r}; the levels are {', '.join(LEVELS)}")
