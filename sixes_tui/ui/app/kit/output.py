"""The last steps before the terminal: ASCII and no colour where needed, and only the cells that changed."""

from collections.abc import Iterator

from rich.cells import set_cell_size
from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS, Console
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate
from textual.color import Color
from textual.filter import LineFilter
from textual.strip import Strip

from sixes_tui.ui.app.kit.text import cells
from sixes_tui.ui.look import to_ascii

_SYMBOLS = range(0x2010, 0x25FC + 1)
"""Arrows, box lines, blocks and shapes."""
_DRAWN = str.maketrans("╭╮╰╯●", "..''$")
"""Round corners tell one card from the next, and a chip is money."""


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            Segment(
                set_cell_size(to_ascii(part.text.translate(_DRAWN), keep_width=True), part.cell_length),
                part.style,
            )
            for part in segments
        ]


class Colourless(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and style.without_color) for text, style, _control in segments]


class Glass:
    """What the terminal shows now, as the text and the style codes of each cell."""

    def __init__(self) -> None:
        self.rows: dict[int, dict[int, tuple[str, str]]] = {}


class Changes(CompositorUpdate):
    """Textual sends each changed line again from its widget's left edge, with a reset after every span.
    Over SSH that is several times the bytes that a move needs."""

    def __init__(self, update: LayoutUpdate | ChopsUpdate, glass: Glass) -> None:
        self._update = update
        self._glass = glass

    def render_segments(self, console: Console) -> str:
        if isinstance(self._update, LayoutUpdate):
            self._glass.rows.clear()
        system = COLOR_SYSTEMS.get(console.color_system or "", ColorSystem.TRUECOLOR)
        out: list[str] = []
        cursor: tuple[int, int] | None = None
        pen = ""
        for x, y, text, style in self._runs():
            codes = _codes(style, system)
            row = self._glass.rows.setdefault(y, {})
            run = cells(text)
            changed = [i for i, cell in enumerate(run) if row.get(x + i) != (cell, codes)]
            if not changed:
                continue
            for i in range(changed[0], changed[-1] + 1):
                cell = run[i]
                row[x + i] = (cell, codes)
                if not cell:
                    continue
                if cursor != (x + i, y):
                    out.append(f"\x1b[{y + 1};{x + i + 1}H")
                if pen != codes:
                    out.append(f"\x1b[0;{codes}m" if codes else "\x1b[0m")
                    pen = codes
                out.append(cell)
                # Terminals disagree on the width of emoji and marks, so the next cell is addressed anew.
                sure = len(cell) == 1 and (ord(cell) < 0x300 or ord(cell) in _SYMBOLS)
                cursor = (x + i + 1, y) if sure else None
        return "".join(out) + ("\x1b[0m" if pen else "")

    def _runs(self) -> Iterator[tuple[int, int, str, Style | None]]:
        update = self._update
        if isinstance(update, LayoutUpdate):
            left, top = update.region.offset
            strips = [(left, y, Strip.join(line)) for y, line in enumerate(update.strips, top)]
        else:
            strips = [
                (x, y, strip) for y, line in enumerate(update.chops) for x, strip in line.items() if strip
            ]
        for x, y, strip in strips:
            for segment in strip:
                yield x, y, segment.text, segment.style
                x += segment.cell_length


def _codes(style: Style | None, system: ColorSystem) -> str:
    return Strip.render_ansi(style, system) if style else ""
