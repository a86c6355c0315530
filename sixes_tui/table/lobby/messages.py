"""What the host and its guests say before there is a log. Only the link vouches for these."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from net.log.entries import MAX_PEERS, PeerNumber
from net.log.wire import Bytes32, Count, Within
from net.session.messages import Addresses, Message
from sixes_tui.table.state.version1 import Name, OptionsV1, People, RulesV1
from sixes_tui.table.state.version2 import Named

Peers = Annotated[tuple[PeerNumber, ...], Within(0, MAX_PEERS)]


@dataclass(frozen=True)
class Hello:
    """Goes before each knock, in every version but the first, which ignores it."""

    TAG: ClassVar = "hello"
    version: Count
    """The newest that the guest speaks."""
    hard_editions: Annotated[tuple[Count, ...], Within(0, 64)]
    addresses: Addresses


@dataclass(frozen=True)
class Knock:
    """Asks for a seat, or to watch. Sent again at each beat until the game begins."""

    TAG: ClassVar = "knock"
    name: Name
    box_key: Bytes32
    pledge: Bytes32
    watch: bool


@dataclass(frozen=True)
class DoorV1:
    address: str
    fingerprint: str


@dataclass(frozen=True)
class LobbyV1:
    TAG: ClassVar = "lobby"
    names: People
    you: PeerNumber | None
    rules: RulesV1
    options: OptionsV1
    addresses: Addresses
    door: DoorV1 | None
    watchers: Count


@dataclass(frozen=True)
class LobbyV2:
    """For a guest that has said hello."""

    TAG: ClassVar = "lobby 2"
    names: People
    you: PeerNumber | None
    rules: Named
    options: Named
    addresses: Addresses
    door: DoorV1 | None
    watchers: Count
    older: Peers
    """Who speaks only version 1."""
    machines: Peers
    """For each name, the first of the people who play on the same machine."""


@dataclass(frozen=True)
class TurnedAway:
    """`reason` is "table full", "under way" or "removed". With "under way", `game` says which game."""

    TAG: ClassVar = "away"
    reason: Annotated[str, Within(1, 32)]
    game: Bytes32 | None = None


@dataclass(frozen=True)
class Line:
    """Chat. The host fills in the name, and passes it on."""

    TAG: ClassVar = "line"
    name: Name
    text: Annotated[str, Within(1, 200)]
    yours: bool = False


@dataclass(frozen=True)
class Bye:
    TAG: ClassVar = "bye"


LobbyMessage = Hello | Knock | LobbyV1 | LobbyV2 | TurnedAway | Line | Bye
PeerMessage = Message | LobbyMessage
Outbox = list[tuple[bytes, PeerMessage]]
"""Each message behind the key of the link that it goes to."""

NO_HELLO = Hello(1, (), ())
"""What the lack of a hello says."""

_TOO_OLD = (
    "This table needs a newer Sixes than yours. Update it, and join again. / "
    "Esta mesa necesita un Sixes más reciente. Actualízalo y vuelve a entrar."
)


def too_old(key: bytes) -> Outbox:
    """Version 1 shows any new reason as “removed”, so chat says why first. Its language is not known."""
    return [(key, Line("Sixes", _TOO_OLD)), (key, TurnedAway("needs newer"))]
