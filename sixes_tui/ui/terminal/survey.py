"""How many colours a terminal has, and how wide its symbols are: by the environment, and then by asking it.

Nothing waits for an answer, since many terminals give none.
"""

import os
import sys
from collections.abc import Mapping

from rich.color import ColorSystem

from sixes_tui.ui.look import is_apple_terminal, is_old
from sixes_tui.ui.terminal.inputs import CursorAt, Model

_AT_LEAST_256 = ("256col", "direct", "truecolor", "kitty", "alacritty", "foot", "wezterm", "ghostty")
_MULTIPLEXERS = ("screen", "tmux")
_SCREEN, _TMUX, _MOSH = 83, 84, Model(1, 10)

_SYMBOLS = "─♥●…"
"""Unicode calls their width ambiguous: one cell, or two in terminals set up for East Asian text."""
_ROW = 2
"""Where they are tried. On row 1 the answer would look like F3 with a modifier."""
_ASK_WIDTH = f"\x1b[{_ROW};1H{_SYMBOLS}\x1b[6n\r\x1b[K"
_ASK_MODEL = "\x1b[>c"


def colour_system(environ: Mapping[str, str] = os.environ) -> ColorSystem:
    """COLORTERM is inherited by whatever runs inside the terminal that set it, so it is not always true."""
    term = environ.get("TERM", "").lower()
    if not term and sys.platform == "win32":
        return ColorSystem.TRUECOLOR
    if is_old(environ):
        return ColorSystem.STANDARD
    inside = term.startswith(_MULTIPLEXERS) or environ.get("STY") or environ.get("TMUX")
    claimed = environ.get("COLORTERM", "").lower() in ("truecolor", "24bit")
    if claimed and not inside and not is_apple_terminal(environ):
        return ColorSystem.TRUECOLOR
    return ColorSystem.EIGHT_BIT if any(name in term for name in _AT_LEAST_256) else ColorSystem.STANDARD


class Survey:
    def __init__(self, colours: ColorSystem, *, ascii: bool) -> None:
        self.colours = colours
        self.wide_symbols = False
        self.questions = _ASK_WIDTH * (not ascii) + _ASK_MODEL * (colours is ColorSystem.TRUECOLOR)
        self._width_asked = not ascii

    def learn(self, answer: CursorAt | Model) -> bool:
        """Returns whether that changes how to draw."""
        before = self.colours, self.wide_symbols
        match answer:
            # A terminal that does not read UTF-8 takes three cells for each, and needs ASCII as well.
            case CursorAt(row, column) if self._width_asked and row == _ROW:
                self._width_asked = False
                self.wide_symbols = len(_SYMBOLS) < column - 1 <= 3 * len(_SYMBOLS)
            # mosh leaves no mark in the environment, and SSH does not pass on those of screen and tmux.
            case Model(kind) if kind in (_SCREEN, _TMUX) or answer == _MOSH:
                self.colours = min(self.colours, colour_system({"TERM": os.environ.get("TERM", "screen")}))
        return before != (self.colours, self.wide_symbols)
