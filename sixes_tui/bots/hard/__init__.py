"""The `hard` bot. It guesses many deals that agree with all that it has seen (`guesses`), plays the round
out in each after every legal card (`playouts`), and takes the card that leaves it the best chance of
winning the whole game (`outlook`). `lanes` is how plain Python does that in a few milliseconds."""

import random

from sixes_tui.bots.hard.guesses import guess_deals
from sixes_tui.bots.hard.outlook import Outlook
from sixes_tui.bots.hard.playouts import Playouts
from sixes_tui.bots.layout import layout_of
from sixes_tui.bots.simple import Normal
from sixes_tui.bots.view import SeatView
from sixes_tui.rules import Card

# The more cards there are to compare, the likelier that one looks best by luck. So the card that `normal`
# would play starts ahead, by this many wins.
HEAD_START = 0.5


class Hard:
    def choose(self, view: SeatView) -> Card:
        legal = view.legal
        if len(legal) == 1:
            return legal[0]
        place = layout_of(view.game.rules).place
        # A fixed seed, so that a hint does not change when it is asked for again.
        playouts = Playouts(view, guess_deals(view, random.Random(0)))
        outlook = Outlook(view.game, view.seat)
        wins = {card: outlook.total(playouts.after(place[card])) for card in legal}
        wins[Normal().choose(view)] += HEAD_START
        return max(legal, key=wins.__getitem__)
