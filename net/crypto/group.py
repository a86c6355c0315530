"""The prime-order subgroup of edwards25519, through libsodium. A point is its 32 bytes; a scalar is an `int`,
taken modulo `ORDER`, and travels as 32 little-endian bytes."""

import functools
import secrets
from collections.abc import Callable, Iterable, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, starmap
from typing import TypeVar

from nacl.exceptions import CryptoError

from net.crypto import sodium
from net.crypto.errors import Refused, UnsafeLibrary
from net.crypto.hashing import Part, digest, numbered_wide_digests, wide_digest

Point = bytes
T = TypeVar("T")
R = TypeVar("R")

SIZE = 32
ORDER = 2**252 + 27742317777372353535851937790883648493
G: Point = bytes.fromhex("58" + "66" * 31)
IDENTITY: Point = bytes.fromhex("01" + "00" * 31)
FEWEST_TO_SHARE = 24
"""Multiplications that are worth a second thread, which costs about one of them."""

_HELPER = ThreadPoolExecutor(1, thread_name_prefix="sums")
_G_PLUS_ORDER_TWO: Point = bytes.fromhex("95" + "99" * 31)
_BAD_POINT = "a point is not a canonical member of the group"


def self_test() -> None:
    """Refuse a libsodium that takes a point plus the point of order 2 for a member of the group. With one,
    a tag would have two forms, and a seat could deny a card that it holds."""
    if not (sodium.has_crypto_core_ed25519 and sodium.has_crypto_scalarmult_ed25519):
        raise UnsafeLibrary("this libsodium is a minimal build; install PyNaCl from its wheel")
    advice = "this libsodium accepts points outside the group; install PyNaCl 1.6.2 or later"
    if sodium.crypto_core_ed25519_is_valid_point(_G_PLUS_ORDER_TWO):
        raise UnsafeLibrary(advice)
    try:
        multiply(2, _G_PLUS_ORDER_TWO)
    except Refused:
        return
    raise UnsafeLibrary(advice)


def check_length(items: Sized, length: int, what: str) -> None:
    if len(items) != length:
        raise Refused(f"{what}: {len(items)} where {length} belong")


def check_point(point: Point) -> None:
    """Refuse all but the canonical form of a member of the group other than the identity."""
    if len(point) != SIZE or not sodium.crypto_core_ed25519_is_valid_point(point):
        raise Refused(_BAD_POINT)


def read_scalar(data: bytes) -> int:
    check_length(data, SIZE, "bytes in a scalar")
    scalar = int.from_bytes(data, "little")
    if not 0 < scalar < ORDER:
        raise Refused("a scalar is zero or not canonical")
    return scalar


def write_scalar(scalar: int) -> bytes:
    return (scalar % ORDER).to_bytes(SIZE, "little")


def random_scalar() -> int:
    return 1 + secrets.randbelow(ORDER - 1)


def hash_to_scalar(label: str, *parts: Part) -> int:
    return int.from_bytes(wide_digest(label, *parts), "little") % ORDER


def hash_to_scalars(count: int, label: str, *parts: Part) -> list[int]:
    """`hash_to_scalar(label, *parts, i)` for each `i` below `count`."""
    return [int.from_bytes(each, "little") % ORDER for each in numbered_wide_digests(count, label, *parts)]


def invert(scalar: int) -> int:
    # Python's own modular inverse takes a time that depends on the scalar, which here is a key.
    return int.from_bytes(sodium.crypto_core_ed25519_scalar_invert(write_scalar(scalar)), "little")


def hash_to_point(label: str, *parts: Part) -> Point:
    """Eight times the first hash that is a point of the curve. Its time varies: for public inputs only."""
    # Half of all hashes are points.
    for counter in range(256):
        point = digest(label, *parts, counter)
        try:
            for _ in range(3):
                point = add(point, point)
        except CryptoError:
            continue
        return point
    raise UnsafeLibrary("this libsodium cannot add points; install PyNaCl from its wheel")


def multiply(scalar: int, point: Point) -> Point:
    """`scalar·point`. libsodium first makes the checks of `check_point`, so a received point that is going
    to be multiplied needs no other. It also refuses a zero scalar."""
    try:
        if point == G:
            # Five times as fast, from a table.
            return sodium.crypto_scalarmult_ed25519_base_noclamp(write_scalar(scalar))
        return sodium.crypto_scalarmult_ed25519_noclamp(write_scalar(scalar), point)
    except CryptoError as error:
        raise Refused(_BAD_POINT if scalar % ORDER else "a product is the identity") from error


def add(first: Point, second: Point) -> Point:
    """The sum of two points that are already checked: libsodium's addition does not test the subgroup."""
    return sodium.crypto_core_ed25519_add(first, second)


def total(points: Iterable[Point]) -> Point:
    return functools.reduce(sodium.crypto_core_ed25519_add, points)


def combine(scalars: Sequence[int], points: Sequence[Point]) -> Point:
    """`Σ scalars[i]·points[i]`, checking every point."""
    terms = list(zip(scalars, points, strict=True))
    return total(_in_halves(lambda half: total(starmap(multiply, half)), terms))


def scale(scalar: int, points: Sequence[Point]) -> tuple[Point, ...]:
    """`scalar·point` for each point, checking every one."""
    return tuple(chain(*_in_halves(lambda half: [multiply(scalar, point) for point in half], points)))


def _in_halves(work: Callable[[Sequence[T]], R], items: Sequence[T]) -> list[R]:
    """libsodium releases the GIL, and the whole table waits for each proof, so a long list gets two cores."""
    if len(items) < FEWEST_TO_SHARE:
        return [work(items)]
    middle = len(items) // 2
    second = _HELPER.submit(work, items[middle:])
    first = work(items[:middle])
    # A helper that has not begun is busy, has no core, or did not survive a fork: do not wait for it.
    return [first, work(items[middle:]) if second.cancel() else second.result()]


class Equations:
    """Several equations, checked as one so that a point which they share is multiplied once.

    Each is weighted by a secret random scalar. The group's order is prime, so if any is false the weighted
    sum is the identity with a chance of 1 in `ORDER`.
    """

    def __init__(self) -> None:
        self._scalars: dict[Point, int] = {}

    def require(self, left: Iterable[tuple[int, Point]], right: Iterable[tuple[int, Point]]) -> None:
        """Add the equation `Σ left = Σ right`, whose terms are a scalar and the point that it multiplies."""
        weight = random_scalar()
        for factor, terms in ((weight, left), (-weight, right)):
            for scalar, point in terms:
                self._scalars[point] = self._scalars.get(point, 0) + factor * scalar

    def hold(self) -> bool:
        return combine(list(self._scalars.values()), list(self._scalars)) == IDENTITY
