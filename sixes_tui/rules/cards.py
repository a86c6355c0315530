"""Cards, and the ways in which people spell them."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum

# The longest spelling has about twenty characters; the rest is room for spaces and quotes.
MAX_SPELLING = 64


class Suit(IntEnum):
    """In deck order. The Spanish deck calls them oros, copas, espadas and bastos."""

    DIAMONDS = 0
    HEARTS = 1
    SPADES = 2
    CLUBS = 3


@dataclass(frozen=True, order=True, slots=True)
class Card:
    """Sorts in deck order. Rank 1 is the ace, and 10, 11 and 12 are J, Q and K, as on Spanish cards."""

    suit: Suit
    rank: int

    def __post_init__(self) -> None:
        if type(self.rank) is not int or not 1 <= self.rank <= 12:
            raise ValueError(f"a rank is a whole number from 1 to 12, not {self.rank!r}")
        object.__setattr__(self, "suit", Suit(self.suit))

    def __str__(self) -> str:
        return "A23456789JQK"[self.rank - 1] + "DHSC"[self.suit]

    def __repr__(self) -> str:
        return f"<Card {self}>"


class UnreadableCard(ValueError):
    """The text names no card."""


# Spanish initials are left out: C would be copas to one player and clubs to another.
_SUIT_WORDS = (
    "d ♦ ♢ diamond diamonds oro oros diamante diamantes",
    "h ♥ ♡ heart hearts copa copas corazon corazones",
    "s ♠ ♤ spade spades espada espadas pica picas",
    "c ♣ ♧ club clubs basto bastos trebol treboles",
)
_RANK_WORDS = (
    "1 a ace one as uno",
    "2 two dos",
    "3 three tres",
    "4 four cuatro",
    "5 five cinco",
    "6 six seis",
    "7 seven siete",
    "8 eight ocho",
    "9 nine nueve",
    "10 j jack knave sota jota",
    "11 q queen knight caballo reina dama",
    "12 k king rey",
)
_SUITS = {word: suit for suit in Suit for word in _SUIT_WORDS[suit].split()}
_RANKS = {word: rank for rank, words in enumerate(_RANK_WORDS, 1) for word in words.split()}
_FILLERS = frozenset({"of", "the", "de", "el", "la"})


def parse_card(text: str) -> Card:
    """Read `6D`, `d6`, `6♦`, `6 of diamonds`, `sota de copas` and the like, in any letter case."""
    if len(text) <= MAX_SPELLING:
        # Dropping marks and format characters removes accents, emoji selectors and a BOM.
        letters = unicodedata.normalize("NFKD", text.casefold())
        plain = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
        words = [word for word in re.split(r"""[\s"'`]+""", plain) if word and word not in _FILLERS]
        if len(words) == 1:
            halves = [[words[0][:cut], words[0][cut:]] for cut in range(1, len(words[0]))]
        else:
            halves = [words] if len(words) == 2 else []
        for first, second in halves:
            for rank, suit in ((first, second), (second, first)):
                if rank in _RANKS and suit in _SUITS:
                    return Card(_SUITS[suit], _RANKS[rank])
    raise UnreadableCard(
        f"{text.strip()[:MAX_SPELLING]!r} is not a card; write rank and suit, as in 6D or JS"
    )
