"""The part of `nacl.bindings` that the group needs. A deal makes a thousand multiplications and as many
additions, and PyNaCl's wrappers build their error messages before every call. So those two go straight to its
libsodium, through the only private name that we take from it. A test holds them to the wrappers."""

from collections.abc import Callable

from nacl._sodium import ffi, lib  # type: ignore[import-not-found]
from nacl.bindings import (
    crypto_core_ed25519_is_valid_point,
    crypto_core_ed25519_scalar_invert,
    crypto_scalarmult_ed25519_base_noclamp,
    has_crypto_core_ed25519,
    has_crypto_scalarmult_ed25519,
)
from nacl.exceptions import CryptoError

__all__ = [
    "crypto_core_ed25519_add",
    "crypto_core_ed25519_is_valid_point",
    "crypto_core_ed25519_scalar_invert",
    "crypto_scalarmult_ed25519_base_noclamp",
    "crypto_scalarmult_ed25519_noclamp",
    "has_crypto_core_ed25519",
    "has_crypto_scalarmult_ed25519",
]

_SIZE = 32
_POINT = ffi.typeof(f"unsigned char[{_SIZE}]")


def _direct(name: str, available: bool) -> Callable[[bytes, bytes], bytes]:
    # In a minimal build the function is a null pointer.
    function = getattr(lib, name) if available else lambda *_: -1

    def call(first: bytes, second: bytes) -> bytes:
        point = ffi.new(_POINT)
        # libsodium would read past the end of a short argument.
        if len(first) != _SIZE or len(second) != _SIZE or function(point, first, second):
            raise CryptoError(f"{name} refused its arguments")
        result: bytes = ffi.buffer(point)[:]
        return result

    return call


crypto_core_ed25519_add = _direct("crypto_core_ed25519_add", has_crypto_core_ed25519)
crypto_scalarmult_ed25519_noclamp = _direct(
    "crypto_scalarmult_ed25519_noclamp", has_crypto_scalarmult_ed25519
)
