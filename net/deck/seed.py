"""What a seat's seed stands for: its hash, its key and its permutation. No proof is involved, so an audit
made from these does not depend on the proof code."""

from collections.abc import Sequence

from net.crypto import group
from net.crypto.group import Point
from net.crypto.hashing import digest
from net.deck.terms import Terms

SEED_SIZE = 32


def seed_hash(terms: Terms, seat: int, seed: bytes) -> bytes:
    return digest("seed hash", terms.id, seat, seed)


def seed_key(terms: Terms, seat: int, seed: bytes) -> int:
    return group.hash_to_scalar("seed key", terms.id, seat, seed)


def permutation(terms: Terms, seat: int, seed: bytes) -> list[int]:
    """The positions sorted by a hash of each, which favours no order."""
    return sorted(terms.cards, key=lambda j: digest("seed order", terms.id, seat, seed, j))


def shuffled(k: int, π: Sequence[int], X: Sequence[Point]) -> tuple[Point, ...]:
    return tuple(group.multiply(k, X[j]) for j in π)
