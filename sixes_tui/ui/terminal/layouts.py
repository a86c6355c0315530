"""Which shortcut a character stands for on a keyboard that is not set to Latin letters."""

import os
import unicodedata
from collections.abc import Mapping

_LATIN = "qwertyuiopasdfghjklzxcvbnm"
# What the same keys type in other layouts. A dot is a key that types an ASCII sign, or several letters.
_LAYOUTS = {
    "Russian": "йцукенгшщзфывапролдячсмить",
    "Ukrainian": "йцукенгшщзфівапролдячсмить",
    "Belarusian": "йцукенгшўзфывапролдячсміть",
    "Greek": ".ςερτυθιοπασδφγηξκλζχψωβνμ",
    "Hebrew": "..קראטוןםפשדגכעיחלךזסבהנמצ",
    "Arabic": "ضصثقفغعهخحشسيبلاتنمئءؤر.ىة",
    "Thai": "ๆไำพะัีรนยฟหกดเ้่าสผปแอิืท",
    "Korean": "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",
}
# Where two layouts have a letter on different keys, the first one listed wins.
_SAME_KEY = {
    letter: latin
    for letters in reversed(_LAYOUTS.values())
    for letter, latin in zip(letters, _LATIN, strict=True)
    if letter != "."
} | {"؟": "?", "\u3000": " "}
_SIGNS_ON_Q = {"GREEK": ";:", "HEBREW": "/"}
_SCRIPT_OF_LANGUAGE = {"el_": "GREEK", "he_": "HEBREW"}
_FULL_WIDTH = range(0xFF01, 0xFF5F)


def on_latin_keyboard(character: str) -> str:
    """What the same key types on a US keyboard, in the same case. Unknown characters stay as they are."""
    if ord(character) in _FULL_WIDTH:
        return unicodedata.normalize("NFKC", character)
    if character.isdecimal():
        return str(int(character))
    if latin := _SAME_KEY.get(character.lower()):
        return latin.upper() if character.isupper() else latin
    return character


class Keyboard:
    """On some layouts the Q key types a sign that Latin ones have too. The last letter tells which is in
    use, and until there is one, the locale does."""

    def __init__(self, environ: Mapping[str, str] = os.environ) -> None:
        self._script = _SCRIPT_OF_LANGUAGE.get((environ.get("LC_ALL") or environ.get("LANG", ""))[:3], "")

    def latin(self, character: str) -> str:
        if character.isalpha():
            self._script = unicodedata.name(character, "").partition(" ")[0]
        return "q" if character in _SIGNS_ON_Q.get(self._script, "") else on_latin_keyboard(character)
