"""The card that a bot must play at a real table. Anyone who knows the seat's key can work it out again."""

import hashlib
from collections.abc import Collection, Sequence

from sixes_tui.bots.layout import known_on_bits, layout_of, members
from sixes_tui.bots.levels import make_bot
from sixes_tui.bots.simple import Normal
from sixes_tui.bots.view import SeatView
from sixes_tui.rules import Card, Game

HARD_EDITION = 3
"""Goes up with any change to the card that `hard` chooses. Edition 1 could differ between systems."""

Moves = Sequence[tuple[int, Card | None]]


def published_card(level: str, view: SeatView, key: bytes) -> Card:
    """`key` is the seat's secret key for this deal, which is all the chance that `easy` has."""
    if level != "easy":
        return make_bot(level).choose(view)
    legal = view.legal
    return legal[_easy_draw(key, len(view.history)) % len(legal)]


def first_wrong_turn(
    level: str, start: Game, history: Moves, seat: int, hand: Collection[Card], key: bytes
) -> int | None:
    """Where in `history` the seat first laid a card other than `published_card`, if it ever did. `start` is
    the game just after the deal, `hand` is as dealt, and `history` is legal moves from the lead on."""
    if level == "hard" or not known_on_bits(start.rules):
        return _first_wrong_on_views(level, start, history, seat, hand, key)
    layout, normal = layout_of(start.rules), Normal()
    held, fits = layout.bits(hand), layout.opener_bits
    for turn, (mover, card) in enumerate(history):
        if card is None:
            continue
        index = layout.index[card]
        if mover == seat and turn:  # the lead is no choice
            legal = members(fits & held)
            if level == "easy":
                due = legal[_easy_draw(key, turn) % len(legal)]
            else:
                due = normal.pick(layout, legal, held)
            if index != due:
                return turn
        fits ^= layout.flips[index]
        held &= ~(1 << index)
    return None


def _first_wrong_on_views(
    level: str, game: Game, history: Moves, seat: int, hand: Collection[Card], key: bytes
) -> int | None:
    for turn, (mover, card) in enumerate(history):
        if mover == seat and card is not None:
            held = tuple(own for own in hand if own not in game.played)
            if card != published_card(level, SeatView(game, seat, held, tuple(history[:turn])), key):
                return turn
        game = game.pass_turn(mover) if card is None else game.play(mover, card)
    return None


def _easy_draw(key: bytes, turn: int) -> int:
    return int.from_bytes(hashlib.sha256(b"sixes easy bot" + key + turn.to_bytes(4, "big")).digest(), "big")
