"""Watches what honest peers store and dial: it restores at any instant, and no liar can make it swell."""

from collections import Counter, defaultdict

from net.crypto.errors import Refused
from net.log.entries import Entry
from net.log.evidence import Logged
from net.session.chain import Chain
from sixes_tui.table.play.saved import JOURNAL_ITEM, restore
from sixes_tui.table.state.game_state import GameState


class Journals:
    def __init__(self, world):
        self._world = world
        self._restored = {}
        self._dialled = defaultdict(set)

    def look(self, node, output):
        if node.liar or not output.frames:
            return
        life, saved = self._restored.get(node, (None, None))
        try:
            if life != node.life:
                _, saved = restore(node.disk)
                self._restored[node] = node.life, saved
            else:
                for frame in output.frames:
                    saved.take(JOURNAL_ITEM.decode(frame))
        except Refused as refusal:
            raise AssertionError(f"a journal does not restore: {refusal}") from refusal
        assert saved.chain.ledger.head == node.ledger.head, "a journal restores to another log"
        self._dialled[node].update(node.dials or ())

    def check_at_end(self, node):
        chain, members = node.live.chain, len(node.ledger.members)
        moves = members * (5 + self._world.now / 5)
        assert len(self._dialled[node]) <= 4 * moves, "dials without bound"
        kinds = Counter()
        for item in map(JOURNAL_ITEM.decode, node.disk):
            entry = Entry.read(item.entry) if isinstance(item, Logged) else None
            if entry is None:
                kinds[item.TAG] += 1
            elif self._world.nodes[entry.author].liar and chain.index_of(entry.id) is None:
                kinds["undone"] += 1
        assert kinds["whereabouts"] <= moves, "a journal without bound"
        assert kinds["refusal"] + kinds["double"] <= 5 * members, "a journal without bound"
        assert kinds["undone"] <= 48 * members, "a journal without bound"
        if chain.findings:
            first, *rest = chain.record()
            verified = Chain(first.entry, GameState.begin)
            for item in rest:
                verified.restore(item, rollback=False)
