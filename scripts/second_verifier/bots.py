"""What `easy` and `normal` must play ("Bots" in protocol.md)."""

import hashlib

from .rules import Rules, Terms

Turn = tuple[int, int | None]
"""A seat, and its card or None for a pass."""


def first_stray(terms: Terms, turns: list[Turn], seat: int, key: int, dealt: set[int]) -> int | None:
    """The first card of this seat's that its bot would not have played."""
    level = terms.levels[(terms.rules.seats_from(0).index(seat) - terms.members) % len(terms.levels)]
    if level == "hard" or (level == "easy" and terms.version == 1):
        return None
    played: set[int] = set()
    for count, (mover, card) in enumerate(turns):
        if card is None:
            continue
        if mover == seat:
            hand = dealt - played
            legal = [fit for fit in terms.rules.playable(played) if fit in hand]
            due = easy(legal, key, count) if level == "easy" else normal(terms.rules, legal, hand)
            if card != due:
                return card
        played.add(card)
    return None


def easy(legal: list[int], key: int, turns: int) -> int:
    digest = hashlib.sha256(
        b"sixes easy bot" + key.to_bytes(32, "little") + turns.to_bytes(4, "big")
    ).digest()
    return legal[int.from_bytes(digest, "big") % len(legal)]


def normal(rules: Rules, legal: list[int], hand: set[int]) -> int:
    def score(card: int) -> int:
        size, middle = rules.cards // 4, rules.opener - 1
        place = card % size
        down = range(card - 1, card - place - 1, -1) if place <= middle else ()
        up = range(card + 1, card - place + size) if place >= middle else ()
        total = 0
        for run in (down, up):
            held = [position for position, other in enumerate(run, 1) if other in hand]
            farthest = max(held, default=0)
            total += 4 * (farthest - len(held)) - (len(run) - farthest)
        return total

    return max(legal, key=score)
