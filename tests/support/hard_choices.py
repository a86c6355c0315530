"""What `hard` makes of fixed positions. `python -m tests.support.hard_choices [GAMES]` prints it, and needs
nothing installed. Beside each card is its worth, which shows changes too small to alter a card here."""

import sys
from itertools import islice

from sixes_tui.bots.hard import search
from sixes_tui.rules import PRESETS, Rules
from tests.support.positions import rough_game

TABLES = (
    Rules(),
    PRESETS["cinquillo"],
    Rules(rounds=1),
    Rules(players=3, cards=48, pay_for_cards=True, rounds=3),
    Rules(players=4, chips=5, ante=True, sudden_death=True),
    Rules(players=6, chips=2, first_to=2, ante=True, anticlockwise=True),
    Rules(players=7, first_to=3, target=5, rounds=4),
    Rules(players=8, cards=48, opener=5, chips=3),
)


def positions(games=2):
    for seed in range(games):
        for rules in TABLES:
            yield from islice(rough_game(rules, seed), 0, 90, 11)


def line(view):
    card, worth = search(view)
    return f"{card} {worth}"


if __name__ == "__main__":
    for view in positions(*map(int, sys.argv[1:])):
        print(line(view))
