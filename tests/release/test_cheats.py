"""Records of cheating that the release passed as they were, and that today's `verify` sees through."""

import json

from net.log.entries import Entry
from net.log.evidence import Logged
from net.log.record import record_chunks
from net.session.contents import Carry
from sixes_tui.rules import Rules
from tests.support.players import CHECKOUT
from tests.support.release import printed, run
from tests.support.simulator.world import speaking
from tests.support.steering import Steerer
from tests.support.tables import record_of, table


def test_a_host_who_steered_its_bots_is_named(release, seeded, tmp_path):
    with speaking(1):
        world = table(2, Rules(players=3, rounds=1), liar=Steerer(), at=0)
        world.finish()
    (tmp_path / "record").write_bytes(record_of(world.nodes[1]))
    old, new = (printed(program, "verify", tmp_path / "record")[0] for program in (release.program, CHECKOUT))
    assert (old["sound"], old["evidence"]) == (True, [])
    assert (new["sound"], [fault["seat"] for fault in new["evidence"]]) == (True, [0])


def test_a_carry_that_names_everyone_binds_nobody_who_has_not_signed_it(release, seeded, tmp_path):
    with speaking(1):
        world = table(3, Rules(players=3, rounds=1))
    node = world.nodes[1]
    world.run(lambda: node.ledger.game_state.round)
    carry = Entry.sign(node.peer.identity, node.ledger.next_body(1, Carry((0, 1, 2))))
    (tmp_path / "record").write_bytes(
        b"".join(record_chunks([*node.live.chain.record(), Logged(carry.signed)], 1))
    )
    old, new = (
        json.loads(run(program, "verify", "--json", tmp_path / "record").stdout)
        for program in (release.program, CHECKOUT)
    )
    assert (old["signers"], old["carried_on"]) == ([0, 1, 2], True)
    assert (new["signers"], new["carried_on"]) == ([], False)
