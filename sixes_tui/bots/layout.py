"""The columns in numbers, for code that must be quick: a card is its index in the deck, and a set of
cards is an integer with those bits set."""

from collections.abc import Iterable
from dataclasses import fields
from functools import cache

from sixes_tui.rules import Card, Rules

# The house rules that the code on bits follows. Any other is left to `Game`, and need not be added here.
RULES_ON_BITS = (
    "players",
    "chips",
    "cards",
    "anticlockwise",
    "sudden_death",
    "ante",
    "pay_for_cards",
    "rounds",
    "opener",
    "target",
    "first_to",
)


def known_on_bits(rules: Rules) -> bool:
    """Whether every house rule in use is one of `RULES_ON_BITS`."""
    others = (field for field in fields(rules) if field.name not in RULES_ON_BITS)
    return all(getattr(rules, field.name) == field.default for field in others)


class Layout:
    def __init__(self, cards: int, opener: int) -> None:
        self.deck = Rules(cards=cards).deck
        self.index = {card: index for index, card in enumerate(self.deck)}
        self.openers = tuple(index for index, card in enumerate(self.deck) if card.rank == opener)
        # For each card, the cards that wait behind it, nearest first: one run, or two for an opener.
        self.ways = tuple(self._ways(card, opener) for card in self.deck)
        # For each card, those that fit once it is played.
        self.opens = tuple(tuple(way[0] for way in ways) for ways in self.ways)
        # The set of cards that fit starts as `opener_bits`, and playing a card flips these bits of it.
        self.opener_bits = sum(1 << index for index in self.openers)
        self.flips = tuple(sum(1 << c for c in (index, *opens)) for index, opens in enumerate(self.opens))

    def bits(self, cards: Iterable[Card]) -> int:
        return sum(1 << self.index[card] for card in cards)

    def _ways(self, card: Card, opener: int) -> tuple[tuple[int, ...], ...]:
        column = [other for other in self.deck if other.suit == card.suit]
        down = [other for other in reversed(column) if other.rank < card.rank <= opener]
        up = [other for other in column if other.rank > card.rank >= opener]
        return tuple(tuple(self.index[other] for other in way) for way in (down, up) if way)


_layout = cache(Layout)


def layout_of(rules: Rules) -> Layout:
    return _layout(rules.cards, rules.opener)


def members(cards: int) -> list[int]:
    """The cards of a set, in deck order."""
    found = []
    while cards:
        lowest = cards & -cards
        found.append(lowest.bit_length() - 1)
        cards ^= lowest
    return found
