"""What checking `normal` bots adds to a round's CPU time, at the commonest table: two people and three bots.

Both peers run in one process on the simulator's network, with the true curve. The check is timed as it
happens in the game, and set against all else that the same peer does. The figure is for the peer that it
costs more.
"""

import time
from collections import Counter
from unittest import mock

from benchmarks.measures import report

from sixes_tui.rules import Rules
from sixes_tui.table.play import narrator
from tests.support.simulator.world import World

ROUNDS, MOST_SHARE = 10, 0.02


class MeteredWorld(World):
    def __init__(self) -> None:
        self.seconds: Counter[int] = Counter()
        self.checking: Counter[int] = Counter()
        self._turn = 0
        super().__init__(2, Rules(rounds=ROUNDS, chips=999), bots="normal", grace=60)

    def poke(self, node, give=lambda: None) -> None:
        self._turn, start = node.number, time.process_time()
        super().poke(node, give)
        self.seconds[node.number] += time.process_time() - start

    def timed(self, check):
        def timed_check(*arguments, **options):
            start = time.process_time()
            found = check(*arguments, **options)
            self.checking[self._turn] += time.process_time() - start
            return found

        return timed_check


def run() -> bool:
    world = MeteredWorld()
    with mock.patch.object(narrator, "check_bots", world.timed(narrator.check_bots)):
        world.finish()
    assert len(world.checking) == 2, "the peers checked no bots"
    share = max(spent / (world.seconds[peer] - spent) for peer, spent in world.checking.items())
    return report(
        "what checking `normal` bots adds to a round's CPU",
        f"{share:.2%}",
        f"at most {MOST_SHARE:.0%}",
        share <= MOST_SHARE,
    )
