"""Each check of the handshake alone, with the other side played by hand."""

import pytest

from net.crypto.identity import Identity
from net.log.wire import encode
from net.transport.errors import Broken, DialTrouble, HandshakeRefused
from net.transport.handshake import (
    MAX_GREETING,
    VERSION,
    Answer,
    Challenge,
    Credentials,
    Greeting,
    PasswordTry,
    RefusalMessage,
    Shake,
    as_dialler,
    as_listener,
)


class Gate:
    def __init__(self, admits=True):
        self.admits, self.tries = admits, 0

    def admit(self, key):
        self.tries += 1
        return self.admits

    def forgive(self):
        self.tries = 0


def start(side, password, third, *heard):
    """Returns the handshake, after it has heard these, and what it has said."""
    said = []
    handshake = side(Credentials(Identity.fresh(), password), said.append, third)
    next(handshake)
    for message in heard:
        handshake.send(message if isinstance(message, bytes) else encode(message))
    return handshake, said


@pytest.mark.parametrize(("ours", "reason"), [(None, "PASSWORD_UNWANTED"), ("x", "PASSWORD_NEEDED")])
def test_both_sides_must_agree_on_whether_there_is_a_password(ours, reason):
    with pytest.raises(HandshakeRefused) as refusal:
        start(as_listener, ours, Gate(), Greeting(VERSION, ours is None))
    assert refusal.value.reason is DialTrouble[reason]


def test_a_knock_that_its_key_did_not_sign_is_no_try():
    gate = Gate()
    with pytest.raises(Broken, match="false signature"):
        start(as_listener, "x", gate, Greeting(VERSION, True), PasswordTry(bytes(32), bytes(33), b"s" * 64))
    assert gate.tries == 0


def test_a_try_that_the_gate_turns_down_gets_no_answer():
    listener, (challenge,) = start(as_listener, "x", Gate(admits=False), Greeting(VERSION, True))
    _, said = start(as_dialler, "x", lambda: None, challenge)
    with pytest.raises(HandshakeRefused) as refusal:
        listener.send(said[-1])
    assert refusal.value.reason is DialTrouble.TOO_MANY_TRIES


def test_a_dialler_stops_at_a_bad_noise_message():
    with pytest.raises(Broken, match="bad Noise message"):
        start(as_dialler, None, lambda: None, Challenge(bytes(32)), Shake(b"n" * 48))


def test_a_bad_point_never_leaves_the_handshake_without_its_password():
    with pytest.raises(Broken, match="SPAKE2"):
        start(as_dialler, "x", lambda: None, Challenge(bytes(32)), Answer(b"B" + bytes(32)))


def test_a_refusal_is_passed_on_with_its_reason():
    with pytest.raises(HandshakeRefused) as refusal:
        start(as_dialler, None, lambda: None, RefusalMessage(VERSION, DialTrouble.PASSWORD_NEEDED.value))
    assert refusal.value.reason is DialTrouble.PASSWORD_NEEDED


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (bytes(MAX_GREETING + 1), "too long"),
        (b"\xc1", "not msgpack"),
        (Challenge(bytes(32)), "Challenge where Greeting belongs"),
    ],
    ids=["long", "malformed", "out of turn"],
)
def test_anything_but_the_message_that_is_due_ends_it(message, words):
    with pytest.raises(Broken, match=words):
        start(as_listener, None, Gate(), message)
