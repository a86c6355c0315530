"""Shares the felt between the seats and the columns: side by side, or on a tall screen one over the other."""

from dataclasses import dataclass

from textual.geometry import Offset, Region

from sixes_tui.ui.app.table.board import Columns
from sixes_tui.ui.app.table.seats import Seats


@dataclass(frozen=True)
class Arrangement:
    columns: Columns
    corner: Offset
    """The columns' top left."""
    seats: Region
    each: int = 0
    """The lines for each seat, if the seats are a grid over the columns."""


def arrange(seats: Seats, width: int, height: int) -> Arrangement | None:
    """The one with the wider cards. None if there is no room for columns at all."""
    beside = _beside(seats, width, height)
    if beside is not None and beside.columns.across >= 9:
        return beside
    for sides in (1, 2):
        above = _above(seats, width, height, sides, seats.lines_each(width // sides - 2))
        if above is not None and above.columns.middle >= 3 and above.columns.across >= 9:
            return above
    if beside is not None:
        return beside
    roomy = _above(seats, width, height, 2, seats.lines_each(width // 2 - 2))
    return roomy or _above(seats, width, height, 2, 1)


def _beside(seats: Seats, width: int, height: int) -> Arrangement | None:
    view = seats.view
    least = 23 if width < 76 else 31 if width < 140 else 52
    columns = Columns.fitting(view.game.rules, width - least - 2, height)
    if columns is None:
        return None
    all_up = view.game.dealt and all(
        s.face_up or not n for s, n in zip(view.seats, view.game.counts, strict=True)
    )
    across = min(width - columns.width - 3, 56 + 20 * all_up if width >= 140 else 44 if all_up else 34)
    spare = width - across - columns.width
    left = max(spare // 3, 1)
    corner = Offset(left + across + (spare - left + 1) // 2 + (spare < 4), (height - columns.height) // 2)
    return Arrangement(columns, corner, Region(left, 0, across, height))


def _above(seats: Seats, width: int, height: int, sides: int, each: int) -> Arrangement | None:
    rules = seats.view.game.rules
    down = each * -(-(rules.players + 1) // sides)
    columns = Columns.fitting(rules, width - 1, height - down)
    if columns is None:
        return None
    spare = height - down - columns.height
    across = min(width - 2, 45 * sides)
    corner = Offset((width - columns.width + 1) // 2, height - columns.height - spare // 3)
    return Arrangement(columns, corner, Region((width - across) // 2, spare // 3, across, down), each)
