"""`--ssh`: opens the SSH door beside a table, and shuts it when the guests have gone."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from sixes_tui.cli.context import Context, home_path
from sixes_tui.table.api import Client, Player, Update
from sixes_tui.table.failures import Failure
from sixes_tui.table.intents import Intent, ShowDoor
from sixes_tui.table.views import Door, LobbyView, Stage, TableView
from sixes_tui.ui.language import _

if TYPE_CHECKING:
    from sixes_tui.ssh.door import SshDoor

LINGER = 30
"""Seconds that guests get to read the standings once the host is done."""


class Doorway:
    """Owns the door, which outlives the host's own seat."""

    def __init__(self, port: int, context: Context) -> None:
        self.game_over = False
        self.shown: Door | None = None
        self._port = port
        self._context = context
        self._lock = threading.Lock()
        self._door: SshDoor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, interruption: object, *_details: object) -> None:
        try:
            if self._door and self._door.guests and self.game_over and interruption is None:
                self._context.warn(
                    _("Waiting a little for the SSH guests to leave. Ctrl+C closes the door now.")
                )
                deadline = time.monotonic() + LINGER
                with suppress(KeyboardInterrupt):
                    while self._door.guests and time.monotonic() < deadline:
                        time.sleep(0.1)
        finally:
            with self._lock:
                if self._door:
                    self._door.close()

    def beside(self, client: Client, player: Player) -> Client:
        """`client`, with the door opened as soon as its table has an address."""
        import sixes_tui.ssh.door  # noqa: F401  Slow to load, so not left to the client's thread.

        return _Hosting(client, player, self)

    def open(self, address: str, player: Player) -> Door:
        from sixes_tui.ssh.door import DoorError, SshDoor
        from sixes_tui.ui.words.troubles import DoorFailure

        host, _colon, port = address.rpartition(":")
        table = address if player.bind else f"127.0.0.1:{port}"
        with self._lock:
            if self._door:
                self._door.close()
            try:
                self._door = SshDoor(
                    bind=player.bind,
                    port=self._port,
                    table=table,
                    password=player.password,
                    folder=home_path() / "ssh",
                )
            except DoorError as error:
                self._door = None
                raise DoorFailure(str(error)) from error
            self.shown = Door(f"{host}:{self._door.port}", self._door.fingerprint)
            return self.shown


class _Hosting:
    """A client whose very first lobby shows the door."""

    def __init__(self, client: Client, player: Player, doorway: Doorway) -> None:
        self._client = client
        self._player = player
        self._doorway = doorway
        self._door: Door | None = None
        self._failed = False

    def start(self, listener: Callable[[Update], None]) -> None:
        def relay(update: Update) -> None:
            if self._failed:
                return
            try:
                update = self._with_door(update)
            except Failure as failure:
                self._failed, update = True, Update(failure)
            listener(update)

        self._client.start(relay)

    def send(self, intent: Intent) -> None:
        self._client.send(intent)

    def close(self, *, leaving: bool = True) -> None:
        self._client.close(leaving=leaving)

    def _with_door(self, update: Update) -> Update:
        view = update.view
        if not isinstance(view, LobbyView | TableView):
            return update
        if self._door is None and view.addresses:
            self._door = self._doorway.open(view.addresses[0], self._player)
            self._client.send(ShowDoor(self._door))
        self._doorway.game_over = isinstance(view, TableView) and view.stage is Stage.OVER
        return replace(update, view=replace(view, door=self._door)) if isinstance(view, LobbyView) else update
