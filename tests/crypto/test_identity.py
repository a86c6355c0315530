import pytest

from net.crypto.identity import Identity, signed_by

ANA, BEN = Identity(bytes(32)), Identity(b"\1" * 32)
SIGNATURE = ANA.sign("entry", b"body", 7)


def test_the_secret_alone_gives_both_keys():
    first = Identity.fresh()
    again = Identity(first.secret)
    assert (again.key, again.box_key) == (first.key, first.box_key)
    assert Identity.fresh().key != first.key


def test_a_signature_holds():
    assert signed_by(ANA.key, SIGNATURE, "entry", b"body", 7)


@pytest.mark.parametrize(
    "claim",
    [
        (BEN.key, SIGNATURE, "entry", b"body", 7),
        (ANA.key, SIGNATURE, "chat", b"body", 7),
        (ANA.key, SIGNATURE, "entry", b"body", 8),
        (ANA.key, SIGNATURE[:-1], "entry", b"body", 7),
        (ANA.key[:-1], SIGNATURE, "entry", b"body", 7),
    ],
    ids=["signer", "label", "parts", "short signature", "short key"],
)
def test_a_signature_holds_for_nothing_else(claim):
    assert not signed_by(*claim)
