"""Turns what came from the terminal into Textual's messages."""

from dataclasses import dataclass
from typing import assert_never

from textual import events
from textual.message import Message
from textual.messages import TerminalSupportsSynchronizedOutput

from sixes_tui.ui.terminal.adapter import binding_name
from sixes_tui.ui.terminal.inputs import (
    Burst,
    CursorAt,
    KeyPress,
    Model,
    PaintsAtOnce,
    Pasted,
    Pointer,
    Received,
)

LINE_END = "line_end"
"""The key that follows one line of text that came in a burst. Only a field takes it for Enter."""

_SHIFT, _META, _CTRL, _MOVED, _WHEEL = 4, 8, 16, 32, 64
_SCROLLS = (events.MouseScrollUp, events.MouseScrollDown, events.MouseScrollLeft, events.MouseScrollRight)


@dataclass
class BurstArrived(Message):
    text: str


@dataclass
class TerminalAnswered(Message):
    answer: CursorAt | Model


def key_event(key: str) -> events.Key:
    """For one character, or the name of a key."""
    return events.Key(binding_name(key), key) if len(key) == 1 else events.Key(key, None)


def as_message(received: Received) -> Message:
    match received:
        case KeyPress(key):
            return key_event(key)
        case Pasted(text):
            return events.Paste(text)
        case Burst(text):
            return BurstArrived(text)
        case Pointer():
            return _mouse_event(received)
        case PaintsAtOnce():
            return TerminalSupportsSynchronizedOutput()
        case CursorAt() | Model():
            return TerminalAnswered(received)
        case _:
            assert_never(received)


def _mouse_event(pointer: Pointer) -> events.MouseEvent:
    code = pointer.code
    button = 0 if code & _WHEEL else (code + 1) % 4
    kind: type[events.MouseEvent]
    if code & _WHEEL:
        kind = _SCROLLS[code % 4]
    elif code & _MOVED or not button:
        kind = events.MouseMove
    else:
        kind = events.MouseUp if pointer.released else events.MouseDown
    shift, meta, ctrl = (bool(code & bit) for bit in (_SHIFT, _META, _CTRL))
    return kind(None, pointer.x, pointer.y, 0, 0, button, shift, meta, ctrl)
