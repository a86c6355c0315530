"""All that a terminal can tell us, once its bytes are decoded."""

from dataclasses import dataclass


@dataclass(frozen=True)
class KeyPress:
    key: str
    """The one character that was typed, or Textual's name for a key that types none, such as "ctrl+c"."""


@dataclass(frozen=True)
class Pasted:
    text: str


@dataclass(frozen=True)
class Burst:
    """Text that came faster than anyone types: a paste that the terminal did not mark, or a whole word
    from an input method."""

    text: str


@dataclass(frozen=True)
class Pointer:
    """A report of the mouse. `code` holds xterm's bits for the buttons, and cells count from 0."""

    code: int
    x: int
    y: int
    released: bool = False


@dataclass(frozen=True)
class CursorAt:
    """Counted from 1, as terminals do."""

    row: int
    column: int


@dataclass(frozen=True)
class Model:
    """Which terminal this is, in the numbers of its "secondary device attributes"."""

    kind: int
    version: int


@dataclass(frozen=True)
class PaintsAtOnce:
    """The terminal can hold back a paint until all of it has come."""


Answer = CursorAt | Model | PaintsAtOnce
Received = KeyPress | Pasted | Burst | Pointer | Answer
