"""Translation, in gettext's format. The .po files are read as they are, so nothing has to be compiled."""

import gettext
import json
import locale
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "es": "Español"}
"""Each language's code, and its name for itself."""

LOCALE = Path(__file__).with_name("locale")


def read_po(path: Path) -> Iterator[dict[str, str]]:
    """Each entry of a .po file but the header, from keyword (`msgid`, `msgstr[0]`...) to text."""
    entry: dict[str, str] = {}
    keyword = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        if not line.startswith('"'):
            keyword, line = line.split(None, 1)
            if keyword == "msgid":
                if entry.get("msgid"):
                    yield entry
                entry = {}
        entry[keyword] = entry.get(keyword, "") + (json.loads(line) if "\\" in line else line[1:-1])
    if entry.get("msgid"):
        yield entry


class _Catalogue(gettext.NullTranslations):
    """All the messages of one language that, like English, has a singular and one plural."""

    def __init__(self, code: str) -> None:
        super().__init__()
        self._entries = {
            (entry["msgid"], "msgid_plural" in entry): entry
            for path in sorted((LOCALE / code).glob("*.po"))
            for entry in read_po(path)
        }

    def gettext(self, message: str) -> str:
        return self._entries.get((message, False), {}).get("msgstr") or message

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        found = self._entries.get((msgid1, True), {}).get("msgstr[0]" if n == 1 else "msgstr[1]")
        return found or super().ngettext(msgid1, msgid2, n)


@cache
def _translations(code: str) -> gettext.NullTranslations:
    return gettext.NullTranslations() if code == "en" else _Catalogue(code)


_current = "en"
_borrowed: ContextVar[str | None] = ContextVar("language", default=None)


def locale_language(environ: Mapping[str, str] = os.environ) -> str:
    """The first of our languages that the locale asks for, by gettext's order; English if there is none."""
    name = environ.get("LC_ALL") or environ.get("LC_MESSAGES") or environ.get("LANG") or ""
    if not name and sys.platform == "win32":
        name = (locale.getlocale()[0] or "").replace("Spanish", "es")
    if name in ("C", "POSIX"):
        return "en"
    for wanted in [*environ.get("LANGUAGE", "").split(":"), name]:
        code = wanted.replace("-", "_").split(".")[0].split("@")[0].split("_")[0].lower()
        if code in LANGUAGES:
            return code
    return "en"


def set_language(code: str | None) -> None:
    """Speak `code` from now on; None follows the locale."""
    global _current
    _current = code or locale_language()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Speak a guest's language for a while, on this thread alone."""
    before = _borrowed.set(code)
    try:
        yield
    finally:
        _borrowed.reset(before)


def current_language() -> str:
    return _borrowed.get() or _current


def translate(message: str, code: str) -> str:
    """A message in someone else's language, whatever this process speaks."""
    return _translations(code).gettext(message)


def _(message: str) -> str:
    return translate(message, current_language())


def ngettext(singular: str, plural: str, n: int) -> str:
    return _translations(current_language()).ngettext(singular, plural, n)


def N_(message: str) -> str:
    """Mark a message that is translated later, where it is shown."""
    return message
