"""Opens what a person gave as a record: a file or a pipe, gzipped or not. If it is something else, or was
changed on its way here, the error says so."""

import codecs
import contextlib
import gzip
import io
import os
import re
import stat
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from net.log.frames import BadFile, Damaged, pack
from sixes_tui.table.api.failures import Failure, Trouble

MOST_EXPANSION, FREE_EXPANSION = 8, 1 << 20
"""A gzip file may unpack to so many times its size, and so many bytes more. Records shrink by a sixth."""
PIPE_AHEAD = 16 << 20
"""Bytes of a pipe that are read at once, to learn its length. They hold 350 rounds."""

_SAMPLE = 1024
_GZIP = b"\x1f\x8b"
_AGAIN = "get it again, sent as a binary file or gzipped"
_LINE_ENDS = f"the record's line ends were changed, as if it were text; {_AGAIN}"
_AS_TEXT = f"the record was opened and saved as text; {_AGAIN}"
_PACKED = {
    rb"\x1f\x8b": "gzipped twice",
    rb"PK(\x03\x04|\x05\x06|\x07\x08)": "a zip archive",
    rb".{257}ustar": "a tar archive",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"Rar!": "a RAR archive",
    rb"MSCF\0": "a cabinet archive",
    rb"BZh\d": "compressed with bzip2",
    rb"\xfd7zXZ": "compressed with xz",
    rb"\x5d\0\0": "compressed with lzma",
    rb"LZIP": "compressed with lzip",
    rb"\x28\xb5\x2f\xfd": "compressed with zstd",
    rb"\x04\x22\x4d\x18": "compressed with lz4",
    rb"\x1f\x9d": "compressed with compress",
    rb"\x78[\x01\x9c\xda]": "compressed with zlib",
    rb"(.*\n)?c2l4ZXMgcmVjb3Jk": "encoded in base64",
}
_CAUSES = {
    rb"\Z": "the file is empty",
    rb"sixes journal ": (
        "this is not a Sixes record but the journal of an unfinished game, which sixes resume opens;"
        " it holds a seat's secret keys, so do not share it"
    ),
    rb"sixes summary ": (
        "this is not a Sixes record but a game's summary; the record has the same name, ending in .sixes"
    ),
    rb"sixes practice ": (
        "this is not a Sixes record but a practice game, whose deals were no secret and have no proofs;"
        " sixes review and sixes replay open it"
    ),
    rb"sixes record \d+\r": _LINE_ENDS,
    rb"sixes record \d+[ \t]": _AS_TEXT,
    rb"\xef\xbb\xbfsixes ": f"the file was saved as text, and got a byte order mark (BOM); {_AGAIN}",
    rb"(\xff\xfe|\xfe\xff)?\0?s\0i\0x\0e\0s": f"the file was saved as UTF-16 text; {_AGAIN}",
    rb"(\xff\xfe\0\0|\0\0\xfe\xff)?\0{0,3}s\0{3}i\0{3}x": f"the file was saved as UTF-32 text; {_AGAIN}",
    **{start: f"the file is {packed}; unpack the record first" for start, packed in _PACKED.items()},
    rb"\0+\Z": "the file starts with nothing but zeros, as after a copy that did not finish",
    rb"\0\x05\x16\x07": "this is not a Sixes record but macOS's notes on a file; use the one without ._",
    rb"version https://git-lfs": "this is not a Sixes record but a Git LFS pointer; run git lfs pull",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html)": "this is not a Sixes record but a web page",
    rb'\{"event"': "this is not a Sixes record but the output of --json; --record FILE writes a record",
}
"""By how the file starts."""


class RecordFile(io.BufferedReader):
    def __init__(self, data: io.RawIOBase, part_read: Callable[[], float]) -> None:
        super().__init__(data)
        self.part_read = part_read
        self._last_reads: deque[bytes] = deque(maxlen=2)

    def read(self, size: int | None = -1, /) -> bytes:
        self._last_reads.append(super().read(size))
        return self._last_reads[-1]

    def lost_a_carriage_return(self) -> bool:
        """Whether the frame just read would be whole with one put back before a line feed."""
        if len(self._last_reads) < 2:
            return False
        head, data = self._last_reads
        frame = head + data
        feeds = (feed.start() for feed in islice(re.finditer(b"\n", frame), 128))
        return any(pack((mended := frame[:at] + b"\r" + frame[at:-1])[len(head) :]) == mended for at in feeds)


@contextlib.contextmanager
def open_record_file(path: Path) -> Iterator[RecordFile]:
    """Raises `BadFile` for what is not a record, and `Failure` or `OSError` for what cannot be read."""
    with _open(path) as file:
        start = file.read(_SAMPLE)
        zipped = start.startswith(_GZIP)
        if not zipped:
            _check_start(start)
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            start += file.read(PIPE_AHEAD)
        size, source = max(len(start), status.st_size), _Rejoined(start, file)
        data = _unzipped(source) if zipped else source
        with RecordFile(data, lambda: min(1.0, source.count / size)) as record:
            try:
                yield record
            except Damaged as damage:
                if record.lost_a_carriage_return():
                    raise Damaged(f"{damage}: {_LINE_ENDS}") from None
                raise


def _open(path: Path) -> BinaryIO:
    if path == Path("/dev/stdin"):
        # Windows has no such file, and Linux cannot open it if it is a socket.
        return open(0, "rb", closefd=False)
    if path.is_dir():
        raise Failure(Trouble.BAD_FILE, f"{path}: it is a folder, and a record is one file")
    return path.open("rb")


def _check_start(start: bytes) -> None:
    if record := re.match(rb"sixes record \d+\n", start):
        # The first frame holds zeros, and bytes that are not UTF-8.
        frame = start[record.end() :]
        if len(frame) > 64 and (b"\0" not in frame or _is_utf8(frame)):
            raise BadFile(_AS_TEXT)
        return
    for pattern, cause in _CAUSES.items():
        if re.match(pattern, start, re.DOTALL):
            raise BadFile(cause)
    if b"sixes record " in start[1:]:
        raise BadFile("something was put before the record's first line")


def _is_utf8(start: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return False
    return True


class _Rejoined(io.RawIOBase):
    """A stream with the start that was taken from it put back. It counts the bytes that it gives."""

    def __init__(self, start: bytes, rest: BinaryIO | io.RawIOBase) -> None:
        self._start, self._rest = io.BytesIO(start), rest
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer)) or b""
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


def _unzipped(source: _Rejoined) -> _Rejoined:
    inside = _Gunzip(source)
    start = inside.read(_SAMPLE)
    _check_start(start)
    return _Rejoined(start, inside)


class _Gunzip(io.RawIOBase):
    def __init__(self, source: _Rejoined) -> None:
        self._source, self._inside = source, gzip.GzipFile(fileobj=source)

    def read(self, size: int = -1, /) -> bytes:
        try:
            data = self._inside.read(size)
        except EOFError:
            raise BadFile("the gzip file is cut short") from None
        except (gzip.BadGzipFile, zlib.error):
            raise BadFile("the gzip file is damaged") from None
        if self._inside.tell() > MOST_EXPANSION * self._source.count + FREE_EXPANSION:
            raise BadFile(f"the gzip file unpacks to over {MOST_EXPANSION} times its size, as no record does")
        return data
