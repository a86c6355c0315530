"""One game between bots on the bare rules, with every hand in one place and no proofs."""

import random
import traceback
from collections.abc import Sequence
from dataclasses import dataclass

from sixes_tui.bots.layout import layout_of
from sixes_tui.bots.simple import SimpleBot
from sixes_tui.bots.view import Bot, SeatView
from sixes_tui.rules import Card, Game, Rules
from sixes_tui.rules.payout import ends_game, pay_out


class BotFailed(Exception):
    """A bot could not be loaded, raised an exception or chose a card that it may not play."""


@dataclass(frozen=True, slots=True)
class RoundSummary:
    leader: int
    winner: int | None
    turns: int  # the lead and the passes included
    passes: int
    chips: tuple[int, ...]  # after the round


def play_game(rules: Rules, bots: Sequence[Bot], deals: random.Random) -> list[RoundSummary]:
    """`deals` shuffles the deck and nothing else, so the same seed gives any bots the same decks."""
    simple = [bot for bot in bots if isinstance(bot, SimpleBot)]
    return (
        play_on_bits(rules, simple, deals) if len(simple) == len(bots) else play_on_views(rules, bots, deals)
    )


def play_on_views(rules: Rules, bots: Sequence[Bot], deals: random.Random) -> list[RoundSummary]:
    game, rounds = Game.new(rules), []
    while True:
        game = game.deal()
        dealt = _deal(rules, game.dealer, deals)
        hands = [tuple(card for i, card in enumerate(rules.deck) if hand >> i & 1) for hand in dealt]
        leader = seat = next(seat for seat, hand in enumerate(hands) if rules.lead_card in hand)
        history: tuple[tuple[int, Card | None], ...] = ()
        while not game.round_over:
            view = SeatView(game, seat, hands[seat], history)
            card = _ask(bots[seat], view)
            if card is None:
                game = game.pass_turn(seat)
            else:
                game = game.play(seat, card)
                hands[seat] = tuple(held for held in hands[seat] if held != card)
            history += ((seat, card),)
            seat = rules.next_seat(seat)
        rounds.append(
            RoundSummary(leader, game.winner, len(history), len(history) - len(game.played), game.chips)
        )
        if game.over:
            return rounds
        game = game.next_round()


def play_on_bits(rules: Rules, bots: Sequence[SimpleBot], deals: random.Random) -> list[RoundSummary]:
    """The same game as `play_on_views`, many times faster, for bots that need no view."""
    layout = layout_of(rules)
    flips = [sum(1 << card for card in (place, *opens)) for place, opens in enumerate(layout.opens)]
    openers, lead = sum(1 << card for card in layout.openers), layout.openers[0]
    following = [rules.next_seat(seat) for seat in range(rules.players)]
    chips, leader = list(Game.new(rules).chips), 0
    rounds: list[RoundSummary] = []
    while True:
        hands = _deal(rules, leader, deals)
        chips = [held - rules.ante for held in chips]
        pot = rules.ante * rules.players
        leader = seat = next(seat for seat, hand in enumerate(hands) if hand >> lead & 1)
        fits, options, turns, passes = openers, 1 << lead, 0, 0
        while True:
            turns += 1
            if options:
                several = options & (options - 1)
                card = (
                    bots[seat].pick(layout, _places(options), hands[seat])
                    if several
                    else options.bit_length() - 1
                )
                fits ^= flips[card]
                hands[seat] ^= 1 << card
                if not hands[seat]:
                    break
            else:
                passes += 1
                if rules.target is None and chips[seat]:
                    chips[seat] -= 1
                    pot += 1
                    if rules.sudden_death and not chips[seat]:
                        return [*rounds, RoundSummary(leader, None, turns, passes, tuple(chips))]
            seat = following[seat]
            options = fits & hands[seat]
        chips = pay_out(rules, chips, pot, [hand.bit_count() for hand in hands], seat)
        rounds.append(RoundSummary(leader, seat, turns, passes, tuple(chips)))
        if ends_game(rules, chips, len(rounds)):
            return rounds


def _deal(rules: Rules, dealer: int, deals: random.Random) -> list[int]:
    deck = list(range(rules.cards))
    deals.shuffle(deck)
    hands = [0] * rules.players
    for card, seat in zip(deck, rules.owners(dealer), strict=True):
        hands[seat] |= 1 << card
    return hands


def _places(cards: int) -> list[int]:
    places = []
    while cards:
        lowest = cards & -cards
        places.append(lowest.bit_length() - 1)
        cards ^= lowest
    return places


def _ask(bot: Bot, view: SeatView) -> Card | None:
    legal = view.legal
    if not legal:
        return None
    try:
        card = bot.choose(view)
    except (Exception, SystemExit) as error:
        raise BotFailed(f"{type(bot).__name__} failed to choose: {describe(error)}") from error
    if card not in legal:
        cards = " ".join(map(str, legal))
        raise BotFailed(f"{type(bot).__name__} chose {card!r}, which is not a Card in view.legal ({cards})")
    return card


def describe(error: BaseException) -> str:
    """An exception from someone's bot in one line, with the place that raised it."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = "" if frame.filename.startswith("<") else f" ({frame.filename}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{place}"
