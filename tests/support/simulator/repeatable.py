"""Takes the operating system's randomness out of a simulation, and if asked the cost of the curve too."""

import contextlib
import functools
import hashlib
import hmac
import random
import sys
from types import SimpleNamespace
from unittest import mock

from cryptography.exceptions import InvalidSignature
from nacl.exceptions import CryptoError

from net.crypto import group, identity


@contextlib.contextmanager
def seeded_secrets(seed):
    rng = random.Random(f"secrets {seed}")
    with mock.patch("secrets.randbelow", rng.randrange), mock.patch("secrets.token_bytes", rng.randbytes):
        yield


@contextlib.contextmanager
def cheap_arithmetic():
    """Integers stand in for points, and a plain hash for a signature. They hide nothing, but every proof and
    signature is still made and checked by the product's code, and a false one still fails."""
    with (
        mock.patch.object(group, "sodium", _INTEGERS),
        mock.patch.object(group, "FEWEST_TO_SHARE", sys.maxsize),
        mock.patch.object(identity, "Ed25519PrivateKey", _Signer),
        mock.patch.object(identity, "Ed25519PublicKey", _Signer),
    ):
        _forget_points()
        try:
            yield
        finally:
            _forget_points()


def _forget_points():
    for name, module in list(sys.modules.items()):
        if name.startswith(("net.crypto.", "net.deck.")):
            for value in vars(module).values():
                getattr(value, "cache_clear", lambda: None)()


_number = functools.partial(int.from_bytes, byteorder="little")


def _point(number):
    return (number % group.ORDER + 1).to_bytes(32, "little")


def _is_valid(point):
    return point not in (group.IDENTITY, group._G_PLUS_ORDER_TWO)


def _multiply(scalar, point):
    product = _point(_number(scalar) * (_number(point) - 1))
    if product == group.IDENTITY or not _is_valid(point):
        raise CryptoError
    return product


_INTEGERS = SimpleNamespace(
    has_crypto_core_ed25519=True,
    has_crypto_scalarmult_ed25519=True,
    crypto_core_ed25519_is_valid_point=_is_valid,
    crypto_core_ed25519_add=lambda first, second: _point(_number(first) + _number(second) - 2),
    crypto_core_ed25519_scalar_invert=group.sodium.crypto_core_ed25519_scalar_invert,
    crypto_scalarmult_ed25519_noclamp=_multiply,
    crypto_scalarmult_ed25519_base_noclamp=lambda scalar: _multiply(scalar, group.G),
)


class _Signer:
    def __init__(self, key):
        self._key = key

    @classmethod
    def from_private_bytes(cls, key):
        return cls(key)

    from_public_bytes = from_private_bytes

    def public_key(self):
        return self

    def public_bytes_raw(self):
        return self._key

    def sign(self, data):
        return hashlib.blake2b(data, key=self._key).digest()

    def verify(self, signature, data):
        if not hmac.compare_digest(signature, self.sign(data)):
            raise InvalidSignature
