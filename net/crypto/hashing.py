"""Labelled hashes. Every part carries its length, so two different inputs never give the same bytes."""

import hashlib
from collections.abc import Iterator

Part = bytes | int | str

_PREFIX = "sixes/1/"
"""Before every label. It would change only with the cryptography, not with a game's version."""
_NUMBER_SIZE = 8


def frame(label: str, *parts: Part) -> bytes:
    """Join a label and the parts, each behind its length in four big-endian bytes."""
    chunks = []
    for part in (_PREFIX + label, *parts):
        if isinstance(part, int):
            part = part.to_bytes(_NUMBER_SIZE, "big")
        elif isinstance(part, str):
            part = part.encode()
        chunks += [len(part).to_bytes(4, "big"), part]
    return b"".join(chunks)


def digest(label: str, *parts: Part) -> bytes:
    """SHA-256 of the framed parts."""
    return hashlib.sha256(frame(label, *parts)).digest()


def wide_digest(label: str, *parts: Part) -> bytes:
    """SHA-512 of the framed parts: wide enough to reduce to a scalar without bias."""
    return hashlib.sha512(frame(label, *parts)).digest()


def numbered_digests(count: int, label: str, *parts: Part) -> Iterator[bytes]:
    """`digest(label, *parts, i)` for each `i` below `count`."""
    return (hashlib.sha256(data).digest() for data in _numbered_frames(count, label, parts))


def numbered_wide_digests(count: int, label: str, *parts: Part) -> Iterator[bytes]:
    """`wide_digest(label, *parts, i)` for each `i` below `count`."""
    return (hashlib.sha512(data).digest() for data in _numbered_frames(count, label, parts))


def _numbered_frames(count: int, label: str, parts: tuple[Part, ...]) -> Iterator[bytes]:
    # Framing costs more than hashing, and these frames differ only in their last bytes.
    start = frame(label, *parts, 0)[:-_NUMBER_SIZE]
    return (start + i.to_bytes(_NUMBER_SIZE, "big") for i in range(count))
