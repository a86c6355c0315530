"""Twins (Bano and others, 2021): a liar made of two unmodified copies of one peer, with the same keys. Each
honest peer is shown one of them, so whatever they do differently is a lie that nobody wrote."""

from tests.support.simulator.liars import Cue


class Twins:
    def __init__(self, rng, longest):
        self._rng, self._cue = rng, Cue(rng, longest)
        self._pair = None

    def corrupt(self, world, node):
        if self._pair is None and self._cue.comes(node):
            self._pair = node, world.clone(node)
            world.hidden |= {frozenset((self._pair[1].number, other.number)) for other in world.nodes}
            world.at(world.now, lambda: self._begin(world))

    def _begin(self, world):
        world.restart(self._pair[1])
        self._show(world)
        for _ in range(self._rng.choice([0, 0, 1, 3])):
            world.at(world.now + self._rng.expovariate(0.1 / world.delay), lambda: self._show(world))
        if self._rng.random() < 0.3:
            twin = self._rng.choice(self._pair)
            world.at(world.now + self._rng.expovariate(0.3 / world.delay), lambda: world.kill(twin))

    def _show(self, world):
        """Divide the table between the two."""
        others = [node for node in world.nodes if node not in self._pair]
        self._rng.shuffle(others)
        split = self._rng.randrange(1, max(2, len(others)))
        for place, other in enumerate(others):
            shown, hidden = self._pair if place < split else self._pair[::-1]
            world.hidden.discard(frozenset((other.number, shown.number)))
            world.hidden.add(frozenset((other.number, hidden.number)))
        world.relink()
