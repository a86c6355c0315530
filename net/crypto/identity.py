"""A peer's keys for one table: Ed25519 to sign, X25519 to receive escrow shares."""

import functools
import secrets

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from net.crypto.hashing import Part, digest, frame


class Identity:
    """Both key pairs derive from one 32-byte secret, which is all that a journal has to keep."""

    def __init__(self, secret: bytes) -> None:
        self.secret = secret
        self._signer = Ed25519PrivateKey.from_private_bytes(digest("signing key", secret))
        self.box = X25519PrivateKey.from_private_bytes(digest("box key", secret))
        self.key = self._signer.public_key().public_bytes_raw()
        self.box_key = self.box.public_key().public_bytes_raw()

    @classmethod
    def fresh(cls) -> "Identity":
        return cls(secrets.token_bytes(32))

    def sign(self, label: str, *parts: Part) -> bytes:
        return self._signer.sign(frame(label, *parts))


def signed_by(key: bytes, signature: bytes, label: str, *parts: Part) -> bool:
    """Whether the holder of `key` signed these parts under this label."""
    try:
        _verifier(key).verify(signature, frame(label, *parts))
    except (InvalidSignature, ValueError):
        return False
    return True


@functools.lru_cache(maxsize=32)
def _verifier(key: bytes) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(key)
