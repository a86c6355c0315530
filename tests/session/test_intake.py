"""What becomes of early, late, duplicate, refused and doubled entries, and what evidence proves."""

from dataclasses import replace

import pytest

from net.crypto.errors import Refused
from net.log.entries import Entry, Signed
from net.log.evidence import Double, Logged, Refusal
from net.session.chain import Chain
from net.session.contents import Act, Carry, Nod
from net.session.intake import MAX_DOUBLES, MAX_EARLY, MAX_LATE, Intake
from sixes_tui.table.state.game_state import GameState
from tests.support.scripted import Script

pytestmark = pytest.mark.usefixtures("quick")


def follower(script, length=None):
    intake = Intake(Chain(script.chain.entries[0].signed, GameState.begin))
    for entry in script.chain.entries[1:length]:
        intake.take(entry.signed)
    return intake


def test_entries_in_any_order_and_repeated_give_the_same_log():
    script = Script().in_play()
    intake = follower(script, 1)
    for entry in script.chain.entries[::-1] * 2:
        intake.take(entry.signed)
    assert intake.chain.entries == script.chain.entries
    assert len(intake.unwritten) == len(script.chain.entries) - 1
    assert not intake.chain.findings


def test_only_so_many_early_entries_are_held():
    script = Script(1).until(lambda ledger: ledger.length == MAX_EARLY + 3)
    intake = follower(script, 1)
    for entry in [*script.chain.entries[2:], script.chain.entries[1]]:
        intake.take(entry.signed)
    assert intake.chain.ledger.length == 2


@pytest.mark.parametrize("author", [1, 7])
def test_an_entry_that_its_author_did_not_sign_blames_nobody(author):
    script = Script()
    intake = follower(script)
    forged = Entry.sign(script.identities[0], replace(script.ledger.next_body(0, Nod()), author=author))
    with pytest.raises(Refused, match="not signed by a peer"):
        intake.take(forged.signed)
    assert not intake.chain.findings


def race(script):
    """The due peer's late entry, and its drop."""
    return script.entry(script.honest()), script.entry(script.drop(), script.ledger.decider)


@pytest.mark.parametrize("order", [1, -1])
def test_a_drop_beats_a_late_entry_whichever_comes_first(order):
    script = Script().in_play()
    intake, (late, drop) = follower(script), race(script)
    for entry in (late, drop)[::order]:
        intake.take(entry.signed)
    assert intake.chain.entries[-2:] == [script.chain.entries[-1], drop]
    assert intake.chain.index_of(late.id) is None
    assert not intake.chain.findings


def test_a_decider_that_both_builds_and_drops_has_signed_twice():
    script = Script().in_play()
    _, drop = race(script)
    script.write(script.honest())
    built = script.write(script.honest())
    intake = follower(script)
    intake.take(drop.signed)
    assert intake.chain.ledger.head == built.id
    assert [(finding.peer, finding.index) for finding in intake.chain.findings] == [(drop.author, drop.index)]


def test_a_journal_replays_a_rollback_and_a_record_may_not():
    script = Script().in_play()
    late, drop = race(script)
    script.chain.restore(Logged(late.signed), rollback=False)
    with pytest.raises(Refused, match="place in the log"):
        script.chain.restore(Logged(drop.signed), rollback=False)
    script.chain.restore(Logged(drop.signed), rollback=True)
    assert script.ledger.head == drop.id


def test_an_offer_to_carry_on_is_not_followed_unasked():
    script = Script().in_play()
    intake = follower(script)
    intake.take(script.entry(Carry((1,)), 1).signed)
    assert intake.chain.ledger.head == script.ledger.head
    assert list(intake.offers) == [1]


def test_a_cheat_cannot_fill_the_journal_with_evidence():
    script = Script().in_play()
    intake = follower(script)
    for n in range(10):
        intake.take(script.entry(Act(bytes([n]))).signed)
    twins = [script.entry(script.honest()) for _ in range(10)]
    for twin in twins * 2:
        intake.take(twin.signed)
        if twin is not twins[0]:
            intake.take_double(intake.chain.findings[-1].evidence)
    assert [type(finding.evidence) for finding in intake.chain.findings] == [Refusal] + [Double] * MAX_DOUBLES
    assert len({finding.evidence for finding in intake.chain.findings}) == 1 + MAX_DOUBLES


