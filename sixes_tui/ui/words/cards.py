"""Cards' names and faces, in the French deck and the Spanish one."""

from collections.abc import Iterable

from sixes_tui.rules import Card, Suit
from sixes_tui.ui.language import N_, _

_SUITS = {
    "french": (N_("diamonds"), N_("hearts"), N_("spades"), N_("clubs")),
    "spanish": ("oros", "copas", "espadas", "bastos"),
}
_FRENCH_RANKS = {1: N_("ace"), 10: N_("jack"), 11: N_("queen"), 12: N_("king")}
_SPANISH_COURT = {10: "sota", 11: "caballo", 12: "rey"}
# These take another article in Spanish.
_FEMININE = {
    ("french", 10): N_("the jack of {suit}"),
    ("french", 11): N_("the queen of {suit}"),
    ("spanish", 10): N_("the sota of {suit}"),
}
# No font has signs for the Spanish suits, and emoji garble many terminals, so they go by their initials, as
# Spanish players write them. Beside a number, a capital O or B would read as one more digit.
_SYMBOLS = {"french": "♦♥♠♣", "spanish": "oceb"}
_LETTERS = {"french": "DHSC", "spanish": "oceb"}


def suit_name(suit: Suit, deck: str) -> str:
    name = _SUITS[deck][suit]
    return _(name) if deck == "french" else name


def short_suit(suit: Suit) -> str:
    """A Spanish suit in three letters."""
    return _SUITS["spanish"][suit][:3]


def suit_symbol(suit: Suit, deck: str, ascii: bool = False) -> str:
    """One cell wide."""
    return (_LETTERS if ascii else _SYMBOLS)[deck][suit]


def rank_face(rank: int, deck: str) -> str:
    """As printed in the card's corner: A to K, or 1 to 12."""
    return "A23456789JQK"[rank - 1] if deck == "french" else str(rank)


def card_face(card: Card, deck: str, ascii: bool = False) -> str:
    """For a line of text: such as `6♦`, or `6 oro` with a space that does not break."""
    if deck == "spanish":
        return rank_face(card.rank, deck) + (" " if ascii else "\N{NO-BREAK SPACE}") + short_suit(card.suit)
    return rank_face(card.rank, deck) + suit_symbol(card.suit, deck, ascii)


def rank_name(rank: int, deck: str) -> str:
    if deck == "spanish" and rank in _SPANISH_COURT:
        return _SPANISH_COURT[rank]
    return _(_FRENCH_RANKS[rank]) if rank in _FRENCH_RANKS else str(rank)


def card_name(card: Card, deck: str) -> str:
    """Such as `6 of diamonds` or `sota de copas`."""
    return _("{rank} of {suit}").format(rank=rank_name(card.rank, deck), suit=suit_name(card.suit, deck))


def the_card(card: Card, deck: str) -> str:
    """The name with its article, for the middle of a sentence."""
    phrase = _FEMININE.get((deck, card.rank), N_("the {rank} of {suit}"))
    return _(phrase).format(rank=rank_name(card.rank, deck), suit=suit_name(card.suit, deck))


def hand_by_suit(cards: Iterable[Card], deck: str) -> str:
    """Such as `diamonds 3, king; clubs 6`: the shortest way to hear a hand."""
    suits: dict[Suit, list[str]] = {}
    for card in sorted(cards):
        suits.setdefault(card.suit, []).append(rank_name(card.rank, deck))
    return "; ".join(f"{suit_name(suit, deck)} {', '.join(ranks)}" for suit, ranks in suits.items())
