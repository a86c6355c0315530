"""Typed msgpack. A frozen dataclass is the schema: it travels as the list of its fields, behind its `TAG` if
it has one, and nothing is decoded that does not match it in type, size and canonical form."""

import contextlib
import dataclasses
import functools
import itertools
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

import msgpack

MAX_ITEMS = 256
"""The longest list. msgpack allocates a list before it reads the items, so this also bounds memory."""
MAX_LISTS = 512
"""In one value. A full batch of entries has under 70."""

T = TypeVar("T")
_Reader = Callable[[Any], Any]
_LIST_STARTS = {bytes([code]) for code in (*range(0x90, 0xA0), 0xDC, 0xDD)}
_SCALARS = (bool, bytes, int, str)


class Malformed(ValueError):
    """Bytes that are not what the schema says."""


@dataclasses.dataclass(frozen=True)
class Within:
    """In `Annotated`, bounds an integer's value or anything else's length, both ends included."""

    least: int
    most: int


Bytes32 = Annotated[bytes, Within(32, 32)]
Signature = Annotated[bytes, Within(64, 64)]
Count = Annotated[int, Within(0, 2**32 - 1)]


def encode(value: object) -> bytes:
    packed: bytes = msgpack.packb(value, default=_as_list)
    return packed


class Schema(Generic[T]):
    """Decodes one type: a dataclass, or a union of dataclasses with tags."""

    def __init__(self, shape: Any) -> None:
        self._read = _reader(shape)

    def decode(self, data: bytes) -> T:
        lists = itertools.count(1)

        def counted(items: list[Any]) -> list[Any]:
            if next(lists) > MAX_LISTS:
                raise ValueError("too many lists")
            return items

        try:
            plain = msgpack.unpackb(
                data, list_hook=counted, max_array_len=MAX_ITEMS, max_map_len=0, max_ext_len=0
            )
        except (ValueError, msgpack.UnpackException) as error:
            raise Malformed("not msgpack within the limits") from error
        value: T = self._read(plain)
        if msgpack.packb(plain) != data:
            raise Malformed("not in the shortest msgpack form")
        return value


def leading_items(data: bytes, count: int) -> list[object]:
    """The first items of an encoded list, up to one that is itself a list: enough to tell its schema."""
    unpacker = msgpack.Unpacker(max_buffer_size=len(data) + 1, max_map_len=0, max_ext_len=0)
    unpacker.feed(data)
    items: list[object] = []
    with contextlib.suppress(ValueError, msgpack.UnpackException):
        for _ in range(min(count, unpacker.read_array_header())):
            if data[unpacker.tell() :][:1] in _LIST_STARTS:
                break
            items.append(unpacker.unpack())
    return items


@functools.cache
def _field_names(shape: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(shape))


def _as_list(value: Any) -> list[object]:
    shape: type = type(value)
    fields = [getattr(value, name) for name in _field_names(shape)]
    return [value.TAG, *fields] if hasattr(value, "TAG") else fields


@functools.cache
def _reader(shape: Any) -> _Reader:
    origin, arguments = typing.get_origin(shape), typing.get_args(shape)
    if origin is Annotated:
        return _bounded(_reader(arguments[0]), arguments[1])
    if origin is tuple:
        item = _reader(arguments[0])
        return lambda plain: tuple(map(item, _exactly(list, plain)))
    if origin in (types.UnionType, typing.Union):
        return _one_of(arguments)
    if dataclasses.is_dataclass(shape):
        return _record(shape)
    if shape in _SCALARS:
        return functools.partial(_exactly, shape)
    raise TypeError(f"{shape} has no wire form")


def _exactly(kind: type, plain: Any) -> Any:
    if type(plain) is not kind:
        raise Malformed(f"{type(plain).__name__} where {kind.__name__} belongs")
    return plain


def _bounded(read: _Reader, bounds: Within) -> _Reader:
    def read_bounded(plain: Any) -> Any:
        value = read(plain)
        size = value if isinstance(value, int) else len(value)
        if not bounds.least <= size <= bounds.most:
            raise Malformed(f"a value or length of {size}, outside {bounds.least} to {bounds.most}")
        return value

    return read_bounded


def _one_of(shapes: tuple[Any, ...]) -> _Reader:
    if types.NoneType in shapes:
        rest = tuple(shape for shape in shapes if shape is not types.NoneType)
        present = _reader(rest[0]) if len(rest) == 1 else _one_of(rest)
        return lambda plain: None if plain is None else present(plain)
    if set(shapes) <= set(_SCALARS):
        return lambda plain: plain if type(plain) in shapes else _exactly(shapes[0], plain)
    readers = {shape.TAG: _reader(shape) for shape in shapes}

    def read_tagged(plain: Any) -> Any:
        if not _exactly(list, plain) or _exactly(str, plain[0]) not in readers:
            raise Malformed("an unknown kind of message")
        return readers[plain[0]](plain)

    return read_tagged


def _record(shape: Any) -> _Reader:
    hints = typing.get_type_hints(shape, include_extras=True)
    readers = [_reader(hints[field.name]) for field in dataclasses.fields(shape)]
    tag = [shape.TAG] if hasattr(shape, "TAG") else []

    def read_record(plain: Any) -> Any:
        if len(_exactly(list, plain)) != len(tag) + len(readers) or plain[: len(tag)] != tag:
            raise Malformed(f"the wrong fields for {shape.__name__}")
        fields = [read(item) for read, item in zip(readers, plain[len(tag) :], strict=True)]
        try:
            return shape(*fields)
        except ValueError as error:
            raise Malformed(str(error)) from error

    return read_record
