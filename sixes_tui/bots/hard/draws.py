"""All the chance that `hard` uses. It comes from SHAKE, which is the same on every system."""

import hashlib


class Draws:
    """An endless series of random choices, fixed by its seed."""

    def __init__(self, seed: bytes) -> None:
        self._seed, self._made = seed, 0

    def bits(self, count: int) -> int:
        """`count` is a multiple of 8."""
        return int.from_bytes(self._bytes(count // 8), "little")

    def shuffle(self, items: list[int]) -> None:
        # A deck has fewer than 2**203 orders, so 256 bits favour none.
        draw = self.bits(256)
        for last in range(len(items) - 1, 0, -1):
            draw, other = divmod(draw, last + 1)
            items[last], items[other] = items[other], items[last]

    def _bytes(self, count: int) -> bytes:
        self._made += 1
        return hashlib.shake_128(self._seed + self._made.to_bytes(8, "big")).digest(count)
