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
        self._judged: deque[bytes] = deque(maxlen=256)

    def take(self, signed: Signed) -> None:
        """Raises `Refused` or `Malformed` only for what no member signed, which is the sender's fault."""
        entry_id = Entry.read(signed).id
        if self.chain.index_of(entry_id) is None and entry_id not in self._judged:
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
        self.fresh.append(entry)
        self.unwritten.append(Logged(entry.signed))

    def _take_early(self) -> None:
        chain = self.chain
        while ready := [
            entry for held in self._early.values() for entry in held if chain.index_of(entry.prev) is not None
        ]:
            for entry in ready:
                self._early[entry.author].remove(entry)
                if chain.index_of(entry.id) is None:
                    self._place(entry)

    def _place(self, entry: Entry) -> None:
        chain = self.chain
        before = chain.state_at(entry.prev)
        after = None
        if before is not None:
            self._judged.append(entry.id)
            try:
                after = before.apply(entry)
            except Refused as refusal:
                self._refuse(entry, before, str(refusal))
                return
        if rival := chain.rival(entry):
            self.take_double(Double(*sorted((rival.signed, entry.signed), key=lambda signed: signed.body)))
        elif after is None:
            held = self._early.setdefault(entry.author, deque(maxlen=MAX_EARLY))
            if chain.index_of(entry.prev) is None and entry not in held:
                held.append(entry)
        elif entry.starts_table:
            self.offers[entry.author] = entry, after
        elif all(late.author == after.dropping for late in chain.entries[entry.index :]):
            # It follows the head, or it is a drop and all that stands in its way is the dropped peer's.
            self._adopt(entry, after)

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
