"""Draws who sits at the table, in the order of play, and the pot."""

from collections.abc import Collection
from dataclasses import dataclass

from textual.geometry import Offset, Region

from sixes_tui.table.api.views import Holder, Stage, TableView
from sixes_tui.ui.app.kit.canvas import THICK, THIN, Canvas
from sixes_tui.ui.app.kit.faces import Faces
from sixes_tui.ui.app.kit.text import Line, Span, cut, width, wrap
from sixes_tui.ui.language import _

POT = -1


@dataclass(frozen=True)
class Seats:
    view: TableView
    faces: Faces
    passed: Collection[int]
    """The seats whose last move was a pass."""

    @property
    def order(self) -> tuple[int, ...]:
        """Turns go down the list, and you sit at its foot, next to your hand."""
        rules, you = self.view.game.rules, self.view.you
        return rules.seats_from(0 if you is None else rules.next_seat(you))

    def draw(self, canvas: Canvas, area: Region) -> dict[int, Offset]:
        """Returns where each seat and the pot were drawn."""
        order = self.order
        # From the roomiest: a frame each, a blank line between, none, and one line each.
        for frame, gap, brief in ((1, 0, False), (0, 1, False), (0, 0, False), (0, 0, True)):
            if not brief and len(order) * (2 + 2 * frame + gap) >= area.height:
                continue  # Too tall even at two lines a seat, so not worth laying out on every frame.
            room = area.width - 4 * frame
            blocks = {seat: self._block(seat, room, brief=brief) for seat in order}
            height = sum(len(block) + 2 * frame + gap for block in blocks.values()) + 1
            if height <= area.height and area.width >= 30 * frame:
                break
        apart = int(height < area.height and not gap)
        y = area.y + max(area.height - height - apart, 0) // 2
        places = {}
        for seat, block in blocks.items():
            if frame:
                turn = self._has_turn(seat)
                box = Region(area.x, y, area.width, len(block) + 2)
                canvas.box(box, "accent" if turn else "faint", THICK if turn else THIN)
            places[seat] = Offset(area.right - 6, y + frame)
            for row, line in enumerate(block, y + frame):
                canvas.line(area.x + 2 * frame, row, line)
            y += len(block) + 2 * frame + gap
        places[POT] = Offset(area.x + 8, y + apart)
        canvas.line(area.x + 2 + 2 * frame, y + apart, self.pot(room - 2))
        return places

    def draw_grid(self, canvas: Canvas, area: Region) -> None:
        """For the smallest screens: a line each, in as many columns as it takes, then the pot."""
        down = max(area.height - 1, 1)
        across = area.width // -(-len(self.order) // down)
        for at, seat in enumerate(self.order):
            line = self._head(seat, min(across - 1, 30), brief=True)
            canvas.line(area.x + at // down * across, area.y + at % down, line)
        canvas.line(area.x + 2, area.y + min(down, len(self.order)), self.pot(area.width - 2))

    def pot(self, room: int) -> Line:
        game = self.view.game
        if game.rules.target is not None:
            return [(_("First to {n}").format(n=game.rules.target), "muted")]
        label = [(_("Pot") + " ", "muted"), (f"{game.pot} ", "accent")]
        return [*label, ("●" * min(game.pot, room - width(label)), "chip")]

    def _has_turn(self, seat: int) -> bool:
        return self.view.game.turn == seat and self.view.stage is Stage.PLAYING

    def _block(self, seat: int, room: int, *, brief: bool) -> list[Line]:
        lines = [self._head(seat, room, brief=brief)]
        game, face_up = self.view.game, self.view.seats[seat].face_up
        if face_up:
            cards = self.faces.tokens(face_up, game.playable if self._has_turn(seat) else ())
            return lines + wrap([("  ", ""), *cards], room, hang=2)
        if brief:
            return lines
        count, note = game.counts[seat], self._note(seat)
        backs = "▮" * min(count, room - 6 - width(note[0]))
        left = [("  " + backs, "back"), (f" {count}" if count else "", "muted")]
        return [*lines, [*left, (" " * (room - width(left) - width(note[0])), ""), note]]

    def _head(self, seat: int, room: int, *, brief: bool) -> Line:
        game, person = self.view.game, self.view.seats[seat]
        turn, yours = self._has_turn(seat), seat == self.view.you
        mark = "▶" if turn else "★" if game.round_over and game.winner == seat else " "
        narrow = room < 18
        unit = "●" if game.rules.target is None else ""
        digits = max(2, *(len(str(chips)) for chips in game.chips))
        right: list[Span] = [(f" {unit}{game.chips[seat]:>{digits}}", "chip")]
        if brief:
            right.insert(0, (f" ▮{game.counts[seat]:<{1 if max(game.counts) < 10 else 2}}", "back"))
        tags: list[Span] = []
        if person.missing and (brief or person.face_up):
            tags.append((" !", "bad") if brief and room < 30 else (" " + _("away"), "bad"))
        if seat == game.dealer and not narrow:
            # TRANSLATORS: D is the dealer's mark.
            tags.append((" " + (_("D") if room < 30 else _("dealer")), "muted"))
        space = room - 2 + narrow - width(right) - width(tags)
        name = person.name
        if yours:
            name = _("{name} (you)").format(name=name)
            name = name if width(name) <= space else _("You")
        role = "accent" if mark != " " else "strong"
        left = [(mark + " " * (not narrow), "accent"), (cut(name, space), role), *tags]
        return [*left, (" " * (room - width(left) - width(right)), ""), *right]

    def _note(self, seat: int) -> Span:
        person = self.view.seats[seat]
        if person.missing:
            return (_("away") if person.holder is Holder.PERSON else _("bot stands in")), "bad"
        if seat in self.passed and not self._has_turn(seat):
            return _("passed"), "muted"
        game = self.view.game
        return (_("last card!"), "accent") if game.counts[seat] == 1 and not game.round_over else ("", "")
