"""Draws what the screen waits for, and how far that has got."""

from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.text import cut


def draw_progress(canvas: Canvas, words: str, percent: int | None) -> None:
    y = canvas.height // 2
    canvas.centre(y, [(cut(words, canvas.width), "muted")])
    if percent is not None:
        bar = min(canvas.width - 8, 40)
        full = bar * percent // 100
        canvas.centre(
            y + 1, [("■" * full, "chip"), ("·" * (bar - full), "faint"), (f"{percent:4}%", "accent")]
        )
