"""`--ssh`: opens the SSH door beside a table, and shuts it when the guests have gone."""

import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from sixes_tui.cli.context import Context, home_path, launcher
from sixes_tui.ssh import FAILURE_TOLD
from sixes_tui.table.api.client import Client, Player, Update
from sixes_tui.table.api.failures import Failure
from sixes_tui.table.api.intents import Intent, ShowDoor
from sixes_tui.table.api.views import Door, LobbyView, Stage, TableView, View
from sixes_tui.ui.console import stop_on_signals
from sixes_tui.ui.language import _

if TYPE_CHECKING:
    from sixes_tui.ssh.door import SshDoor

LINGER = 30
"""Seconds that guests get to read the standings once the host is done."""


class Doorway:
    """Owns the door, which outlives the host's own seat."""

    def __init__(self, port: int, context: Context) -> None:
        self._game_over = False
        self.shown: Door | None = None
        self._port = port
        self._context = context
        self._lock = threading.Lock()
        self._door: SshDoor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, interruption: object, *_details: object) -> None:
        try:
            if self._door and self._door.guests and self._game_over and interruption is None:
                self._linger(self._door)
        finally:
            with self._lock:
                if self._door:
                    self._door.close()

    def _linger(self, door: "SshDoor") -> None:
        # The full screen, which has ended, leaves its own handlers in place.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        stop_on_signals()
        deadline = time.monotonic() + LINGER
        with suppress(KeyboardInterrupt):
            self._context.warn(_("Waiting a little for the SSH guests to leave. Ctrl+C closes the door now."))
            while door.guests and time.monotonic() < deadline:
                time.sleep(0.1)

    def beside(self, client: Client, player: Player) -> Client:
        """`client`, with the door opened in time for its very first view."""
        # These are slow to load, so only --ssh loads them, and not on the client's thread.
        from sixes_tui.ssh.door import DoorError, SshDoor
        from sixes_tui.ui.words.troubles import DoorFailure

        def open_door(address: str) -> SshDoor:
            with self._lock:
                if self._door:  # The screens open the table anew when the person tries again.
                    self._door.close()
                self._door = SshDoor(
                    bind=player.bind,
                    port=self._port,
                    table=address if player.bind else f"127.0.0.1:{address.rpartition(':')[2]}",
                    password=player.password,
                    folder=home_path() / "ssh",
                )
                return self._door

        def with_door(view: View) -> View:
            if not isinstance(view, LobbyView | TableView):
                return view
            if view.addresses:
                try:
                    door = self._door if self._door and self.shown else open_door(view.addresses[0])
                except DoorError as error:
                    return DoorFailure(str(error))
                # The machine's address may change while the door is open.
                shown = Door(f"{view.addresses[0].rpartition(':')[0]}:{door.port}", door.fingerprint)
                if shown != self.shown:
                    self.shown = shown
                    client.send(ShowDoor(shown))
            self._game_over = isinstance(view, TableView) and view.stage is Stage.OVER
            return replace(view, door=self.shown) if isinstance(view, LobbyView) else view

        self.shown = None
        return _Relayed(client, with_door)


def sit_as_guest(address: str, context: Context, sit: Callable[[Callable[[Player], Client]], int]) -> int:
    """Play as a guest of the door, which shows nothing of standard error: a crash would be told there."""
    from sixes_tui.ui.words.troubles import GuestFailure, failure_text

    failures: list[Failure] = []

    def reword(view: View) -> View:
        if isinstance(view, Failure):
            failures.append(view := GuestFailure(view.trouble, view.detail))
        return view

    def join(player: Player) -> Client:
        try:
            return _Relayed(launcher().join(player, address), reword)
        except Failure as failure:
            failures.append(GuestFailure(failure.trouble, failure.detail))
            raise failures[-1] from None

    try:
        status = sit(join)
    except Failure as failure:
        context.report(failure)
        status = 1
    if failures and os.isatty(1) and not os.isatty(2):
        context.console.say(*failure_text(failures[-1]))
        return FAILURE_TOLD
    return status


class _Relayed:
    """A client whose views pass through `change`. As with any client, a failure is the last view."""

    def __init__(self, client: Client, change: Callable[[View], View]) -> None:
        self._client = client
        self._change = change
        self._failed = False

    def start(self, listener: Callable[[Update], None]) -> None:
        def relay(update: Update) -> None:
            if not self._failed:
                view = self._change(update.view)
                self._failed = isinstance(view, Failure)
                listener(Update(view, update.events))

        self._client.start(relay)

    def send(self, intent: Intent) -> None:
        self._client.send(intent)

    def close(self, *, leaving: bool = True) -> None:
        self._client.close(leaving=leaving)
