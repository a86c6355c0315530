"""What the host and its guests say before there is a log. Only the link vouches for these."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from net.log.entries import MAX_PEERS, PeerNumber
from net.log.wire import Bytes32, Count, Within
from net.session.messages import Addresses
from sixes_tui.rules import Rules
from sixes_tui.table.api.text import MAX_CHAT
from sixes_tui.table.api.views import Door, Options
from sixes_tui.table.state.setup import Name


@dataclass(frozen=True)
class Knock:
    """Asks for a seat, or to watch. Sent again at each beat until the game begins."""

    TAG: ClassVar = "knock"
    name: Name
    box_key: Bytes32
    pledge: Bytes32
    watch: bool


@dataclass(frozen=True)
class Lobby:
    TAG: ClassVar = "lobby"
    names: Annotated[tuple[Name, ...], Within(1, MAX_PEERS)]
    you: PeerNumber | None
    rules: Rules
    options: Options
    addresses: Addresses
    door: Door | None
    watchers: Count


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
    text: Annotated[str, Within(1, MAX_CHAT)]
    yours: bool = False


@dataclass(frozen=True)
class Bye:
    TAG: ClassVar = "bye"


LobbyMessage = Knock | Lobby | TurnedAway | Line | Bye
