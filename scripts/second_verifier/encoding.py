"""Shapes of msgpack values, hashes and signatures ("Encoding" in protocol.md)."""

import hashlib
from collections.abc import Callable
from typing import Any

import msgpack
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

MAX_ITEMS = 256
ZERO = bytes(32)

Part = bytes | str | int
Shape = Callable[[Any], bool]


class Invalid(Exception):
    """A check failed. The message says which."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Invalid(otherwise)


def integer(low: int, high: int) -> Shape:
    return lambda value: type(value) is int and low <= value <= high


def binary(low: int, high: int) -> Shape:
    return lambda value: type(value) is bytes and low <= len(value) <= high


def text(longest: int) -> Shape:
    return lambda value: type(value) is str and len(value) <= longest


def boolean(value: Any) -> bool:
    return type(value) is bool


def among(*choices: Any) -> Shape:
    return lambda value: any(type(value) is type(choice) and value == choice for choice in choices)


def either(*shapes: Shape) -> Shape:
    return lambda value: any(shape(value) for shape in shapes)


def optional(shape: Shape) -> Shape:
    return either(among(None), shape)


def list_of(shape: Shape, low: int = 0, high: int = MAX_ITEMS) -> Shape:
    return lambda value: type(value) is list and low <= len(value) <= high and all(map(shape, value))


def fields(*shapes: Shape) -> Shape:
    """A record written with a capital: `Member(a, b)`."""
    return lambda value: (
        type(value) is list
        and len(value) == len(shapes)
        and all(shape(item) for shape, item in zip(shapes, value, strict=True))
    )


def tagged(name: str, *shapes: Shape) -> Shape:
    """A record that starts with its name: `name(a, b)`."""
    return fields(among(name), *shapes)


BIN = binary(0, 2**32 - 1)
BIN32 = binary(32, 32)
BIN64 = binary(64, 64)
PEER = integer(0, 7)
COUNT = integer(0, 2**32 - 1)


def decode(data: bytes, shape: Shape, what: str) -> Any:
    """The value in `data`, which must have this shape. No shape allows a map, a float or an extension."""
    try:
        value = msgpack.unpackb(data, max_array_len=MAX_ITEMS, max_map_len=0, max_ext_len=0)
    except (ValueError, msgpack.UnpackException):
        raise Invalid(f"{what} is malformed") from None
    require(shape(value), f"{what} is malformed")
    require(msgpack.packb(value) == data, f"{what} is not in its shortest form")
    return value


def frame(label: str, *parts: Part) -> bytes:
    joined = b""
    for part in ("sixes/1/" + label, *parts):
        if isinstance(part, str):
            part = part.encode()
        elif isinstance(part, int):
            part = part.to_bytes(8, "big")
        joined += len(part).to_bytes(4, "big") + part
    return joined


def H(label: str, *parts: Part) -> bytes:
    return hashlib.sha256(frame(label, *parts)).digest()


def signed_by(key: bytes, signature: bytes, label: str, *parts: Part) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, frame(label, *parts))
    except InvalidSignature:
        return False
    return True
