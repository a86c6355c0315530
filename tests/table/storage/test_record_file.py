"""What people give to `sixes verify`: each is read, or the fault names the cause."""

import base64
import bz2
import gzip
import io
import json
import lzma
import os
import socket
import subprocess
import sys
import tarfile
import threading
import zipfile
import zlib
from pathlib import Path

import pytest

from net.log.evidence import Double
from net.log.record import read_record, record_chunks
from sixes_tui.table.api.failures import Failure
from sixes_tui.table.storage import record_file
from sixes_tui.table.storage.replay import load_replay
from sixes_tui.table.storage.verify import verify

FORMATS = Path(__file__).parents[2] / "formats"
PATH = FORMATS / "v1-drop-at-unlock.sixes"
RECORD = PATH.read_bytes()
HEAD = json.loads((FORMATS / "records.json").read_text())[PATH.name]["head"]


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("game.sixes", data)
    return file.getvalue()


def tarred(data):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        (member := tarfile.TarInfo("game.sixes")).size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


def as_text(data, encoding):
    return data.decode("latin-1").encode(encoding)


MISTAKES = {
    "empty": (b"", "the file is empty"),
    "empty, gzipped": (gzip.compress(b""), "the file is empty"),
    "zeros": (bytes(len(RECORD)), "nothing but zeros"),
    "zip": (zipped(RECORD), "a zip archive; unpack"),
    "tar": (tarred(RECORD), "a tar archive; unpack"),
    "tar.gz": (gzip.compress(tarred(RECORD)), "a tar archive; unpack"),
    "gzip twice": (gzip.compress(gzip.compress(RECORD)), "gzipped twice"),
    "bzip2": (bz2.compress(RECORD), "bzip2"),
    "xz": (lzma.compress(RECORD, preset=0), "xz"),
    "lzma": (lzma.compress(RECORD, lzma.FORMAT_ALONE, preset=0), "lzma"),
    "zlib": (zlib.compress(RECORD), "zlib"),
    "base64": (base64.encodebytes(RECORD), "base64"),
    "CRLF": (RECORD.replace(b"\n", b"\r\n"), "line ends were changed"),
    "CR": (RECORD.replace(b"\n", b"\r"), "line ends were changed"),
    "CRLF, gzipped": (gzip.compress(RECORD.replace(b"\n", b"\r\n")), "line ends were changed"),
    "BOM": (b"\xef\xbb\xbf" + RECORD, "byte order mark"),
    **{name: (as_text(RECORD, name), "UTF-16") for name in ("utf-16", "utf-16-le", "utf-16-be")},
    "utf-32": (as_text(RECORD, "utf-32"), "UTF-32"),
    "Latin-1 to UTF-8": (as_text(RECORD, "utf-8"), "saved as text"),
    "replacement characters": (RECORD.decode(errors="replace").encode(), "saved as text"),
    "spaces for zeros": (RECORD.replace(b"\0", b" "), "saved as text"),
    "spaces at line ends": (RECORD.replace(b"\n", b" \n"), "saved as text"),
    "headers": (b"HTTP/1.1 200 OK\r\n\r\n" + RECORD, "before the record's first line"),
    "journal": ((FORMATS / "v1.journal").read_bytes(), "journal of an unfinished game"),
    "summary": ((FORMATS / "v1.summary").read_bytes(), "a game's summary"),
    "web page": (b"\n<!DOCTYPE html><title>Sign in</title>", "a web page"),
    "JSON lines": (b'{"event": "start"}\n', "--record FILE"),
    "anything else": (b"Dear Ana,\n", "not a Sixes record"),
}


@pytest.fixture
def check(tmp_path):
    def check(data):
        (tmp_path / "record").write_bytes(data)
        return verify(tmp_path / "record")

    return check


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_named_and_blamed_on_nobody(name, check):
    data, cause = MISTAKES[name]
    fault = check(data).fault
    assert (fault.entry, fault.seat) == (0, None)
    assert cause in fault.reason


def test_line_ends_changed_the_other_way_are_told_from_other_damage(check):
    record = next(data for data in map(Path.read_bytes, sorted(FORMATS.glob("v1*.sixes"))) if b"\r\n" in data)
    assert "line ends were changed" in check(record.replace(b"\r\n", b"\n")).fault.reason
    assert check(record.replace(b"\r\n", b"\r")).fault.reason.endswith("is damaged")


def test_a_folder_is_named_as_one(tmp_path):
    with pytest.raises(Failure, match="it is a folder"):
        verify(tmp_path)


def test_a_gzipped_record_is_verified_and_replayed(check, tmp_path):
    assert check(gzip.compress(RECORD[:999]) + gzip.compress(RECORD[999:])) == verify(PATH)
    assert load_replay(tmp_path / "record").head == HEAD


def test_a_broken_gzip_file_is_never_sound(check):
    whole = gzip.compress(RECORD)
    for length in (2, 11, 500, len(whole) // 2, len(whole) - 1):
        assert check(whole[:length]).fault.reason == "the gzip file is cut short"
    for broken in (whole[:2] + b"\0" + whole[3:], whole[:-8] + bytes(8), whole + b"more"):
        assert check(broken).fault.reason == "the gzip file is damaged"


def test_a_gzip_bomb_of_true_evidence_is_stopped(check, monkeypatch):
    monkeypatch.setattr(record_file, "FREE_EXPANSION", 1000)
    items = list(read_record(io.BytesIO((FORMATS / "v1-double-signature.sixes").read_bytes())))
    double = next(item for item in items if isinstance(item, Double))
    line, first, evidence = record_chunks([items[0], double], 1)
    verdict = check(gzip.compress(line + first + evidence * 1000))
    assert "over 8 times its size" in verdict.fault.reason
    assert 0 < len(verdict.evidence) < 1000


def command_line(**how):
    command = [sys.executable, "-m", "sixes_tui", "verify", "--json", "/dev/stdin"]
    return json.loads(subprocess.run(command, capture_output=True, check=True, **how).stdout)


def test_a_record_is_read_from_standard_input():
    assert command_line(input=RECORD)["head"] == HEAD


@pytest.mark.skipif(sys.platform == "win32", reason="a socket cannot be standard input there")
def test_also_if_that_is_a_socket():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 17)
        ours.sendall(gzip.compress(RECORD))
        ours.shutdown(socket.SHUT_WR)
        assert command_line(stdin=theirs)["head"] == HEAD


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes in its file system")
@pytest.mark.parametrize("ahead", [record_file.PIPE_AHEAD, 100])
def test_a_record_is_read_from_a_named_pipe_that_trickles(tmp_path, monkeypatch, ahead):
    def write():
        with (tmp_path / "pipe").open("wb", buffering=0) as pipe:
            for start in range(0, len(RECORD), 7):
                pipe.write(RECORD[start : start + 7])

    monkeypatch.setattr(record_file, "PIPE_AHEAD", ahead)
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=write, daemon=True).start()
    parts = []
    verdict = verify(tmp_path / "pipe", progress=parts.append)
    assert (verdict.finished, verdict.head, parts[-1]) == (True, HEAD, 1)
