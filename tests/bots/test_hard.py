import random
from dataclasses import replace
from itertools import combinations, islice, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sixes_tui.bots import make_bot
from sixes_tui.bots.hard.guesses import guess_deals
from sixes_tui.bots.hard.outlook import Outlook
from sixes_tui.bots.hard.playouts import Playouts
from sixes_tui.rules import Game, Rules
from tests.support.house_rules import any_rules
from tests.support.positions import choices, turns

HARD, NORMAL = make_bot("hard"), make_bot("normal")


def unpack(rules, deals):
    """Each guessed deal as plain hands."""
    for lane in range(deals.width):
        if deals.kept >> lane & 1:
            yield [
                tuple(card for card, lanes in zip(rules.deck, hand, strict=True) if lanes >> lane & 1)
                for hand in deals.hands
            ]


def replayed(view, hands):
    """The history that `normal` bots would have made, had these been the hands now."""
    dealt = [[*hand, *(c for s, c in view.history if c and s == seat)] for seat, hand in enumerate(hands)]
    played = turns(Game.new(view.game.rules).deal(), dealt, NORMAL)
    return list(islice(played, len(view.history) + 1))[-1][0].history


@given(any_rules, st.integers(0), st.sampled_from(["easy", "normal"]))
def test_guesses_are_possible_and_play_out_as_the_rules_say(rules, seed, others):
    rng = random.Random(seed)
    for view, _ in rng.sample(found := choices(rules, seed, others), min(1, len(found))):
        deals, card = next(guess_deals(view, rng)), rng.choice(view.legal)
        endings = Playouts(view, deals).after(card)
        for hands, ending in islice(zip(unpack(rules, deals), endings, strict=True), 5):
            assert tuple(map(len, hands)) == view.game.counts
            assert sorted(view.game.played.union(*hands)) == list(rules.deck)
            past = Game.new(rules).deal()
            for seat, move in view.history:
                assert move or not past.legal(hands[seat])
                past = past.play(seat, move) if move else past.pass_turn(seat)

            hands[view.seat] = set(hands[view.seat]) - {card}
            *_, (end, _) = turns(view.game.play(view.seat, card), hands, NORMAL)
            chips, died = Outlook(view.game, view.seat).settle(ending)
            assert (tuple(chips), died) == (end.game.chips, end.game.winner is None)


@pytest.mark.parametrize("seed", range(4))
def test_guesses_match_a_full_count_of_the_deals_that_explain_the_play(seed):
    rules = Rules(players=3)
    late = (view for view, _ in choices(rules, seed) if sum(view.game.counts) - len(view.hand) <= 10)
    view = next(late)
    first, second = (seat for seat in range(3) if seat != view.seat)
    unseen = set(rules.deck) - view.game.played - set(view.hand)
    possible = []
    for hand in combinations(sorted(unseen), view.game.counts[first]):
        hands = {view.seat: view.hand, first: hand, second: unseen - set(hand)}
        if replayed(view, [hands[seat] for seat in range(3)]) == view.history:
            possible.append(hand)
    guessed = [hands[first] for hands in unpack(rules, next(guess_deals(view, random.Random(1))))]
    for card in unseen:
        exact = sum(card in hand for hand in possible) / len(possible)
        assert sum(card in hand for hand in guessed) / len(guessed) == pytest.approx(exact, abs=0.08)


@given(any_rules, st.integers(0), st.booleans())
def test_hard_plays_a_legal_card_under_any_rules_with_or_without_history(rules, seed, forgetful):
    for view, _ in choices(rules, seed, "easy")[seed % 4 :][:1]:
        assert HARD.choose(replace(view, history=()) if forgetful else view) in view.legal


def test_hard_takes_the_card_that_wins_the_game_most_often_over_every_possible_deal():
    """Late in a last round the deals are few enough to play them all out by the rules."""
    rules, improved = Rules(players=3, rounds=1), 0
    for seed in range(100):
        for view, _ in choices(rules, seed):
            unseen = set(rules.deck) - view.game.played - set(view.hand)
            if len(unseen) > 6:
                continue
            first, second = (seat for seat in range(3) if seat != view.seat)
            wins = dict.fromkeys(view.legal, 0)
            deals = list(combinations(unseen, view.game.counts[first]))
            for hand, card in product(deals, view.legal):
                hands = {view.seat: set(view.hand) - {card}, first: hand, second: unseen - set(hand)}
                *_, (end, _) = turns(view.game.play(view.seat, card), [hands[s] for s in range(3)], NORMAL)
                wins[card] += (view.seat in end.game.winners) / len(end.game.winners) / len(deals)
            best = max(wins.values())
            assert wins[HARD.choose(replace(view, history=()))] == pytest.approx(best, abs=0.04)
            improved += wins[NORMAL.choose(view)] < best - 0.04
    assert improved >= 3
