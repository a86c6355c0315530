import random

import pytest

from sixes_tui.bots import SeatView, make_bot
from sixes_tui.bots.layout import layout_of
from sixes_tui.bots.simple import score
from sixes_tui.rules import Game, Rules, parse_card
from tests.support.positions import cards

RULES = Rules()
AFTER_LEAD = Game.new(RULES).deal().play(0, RULES.lead_card)


@pytest.mark.parametrize(
    ("card", "hand", "expected"),
    [
        ("AD", "", 0),
        ("5D", "", -4),
        ("5D", "2D", 8 - 1),
        ("7D", "JD KD", 4),
        ("6H", "4H", 4 - 3 - 4),
        ("7D", "5D", -3),
    ],
)
def test_normal_scores_four_for_a_gap_less_the_tail(card, hand, expected):
    layout = layout_of(RULES)
    assert score(layout, layout.index[parse_card(card)], layout.bits(cards(hand))) == expected


@pytest.mark.parametrize(("hand", "expected"), [("5D 7D 6H AH", "6H"), ("6C 6S", "6S")])
def test_normal_plays_the_highest_score_and_then_in_deck_order(hand, expected):
    assert str(make_bot("normal").choose(SeatView(AFTER_LEAD, 1, cards(hand)))) == expected


def test_easy_plays_any_legal_card():
    bot, view = make_bot("easy", random.Random(1)), SeatView(AFTER_LEAD, 1, cards("5D 7D 6H AH"))
    assert {bot.choose(view) for _ in range(50)} == set(cards("5D 7D 6H"))


def test_an_unknown_level_is_refused():
    with pytest.raises(ValueError, match="easy, normal, hard"):
        make_bot("brutal")
