"""The rows that several forms share: how you sit at a table, and which doors are open beside it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from sixes_tui.table.api.client import Client, Player
from sixes_tui.table.api.text import MAX_NAME, clean
from sixes_tui.ui.app.kit.form import Choice, Number, Row, TextField
from sixes_tui.ui.app.kit.shell import Shell
from sixes_tui.ui.app.pages.house_rules import on_or_off
from sixes_tui.ui.app.pages.paths import MAX_PATH, typed_path
from sixes_tui.ui.language import _
from sixes_tui.ui.usual_table import SSH_PORT, WEB_PORT

MAX_ADDRESS = 300
PORTS = range(65536)


class SeatRows:
    """What `--name`, `--auto`, `--record` and `--bind` choose."""

    def __init__(self, player: Player) -> None:
        self.name, self.auto = player.name, player.auto
        self.record, self.bind = str(player.record or ""), player.bind or ""

    def name_row(self) -> Row:
        return TextField(_("Your name"), self.name, MAX_NAME, partial(setattr, self, "name"))

    def auto_row(self) -> Row:
        players = {
            None: _("you"),
            "easy": _("an easy bot"),
            "normal": _("a normal bot"),
            "hard": _("a hard bot"),
        }
        return Choice(_("Seat played by"), self.auto, players, partial(setattr, self, "auto"))

    def record_row(self) -> Row:
        note = _("A file for a second copy of the game's record. History always keeps one.")
        return TextField(_("Also record to"), self.record, MAX_PATH, partial(setattr, self, "record"), note)

    def bind_row(self) -> Row:
        note = _("Use only this address of this machine. Leave it empty to use them all.")
        return TextField(_("Only my address"), self.bind, MAX_ADDRESS, partial(setattr, self, "bind"), note)

    def apply(self, shell: Shell) -> None:
        """The name is remembered. The rest lasts until the menu comes back."""
        name = clean(self.name, MAX_NAME)
        if name and name != shell.player.name:
            shell.change_settings(name=name)
        shell.player = replace(
            shell.player, auto=self.auto, record=typed_path(self.record), bind=self.bind.strip() or None
        )


@dataclass
class DoorRows:
    """What `--ssh` and `--web` choose: a port, or None for a door that is shut."""

    ssh: int | None = None
    web: int | None = None

    def __post_init__(self) -> None:
        if not hasattr(os, "openpty"):
            self.ssh = None

    def rows(self) -> list[Row]:
        web = self._door(
            "web", WEB_PORT, _("Web door"), _("Friends with only a browser can play, on this machine.")
        )
        ssh = self._door(
            "ssh", SSH_PORT, _("SSH door"), _("Friends with only ssh can play, on this machine.")
        )
        return [*ssh, *web] if hasattr(os, "openpty") else web

    def _door(self, name: str, usual: int, label: str, note: str) -> list[Row]:
        port = getattr(self, name)
        switch = Choice(
            label, port is not None, on_or_off(), lambda on: setattr(self, name, usual if on else None), note
        )
        return (
            [switch]
            if port is None
            else [switch, port_row("  " + _("on port"), port, partial(setattr, self, name))]
        )

    def problem(self, table_port: int = 0) -> str:
        fixed = [port for port in (table_port, self.ssh, self.web) if port]
        return _("The table and each door need a port of their own.") if len(set(fixed)) < len(fixed) else ""

    def beside(self, shell: Shell, open_table: Callable[[Player], Client]) -> Callable[[Player], Client]:
        doors, ssh, web = shell.doors, self.ssh, self.web
        if doors is None:
            return open_table
        return lambda player: doors(open_table(player), player, ssh=ssh, web=web)


def port_row(label: str, port: int, change: Callable[[int], object]) -> Row:
    return Number(label, port, PORTS, change, _("0 takes any free port."), _("any"))
