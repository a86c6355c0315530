"""The direct calls to libsodium answer exactly as PyNaCl's wrappers do."""

import random

import pytest
from nacl import bindings
from nacl.exceptions import CryptoError

from net.crypto import group, sodium
from tests.support.crooked_deck import BAD_POINTS

GOOD = [group.G, group.hash_to_point("test")]
RANDOM = [random.Random(seed).randbytes(32) for seed in range(8)]
ARGUMENTS = [*GOOD, *RANDOM, *BAD_POINTS.values(), bytes(32), b"", group.G[:-1], group.G + b"\0"]
NAMES = ["crypto_core_ed25519_add", "crypto_scalarmult_ed25519_noclamp"]


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except CryptoError:
        return "refused"


@pytest.mark.parametrize("name", NAMES)
def test_every_result_and_refusal_is_the_wrappers(name):
    pairs = [(first, second) for first in ARGUMENTS for second in ARGUMENTS]
    ours = [outcome(getattr(sodium, name), *pair) for pair in pairs]
    assert ours == [outcome(getattr(bindings, name), *pair) for pair in pairs]
    assert set(map(type, ours)) == {bytes, str}


@pytest.mark.parametrize("name", NAMES)
def test_what_a_minimal_build_lacks_is_not_called(name):
    assert outcome(sodium._direct(name, available=False), *GOOD) == "refused"
