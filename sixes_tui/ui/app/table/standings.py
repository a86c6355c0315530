"""The end of a game: who won, what the figures leave out, and the offer of a rematch."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Region

from sixes_tui.table.api.events import GameEnded
from sixes_tui.table.api.intents import Rematch
from sixes_tui.table.api.views import TableView
from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.page import Key
from sixes_tui.ui.app.kit.picture import button_face
from sixes_tui.ui.app.kit.text import Line, width, wrap
from sixes_tui.ui.app.table.chart import Chart
from sixes_tui.ui.app.table.panel import Panel, SendIntent
from sixes_tui.ui.app.table.screen_state import Told
from sixes_tui.ui.language import _
from sixes_tui.ui.words import listing
from sixes_tui.ui.words.standings import standings_notes

TALLEST_SEAT = 9


class Standings(Panel, can_focus=True):
    GROUND = "felt"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "rematch")]

    def keys(self) -> Sequence[Key]:
        view = self.state.table
        asked = view is None or view.you is None or view.you in view.rematch
        return [] if asked else [Key("r", _("rematch"))]

    def action_rematch(self) -> None:
        self.post_message(SendIntent(Rematch()))

    def draw(self, canvas: Canvas) -> None:
        if (view := self.state.table) is None:
            return
        room, seats = canvas.width - 2, len(view.seats)
        chart, foot = Chart(view, self.shell.look), self._foot(view, room)
        head = self._head(view, room)[: max(canvas.height - seats, 1)]
        spare = canvas.height - len(head) - len(foot) - 2
        each = max(min(spare // seats, TALLEST_SEAT), 0)
        if not each:
            for y, line in enumerate([*head, *chart.ranks(room // 2), *foot][: canvas.height]):
                canvas.centre(y, line)
            return
        air = min((spare - each * seats) // 2, 1)
        top = (spare - each * seats - 2 * air) // 2
        for y, line in enumerate(head, top):
            canvas.centre(y, line)
        across = min(canvas.width - 4, max(56, 28 + max(6, canvas.width // 12) * len(view.results)))
        area = Region((canvas.width - across) // 2, top + len(head) + air, across, each * seats + 2)
        chart.draw(canvas, area)
        for y, line in enumerate(foot, area.bottom + air):
            x = canvas.centre(y, line)
            canvas.spot(Region(x, y, width(line), 1), self.action_rematch)

    def _head(self, view: TableView, room: int) -> list[Line]:
        game, settings = view.game, self.shell.settings
        ended = self.state.game_end or GameEnded(game.winners, game.chips, "")
        notes = standings_notes(game, [seat.name for seat in view.seats], view.results)
        return [
            *wrap(f"★ {Told.at(view, ended).text(settings)}", room, "accent"),
            *(line for told in self.state.remarks for line in wrap(told.text(settings), room, "bad")),
            *(line for note in notes for line in wrap(note, room)),
        ]

    def _foot(self, view: TableView, room: int) -> list[Line]:
        asking = listing(view.seats[seat].name for seat in view.rematch)
        ready = wrap(_("Ready for a rematch: {names}.").format(names=asking), room, "good")[:2]
        return (ready if asking else []) + [button_face("r", _("Rematch")) for _key in self.keys()]
