"""The end of a game: who won, and everyone's chips round by round."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Region

from sixes_tui.rules import Game
from sixes_tui.table.api.events import GameEnded
from sixes_tui.table.api.intents import Rematch
from sixes_tui.table.api.views import TableView
from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.page import Key
from sixes_tui.ui.app.kit.picture import button_face
from sixes_tui.ui.app.kit.text import cut, width, wrap
from sixes_tui.ui.app.table.panel import Panel, SendIntent
from sixes_tui.ui.language import _
from sixes_tui.ui.words import event_text, listing


def sample(rounds: int, room: int) -> list[int]:
    """At most `room` of the numbers 0 to `rounds`, evenly spread, with the first and the last."""
    if rounds < room:
        return list(range(rounds + 1))
    return [round(at * rounds / max(room - 1, 1)) for at in range(room)]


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
        game, names = view.game, [seat.name for seat in view.seats]
        ended = GameEnded(game.winners, game.chips, "")
        words = event_text(ended, game, names, view.you, self.shell.settings.deck)
        title = wrap(f"★ {words} ★", canvas.width - 2, "accent")[:2]
        asking = listing(names[seat] for seat in view.rematch)
        foot = wrap(_("Ready for a rematch: {names}.").format(names=asking), canvas.width - 2, "good")[:2]
        foot = (foot if asking else []) + [button_face("r", _("Rematch")) for _key in self.keys()]
        spare = canvas.height - len(title) - len(foot) - 2
        air = int(spare >= len(names) + 2)
        each = max(1, min((spare - 2 * air) // len(names), 5))
        y = max(spare - 2 * air - each * len(names), 0) // 2
        for line in title:
            canvas.centre(y, line)
            y += 1
        across = min(canvas.width - 4, max(56, 28 + 6 * len(view.results)), 96)
        area = Region((canvas.width - across) // 2, y + air, across, each * len(names) + 2)
        if spare < len(names):
            self._draw_ranking(canvas, view, area.translate((0, -1)), 1)
            return
        self._draw_chart(canvas, view, area, self._draw_ranking(canvas, view, area, each), each)
        for row, line in enumerate(foot, area.bottom + air):
            x = canvas.centre(row, line)
            canvas.spot(Region(x, row, width(line), 1), self.action_rematch)

    def _draw_ranking(self, canvas: Canvas, view: TableView, area: Region, each: int) -> int:
        """Returns the column where the chart can start."""
        chips = view.game.chips
        room = min(max(width(seat.name) for seat in view.seats), area.width // 4)
        for at, seat in enumerate(_ranking(view.game), 1):
            y, place = area.y + at * each, 1 + sum(other > chips[seat] for other in chips)
            role = "accent" if place == 1 else "strong"
            canvas.put(area.x, y, ("▸" if seat == view.you else " ") + f"{place}.", "muted")
            canvas.put(area.x + 4, y, cut(view.seats[seat].name, room), role)
            canvas.put(area.x + 4 + room, y, f"{chips[seat]:>5}", "accent")
        return area.x + room + 12

    def _draw_chart(self, canvas: Canvas, view: TableView, area: Region, left: int, each: int) -> None:
        game = view.game
        history = [Game.new(game.rules).chips, *(result.chips for result in view.results)]
        winners = [None, *(result.winner for result in view.results)]
        shown = sample(len(history) - 1, max(area.right - left, 2))
        step = max(1, min((area.right - left) // len(shown), 6))
        low = min(0, *(min(chips) for chips in history))
        span = max(max(max(chips) for chips in history) - low, 1)
        caption = _("Chips by round") if game.rules.target is None else _("Points by round")
        legend = [("   ■ ", "chip"), (_("round won"), "muted")]
        end = canvas.put(left, area.y, caption, "muted")
        if self.shell.look.colour and end + width(legend) <= canvas.width:
            canvas.line(end, area.y, legend)
        blocks = " _.:#" if self.shell.look.ascii else " ▁▂▃▄▅▆▇█"
        parts, rows = len(blocks) - 1, max(each - 1, 1) if each > 2 else each
        # A bar stops short of the row above, or the seats would run together.
        tallest = rows * parts - (parts // 4 if rows == each else 0)
        labelled, digits = left - 1, max(len(str(value)) for chips in history for value in chips)
        for at, number in enumerate(shown):
            x = left + at * step
            for place, seat in enumerate(_ranking(game), 1):
                value = history[number][seat] - low
                height = max(round(value * tallest / span), 1) if value else 0
                for row in range(rows):
                    block = blocks[max(0, min(height - row * parts, parts))]
                    role = "chip" if winners[number] == seat else "back"
                    canvas.put(x, area.y + place * each - row, block * max(step - 1, 1), role)
                figure, above = str(history[number][seat]), -(-height // parts)
                if digits < step and (rows < each or self.shell.look.ascii):
                    y = area.y + place * each - (above if rows < each else 0)
                    canvas.put(x, y, figure.center(step - 1), "muted")
            label = str(view.results[number - 1].round if number else 0)
            x += max(step - 1 - len(label), 0) // 2
            if labelled < x <= area.right - len(label):
                labelled = canvas.put(x, area.bottom - 1, label, "muted")


def _ranking(game: Game) -> list[int]:
    return sorted(range(game.rules.players), key=lambda seat: -game.chips[seat])
