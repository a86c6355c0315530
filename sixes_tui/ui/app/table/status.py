"""The line above your hand: what is happening, what you should do, and how long there is."""

from math import ceil
from time import monotonic

from textual.timer import Timer

from sixes_tui.rules import Card
from sixes_tui.table.api import events
from sixes_tui.table.api.views import Holder, Stage, TableView
from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.text import Line, Span, width, wrap
from sixes_tui.ui.app.table.panel import Panel
from sixes_tui.ui.app.table.people import your_place
from sixes_tui.ui.app.table.screen_state import ScreenState
from sixes_tui.ui.language import _
from sixes_tui.ui.words import listing, the_card, why_not

LAST_SECONDS = 10
COARSE_SECONDS = 15


def countdown(left: float) -> tuple[str, float | None]:
    """The time to show, and how soon that changes. It ticks only at the end, so a waiting screen is still."""
    if left <= 0:
        return "0 s", None
    if left <= LAST_SECONDS:
        return f"{ceil(left)} s", left - ceil(left) + 1
    shown = ceil(left / COARSE_SECONDS) * COARSE_SECONDS
    return f"<{shown} s", left - max(shown - COARSE_SECONDS, LAST_SECONDS)


def _first_rows(rows: list[Line], count: int, room: int) -> list[Line]:
    last = list(rows[count - 1])
    while width(last) >= room:
        last.pop()
    return [*rows[: count - 1], [*last, ("…", "muted")]]


def _anothers_deadline(view: TableView) -> float | None:
    if view.clock is None:
        return None
    seat, deadline = view.clock
    return None if view.seats[seat].away or view.seats[seat].missing else deadline


class Status(Panel):
    def __init__(self, state: ScreenState) -> None:
        super().__init__(state)
        self.chosen: Card | None = None
        self._tick: Timer | None = None

    def draw(self, canvas: Canvas) -> None:
        if self._tick is not None:
            self._tick.stop()
            self._tick = None
        if (view := self.state.table) is None:
            return
        line = self._words(view)
        clock = self._clock(view)
        room = canvas.width - 2 - (width(clock[0]) + 1 if clock[0] else 0)
        rows = wrap(line, room)
        if len(rows) > 1:
            apart = [line[:1], *wrap([(text.lstrip(), role) for text, role in line[1:]], room)]
            rows = apart if len(apart) <= canvas.height and width(line[:1]) <= room else rows
        if len(rows) > canvas.height and view.legal:
            rows = wrap([(line[-1][0].strip(), line[-1][1])], room)  # The raised cards say whose turn it is.
        if len(rows) > canvas.height:
            rows = _first_rows(rows, canvas.height, room)
        top = (canvas.height - len(rows) + 1) // 2
        for y, row in enumerate(rows, top):
            canvas.line(max(min((canvas.width - width(row)) // 2, room + 1 - width(row)), 1), y, row)
        canvas.put(canvas.width - 1 - width(clock[0]), top, *clock)

    def _clock(self, view: TableView) -> Span:
        waits = [seat.wait_until for seat in view.seats if seat.missing and seat.wait_until is not None]
        thinking = view.turn_ends if view.legal else None if waits else _anothers_deadline(view)
        deadline = thinking if view.legal or not waits else min(waits)
        if deadline is None:
            return "", ""
        left = deadline - monotonic()
        text, soon = countdown(left)
        if thinking is not None and left > LAST_SECONDS:
            # While someone thinks, nothing at all is sent to the terminal.
            text, soon = _("clock: {n} s").format(n=view.options.turn_clock), left - LAST_SECONDS
        if soon is not None:
            self._tick = self.set_timer(soon + 0.02, self.redraw)
        return text, "bad strong" if left <= LAST_SECONDS else "muted"

    def _words(self, view: TableView) -> Line:
        game, notice = view.game, self.state.notice
        deck = self.shell.settings.deck_for(game.rules)
        told = notice.text(self.shell.settings) if notice else ""
        misfit = self.chosen if self.chosen in view.hand and self.chosen not in game.playable else None
        if view.legal:
            turn = (f" {_('Your turn')} ", "cursor")
            if misfit:
                return [turn, ("  " + why_not(misfit, game, deck), "bad")]
            if notice and isinstance(notice.event, events.Hinted):
                return [turn, ("  " + told, "good")]
            if self.chosen:
                return [turn, ("  " + _("Enter plays {card}.").format(card=the_card(self.chosen, deck)), "")]
            return [turn, ("  " + _("Choose a card, or press its number."), "")]
        if view.away:
            return [(f" {_('Sitting out')} ", "cursor"), ("  " + _("Any key brings you back."), "accent")]
        if away := [seat.name for seat in view.seats if seat.missing and seat.wait_until is not None]:
            return [(_("Lost touch with {names}. The table waits.").format(names=listing(away)), "bad")]
        aside = ("", "")
        if notice and isinstance(notice.event, events.Passed):
            aside = (_("You passed and paid a chip.") if notice.event.paid else _("You passed."), "muted")
        elif told:
            aside = (told, "accent")
        elif misfit:
            aside = (why_not(misfit, game, deck), "muted")
        elif view.benched:
            aside = (_("A bot has your seat for now. You get it back at the start of a round."), "accent")
        elif view.waiting and view.room:
            aside = (your_place(view.room), "good")
        return [self._waiting(view), ("  " + aside[0], aside[1])]

    def _waiting(self, view: TableView) -> Span:
        game = view.game
        if view.stage is Stage.DEALING:
            return _("Shuffling, dealing, and checking every shuffle."), "muted"
        if view.stage is not Stage.PLAYING:
            return _("Opening the hands, and checking the deal again."), "muted"
        if game.turn is None:
            card = the_card(game.rules.lead_card, self.shell.settings.deck_for(game.rules))
            words = _("Whoever holds {card} starts.").format(card=card)
            if view.asked is not None and view.asked != view.you:
                words += " " + _("Waiting for {name}.").format(name=view.seats[view.asked].name)
            return words, "muted"
        seat = view.seats[game.turn]
        if game.turn == view.you and not game.legal(view.hand):
            return _("None of your cards fits, so you have to pass."), "accent"
        if game.turn == view.you and self.shell.settings.only_card and len(game.legal(view.hand)) == 1:
            return _("Only one card fits, so it is played for you."), "accent"
        if seat.holder is Holder.STAND_IN:
            return _("{name} has gone, so that hand is played face up.").format(name=seat.name), "muted"
        return _("{name} to play.").format(name=seat.name), ""
