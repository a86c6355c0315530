"""Keeps a resumed peer from signing until it has heard the table. Its journal may have lost its end, in a
power cut or to a backup, and to sign for those places again would make it a cheat."""

import math
from collections.abc import Mapping
from typing import Generic

from net.session.chain import Chain
from net.session.game import G
from net.session.roster import Roster


class Resumption(Generic[G]):
    def __init__(self, chain: Chain[G], roster: Roster, resumed: bool, now: float) -> None:
        self._chain, self._roster, self._began = chain, roster, now
        self.unsure = resumed and roster.me is not None and len(chain.ledger.members) > 1
        self._answered_at = math.inf

    @property
    def unanswered(self) -> bool:
        """No other member has said anything since this peer was resumed."""
        return self.unsure and not self._roster.latest

    def must_wait(self, heads: Mapping[int | None, bytes], since: float, now: float) -> bool:
        """Call while `unsure`. `heads` has the end of each neighbour's log; ours moved at `since`."""
        ledger, roster = self._chain.ledger, self._roster
        others = set(ledger.active) - {roster.me}
        if not others:
            # Still unsure afterwards, for a drop or a larger table may yet take us back into company.
            return now < self._began + 2 * roster.beat
        level = {peer for peer, head in heads.items() if self._chain.index_of(head) is not None}
        heard = {peer for peer in others if peer in roster.latest and not roster.silent(peer, now)}
        self._answered_at = min(self._answered_at, now) if level and heard else math.inf
        # Whoever answered may be behind too. The rest get a while, but less than would have us timed out.
        patience = 2 * roster.beat if heard == others else ledger.grace / 2
        self.unsure = not others <= level and now < max(self._answered_at, since) + patience
        return self.unsure
