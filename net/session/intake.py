"""Decides what becomes of an entry from the network: next, early, late, duplicate, refused or doubled."""

from collections import deque
from typing import Generic

from net.crypto.errors import Refused
from net.log.entries import Entry, Signed
from net.log.evidence import Double, Logged, Refusal
from net.log.record import Item
from net.session.chain import Chain, Finding
from net.session.game import G
from net.session.ledger import Ledger

MAX_EARLY = 32
"""Entries held for each author until the one before arrives. Catching up fetches any that fall out."""
MAX_LATE = 64
"""Valid entries kept that lost their place in the log."""
MAX_DOUBLES = 4
"""Double signatures kept for each author. Of refused entries, the first is kept."""


class Intake(Generic[G]):
    def __init__(self, chain: Chain[G]) -> None:
        self.chain = chain
        self.fresh: list[Entry | Finding] = []
        """What has been adopted or proved since the session last looked."""
        self.unwritten: list[Item] = []
        self.offers: dict[int, tuple[Entry, Ledger[G]]] = {}
        """By author: a valid entry that carries on. Whether to follow it is the person's choice."""
        self._early: dict[int, deque[Entry]] = {}
        self._late: dict[bytes, tuple[Entry, Ledger[G]]] = {}
        self._judged: deque[bytes] = deque(maxlen=256)

    def take(self, signed: Signed) -> None:
        """Raises `Refused` or `Malformed` only for what no member signed, which is the sender's fault."""
        entry_id = Entry.read(signed).id
        if not self._known(entry_id) and entry_id not in self._judged:
            self._place(self.chain.authentic(signed))
            self._take_early()

    def take_double(self, double: Double) -> None:
        if all(finding.evidence != double for finding in self.chain.findings):
            self._keep(self.chain.weigh(double))

    def adopt(self, entry: Entry, after: Ledger[G]) -> None:
        self._adopt(entry, after)
        self._take_early()

    def _adopt(self, entry: Entry, after: Ledger[G]) -> None:
        self.chain.adopt(entry, after)
        self._late.pop(entry.id, None)
        self.fresh.append(entry)
        self.unwritten.append(Logged(entry.signed))

    def _known(self, entry_id: bytes) -> bool:
        return self.chain.index_of(entry_id) is not None or entry_id in self._late

    def _take_early(self) -> None:
        while ready := [entry for held in self._early.values() for entry in held if self._known(entry.prev)]:
            for entry in ready:
                self._early[entry.author].remove(entry)
            for entry in ready:
                if not self._known(entry.id):
                    self._place(entry)

    def _place(self, entry: Entry) -> None:
        before = self._late[entry.prev][1] if entry.prev in self._late else self.chain.state_at(entry.prev)
        try:
            after = before and before.apply(entry)
        except Refused as refusal:
            if before and entry.prev not in self._late:
                self._judged.append(entry.id)
                self._refuse(entry, before, str(refusal))
            return
        if rival := self.chain.rival(entry):
            self._judged.append(entry.id)
            self.take_double(Double(*sorted((rival.signed, entry.signed), key=lambda signed: signed.body)))
        elif after is None:
            held = self._early.setdefault(entry.author, deque(maxlen=MAX_EARLY))
            if not self._known(entry.prev) and entry not in held:
                held.append(entry)
        elif entry.starts_table:
            self.offers[entry.author] = entry, after
        else:
            self._follow(entry, after)

    def _follow(self, entry: Entry, after: Ledger[G]) -> None:
        """Adopt a valid entry if nothing stands in its way but the entries of a peer that it drops.

        Those may include a drop, if its writer was lost before anyone agreed to it. The late entries that it
        would have undone then count after all, which is why they are kept."""
        path = [(entry, after)]
        while path[0][0].prev in self._late:
            path.insert(0, self._late[path[0][0].prev])
        first = path[0][0]
        in_the_way = self.chain.entries[first.index :]
        if self.chain.state_at(first.prev) and all(other.author == after.dropping for other in in_the_way):
            for step in path:
                self._adopt(*step)
        else:
            self._late[entry.id] = entry, after
            if len(self._late) > MAX_LATE:
                del self._late[next(iter(self._late))]

    def _refuse(self, entry: Entry, before: Ledger[G], reason: str) -> None:
        run = self.chain.entries[self.chain.before_run(before.length, entry.author) : before.length]
        evidence = Refusal(tuple(step.signed for step in (*run, entry)))
        self._keep(Finding(entry.author, before.length, reason, evidence, entry))

    def _keep(self, finding: Finding) -> None:
        alike = [
            other
            for other in self.chain.findings
            if other.peer == finding.peer and type(other.evidence) is type(finding.evidence)
        ]
        if len(alike) < (MAX_DOUBLES if isinstance(finding.evidence, Double) else 1):
            self.chain.findings.append(finding)
            self.fresh.append(finding)
            self.unwritten.append(finding.evidence)
