"""What takes the place of your hand while there is nothing to play: a round's result, or a pause."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message

from sixes_tui.table.api.events import RoundEnded
from sixes_tui.table.api.intents import CarryOn, Rejoin
from sixes_tui.table.api.views import RoundResult, Stage, TableView
from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.faces import Faces
from sixes_tui.ui.app.kit.page import Key
from sixes_tui.ui.app.kit.picture import button_face
from sixes_tui.ui.app.kit.text import Line, cut, pad, width, wrap
from sixes_tui.ui.app.table.panel import Panel, SendIntent
from sixes_tui.ui.app.table.seats import Seats
from sixes_tui.ui.language import _
from sixes_tui.ui.words import event_text, pause_text


class Result(Panel, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "read")]

    class Read(Message):
        pass

    def action_read(self) -> None:
        self.post_message(self.Read())

    def keys(self) -> Sequence[Key]:
        return [Key("enter", self._next().lower())]

    def _next(self) -> str:
        view = self.state.table
        return _("Standings") if view and (view.stage is Stage.OVER or view.game.over) else _("Next round")

    def draw(self, canvas: Canvas) -> None:
        view, result = self.state.ending, self.state.result
        if view is None or result is None:
            return
        faces, names = Faces.of(self.shell), [seat.name for seat in view.seats]
        title = event_text(RoundEnded(result), view.game, names, view.you, faces.deck)
        order = Seats(view, faces, ()).order
        sides = 1 if len(order) <= canvas.height - 2 or canvas.width < 76 else 2
        down = -(-len(order) // sides)
        air = int(canvas.height >= down + 5)
        top = max(canvas.height - down - 2 - 2 * air, 0) // 2
        canvas.centre(top, [(cut(f"★ {title}", canvas.width - 2), "accent")])
        room = (canvas.width - 2) // sides
        rows = [self._row(view, result, seat, room - 1, faces) for seat in order]
        left = max((canvas.width - max(map(width, rows))) // 2, 1) if sides == 1 else 1
        for at, row in enumerate(rows):
            if at % down < canvas.height - 2:
                canvas.line(left + at // down * room, top + 1 + air + at % down, row)
        canvas.spot(Region(0, 0, canvas.width, canvas.height), self.action_read)
        audit = ("✓ " + _("Dealt again and checked: same hands."), "good")
        if not result.audited:
            audit = (_("Every move was checked; the deal was not repeated."), "muted")
        y, button = min(top + 1 + 2 * air + down, canvas.height - 1), button_face("enter", self._next())
        if width([audit]) + width(button) + 3 > canvas.width:
            canvas.centre(y, button)
        else:
            canvas.centre(y, [audit, ("   ", ""), *button])

    def _row(self, view: TableView, result: RoundResult, seat: int, room: int, faces: Faces) -> Line:
        change, cards = result.change[seat], result.left[seat]
        longest = max(width(other.name) for other in view.seats)
        name = pad(view.seats[seat].name, min(longest, 8 if room < 50 else 16))
        head = [
            (name, "accent" if seat == result.winner else "strong" if seat == view.you else ""),
            (f"{change:+4} " if change else "   0 ", "good" if change > 0 else "bad" if change else "muted"),
            (" " * (room >= 50), ""),
        ]
        if cards is None:
            return [*head, (_("hand not opened"), "muted")]
        if not cards:
            return [*head, (_("no cards left"), "muted")]
        tokens = faces.tokens(cards)
        if width(head) + width(tokens) > room:
            tokens = tokens[::2]
        return [*head, *tokens]


class Paused(Panel, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "carry_on"), Binding("r", "rejoin")]

    def keys(self) -> Sequence[Key]:
        view = self.state.table
        if view is None or view.pause is None or view.you is None:
            return []
        if view.pause.can_rejoin:
            return [Key("r", _("rejoin"))]
        return [] if view.you in view.pause.carrying_on else [Key("c", _("carry on"))]

    def action_carry_on(self) -> None:
        self.post_message(SendIntent(CarryOn()))

    def action_rejoin(self) -> None:
        self.post_message(SendIntent(Rejoin()))

    def draw(self, canvas: Canvas) -> None:
        view = self.state.table
        if view is None or view.pause is None:
            return
        room = min(canvas.width - 2, 96)
        x = (canvas.width - room) // 2
        why, *rest = pause_text(view.pause, [seat.name for seat in view.seats])
        lines = wrap([(_("Paused.") + " ", "bad strong"), (why, "strong")], room)
        lines += [line for text in rest for line in wrap(text, room)]
        lines = lines[: canvas.height - 1]
        top = (canvas.height - len(lines) - 1) // 2
        for y, line in enumerate(lines, top):
            canvas.line(x, y, line)
        for key in self.keys():
            y = min(top + len(lines) + 1, canvas.height - 1)
            self.button(canvas, x, y, key.key, key.text.capitalize())
