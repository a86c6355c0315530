"""The rows that several forms share: how you sit at a table, and whether the SSH door is open beside it."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sixes_tui.table.api.client import Client, Player
from sixes_tui.table.api.text import MAX_NAME, clean
from sixes_tui.ui.app.kit.form import Choice, Number, Row, TextField
from sixes_tui.ui.app.kit.shell import Shell
from sixes_tui.ui.app.pages.house_rules import on_or_off
from sixes_tui.ui.app.pages.paths import MAX_PATH, typed_path
from sixes_tui.ui.language import _
from sixes_tui.ui.usual_table import MAX_PORT, SSH_PORT

MAX_ADDRESS = 300
_HAS_DOOR = hasattr(os, "openpty")


class SeatRows:
    """What `--name`, `--auto`, `--record` and `--bind` choose."""

    def __init__(self, player: Player) -> None:
        self.name, self.auto = player.name, player.auto
        self.record, self.bind = str(player.record or ""), player.bind or ""

    def name_row(self) -> Row:
        return TextField(_("Your name"), self.name, MAX_NAME, partial(setattr, self, "name"))

    def auto_rows(self) -> list[Row]:
        players = {
            None: _("you"),
            "easy": _("an easy bot"),
            "normal": _("a normal bot"),
            "hard": _("a hard bot"),
        }
        own = self.auto not in players
        players[self.auto if own else ""] = _("your own bot")
        rows: list[Row] = [Choice(_("Seat played by"), self.auto, players, partial(setattr, self, "auto"))]
        note = _("A Python class, in a module in this folder or on Python's path.")
        field = TextField("  module:Class", self.auto or "", MAX_PATH, partial(setattr, self, "auto"), note)
        return rows + [field] * own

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
            shell.player,
            auto=(self.auto or "").strip() or None,
            record=typed_path(self.record),
            bind=self.bind.strip() or None,
        )


class DoorRows:
    """What `--ssh` chooses: the door's port, or None to keep it shut."""

    def __init__(self, ssh: int | None = None) -> None:
        self.ssh = ssh if _HAS_DOOR else None

    def rows(self, shell: Shell) -> list[Row]:
        if not _HAS_DOOR or shell.doors is None:
            return []
        note = _("Friends with only ssh can play, on this machine.")
        rows: list[Row] = [Choice(_("SSH door"), self.ssh is not None, on_or_off(), self._switch, note)]
        if self.ssh is not None:
            rows.append(port_row("  " + _("on port"), self.ssh, partial(setattr, self, "ssh")))
        return rows

    def _switch(self, on: bool) -> None:
        self.ssh = SSH_PORT if on else None

    def beside(self, shell: Shell, open_table: Callable[[Player], Client]) -> Callable[[Player], Client]:
        doors, ssh = shell.doors, self.ssh
        if doors is None:
            return open_table
        return lambda player: doors(open_table(player), player, ssh=ssh)


def port_row(label: str, port: int, change: Callable[[int], object]) -> Row:
    return Number(label, port, range(MAX_PORT + 1), change, _("0 takes any free port."), _("any"))
