"""Reads a fuzzer's bytes as choices. Past its end every choice is the first."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


class Tape:
    def __init__(self, data: bytes) -> None:
        self._data, self._place = data, 0

    def take(self, size: int) -> bytes:
        self._place += size
        return self._data[self._place - size : self._place].ljust(size, b"\0")

    def rest(self) -> bytes:
        return self.take(max(0, len(self._data) - self._place))

    def below(self, bound: int) -> int:
        size = 1 if bound <= 256 else 3
        return int.from_bytes(self.take(size), "big") % max(bound, 1)

    def one_in(self, odds: int) -> bool:
        return self.below(odds) == odds - 1

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def most_of(self, choices: Iterable[T]) -> tuple[T, ...]:
        return tuple(choice for choice in choices if not self.one_in(4))

    def steps(self, most: int) -> Iterator[int]:
        """At least one, and no more once the bytes have run out."""
        for step in range(1 + self.below(most)):
            if step == 0 or self._place < len(self._data):
                yield step
