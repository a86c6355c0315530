"""The two ways to begin a game: against bots, or as the host of a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from sixes_tui.rules import Rules
from sixes_tui.table.api.client import DEFAULT_PORT, Client, Player
from sixes_tui.table.api.text import MAX_NAME, clean
from sixes_tui.table.api.views import Options
from sixes_tui.ui.app.kit.form import Action, Number, Row, Text, TextField
from sixes_tui.ui.app.kit.page import Key
from sixes_tui.ui.app.kit.shell import Shell
from sixes_tui.ui.app.pages.house_rules import MAX_PASSWORD, RulesForm, form_keys
from sixes_tui.ui.app.table.screen import TableScreen
from sixes_tui.ui.language import _

SOLO = Options(turn_clock=0)


def sit_down(shell: Shell, name: str, open_table: Callable[[Player], Client]) -> TableScreen:
    """The screen for a table, under a name that is then remembered."""
    name = clean(name, MAX_NAME)
    if name and name != shell.player.name:
        shell.change_settings(name=name)
    return TableScreen(open_table)


def against_bots(shell: Shell, rules: Rules, options: Options = SOLO) -> Callable[[Player], Client]:
    return lambda player: shell.launcher().play(player, rules, options)


class NewSolo(RulesForm):
    def __init__(self, name: str) -> None:
        super().__init__(Rules(), SOLO)
        self.player_name = name

    def heading(self) -> str:
        return _("play against bots")

    def keys(self) -> Sequence[Key]:
        return form_keys(_("deal"))

    def rows(self, room: int) -> Sequence[Row]:
        return [
            Action(
                _("Deal the cards"), self.submit, help=_("Press enter to play, or change anything first.")
            ),
            Text(),
            TextField(_("Your name"), self.player_name, MAX_NAME, partial(setattr, self, "player_name")),
            *self.bot_rows(),
            Text(),
            *self.rule_rows(),
        ]

    def submit(self) -> None:
        if self.is_active:
            table = sit_down(self.shell, self.player_name, against_bots(self.shell, self.rules, self.options))
            self.app.switch_screen(table)


class NewTable(RulesForm):
    """It stays under the table, so that a port in use leads back to it with nothing lost."""

    def __init__(self, player: Player) -> None:
        super().__init__(Rules(), Options())
        self.player_name, self.password, self.port = player.name, player.password or "", DEFAULT_PORT

    def heading(self) -> str:
        return _("host a table")

    def keys(self) -> Sequence[Key]:
        return form_keys(_("open"))

    def rows(self, room: int) -> Sequence[Row]:
        return [
            Action(
                _("Open the table"),
                self.submit,
                help=_("You can still change the rules while friends arrive."),
            ),
            Text(),
            TextField(_("Your name"), self.player_name, MAX_NAME, partial(setattr, self, "player_name")),
            TextField(
                _("Password"),
                self.password,
                MAX_PASSWORD,
                partial(setattr, self, "password"),
                _("Without one, anyone who can reach this machine can sit down."),
                secret=True,
            ),
            Number(
                _("Port"),
                self.port,
                range(65536),
                partial(setattr, self, "port"),
                _("0 takes any free port."),
                _("any"),
            ),
            Text(),
            *self.rule_rows(),
            Text(),
            *self.bot_rows(),
            *self.clock_rows(),
        ]

    def submit(self) -> None:
        shell, rules, options, port, password = self.shell, self.rules, self.options, self.port, self.password

        def host(player: Player) -> Client:
            return shell.launcher().host(replace(player, password=password or None), rules, options, port)

        if self.is_active:
            self.app.push_screen(sit_down(shell, self.player_name, host))
