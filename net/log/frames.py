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


class Damaged(BadFile):
    """A frame's bytes have changed."""


class CutShort(Exception):
    """The file ends in the middle of a frame or of its first line."""


def first_line(kind: str, version: int) -> bytes:
    return f"sixes {kind} {version}\n".encode()


def pack(data: bytes) -> bytes:
    size = len(data)
    return _HEAD.pack(size, zlib.crc32(size.to_bytes(4, "big")), zlib.crc32(data)) + data


def read_frames(file: BinaryIO, kind: str, version: int) -> Iterator[bytes]:
    """Check the first line, then yield each frame's data."""
    _read_first_line(file, kind, version)
    while head := file.read(_HEAD.size):
        start = file.tell() - len(head)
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


def _read_first_line(file: BinaryIO, kind: str, version: int) -> None:
    expected = first_line(kind, version)
    line = file.readline(len(expected) + 8)
    if line == expected:
        return
    if expected.startswith(line):
        raise CutShort
    name, _, number = line.removesuffix(b"\n").rpartition(b" ")
    if name == f"sixes {kind}".encode() and number.isdigit() and int(number) != version:
        raise BadFile(f"a {kind} of format {int(number)}; this version of Sixes reads format {version}")
    raise BadFile(f"not a Sixes {kind}")
