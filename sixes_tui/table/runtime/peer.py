"""A peer from lobby to rematch, with no I/O: links, bytes, intents and the time go in, and `Output` comes
out. The live runner and the simulator both drive this."""

import logging
import math
import random
import secrets
from dataclasses import dataclass, field, replace

from net.crypto.errors import Refused
from net.crypto.identity import Identity
from net.log.entries import NOTHING, Body, Entry, Signed
from net.log.evidence import Logged
from net.log.wire import Malformed, Schema, encode
from net.session.chain import Chain
from net.session.contents import Found, Member, pledge_of
from net.session.messages import MAX_ADDRESSES, Entries, Message
from sixes_tui.rules import Rules
from sixes_tui.table.api.events import Event
from sixes_tui.table.api.failures import Failure, Trouble
from sixes_tui.table.api.intents import Intent, Rematch, SetPace
from sixes_tui.table.api.text import MAX_NAME, clean
from sixes_tui.table.api.views import Options, View
from sixes_tui.table.lobby.hosting import Hosting
from sixes_tui.table.lobby.joining import Joining
from sixes_tui.table.lobby.messages import Knock, LobbyMessage, TurnedAway
from sixes_tui.table.play.live_game import LiveGame
from sixes_tui.table.play.rematch import is_rematch, rematch_to_found
from sixes_tui.table.play.saved import JournalItem, Saved, Ticket
from sixes_tui.table.runtime.dialling import to_dial
from sixes_tui.table.state.game_state import GameState

log = logging.getLogger(__name__)

