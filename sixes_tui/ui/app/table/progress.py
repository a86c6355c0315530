"""Draws what the screen waits for, and how far that has got."""

from sixes_tui.table.api.views import Connecting
from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.text import cut
from sixes_tui.ui.app.table.panel import Panel
from sixes_tui.ui.language import _


def draw_progress(canvas: Canvas, words: str, percent: int | None) -> None:
    y = canvas.height // 2
    canvas.centre(y, [(cut(words, canvas.width), "muted")])
    if percent is not None:
        bar = min(canvas.width - 8, 40)
        full = bar * percent // 100
        canvas.centre(
            y + 1, [("■" * full, "chip"), ("·" * (bar - full), "faint"), (f"{percent:4}%", "accent")]
        )


class WaitingPanel(Panel):
    percent: int | None = None

    def draw(self, canvas: Canvas) -> None:
        view = self.state.view
        words = _("Setting the table") if self.percent is None else _("Reading the saved game")
        if isinstance(view, Connecting):
            words = _("Connecting to {address}").format(address=view.address)
        draw_progress(canvas, words + "…", self.percent)

    def advance(self, percent: int) -> None:
        self.percent = percent
        self.redraw()
