"""A guest's side of the lobby: finding the host, and waiting for its first entry."""

from dataclasses import replace

from net.crypto.errors import Refused
from net.log.entries import Entry, Signed
from net.log.wire import Malformed
from net.session.chain import Chain
from net.session.contents import Member
from net.session.messages import MAX_ADDRESSES
from net.session.roster import LONGEST_BEAT
from sixes_tui.rules import Rules
from sixes_tui.table.api.events import Event, Said
from sixes_tui.table.api.failures import Failure, NoRoomToWatch, Trouble
from sixes_tui.table.api.intents import Intent, Say
from sixes_tui.table.api.text import MAX_CHAT, MAX_NAME, clean
from sixes_tui.table.api.views import Connecting, Door, LobbyView, Options
from sixes_tui.table.lobby.machines import sharing
from sixes_tui.table.lobby.messages import (
    Bye,
    Hello,
    Knock,
    Line,
    LobbyV1,
    LobbyV2,
    Outbox,
    PeerMessage,
    TurnedAway,
)
from sixes_tui.table.state.game_state import GameState
from sixes_tui.table.state.version2 import NeedsNewer, from_named

NO_LINK, NO_REPLY, HOST_LOST = 3.0, 8.0, 30.0
"""Seconds to wait for a first link, for an answer on it, and for a host that has fallen silent."""

_MAX_ADDRESS = 100


class UnderWay(Failure):
    """Says which game, so that someone who has a seat in it can go back to that."""

    def __init__(self, game: bytes | None) -> None:
        super().__init__(Trouble.UNDER_WAY)
        self.game = game


class LobbyClosed(Failure):
    """The host has said goodbye, so no game will start."""

    def __init__(self) -> None:
        super().__init__(Trouble.HOST_LEFT)


class Joining:
    seated: frozenset[bytes] = frozenset()
    game_id = None
    next_nonce = None

    def __init__(
        self,
        address: str,
        name: str,
        member: Member,
        hello: Hello,
        *,
        watch: bool,
        password: bool,
        events: list[Event],
        now: float,
    ) -> None:
        self.knock = Knock(name, member.box_key, member.pledge, watch)
        self._outbox: Outbox = []
        self._host: bytes | None = None
        self._view: Connecting | LobbyView = Connecting(address)
        self._member, self._hello = member, hello
        self._address, self._password, self._events = address, password, events
        self._give_up_at = self._knock_at = now + NO_LINK

    @property
    def wake_at(self) -> float:
        return min(self._knock_at, self._give_up_at)

    def view(self, now: float) -> Connecting | LobbyView:
        return self._view

    def to_found(self, now: float) -> None:
        """Only the host founds a game."""

    def consider(self, key: bytes, first: Signed) -> Chain[GameState] | None:
        try:
            if key != self._host or Entry.read(first).index != 0:
                return None
            chain = Chain(first, GameState.begin)
        except NeedsNewer as error:
            raise Failure(Trouble.NEEDS_NEWER, error.what) from error
        except (Refused, Malformed) as error:
            raise Failure(Trouble.BAD_HOST, str(error)) from error
        members, edition = chain.ledger.members, chain.ledger.game_state.setup.hard_edition
        onlooker = all(member.key != self._member.key for member in members)
        if not (onlooker if self.knock.watch else self._member in members):
            raise Failure(Trouble.UNDER_WAY) if onlooker else Failure(Trouble.BAD_HOST, "it changed our keys")
        if not onlooker and edition not in (0, *self._hello.hard_editions):
            # Our bots would play otherwise, and we would be taken for a cheat.
            raise Failure(Trouble.NEEDS_NEWER, f"edition {edition} of the hard bot")
        return chain

    def link_up(self, key: bytes, address: str | None, now: float) -> None:
        """The first link that we dialled is the host's."""
        if address and self._host is None:
            self._host, self._give_up_at = key, now + NO_REPLY
        if address and key == self._host:
            self._knock_at = now

    def link_down(self, key: bytes) -> None:
        """The host may be back on another link, so only silence counts."""

    def receive(self, key: bytes, message: PeerMessage, now: float) -> None:
        if key != self._host:
            return
        match message:
            case LobbyV1() | LobbyV2() if message.you is None or 0 < message.you < len(message.names):
                self._view, self._give_up_at = self._shown(message), now + HOST_LOST
            case Line() if text := clean(message.text, MAX_CHAT):
                self._events.append(Said(clean(message.name, MAX_NAME), text, message.yours))
            case TurnedAway(Trouble.UNDER_WAY):
                raise UnderWay(message.game)
            case TurnedAway(Trouble.TABLE_FULL):
                raise NoRoomToWatch() if self.knock.watch else Failure(Trouble.TABLE_FULL)
            case TurnedAway(Trouble.NEEDS_NEWER):
                raise Failure(Trouble.NEEDS_NEWER, f"a version after {self._hello.version}")
            case TurnedAway():
                raise Failure(Trouble.REMOVED)
            case Bye():
                raise LobbyClosed

    def intend(self, intent: Intent, now: float) -> None:
        if self._host and isinstance(intent, Say) and (text := clean(intent.text, MAX_CHAT)):
            self._outbox.append((self._host, Line("", text)))

    def set_addresses(self, addresses: tuple[str, ...]) -> None:
        self._hello = replace(self._hello, addresses=addresses[:MAX_ADDRESSES])

    def step(self, now: float) -> None:
        if now >= self._give_up_at:
            seated = isinstance(self._view, LobbyView)
            raise Failure(Trouble.HOST_LEFT) if seated else Failure(Trouble.NO_ANSWER, self._address)
        if self._host and now >= self._knock_at:
            self._knock_at = now + LONGEST_BEAT
            self._outbox += [(self._host, self._hello), (self._host, self.knock)]

    def leave(self) -> None:
        if self._host:
            self._outbox.append((self._host, Bye()))

    def take_outbox(self) -> Outbox:
        outbox, self._outbox = self._outbox, []
        return outbox

    def _shown(self, lobby: LobbyV1 | LobbyV2) -> LobbyView:
        rules, options = _terms(lobby)
        names = tuple(clean(name, MAX_NAME) for name in lobby.names[: rules.players])
        # A host of version 1 tells nothing of its guests.
        older, machines = (lobby.older, lobby.machines) if isinstance(lobby, LobbyV2) else ((0,), ())
        door = lobby.door
        return LobbyView(
            names=names,
            you=lobby.you if lobby.you is not None and lobby.you < rules.players else None,
            rules=rules,
            options=options,
            addresses=tuple(clean(address, _MAX_ADDRESS) for address in lobby.addresses),
            door=Door(clean(door.address, _MAX_ADDRESS), clean(door.fingerprint, _MAX_ADDRESS))
            if door
            else None,
            password=self._password,
            watchers=lobby.watchers,
            sharing=sharing(names, machines),
            older=tuple(name for peer, name in enumerate(names) if peer in older),
        )


def _terms(lobby: LobbyV1 | LobbyV2) -> tuple[Rules, Options]:
    if isinstance(lobby, LobbyV1):
        return lobby.rules.read(), lobby.options.read()
    try:
        return from_named(Rules, lobby.rules), from_named(Options, lobby.options)
    except NeedsNewer as error:
        raise Failure(Trouble.NEEDS_NEWER, error.what) from error
    except Malformed as error:
        raise Failure(Trouble.BAD_HOST, str(error)) from error
