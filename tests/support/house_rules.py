"""Every kind of table: each combination of house rules, at each number of seats."""

from itertools import product

from hypothesis import strategies as st

from sixes_tui.rules import Rules

ON_OFF = (False, True)


def every_combination(players):
    """Stakes are small, so that games are short."""
    for cards, anticlockwise, opener, rounds in product((40, 48), ON_OFF, (5, 6), (None, 2)):
        table = {"cards": cards, "anticlockwise": anticlockwise, "opener": opener, "rounds": rounds}
        yield Rules(players, target=15, **table)
        for sudden_death, ante, pay in product(ON_OFF, repeat=3):
            yield Rules(players, chips=4, sudden_death=sudden_death, ante=ante, pay_for_cards=pay, **table)


any_rules = st.sampled_from([rules for players in range(3, 9) for rules in every_combination(players)])
