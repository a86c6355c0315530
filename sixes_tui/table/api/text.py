"""Makes people's text safe to show on someone else's terminal."""

import unicodedata
from collections.abc import Iterable

MAX_NAME = 24
MAX_CHAT = 200
MAX_URL = 200
MAX_MARKS = 4
"""Combining marks on one letter: enough for Burmese, too few to paint over the line above."""

_JOINERS = "\u200c\u200d"  # Persian, the Indic scripts and emoji need these two format characters.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0\ufffc\U0001d159"
"""Unicode files these as letters and symbols, but they draw nothing."""


def clean(text: str, limit: int) -> str:
    """Drop control, bidirectional and other invisible characters, fold white space, and cut to `limit`."""
    kept: list[str] = []
    marks = 0
    for char in text[: limit * 8]:
        kind = unicodedata.category(char)
        marks = marks + 1 if kind[0] == "M" or char in _JOINERS else 0
        if char.isspace() or char in _BLANKS:
            kept.append(" ")
        elif marks <= MAX_MARKS and (kind not in ("Cc", "Cf", "Cs") or char in _JOINERS):
            kept.append(char)
    cleaned = " ".join("".join(kept).split())[:limit].strip(" " + _JOINERS)
    return cleaned if any(_shows_alone(char) for char in cleaned) else ""


def _shows_alone(char: str) -> bool:
    """A mark needs a letter to stand on. The codes from U+E0000 are set aside for things that never show."""
    kind = unicodedata.category(char)
    reserved = "\U000e0000" <= char <= "\U000e0fff" or "\ufff0" <= char <= "\ufff8" or char == "\u2065"
    return kind[0] not in "MZ" and kind != "Cf" and not reserved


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
    folded = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(
        "".join(char for char in folded if char not in _JOINERS and not _is_selector(char)).split()
    )


def _is_selector(char: str) -> bool:
    """A mark that draws nothing of its own."""
    return "VARIATION SELECTOR" in unicodedata.name(char, "") or char in "\u034f\u17b4\u17b5"
