"""One seed gives one game and one schedule of faults, the same every time."""

import contextlib
import random
from collections import Counter
from dataclasses import dataclass
from unittest import mock

from net.session.ledger import Ledger
from sixes_tui.rules import Rules
from sixes_tui.table.api.events import Back, CarriedOn, Caught, GameEnded, Left, Redealt
from sixes_tui.table.play.live_game import LiveGame
from sixes_tui.table.state.moves import Complains
from tests.support.simulator import liars
from tests.support.simulator.promises import Promises
from tests.support.simulator.repeatable import cheap_arithmetic, seeded_secrets
from tests.support.simulator.world import GRACE, World


@dataclass
class Outcome:
    trace: str
    tally: Counter


def simulate(seed, *, real=False):
    """Raises AssertionError if a promise is broken. With `real`, on the true curve and signatures."""
    with seeded_secrets(seed), contextlib.nullcontext() if real else cheap_arithmetic():
        rng = random.Random(seed)
        kind = rng.choice(["patient", "patient", "deserters", "liars", "liars"])
        if kind == "patient":
            # Nobody may carry on, so a stall cannot hide behind a new table.
            with mock.patch.object(LiveGame, "_answer_pause", lambda live, now: None):
                return _play(rng, seed, kind)
        return _play(rng, seed, kind)


def _play(rng, seed, kind):
    people = rng.choice([4, 5] if kind == "liars" else [2, 3, 3, 4, 5])
    rules = Rules(
        players=max(3, people + rng.choice([0, 0, 1])),
        rounds=rng.choice([1, 2, 2]),
        anticlockwise=rng.random() < 0.3,
        ante=rng.random() < 0.3,
    )
    world = World(people, rules, seed=seed, auto="easy")
    Promises(world)
    world.run(lambda: all(node.disk for node in world.nodes))
    if kind == "liars":
        for node in rng.sample(world.nodes, rng.randint(1, people - 3)):
            node.liar = _liar(rng)
    world.delay = rng.choice([0.02, 0.1, 0.4])
    world.loss, world.duplication, world.reordering = (rng.choice([0, 0, 0.05, 0.2]) for _ in range(3))
    gone = set(rng.sample(world.nodes, rng.randint(1, people - 1))) if kind == "deserters" else set()
    span = 45 * world.delay * rules.rounds
    for _ in range(rng.randint(1, 4)):
        world.run_for(rng.uniform(0, span), lambda: all(node.ended for node in world.nodes))
        _fault(rng, world)
    for node in world.nodes:
        node.die_when = None
        if node in gone:
            rng.choice([world.kill, world.leave])(node)
            node.disk = []
    world.run_for(rng.uniform(0, GRACE))
    world.partition()
    world.delay, world.loss = 0.02, 0
    for node in world.nodes:
        world.restart(node)
    honest = [node for node in world.nodes if not node.liar and node not in gone]
    if kind == "patient":
        world.run(lambda: all(node.ledger.due is None and node.ended for node in honest))
        assert len({node.all(GameEnded)[-1].chips for node in honest}) == 1, "the game ended in two ways"
    else:
        # A dropped peer whose table has gone for good has nothing to return to, and says so.
        world.run(lambda: all(node.ended or node.failure for node in honest))
    events = {type(event) for node in honest for event in node.events}
    tally = Counter([kind, *(seen.__name__ for seen in events & {Left, Back, Redealt, CarriedOn, Caught})])
    return Outcome(world.trace.hexdigest(), tally)


def _fault(rng, world):
    node = rng.choice(world.nodes)
    length = rng.choice([rng.uniform(0, GRACE), rng.uniform(0.9, 1.3) * GRACE, rng.uniform(1, 3) * GRACE])
    numbers = list(range(len(world.nodes)))
    match rng.choice(
        [
            "crash",
            "crash while writing",
            "crash while dropping",
            "leave",
            "cut off",
            "split",
            "star",
            "some links",
        ]
    ):
        case "crash":
            world.kill(node)
        case "crash while writing":
            node.die_when = lambda output: output.sync
        case "crash while dropping":
            # The late peer comes back just as its drop is stranded in the decider's journal.
            world.partition([node.number])
            if world.run_for(3 * GRACE, lambda: any(map(_dropping, world.nodes))):
                node = next(filter(_dropping, world.nodes))
                world.kill(node)
            world.partition()
        case "leave":
            world.leave(node)
        case "cut off":
            world.partition([node.number])
        case "split":
            world.partition(rng.sample(numbers, len(numbers) // 2))
        case "star":
            world.only_through(node.number)
        case "some links":
            world.cut = {frozenset(rng.sample(numbers, 2)) for _ in numbers}
            world.relink()
    moved = node.life % 2 == 1 and sum(other.life > 0 for other in world.nodes) == 1
    world.at(
        world.now + length,
        lambda: (world.partition(), world.restart(node, moved=moved and _alone(world, node))),
    )
    if rng.random() < 0.6:
        world.run_for(length, lambda: all(node.ended for node in world.nodes))


def _dropping(node):
    return node.live and node.ledger.dropping is not None


def _alone(world, node):
    """A peer may move only when it knows where to find the others, and they stay put."""
    return node.number > 0 and all(other.address.startswith("192.") for other in world.nodes)


def _liar(rng):
    move = rng.choice(["commit", "shuffle", "unlock", "play", "pass"])

    def complain(moment):
        seats = moment.round.deal.terms.order
        held = [seat for seat in seats if moment.session.me in moment.round.deal.terms.holders(seat)]
        return moment.play(Complains(held[0])) if held else moment.content

    return rng.choice(
        [
            liars.Liar(move, liars.two_stories, rng.randrange(2)),
            liars.Liar(move, liars.garbled, rng.randrange(2)),
            liars.Liar(move, liars.drop_alone),
            liars.Liar(
                rng.choice([move, "cut", "accept", "nod", "ack", "drop", "open", "reveal"]), liars.stay_silent
            ),
            liars.Liar("drop", liars.drop_and_build),
            liars.Liar("ack", liars.bad_share),
            liars.Liar("reveal", liars.another_seed),
            liars.Liar("shuffle", complain),
            liars.Accuser(),
        ]
    )


def _two_may_drop(state):
    """Only while the cards can be dealt afresh, for a table of two has no escrow."""
    pair = len(state.active) == 2 and not (state.game_state.round and state.game_state.round.deal.unlocking)
    return (pair or len(state.active) > 2) and not state.waiting and not state.dropped


def broken(rule):
    """Break the drop rule on purpose, to show that the simulator would notice."""
    if rule == "two-may-drop":
        return mock.patch.object(Ledger, "can_drop", property(_two_may_drop))
    return mock.patch.object(Ledger, "decider", mock.ANY)


BREAKS = ("two-may-drop", "anyone-decides")
