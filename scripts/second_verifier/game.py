"""Rounds, chips, drops and carrying on ("The game" in protocol.md)."""

from .bots import Turn, first_stray
from .deal import COMMIT, CUT, DENIAL, SHOW, SHUFFLE, UNLOCK, Deal
from .encoding import BIN32, Invalid, decode, either, integer, require, tagged
from .group import L
from .rules import Terms

MOVE = either(
    tagged("commit", COMMIT),
    tagged("shuffle", SHUFFLE),
    tagged("complain", integer(0, 7)),
    tagged("answer", BIN32),
    tagged("cut", CUT),
    tagged("unlock", UNLOCK),
    tagged("pass", DENIAL),
    tagged("play", integer(0, 47), SHOW),
    tagged("reveal", BIN32),
)
AFTER = {"commit": "shuffle", "shuffle": "cut", "cut": "unlock", "unlock": "lead"}
WINNER_POINTS = 5
ABSENCE_FINE = 3


class Game:
    """`stage` is one of the protocol's, or "between", "over", or "cleared" after an answer."""

    # These belong to a round, and are first set when one opens.
    deal: Deal
    attempt: int
    seat: int
    complainer: int
    leader: int
    paid: list[int]
    held: list[int]
    played: set[int]
    shares: dict[int, int]
    turns: list[Turn]
    signed_turns: dict[int, int]
    """By seat whose key was rebuilt: how many turns there had been by then."""

    def __init__(self, terms: Terms, box_keys: list[bytes]) -> None:
        self.terms, self.box_keys = terms, box_keys
        self.rules = rules = terms.rules
        self.seats = range(rules.players)
        self.stage = "between"
        self.rounds_ended = 0
        self.dealer = 0
        self.pot = 0
        self.chips = [0 if rules.target else rules.chips for _ in self.seats]
        self.last_round = False
        self.audits: list[bool] = []
        self.wins = [0 for _ in self.seats]
        self.walkouts = [0 for _ in self.seats]
        self.steered: list[int] = []
        """For each round in turn, the peers whose bots strayed."""

    @property
    def in_round(self) -> bool:
        return self.stage not in ("between", "over")

    @property
    def round(self) -> int:
        return self.rounds_ended + 1

    def writer(self) -> int:
        return self.complainer if self.stage == "cleared" else self.deal.runners[self.seat]

    def winners(self) -> list[int]:
        wins = self.wins if self.rules.first_to else [0 for _ in self.seats]
        scores = [(-self.walkouts[seat], wins[seat], self.chips[seat]) for seat in self.seats]
        return [seat for seat in self.seats if self.stage == "over" and scores[seat] == max(scores)]

    def open(self, table: bytes, active: list[int]) -> None:
        self.paid = [0 for _ in self.seats]
        for seat in self.seats:
            if self.rules.ante and self.chips[seat] > self.rules.floor:
                self._pay(seat, 1)
        self._begin_deal(table, active, attempt=0)

    def _begin_deal(self, table: bytes, active: list[int], attempt: int) -> None:
        rules = self.rules
        order = rules.seats_from(self.dealer)
        owners = (rules.seats_from(rules.after(self.dealer)) * rules.cards)[: rules.cards]
        self.deal = Deal(table, self.round, attempt, order, owners, rules.runners(active), self.box_keys)
        self.attempt, self.stage, self.seat = attempt, "commit", self.dealer
        self.held = [owners.count(seat) for seat in self.seats]
        self.played, self.shares, self.turns, self.signed_turns = set(), {}, [], {}

    def act(self, data: bytes) -> None:
        move = decode(data, MOVE, "the move")
        deal, seat = self.deal, self.seat
        match self.stage, move:
            case "commit", ["commit", message]:
                deal.commit(seat, message)
                self._next_to_deal()
            case "shuffle", ["shuffle", message]:
                deal.shuffle(seat, message)
                self._next_to_deal()
            case "shuffle", ["complain", accused]:
                holds = accused in self.seats and self.writer() in deal.holders(accused)
                require(holds, "the complainer holds no share of that seat")
                self.complainer = self.writer()
                self.stage, self.seat = "answer", accused
            case "answer", ["answer", seed]:
                deal.clear(seat, seed)
                self.stage = "cleared"
            case "cut", ["cut", message]:
                deal.cut(seat, message)
                self._next_to_deal()
            case "unlock", ["unlock", message]:
                deal.unlock(seat, message)
                self._next_to_deal()
            case "lead" | "play", ["play", card, message]:
                require(card in self.rules.playable(self.played), "the card is not playable")
                deal.show(seat, card, message)
                self._play(card)
            case "lead" | "play", ["pass", message]:
                deal.deny(seat, self.rules.playable(self.played), message)
                self._pass()
            case "reveal", ["reveal", seed]:
                deal.reveal(seat, seed)
            case _:
                raise Invalid(f"no {move[0]} is allowed now")
        self._move_known_seats()

    def _next_to_deal(self) -> None:
        self.seat = self.rules.after(self.seat)
        if self.seat == self.dealer:
            self.stage = AFTER[self.stage]
            if self.stage == "lead":
                self.seat = self.rules.after(self.dealer)

    def _pay(self, seat: int, most: int) -> None:
        amount = min(most, self.chips[seat])
        self.chips[seat] -= amount
        self.paid[seat] += amount
        self.pot += amount

    def _play(self, card: int) -> None:
        seat = self.seat
        if self.stage == "lead":
            self.stage, self.leader = "play", seat
        self.played.add(card)
        self.turns.append((seat, card))
        self.held[seat] -= 1
        if not self.held[seat]:
            self._win(seat)
        self.seat = self.rules.after(seat)

    def _pass(self) -> None:
        seat = self.seat
        if self.stage == "play":
            self.turns.append((seat, None))
        if self.stage == "play" and not self.rules.target:
            if self.rules.sudden_death and self.chips[seat] == 1:
                self.stage, self.last_round = "reveal", True
            self._pay(seat, 1)
        self.seat = self.rules.after(seat)

    def _win(self, winner: int) -> None:
        rules, chips = self.rules, self.chips
        if rules.target:
            for seat in self.seats:
                chips[seat] -= self.held[seat]
            chips[winner] += WINNER_POINTS + sum(self.held)
            self.last_round = max(chips) >= rules.target
        else:
            if rules.pay_for_cards:
                for seat in self.seats:
                    self._pay(seat, self.held[seat])
            chips[winner] += self.pot
            self.pot = 0
            self.last_round = min(chips) <= rules.floor
        self.wins[winner] += 1
        if rules.first_to:
            self.last_round = self.wins[winner] == rules.first_to
        self.last_round |= self.round == rules.rounds
        self.stage = "reveal"

    def _move_known_seats(self) -> None:
        """Go on until a seat whose key is unknown has to move, or the round ends."""
        deal = self.deal
        while self.in_round and self.seat in deal.keys:
            if self.stage == "unlock":
                deal.unlock_from_key(self.seat)
                self._next_to_deal()
            elif self.stage != "reveal":
                cards = [card for card in self.rules.playable(self.played) if deal.holds(self.seat, card)]
                if cards:
                    self._play(cards[0])
                else:
                    self._pass()
            elif len(deal.keys) < len(self.seats):
                self.seat = self.rules.after(self.seat)
            else:
                self._end_round()

    def _end_round(self) -> None:
        if len(self.deal.seeds) == len(self.seats):
            self.audits.append(self.deal.audit())
        self._check_bots()
        self.rounds_ended += 1
        self.dealer = self.leader
        self.stage = "over" if self.last_round else "between"

    def _check_bots(self) -> None:
        deal, steered = self.deal, []
        for seat, key in sorted(deal.keys.items()):
            runner = deal.runners[seat]
            if self.rules.own_seat(runner) != seat and runner not in steered:
                dealt = {card for card in range(self.rules.cards) if deal.holds(seat, card)}
                turns = self.turns[: self.signed_turns.get(seat)]
                if first_stray(self.terms, turns, seat, key, dealt) is not None:
                    steered.append(runner)
        self.steered += steered

    def acknowledge(self, author: int, dropping: int, shares: list[bytes]) -> None:
        opened = self.in_round and self.deal.unlocked
        seats = [seat for seat in self.seats if opened and self.deal.runners[seat] == dropping]
        require(len(shares) == len(seats), "the ack has the wrong number of shares")
        for seat, share in zip(seats, shares, strict=True):
            self.shares[seat] = (self.shares.get(seat, 0) + self.deal.good_share(seat, author, share)) % L

    def drop(self, table: bytes, active: list[int]) -> None:
        """The last acknowledgement has come."""
        if not self.in_round:
            return
        if self.deal.unlocked:
            self.deal.keys.update(self.shares)
            self.signed_turns = dict.fromkeys(self.shares, len(self.turns))
            self._move_known_seats()
        else:
            self._begin_deal(table, active, self.attempt + 1)

    def carry_on(self, stay: list[int]) -> None:
        if self.stage == "reveal":
            self._end_round()
        elif self.in_round:
            for owner, seat in enumerate(self.rules.seats_from(0)):
                if owner in stay or owner not in self.deal.runners:
                    self.chips[seat] += self.paid[seat]
                    self.pot -= self.paid[seat]
                    continue
                self.walkouts[seat] += self.terms.version > 1 and bool(self.deal.unlocked)
                if self.rules.target:
                    self.chips[seat] -= ABSENCE_FINE
                else:
                    self._pay(seat, ABSENCE_FINE)
            self.stage = "between"
