from dataclasses import dataclass
from typing import Annotated, ClassVar

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from net.log.wire import MAX_LISTS, Malformed, Schema, Within, encode


@dataclass(frozen=True)
class Pair:
    number: Annotated[int, Within(0, 9)]
    flag: bool

    def __post_init__(self):
        if self.number == 7:
            raise ValueError("unlucky")


@dataclass(frozen=True)
class Bag:
    TAG: ClassVar = "bag"
    pairs: tuple[Pair, ...]
    label: Annotated[str, Within(1, 3)] | None


@dataclass(frozen=True)
class Empty:
    TAG: ClassVar = "empty"


EITHER = Schema(Bag | Empty)


@pytest.mark.parametrize("value", [Empty(), Bag((), None), Bag((Pair(0, True), Pair(9, False)), "ñu")])
def test_what_is_encoded_comes_back(value):
    assert EITHER.decode(encode(value)) == value


def test_a_record_is_its_tag_and_fields():
    assert msgpack.unpackb(encode(Bag((Pair(1, True),), "a"))) == ["bag", [[1, True]], "a"]


@pytest.mark.parametrize(
    ("plain", "complaint"),
    [
        ([], "unknown kind"),
        (["sack"], "unknown kind"),
        ([["bag"]], "list where str"),
        ("bag", "str where list"),
        (["bag", []], "wrong fields"),
        (["empty", 1], "wrong fields"),
        (["bag", [[True, True]], None], "bool where int"),
        (["bag", [[1, 1]], None], "int where bool"),
        (["bag", [[1.0, True]], None], "float where int"),
        (["bag", [[10, True]], None], "outside 0 to 9"),
        (["bag", [[-1, True]], None], "outside 0 to 9"),
        (["bag", [[7, True]], None], "unlucky"),
        (["bag", [], ""], "outside 1 to 3"),
        (["bag", [], b"a"], "bytes where str"),
        (["bag", [[1, True]] * 257, None], "limits"),
        ({"bag": 1}, "limits"),
        (msgpack.ExtType(1, b"x"), "limits"),
    ],
)
def test_anything_off_the_schema_is_refused(plain, complaint):
    with pytest.raises(Malformed, match=complaint):
        EITHER.decode(msgpack.packb(plain))


def test_a_lone_record_must_carry_its_own_tag():
    with pytest.raises(Malformed):
        Schema(Empty).decode(msgpack.packb(["bag"]))


@pytest.mark.parametrize("data", [b"", b"\xc1", b"\x91" * 5000, encode(Empty()) + b"\0", b"\x91\xa1\xff"])
def test_bytes_that_are_not_one_msgpack_value_are_refused(data):
    with pytest.raises(Malformed):
        EITHER.decode(data)


def test_a_value_has_only_one_encoding():
    assert Schema(Pair).decode(b"\x92\x01\xc3") == Pair(1, True)
    with pytest.raises(Malformed, match="shortest"):
        Schema(Pair).decode(b"\x92\xcc\x01\xc3")


@given(st.data())
def test_changed_bytes_are_refused_or_read_as_exactly_what_they_say(data):
    wire = bytearray(encode(Bag((Pair(1, True), Pair(2, False)), "abc")))
    wire[data.draw(st.integers(0, len(wire) - 1))] = data.draw(st.integers(0, 255))
    try:
        value = EITHER.decode(bytes(wire))
    except Malformed:
        return
    assert encode(value) == wire


def test_a_value_may_hold_only_so_many_lists():
    rows = Schema(tuple[tuple[tuple[int, ...], ...], ...])
    full = (((),) * 255, ((),) * (MAX_LISTS - 258))
    assert rows.decode(encode(full)) == full
    with pytest.raises(Malformed, match="limits"):
        rows.decode(encode((*full, ())))


def test_a_type_with_no_wire_form_is_our_mistake():
    with pytest.raises(TypeError, match="no wire form"):
        Schema(float)
