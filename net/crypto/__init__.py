"""The group, hashing, signatures and proofs."""

__all__: list[str] = []
