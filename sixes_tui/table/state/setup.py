"""What the first entry fixes about a game of Sixes: the rules, the options and who sits where."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from net.crypto.errors import Refused
from net.deck.escrow import check_box_key
from net.log.entries import MAX_PEERS
from net.log.wire import Malformed, Schema, Within, encode
from net.session.contents import Found, Member
from sixes_tui.rules import Rules
from sixes_tui.table.api.text import MAX_NAME, distinct_name
from sixes_tui.table.api.views import Options

Name = Annotated[str, Within(0, MAX_NAME)]


@dataclass(frozen=True)
class Setup:
    rules: Rules
    options: Options
    people: Annotated[tuple[Name, ...], Within(1, MAX_PEERS)]
    """By peer."""

    @classmethod
    def read(cls, found: Found) -> "Setup":
        try:
            setup = _SETUP.decode(found.terms)
        except Malformed as error:
            raise Refused(f"the table's terms are malformed: {error}") from error
        if not len(found.members) == len(setup.people) <= setup.rules.players:
            raise Refused("the peers, their names and the seats do not match")
        if setup.options.grace != found.grace:
            raise Refused("the table has two different grace times")
        for member in found.members:
            check_box_key(member.box_key)
        return setup

    def found(self, members: tuple[Member, ...]) -> Found:
        return Found(members, self.options.grace, encode(self))

    @cached_property
    def _seats(self) -> tuple[int, ...]:
        """People sit in playing order from seat 0, so the pen and the turn go round the same way."""
        return self.rules.seats_from(0)

    def seat_of(self, peer: int) -> int:
        return self._seats[peer]

    def owner_of(self, seat: int) -> int | None:
        peer = self._seats.index(seat)
        return peer if peer < len(self.people) else None

    @cached_property
    def names(self) -> tuple[str, ...]:
        """By seat, safe to show and all different, whatever the host wrote."""
        bots = range(1, self.rules.players - len(self.people) + 1)
        names: list[str] = []
        for wanted in (*self.people, *(f"Bot {number}" for number in bots)):
            names.append(distinct_name(wanted, names))
        return tuple(name for _, name in sorted(zip(self._seats, names, strict=True)))

    def runners(self, active: tuple[int, ...]) -> tuple[int, ...]:
        """By seat, the peer that holds its hand. Bots go round the active peers, so nobody picks them."""
        runners = [0] * self.rules.players
        bots = 0
        for peer, seat in enumerate(self._seats):
            runners[seat] = peer if peer in active else active[bots % len(active)]
            bots += peer not in active
        return tuple(runners)


_SETUP: Schema[Setup] = Schema(Setup)