def test_evidence_that_proves_nothing_is_refused():
    script = Script().in_play()
    entries, valid = script.chain.entries, script.entry(script.honest())
    bad = script.entry(Nod())
    carries = [script.entry(Carry(stay), 0) for stay in ((0,), (0, 1))]
    own = [entry for entry in entries if entry.author == 0]
    for words, evidence in [
        ("two different places", Double(own[1].signed, own[2].signed)),
        ("two different places", Double(entries[1].signed, entries[2].signed)),
        ("no double signature", Double(valid.signed, valid.signed)),
        ("no double signature", Double(carries[0].signed, carries[1].signed)),
        ("not signed", Double(valid.signed, Signed(bad.signed.body, bytes(64)))),
        ("not signed", Refusal((Signed(bad.signed.body, bytes(64)),))),
        ("valid entry", Refusal((valid.signed,))),
        ("has a gap", Refusal((entries[-2].signed, valid.signed))),
        ("no nod", Refusal((bad.signed, bad.signed))),
        ("does not start", Refusal((script.entry(Nod(), prev=bytes(32)).signed,))),
    ]:
        with pytest.raises(Refused, match=words):
            script.chain.weigh(evidence)
    assert script.chain.weigh(Refusal((entries[-1].signed, bad.signed))).peer == bad.author


def test_evidence_in_a_journal_comes_back_as_a_finding_and_moves_nothing():
    script = Script().in_play()
    head, bad = script.ledger.head, script.entry(Nod())
    script.chain.restore(Refusal((bad.signed,)), rollback=True)
    assert ([finding.entry for finding in script.chain.findings], script.ledger.head) == ([bad], head)


def test_late_entries_are_not_followed_once_what_they_stand_on_is_rolled_back():
    script = Script().in_play()
    before = script.ledger
    script.write(script.honest())
    intake, (_, drop) = follower(script), race(script)
    late, later = script.write(script.honest()), script.write(script.honest())
    carry = script.entry(Carry((0,)), 0, before)
    intake.take(drop.signed)
    intake.take(late.signed)
    intake.adopt(carry, before.apply(carry))
    intake.take(later.signed)
    assert intake.chain.entries[-1] == carry


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_stories_the_one_that_the_next_peer_builds_on_is_followed(order):
    script = Script().in_play()
    intake, false = follower(script), script.entry(script.honest())
    true, built = script.write(script.honest()), script.write(script.honest())
    for entry in (false, *(true, built)[::order]):
        intake.take(entry.signed)
    assert intake.chain.entries == script.chain.entries
    assert intake.chain.doublers == {true.author}


def test_a_peer_that_signs_twice_cannot_itself_swap_its_stories():
    script = Script().in_play()
    intake, twins = follower(script), [script.entry(script.honest()) for _ in range(3)]
    for twin in twins * 2:
        intake.take(twin.signed)
    assert intake.chain.entries[-1] == twins[0]


def test_a_flood_of_twins_does_not_hide_the_true_story():
    script = Script().in_play()
    intake, twins = follower(script), [script.entry(script.honest()) for _ in range(MAX_LATE + 2)]
    true, built = script.write(script.honest()), script.write(script.honest())
    for entry in (twins[0], true, *twins[1:], built, true, built):
        intake.take(entry.signed)
    assert intake.chain.entries == script.chain.entries


def test_an_entry_is_judged_only_once(monkeypatch):
    script = Script().in_play()
    intake, bad = follower(script), script.entry(Nod())
    intake.take(bad.signed)
    monkeypatch.delattr(Chain, "authentic")
    for entry in (bad, script.chain.entries[-1]):
        intake.take(entry.signed)
    assert len(intake.chain.findings) == 1
