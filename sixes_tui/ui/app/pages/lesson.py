"""The first lesson: one short hand, played by the real rules against two players who follow a script."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Region

from sixes_tui.rules import Card, Game, Rules, parse_card
from sixes_tui.table.api.events import Event, Passed, Played
from sixes_tui.table.api.views import Holder, Options, SeatStatus, Stage, TableView
from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.page import Key, Page
from sixes_tui.ui.app.kit.picture import Picture
from sixes_tui.ui.app.kit.text import wrap
from sixes_tui.ui.app.pages.new_game import against_bots
from sixes_tui.ui.app.table.felt import Felt, Picked
from sixes_tui.ui.app.table.hand import Hand
from sixes_tui.ui.app.table.screen import HEIGHTS, WIDTHS, TableScreen
from sixes_tui.ui.language import N_, _
from sixes_tui.ui.words import the_card, why_not

YOU = 0
# The others play the first card that fits, in this order. Whichever way you choose, you then have to pass
# once, and win.
_HANDS = ("6D 5D 6S QD", "7D 5H 4H JD KC AC", "6H 7H KS AS 2C")
_STEPS = (
    N_(
        "Be the first to play all your cards. Every round starts with {lead}, and you hold it. Press "
        "enter, or click it."
    ),
    N_(
        "A 6 opens the column of its suit, which then grows one card at a time, up and down. Two of your "
        "cards fit: choose with ← →, or press a card's number."
    ),
    N_(
        "Cards that fit stand up. If one fits you must play, so the skill is in the order: hold back what"
        " the others are waiting for."
    ),
    N_(
        "Your last card has to wait for {wanted}. When nothing fits, you pass and pay a chip into the "
        "pot. Press enter; in a game it happens by itself."
    ),
    N_("There is no 8 or 9, so {wanted} came right after the 7. Now play your last card!"),
    N_(
        "You win the round and take the pot! Rounds go on until someone is out of chips, and then the "
        "most chips win. Press enter for a real game."
    ),
)
_LEAST_SECONDS = 0.05


class Coach(Picture):
    def draw(self, canvas: Canvas) -> None:
        lesson = cast(Lesson, self.screen)
        room = min(canvas.width - 4, 96)
        words, role = lesson.advice()
        lines = wrap(words, room, role)
        for y, line in enumerate(lines, max(canvas.height - len(lines), 0) // 2):
            canvas.centre(y, line)
        canvas.spot(Region(0, 0, canvas.width, canvas.height), lesson.action_go_on)


class Lesson(Page):
    HORIZONTAL_BREAKPOINTS = WIDTHS
    VERTICAL_BREAKPOINTS = HEIGHTS
    BINDINGS = [Binding("enter,space", "go_on", priority=True)]  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
        self.hands = [[parse_card(card) for card in hand.split()] for hand in _HANDS]
        self.game = replace(Game.new(Rules(players=3)), counts=tuple(map(len, self.hands)), dealer=2)
        self.step = 0
        self._last: tuple[int, Card] | None = None
        self._passed: set[int] = set()
        self.felt, self.hand = Felt(), Hand()

    def heading(self) -> str:
        return _("lesson {n} of {last}").format(n=self.step + 1, last=len(_STEPS))

    def keys(self) -> Sequence[Key]:
        enter = _("play") if self.hand.legal else _("go on")
        return [Key("right", _("choose"), "←→", 1), Key("enter", enter), *super().keys()]

    def body(self) -> ComposeResult:
        yield from (self.felt, Coach(), self.hand)

    def on_mount(self) -> None:
        self._show()

    @property
    def _waits_for_you(self) -> bool:
        return self.game.turn in (YOU, None)

    def advice(self) -> tuple[str, str]:
        deck, chosen = self.shell.settings.deck_for(), self.hand.chosen
        if not self._waits_for_you:
            return _("Now the others play, one card each."), "muted"
        if chosen and self.hand.legal and chosen not in self.hand.legal:
            return why_not(chosen, self.game, deck), "bad"
        lead, wanted = the_card(self.game.rules.lead_card, deck), the_card(parse_card("JD"), deck)
        return _(_STEPS[self.step]).format(lead=lead, wanted=wanted), "strong"

    def _show(self, *happened: Event) -> None:
        names = (self.shell.player.name, "Bot 1", "Bot 2")
        seats = tuple(
            SeatStatus(name, Holder.BOT if seat else Holder.PERSON, YOU) for seat, name in enumerate(names)
        )
        hand = tuple(self.hands[YOU])
        legal = self.game.legal(hand) if self._waits_for_you else ()
        view = TableView(
            Stage.PLAYING, self.game, Options(), seats, YOU, None, 1, hand, legal, last_play=self._last
        )
        self.felt.show(view, set(self._passed), happened)
        self.hand.show(view)
        self.redraw()

    def _move(self, seat: int, card: Card | None) -> None:
        if card is None:
            self.game = self.game.pass_turn(seat)
            self._passed.add(seat)
        else:
            self.game, self._last = self.game.play(seat, card), (seat, card)
            self.hands[seat].remove(card)
            self._passed.discard(seat)
        if self._waits_for_you:
            self.step += 1
        else:
            self.set_timer(max(self.shell.player.pace, _LEAST_SECONDS), self._other_moves)
        self._show(Played(seat, card) if card else Passed(seat, 1))

    def _other_moves(self) -> None:
        seat = self.game.turn
        assert seat is not None
        self._move(seat, next((card for card in self.hands[seat] if card in self.game.playable), None))

    def on_picked(self, picked: Picked) -> None:
        if picked.card in self.hand.legal:
            self._move(YOU, picked.card)

    def on_hand_chose(self) -> None:
        self.felt.choose(self.hand.chosen)
        self.redraw()

    def action_go_on(self) -> None:
        if not self.is_active:
            return
        if self.game.round_over:
            self.app.switch_screen(TableScreen(against_bots(self.shell, Rules())))
        elif self.hand.legal:
            self.hand.action_play()
        elif self._waits_for_you:
            self._move(YOU, None)
