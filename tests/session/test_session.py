"""What one peer signs, and what it will not, when the log under it changes branch."""

import re
from pathlib import Path

import pytest

import sixes_tui
from net.log.evidence import Refusal
from net.session.contents import Carry, Nod
from net.session.messages import Presence, Timeout
from net.session.timeouts import Judgement
from tests.support.scripted import Script

pytestmark = pytest.mark.usefixtures("quick")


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
        self.session = script.session(self.mine.author, self.carry)
        for entry in script.chain.entries[start : self.theirs.index]:
            self.session._intake.take(entry.signed)
        assert self.session.chain.ledger.head == self.theirs.prev


def test_back_on_a_branch_that_it_left_a_peer_sends_the_same_entry_again():
    split = Split()
    split.session._intake.take(split.theirs.signed)
    split.session.tick(0)
    assert split.session.chain.entries[split.mine.index] == split.mine


def test_it_signs_nothing_if_that_branch_now_goes_another_way():
    split = Split()
    split.session._intake.take(split.twin.signed)
    split.session.tick(0)
    ledger = split.session.chain.ledger
    assert (ledger.head, ledger.due) == (split.twin.id, split.mine.author)
    assert not split.session.my_turn and not split.session._writer.signed


def test_a_carry_that_was_rolled_back_is_not_followed_again():
    split = Split()
    split.session._intake.take(split.carry.signed)
    assert split.session._intake.offers
    assert split.session._ballot.to_rejoin(0) is None


@pytest.mark.parametrize("flaw", [None, "none given", "for another head", "by another key"])
def test_the_decider_drops_only_on_a_true_time_out_from_everyone(flaw):
    script = Script().in_play()
    ledger = script.ledger
    session = script.session(ledger.decider)
    session._roster.hear(ledger.due, 1, Presence(ledger.table, leaving=True), 0)
    for peer in set(ledger.witnesses) - {ledger.decider}:
        head = script.chain.id if flaw == "for another head" else ledger.head
        signer = script.identities[ledger.due if flaw == "by another key" else peer]
        timeout = None if flaw == "none given" else Timeout(head, signer.sign("timeout", head))
        session._roster.hear(peer, 1, Presence(ledger.table, timeout=timeout), 0)
    session.tick(0)
    assert session.chain.ledger.dropping == (None if flaw else ledger.due)


@pytest.mark.parametrize("flaw", [None, "has not asked", "asks falsely", "has left again"])
def test_a_round_opens_with_those_who_have_truly_asked_to_return_and_are_here(flaw):
    script = Script().in_play()
    gone = script.drop_due()
    ledger = script.until(lambda ledger: ledger.game_state.round is None).ledger
    request = script.identities[gone].sign(
        "return", ledger.head if flaw == "asks falsely" else ledger.last[gone]
    )
    presence = Presence(
        ledger.table, leaving=flaw == "has left again", request=None if flaw == "has not asked" else request
    )
    session = script.session(ledger.due)
    session._roster.hear(gone, 1, presence, 0)
    session.tick(0)
    assert session.chain.ledger.game_state.round is not None
    assert (gone in session.chain.ledger.active) == (flaw is None)


def test_holding_the_pen_is_not_always_a_turn_in_the_game():
    script = Script()
    assert not script.session(script.ledger.due).my_turn
    assert script.in_play().session(script.ledger.due).my_turn


def test_a_peer_does_not_time_itself_out_on_evidence_against_itself():
    script = Script().in_play()
    evidence, cheat = Refusal((script.entry(Nod()).signed,)), script.write(script.honest()).author
    for peer in script.ledger.active:
        session = script.session(peer)
        session.chain.restore(evidence, rollback=True)
        assert session._timeouts.look(0).hold == (peer != cheat)


def test_a_peer_that_holds_makes_no_move_and_writes_no_routine_entry():
    script = Script()
    for _ in range(2):
        session = script.session(script.ledger.due)
        assert not session._writer.may_act(Judgement(hold=True))
        assert not session._writer.do_duty(Judgement(hold=True))
        script.in_play()


def test_a_peer_dropped_between_rounds_is_not_let_into_the_next():
    script = Script(3).until(lambda ledger: ledger.settled)
    gone, ledger = script.drop_due(), script.ledger
    session, request = script.session(ledger.due), script.identities[gone].sign("return", ledger.last[gone])
    session._roster.hear(gone, 1, Presence(ledger.table, request=request), 0)
    session.tick(0)
    assert session.chain.ledger.game_state.round and gone not in session.chain.ledger.active


def test_nothing_outside_the_session_reaches_into_it():
    sources = Path(sixes_tui.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if re.search(r"session\._", path.read_text("utf-8"))] == []
