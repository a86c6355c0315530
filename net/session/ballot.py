"""Agrees who carries on from a paused table."""

from typing import Generic

from net.log.entries import Entry
from net.session.game import G
from net.session.intake import Intake
from net.session.ledger import Ledger
from net.session.roster import Roster
from net.session.timeouts import Stall, Timeouts

Offer = tuple[Entry, Ledger[G]]


class Ballot(Generic[G]):
    def __init__(self, intake: Intake[G], roster: Roster, timeouts: Timeouts[G]) -> None:
        self._intake, self._roster, self._timeouts = intake, roster, timeouts
        self.vote: bytes | None = None
        self._voted_at = 0.0

    def cast(self, stall: Stall, now: float) -> None:
        if self.vote is None:
            self.vote, self._voted_at = stall.anchor, now

    def lapse(self, stall: Stall | None) -> None:
        """A vote holds only for the pause in which it was cast."""
        if stall is None or stall.anchor != self.vote:
            self.vote = None

    def voters(self, stall: Stall, now: float) -> tuple[int, ...]:
        return tuple(peer for peer in self.company(stall, now) if self._vote_of(peer) == stall.anchor)

    def company(self, stall: Stall, now: float) -> tuple[int, ...]:
        """The active peers that are here and not to blame, this one included."""
        chain = self._intake.chain
        blamed = self._timeouts.cheats | set(stall.peers)
        return tuple(
            peer
            for peer in (chain.state_at(stall.anchor) or chain.ledger).active
            if peer == self._roster.me or not (peer in blamed or self._timeouts.missing(peer, now))
        )

    def to_propose(self, stall: Stall, now: float) -> tuple[int, ...] | None:
        """The first voter proposes, once all who are here have voted or have had the grace time to."""
        voters = self.voters(stall, now)
        if not voters or voters[0] != self._roster.me:
            return None
        patient = now < self._voted_at + self._intake.chain.ledger.grace
        return None if patient and voters != self.company(stall, now) else voters

    def to_accept(self, stall: Stall, now: float) -> Offer[G] | None:
        """An offer that matches our vote, and leaves out nobody who has voted with us."""
        wanted = {self._roster.me, *self.voters(stall, now)}
        for entry, after in self._offers():
            if entry.prev == self.vote and wanted <= set(after.active):
                return entry, after
        return None

    def to_rejoin(self) -> Offer[G] | None:
        """The largest table that has carried on, or is about to, whatever we have voted."""
        return max(self._offers(), key=lambda offer: len(offer[1].active), default=None)

    def _offers(self) -> list[Offer[G]]:
        chain, cheats = self._intake.chain, self._timeouts.cheats
        return [
            (entry, after)
            for entry, after in self._intake.offers.values()
            if entry.table == chain.ledger.table
            and chain.state_at(entry.prev) is not None
            and after.game_state.decided >= chain.ledger.settled
            and entry.author not in cheats
            and entry.id not in chain.abandoned
        ]

    def _vote_of(self, peer: int) -> bytes | None:
        if peer == self._roster.me:
            return self.vote
        presence = self._roster.latest.get(peer)
        return presence.carry if presence else None
