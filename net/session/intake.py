"""Decides what becomes of an entry from the network: next, early, late, duplicate, refused or doubled."""

from collections import deque
from typing import Generic

from net.crypto.errors import Refused
from net.log.entries import Entry, Signed
from net.log.evidence import Double, Evidence, Logged, Refusal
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
        entry_id = Entry.id_of(signed)  # Most come several times, and need reading only once.
        if entry_id in self._late:
            # What stood in its way may since have been proved false.
            self._place_valid(*self._late[entry_id])
            self._take_early()
        elif self.chain.index_of(entry_id) is None and entry_id not in self._judged:
            self._place(self.chain.authentic(signed))
            self._take_early()

    def take_double(self, double: Double) -> None:
        if all(finding.evidence != double for finding in self.chain.findings):
            self._keep(self.chain.weigh(double))

    def adopt(self, entry: Entry, after: Ledger[G]) -> None:
        """With any late entries that it builds on."""
        for step in self.path_to(entry, after):
            self._adopt(*step)
        self._take_early()

    def path_to(self, entry: Entry, after: Ledger[G]) -> list[tuple[Entry, Ledger[G]]]:
        """The late entries that lead to this one, and itself. Empty if they do not start from the log."""
        path = [(entry, after)]
        while path[0][0].prev in self._late:
            path.insert(0, self._late[path[0][0].prev])
        return path if self.chain.state_at(path[0][0].prev) else []

    def knows(self, entry_id: bytes) -> bool:
        return self.chain.index_of(entry_id) is not None or entry_id in self._late

    def _adopt(self, entry: Entry, after: Ledger[G]) -> None:
        self.chain.adopt(entry, after)
        self._late.pop(entry.id, None)
        self.fresh.append(entry)
        self.unwritten.append(Logged(entry.signed))

    def _take_early(self) -> None:
        while ready := [entry for held in self._early.values() for entry in held if self.knows(entry.prev)]:
            for entry in ready:
                self._early[entry.author].remove(entry)
            for entry in ready:
                if not self.knows(entry.id):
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
        if after:
            self._place_valid(entry, after)
        else:
            self._hold(entry)

    def _hold(self, entry: Entry) -> None:
        self._look_for_rival(entry)
        held = self._early.setdefault(entry.author, deque(maxlen=MAX_EARLY))
        if not self.knows(entry.prev) and entry not in held:
            held.append(entry)

    def _place_valid(self, entry: Entry, after: Ledger[G]) -> None:
        self._look_for_rival(entry)
        if entry.starts_table:
            self.offers[entry.author] = entry, after
        elif (path := self.path_to(entry, after)) and self._has_way(path):
            for step in path:
                self._adopt(*step)
        else:
            self._late[entry.id] = entry, after
            if len(self._late) > MAX_LATE:
                del self._late[next(iter(self._late))]

    def _has_way(self, path: list[tuple[Entry, Ledger[G]]]) -> bool:
        """Whether all that stands in the way is by a peer that the path drops, or by one that signed twice.

        The first may include a drop, if its writer was lost before anyone agreed to it. The late entries that
        it would have undone then count after all, which is why they are kept. As for the second, the same
        peer is next to sign whichever of two stories it was told, so the true one is the one it builds on."""
        doublers = self.chain.doublers
        yielding = {after.dropping for _, after in path}
        if path[-1][0].author not in doublers:
            yielding |= doublers
        return all(other.author in yielding for other in self.chain.entries[path[0][0].index :])

    def _look_for_rival(self, entry: Entry) -> None:
        if (rival := self.chain.rival(entry)) and self._has_room(entry.author, Double):
            self.take_double(Double(*sorted((rival.signed, entry.signed), key=lambda signed: signed.body)))

    def _refuse(self, entry: Entry, before: Ledger[G], reason: str) -> None:
        run = self.chain.entries[self.chain.before_run(before.length, entry.author) : before.length]
        evidence = self.chain.within_window(Refusal(tuple(step.signed for step in (*run, entry))))
        self._keep(Finding(entry.author, before.length, reason, evidence, entry))

    def _has_room(self, peer: int, kind: type[Evidence]) -> bool:
        kept = sum(other.peer == peer and isinstance(other.evidence, kind) for other in self.chain.findings)
        return kept < (MAX_DOUBLES if kind is Double else 1)

    def _keep(self, finding: Finding) -> None:
        if self._has_room(finding.peer, type(finding.evidence)):
            self.chain.findings.append(finding)
            self.fresh.append(finding)
            self.unwritten.append(finding.evidence)
