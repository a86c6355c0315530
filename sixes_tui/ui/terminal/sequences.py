"""What one whole escape sequence means. Any that is not understood to its last byte means nothing.

We ask the terminal for plain keys only. But a setting, a multiplexer or an earlier program may have turned on
kitty's keyboard protocol or xterm's modifyOtherKeys, so every form of both is read too.
"""

import re
import sys
import unicodedata

from sixes_tui.ui.terminal.inputs import CursorAt, KeyPress, Model, PaintsAtOnce, Pasted, Pointer, Received
from sixes_tui.ui.terminal.layouts import on_latin_keyboard

SHIFT, ALT, CTRL, SUPER, HYPER, META, CAPS_LOCK = (1 << bit for bit in range(7))
_CHORD = ALT | CTRL | SUPER | HYPER | META
# In the order in which Textual's bindings name them.
_MODIFIERS = {ALT: "alt", CTRL: "ctrl", HYPER: "hyper", META: "meta", SHIFT: "shift", SUPER: "super"}
_RELEASE = 3

_CONTROLS = {8: "backspace", 9: "tab", 10: "enter", 13: "enter", 27: "escape", 127: "backspace"}
_BY_LETTER = {"A": "up", "B": "down", "C": "right", "D": "left", "F": "end", "H": "home", "P": "f1"}
_EDITING = ("home", "insert", "delete", "end", "pageup", "pagedown", "home", "end")
_BY_NUMBER = dict(enumerate(_EDITING, 1)) | {11: "f1"}
_KEYPAD_MOVES = ("left", "right", "up", "down", "pageup", "pagedown", "home", "end", "insert", "delete")
_KITTY_KEYPAD = dict(enumerate([*"0123456789./*-+", "enter", "=", ",", *_KEYPAD_MOVES], 57399))
_APPLICATION_KEYPAD = dict(zip("jklmnopqrstuvwxyXM", [*"*+,-./0123456789=", "enter"], strict=True))
_RXVT_MODIFIERS = {"$": SHIFT, "^": CTRL, "@": CTRL | SHIFT}
_RXVT_ARROWS = {letter: f"shift+{_BY_LETTER[letter.upper()]}" for letter in "abcd"}
_ODD_ONES = _RXVT_ARROWS | {"Z": "shift+tab", "[A": "f1"}

_N = "([0-9]{1,7})"
_MOUSE = re.compile(f"<{_N};{_N};{_N}([Mm])")
_CURSOR = re.compile(f"{_N};{_N}R")
_MODEL = re.compile(f">{_N};{_N}(?:;[0-9]*)?c")
_OTHER_KEY = re.compile(f"27;{_N};{_N}~")
_FUNCTION_KEY = re.compile(f"{_N}?(?:;{_N}(?::([123]))?)?([A-Z~$^@])")
_KITTY_KEY = re.compile(
    f"{_N}(?::{_N}?(?::{_N}?)?)?(?:;{_N}?(?::([123]))?(?:;([0-9]{{1,7}}(?::[0-9]{{1,7}})*)?)?)?u"
)


def read_character(character: str, modifiers: int = 0) -> KeyPress | None:
    """A character that came by itself, or after ESC, which stands for Alt."""
    code = ord(character)
    if code in _CONTROLS:
        return _press(_CONTROLS[code], modifiers)
    if 1 <= code <= 26:
        return _press(chr(code + 0x60), modifiers | CTRL)
    return _press(character, modifiers) if _is_text(code) else None


def read_ss3(body: str) -> KeyPress | None:
    """`body` is what follows ESC O."""
    if body in _APPLICATION_KEYPAD:
        return KeyPress(_APPLICATION_KEYPAD[body])
    if body in _RXVT_ARROWS:
        return _press(_BY_LETTER[body.upper()], CTRL)
    if found := re.fullmatch("(?:1;)?([1-9])?([A-DFHP])", body):
        return _press(_BY_LETTER[found[2]], _bits(found[1]))
    return None


