"""Draws a seat's chance of winning through a game, with its mistakes numbered where they were made."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from textual.geometry import Region

from sixes_tui.bots.review import Decision, Moment
from sixes_tui.table.api.review import GameReview
from sixes_tui.ui.app.kit.canvas import Canvas

_AXIS = len("100% ")
_TOPS = (0.4, 0.6, 0.8, 1.0)


@dataclass(frozen=True)
class ChanceChart:
    review: GameReview
    ascii: bool
    chosen: Decision | None
    open: Callable[[int], object]

    def draw(self, canvas: Canvas, area: Region) -> None:
        """The first row of `area` is kept for a mistake's number, and the last for the rounds'."""
        points = self.review.findings.chart
        plot = Region(area.x + _AXIS, area.y + 1, area.width - _AXIS, area.height - 2)
        top = next((top for top in _TOPS if top >= max(point.chance for point in points)), 1.0)
        marks = self._marks()
        # Each point has its share of the columns. Where points outnumber them, a mistake's is the one shown.
        columns = [at * plot.width // len(points) for at in range(len(points) + 1)]
        shown = {
            x: at
            for at in range(len(points))
            for x in range(columns[at], max(columns[at + 1], columns[at] + 1))
        }
        shown |= {columns[at]: at for at in reversed(marks)}
        self._draw_axis(canvas, plot, top)
        peaks = {}
        for x, at in shown.items():
            role = "back" if points[at].deal % 2 else "good"
            if at in marks:
                role = "chip" if self.review.costliest[marks[at]] is self.chosen else "bad"
            peaks[x] = self._draw_bar(canvas, plot, x, points[at].chance / top, role)
        for at, index in reversed(marks.items()):
            x = (columns[at] + max(columns[at + 1] - 1, columns[at])) // 2
            role = "cursor" if self.review.costliest[index] is self.chosen else "bad strong"
            canvas.put(plot.x + x, peaks[x] - 1, str(index + 1), role)
            canvas.spot(Region(plot.x + x - 1, area.y, 3, area.height), partial(self.open, index))
        labelled, last = plot.x - 1, None
        for at, point in enumerate(points):
            x, label = plot.x + columns[at], f"│{point.round}"
            if point.deal != last and labelled < x <= plot.right - len(label):
                labelled = canvas.put(x, plot.bottom, label, "muted")
            last = point.deal

    def _marks(self) -> dict[int, int]:
        """By place in the chart: the place among the costliest choices, the worst first."""
        places = {
            (point.deal, point.moves - 1): at
            for at, point in enumerate(self.review.findings.chart)
            if point.moment is Moment.CHOICE
        }
        return {places[each.deal, each.move]: index for index, each in enumerate(self.review.costliest)}

    def _draw_axis(self, canvas: Canvas, plot: Region, top: float) -> None:
        levels = {plot.bottom - 1: 0.0, plot.y: top}
        if plot.height >= 5:
            levels[plot.y + plot.height // 2] = top / 2
        for y, level in levels.items():
            canvas.put(plot.x - _AXIS, y, f"{level:4.0%}", "muted")
            canvas.put(plot.x, y, (". " if self.ascii else "· ") * (plot.width // 2), "faint")

    def _draw_bar(self, canvas: Canvas, plot: Region, x: int, share: float, role: str) -> int:
        """Returns the bar's top row."""
        blocks = " _.:#" if self.ascii else " ▁▂▃▄▅▆▇█"
        parts = len(blocks) - 1
        height = max(round(share * plot.height * parts), 1)
        rows = -(-height // parts)
        for row in range(rows):
            canvas.put(plot.x + x, plot.bottom - 1 - row, blocks[min(height - row * parts, parts)], role)
        return plot.bottom - rows
