"""The menu in plain mode."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from sixes_tui.rules import Rules
from sixes_tui.table.api.client import Client, Launcher, Player
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.text import MAX_NAME, clean
from sixes_tui.table.api.views import Options
from sixes_tui.ui import nearby, words
from sixes_tui.ui.console import Console
from sixes_tui.ui.language import LANGUAGES, _, set_language
from sixes_tui.ui.plain import reports
from sixes_tui.ui.plain.replay import step_through
from sixes_tui.ui.plain.table import run_plain
from sixes_tui.ui.plain.vocabulary import pace_names, read_command
from sixes_tui.ui.progress import shown_progress
from sixes_tui.ui.settings import SettingsFile

T = TypeVar("T")


def run_menu(launcher: Launcher, player: Player, settings: SettingsFile, console: Console) -> int:
    return _Menu(launcher, player, settings, console).run()


class _Menu:
    def __init__(self, launcher: Launcher, player: Player, settings: SettingsFile, console: Console) -> None:
        self._launcher = launcher
        self._player = player
        self._settings = settings
        self._console = console
        self._exit_code = 0

    def run(self) -> int:
        while action := self._pick(_("Sixes: the menu."), self._actions()):
            try:
                action()
            except Failure as failure:
                self._console.say(*words.failure_text(failure))
                self._exit_code = int(not self._console.interactive)
        return self._exit_code

    def _actions(self) -> list[tuple[str, Callable[[], None]]]:
        tables, player = self._launcher, self._player
        return [
            (_("play against bots"), lambda: self._sit(tables.play(player, Rules(), Options(turn_clock=0)))),
            (_("open a table for friends"), self._host),
            (_("join a table"), self._join),
            (_("go back to an unfinished game"), self._resume),
            (_("learn the rules"), self._learn),
            (_("list your games and win rates"), self._history),
            (_("change the settings"), self._change_settings),
        ]

    def _pick(self, title: str, choices: Sequence[tuple[str, T]]) -> T | None:
        """The choice whose number the person types, or None if they back out."""
        numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
        self._console.say(title, *(f"{number}: {label}" for number, (label, _value) in numbered.items()))
        while (answer := self._console.ask(_("Type a number, or 0 to leave."))) not in numbered:
            if answer is None or answer == "0" or read_command(answer)[0] == "quit":
                return None
        return numbered[answer][1]

    def _sit(self, client: Client) -> None:
        self._exit_code = run_plain(client, self._console, self._settings.current, self._player)

    def _host(self) -> None:
        try:
            self._sit(self._launcher.host(self._player, Rules(), Options()))
        except Failure as failure:
            if failure.trouble is not Trouble.PORT_IN_USE:
                raise
            self._sit(self._launcher.host(self._player, Rules(), Options(), port=0))

    def _join(self) -> None:
        if address := nearby.choose(self._launcher, self._player.bind, self._console):
            self._sit(self._launcher.join(self._player, address))

    def _resume(self) -> None:
        games = self._launcher.unfinished()
        if not games:
            raise Failure(Trouble.NOTHING_TO_RESUME)
        if game := self._pick(_("Which game?"), [(reports.saved_text(game), game) for game in games]):
            with shown_progress(plain=True) as progress:
                client = self._launcher.resume(self._player, game.id, progress)
            self._sit(client)

    def _learn(self) -> None:
        self._console.say(*reports.rules_lines(Rules(), self._settings.current.deck_for()), "")

    def _history(self) -> None:
        past = self._launcher.history()
        self._console.say(*reports.history_lines(past, self._launcher.newer()))
        records = {str(number): game.record for number, game in enumerate(past, 1)}
        answer = self._console.ask(_("Type a game's number to replay it, or 0 to leave.")) if past else None
        if answer in records:
            with shown_progress(plain=True) as progress:
                replay = self._launcher.replay(records[answer], progress)
            step_through(replay, self._console, self._settings.current)

    def _change_settings(self) -> None:
        """The theme and motion are left out, since plain mode has neither."""
        choices: dict[str, dict[Any, str]] = {
            "name": {self._player.name: self._player.name},
            "deck": {"french": _("French deck"), "spanish": _("Spanish deck"), None: _("automatic")},
            "pace": pace_names(),
            "language": {None: _("as the system"), **LANGUAGES},
            "bell": {True: _("on"), False: _("off")},
        }
        titles = dict(zip(choices, (_("Name"), _("Deck"), _("Pace"), _("Language"), _("Bell")), strict=True))
        now = replace(self._settings.current, name=self._player.name)
        key = self._pick(
            _("Which setting?"),
            [(f"{titles[key]}: {choices[key][getattr(now, key)]}", key) for key in choices],
        )
        change: dict[str, Any] | None = None
        if key == "name":
            name = clean(self._console.ask(_("Type your name.")) or "", MAX_NAME)
            change = {"name": name} if name else None
        elif key:
            change = self._pick(titles[key], [(label, {key: value}) for value, label in choices[key].items()])
        if change is None:
            return
        now = replace(self._settings.current, **change)
        problem = self._settings.save(now)
        if key == "language":
            set_language(now.language)
        elif key == "pace":
            self._player = replace(self._player, pace=now.seconds)
        elif key == "name":
            self._player = replace(self._player, name=now.name)
        self._console.say(problem or _("Saved."))
