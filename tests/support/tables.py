"""Shorthand for tests that run whole tables in the simulator."""

from net.log.record import record_chunks
from net.session.contents import CONTENT
from sixes_tui.rules import Rules
from sixes_tui.table.api.events import Played
from tests.support.simulator.liars import kind_of
from tests.support.simulator.promises import Promises
from tests.support.simulator.world import World

THREE = Rules(players=3, rounds=2)


def table(people=3, rules=THREE, *, liar=None, at=1, **how):
    """A watched table whose game has just begun. `liar` sits as peer `at`."""
    world = World(people, rules, **how)
    Promises(world)
    if liar:
        world.nodes[at].liar = liar
    world.run(lambda: all(node.live for node in world.nodes))
    return world


def honest(world):
    return [node for node in world.nodes if not node.liar]


def others(world, *numbers):
    return [node for node in world.nodes if node.number not in numbers]


def mid_round(world, plays=6):
    world.run(lambda: all(len(node.all(Played)) >= plays for node in world.nodes))


def kinds(node):
    return [kind_of(CONTENT.decode(entry.content)) for entry in node.live.chain.entries]


def view(world, node):
    return node.peer.view(world.now)


def record_of(node):
    return b"".join(record_chunks(node.live.chain.record(), node.live.setup.version))
