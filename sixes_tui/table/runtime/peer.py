"""A peer from lobby to rematch, with no I/O: links, bytes, intents and the time go in, and `Output` comes
out. The live runner and the simulator both drive this."""

import logging
import random
from dataclasses import dataclass, field, replace

from net.crypto.identity import Identity
from net.log.entries import NOTHING, Body, Entry
from net.log.evidence import Logged
from net.log.wire import Malformed, Schema, encode
from net.session.chain import Chain
from net.session.contents import Found, Member, pledge_of
from net.session.messages import Entries
from sixes_tui.bots.published import HARD_EDITION
from sixes_tui.rules import Rules
from sixes_tui.table.api.events import Event
from sixes_tui.table.api.intents import Intent, SetPace
from sixes_tui.table.api.text import MAX_NAME, clean
from sixes_tui.table.api.views import Options, View
from sixes_tui.table.lobby.hosting import Hosting
from sixes_tui.table.lobby.joining import Joining
from sixes_tui.table.lobby.messages import Hello, Outbox, PeerMessage
from sixes_tui.table.play.live_game import LiveGame
from sixes_tui.table.play.saved import JournalItem, Saved, Ticket
from sixes_tui.table.runtime.dialling import to_dial
from sixes_tui.table.runtime.stage import PeerStage
from sixes_tui.table.state.game_state import GameState
from sixes_tui.table.state.setup import PROTOCOL_VERSION

log = logging.getLogger(__name__)

MESSAGE: Schema[PeerMessage] = Schema(PeerMessage)
_HELLO = Hello(PROTOCOL_VERSION, (HARD_EDITION,), ())


@dataclass
class Output:
    """To be carried out in this order: nothing may be sent unless the frames are in the journal."""

    begins: bool = False
    """The frames start the journal of a new game."""
    frames: list[bytes] = field(default_factory=list)
    sync: bool = False
    sends: list[tuple[bytes, bytes]] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)


class Peer:
    """Call one of `host`, `join` and `resume` first. Any method may raise `Failure`, which ends it."""

    stage: PeerStage

    def __init__(
        self,
        ticket: Ticket,
        addresses: tuple[str, ...],
        *,
        auto: str | None = None,
        pace: float = 0.0,
        rng: random.Random | None = None,
    ) -> None:
        self.ticket = ticket
        self.identity = Identity(ticket.secret)
        self.links: dict[bytes, str | None] = {}
        """By key, with the address if we dialled it."""
        self.live: LiveGame | None = None
        """The stage, once it is a game."""
        self._addresses, self._auto, self._pace, self._rng = addresses, auto, pace, rng or random.Random()
        self._events: list[Event] = []
        self._outbox: Outbox = []
        self._opening: list[JournalItem] = []

    def host(self, rules: Rules, options: Options, start_at: int | None) -> None:
        name, password = self.ticket.name, self.ticket.password is not None
        self._enter(
            Hosting(
                name,
                self._member(),
                _HELLO,
                rules,
                options,
                start_at=start_at,
                password=password,
                events=self._events,
            )
        )

    def join(self, now: float, *, watch: bool = False) -> None:
        ticket = self.ticket
        name, password = clean(ticket.name, MAX_NAME), ticket.password is not None
        self._enter(
            Joining(
                ticket.joined[0],
                name,
                self._member(),
                _HELLO,
                watch=watch,
                password=password,
                events=self._events,
                now=now,
            )
        )

    def resume(self, saved: Saved, now: float) -> None:
        self.live = LiveGame(
            saved,
            self.identity,
            nonce=self.ticket.nonce,
            auto=self._auto,
            rng=self._rng,
            events=self._events,
            now=now,
        )
        self._enter(self.live)
        self.stage.intend(SetPace(self._pace), now)
        for key, address in self.links.items():
            self.stage.link_up(key, address, now)

    @property
    def wake_at(self) -> float:
        return self.stage.wake_at

    @property
    def dials(self) -> frozenset[str]:
        return to_dial(self.ticket.joined, self.live, self.links, loopback=self.ticket.loopback is not None)

    @property
    def seated(self) -> frozenset[bytes]:
        return self.stage.seated

    def view(self, now: float) -> View:
        return self.stage.view(now)

    def link_up(self, key: bytes, address: str | None, now: float) -> None:
        self.links[key] = address or self.links.get(key)
        self.stage.link_up(key, address, now)

    def link_down(self, key: bytes) -> None:
        self.links.pop(key, None)
        self.stage.link_down(key)

    def receive(self, key: bytes, data: bytes, now: float) -> None:
        try:
            message = MESSAGE.decode(data)
        except Malformed as error:
            log.debug("ignored a message: %s", error)
            return
        match message:
            case Entries() if message.game != self.stage.game_id:
                if chain := self.stage.consider(key, message.entries[0]):
                    self._begin(chain, now)
            case _:
                self.stage.receive(key, message, now)

    def intend(self, intent: Intent, now: float) -> None:
        if isinstance(intent, SetPace):
            self._pace = intent.seconds  # It holds for later stages too.
        self.stage.intend(intent, now)

    def set_addresses(self, addresses: tuple[str, ...]) -> None:
        if addresses != self._addresses:
            self._addresses = addresses
            self.stage.set_addresses(addresses)

    def step(self, now: float) -> None:
        """Call after any input, and by `wake_at`."""
        if founding := self.stage.to_found(now):
            self._found(*founding, now)
        self.stage.step(now)

    def leave(self) -> None:
        self.stage.leave()

    def drain(self) -> Output:
        self._outbox += self.stage.take_outbox()
        items, sync = self.live.take_unwritten() if self.live else ([], False)
        output = Output(
            begins=bool(self._opening),
            frames=[encode(item) for item in (*self._opening, *items)],
            sync=sync,
            sends=[(key, encode(message)) for key, message in self._outbox],
            events=self._events.copy(),
        )
        self._opening, self._outbox = [], []
        self._events.clear()
        return output

    def _enter(self, stage: PeerStage) -> None:
        self.stage = stage
        stage.set_addresses(self._addresses)

    def _member(self) -> Member:
        return Member(self.identity.key, self.identity.box_key, pledge_of(self.ticket.nonce))

    def _found(self, found: Found, watchers: list[bytes], now: float) -> None:
        first = Entry.sign(self.identity, Body(NOTHING, 0, NOTHING, 0, NOTHING, encode(found)))
        chain = Chain(first.signed, GameState.begin)
        self._begin(chain, now)
        for key in dict.fromkeys([*(member.key for member in found.members[1:]), *watchers]):
            self._outbox.append((key, Entries(chain.id, (first.signed,))))

    def _begin(self, chain: Chain[GameState], now: float) -> None:
        self._outbox += self.stage.take_outbox()
        self.ticket = replace(self.ticket, nonce=self.stage.next_nonce or self.ticket.nonce)
        self.resume(Saved(chain), now)
        if self.identity.key in self.seated:
            self._opening = [self.ticket, Logged(chain.entries[0].signed)]
