from dataclasses import replace

from sixes_tui.bots import SeatView, make_bot
from sixes_tui.bots.hints import Hint, Reason, hint
from sixes_tui.rules import PRESETS, Game, Rules
from tests.support.positions import cards, choices


def stuck_without(view, withheld):
    """The cards that could never be played if these were held back for good."""
    game = view.game
    while more := set(game.playable) - set(withheld):
        game = replace(game, played=game.played | more)
    return set(game.rules.deck) - game.played - set(withheld)


def test_the_only_legal_card_is_said_to_be_so():
    view = SeatView(Game.new(Rules()).deal(), 0, cards("6D 6H"))
    assert hint(view) == Hint(view.hand[0], Reason.ONLY_CARD)


def test_a_hint_is_the_hard_bots_card_with_a_reason_that_is_true():
    given = set()
    for seed, rules in enumerate([*PRESETS.values(), Rules(players=8, cards=48)]):
        for view, _ in choices(rules, seed)[::2]:
            advice, hand = hint(view), set(view.hand)
            kept = set(view.legal) - {advice.card}
            opened = set(view.game.play(view.seat, advice.card).playable) - set(view.game.playable)
            assert advice.card == make_bot("hard").choose(view)
            assert (advice.reason is Reason.OPENS_NOTHING) == (opened <= hand)
            counts = {
                Reason.OPENS_NOTHING: 0,
                Reason.FREES_OWN: len(stuck_without(view, {advice.card}) & hand),
                Reason.HOLDS_BACK: len(stuck_without(view, kept) - hand),
                Reason.KEEPS_SPARE: len(kept),
            }
            assert advice.count == counts[advice.reason]
            assert advice.count > 0 or advice.reason is Reason.OPENS_NOTHING
            given.add(advice.reason)
    assert given >= {Reason.OPENS_NOTHING, Reason.FREES_OWN, Reason.HOLDS_BACK}
