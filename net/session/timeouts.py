"""Watches the clock: who is missing, whom to time out, and when the table is paused. These are one peer's own
judgements. None of them makes an entry valid or invalid."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic

from net.log.evidence import Double
from net.session.chain import Chain, Finding
from net.session.game import G
from net.session.ledger import Ledger
from net.session.roster import Roster

SLEEP = 8.0
"""A gap of this many seconds between two looks means that this process was suspended."""


class StallCause(Enum):
    TWO_GONE = auto()
    TOO_FEW = auto()
    WITHHELD = auto()
    DOUBLED = auto()
    CHEATED = auto()


@dataclass(frozen=True)
class Stall:
    why: StallCause
    peers: tuple[int, ...]
    anchor: bytes
    """The entry to carry on from."""


@dataclass(frozen=True)
class Judgement(Generic[G]):
    accuse: Ledger[G] | None = None
    """The state whose due peer we time out."""
    hold: bool = False
    """We sign nothing on top of the head."""
    stall: Stall | None = None


class Timeouts(Generic[G]):
    def __init__(self, chain: Chain[G], roster: Roster, now: float) -> None:
        self._chain, self._roster = chain, roster
        self._head = chain.ledger.head
        self.since = self._looked = now
        """When the head last moved."""
        self.named: set[int] = set()
        self._outage = float("-inf")

    @property
    def cheats(self) -> set[int]:
        proved = (finding.peer for finding in self._chain.findings)
        return {*self.named, *self._chain.ledger.game_state.liars, *proved}

    def gone(self, peer: int) -> bool:
        """It has said that it leaves, or has carried on at a table that is not in our log."""
        presence = self._roster.latest.get(peer)
        return presence is not None and (presence.leaving or self._chain.index_of(presence.table) is None)

    def missing(self, peer: int, now: float) -> bool:
        return self.gone(peer) or self._roster.silent(peer, now)

    def wait_until(self, peer: int) -> float:
        """When the table stops waiting for a peer that stays silent."""
        return max(self._roster.heard[peer], self._outage) + self._chain.ledger.grace

    def look(self, now: float) -> Judgement[G]:
        ledger = self._chain.ledger
        if now - self._looked > SLEEP:
            self._roster.wake(now)
            self.since = now
        if ledger.head != self._head:
            self._head, self.since = ledger.head, now
        self._looked = now
        if sum(self._roster.silent(peer, now) for peer in ledger.active) > 1:
            # More likely the network than the peers: the last of them to come back gets the full grace time.
            self._outage = now
        if ledger.due is None:
            return Judgement()
        if doubles := self._unsettled_doubles():
            liars = tuple(sorted({finding.peer for finding in doubles}))
            return Judgement(hold=True, stall=Stall(StallCause.DOUBLED, liars, self._fork(doubles)))
        if (base := self._before_cheat()) and now < self.since + ledger.grace / 2:
            # Only for a while: if the others never saw the evidence, they would soon time us out instead.
            return Judgement(accuse=base, hold=True)
        return self._watch_due(ledger, ledger.due, now)

    def _watch_due(self, ledger: Ledger[G], due: int, now: float) -> Judgement[G]:
        def stall(why: StallCause, *peers: int) -> Stall:
            return Stall(why, tuple(sorted(set(peers))), ledger.head)

        cheats = self.cheats
        lost = [peer for peer in ledger.active if self._lost(peer, now)]
        overdue_at = self._overdue_at(ledger, due)
        if now >= overdue_at:
            lost.append(due)
        elif not any(map(self.gone, lost)):
            return Judgement()
        if len(set(lost)) > 1:
            return Judgement(stall=stall(StallCause.TWO_GONE, *lost))
        if not ledger.can_drop and (due in lost or not ledger.waiting):
            return Judgement(stall=stall(self._why_no_drop(ledger, lost[0], now), *lost))
        if due not in lost:
            return Judgement()
        accuse = self.gone(due) or due in cheats or now >= self._outage + ledger.grace
        if now < max(overdue_at, self.since) + 2 * ledger.grace:
            return Judgement(accuse=ledger if accuse else None)
        mute = [
            peer for peer in ledger.witnesses if peer != self._roster.me and not self._accuses(peer, ledger)
        ]
        return Judgement(ledger if accuse else None, stall=stall(StallCause.WITHHELD, due, *mute))

    def _why_no_drop(self, ledger: Ledger[G], peer: int, now: float) -> StallCause:
        if peer in self.cheats:
            return StallCause.CHEATED
        if ledger.dropping is not None and not self.missing(peer, now):
            return StallCause.WITHHELD
        return StallCause.TWO_GONE if ledger.dropped else StallCause.TOO_FEW

    def _lost(self, peer: int, now: float) -> bool:
        overdue = now >= self._roster.heard[peer] + self._chain.ledger.grace
        return peer != self._roster.me and (self.gone(peer) or overdue)

    def _overdue_at(self, ledger: Ledger[G], due: int) -> float:
        if due == self._roster.me:
            return float("inf")
        if self.gone(due) or due in self.cheats:
            return self.since
        allowed = ledger.grace + (ledger.game_state.patience if ledger.acting else 0)
        # A peer that comes back gets its time again, but flapping cannot hold the table for ever.
        start = min(max(self.since, self._roster.back[due]), self.since + allowed)
        return min(start + allowed, self._roster.heard[due] + ledger.grace)

    def _accuses(self, peer: int, ledger: Ledger[G]) -> bool:
        presence = self._roster.latest.get(peer)
        return presence is not None and presence.timeout is not None and presence.timeout.head == ledger.head

    def _before_cheat(self) -> Ledger[G] | None:
        """If a proved cheat wrote the head, the state from which it can be dropped all the same."""
        ledger = self._chain.ledger
        if ledger.author == self._roster.me or ledger.author not in self.cheats:
            return None
        base = self._chain.state(self._chain.before_run(ledger.length, ledger.author))
        return base if base and base.due == ledger.author and base.can_drop else None

    def _unsettled_doubles(self) -> list[Finding]:
        ledger = self._chain.ledger
        return [
            finding
            for finding in self._chain.findings
            if isinstance(finding.evidence, Double)
            and finding.peer in ledger.active
            and finding.peer != self._roster.me
            and self._place(finding) >= ledger.settled_length
        ]

    def _place(self, double: Finding) -> int:
        """Where the double signature stands in our log; at its end, if we hold neither entry nor a third."""
        ours = self._chain.rival(double.entry) or double.entry
        index = self._chain.index_of(ours.id)
        return self._chain.ledger.length if index is None else index

    def _fork(self, doubles: list[Finding]) -> bytes:
        """The last entry that both sides of the double signatures must share."""
        chain = self._chain
        split = min(max(finding.index - 1, chain.index_of(finding.entry.last) or 0) for finding in doubles)
        return chain.entries[min(max(split, chain.ledger.settled_length - 1), chain.ledger.length - 1)].id
