"""The wire types of protocol version 1. They are frozen: `Rules` and `Options` may grow, and these never."""

from dataclasses import asdict, dataclass, fields
from typing import Annotated

from net.log.entries import MAX_PEERS
from net.log.wire import Within
from sixes_tui.rules import Rules
from sixes_tui.table.api.views import Options

Name = Annotated[str, Within(0, 24)]
People = Annotated[tuple[Name, ...], Within(1, MAX_PEERS)]


@dataclass(frozen=True)
class RulesV1:
    players: int
    chips: int
    cards: int
    anticlockwise: bool
    sudden_death: bool
    ante: bool
    pay_for_cards: bool
    rounds: int | None
    opener: int
    target: int | None

    def __post_init__(self) -> None:
        self.read()

    @classmethod
    def of(cls, rules: Rules) -> "RulesV1":
        """Leaves out any later rule."""
        return cls(*(getattr(rules, field.name) for field in fields(cls)))

    def read(self) -> Rules:
        return Rules(**asdict(self))


@dataclass(frozen=True)
class OptionsV1:
    grace: int
    turn_clock: int
    hints: bool
    bots: str

    def __post_init__(self) -> None:
        if len(self.read().levels) > 1:
            raise ValueError("version 1 has one level for all the bots")

    @classmethod
    def of(cls, options: Options) -> "OptionsV1":
        """Of several levels, keeps the first."""
        return cls(options.grace, options.turn_clock, options.hints, options.levels[0])

    def read(self) -> Options:
        return Options(**asdict(self))


@dataclass(frozen=True)
class TermsV1:
    rules: RulesV1
    options: OptionsV1
    people: People


def fits_version_1(rules: Rules, options: Options) -> bool:
    """Whether version 1 can say all of this."""
    return (RulesV1.of(rules).read(), OptionsV1.of(options).read()) == (rules, options)
