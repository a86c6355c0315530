"""Cuts the bytes from a terminal into keys, pastes and escape sequences, however they were split on the way.

Digits, Enter and Space play cards. So no part of a sequence or of a paste may ever be taken for a key.
"""

import codecs
import re
from collections.abc import Iterator

from sixes_tui.ui.terminal.inputs import Burst, KeyPress, Pasted, Received
from sixes_tui.ui.terminal.sequences import ALT, read_character, read_csi, read_ss3

ESC = "\x1b"
MAX_KEPT = 16384
"""Characters kept of one paste or sequence: many times what any field takes."""

# Seconds of silence until...
ESCAPE_SECONDS = 0.1
"""...a lone ESC is the key."""
CHARACTER_SECONDS = 0.5
"""...half a UTF-8 character is Latin-1."""
SEQUENCE_SECONDS = 2.0
"""...the rest of a sequence, or the end of a paste, is no longer expected."""
KEY_SECONDS = 0.005
"""...a character or two were typed, and are not the start of a paste."""
WORD_SECONDS = 0.025
"""...a few characters have ended. Keys that are held down repeat more slowly than this."""
LINE_SECONDS = 0.2
"""...a line has ended. A paste may come in several packets, or a line at a time."""
_LONG_RUN = 64

_CSI, _SS3 = r"(?:\x1b\[|\x9b)", r"(?:\x1bO|\x8f)"
_STRING = r"(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x03\x07\x1b\x9c]*"
_UNFINISHED = re.compile(
    rf"(?:\x1b|{_CSI}(?:M.{{0,2}}|\[|(?![0-9]+\$\Z)[ -?]*)|{_SS3}[0-9;]*|{_STRING}\x1b?)\Z", re.DOTALL
)
_TOKEN = re.compile(
    rf"""
      (?P<run> [^\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]+ )
    | {_CSI} (?P<csi> M... | \[[A-E] | [0-9]+\$ | [ -?]*[@-~] )
    | {_SS3} (?P<ss3> [0-9;]*[@-~] )
    | (?: {_CSI} | {_SS3} ) [ -?]* [^\x03\x1b]?  # broken off
    | {_STRING} (?: [\x07\x9c] | \x1b\\ )?
    | \x1b [ -/]+ [0-~]
    | \x1b (?P<alt> [^\x03\x1b] )
    | (?P<control> . )
    """,
    re.DOTALL | re.VERBOSE,
)
_LATE_TAIL = re.compile(r"[\[\]]|O[0-9;]*[@-~]\Z|P[0-9>!+$]|[PX^_].*\x1b", re.DOTALL)
_PASTE_START, _PASTE_END = "200~", "\x1b[201~"
_TYPED = re.compile(r".|\D\D|\d\r|([^\d \r])\1{2,19}", re.DOTALL)
"""What fingers can send at once: a key or two, or a held key that plays no card."""


def _as_latin1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return chr(error.object[error.start]), error.start + 1


codecs.register_error("sixes-latin1", _as_latin1)


class Decoder:
    """It reads no clock: `now` is in seconds, from any start."""

    def __init__(self) -> None:
        self._utf8 = codecs.getincrementaldecoder("utf-8")("sixes-latin1")
        self._heard = 0.0
        self._unfinished = ""
        self._run = ""
        self._paste: str | None = None
        self._after_escape = False

    @property
    def deadline(self) -> float | None:
        """When `silence` has something to settle."""
        if self._paste is not None:
            return self._heard + SEQUENCE_SECONDS
        if self._utf8.getstate()[0]:
            return self._heard + CHARACTER_SECONDS
        if self._unfinished:
            return self._heard + (ESCAPE_SECONDS if self._unfinished == ESC else SEQUENCE_SECONDS)
        if not self._run:
            return None
        if len(self._run) < 3:
            return self._heard + KEY_SECONDS
        is_line = len(self._run) >= _LONG_RUN or self._run.endswith(("\r", "\n"))
        return self._heard + (LINE_SECONDS if is_line else WORD_SECONDS)

    def feed(self, data: bytes, now: float) -> list[Received]:
        text = self._utf8.decode(data)
        if self._after_escape and now < self._heard + SEQUENCE_SECONDS and _LATE_TAIL.match(text):
            text = ESC + text  # A slow link split a sequence after its first byte.
        self._heard, self._after_escape = now, False
        if text == "\x03":  # Ctrl+C gets through, whatever is left open.
            return [*self._settle(), *self._scan(text)]
        return list(self._scan(text))

    def silence(self, now: float) -> list[Received]:
        """Nothing has come since the last `feed`."""
        deadline = self.deadline
        if deadline is None or now < deadline:
            return []
        return [*self._scan(self._utf8.decode(b"", final=True)), *self._settle()]

    def _settle(self) -> Iterator[Received]:
        yield from self._end_run()
        if self._paste is not None:
            yield Pasted(self._paste)
        elif self._unfinished == ESC:
            self._after_escape = True
            yield KeyPress("escape")
        self._paste, self._unfinished = None, ""

    def _scan(self, text: str) -> Iterator[Received]:
        text, self._unfinished, at = self._unfinished + text, "", 0
        while at < len(text):
            if self._paste is not None:
                end = text.find(_PASTE_END, at)
                if end < 0:
                    self._keep_pasting(text[at:])
                    return
                yield Pasted((self._paste + text[at:end])[:MAX_KEPT])
                self._paste, at = None, end + len(_PASTE_END)
            elif _UNFINISHED.match(text, at):
                rest = text[at:]
                # No sequence that we read has a space, so one that was cut short means nothing.
                self._unfinished = rest if len(rest) <= MAX_KEPT else f"{rest[:2]} {rest[-1]}"
                return
            else:
                token = _TOKEN.match(text, at)
                assert token is not None
                at = token.end()
                yield from self._take(token)

    def _keep_pasting(self, text: str) -> None:
        """The mark that ends a paste may be split too."""
        before, escape, tail = text.rpartition(ESC)
        if escape and _PASTE_END.startswith(escape + tail):
            text, self._unfinished = before, escape + tail
        self._paste = f"{self._paste}{text}"[:MAX_KEPT]

    def _take(self, token: re.Match[str]) -> Iterator[Received]:
        if token["run"]:
            self._run = (self._run + token["run"])[:MAX_KEPT]
            return
        yield from self._end_run()
        found: Received | None = None
        if token["csi"] == _PASTE_START:
            self._paste = ""
        elif token["csi"]:
            found = read_csi(token["csi"])
        elif token["ss3"]:
            found = read_ss3(token["ss3"])
        elif token["alt"]:
            found = read_character(token["alt"], ALT)
        elif token["control"]:
            found = read_character(token["control"])
        if found is not None:
            yield found

    def _end_run(self) -> Iterator[Received]:
        run, self._run = re.sub("\r?\n", "\r", self._run), ""
        if _TYPED.fullmatch(run):
            yield from filter(None, map(read_character, run))
        elif run:
            yield Burst(run)
