"""What the terminal can show, and how to show text on one that knows only ASCII."""

import locale
import os
import sys
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

_BEFORE_UNICODE = ("vt52", "vt1", "vt2", "vt3", "vt4", "vt5", "ansi", "wy", "dumb", "unknown")
_BEFORE_XTERM = ("linux", "vt", "ansi", "cons", "wy")
_ONE_COLOUR = ("vt52", "vt1", "vt2", "vt3", "vt4", "wy", "dumb", "unknown")


@dataclass(frozen=True)
class Look:
    ascii: bool = False
    colour: bool = True
    remote: bool = False
    """The terminal is at the far end of SSH, where motion is off unless the person turns it on."""

    @classmethod
    def detect(cls, environ: Mapping[str, str] = os.environ, *, ascii: bool = False) -> "Look":
        term = environ.get("TERM", "").lower()
        monochrome = term.startswith(_ONE_COLOUR) or term.endswith(("-m", "-mono"))
        return cls(
            ascii=ascii or term.startswith(_BEFORE_UNICODE) or not _speaks_utf8(environ),
            colour=not environ.get("NO_COLOR") and not monochrome,
            remote=any(environ.get(name) for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY")),
        )


def is_dumb(environ: Mapping[str, str] = os.environ) -> bool:
    """Whether the terminal cannot move its cursor. Windows consoles can, and set no TERM."""
    term = environ.get("TERM", "").lower()
    return term in ("dumb", "unknown", "vt52") or (not term and sys.platform != "win32")


def is_old(environ: Mapping[str, str] = os.environ) -> bool:
    """Whether the terminal would print the tail of a window title, or of any code as new, on the screen."""
    return environ.get("TERM", "").lower().startswith(_BEFORE_XTERM)


def is_apple_terminal(environ: Mapping[str, str] = os.environ) -> bool:
    """It has 256 colours, and prints the tail of a question about its modes."""
    return environ.get("TERM_PROGRAM") == "Apple_Terminal"


def _speaks_utf8(environ: Mapping[str, str]) -> bool:
    ctype = environ.get("LC_CTYPE", "")
    # Python puts this value there itself when the locale is C, or is not installed.
    coerced = bool(sys.flags.utf8_mode) and ctype in ("C.UTF-8", "C.utf8")
    name = environ.get("LC_ALL") or ("" if coerced else ctype) or environ.get("LANG")
    if not name or "utf8" in name.lower().replace("-", ""):
        return True
    if name in ("C", "POSIX") or "." in name or coerced:
        return False
    return locale.getencoding().lower() == "utf-8"


_LIKE = {
    char: plain
    for plain, chars in {
        "D": "♦♢◆",
        "H": "♥♡",
        "S": "♠♤",
        "C": "♣♧",
        "-": "─━┄┅┈┉╌╍╴╶╸╺–—−·▔▁",
        "=": "═≡",
        "|": "│┃║╵╷╹╻▏▕▎▊▌▐▮",
        ":": "┆┇┊┋╎╏░",
        "#": "█▓▒▀▄▂▃▅▆▇■",
        "o": "●○◉◎◯øº°",
        "*": "•★☆✦",
        ">": "▶▸►→›»❯",
        "<": "◀◂◄←‹«",
        "^": "▲▴↑",
        "v": "▼▾↓",
        "+": "✓✔",
        "x": "✗✘×",
        "'": "‘’",
        '"': "“”",
        ".": "…",
        " ": "¿¡",
        "!": "⚠",
    }.items()
    for char in chars
}
_IN_PROSE = {"…": "...", "¿": "", "¡": "", "ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe"}


def to_ascii(text: str, *, keep_width: bool = False) -> str:
    """The nearest ASCII. With `keep_width`, each character takes as many cells as it did."""
    if text.isascii():
        return text
    return "".join(char if char.isascii() else _nearest(char, keep_width) for char in text)


def _nearest(char: str, keep_width: bool) -> str:
    if not keep_width and char in _IN_PROSE:
        return _IN_PROSE[char]
    if char in _LIKE:
        return _LIKE[char]
    if unicodedata.category(char) in ("Mn", "Me", "Mc", "Cf"):
        return ""
    if unicodedata.east_asian_width(char) in "WF":
        return "??" if keep_width else "?"
    if "\u2500" <= char <= "\u257f":
        return "+"
    if "\u2580" <= char <= "\u259f":
        return "#"
    base = unicodedata.normalize("NFKD", char)[0]
    return base if base.isascii() else "?"
