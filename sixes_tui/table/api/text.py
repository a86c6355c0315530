"""Makes people's text safe to show on someone else's terminal."""

import unicodedata
from collections.abc import Iterable

MAX_NAME = 24
MAX_CHAT = 200
MAX_MARKS = 4
"""Combining marks on one letter: enough for Burmese, too few to paint over the line above."""

_JOINERS = "\u200c\u200d"  # Persian, the Indic scripts and emoji need these two format characters.


def clean(text: str, limit: int) -> str:
    """Drop control, bidirectional and other invisible characters, fold white space, and cut to `limit`."""
    kept: list[str] = []
    marks = 0
    for char in text[: limit * 8]:
        kind = unicodedata.category(char)
        marks = marks + 1 if kind[0] == "M" or char in _JOINERS else 0
        if char.isspace():
            kept.append(" ")
        elif marks <= MAX_MARKS and (kind not in ("Cc", "Cf", "Cs") or char in _JOINERS):
            kept.append(char)
    return " ".join("".join(kept).split())[:limit].strip(" " + _JOINERS)


def distinct_name(wanted: str, taken: Iterable[str]) -> str:
    """A clean form of `wanted`, numbered if it could be mistaken for a name already taken."""
    seen = {_likeness(name) for name in taken}
    name = base = clean(wanted, MAX_NAME) or "Player"
    number = 1
    while _likeness(name) in seen:
        number += 1
        name = f"{base[: MAX_NAME - 3].rstrip()} {number}"
    return name


def _likeness(name: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKC", name).casefold() if char not in _JOINERS)
