"""The card that a bot must play at a real table. Anyone who knows the seat's key can work it out again."""

import hashlib

from sixes_tui.bots.levels import make_bot
from sixes_tui.bots.view import SeatView
from sixes_tui.rules import Card

HARD_EDITION = 2
"""Goes up with any change to the card that `hard` chooses. Edition 1 could differ between systems."""


def published_card(level: str, view: SeatView, key: bytes) -> Card:
    """`key` is the seat's secret key for this deal, which is all the chance that `easy` has."""
    if level != "easy":
        return make_bot(level).choose(view)
    turn = len(view.history).to_bytes(4, "big")
    draw = hashlib.sha256(b"sixes easy bot" + key + turn).digest()
    return view.legal[int.from_bytes(draw, "big") % len(view.legal)]
