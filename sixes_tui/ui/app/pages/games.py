"""Lists of the games on this computer, from which one can be deleted, and the list of those that are over."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from sixes_tui.table.api.client import Launcher, PastGame
from sixes_tui.table.api.failures import Failure
from sixes_tui.table.api.text import MAX_CHAT, clean
from sixes_tui.ui.app.kit.dialog import Dialog
from sixes_tui.ui.app.kit.form import Action, Form, Row, Text, paragraph
from sixes_tui.ui.app.kit.page import Key, Page
from sixes_tui.ui.app.kit.text import pad
from sixes_tui.ui.app.pages.paths import ask_for_path
from sixes_tui.ui.app.pages.replay import ReplayPage
from sixes_tui.ui.derived import walked_out
from sixes_tui.ui.language import _
from sixes_tui.ui.tally import Tally
from sixes_tui.ui.words import amount, failure_text, listing, rules_summary
from sixes_tui.ui.words.play import rounds_won

G = TypeVar("G")


def when(moment: datetime) -> str:
    return (moment.astimezone() if moment.tzinfo else moment).strftime("%Y-%m-%d %H:%M")


def others(names: Sequence[str], you: int) -> str:
    return _("with {names}").format(names=listing(name for seat, name in enumerate(names) if seat != you))


class GameList(Page, Generic[G]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("d,delete", "delete")]

    def __init__(self) -> None:
        super().__init__()
        self.games: list[G] = []
        self._loading = True
        self._newer: list[Path] = []
        self._first_game_row = 0
        self.form = Form(self._rows, help_lines=5)

    def load(self, launcher: Launcher) -> list[G]:
        raise NotImplementedError

    def preface(self, games: list[G], room: int) -> list[Row]:
        raise NotImplementedError

    def game_rows(self, games: list[G], room: int) -> list[Row]:
        """One for each."""
        raise NotImplementedError

    def describe(self, game: G) -> tuple[str, str]:
        """Its id, and a sentence that tells it from the others."""
        raise NotImplementedError

    @property
    def chosen(self) -> G | None:
        self.form.rows()  # That moves the cursor onto a row that it may rest on.
        at = self.form.cursor - self._first_game_row
        return self.games[at] if 0 <= at < len(self.games) else None

    def keys(self) -> Sequence[Key]:
        keys = [Key("down", _("choose"), "↑↓", 4), Key("enter", _("open")), Key("d", _("delete"), spare=1)]
        return [*(keys if self.games else ()), *super().keys()]

    def body(self) -> ComposeResult:
        yield self.form

    def _rows(self, room: int) -> list[Row]:
        if self._loading:
            return paragraph(_("Looking") + "…", room, "muted")
        # Each is a row that the cursor stops on, or those at the foot of a long list could not be reached.
        advice = _("Upgrade Sixes to open it. The file is unharmed.")
        newer: list[Row] = [
            Action(
                _("Made by a newer Sixes"), partial(self.shell.warn, advice), name, help=f"{name}: {advice}"
            )
            for name in (clean(path.name, MAX_CHAT) for path in self._newer)
        ]
        if not self.games:
            return newer or self.preface([], room)
        preface = self.preface(self.games, room)
        self._first_game_row = len(preface)
        return [*preface, *self.game_rows(self.games, room), *([Text(), *newer] if newer else ())]

    def on_mount(self) -> None:
        self._look()

    def _look(self) -> None:
        shell = self.shell
        shell.background(self, lambda: (self.load(shell.launcher()), shell.launcher().newer()), self._loaded)

    def _loaded(self, found: tuple[list[G], list[Path]] | Failure) -> None:
        if isinstance(found, Failure):
            self.fail(found)
        else:
            (self.games, self._newer), self._loading = found, False
            self.redraw()

    def action_delete(self) -> None:
        if (game := self.chosen) is None or not self.is_active:
            return
        shell, (game_id, which) = self.shell, self.describe(game)
        delete = partial(shell.background, self, lambda: shell.launcher().forget(game_id), self._deleted)
        # Enter alone must not delete.
        rows = [Action(_("Keep it"), lambda: None, key="n"), Action(_("Delete"), delete, key=_("y"))]
        words = [which, _("It leaves this computer's history and league, and cannot be brought back.")]
        self.app.push_screen(Dialog(_("Delete this game?"), words, lambda: rows))

    def _deleted(self, outcome: list[Path] | Failure) -> None:
        if isinstance(outcome, Failure):
            what, advice = failure_text(outcome)
            self.app.push_screen(Dialog(what, [advice]))
        self._look()


class HistoryPage(GameList[PastGame]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f", "file")]

    def heading(self) -> str:
        return _("history")

    def keys(self) -> Sequence[Key]:
        *keys, help_key, back = super().keys()
        return [*keys, Key("f", _("open a file"), spare=3), help_key, back]

    def load(self, launcher: Launcher) -> list[PastGame]:
        return launcher.history()

    def describe(self, game: PastGame) -> tuple[str, str]:
        words = _("{name}'s game of {when}, {company}.")
        company = others(game.names, game.you)
        return game.record.stem, words.format(
            name=game.names[game.you], when=when(game.ended), company=company
        )

    def action_file(self) -> None:
        words = _("It is checked from its first move to its last, and then replayed.")
        self.app.push_screen(
            ask_for_path(
                _("Open a game's record"), words, lambda path: self.app.push_screen(ReplayPage(path))
            )
        )

    def preface(self, games: list[PastGame], room: int) -> list[Row]:
        if not games:
            return paragraph(_("No game is finished yet. Each one will be here, to replay."), room, "muted")
        tally = Tally.of(games)
        return [
            _rate(_("Games won"), tally.games_won, tally.games_counted, room),
            _rate(_("Rounds won"), tally.rounds_won, tally.rounds, room),
            Text(),
        ]

    def game_rows(self, games: list[PastGame], room: int) -> list[Row]:
        return [self._game_row(game, room) for game in games]

    def _game_row(self, game: PastGame, room: int) -> Action:
        outcome = _("{n} of {seats}").format(n=game.places[game.you], seats=len(game.names))
        if game.you in game.winners:
            outcome = "★ " + _("won")
        score = amount(game.chips[game.you], game.rules)
        if game.rules.first_to is not None:
            score = rounds_won(game.round_winners.count(game.you))
        company, notes = others(game.names, game.you), list[str]()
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
            when(game.ended),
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
