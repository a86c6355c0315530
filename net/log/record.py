"""The record: a game's entries and evidence in one file, with no secret in it."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from net.log.evidence import Evidence, Logged
from net.log.frames import first_line, pack, read_frames
from net.log.wire import Schema, encode

RECORD_VERSION = 1

Item = Logged | Evidence
_ITEM: Schema[Item] = Schema(Item)


def record_chunks(items: Iterable[Item]) -> Iterator[bytes]:
    yield first_line("record", RECORD_VERSION)
    for item in items:
        yield pack(encode(item))


def read_record(file: BinaryIO) -> Iterator[Item]:
    """Yields items until the file ends or raises `CutShort`, `BadFile` or `Malformed`."""
    return map(_ITEM.decode, read_frames(file, "record", RECORD_VERSION))
