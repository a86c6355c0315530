"""Positions from real games, with the hidden hands beside each seat's view."""

import random

from sixes_tui.bots import SeatView, make_bot
from sixes_tui.rules import Game, parse_card


def cards(text):
    return tuple(map(parse_card, text.split()))


def deal(game, rng):
    """A hand for each seat."""
    rules = game.rules
    hands = [[] for _ in range(rules.players)]
    for card, seat in zip(rng.sample(rules.deck, rules.cards), rules.owners(game.dealer), strict=True):
        hands[seat].append(card)
    return hands


def turns(game, hands, bot):
    """One bot plays every seat. Yields a view and all the hands before each turn, and at the end."""
    hands, history = [tuple(sorted(hand)) for hand in hands], ()
    seat = game.turn
    if seat is None:
        seat = next(seat for seat, hand in enumerate(hands) if game.rules.lead_card in hand)
    while True:
        view = SeatView(game, seat, hands[seat], history)
        yield view, list(hands)
        if game.round_over:
            return
        card = bot.choose(view) if view.legal else None
        game = game.play(seat, card) if card else game.pass_turn(seat)
        hands[seat] = tuple(held for held in hands[seat] if held != card)
        history += ((seat, card),)
        seat = game.rules.next_seat(seat)


def choices(rules, seed, level="normal"):
    """The turns of a first round at which a seat has more than one legal card."""
    rng = random.Random(seed)
    game = Game.new(rules).deal()
    played = turns(game, deal(game, rng), make_bot(level, rng))
    return [(view, hands) for view, hands in played if len(view.legal) > 1]
