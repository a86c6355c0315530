"""What one peer signs, and what it will not, when the log under it changes branch."""

from dataclasses import replace

import pytest

from net.log.evidence import Logged
from net.session.chain import Chain
from net.session.contents import Carry
from net.session.messages import Presence, Timeout
from net.session.session import Session
from net.session.vigil import Stall, Why
from sixes_tui.table.match import Match
from tests.support.scripted import Script

pytestmark = pytest.mark.usefixtures("quick")


def seated(script, peer, journal):
    """A peer's session, as it comes back from these entries in its journal."""
    chain = Chain(journal[0].signed, Match.begin)
    for entry in journal[1:]:
        chain.restore(Logged(entry.signed), rollback=True)
    return Session(
        chain,
        script.identities[peer],
        nonce=script.nonces[peer],
        sitting=0,
        addresses=(),
        shares=script.hands[peer].shares,
        now=0,
    )


class Split:
    """One peer carried on alone while the others dropped it. Another, who had played on with them as far as
    `mine`, then went over to its table, and is now led back to just before `theirs`."""

    def __init__(self):
        script = Script().in_play()
        start, alone = script.ledger.length, script.ledger.due
        self.carry = script.entry(Carry((alone,)), alone)
        script.drop_due()
        script.until(lambda ledger: ledger.acting)
        self.twin = script.entry(script.honest())
        self.theirs = script.write(script.honest())
        self.mine = script.write(script.honest())
        assert self.mine.author != self.theirs.author
        self.session = seated(script, self.mine.author, [*script.chain.entries, self.carry])
        for entry in script.chain.entries[start : self.theirs.index]:
            self.session.intake.take(entry.signed)
        assert self.session.chain.ledger.head == self.theirs.prev


def test_back_on_a_branch_that_it_left_a_peer_sends_the_same_entry_again():
    split = Split()
    split.session.intake.take(split.theirs.signed)
    split.session.tick(0)
    assert split.session.chain.entries[split.mine.index] == split.mine


def test_it_signs_nothing_if_that_branch_now_goes_another_way():
    split = Split()
    split.session.intake.take(split.twin.signed)
    split.session.tick(0)
    ledger = split.session.chain.ledger
    assert (ledger.head, ledger.due) == (split.twin.id, split.mine.author)
    assert not split.session.my_turn and not split.session.signed


def test_a_carry_that_was_rolled_back_is_not_followed_again():
    split = Split()
    split.session.intake.take(split.carry.signed)
    assert split.session.intake.offers
    assert split.session.ballot.to_rejoin() is None


def test_a_vote_holds_only_for_the_pause_in_which_it_was_cast():
    script = Script().in_play()
    ballot = seated(script, 0, script.chain.entries).ballot
    stall = Stall(Why.TWO_GONE, (1, 2), script.ledger.head)
    for later, kept in ((stall, stall.anchor), (replace(stall, anchor=script.chain.id), None), (None, None)):
        ballot.cast(stall, 0)
        ballot.lapse(later)
        assert ballot.vote == kept


@pytest.mark.parametrize("flaw", [None, "none given", "for another head", "by another key"])
def test_the_decider_drops_only_on_a_true_time_out_from_everyone(flaw):
    script = Script().in_play()
    ledger = script.ledger
    session = seated(script, ledger.decider, script.chain.entries)
    session.roll.hear(ledger.due, 1, Presence(ledger.table, leaving=True), 0)
    for peer in set(ledger.witnesses) - {ledger.decider}:
        head = script.chain.id if flaw == "for another head" else ledger.head
        signer = script.identities[ledger.due if flaw == "by another key" else peer]
        timeout = None if flaw == "none given" else Timeout(head, signer.sign("timeout", head))
        session.roll.hear(peer, 1, Presence(ledger.table, timeout=timeout), 0)
    session.tick(0)
    assert session.chain.ledger.dropping == (None if flaw else ledger.due)
