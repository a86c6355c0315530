"""The host's side of the lobby: who is seated, until it writes the first entry."""

import math
from collections import deque
from dataclasses import dataclass, field, replace

from net.crypto.errors import Refused
from net.deck.escrow import check_box_key
from net.log.entries import Signed
from net.session.bucket import Bucket
from net.session.contents import Found, Member
from net.session.gossip import ASIDE_RATE, MAX_WATCHERS
from net.session.messages import MAX_ADDRESSES
from sixes_tui.bots.published import HARD_EDITION
from sixes_tui.rules import Rules
from sixes_tui.table.api.events import Event, Said
from sixes_tui.table.api.failures import Trouble
from sixes_tui.table.api.intents import Configure, Intent, Remove, Say, ShowDoor, Start
from sixes_tui.table.api.text import MAX_CHAT, clean, distinct_name
from sixes_tui.table.api.views import LobbyView, Options
from sixes_tui.table.lobby.machines import machines_of, sharing
from sixes_tui.table.lobby.messages import (
    NO_HELLO,
    Bye,
    DoorV1,
    Hello,
    Knock,
    Line,
    LobbyV1,
    LobbyV2,
    Outbox,
    PeerMessage,
    TurnedAway,
    too_old,
)
from sixes_tui.table.state.setup import Setup
from sixes_tui.table.state.version1 import OptionsV1, RulesV1, fits_version_1
from sixes_tui.table.state.version2 import to_named


@dataclass
class _Seated:
    name: str
    member: Member
    chat: Bucket = field(default_factory=lambda: Bucket(*ASIDE_RATE))


