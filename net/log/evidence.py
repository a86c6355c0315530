"""What is stored of a log: its entries, and proof of what peers signed that they should not have."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from net.log.entries import Signed
from net.log.wire import Within

MAX_TRAIL = 48
"""More than one peer can write in a row while another is at the table."""


@dataclass(frozen=True)
class Logged:
    TAG: ClassVar = "entry"
    entry: Signed


@dataclass(frozen=True)
class Refusal:
    """An invalid entry, last in `trail`, behind those of its author's that a drop may roll back."""

    TAG: ClassVar = "refusal"
    trail: Annotated[tuple[Signed, ...], Within(1, MAX_TRAIL)]


@dataclass(frozen=True)
class Double:
    """Two entries by one author that name the same `last`."""

    TAG: ClassVar = "double"
    first: Signed
    second: Signed


Evidence = Refusal | Double
