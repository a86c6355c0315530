"""One game between bots on the bare rules, with every hand in one place and no proofs."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from sixes_tui.bots.layout import known_on_bits, layout_of, members
from sixes_tui.bots.simple import SimpleBot
from sixes_tui.bots.view import Bot, SeatView
from sixes_tui.rules import Card, Game, Rules
from sixes_tui.rules.payout import ends_game, first_seats, pay_out, places


class BotFailed(Exception):
    """A bot could not be loaded, or its games could not be played."""


class Onlooker(Protocol):
    """Is told all that happens in a game, hands included."""

    def dealt(self, game: Game, hands: Sequence[Sequence[Card]]) -> None: ...

    def moved(self, game: Game, seat: int, card: Card | None) -> None:
        """`game` is after the move."""


@dataclass(frozen=True, slots=True)
class RoundSummary:
    leader: int
    winner: int | None
    turns: int  # the lead and the passes included
    passes: int
    chips: tuple[int, ...]  # after the round
    game_winners: tuple[int, ...] = ()  # only in the last round


def play_game(rules: Rules, bots: Sequence[Bot], deals: random.Random) -> list[RoundSummary]:
    """`deals` shuffles the deck and nothing else, so the same seed gives any bots the same decks."""
    simple = [bot for bot in bots if isinstance(bot, SimpleBot)]
    if len(simple) == len(bots) and known_on_bits(rules):
        return play_on_bits(rules, simple, deals)
    return play_on_views(rules, bots, deals)


def play_on_views(
    rules: Rules, bots: Sequence[Bot], deals: random.Random, onlookers: Sequence[Onlooker] = ()
) -> list[RoundSummary]:
    game, rounds = Game.new(rules), []
    while True:
        game = game.deal()
        dealt = deal_on_bits(rules, game.dealer, deals)
        hands = [tuple(card for i, card in enumerate(rules.deck) if hand >> i & 1) for hand in dealt]
        leader = seat = next(seat for seat, hand in enumerate(hands) if rules.lead_card in hand)
        history: tuple[tuple[int, Card | None], ...] = ()
        for onlooker in onlookers:
            onlooker.dealt(game, tuple(hands))
        while not game.round_over:
            view = SeatView(game, seat, hands[seat], history)
            card = bots[seat].choose(view) if view.legal else None
            if card is None:
                game = game.pass_turn(seat)
            else:
                game = game.play(seat, card)
                hands[seat] = tuple(held for held in hands[seat] if held != card)
            history += ((seat, card),)
            for onlooker in onlookers:
                onlooker.moved(game, seat, card)
            seat = rules.next_seat(seat)
        passes = len(history) - len(game.played)
        rounds.append(RoundSummary(leader, game.winner, len(history), passes, game.chips, game.winners))
        if game.over:
            return rounds
        game = game.next_round()


def play_on_bits(rules: Rules, bots: Sequence[SimpleBot], deals: random.Random) -> list[RoundSummary]:
    """The same game as `play_on_views`, many times faster, for bots that need no view."""
    chips, wins, leader = list(Game.new(rules).chips), [0] * rules.players, 0
    all_chips = sum(chips)
    rounds: list[RoundSummary] = []
    while True:
        hands = deal_on_bits(rules, leader, deals)
        if rules.ante:
            chips = [max(0, held - 1) for held in chips]
        leader, winner, turns, passes = round_on_bits(rules, bots, hands, chips)
        if rules.target is None:
            chips = [held - due if held > due else 0 for held, due in zip(chips, passes, strict=True)]
        if winner is not None:
            left = [hand.bit_count() for hand in hands]
            chips = pay_out(rules, chips, all_chips - sum(chips), left, winner)
            wins[winner] += 1
        over = winner is None or ends_game(rules, chips, len(rounds) + 1, wins)
        winners = first_seats(places(rules, chips, wins)) if over else ()
        rounds.append(RoundSummary(leader, winner, turns, sum(passes), tuple(chips), winners))
        if over:
            return rounds


def round_on_bits(
    rules: Rules, bots: Sequence[SimpleBot], hands: list[int], chips: Sequence[int]
) -> tuple[int, int | None, int, list[int]]:
    """Play `hands` out, in place. Gives the leader, the winner (None after a sudden death), the number of
    turns and each seat's passes."""
    layout = layout_of(rules)
    flips, lead, step, seats = layout.flips, layout.openers[0], rules.next_seat(0), rules.players
    leader = seat = next(seat for seat, hand in enumerate(hands) if hand >> lead & 1)
    fits, options, turns, passes = layout.opener_bits, 1 << lead, 0, [0] * seats
    while True:
        turns += 1
        if options:
            several = options & (options - 1)
            card = (
                bots[seat].pick(layout, members(options), hands[seat])
                if several
                else options.bit_length() - 1
            )
            fits ^= flips[card]
            hands[seat] ^= 1 << card
            if not hands[seat]:
                return leader, seat, turns, passes
        else:
            passes[seat] += 1
            if rules.sudden_death and passes[seat] == chips[seat]:
                return leader, None, turns, passes
        seat = (seat + step) % seats
        options = fits & hands[seat]


def deal_on_bits(rules: Rules, dealer: int, deals: random.Random) -> list[int]:
    deck = list(range(rules.cards))
    deals.shuffle(deck)
    hands = [0] * rules.players
    for card, seat in zip(deck, rules.owners(dealer), strict=True):
        hands[seat] |= 1 << card
    return hands
