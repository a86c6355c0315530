"""The host's side of the lobby: who is seated, until it writes the first entry."""

from collections import deque
from dataclasses import dataclass, field, replace

from net.crypto.errors import Refused
from net.deck.escrow import check_box_key
from net.session.bucket import Bucket
from net.session.contents import Found, Member
from net.session.gossip import ASIDE_RATE, MAX_WATCHERS
from net.session.messages import MAX_ADDRESSES
from sixes_tui.rules import Rules
from sixes_tui.table.api.events import Event, Said
from sixes_tui.table.api.failures import Trouble
from sixes_tui.table.api.intents import Configure, Intent, Remove, Say, ShowDoor, Start
from sixes_tui.table.api.text import MAX_CHAT, clean, distinct_name
from sixes_tui.table.api.views import LobbyView, Options
from sixes_tui.table.lobby.messages import Bye, Knock, Line, Lobby, LobbyMessage, TurnedAway
from sixes_tui.table.state.setup import Setup


@dataclass
class _Seated:
    name: str
    member: Member
    chat: Bucket = field(default_factory=lambda: Bucket(*ASIDE_RATE))


class Hosting:
    def __init__(
        self,
        name: str,
        member: Member,
        rules: Rules,
        options: Options,
        *,
        start_at: int | None,
        addresses: tuple[str, ...],
        password: bool,
        events: list[Event],
    ) -> None:
        self.outbox: list[tuple[bytes, LobbyMessage]] = []
        self.seated = {member.key: _Seated(distinct_name(name, ()), member)}
        self.watchers: set[bytes] = set()
        self._view = LobbyView((), 0, rules, options, addresses, password=password)
        self._me, self._start_at, self._events = member.key, start_at, events
        self._removed: deque[bytes] = deque(maxlen=256)

    def view(self) -> LobbyView:
        names = tuple(seated.name for seated in self.seated.values())
        return replace(self._view, names=names, watchers=len(self.watchers))

    def found(self) -> Found | None:
        """The first entry's content, once it is time to start."""
        view = self.view()
        if self._start_at is None or len(view.names) < min(self._start_at, view.rules.players):
            return None
        members = tuple(seated.member for seated in self.seated.values())
        return Setup(view.rules, view.options, view.names).found(members)

    def receive(self, key: bytes, message: LobbyMessage, now: float) -> None:
        match message:
            case Knock():
                self._answer(key, message)
            case Line() if key in self.seated:
                self._say(key, message.text, now)
            case Bye():
                self.link_down(key)

    def link_down(self, key: bytes) -> None:
        if key != self._me and (key in self.seated or key in self.watchers):
            self.seated.pop(key, None)
            self.watchers.discard(key)
            self._tell_all()

    def intend(self, intent: Intent, now: float) -> None:
        match intent:
            case Start():
                self._start_at = 1
            case Remove():
                for key, seated in list(self.seated.items())[1:]:
                    if seated.name == intent.name:
                        self._removed.append(key)
                        self.outbox.append((key, TurnedAway(Trouble.REMOVED.value)))
                        self.link_down(key)
            case Configure() if intent.rules.players >= len(self.seated):
                self._view = replace(self._view, rules=intent.rules, options=intent.options)
                self._tell_all()
            case ShowDoor():
                self._view = replace(self._view, door=intent.door)
                self._tell_all()
            case Say():
                self._say(self._me, intent.text, now)

    def leave(self) -> None:
        self.outbox += [(key, Bye()) for key in self._guests()]

    def _answer(self, key: bytes, knock: Knock) -> None:
        full = len(self.watchers) >= MAX_WATCHERS if knock.watch else self._no_seat()
        if key in self.seated or key in self.watchers:
            self._tell(key)
        elif key in self._removed or not _usable(knock.box_key):
            self.outbox.append((key, TurnedAway(Trouble.REMOVED.value)))
        elif full:
            self.outbox.append((key, TurnedAway(Trouble.TABLE_FULL.value)))
        else:
            if knock.watch:
                self.watchers.add(key)
            else:
                name = distinct_name(knock.name, self.view().names)
                self.seated[key] = _Seated(name, Member(key, knock.box_key, knock.pledge))
            self._tell_all()

    def _no_seat(self) -> bool:
        return len(self.seated) >= self._view.rules.players

    def _say(self, speaker: bytes, text: str, now: float) -> None:
        seated = self.seated[speaker]
        if (text := clean(text, MAX_CHAT)) and seated.chat.take(now):
            self._events.append(Said(seated.name, text, speaker == self._me))
            self.outbox += [(key, Line(seated.name, text, key == speaker)) for key in self._guests()]

    def _guests(self) -> list[bytes]:
        return [*list(self.seated)[1:], *sorted(self.watchers)]

    def _tell_all(self) -> None:
        for key in self._guests():
            self._tell(key)

    def _tell(self, key: bytes) -> None:
        view = self.view()
        you = list(self.seated).index(key) if key in self.seated else None
        addresses = view.addresses[:MAX_ADDRESSES]
        self.outbox.append(
            (key, Lobby(view.names, you, view.rules, view.options, addresses, view.door, view.watchers))
        )


def _usable(box_key: bytes) -> bool:
    try:
        check_box_key(box_key)
    except Refused:
        return False
    return True
