"""A table's client with the SSH door beside it: it opens the door, and tells its views of it."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace

from net.transport.address import join_address, split_address
from sixes_tui.cli.context import home_path
from sixes_tui.ssh.remembered import RememberedPort
from sixes_tui.table.api.client import Client, Player, Update
from sixes_tui.table.api.failures import Failure
from sixes_tui.table.api.intents import Intent, ShowDoor
from sixes_tui.table.api.views import Door, LobbyView, TableView, View
from sixes_tui.table.runtime.runner import Runner
from sixes_tui.ui.words.troubles import DoorFailure

COUNT_EVERY = 0.5
"""Seconds. A guest's going changes nothing at the table once their program has left it."""

_log = logging.getLogger(__name__)


def with_door(client: Client, player: Player, *, ssh: int | None) -> Client:
    """`client` comes straight from the launcher. With no port, a resumed game gets back the door it had."""
    if not isinstance(client, Runner):  # A practice game has no table to let anyone in to.
        return client
    remembered = RememberedPort(home_path() / "ssh", client.ticket.secret)
    port = remembered.load() if ssh is None else ssh
    return client if port is None else WithDoor(client, player, port, remembered, asked=ssh is not None)


class WithDoor:
    """The door opens in time for the very first view. As with any client, a failure is the last view."""

    def __init__(
        self, client: Runner, player: Player, port: int, remembered: RememberedPort, *, asked: bool
    ) -> None:
        # This is slow to load, so only a table with a door loads it, and not on the client's thread.
        from sixes_tui.ssh.door import SshDoor

        self.shown: Door | None = None
        self.view: View | None = None
        self._client, self._remembered, self._asked = client, remembered, asked
        # A door that nobody asked for this time takes any port, or stays shut, rather than stop the game.
        self._ports_to_try = [port] if asked else [port, 0]
        # A resumed table has these from its journal, and not from the command line.
        self._bind, self._password = player.bind or client.ticket.loopback, client.ticket.password
        self._door: SshDoor | None = None
        self._listener: Callable[[Update], None] | None = None
        self._told_guests = 0
        self._lock = threading.RLock()
        self._shut = threading.Event()

    @property
    def guests(self) -> int:
        return self._door.guests if self._door else 0

    def start(self, listener: Callable[[Update], None]) -> None:
        self._listener = listener
        self._client.start(self._relay)
        threading.Thread(target=self._count, name="door guests", daemon=True).start()

    def send(self, intent: Intent) -> None:
        self._client.send(intent)

    def close(self, *, leaving: bool = True) -> None:
        self.close_table(leaving=leaving)
        with self._lock:
            self._shut.set()
        if self._door:
            self._door.close()

    def close_table(self, *, leaving: bool) -> None:
        """The door stays open."""
        self._client.close(leaving=leaving)

    def stop_telling(self) -> None:
        self._listener = None

    def _count(self) -> None:
        while not self._shut.wait(COUNT_EVERY):
            with self._lock:
                if self.view and self.guests != self._told_guests:
                    self._relay(Update(self.view))

    def _relay(self, update: Update) -> None:
        with self._lock:
            if isinstance(self.view, Failure) or self._shut.is_set():
                return
            self._told_guests = self.guests
            self.view = self._told_of_door(update.view)
            if listener := self._listener:
                listener(Update(self.view, update.events))

    def _told_of_door(self, view: View) -> View:
        match view:
            case LobbyView(keeping=True, addresses=[address, *_]):
                return self._show(address) or self._lobby(view)
            case TableView(addresses=[address, *_], room=room):
                return self._show(address) or replace(view, room=room and self._lobby(room))
        return view

    def _lobby(self, view: LobbyView) -> LobbyView:
        return replace(view, door=self.shown if view.keeping else view.door, door_guests=self._told_guests)

    def _show(self, address: str) -> Failure | None:
        """The machine's address may change while the door is open."""
        if failure := self._open(address):
            return failure
        if self._door:
            shown = Door(join_address(split_address(address)[0], self._door.port), self._door.fingerprint)
            if shown != self.shown:
                self.shown = shown
                self._client.send(ShowDoor(shown))
        return None

    def _open(self, address: str) -> Failure | None:
        from sixes_tui.ssh.door import DoorError, SshDoor

        while self._ports_to_try and not self._door:
            try:
                self._door = SshDoor(
                    bind=self._bind,
                    port=self._ports_to_try.pop(0),
                    table=address if self._bind else join_address("127.0.0.1", split_address(address)[1]),
                    password=self._password,
                    folder=home_path() / "ssh",
                )
            except DoorError as error:
                if self._asked:
                    return DoorFailure(str(error))
                _log.warning("cannot reopen the SSH door: %s", error)
            else:
                self._remembered.save(self._door.port)
        return None
