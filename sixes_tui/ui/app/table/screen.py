"""One table, from first contact to the last rematch. Updates come from the client; intents go to it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.timer import Timer

from sixes_tui.table.api import events
from sixes_tui.table.api.client import Client, Player, Update
from sixes_tui.table.api.intents import AskHint, Play, Ready, Say
from sixes_tui.table.api.views import Connecting, LobbyView, TableView
from sixes_tui.ui.app.kit.canvas import Canvas
from sixes_tui.ui.app.kit.page import Key, Page, TitleBar
from sixes_tui.ui.app.kit.shell import hand_over
from sixes_tui.ui.app.kit.text import Line
from sixes_tui.ui.app.pages.reading import Fairness, Help
from sixes_tui.ui.app.pages.settings import SettingsPage
from sixes_tui.ui.app.table import questions
from sixes_tui.ui.app.table.connection import Connection
from sixes_tui.ui.app.table.felt import Felt, Picked
from sixes_tui.ui.app.table.hand import Hand
from sixes_tui.ui.app.table.interludes import Paused, Result
from sixes_tui.ui.app.table.lobby import LobbyFoot, LobbyPanel
from sixes_tui.ui.app.table.panel import Panel, SendIntent
from sixes_tui.ui.app.table.progress import draw_progress
from sixes_tui.ui.app.table.screen_state import ScreenPhase, ScreenState, Told
from sixes_tui.ui.app.table.standings import Standings
from sixes_tui.ui.app.table.status import Status
from sixes_tui.ui.app.table.talk import PHRASES, ChatLine, Talk
from sixes_tui.ui.gauge import Gauge
from sixes_tui.ui.language import _
from sixes_tui.ui.words import guest_notice
from sixes_tui.ui.words.trust import bots_unchecked

READING_SECONDS = 6.0
"""How long a result stays, at the least, when others play on and it is not your turn."""
WIDTHS = [(0, "-narrow"), (78, "-usual"), (100, "-wide"), (130, "-widest"), (180, "-vast")]
HEIGHTS = [(0, "-tiny"), (18, "-low"), (22, "-mid"), (30, "-tall"), (40, "-tallest"), (54, "-towering")]


class Waiting(Panel):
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


class TableScreen(Page):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = WIDTHS
    VERTICAL_BREAKPOINTS = HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("h", "hint"),
        # With priority it takes effect before the next key is read, so fast typing lands in the chat.
        Binding("t", "chat", priority=True),
        Binding("m", "mute"),
        Binding("f", "fairness"),
        Binding("o", "settings"),
        Binding("pageup", "story(5)"),
        Binding("pagedown", "story(-5)"),
        *(Binding(key, f"phrase('{key}')") for key in PHRASES),
    ]

    def __init__(self, open_table: Callable[[Player], Client], gauge: Gauge | None = None) -> None:
        super().__init__()
        self.connection = Connection(self, open_table, self._take)
        self._phase: ScreenPhase | None = None
        self._reading: Timer | None = None
        self.state = state = ScreenState()
        self.felt, self.hand, self.status = Felt(), Hand(), Status(state)
        self.talk, self.chat = Talk(state), ChatLine()
        self.lobby, self.standings = LobbyPanel(state), Standings(state)
        self.result, self.paused = Result(state), Paused(state)
        self.waiting, self._gauge = Waiting(state), gauge

    def body(self) -> ComposeResult:
        with Horizontal(id="middle"):
            yield from (self.waiting, self.lobby, self.felt, self.standings, self.talk)
        yield from (LobbyFoot(self.state), self.status, self.hand, self.result, self.paused, self.chat)

    def on_mount(self) -> None:
        self._show()
        if self._gauge is not None:
            self._gauge.listener = partial(hand_over, self, self.waiting.advance)
        # Loading the engine would compete with the first paint.
        self.call_after_refresh(self.connection.open, self.shell.player)

    def _take(self, update: Update) -> None:
        before = self.state.view
        self.state.take(update)
        if any(isinstance(event, events.RoundEnded) for event in update.events):
            if self._reading is not None:
                self._reading.stop()
            self._reading = self.set_timer(READING_SECONDS, self._read_enough)
        self._close_stale_result()
        self._show(update.events)
        began = isinstance(before, LobbyView) and self.state.table is not None and before.you != 0
        if began and self.shell.settings.bell:
            self.app.bell()
        for event in update.events:
            if isinstance(event, events.Hinted) and event.hint.card in self.hand.legal:
                self.hand.choose(event.hint.card)
            elif (
                isinstance(event, events.YourTurn) and self.shell.settings.bell and not self.shell.player.auto
            ):
                self.app.bell()
            elif isinstance(event, events.Started) and self.shell.guest and not self.talk.display:
                self.shell.warn(guest_notice())
            elif isinstance(event, events.Caught | events.LatestInUse) and (view := self.state.table):
                # These come as a round ends or a game opens, when the status line is hidden or soon changes.
                self.shell.warn(Told.at(view, event).text(self.shell.settings))
            elif isinstance(event, events.Said) and self.state.hears(event) and not self.talk.display:
                self.shell.warn(f"{event.name}: {event.text}")

    def _read_enough(self) -> None:
        self._reading = None
        self._close_stale_result()
        self._show()

    def _close_stale_result(self) -> None:
        state, view = self.state, self.state.table
        if view is None or state.result is None:
            return
        read = self._reading is None
        unattended = self.shell.player.auto is not None or view.you is None
        hurried = not state.solo and (bool(view.legal) or (state.overtaken and read))
        if hurried or (unattended and read):
            state.dismiss()
            self.connection.send(Ready())
            # An Enter that was meant for the result must not play a card.
            self.hand.show(view)
            self.hand.choose(None)

    def _show(self, happened: Sequence[events.Event] = ()) -> None:
        state, view = self.state, self.state.table
        if view is not None:
            if state.ending and state.phase is ScreenPhase.RESULT:
                self.felt.show(state.ending, (), () if state.overtaken else happened)
            else:
                self.felt.show(view, set(state.passed), happened)
            self.hand.show(view)
            self.paused.show(view.pause)
            self.set_class(view.you is None, "-watching")
        if state.phase is not self._phase:
            self._phase = state.phase
            self.update_classes({f"-{phase}": phase is self._phase for phase in ScreenPhase}, animate=False)
            if not self.has_class("-chatting"):
                self.set_focus(self._panel)
        self.redraw()
        self.shell.announce_turn(bool(view and view.legal))
        if not self.is_active:
            for bar in self.app.screen.query(TitleBar):
                bar.redraw()

    @property
    def _panel(self) -> LobbyPanel | Hand | Result | Paused | Standings | None:
        """The part that has the keys."""
        panels: dict[ScreenPhase, LobbyPanel | Hand | Result | Paused | Standings] = {
            ScreenPhase.LOBBY: self.lobby,
            ScreenPhase.PLAYING: self.hand,
            ScreenPhase.RESULT: self.result,
            ScreenPhase.PAUSED: self.paused,
            ScreenPhase.STANDINGS: self.standings,
        }
        return panels.get(self.state.phase)

    @property
    def _can_chat(self) -> bool:
        return self.state.has_company

    def heading(self) -> str:
        view = self.state.ending if self.state.phase is ScreenPhase.RESULT else self.state.view
        if not isinstance(view, LobbyView | TableView):
            return ""
        if isinstance(view, LobbyView):
            words = _("{name}'s table").format(name=view.names[0])
        elif self.state.phase is ScreenPhase.STANDINGS:
            words = _("game over")
        elif view.game.rules.rounds:
            words = _("round {n} of {last}").format(n=view.game.round, last=view.game.rules.rounds)
        else:
            words = _("round {n}").format(n=view.game.round)
        return words + (" · " + _("watching") if view.you is None else "")

    def badges(self) -> Sequence[Line]:
        if (view := self.state.table) is None:
            return ()
        code = [(view.code + "  ", "accent")] if view.code and not self.state.solo else []
        label = [(_("table") + " ", "muted")] if code else []
        if not view.checks.shuffles:
            return [label + code, code]
        if bots_unchecked(view):
            warning = ("! " + _("bots not checked"), "bad")
            return [[*code, ("✓ " + _("deal verified") + "  ", "good"), warning], [*code, warning], [warning]]
        full = ("✓ " + (_("deal and passes verified") if view.checks.passes else _("deal verified")), "good")
        return [
            [*label, *code, full],
            [*code, ("✓ " + _("verified"), "good")],
            [*code, ("✓", "good")],
            [("✓", "good")],
        ]

    def badge_clicked(self) -> None:
        self.action_fairness()

    def keys(self) -> Sequence[Key]:
        panel, view = self._panel, self.state.table
        keys: list[Key] = []
        if panel is self.hand:
            if view and view.you is not None:
                keys = [Key("right", _("choose"), "←→", 3), Key("enter", _("play"), spare=2)]
                keys += [Key("h", _("hint"), spare=1)] * view.options.hints
        elif panel is not None and not isinstance(panel, Hand):
            keys = list(panel.keys())
        if self._can_chat:
            keys += [Key("t", _("chat"), spare=2), Key("m", _("mute"), spare=7)]
        if panel is not None:
            keys += [Key("f", _("fairness"), spare=4), Key("o", _("settings"), spare=5)]
        return [*keys, Key("question_mark", _("help")), Key("q", _("leave"))]

    def on_send_intent(self, message: SendIntent) -> None:
        self.connection.send(message.intent)

    def on_picked(self, picked: Picked) -> None:
        view = self.state.table
        if view is not None and picked.card in view.game.playable:
            self.connection.send(Play(picked.card))

    def on_hand_chose(self) -> None:
        notice, card = self.state.notice, self.hand.chosen
        if notice and isinstance(notice.event, events.Hinted) and notice.event.hint.card != card:
            self.state.notice = None
        self.status.chosen = card
        self.status.redraw()
        self.felt.choose(card)

    def on_result_read(self) -> None:
        if self.state.result is not None:
            self.state.dismiss()
            self.connection.send(Ready())
            self._show()

    def action_hint(self) -> None:
        if (view := self.state.table) and view.legal:
            if view.options.hints:
                self.connection.send(AskHint())
            else:
                self.shell.warn(_("Hints are off at this table."))

    def action_chat(self) -> None:
        if self._can_chat:
            self.chat.placeholder = _("Say something. Enter sends it, and Esc cancels.")
            self.add_class("-chatting")
            self.set_focus(self.chat)
            self.redraw()

    def on_chat_line_done(self) -> None:
        self.remove_class("-chatting")
        self.set_focus(self._panel)
        self.redraw()

    def on_descendant_focus(self) -> None:
        if self.has_class("-chatting") and self.focused is not self.chat:
            self.on_chat_line_done()

    def action_phrase(self, key: str) -> None:
        if self._can_chat:
            self.connection.send(Say(_(PHRASES[key])))

    def action_story(self, lines: int) -> None:
        self.talk.slide(lines)

    def action_mute(self) -> None:
        if self._can_chat:
            self.app.push_screen(questions.mute(self.state))

    def action_fairness(self) -> None:
        if isinstance(self.state.view, LobbyView | TableView):
            self.app.push_screen(Fairness(self.state.view))

    def action_settings(self) -> None:
        self.app.push_screen(SettingsPage())

    async def action_help(self) -> None:
        view = self.state.view
        rules = view.game.rules if isinstance(view, TableView) else getattr(view, "rules", None)
        self.app.push_screen(Help(rules))

    def action_back(self) -> None:
        if self.state.phase in (ScreenPhase.WAITING, ScreenPhase.STANDINGS):
            self._leave()
        else:
            self.app.push_screen(questions.leave(self.state, self._leave, guest=self.shell.guest))

    def _leave(self) -> None:
        if self.is_first:
            self.app.exit()
            return
        self.connection.leave()
        self.shell.announce_turn(False)
        while len(self.app.screen_stack) > 1:
            self.app.pop_screen()
