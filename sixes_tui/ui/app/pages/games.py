"""The games on this computer: those to resume, and those that are over."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Generic, TypeVar

from textual.app import ComposeResult

from sixes_tui.table.api.client import Launcher, PastGame, SavedGame
from sixes_tui.table.api.failures import Failure
from sixes_tui.ui.app.kit.form import Action, Form, Row, Text, paragraph
from sixes_tui.ui.app.kit.page import Key, Page
from sixes_tui.ui.app.kit.text import pad
from sixes_tui.ui.app.pages.replay import ReplayPage
from sixes_tui.ui.app.table.screen import TableScreen
from sixes_tui.ui.language import _
from sixes_tui.ui.words import amount, listing, rules_summary

G = TypeVar("G")


def _when(moment: datetime) -> str:
    return (moment.astimezone() if moment.tzinfo else moment).strftime("%Y-%m-%d %H:%M")


def _others(names: Sequence[str], you: int) -> str:
    return _("with {names}").format(names=listing(name for seat, name in enumerate(names) if seat != you))


class GameList(Page, Generic[G]):
    def __init__(self) -> None:
        super().__init__()
        self._games: list[G] | None = None

    def load(self, launcher: Launcher) -> list[G]:
        raise NotImplementedError

    def rows(self, games: list[G], room: int) -> list[Row]:
        raise NotImplementedError

    def keys(self) -> Sequence[Key]:
        keys = [Key("down", _("choose"), "↑↓", 1), Key("enter", _("open"))] if self._games else []
        return [*keys, *super().keys()]

    def body(self) -> ComposeResult:
        yield Form(self._rows, help_lines=2)

    def _rows(self, room: int) -> list[Row]:
        return (
            paragraph(_("Looking") + "…", room, "muted")
            if self._games is None
            else self.rows(self._games, room)
        )

    def on_mount(self) -> None:
        shell = self.shell
        shell.background(self, lambda: self.load(shell.launcher()), self._loaded)

    def _loaded(self, games: list[G] | Failure) -> None:
        if isinstance(games, Failure):
            self.fail(games)
        else:
            self._games = games
            self.redraw()


class ResumePage(GameList[SavedGame]):
    def heading(self) -> str:
        return _("resume a game")

    def load(self, launcher: Launcher) -> list[SavedGame]:
        return launcher.unfinished()

    def rows(self, games: list[SavedGame], room: int) -> list[Row]:
        if not games:
            return paragraph(_("No game is unfinished. One that you leave is kept here."), room, "muted")
        return [
            Action(
                _when(game.saved),
                partial(self._resume, game.id),
                _("against bots") if game.solo else _others(game.names, game.you),
                help=f"sixes resume {game.id}",
            )
            for game in games
        ]

    def _resume(self, game: str) -> None:
        shell = self.shell
        if self.is_active:
            self.app.switch_screen(TableScreen(lambda player: shell.launcher().resume(player, game)))


class HistoryPage(GameList[PastGame]):
    def heading(self) -> str:
        return _("history")

    def load(self, launcher: Launcher) -> list[PastGame]:
        return launcher.history()

    def rows(self, games: list[PastGame], room: int) -> list[Row]:
        if not games:
            return paragraph(_("No game is finished yet. Each one will be here, to replay."), room, "muted")
        rounds = [winner == game.you for game in games for winner in game.round_winners]
        return [
            _rate(_("Games won"), [game.you in game.winners for game in games], room),
            _rate(_("Rounds won"), rounds, room),
            Text(),
            *(self._game_row(game) for game in games),
        ]

    def _game_row(self, game: PastGame) -> Action:
        chips = game.chips[game.you]
        place = 1 + sum(other > chips for other in game.chips)
        outcome = _("{n} of {seats}").format(n=place, seats=len(game.names))
        if game.you in game.winners:
            outcome = "★ " + _("won")
        return Action(
            _when(game.ended),
            lambda: self.app.push_screen(ReplayPage(game.record)),
            f"{pad(outcome, 9)} {pad(amount(chips, game.rules), 10)} {_others(game.names, game.you)}",
            help=_("Enter replays it: {rules}.").format(rules=rules_summary(game.rules)),
        )


def _rate(label: str, wins: Sequence[bool], room: int) -> Text:
    share, bar = sum(wins) / max(len(wins), 1), 20 if room >= 60 else 0
    full = round(share * bar)
    count = _("{n} of {seats}").format(n=sum(wins), seats=len(wins))
    meter = [("■" * full, "chip"), ("·" * (bar - full), "faint")]
    return Text([(pad(label, 18), ""), *meter, (f" {share:4.0%}", "accent"), ("  " + count, "muted")])
