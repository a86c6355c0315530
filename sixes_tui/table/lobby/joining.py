"""A guest's side of the lobby: finding the host, and waiting for its first entry."""

from net.session.roster import LONGEST_BEAT
from sixes_tui.table.api.events import Event, Said
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.intents import Intent, Say
from sixes_tui.table.api.text import MAX_CHAT, MAX_NAME, clean
from sixes_tui.table.api.views import Connecting, Door, LobbyView
from sixes_tui.table.lobby.messages import Bye, Knock, Line, Lobby, LobbyMessage, TurnedAway

NO_LINK, NO_REPLY, HOST_LOST = 3.0, 8.0, 30.0
"""Seconds to wait for a first link, for an answer on it, and for a host that has fallen silent."""

_MAX_ADDRESS = 100


class UnderWay(Failure):
    """Says which game, so that someone who has a seat in it can go back to that."""

    def __init__(self, game: bytes | None) -> None:
        super().__init__(Trouble.UNDER_WAY)
        self.game = game


class Joining:
    def __init__(
        self, address: str, knock: Knock, *, password: bool, events: list[Event], now: float
    ) -> None:
        self.outbox: list[tuple[bytes, LobbyMessage]] = []
        self.host: bytes | None = None
        self.knock = knock
        self._view: Connecting | LobbyView = Connecting(address)
        self._address, self._password, self._events = address, password, events
        self._give_up_at = now + NO_LINK
        self._knock_at = self._give_up_at

    @property
    def wake_at(self) -> float:
        return min(self._knock_at, self._give_up_at)

    def view(self) -> Connecting | LobbyView:
        return self._view

    def link_up(self, key: bytes, now: float) -> None:
        """For links that we dialled. The first to come up is the host."""
        if self.host is None:
            self.host, self._give_up_at = key, now + NO_REPLY
        if key == self.host:
            self._knock_at = now

    def step(self, now: float) -> None:
        if now >= self._give_up_at:
            seated = isinstance(self._view, LobbyView)
            raise Failure(Trouble.HOST_LEFT) if seated else Failure(Trouble.NO_ANSWER, self._address)
        if self.host and now >= self._knock_at:
            self._knock_at = now + LONGEST_BEAT
            self.outbox.append((self.host, self.knock))

    def receive(self, key: bytes, message: LobbyMessage, now: float) -> None:
        if key != self.host:
            return
        match message:
            case Lobby() if message.you is None or 0 < message.you < len(message.names):
                self._view, self._give_up_at = self._shown(message), now + HOST_LOST
            case Line() if text := clean(message.text, MAX_CHAT):
                self._events.append(Said(clean(message.name, MAX_NAME), text, message.yours))
            case TurnedAway(Trouble.UNDER_WAY):
                raise UnderWay(message.game)
            case TurnedAway():
                raise Failure(Trouble.TABLE_FULL if message.reason == Trouble.TABLE_FULL else Trouble.REMOVED)
            case Bye():
                raise Failure(Trouble.HOST_LEFT)

    def intend(self, intent: Intent, now: float) -> None:
        if self.host and isinstance(intent, Say) and (text := clean(intent.text, MAX_CHAT)):
            self.outbox.append((self.host, Line("", text)))

    def leave(self) -> None:
        if self.host:
            self.outbox.append((self.host, Bye()))

    def _shown(self, lobby: Lobby) -> LobbyView:
        door = lobby.door
        return LobbyView(
            names=tuple(clean(name, MAX_NAME) for name in lobby.names[: lobby.rules.players]),
            you=lobby.you if lobby.you is not None and lobby.you < lobby.rules.players else None,
            rules=lobby.rules,
            options=lobby.options,
            addresses=tuple(clean(address, _MAX_ADDRESS) for address in lobby.addresses),
            door=door and Door(clean(door.address, _MAX_ADDRESS), clean(door.fingerprint, _MAX_ADDRESS)),
            password=self._password,
            watchers=lobby.watchers,
        )
