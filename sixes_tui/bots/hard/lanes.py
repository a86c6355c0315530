"""Thousands of deals at once. Each deal is a lane: the same bit of many long integers. A yes-or-no fact,
such as "seat 2 holds the 7 of clubs", is one integer, and one `&` or `|` works on every deal."""

from collections.abc import Sequence

from sixes_tui.bots.layout import Layout
from sixes_tui.bots.simple import GAP

Lanes = int
# For each card of the deck, the lanes in which one seat holds it.
LaneHand = list[Lanes]
# For each score that `normal` may give a card, the lanes in which it does.
Scores = dict[int, Lanes]


def scores(layout: Layout, card: int, hand: Sequence[Lanes], among: Lanes) -> Scores:
    """`simple.score` in each of the lanes `among`."""
    ways = [_way_scores(way, hand, among) for way in layout.ways[card]]
    if len(ways) < 2:
        return ways[0] if ways else {0: among}
    total: Scores = {}
    for down, down_lanes in ways[0].items():
        for up, up_lanes in ways[1].items():
            if both := down_lanes & up_lanes:
                total[down + up] = total.get(down + up, 0) | both
    return total


def _way_scores(way: Sequence[int], hand: Sequence[Lanes], among: Lanes) -> Scores:
    # Walk in from the far end. `bare` is the lanes in which no card of the hand has been met yet.
    bare = among
    found: Scores = {}
    for tail, card in enumerate(reversed(way)):
        held = hand[card]
        before, found = found, {}
        for score, lanes in before.items():
            if ours := lanes & held:
                found[score] = found.get(score, 0) | ours
            if gap := lanes ^ ours:
                found[score + GAP] = found.get(score + GAP, 0) | gap
        if farthest := bare & held:
            found[-tail] = found.get(-tail, 0) | farthest
            bare ^= farthest
    if bare:
        found[-len(way)] = bare
    return found


class LaneCounter:
    """A count in each lane, from 0, kept as one integer for each binary digit."""

    def __init__(self) -> None:
        self._digits: list[Lanes] = []

    def add_one(self, lanes: Lanes) -> None:
        digits = self._digits
        for i, digit in enumerate(digits):
            if not lanes:
                return
            digits[i] = digit ^ lanes
            lanes &= digit
        if lanes:
            digits.append(lanes)

    def reached(self, count: int, among: Lanes) -> Lanes:
        """The lanes at this count, among lanes that have not gone past it."""
        if count >> len(self._digits):
            return 0
        for i, digit in enumerate(self._digits):
            if count >> i & 1:
                among &= digit
        return among

    def read(self, width: int) -> bytes:
        """The counts, a byte for each lane, the first lane first."""
        total = 0
        for i, digit in enumerate(self._digits):
            total |= int.from_bytes(f"{digit:b}".encode().translate(_BIT_TO_BYTE), "big") << i
        return total.to_bytes(width, "little")


_BIT_TO_BYTE = bytes.maketrans(b"01", b"\0\1")
