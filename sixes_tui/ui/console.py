"""Standard input and output as lines, for `--json` and `--plain`. All they await is in one queue."""

import errno
import os
import queue
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sixes_tui.table.api.client import Client, Update
from sixes_tui.ui.look import to_ascii

MAX_LINE = 4096
"""Bytes kept of one line of input: several times the longest line of chat."""
MAX_AHEAD = 1024
"""Lines read before they are wanted. Past that the writer waits, so endless input takes no memory."""


class CutOff(BaseException):
    """The system told us to stop, or nobody reads our output any more. Like Ctrl+C, it can come anywhere."""


@dataclass(frozen=True)
class Typed:
    line: str | None
    """None at the end of input."""


def is_terminal(descriptor: int) -> bool:
    """Whether a person may be there. Windows calls every character device a terminal, even NUL."""
    if sys.platform == "win32" and os.isatty(descriptor):
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return os.isatty(descriptor)


def stop_on_signals() -> None:
    """Turn SIGTERM and SIGHUP into `CutOff`, unless they are ignored, as under nohup."""
    numbers = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]

    def stop(*_details: object) -> None:
        for number in numbers:  # A dying terminal sends SIGHUP twice, and the second must not undo the exit.
            signal.signal(number, signal.SIG_IGN)
        raise CutOff

    for number in numbers:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)


class Console:
    def __init__(self, *, ascii: bool = False) -> None:
        self.ascii = ascii
        self.interactive = is_terminal(0)
        self._ended = False
        self._inbox: queue.SimpleQueue[Typed | Update] = queue.SimpleQueue()
        self._room = threading.Semaphore(MAX_AHEAD)
        self._reading = False
        self._returned: deque[str] = deque()

    @property
    def ended(self) -> bool:
        """Every line has been handed out, and no more will come."""
        return self._ended and not self._returned

    def say(self, *lines: str) -> None:
        text = "".join(line + "\n" for line in lines)
        if sys.stdout is None:
            raise CutOff
        try:
            sys.stdout.write(to_ascii(text) if self.ascii else text)
            sys.stdout.flush()
        except OSError as error:
            if error.errno == errno.ENOSPC:  # Otherwise the reader has gone, and needs no telling.
                print(f"sixes: {error.strerror}", file=sys.stderr)
            # Python flushes once more on its way out, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise CutOff from None

    @contextmanager
    def seated(self, client: Client) -> Iterator[None]:
        """Take `client`'s updates into the queue, and close it in the way that fits how the block ends."""
        leaving = True
        try:
            client.start(self._inbox.put)
            yield
        except (CutOff, Exception):
            leaving = False
            raise
        finally:
            client.close(leaving=leaving)
            self._drop_updates()

    def next(self) -> Typed | Update:
        """Wait for a line or an update. Call `used` when done with a line."""
        if not self._reading:
            self._reading = True
            if sys.platform != "win32":
                signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # Or a job in the background would stop.
            threading.Thread(target=self._read, name="stdin", daemon=True).start()
        if self._returned:
            return Typed(self._returned.popleft())
        while True:
            try:
                item = self._inbox.get(timeout=1)  # Windows sees Ctrl+C only between waits.
            except queue.Empty:
                continue
            if item == Typed(None):
                if self.interactive and not is_terminal(0):
                    raise CutOff
                self._ended = True
            return item

    def used(self) -> None:
        self._room.release()

    def put_back(self, lines: Sequence[str]) -> None:
        """Hand out again, first of all, lines that were taken and not used."""
        self._returned.extendleft(reversed(lines))

    def ask(self, question: str) -> str | None:
        """The next line, or None at the end of input. For use away from a table."""
        self.say(question)
        while not self.ended:
            item = self.next()
            if isinstance(item, Typed) and item.line is not None:
                self.used()
                return item.line
        return None

    def _drop_updates(self) -> None:
        """Keep a closed table's last words from the next one."""
        while not self._inbox.empty():
            item = self._inbox.get()
            if isinstance(item, Typed):
                if item.line is None:
                    self._ended = True
                else:
                    self._returned.append(item.line)

    def _read(self) -> None:
        start = b""
        while data := _read_input():
            *lines, start = (start + data).split(b"\n")
            start = start[:MAX_LINE]
            for line in lines:
                self._room.acquire()
                self._inbox.put(Typed(decode_line(line)))
        if start:
            self._inbox.put(Typed(decode_line(start)))
        self._inbox.put(Typed(None))


def decode_line(line: bytes) -> str:
    """UTF-8, or failing that what a Latin-1 keyboard meant."""
    try:
        return line[:MAX_LINE].decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        return line[:MAX_LINE].decode("latin-1").strip()


def _read_input() -> bytes:
    """Some bytes, or none at the end. Unbuffered: a thread that waits in a buffer aborts Python's exit."""
    while True:
        try:
            data: bytes | None = sys.stdin.buffer.raw.read(MAX_LINE)  # type: ignore[union-attr]
        except (AttributeError, ValueError):  # Standard input is closed.
            return b""
        except OSError:
            if not is_terminal(0):
                return b""
            data = None  # The terminal lives, but we are in the background.
        if data is not None:
            return data
        time.sleep(0.1)
