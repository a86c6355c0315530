"""A terminal on Linux or macOS: its modes, and reads and writes that outlast its death."""

import os
import select
import sys
import termios
import tty
from contextlib import suppress
from typing import Any

assert sys.platform != "win32"

_KEYBOARD = 0


class PosixTerminal:
    def __init__(self) -> None:
        self._screen = 1 if os.isatty(1) else 2
        self._found: list[Any] | None = None

    def take(self) -> None:
        """Have each key at once and unechoed, with Ctrl+C, Ctrl+S and Ctrl+Z as keys like any other.

        A job in the background is stopped here until `fg`.
        """
        with suppress(termios.error):
            self._found = self._found or termios.tcgetattr(_KEYBOARD)
            modes: list[Any] = [*self._found[: tty.CC], list(self._found[tty.CC])]
            modes[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
            modes[tty.IFLAG] &= ~(termios.IXON | termios.IXOFF | termios.ISTRIP)
            modes[tty.IFLAG] &= ~(termios.ICRNL | termios.INLCR | termios.IGNCR)
            modes[tty.CC][termios.VMIN] = 1
            termios.tcsetattr(_KEYBOARD, termios.TCSANOW, modes)

    def give_back(self) -> None:
        """Unread reports of the mouse are dropped, or the shell would get them."""
        if self._found is not None:
            with suppress(termios.error):
                termios.tcflush(_KEYBOARD, termios.TCIFLUSH)
                termios.tcsetattr(_KEYBOARD, termios.TCSANOW, self._found)

    def read(self, seconds: float) -> bytes | None:
        try:
            if not select.select([_KEYBOARD], [], [], seconds)[0]:
                return b""
            if data := os.read(_KEYBOARD, 4096):
                return data
        except BlockingIOError:
            return b""
        except OSError:
            pass
        _forget_dead_terminal()
        return None

    def write(self, text: str) -> None:
        data = text.encode("utf-8", "replace")
        with suppress(OSError):
            while data:
                select.select([], [self._screen], [])
                with suppress(BlockingIOError):
                    data = data[os.write(self._screen, data) :]


def _forget_dead_terminal() -> None:
    """Send last words nowhere, since printing them would raise."""
    with open(os.devnull, "wb") as nowhere:
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream is not None:
                try:
                    os.write(stream.fileno(), b"")
                except OSError:
                    os.dup2(nowhere.fileno(), stream.fileno())
