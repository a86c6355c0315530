"""Labelled hashes. Every part carries its length, so two different inputs never give the same bytes."""

from cryptography.hazmat.primitives import hashes

VERSION = 1
"""The protocol's version. Every hash and signature binds it."""

Part = bytes | int | str


def frame(label: str, *parts: Part) -> bytes:
    """Join the version, a label and the parts, each behind its length in four big-endian bytes."""
    chunks = []
    for part in (f"sixes/{VERSION}/{label}", *parts):
        if isinstance(part, int):
            part = part.to_bytes(8, "big")
        elif isinstance(part, str):
            part = part.encode()
        chunks += [len(part).to_bytes(4, "big"), part]
    return b"".join(chunks)


def digest(label: str, *parts: Part) -> bytes:
    """SHA-256 of the framed parts."""
    return _hash(hashes.SHA256(), frame(label, *parts))


def wide_digest(label: str, *parts: Part) -> bytes:
    """SHA-512 of the framed parts: wide enough to reduce to a scalar without bias."""
    return _hash(hashes.SHA512(), frame(label, *parts))


def _hash(algorithm: hashes.HashAlgorithm, data: bytes) -> bytes:
    state = hashes.Hash(algorithm)
    state.update(data)
    return state.finalize()
