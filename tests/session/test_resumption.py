"""When a resumed peer has heard enough to sign."""

import pytest

from net.session.messages import Presence
from net.session.resumption import Resumption
from net.session.roster import Roster
from tests.support.scripted import Script

pytestmark = pytest.mark.usefixtures("quick")
GRACE, AHEAD = 60, b"a" * 32


def signs_after(heads, heard, peers=3, falls_silent=False):
    """In seconds, or None for never. Peer 0 resumes, and `heads` says whether it holds each link's head."""
    chain, roster = Script(peers, grace=GRACE).chain, Roster(peers, 0, GRACE, 0)
    resumption = Resumption(chain, roster, True, 0)
    heads = {peer: chain.id if level else AHEAD for peer, level in heads.items()}
    for now in range(2 * GRACE):
        for peer in () if falls_silent and now else heard:
            roster.hear(peer, now, Presence(chain.id), now)
        if not (resumption.unsure and resumption.must_wait(heads, 0, now)):
            return now
    return None


@pytest.mark.parametrize(
    ("heads", "heard", "seconds"),
    [
        ({1: True, 2: True}, (1, 2), 0),
        ({1: True}, (1, 2), 4),
        ({None: True}, (1, 2), 4),
        ({1: True}, (1,), GRACE / 2),
        ({1: False, 2: False}, (1, 2), None),
        ({None: True}, (), None),
        ({}, (), None),
    ],
    ids=["all level", "one through another", "a relay", "one away", "all ahead", "only a relay", "nobody"],
)
def test_the_fewer_have_answered_the_longer_it_waits(heads, heard, seconds):
    assert signs_after(heads, heard) == seconds


def test_an_answer_lapses_when_its_peer_falls_silent():
    assert signs_after({1: True}, (1,), falls_silent=True) is None


def test_silence_since_resuming_is_not_taken_for_being_heard():
    assert signs_after({None: True}, (1,)) == GRACE / 2


def test_a_solo_game_waits_for_nobody():
    assert signs_after({}, (), peers=1) == 0
