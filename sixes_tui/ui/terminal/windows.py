"""A Windows console, set to read and write the same escape sequences as any other terminal."""

import codecs
import ctypes
import sys
from collections.abc import Callable
from contextlib import suppress
from ctypes import wintypes

assert sys.platform == "win32"

_KERNEL = ctypes.WinDLL("kernel32")
_KERNEL.GetStdHandle.restype = wintypes.HANDLE
_STANDARD_INPUT, _STANDARD_OUTPUT = -10, -11
_REPORT_SIZE, _SEQUENCES_IN = 0x8, 0x200
_CONTROLS_OUT, _SEQUENCES_OUT = 0x1, 0x4
_KEY_EVENT, _SIZE_EVENT = 1, 4
_TIMED_OUT = 0x102
_ALT_KEY = 0x12
_AT_ONCE = 1024


class _InputRecord(ctypes.Structure):
    """INPUT_RECORD, laid out as for a key. The other kinds are no longer."""

    _fields_ = (
        ("kind", wintypes.WORD),
        ("down", wintypes.BOOL),
        ("repeats", wintypes.WORD),
        ("key", wintypes.WORD),
        ("scan_code", wintypes.WORD),
        ("utf16", wintypes.WORD),
        ("modifiers", wintypes.DWORD),
    )


class WindowsTerminal:
    def __init__(self, resized: Callable[[], None]) -> None:
        self._resized = resized
        self._keyboard = wintypes.HANDLE(_KERNEL.GetStdHandle(_STANDARD_INPUT))
        self._screen = wintypes.HANDLE(_KERNEL.GetStdHandle(_STANDARD_OUTPUT))
        self._found = _mode(self._keyboard), _mode(self._screen)
        self._utf16 = codecs.getincrementaldecoder("utf-16-le")("ignore")

    def take(self) -> None:
        _KERNEL.SetConsoleMode(self._keyboard, _REPORT_SIZE | _SEQUENCES_IN)
        _KERNEL.SetConsoleMode(self._screen, self._found[1] | _CONTROLS_OUT | _SEQUENCES_OUT)

    def give_back(self) -> None:
        _KERNEL.FlushConsoleInputBuffer(self._keyboard)
        _KERNEL.SetConsoleMode(self._keyboard, self._found[0])
        _KERNEL.SetConsoleMode(self._screen, self._found[1])

    def read(self, seconds: float) -> bytes | None:
        if _KERNEL.WaitForSingleObject(self._keyboard, int(seconds * 1000) + 1) == _TIMED_OUT:
            return b""
        records, count = (_InputRecord * _AT_ONCE)(), wintypes.DWORD()
        if not _KERNEL.ReadConsoleInputW(self._keyboard, records, _AT_ONCE, ctypes.byref(count)):
            return None
        typed = b""
        for record in records[: count.value]:
            if record.kind == _SIZE_EVENT:
                self._resized()
            # A character typed by its number comes as Alt is let go.
            elif record.kind == _KEY_EVENT and record.utf16 and (record.down or record.key == _ALT_KEY):
                typed += record.utf16.to_bytes(2, "little") * max(record.repeats, 1)
        return self._utf16.decode(typed).encode()

    def write(self, text: str) -> None:
        if sys.__stdout__ is not None:
            with suppress(OSError):
                sys.__stdout__.write(text)
                sys.__stdout__.flush()


def _mode(handle: wintypes.HANDLE) -> int:
    mode = wintypes.DWORD()
    _KERNEL.GetConsoleMode(handle, ctypes.byref(mode))
    return mode.value
