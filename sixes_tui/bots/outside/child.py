"""A bot's process, spoken to in lines. Threads do the reading and writing, so that no call waits past its
limit, whatever the process does."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

from sixes_tui.bots.outside.faults import MAX_LINE, BotFault, FaultKind

# For a process to end by itself once its input has closed.
PARTING_SECONDS = 1.0

_running: set["Child"] = set()


class Child:
    def __init__(
        self, name: str, command: Sequence[str], *, quiet: bool = False, env: Mapping[str, str] | None = None
    ) -> None:
        """With `quiet`, its standard error is thrown away. Raises `OSError` if it cannot be started."""
        self._name = name
        # In a session of its own it is spared Ctrl+C, and can be ended with all that it started.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env=env,
            start_new_session=True,
        )
        _running.add(self)
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._incoming: SimpleQueue[bytes] = SimpleQueue()
        # A line is read only when one is wanted, so that a flood fills the pipe and not our memory.
        self._wanted: SimpleQueue[bool] = SimpleQueue()
        threading.Thread(target=self._write, args=(self._process.stdin,), daemon=True).start()
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()

    def send(self, line: str) -> None:
        self._outgoing.put(line.encode() + b"\n")

    def receive(self, seconds: float) -> str:
        """Its next line. Raises `BotFault`, and the process is then ended."""
        self._wanted.put(True)
        try:
            line = self._incoming.get(timeout=seconds)
        except Empty:
            self.end()
            raise BotFault(self._name, FaultKind.SLOW, f"{seconds:g}") from None
        if not line:
            status = self.end(PARTING_SECONDS)
            raise BotFault(self._name, FaultKind.EXITED, "" if status is None else str(status))
        text = line.decode(errors="replace")
        if len(line) > MAX_LINE:
            self.end()
            raise BotFault(self._name, FaultKind.NONSENSE, text)
        return text.strip()

    def end(self, patience: float = 0) -> int | None:
        """Close its input, and kill it after so many seconds. Gives its exit status if it ended by itself."""
        self._outgoing.put(b"")
        status = None
        try:
            with suppress(subprocess.TimeoutExpired):
                status = self._process.wait(patience)
        finally:
            self._kill()
        return status

    def _kill(self) -> None:
        with suppress(KeyError, OSError):
            _running.remove(self)  # only once, since its number may be given to another process
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._wanted.put(False)
        self._incoming.put(b"")

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while line := self._outgoing.get():
                pipe.write(line)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while self._wanted.get():
                self._incoming.put(pipe.readline(MAX_LINE + 1))


def end_children() -> None:
    """For a process that is about to exit."""
    for child in list(_running):
        child.end()