def read_csi(body: str) -> Received | None:
    """`body` is what follows ESC [."""
    if body in _ODD_ONES:
        return KeyPress(_ODD_ONES[body])
    if body in ("?2026;1$y", "?2026;2$y"):
        return PaintsAtOnce()
    if found := _MOUSE.fullmatch(body):
        return _pointer(*map(int, found.groups()[:3]), released=found[4] == "m")
    if len(body) == 4 and body[0] == "M":  # The mouse's oldest form, and the only one in GNU screen 4.6.
        code, x, y = (ord(character) - 32 for character in body[1:])
        return _pointer(code & ~3, x, y, released=True) if code & 0b1100011 == 3 else _pointer(code, x, y)
    if found := _CURSOR.fullmatch(body):
        return CursorAt(int(found[1]), int(found[2]))
    if found := _MODEL.fullmatch(body):
        return Model(int(found[1]), int(found[2]))
    if found := _OTHER_KEY.fullmatch(body):
        return _coded_key(int(found[2]), _bits(found[1]), shifted=int(found[2]))
    if found := _KITTY_KEY.fullmatch(body):
        return _kitty_key(*found.groups())
    if found := _FUNCTION_KEY.fullmatch(body):
        return _function_key(*found.groups())
    return None


def _bits(field: str | None) -> int:
    return max(int(field or 1) - 1, 0)


def _is_text(code: int) -> bool:
    return code <= sys.maxunicode and unicodedata.category(chr(code)) not in ("Cc", "Cs", "Co")


def _press(key: str, modifiers: int) -> KeyPress:
    if len(key) == 1 and modifiers & _CHORD:
        key = on_latin_keyboard(key).lower()
    elif len(key) == 1 or key == "backspace":
        modifiers &= ~SHIFT
    return KeyPress("+".join([*(name for bit, name in _MODIFIERS.items() if modifiers & bit), key]))


def _pointer(code: int, column: int, row: int, *, released: bool = False) -> Pointer | None:
    known = 0 <= code < 128 and column > 0 and row > 0
    return Pointer(code, column - 1, row - 1, released) if known else None


def _function_key(number: str | None, modifiers: str | None, event: str | None, end: str) -> KeyPress | None:
    if end in _BY_LETTER:
        key = _BY_LETTER[end] if number in (None, "1") else None
    else:
        key = None if end.isalpha() else _BY_NUMBER.get(int(number or 0))
    if key is None or int(event or 1) == _RELEASE:
        return None
    return _press(key, _bits(modifiers) | _RXVT_MODIFIERS.get(end, 0))


def _kitty_key(
    key: str,
    shifted: str | None,
    base: str | None,
    modifiers: str | None,
    event: str | None,
    text: str | None,
) -> KeyPress | Pasted | None:
    code, bits = int(key), _bits(modifiers)
    if int(event or 1) == _RELEASE:
        return None
    if text and all(_is_text(int(part)) for part in text.split(":")):
        typed = "".join(chr(int(part)) for part in text.split(":"))
        # AltGr and Option make other text of a key, and are then no part of a shortcut.
        own = _KITTY_KEYPAD.get(code) or (chr(code) if _is_text(code) else "")
        if not bits & _CHORD or typed.lower() != own:
            return KeyPress(typed) if len(typed) == 1 else Pasted(typed)
    # The key's place counts only where it has no Latin letter: Ctrl+C on Dvorak is where the C is.
    if bits & _CHORD and base and code > 127 and code not in _KITTY_KEYPAD:
        code = int(base)
    return _coded_key(code, bits, shifted=int(shifted or 0))


def _coded_key(code: int, modifiers: int, *, shifted: int) -> KeyPress | None:
    if named := _CONTROLS.get(code) or _KITTY_KEYPAD.get(code):
        return _press(named, modifiers)
    if not _is_text(code):
        return None
    character = chr(code)
    if modifiers & _CHORD:
        return _press(character, modifiers)
    if modifiers & SHIFT and _is_text(shifted) and not character.isalpha():
        return KeyPress(chr(shifted))
    if modifiers & SHIFT and character.isdecimal():
        return None  # Only the layout knows which sign that is.
    capital = bool(modifiers & SHIFT) != bool(modifiers & CAPS_LOCK)
    return KeyPress(character.upper() if capital and len(character.upper()) == 1 else character)
