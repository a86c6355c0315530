"""Textual's POSIX driver, made to outlast stray bytes and to end well on a signal or a dead terminal."""

import codecs
import os
import re
import select
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from sixes_tui.ui.driver import CUT_OFF
from sixes_tui.ui.look import is_old

TICK = 0.1
"""Seconds until a lone ESC counts as the key, and half a UTF-8 character as Latin-1."""
LAST_SECONDS = 5
"""How long a stuck terminal may hold up the exit. The journal is safe against a kill at any moment."""

_TOO_NEW = re.compile(r"\x1b\[[<>]\d*u|\x1b\[\?\d+\$p|\x1b\]22;[\w-]*\x07")
"""The kitty keyboard, queries of modes and pointer shapes. An old terminal would print their tails."""


def _as_latin1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start]
    return chr(byte) if byte >= 0xA0 else "", error.start + 1


codecs.register_error("sixes-latin1", _as_latin1)


class _Output:
    """A terminal to write to. Once it is dead, text is dropped: Textual's writer would stop, and the app
    would wait for it for ever."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._waiting: list[str] = []

    def fileno(self) -> int:
        return self._descriptor

    def write(self, text: str) -> None:
        self._waiting.append(text)

    def flush(self) -> None:
        data = "".join(self._waiting).encode("utf-8", "replace")
        self._waiting.clear()
        with suppress(OSError):
            while data:
                select.select([], [self._descriptor], [])
                with suppress(BlockingIOError):
                    data = data[os.write(self._descriptor, data) :]


class PosixDriver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        # Textual draws on standard error, which `2>file` would take away.
        self._file = _Output(1 if os.isatty(1) else 2)  # type: ignore[assignment]
        self._old = is_old()
        self._cut = False
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: self._cut_off())

    def write(self, data: str) -> None:
        if not (self._old and _TOO_NEW.fullmatch(data)):
            super().write(data)

    def _cut_off(self) -> None:
        if self._cut:
            return
        self._cut = True
        last_resort = threading.Timer(LAST_SECONDS, os._exit, [CUT_OFF])
        last_resort.daemon = True
        last_resort.start()
        with suppress(RuntimeError):  # The app has ended already.
            self._loop.call_soon_threadsafe(lambda: self._app.exit(return_code=CUT_OFF))

    def run_input_thread(self) -> None:
        parser = XTermParser()
        decoder = codecs.getincrementaldecoder("utf-8")("sixes-latin1")
        while not self.exit_event.is_set():
            data = self._read()
            if data is None:
                _forget_dead_terminal()
                self._cut_off()
                return
            text = decoder.decode(data, final=not data)
            try:
                messages = [*(parser.feed(text) if text else ()), *parser.tick()]
            except (ValueError, OverflowError):  # Line noise, such as a key whose code is no character.
                parser, messages = XTermParser(), []
            for message in messages:
                self.process_message(message)

    def _read(self) -> bytes | None:
        """What was typed within a tick, or None at the end of input."""
        try:
            if not select.select([self.fileno], [], [], TICK)[0]:
                return b""
            return os.read(self.fileno, 4096) or None
        except BlockingIOError:
            return b""
        except OSError:
            return None


def _forget_dead_terminal() -> None:
    """Send last words nowhere, since printing them would raise."""
    with open(os.devnull, "wb") as nowhere:
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream is not None:
                try:
                    os.write(stream.fileno(), b"")
                except OSError:
                    os.dup2(nowhere.fileno(), stream.fileno())
