"""What a person can ask of a table. An intent that does not apply at the moment is ignored."""

from dataclasses import dataclass

from sixes_tui.rules import Card, Rules
from sixes_tui.table.api.views import Door, Options


@dataclass(frozen=True)
class Play:
    card: Card


@dataclass(frozen=True)
class Ready:
    """You have read the round's result. Until then your seats hold the next round: for ever in a solo game,
    for a few seconds among people, and not at all at a pace of 0."""


@dataclass(frozen=True)
class AskHint:
    pass


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class SetPace:
    seconds: float


@dataclass(frozen=True)
class CarryOn:
    pass


@dataclass(frozen=True)
class Rejoin:
    pass


@dataclass(frozen=True)
class Rematch:
    """Starts once everyone still here has asked."""


@dataclass(frozen=True)
class Start:
    """For the host, like the three below."""


@dataclass(frozen=True)
class Remove:
    name: str


@dataclass(frozen=True)
class Configure:
    """Ignored if it leaves fewer seats than there are people."""

    rules: Rules
    options: Options


@dataclass(frozen=True)
class ShowDoor:
    door: Door


Intent = (
    Play
    | Ready
    | AskHint
    | Say
    | SetPace
    | CarryOn
    | Rejoin
    | Rematch
    | Start
    | Remove
    | Configure
    | ShowDoor
)
