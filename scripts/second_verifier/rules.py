"""A table's terms, cards and seats ("The game" in protocol.md)."""

from typing import NamedTuple

from .encoding import among, boolean, decode, fields, integer, list_of, optional, require, text

GRACE = integer(1, 86_400)
RULES = fields(
    integer(3, 8),
    integer(1, 999),
    among(40, 48),
    *[boolean] * 4,
    optional(integer(1, 9999)),
    among(5, 6),
    optional(integer(1, 999)),
)
OPTIONS = fields(GRACE, integer(0, 86_400), boolean, among("easy", "normal", "hard"))
CHARTER = fields(RULES, OPTIONS, list_of(text(24), 1, 8))


class Rules(NamedTuple):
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

    @property
    def floor(self) -> int:
        return 1 if self.ante and self.sudden_death else 0

    def after(self, seat: int) -> int:
        return (seat + (-1 if self.anticlockwise else 1)) % self.players

    def seats_from(self, seat: int) -> list[int]:
        seats = [seat]
        while len(seats) < self.players:
            seats.append(self.after(seats[-1]))
        return seats

    def own_seat(self, peer: int) -> int:
        return self.seats_from(0)[peer]

    def runners(self, active: list[int]) -> list[int]:
        runners = [0] * self.players
        others = 0
        for owner, seat in enumerate(self.seats_from(0)):
            if owner in active:
                runners[seat] = owner
            else:
                runners[seat] = active[others % len(active)]
                others += 1
        return runners

    def playable(self, played: set[int]) -> list[int]:
        """In ascending order."""
        middle = self.opener - 1
        if not played:
            return [middle]

        def fits(card: int) -> bool:
            place = card % (self.cards // 4)
            return place == middle or (card + 1 if place < middle else card - 1) in played

        return [card for card in range(self.cards) if card not in played and fits(card)]


def read_terms(terms: bytes, members: int, grace: int) -> Rules:
    values, options, people = decode(terms, CHARTER, "the charter")
    rules = Rules(*values)
    require(len(people) == members, "there is not one name for each member")
    require(members <= rules.players, "there are more members than seats")
    require(options[0] == grace, "the two grace periods differ")
    if rules.target:
        about_chips = rules.chips != 10 or rules.sudden_death or rules.ante or rules.pay_for_cards
        require(not about_chips, "a game for points has a rule about chips")
    require(rules.chips > rules.floor, "an ante with sudden death needs more than one chip")
    return rules