MESSAGE: Schema[Message | LobbyMessage] = Schema(Message | LobbyMessage)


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

    stage: Hosting | Joining | LiveGame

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
        self._addresses, self._auto, self._pace, self._rng = addresses, auto, pace, rng or random.Random()
        self._events: list[Event] = []
        self._outbox: list[tuple[bytes, Message | LobbyMessage]] = []
        self._opening: list[JournalItem] = []
        self._next_nonce: bytes | None = None

    def host(self, rules: Rules, options: Options, start_at: int | None) -> None:
        self.stage = Hosting(
            self.ticket.name,
            self._member(self.ticket.nonce),
            rules,
            options,
            start_at=start_at,
            addresses=self._addresses,
            password=self.ticket.password is not None,
            events=self._events,
        )

    def join(self, now: float, *, watch: bool = False) -> None:
        ticket = self.ticket
        knock = Knock(clean(ticket.name, MAX_NAME), self.identity.box_key, pledge_of(ticket.nonce), watch)
        password = ticket.password is not None
        self.stage = Joining(ticket.joined[0], knock, password=password, events=self._events, now=now)

    def resume(self, saved: Saved, now: float) -> None:
        self.stage = live = LiveGame(
            saved,
            self.identity,
            nonce=self.ticket.nonce,
            addresses=self._addresses[:MAX_ADDRESSES],
            auto=self._auto,
            rng=self._rng,
            events=self._events,
            now=now,
        )
        self.intend(SetPace(self._pace), now)
        for key in self.links:
            live.session.gossip.link_up(key)

    @property
    def live(self) -> LiveGame | None:
        return self.stage if isinstance(self.stage, LiveGame) else None

    @property
    def wake_at(self) -> float:
        return math.inf if isinstance(self.stage, Hosting) else self.stage.wake_at

    @property
    def dials(self) -> frozenset[str]:
        return to_dial(self.ticket.joined, self.live, self.links, loopback=self.ticket.loopback is not None)

    @property
    def seated(self) -> frozenset[bytes]:
        if isinstance(self.stage, LiveGame):
            return frozenset(member.key for member in self.stage.chain.ledger.members)
        return frozenset(self.stage.seated if isinstance(self.stage, Hosting) else ())

    def view(self, now: float) -> View:
        return self.stage.view(now) if isinstance(self.stage, LiveGame) else self.stage.view()

    def link_up(self, key: bytes, address: str | None, now: float) -> None:
        self.links[key] = address or self.links.get(key)
        if isinstance(self.stage, LiveGame):
            self.stage.session.gossip.link_up(key)
        elif isinstance(self.stage, Joining) and address:
            self.stage.link_up(key, now)

    def link_down(self, key: bytes) -> None:
        self.links.pop(key, None)
        if isinstance(self.stage, LiveGame):
            self.stage.session.gossip.link_down(key)
        elif isinstance(self.stage, Hosting):
            self.stage.link_down(key)

    def receive(self, key: bytes, data: bytes, now: float) -> None:
        try:
            message = MESSAGE.decode(data)
        except Malformed as error:
            log.debug("ignored a message: %s", error)
            return
        stage = self.stage
        if isinstance(message, Entries) and not (
            isinstance(stage, LiveGame) and message.game == stage.chain.id
        ):
            self._consider(key, message.entries[0], now)
        elif isinstance(message, Message):
            if isinstance(stage, LiveGame):
                stage.receive(key, message, now)
        elif not isinstance(stage, LiveGame):
            stage.receive(key, message, now)
        elif isinstance(message, Knock):
            self._answer_late_knock(stage, key, message)

    def intend(self, intent: Intent, now: float) -> None:
        stage = self.stage
        if isinstance(intent, SetPace):
            self._pace = intent.seconds
            if isinstance(stage, LiveGame) and stage.turns:
                stage.turns.pace = intent.seconds
        elif not isinstance(intent, Rematch):
            stage.intend(intent, now)
        elif isinstance(stage, LiveGame) and stage.chain.ledger.due is None and stage.seat is not None:
            self._next_nonce = self._next_nonce or secrets.token_bytes(32)

    def step(self, now: float) -> None:
        """Call after any input, and by `wake_at`."""
        stage = self.stage
        found = None
        if isinstance(stage, Hosting):
            found = stage.found()
        elif isinstance(stage, LiveGame) and stage.ended and self._next_nonce:
            stage.session.again = pledge_of(self._next_nonce)
            found = rematch_to_found(stage, now)
        if found:
            self._found(found, now)
        if not isinstance(self.stage, Hosting):
            self.stage.step(now)

    def leave(self) -> None:
        (self.stage.session if isinstance(self.stage, LiveGame) else self.stage).leave()

    def drain(self) -> Output:
        self._collect()
        kept, sync = self.stage.unwritten() if isinstance(self.stage, LiveGame) else ([], False)
        output = Output(
            begins=bool(self._opening),
            frames=[encode(item) for item in (*self._opening, *kept)],
            sync=sync,
            sends=[(key, encode(message)) for key, message in self._outbox],
            events=self._events.copy(),
        )
        self._opening, self._outbox = [], []
        self._events.clear()
        return output

    def _collect(self) -> None:
        outbox = self.stage.session.gossip.outbox if isinstance(self.stage, LiveGame) else self.stage.outbox
        self._outbox += outbox
        outbox.clear()

    def _member(self, nonce: bytes) -> Member:
        return Member(self.identity.key, self.identity.box_key, pledge_of(nonce))

    def _found(self, found: Found, now: float) -> None:
        first = Entry.sign(self.identity, Body(NOTHING, 0, NOTHING, 0, NOTHING, encode(found)))
        chain = Chain(first.signed, GameState.begin)
        guests = self.stage.watchers if isinstance(self.stage, Hosting) else self.links
        self._collect()
        for key in dict.fromkeys([*(member.key for member in found.members[1:]), *sorted(guests)]):
            self._outbox.append((key, Entries(chain.id, (first.signed,))))
        self._begin(chain, now)

    def _consider(self, key: bytes, first: Signed, now: float) -> None:
        """Sit down at a game that someone offers, if it is the one that we are waiting for."""
        stage = self.stage
        from_host = isinstance(stage, Joining) and key == stage.host
        after_game = isinstance(stage, LiveGame) and stage.ended and key in self.seated
        try:
            if not (from_host or after_game) or Entry.read(first).index != 0:
                return
            chain = Chain(first, GameState.begin)
        except (Refused, Malformed) as error:
            if from_host:
                raise Failure(Trouble.BAD_HOST, str(error)) from error
            return
        members = chain.ledger.members
        onlooker = all(member.key != self.identity.key for member in members)
        if isinstance(stage, Joining):
            if not (onlooker if stage.knock.watch else self._member(self.ticket.nonce) in members):
                raise (
                    Failure(Trouble.UNDER_WAY)
                    if onlooker
                    else Failure(Trouble.BAD_HOST, "it changed our keys")
                )
            self._begin(chain, now)
        elif isinstance(stage, LiveGame) and chain.id != stage.chain.id and is_rematch(stage, chain):
            asked = self._next_nonce is not None and self._member(self._next_nonce) in members
            if asked or stage.seat is None:
                self._begin(chain, now)

    def _begin(self, chain: Chain[GameState], now: float) -> None:
        self._collect()
        self.ticket = replace(self.ticket, nonce=self._next_nonce or self.ticket.nonce)
        self._next_nonce = None
        self.resume(Saved(chain), now)
        if self.live and self.live.seat is not None:
            self._opening = [self.ticket, Logged(chain.entries[0].signed)]

    def _answer_late_knock(self, live: LiveGame, key: bytes, knock: Knock) -> None:
        gossip = live.session.gossip
        if key in self.seated or (knock.watch and gossip.admit(key)):
            gossip.introduce(key)
        elif knock.watch:
            self._outbox.append((key, TurnedAway(Trouble.TABLE_FULL.value)))
        else:
            self._outbox.append((key, TurnedAway(Trouble.UNDER_WAY.value, live.chain.id)))
