"""Points, scalars and cards ("Notation" in protocol.md). libsodium does all the curve arithmetic."""

import hashlib
from collections.abc import Iterable
from functools import cache, reduce
from itertools import count
from typing import Any

from nacl import bindings, exceptions

from .encoding import BIN32, H, Part, frame

L = 2**252 + 27742317777372353535851937790883648493
IDENTITY = (1).to_bytes(32, "little")
G = bindings.crypto_scalarmult_ed25519_base_noclamp((1).to_bytes(32, "little"))


def number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def is_point(value: Any) -> bool:
    """Canonical, in the subgroup and not the identity."""
    return BIN32(value) and bindings.crypto_core_ed25519_is_valid_point(value)


def is_scalar(value: Any) -> bool:
    return BIN32(value) and 0 < number(value) < L


def Hs(label: str, *parts: Part) -> int:
    return number(hashlib.sha512(frame(label, *parts)).digest()) % L


def times(scalar: int, point: bytes) -> bytes:
    if scalar % L == 0 or point == IDENTITY:
        return IDENTITY
    return bindings.crypto_scalarmult_ed25519_noclamp((scalar % L).to_bytes(32, "little"), point)


def add(*points: bytes) -> bytes:
    return reduce(bindings.crypto_core_ed25519_add, points) if points else IDENTITY


def weighted_sum(scalars: Iterable[int], points: Iterable[bytes]) -> bytes:
    return add(*(times(scalar, point) for scalar, point in zip(scalars, points, strict=True)))


@cache
def card_point(card: int) -> bytes:
    tries = count()
    while True:
        point = H("card", card, next(tries))
        try:
            # Addition takes any point of the curve; multiplication would take only the subgroup.
            for _ in range(3):
                point = add(point, point)
        except exceptions.RuntimeError:
            continue
        return point
