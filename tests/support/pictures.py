"""Draws a screen's cells as a picture. Needs rsvg-convert and the DejaVu Sans Mono font."""

import subprocess
from collections.abc import Iterable
from html import escape
from pathlib import Path

from rich.style import Style
from textual.strip import Strip

from sixes_tui.ui.app.kit.text import cells

CELL_WIDTH, CELL_HEIGHT, MARGIN = 10, 19, 10


def save_picture(strips: Iterable[Strip], target: Path) -> None:
    subprocess.run(["rsvg-convert", "--output", target], input=_svg(strips).encode(), check=True)


def _svg(strips: Iterable[Strip]) -> str:
    """One glyph to a cell, as a terminal draws them."""
    rows, paper, ink = list(strips), [], []
    for y, strip in enumerate(rows):
        x = 0
        for text, style, _control in strip:
            style = style or Style()
            fore, back = (
                colour.get_truecolor().hex if colour and not colour.is_default else default
                for colour, default in ((style.color, "#d0d0d0"), (style.bgcolor, "#101010"))
            )
            if style.reverse:
                fore, back = back, fore
            run, top = cells(text), y * CELL_HEIGHT
            size = f'width="{len(run) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
            paper.append(f'<rect x="{x * CELL_WIDTH}" y="{top}" {size} fill="{back}"/>')
            for at, cell in enumerate(run, x):
                if cell.strip():
                    bold = ' font-weight="bold"' if style.bold else ""
                    place = f'x="{at * CELL_WIDTH}" y="{top + 15}"'
                    ink.append(f'<text {place} fill="{fore}"{bold}>{escape(cell)}</text>')
            x += len(run)
    width, height = rows[0].cell_length * CELL_WIDTH + 2 * MARGIN, len(rows) * CELL_HEIGHT + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<rect width="{width}" height="{height}" rx="{MARGIN}" fill="#242927"/>'
        f'<g transform="translate({MARGIN} {MARGIN})" font-family="DejaVu Sans Mono" font-size="16.4">'
        f"{''.join(paper + ink)}</g></svg>"
    )
