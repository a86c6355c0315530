"""The framing of records and journals. The checksums tell a file cut short from a damaged one; forgery is
the signatures' business."""

import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

MAX_FRAME = 1 << 20
"""Holds the longest trail of evidence."""

_HEAD = struct.Struct(">III")


class BadFile(Exception):
    """Not a file of the kind and version expected."""


class NewerFormat(BadFile):
    """A later release made the file."""


class Damaged(BadFile):
    """A frame's bytes have changed."""


class CutShort(Exception):
    """The file ends in the middle of a frame or of its first line."""


def first_line(kind: str, version: int) -> bytes:
    return f"sixes {kind} {version}\n".encode()


def pack(data: bytes) -> bytes:
    size = len(data)
    return _HEAD.pack(size, zlib.crc32(size.to_bytes(4, "big")), zlib.crc32(data)) + data


def read_frames(file: BinaryIO, kind: str, newest: int) -> Iterator[bytes]:
    """Each frame's data, from a file of any version up to `newest`."""
    yield from open_frames(file, kind, newest)[1]


def open_frames(file: BinaryIO, kind: str, newest: int) -> tuple[int, Iterator[bytes]]:
    """The version in the first line, and the frames after it. The file may be a pipe."""
    known = {first_line(kind, version): version for version in range(1, newest + 1)}
    line = file.readline(len(first_line(kind, newest)) + 8)
    if line in known:
        return known[line], _frames(file, len(line))
    if any(whole.startswith(line) for whole in known):
        raise CutShort
    name, _, number = line.removesuffix(b"\n").rpartition(b" ")
    if name == f"sixes {kind}".encode() and number.isdigit() and int(number) > newest:
        raise NewerFormat(
            f"a {kind} of format {int(number)}, made by a newer Sixes; this one reads up to format {newest}"
        )
    raise BadFile(f"not a Sixes {kind}")


def _frames(file: BinaryIO, start: int) -> Iterator[bytes]:
    while head := file.read(_HEAD.size):
        if len(head) < _HEAD.size:
            raise CutShort
        size, size_sum, data_sum = _HEAD.unpack(head)
        if size_sum != zlib.crc32(head[:4]):
            raise Damaged(f"the length at byte {start} is damaged")
        if size > MAX_FRAME:
            raise Damaged(f"the frame at byte {start} is over the limit of {MAX_FRAME} bytes")
        data = file.read(size)
        if len(data) < size:
            raise CutShort
        if data_sum != zlib.crc32(data):
            raise Damaged(f"the frame at byte {start} is damaged")
        yield data
        start += _HEAD.size + size
