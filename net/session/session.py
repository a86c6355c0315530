"""One peer's part in a game: it writes every entry that the session itself calls for, and says when the
game may move. Messages and the time go in; messages and items for the journal come out."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Generic

from net.crypto.identity import Identity
from net.log.entries import Entry
from net.log.record import Item
from net.session.ballot import Ballot
from net.session.chain import Chain
from net.session.contents import Accept, Ack, Act, Carry, Content, Drop, Nod, Open, Return
from net.session.game import G, Phase
from net.session.gossip import Gossip
from net.session.intake import Intake
from net.session.ledger import Ledger
from net.session.messages import Aside, Message, Presence, Timeout
from net.session.roster import Roster
from net.session.timeouts import Judgement, Stall, Timeouts

LONGEST_LINGER, WATCHER_LINGER = 30.0, 5.0
"""Seconds that a finished peer stays for a peer, or a watcher, that may still lack the last entries."""


class Session(Generic[G]):
    """The caller must journal what `take_unwritten` gives before it sends what `take_outbox` gives."""

    def __init__(
        self,
        chain: Chain[G],
        identity: Identity,
        *,
        nonce: bytes,
        openings: int,
        addresses: tuple[str, ...],
        shares: Callable[[G, int], tuple[bytes, ...]],
        now: float,
    ) -> None:
        """`openings` must grow with each restart. `shares` gives our part of a dropped peer's keys."""
        keys = [member.key for member in chain.ledger.members]
        self.me = keys.index(identity.key) if identity.key in keys else None
        self.chain = chain
        self._roster = Roster(len(keys), self.me, chain.ledger.grace, now)
        self._intake = Intake(chain)
        self._gossip = Gossip(self._intake, self._roster, identity, openings)
        self._timeouts = Timeouts(chain, self._roster, now)
        self._ballot = Ballot(self._intake, self._roster, self._timeouts)
        self._judgement: Judgement[G] = Judgement()
        self._signed = False
        self.again: bytes | None = None
        self.next_beat = now
        self.addresses = addresses
        self._identity, self._nonce, self._shares = identity, nonce, shares
        self._published: Presence | None = None
        self._timed_out: deque[bytes] = deque(maxlen=8)

    @property
    def since(self) -> float:
        """When the head last moved."""
        return self._timeouts.since

    @property
    def stall(self) -> Stall | None:
        """Why the table is paused, if it is."""
        return self._judgement.stall

    @property
    def cheats(self) -> set[int]:
        return self._timeouts.cheats

    @property
    def unsigned_faults(self) -> Mapping[int, str]:
        """By peer: something that it sent and no honest one would. Only this peer can be sure."""
        return self._gossip.unsigned_faults

    @property
    def addresses_heard(self) -> dict[int, tuple[str, ...]]:
        return {peer: presence.addresses for peer, presence in self._roster.latest.items()}

    @property
    def pledges(self) -> dict[int, bytes]:
        """Those for another game, by peer that has not left, this one included."""
        latest = self._roster.latest.items()
        pledges = {
            peer: presence.again for peer, presence in latest if presence.again and not presence.leaving
        }
        return pledges | {self.me: self.again} if self.me is not None and self.again else pledges

    @property
    def other_table(self) -> tuple[int, ...] | None:
        """Who sits at the table that `rejoin` would go to."""
        offer = self._ballot.to_rejoin()
        return offer[1].active if offer else None

    def missing(self, peer: int, now: float) -> bool:
        return self._timeouts.missing(peer, now)

    def has_left(self, peer: int) -> bool:
        """It has said goodbye."""
        return self._roster.leaving(peer)

    def wait_until(self, peer: int) -> float | None:
        """When the table stops waiting for a silent peer. None if there is no point in waiting."""
        return None if self._timeouts.gone(peer) else self._timeouts.wait_until(peer)

    def company(self, now: float) -> tuple[int, ...]:
        """In a pause, who could carry on together."""
        return self._ballot.company(self.stall, now) if self.stall else ()

    def voters(self, now: float) -> tuple[int, ...]:
        """In a pause, who has chosen to carry on."""
        return self._ballot.voters(self.stall, now) if self.stall else ()

    def link_up(self, key: bytes) -> None:
        self._gossip.link_up(key)

    def link_down(self, key: bytes) -> None:
        self._gossip.link_down(key)

    def receive(self, key: bytes, message: Message, now: float) -> None:
        self._gossip.receive(key, message, now)

    def admit_watcher(self, key: bytes) -> bool:
        """Says whether there was room."""
        return self._gossip.admit(key)

    def send_first_entry(self, key: bytes) -> None:
        self._gossip.introduce(key)

    def send_aside(self, data: bytes) -> None:
        self._gossip.publish(Aside(data))

    def name_cheat(self, peer: int) -> None:
        """The game has shown, from valid entries, that this peer cheats. It is put out like any other."""
        self._timeouts.named.add(peer)

    def take_asides(self) -> list[tuple[int, bytes]]:
        asides, self._gossip.asides = self._gossip.asides, []
        return asides

    def take_outbox(self) -> list[tuple[bytes, Message]]:
        outbox, self._gossip.outbox = self._gossip.outbox, []
        return outbox

    def take_unwritten(self) -> tuple[list[Item], bool]:
        """What the journal lacks, and whether it must be on disk before anything is sent."""
        unwritten = self._intake.unwritten, self._signed
        self._intake.unwritten, self._signed = [], False
        return unwritten

    @property
    def my_turn(self) -> bool:
        """The game may `act` now."""
        ledger = self.chain.ledger
        return ledger.acting and ledger.due == self.me and not self._judgement.hold and self._spent is None

    @property
    def _spent(self) -> Entry | None:
        """Our own entry for the place that we would sign next, if the log has come back to a branch that we
        left. To sign anything else there would be to sign twice."""
        return None if self.me is None else self.chain.undone(self.me)

    @property
    def firm_length(self) -> int:
        """How much of the log no drop can roll back. A drop needs our time-out, so we always know."""
        ledger = self.chain.ledger
        if not self._timed_out or (ledger.follower == self.me and not self._judgement.hold):
            return ledger.length
        start = self.chain.before_run(ledger.length, ledger.author)
        for entry in self.chain.entries[start:]:
            after = self.chain.state_at(entry.id)
            if (
                entry.prev in self._timed_out
                and after
                and after.dropping is None
                and after.table == entry.table
            ):
                return entry.index
        return ledger.length

    def parted(self, now: float) -> bool:
        """The game is over, and nobody who is still around needs anything more from us."""
        ledger = self.chain.ledger
        if ledger.due is not None:
            return False
        waited = now - self._timeouts.since
        if self.me is None or waited >= min(ledger.grace, LONGEST_LINGER):
            return True
        for peer in set(range(len(ledger.members))) - {self.me}:
            presence = self._roster.latest.get(peer)
            excused = self._timeouts.gone(peer) or (
                peer not in ledger.active and self._roster.silent(peer, now)
            )
            if not excused and (presence is None or presence.finished != ledger.head):
                return False
        watchers = [link for link in self._gossip.links.values() if link.peer is None]
        return waited >= WATCHER_LINGER or all(link.head == ledger.head for link in watchers)

    def tick(self, now: float) -> None:
        """Call after any input, and by `next_beat`."""
        self._look(now)
        while self._do_duty(now):
            self._look(now)
        beat = now >= self.next_beat
        if beat:
            self.next_beat = now + self._roster.beat
            self._gossip.beat()
            for finding in self.chain.findings:
                if (
                    finding.peer in self.chain.ledger.active
                    and now > self._timeouts.since + self._roster.beat
                ):
                    self._gossip.show(finding)
        if self.me is not None:
            presence = self._presence(self.me)
            if beat or presence != self._published:
                self._published = presence
                self._gossip.publish(presence)

    def act(self, move: bytes, now: float) -> None:
        assert self.my_turn
        self._write(self.chain.ledger, Act(move))
        self.tick(now)

    def carry_on(self, now: float) -> None:
        if self._judgement.stall and self.me in self.chain.ledger.active:
            self._ballot.cast(self._judgement.stall, now)

    def rejoin(self) -> None:
        if self._judgement.stall and (offer := self._ballot.to_rejoin()):
            self._intake.adopt(*offer)
            self.next_beat = 0.0

    def leave(self) -> None:
        if self.me is not None:
            self._gossip.publish(replace(self._presence(self.me), leaving=True))

    def _look(self, now: float) -> None:
        self._gossip.spread()
        self._judgement = self._timeouts.look(now)
        self._ballot.lapse(self._judgement.stall)

    def _do_duty(self, now: float) -> bool:
        """Write or follow one entry that needs nobody's choice. Says whether there was one."""
        ledger, judgement = self.chain.ledger, self._judgement
        if judgement.stall and self._settle_stall(judgement.stall, now):
            return True
        if self.me not in ledger.active:
            return False
        if spent := self._spent:
            fits = spent.prev == ledger.head
            if fits:
                self._intake.adopt(spent, ledger.apply(spent))
            return fits
        if (
            judgement.accuse
            and judgement.accuse.decider == self.me
            and (drop := self._drop(judgement.accuse))
        ):
            self._write(judgement.accuse, drop)
            return True
        if ledger.due != self.me or ledger.acting or judgement.hold:
            return False
        self._write(ledger, self._routine(ledger))
        return True

    def _routine(self, ledger: Ledger[G]) -> Content:
        if ledger.dropping is not None:
            return Ack(self._shares(ledger.game_state, ledger.dropping))
        if ledger.waiting:
            return Accept(self._nonce)
        if ledger.game_state.phase is Phase.ROUND:
            return Nod()
        unwelcome = self._timeouts.cheats | set(ledger.active)
        return Open(
            tuple(
                Return(peer, presence.request)
                for peer, presence in sorted(self._roster.latest.items())
                if peer not in unwelcome
                and presence.request
                and not self._timeouts.missing(peer, self._timeouts.since)
                and ledger.is_request(peer, presence.request)
            )
        )

    def _drop(self, state: Ledger[G]) -> Drop | None:
        timeouts = []
        for witness in state.witnesses:
            presence = self._roster.latest.get(witness)
            timeout = self._timeout(state) if witness == self.me else presence.timeout if presence else None
            if timeout is None or not state.is_timeout(witness, timeout.signature):
                return None
            timeouts.append(timeout.signature)
        return Drop(tuple(timeouts))

    def _settle_stall(self, stall: Stall, now: float) -> bool:
        playing = self.me in self.chain.ledger.active
        if offer := self._ballot.to_accept(stall, now) if playing else self._ballot.to_rejoin():
            self._intake.adopt(*offer)
            self.next_beat = now
            return True
        anchor = self.chain.state_at(stall.anchor)
        if anchor and (stay := self._ballot.to_propose(stall, now)):
            self._write(anchor, Carry(stay))
            return True
        return False

    def _write(self, before: Ledger[G], content: Content) -> None:
        assert self.me is not None
        entry = Entry.sign(self._identity, before.next_body(self.me, content))
        self._intake.adopt(entry, before.apply(entry, own=True))
        self._signed = True

    def _timeout(self, state: Ledger[G]) -> Timeout:
        if state.head not in self._timed_out:
            self._timed_out.append(state.head)
        return Timeout(state.head, self._identity.sign("timeout", state.head))

    def _presence(self, me: int) -> Presence:
        ledger, accuse = self.chain.ledger, self._judgement.accuse
        playing = me in ledger.active
        return Presence(
            table=ledger.table,
            addresses=self.addresses,
            links=self._gossip.linked,
            timeout=self._timeout(accuse) if accuse and playing else None,
            request=None if playing else self._identity.sign("return", ledger.last[me]),
            carry=self._ballot.vote,
            finished=ledger.head if ledger.due is None else None,
            again=self.again,
        )
