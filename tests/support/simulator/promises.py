"""Watches a simulated table from outside, and fails the moment that a promise is broken."""

from net.log.entries import Entry
from net.session.contents import CONTENT, Ack, Drop
from net.session.messages import Entries
from sixes_tui.table.api.events import Caught
from sixes_tui.table.runtime.peer import MESSAGE


class Promises:
    def __init__(self, world):
        self._world = world
        self._seen = {}
        self._signed = {}
        self._settled = {}
        self._released = {}
        world.watch = self._look

    def _look(self, node, output):
        if node.liar or not node.live:
            return
        chain = node.live.chain
        for event in output.events:
            if isinstance(event, Caught):
                assert self._world.nodes[node.live.setup.owner_of(event.seat)].liar, f"blamed: {event}"
        if output.sync:
            self._never_signs_twice(node, output)
        seen = self._seen.setdefault(node, set())
        length = chain.ledger.length
        while length > 1 and chain.entries[length - 1].id not in seen and chain.state(length - 1):
            seen.add(chain.entries[length - 1].id)
            self._check_step(node, chain.state(length - 1), chain.entries[length - 1], chain.state(length))
            length -= 1

    def _never_signs_twice(self, node, output):
        for _, data in output.sends:
            message = MESSAGE.decode(data)
            for entry in map(Entry.read, message.entries if isinstance(message, Entries) else ()):
                if entry.author == node.live.session.me and not entry.starts_table:
                    assert self._signed.setdefault((node, entry.last), entry.id) == entry.id, "signed twice"

    def _check_step(self, node, before, entry, after):
        game, state = after.game_state.game, before.game_state.round
        if game.rules.target is None:
            assert sum(game.chips) + game.pot == game.rules.players * game.rules.chips, "chips made or lost"
        if state is None:
            return
        content = CONTENT.decode(entry.content)
        ours = entry.author == node.live.session.me
        if ours and isinstance(content, Ack) and content.shares and not state.game.round_over:
            self._released.setdefault((state.deal.terms, before.dropping), set()).add(entry.author)
        if state.gone is None and after.game_state.round and after.game_state.round.gone is not None:
            self._drop_is_final(node.live.chain.entries[: after.length], after)
        if (
            len(after.game_state.results) > len(before.game_state.results)
            and not after.carried > before.carried
        ):
            self._one_history(before, after)

    def _drop_is_final(self, entries, after):
        drop, *acks = entries[-len(after.active) - 1 :]
        assert isinstance(CONTENT.decode(drop.content), Drop), "a key was rebuilt without a drop"
        assert sorted(ack.author for ack in acks) == list(after.active), "a key was rebuilt without every ack"

    def _one_history(self, before, after):
        state, result = before.game_state.round, after.game_state.results[-1]
        terms = state.deal.terms
        if before.table != terms.table:
            return
        outcome = terms.attempt, result.winner, result.chips, after.game_state.game.played
        agreed = self._settled.setdefault((terms.table, result.round), outcome)
        assert agreed == outcome, f"round {result.round} was settled in two ways"
        for peer in after.active:
            holders = {
                other for other in terms.runners if other != peer and not self._world.nodes[other].liar
            }
            given = self._released.get((terms, peer), set())
            assert len(holders) < 2 or given != holders, (
                "a key could be rebuilt though its peer was not dropped"
            )
