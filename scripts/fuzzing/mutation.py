"""Changes one thing in a msgpack value, looking inside any bytes that are msgpack themselves."""

from collections.abc import Sequence
from typing import Any

import msgpack

from net.crypto.group import ORDER
from scripts.fuzzing.tape import Tape

_PRIME = 2**255 - 19
_ORDER_EIGHT = 0x7A03AC9277FDC74EC6CC392CFA53202A0F67100D760B3CBA4FD84D3D706A17C7
_NUMBERS = (0, 1, 2, ORDER - 1, ORDER, ORDER + 1, _PRIME - 1, _PRIME, _PRIME + 1, 2**255, 2**256 - 1)
POINTS = tuple(number.to_bytes(32, "little") for number in (*_NUMBERS, _ORDER_EIGHT))
"""As scalars or points: zero, the identity, small orders, and forms that are not canonical."""

INTEGERS = (*range(-1, 10), 39, 40, 47, 48, 255, 999, 9999, 65_536, 86_400, 2**32 - 1, 2**35, 2**64 - 1)
TEXTS = (
    *("", " ", "\0", "[/", "\x1b[2J", "\u202e", "\u200d", "e" + "\u0301" * 23, "\ufdfa" * 24, "x" * 200),
    *("Bot 1", "P0", "easy", "hard", "removed", "table full", "under way", "too many tries"),
    *(":", "127.0.0.1:0", "192.0.2.1:65536", "192.0.2.1:\u00b2", "a" * 64 + ".example:1"),
    *("[2001:db8::1]:1", "[::1%\0]:1", "[2001:db8::1%x]:1"),
)
_STRANGERS = (None, True, 0, b"", "", [], [[]], {}, 1.5, msgpack.Timestamp(0), msgpack.ExtType(1, b""))


def opened(data: bytes) -> list[Any] | None:
    try:
        value = msgpack.unpackb(data, max_array_len=1024, max_map_len=0)
    except (ValueError, msgpack.UnpackException):
        return None
    return value if isinstance(value, list) else None


def mutate(tape: Tape, value: Any, known: Sequence[bytes] = ()) -> Any:
    """`known` holds 32-byte values that mean something to the reader, such as ids and keys."""
    if tape.one_in(32):
        return tape.pick(_STRANGERS) if not isinstance(value, bytes) else _bytes(tape, value, known)
    match value:
        case None:
            return tape.pick(
                [tape.pick(INTEGERS), tape.pick([*known, *POINTS]), bytes(64), list(TEXTS[:5:4])]
            )
        case bool():
            return not value
        case int():
            return (
                tape.pick(INTEGERS) if tape.one_in(2) else max(-1, min(value + tape.below(5) - 2, 2**64 - 1))
            )
        case str():
            return tape.take(tape.below(25)).decode(errors="replace") if tape.one_in(4) else tape.pick(TEXTS)
        case bytes() if len(value) not in (32, 64) and (inner := opened(value)) is not None:
            return msgpack.packb(mutate(tape, inner, known))
        case bytes():
            return _bytes(tape, value, known)
        case list():
            return _list(tape, value, known)
    return None


def _list(tape: Tape, items: list[Any], known: Sequence[bytes]) -> list[Any]:
    if not items:
        return [tape.pick([0, POINTS[1], bytes(64), [0, bytes(64)], tape.pick(TEXTS)])]
    tagged = len(items) > 1 and isinstance(items[0], str) and items[0].isalpha()
    # Nested values hold most of a message, so they get most of the attention.
    places = [place for place, item in enumerate(items) for _ in range(_weight(item)) if place >= tagged]
    place, changed = tape.pick(places), list(items)
    alike = len(set(map(type, items))) == 1
    if not tape.one_in(2 if alike else 16):
        changed[place] = mutate(tape, items[place], known)
        return changed
    other = tape.below(len(items))
    match tape.below(6):
        case 0:
            del changed[place]
        case 1:
            changed.insert(other, items[place])
        case 2:
            changed[place], changed[other] = items[other], items[place]
        case 3:
            changed[place] = items[other]
        case 4:
            del changed[other:]
        case _ if len(msgpack.packb(items[place])) < 500:
            changed = [items[place]] * tape.pick([len(items), 8, 9, 48, 64, 256, 257])
    return changed


def _weight(item: Any) -> int:
    return 3 if isinstance(item, list) or (isinstance(item, bytes) and len(item) > 64) else 1


def _bytes(tape: Tape, data: bytes, known: Sequence[bytes]) -> bytes:
    if len(data) == 32 and not tape.one_in(3):
        return tape.pick(known if known and tape.one_in(2) else POINTS)
    return damage(tape, data)


def damage(tape: Tape, data: bytes) -> bytes:
    """Knows nothing of the format."""
    place = tape.below(len(data))
    before, after = data[:place], data[place:]
    match tape.below(6):
        case 0 | 1 if after:
            return before + bytes([after[0] ^ 1 << tape.below(8)]) + after[1:]
        case 2:
            return before
        case 3:
            return before + bytes(len(after))
        case 4:
            return before + tape.take(tape.below(9)) + after[tape.below(9) :]
    return data + tape.take(1) * tape.pick([1, 32, 2000])
