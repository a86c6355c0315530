"""The games on this computer: those to resume, and those that are over."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from textual.app import ComposeResult

from sixes_tui.table.api.client import Launcher, PastGame, SavedGame
from sixes_tui.table.api.failures import Failure
from sixes_tui.table.api.text import MAX_CHAT, clean
from sixes_tui.ui.app.kit.form import Action, Form, Row, Text, paragraph
from sixes_tui.ui.app.kit.page import Key, Page
from sixes_tui.ui.app.kit.text import pad
from sixes_tui.ui.app.pages.replay import ReplayPage
from sixes_tui.ui.app.table.screen import TableScreen
from sixes_tui.ui.derived import walked_out
from sixes_tui.ui.gauge import Gauge
from sixes_tui.ui.language import _
from sixes_tui.ui.tally import Tally
from sixes_tui.ui.words import amount, listing, rules_summary
from sixes_tui.ui.words.play import rounds_won

G = TypeVar("G")


def _when(moment: datetime) -> str:
    return (moment.astimezone() if moment.tzinfo else moment).strftime("%Y-%m-%d %H:%M")


def _others(names: Sequence[str], you: int) -> str:
    return _("with {names}").format(names=listing(name for seat, name in enumerate(names) if seat != you))


class GameList(Page, Generic[G]):
    def __init__(self) -> None:
        super().__init__()
        self._games: list[G] | None = None
        self._newer: list[Path] = []

    def load(self, launcher: Launcher) -> list[G]:
        raise NotImplementedError

    def rows(self, games: list[G], room: int) -> list[Row]:
        raise NotImplementedError

    def keys(self) -> Sequence[Key]:
        keys = [Key("down", _("choose"), "↑↓", 1), Key("enter", _("open"))] if self._games else []
        return [*keys, *super().keys()]

    def body(self) -> ComposeResult:
        yield Form(self._rows, help_lines=5)

    def _rows(self, room: int) -> list[Row]:
        if self._games is None:
            return paragraph(_("Looking") + "…", room, "muted")
        if not self._newer:
            return self.rows(self._games, room)
        # Each is a row that the cursor stops on, or those at the foot of a long list could not be reached.
        advice = _("Upgrade Sixes to open it. The file is unharmed.")
        newer = [
            Action(
                _("Made by a newer Sixes"), partial(self.shell.warn, advice), name, help=f"{name}: {advice}"
            )
            for name in (clean(path.name, MAX_CHAT) for path in self._newer)
        ]
        return [*self.rows(self._games, room), Text(), *newer] if self._games else [*newer]

    def on_mount(self) -> None:
        shell = self.shell
        shell.background(self, lambda: (self.load(shell.launcher()), shell.launcher().newer()), self._loaded)

    def _loaded(self, found: tuple[list[G], list[Path]] | Failure) -> None:
        if isinstance(found, Failure):
            self.fail(found)
        else:
            self._games, self._newer = found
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
        shell, gauge = self.shell, Gauge()
        if self.is_active:
            screen = TableScreen(lambda player: shell.launcher().resume(player, game, gauge), gauge)
            self.app.switch_screen(screen)


class HistoryPage(GameList[PastGame]):
    def heading(self) -> str:
        return _("history")

    def load(self, launcher: Launcher) -> list[PastGame]:
        return launcher.history()

    def rows(self, games: list[PastGame], room: int) -> list[Row]:
        if not games:
            return paragraph(_("No game is finished yet. Each one will be here, to replay."), room, "muted")
        tally = Tally.of(games)
        return [
            _rate(_("Games won"), tally.games_won, tally.games_counted, room),
            _rate(_("Rounds won"), tally.rounds_won, tally.rounds, room),
            Text(),
            *(self._game_row(game, room) for game in games),
        ]

    def _game_row(self, game: PastGame, room: int) -> Action:
        outcome = _("{n} of {seats}").format(n=game.places[game.you], seats=len(game.names))
        if game.you in game.winners:
            outcome = "★ " + _("won")
        score = amount(game.chips[game.you], game.rules)
        if game.rules.first_to is not None:
            score = rounds_won(game.round_winners.count(game.you))
        company, notes = _others(game.names, game.you), list[str]()
        if game.alone:
            outcome = _("alone")
            notes.append(_("You finished it alone, so it does not count: the others may have played on."))
        if walked_out(game.walkouts, game.you):
            score = _("walked out")
            notes.append(_("You walked out of a round, and so could not win."))
        if room < 60:
            notes.append(f"{score.capitalize()}, {company}.")
        notes.append(_("Enter replays it: {rules}.").format(rules=rules_summary(game.rules)))
        return Action(
            _when(game.ended),
            lambda: self.app.push_screen(ReplayPage(game.record)),
            f"{outcome:8} {score:10} {company}",
            help=" ".join(notes),
        )


def _rate(label: str, won: int, played: int, room: int) -> Text:
    share, bar = won / max(played, 1), 20 if room >= 60 else 0
    full = round(share * bar)
    count = _("{n} of {seats}").format(n=won, seats=played)
    meter = [("■" * full, "chip"), ("·" * (bar - full), "faint")]
    return Text([(pad(label, 18), ""), *meter, (f" {share:4.0%}", "accent"), ("  " + count, "muted")])
