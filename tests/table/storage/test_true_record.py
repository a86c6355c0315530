"""A game that someone finished alone, and the record of those who played it out."""

import pytest

from net.log.record import record_chunks
from net.session.contents import Accept, Carry
from sixes_tui.rules import Rules
from sixes_tui.table.api.events import GameEnded
from sixes_tui.table.runtime.launcher import TableLauncher
from sixes_tui.table.storage.store import Store
from sixes_tui.table.storage.verify import verify
from tests.support.scripted import Script
from tests.support.tables import mid_round, others, record_of, table

pytestmark = pytest.mark.usefixtures("quick")


def finished_apart(seed=0):
    world = table(3, Rules(players=3, rounds=1), seed=seed)
    mid_round(world)
    world.partition([2])
    world.finish(others(world, 2))
    world.finish(world.nodes[2:])
    return world


def keep(node, home):
    store = Store(home)
    store.prepare()
    store.finish(node.live, store.begin(node.live, node.disk))
    return TableLauncher(home)


def test_a_game_finished_alone_is_marked_so(tmp_path):
    world = finished_apart()
    endings = [node.all(GameEnded)[0] for node in world.nodes[1:]]
    assert [(end.signers, end.carried_on, end.alone) for end in endings] == [
        ((0, 1), False, False),
        ((2,), True, True),
    ]
    assert [game.alone for game in keep(world.nodes[2], tmp_path).history()] == [True]


@pytest.mark.parametrize("way", ["verify", "replay", "copied in", "a shared folder"])
def test_history_takes_the_true_record_when_it_turns_up(tmp_path, way):
    world = finished_apart()
    tables, true = keep(world.nodes[2], tmp_path), world.nodes[0].all(GameEnded)[0]
    path = tmp_path / ("games" if way == "copied in" else "") / "theirs.sixes"
    path.write_bytes(record_of(world.nodes[0]))
    if way == "verify":
        assert tables.verify(path).preferred and not tables.verify(path).preferred
    elif way == "replay":
        tables.replay(path)
    elif way == "a shared folder":
        keep(world.nodes[0], tmp_path)
    (ours,) = (game for game in tables.history() if game.you == 2)
    assert (ours.alone, ours.chips, ours.winners) == (False, true.chips, true.winners)
    assert verify(ours.record).head == true.head
    assert ours.record.with_suffix(".alone").read_bytes() == record_of(world.nodes[2])


@pytest.mark.parametrize("flaw", ["unfinished", "damaged", "another game", "also alone", "junk"])
def test_no_other_record_takes_its_place(tmp_path, flaw):
    world = finished_apart()
    tables, true = keep(world.nodes[2], tmp_path), record_of(world.nodes[0])
    path = tmp_path / "games" / "theirs.sixes"
    path.write_bytes(
        {
            "unfinished": lambda: true[:-1],
            "damaged": lambda: true + b"!",
            "another game": lambda: record_of(finished_apart(seed=1).nodes[0]),
            "also alone": lambda: record_of(world.nodes[2]),
            "junk": lambda: b"junk",
        }[flaw]()
    )
    assert not tables.verify(path).preferred
    assert [game.alone for game in tables.history()] == [True]


def test_a_verdict_names_only_those_who_have_signed(tmp_path):
    def verdict():
        (tmp_path / "record").write_bytes(b"".join(record_chunks(script.chain.record())))
        found = verify(tmp_path / "record")
        return found.signers, found.carried_on

    script = Script(3)
    assert verdict() == ((), False)
    assert script.in_play() and verdict() == ((0, 1, 2), False)
    script.write(Carry((0, 1, 2)), 1)
    script.write(Accept(script.nonces[1]))
    assert verdict() == ((1,), False)
    script.until(lambda ledger: not ledger.waiting)
    assert verdict() == ((0, 1, 2), True)