class Hosting:
    wake_at = math.inf
    game_id = None
    next_nonce = None

    def __init__(
        self,
        name: str,
        member: Member,
        hello: Hello,
        rules: Rules,
        options: Options,
        *,
        start_at: int | None,
        password: bool,
        events: list[Event],
    ) -> None:
        self._outbox: Outbox = []
        self._seated = {member.key: _Seated(distinct_name(name, ()), member)}
        self._watchers: set[bytes] = set()
        self._hellos = {member.key: hello}
        self._view = LobbyView((), 0, rules, options, (), password=password)
        self._me, self._start_at, self._events = member.key, start_at, events
        self._removed: deque[bytes] = deque(maxlen=256)

    @property
    def seated(self) -> frozenset[bytes]:
        return frozenset(self._seated)

    def view(self, now: float) -> LobbyView:
        names = self._names()
        return replace(
            self._view,
            names=names,
            watchers=len(self._watchers),
            sharing=sharing(names, self._machines()),
            older=tuple(names[peer] for peer in self._older()),
        )

    def to_found(self, now: float) -> tuple[Found, list[bytes]] | None:
        rules, options = self._view.rules, self._view.options
        if self._start_at is None or len(self._seated) < min(self._start_at, rules.players):
            return None
        hellos = [self._hello(key) for key in self._seated]
        version = min(hello.version for hello in hellos)
        agreed = options.bots == "hard" and all(HARD_EDITION in hello.hard_editions for hello in hellos)
        if version > 1:
            self._turn_away_older()
        setup = Setup(rules, options, self._names(), version, HARD_EDITION if agreed else 0)
        return setup.found(tuple(seated.member for seated in self._seated.values())), sorted(self._watchers)

    def consider(self, key: bytes, first: Signed) -> None:
        """A host sits down only at its own game."""

    def link_up(self, key: bytes, address: str | None, now: float) -> None:
        """A link counts for nothing until it knocks."""

    def link_down(self, key: bytes) -> None:
        if key == self._me:
            return
        self._hellos.pop(key, None)
        if key in self._seated or key in self._watchers:
            self._seated.pop(key, None)
            self._watchers.discard(key)
            self._tell_all()

    def receive(self, key: bytes, message: PeerMessage, now: float) -> None:
        match message:
            case Hello() if key != self._me and message.version > 1:
                self._hellos[key] = message
            case Knock():
                self._answer(key, message)
            case Line() if key in self._seated:
                self._say(key, message.text, now)
            case Bye():
                self.link_down(key)

    def intend(self, intent: Intent, now: float) -> None:
        match intent:
            case Start():
                self._start_at = 1
            case Remove():
                for key, seated in list(self._seated.items())[1:]:
                    if seated.name == intent.name:
                        self._removed.append(key)
                        self._outbox.append((key, TurnedAway(Trouble.REMOVED.value)))
                        self.link_down(key)
            case Configure() if intent.rules.players >= len(self._seated):
                self._view = replace(self._view, rules=intent.rules, options=intent.options)
                if not self._suits_older():
                    self._turn_away_older()
                self._tell_all()
            case ShowDoor():
                self._view = replace(self._view, door=intent.door)
                self._tell_all()
            case Say():
                self._say(self._me, intent.text, now)

    def set_addresses(self, addresses: tuple[str, ...]) -> None:
        self._view = replace(self._view, addresses=addresses)
        self._hellos[self._me] = replace(self._hellos[self._me], addresses=addresses[:MAX_ADDRESSES])
        self._tell_all()

    def step(self, now: float) -> None:
        """Nothing in the host's lobby waits on a clock."""

    def leave(self) -> None:
        self._outbox += [(key, Bye()) for key in self._guests()]

    def take_outbox(self) -> Outbox:
        outbox, self._outbox = self._outbox, []
        return outbox

    def _hello(self, key: bytes) -> Hello:
        return self._hellos.get(key, NO_HELLO)

    def _names(self) -> tuple[str, ...]:
        return tuple(seated.name for seated in self._seated.values())

    def _older(self) -> tuple[int, ...]:
        return tuple(peer for peer, key in enumerate(self._seated) if key not in self._hellos)

    def _machines(self) -> tuple[int, ...]:
        return machines_of([self._hello(key).addresses for key in self._seated])

    def _suits_older(self) -> bool:
        return fits_version_1(self._view.rules, self._view.options)

    def _turn_away_older(self) -> None:
        for key in self._guests():
            if key not in self._hellos:
                self._outbox += too_old(key)
                self._seated.pop(key, None)
                self._watchers.discard(key)

    def _answer(self, key: bytes, knock: Knock) -> None:
        full = len(self._watchers) >= MAX_WATCHERS if knock.watch else self._no_seat()
        if key in self._seated or key in self._watchers:
            self._tell(key)
        elif key in self._removed or not _usable(knock.box_key):
            self._outbox.append((key, TurnedAway(Trouble.REMOVED.value)))
        elif full:
            self._outbox.append((key, TurnedAway(Trouble.TABLE_FULL.value)))
        elif key not in self._hellos and not self._suits_older():
            self._outbox += too_old(key)
        else:
            if knock.watch:
                self._watchers.add(key)
            else:
                name = distinct_name(knock.name, self._names())
                self._seated[key] = _Seated(name, Member(key, knock.box_key, knock.pledge))
            self._tell_all()

    def _no_seat(self) -> bool:
        return len(self._seated) >= self._view.rules.players

    def _say(self, speaker: bytes, text: str, now: float) -> None:
        seated = self._seated[speaker]
        if (text := clean(text, MAX_CHAT)) and seated.chat.take(now):
            self._events.append(Said(seated.name, text, speaker == self._me))
            self._outbox += [(key, Line(seated.name, text, key == speaker)) for key in self._guests()]

    def _guests(self) -> list[bytes]:
        return [*list(self._seated)[1:], *sorted(self._watchers)]

    def _tell_all(self) -> None:
        for key in self._guests():
            self._tell(key)

    def _tell(self, key: bytes) -> None:
        view, names = self._view, self._names()
        you = list(self._seated).index(key) if key in self._seated else None
        door = DoorV1(view.door.address, view.door.fingerprint) if view.door else None
        room = view.addresses[:MAX_ADDRESSES], door, len(self._watchers)
        self._outbox.append(
            (
                key,
                LobbyV2(
                    names,
                    you,
                    to_named(view.rules),
                    to_named(view.options),
                    *room,
                    self._older(),
                    self._machines(),
                )
                if key in self._hellos
                else LobbyV1(names, you, RulesV1.of(view.rules), OptionsV1.of(view.options), *room),
            )
        )


def _usable(box_key: bytes) -> bool:
    try:
        check_box_key(box_key)
    except Refused:
        return False
    return True
