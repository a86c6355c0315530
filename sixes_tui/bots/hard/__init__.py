"""The `hard` bot. It guesses many deals that agree with all that it has seen (`guesses`), plays the round
out in each after every legal card (`playouts`), and takes the card that leaves it the best chance of
winning the whole game (`outlook`). `lanes` is how plain Python does that in a few milliseconds."""

import math
import random
from itertools import islice
from statistics import NormalDist

from sixes_tui.bots.hard.guesses import guess_deals
from sixes_tui.bots.hard.outlook import Outlook
from sixes_tui.bots.hard.playouts import Playouts
from sixes_tui.bots.simple import Normal
from sixes_tui.bots.view import SeatView
from sixes_tui.rules import Card

# Thinking is bounded by work and not by a clock, so that a slow machine plays as well as a fast one.
# A batch of guesses costs more the more seats there are, so this is batches times seats.
MAX_WORK = 25
# A card is given up once more guesses could be expected to gain less than this share of a game by it.
NEGLIGIBLE = 0.00015
# With few guesses some card looks best by luck, so the choice of `normal` starts this many wins ahead.
HEAD_START = 0.3


class Hard:
    def choose(self, view: SeatView) -> Card:
        legal = view.legal
        if len(legal) == 1:
            return legal[0]
        usual = best = Normal().choose(view)
        outlook = Outlook(view.game, view.seat)
        results: dict[Card, list[float]] = {card: [] for card in legal}
        # A fixed seed, so that a hint does not change when it is asked for again.
        for deals in islice(guess_deals(view, random.Random(0)), MAX_WORK // view.game.rules.players):
            playouts = Playouts(view, deals)
            for card, chances in results.items():
                chances += map(outlook.__getitem__, playouts.after(card))
            best = max(results, key=lambda card: sum(results[card]) + HEAD_START * (card == usual))
            results = {
                card: chances
                for card, chances in results.items()
                if card == best or _regret(results[best], chances) > NEGLIGIBLE
            }
            if len(results) == 1:
                break
        return best


def _regret(best: list[float], other: list[float]) -> float:
    """What we expect to lose by giving up `other` now, from its results beside `best`'s in the same deals."""
    deals = len(best)
    if deals < 100:  # too few to judge their own spread
        return math.inf
    error = math.dist(best, other) / deals
    if not error:
        return 0
    z, bell = (sum(other) - sum(best)) / deals / error, NormalDist()
    return error * (bell.pdf(z) + z * bell.cdf(z))
